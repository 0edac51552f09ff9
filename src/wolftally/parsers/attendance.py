"""Reads the absences that players or the GM declare, in bold or not, and the prods that the GM tells of."""

import re
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime

from ..data.posts import Post
from ..data.speech import Declaration, PlayersPost
from .markup.size_limits import read_post
from .negation import NEGATION
from .statements.sentences import BACK_FROM, LONGEST_SHOWN, is_on_attendance, sentences_of
from .tallies.listing import Directory, post_lines
from .votes.absences import read_absence

_TERMS = (r"v ?[/\\]? ?la", "absen(?:t|ce)")
# These count only beside a date or a length.
_EVERYDAY_WORDS = ("away", "vacation", "holidays?", "out of town", "offline")
_TERM, _EVERYDAY_WORD = (f"(?:{'|'.join(words)})" for words in (_TERMS, _EVERYDAY_WORDS))
# Every post is searched for these, in lower case. A pattern that starts with fixed letters is quick to find.
_KEYWORDS = [re.compile(rf"{word}\b") for word in (*_TERMS, *_EVERYDAY_WORDS)]
_ABSENCE = re.compile(rf"\b(?:{_TERM}|(?P<everyday>{_EVERYDAY_WORD}))\b", re.I)
_IS_BACK = re.compile(
    rf"""(?:^|[.!,:]\s*) (?:i['’]?m[ ]|i[ ]am[ ])? (?:now[ ])?
    (?: (?:{BACK_FROM}|ending|cancell?ing)[ ](?:my[ ])?(?-x:{_TERM})
      | (?:my[ ])?(?-x:{_TERM})[ ](?:is[ ]|has[ ])?(?:now[ ])?(?:over|ended|cancell?ed) )
    (?:[ ](?:now|early))? \s*(?:[.!,:]|$)""",
    re.I | re.X,
)
_ENDS_IN_BACK = re.compile(rf"\b(?:is|are) {BACK_FROM} $", re.I)
_CLAUSE_BREAK = re.compile(r"[.!?;:,(]|\s[-–—]\s|\b(?:so|and|but)\b", re.I)
# What may come before a keyword such as "V/LA" in its clause, if the author speaks of their own absence.
_LEAD = re.compile(
    r"""[\W_]*(?:(?: i | i['’]?m | i['’]?ll | am | will | shall | may | might | have | need | be | going
    | gonna | to | go | on | declar(?:e|ing) | announc(?:e|ing) | request(?:ing)? | tak(?:e|ing) | an? | my
    | leave | of | hereby | myself | also | now | still | officially | probably | mostly | semi | mod | gm
    | sorry | limited | short | partial )\W+)*""",
    re.I | re.X,
)
# What may follow the keyword: nothing, or words about when.
_WHEN = re.compile(
    r"""\W*$ | \W+(?: (?:un)?till? | for | from | through | thru | this | next | on | over | starting | today
    | tonight | tomorrow | now | the | all | most | between | during | due | because | as | \d\w*
    | (?:mon|tue|wed|thu|fri|sat|sun|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*
    | (?:is[ ])?extended )\b""",
    re.I | re.X,
)
_SHORT_MONTH = re.compile(r"\b(jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\.(?= \d)", re.I)
_PRODDED = re.compile(
    r"\bprod(?:ded|ding)\b|\bprods? (?:sent|issued|(?:has|have) been sent|going out)\b", re.I
)
_NOT_YET = re.compile(
    rf"\b(?:{NEGATION}|no|if|unless|until|due|will|would|could|may|hours|soon|once|times)\b|\?", re.I
)


def read_declarations(posts: Iterable[Post], said: Mapping[str, PlayersPost]) -> Iterator[Declaration]:
    """Yield each absence that these posts declare. `said` has what their bold text says, by post id."""
    for post in posts:
        in_bold = said[post.id].absence if post.id in said else None
        lines = _lines_if_on_absence(post)
        if any(_IS_BACK.search(line) for line in lines):
            yield Declaration(post, "", None, is_bold=False)
        elif (words := _declared_absence(lines, post.time)) or in_bold:
            absence = in_bold or read_absence(words or "", post.time)
            yield Declaration(post, words or "", absence, is_bold=bool(in_bold))


def read_prods(gm_posts: Iterable[Post], names: Iterable[str]) -> Iterator[tuple[str, Post]]:
    """Yield each name that a GM's post tells of prodding, with that post."""
    directory = Directory(names)
    return ((name, post) for post in gm_posts for name in _prodded_in(post, directory))


def read_told_absences(gm_posts: Iterable[Post], names: Iterable[str]) -> Iterator[tuple[str, Declaration]]:
    """Yield each name of which a GM's post says "is V/LA" or "is back from V/LA", with what it declares."""
    directory = Directory(names)
    for post in gm_posts:
        lines = _lines_if_on_absence(post)
        for sentence in (each for line in lines for each in sentences_of(_SHORT_MONTH.sub(r"\1", line))):
            if (word := _ABSENCE.search(sentence)) and is_on_attendance(sentence, directory):
                words = "" if _ENDS_IN_BACK.search(sentence[: word.start()]) else sentence[word.start() :]
                told = Declaration(
                    post, words, read_absence(words, post.time) if words else None, is_bold=False
                )
                yield from ((part.text, told) for part in directory.split(sentence) if part.kind == "name")


def _lines_if_on_absence(post: Post) -> list[str]:
    """Return the post's lines, or none if it lacks every word for an absence."""
    html = post.html.lower()
    if not any(keyword.search(html) for keyword in _KEYWORDS):
        return []
    return [line.text for line in read_post(post_lines, post, post.html)]


def _declared_absence(lines: list[str], posted: datetime | None) -> str | None:
    """Return the words in which the author declares an absence, in bold or not, from the keyword on."""
    for line in lines:
        for word in _ABSENCE.finditer(line):
            lead, rest = _CLAUSE_BREAK.split(line[: word.start()])[-1], line[word.end() :]
            sentence = next(iter(sentences_of(_SHORT_MONTH.sub(r"\1", word[0] + rest))), "")
            is_own = len(lead) < LONGEST_SHOWN and _LEAD.fullmatch(lead) and not sentence.endswith("?")
            if is_own and word["everyday"]:
                absence = read_absence(sentence, posted)
                is_own = bool(absence.until or absence.is_a_length or absence.ends_tomorrow)
            if is_own and _WHEN.match(sentence[len(word[0]) :]):
                return sentence[:LONGEST_SHOWN]
    return None


def _prodded_in(post: Post, directory: Directory) -> Iterator[str]:
    """Yield each name that a GM's post says has been prodded."""
    if "prod" not in post.html.lower():
        return
    for line in read_post(post_lines, post, post.html):
        for sentence in sentences_of(line.text):
            if _PRODDED.search(sentence) and not _NOT_YET.search(sentence):
                yield from (part.text for part in directory.split(sentence) if part.kind == "name")
