"""Finds in plain words what bears on a player's activity: their own absence, and the GM's prods."""

import re
from collections.abc import Iterator

from ..data.posts import Post
from .markup.size_limits import read_post
from .negation import NEGATION
from .statements.sentences import LONGEST_SHOWN, sentences_of
from .tallies.listing import Directory, post_lines

_MAY_BE_AWAY = re.compile(r"v ?[/\\]? ?la\b|absen", re.I)
_ABSENCE = re.compile(r"\b(?:v ?[/\\]? ?la|absen(?:t|ce))\b", re.I)
_CLAUSE_BREAK = re.compile(r"[.!?;:,(]|\s[-–—]\s|\b(?:so|and|but)\b", re.I)
# All that may come before the word in its clause, if the author speaks of their own absence to come.
_LEAD = re.compile(
    r"""[\W_]*(?:(?: i | i['’]?m | i['’]?ll | am | will | shall | may | might | have | need | be | going
    | gonna | to | go | on | declar(?:e|ing) | announc(?:e|ing) | request(?:ing)? | tak(?:e|ing) | an? | my
    | leave | of | hereby | myself | also | now | still | officially | probably | mostly | semi | mod | gm
    | sorry | limited | short | partial )\W+)*""",
    re.I | re.X,
)
# What may follow the word: nothing, or words about when.
_WHEN = re.compile(
    r"""\W*$ | \W+(?: (?:un)?till? | for | from | through | thru | this | next | on | over | starting | today
    | tonight | tomorrow | now | the | all | most | between | during | due | because | as | \d\w*
    | (?:mon|tues|wednes|thurs|fri|satur|sun)day )\b""",
    re.I | re.X,
)
_PRODDED = re.compile(
    r"\bprod(?:ded|ding)\b|\bprods? (?:sent|issued|(?:has|have) been sent|going out)\b", re.I
)
_NOT_YET = re.compile(
    rf"\b(?:{NEGATION}|no|if|unless|until|due|will|would|could|may|hours|soon|once|times)\b|\?", re.I
)


def declared_absence(post: Post) -> str | None:
    """Return the words in which the author declares an absence, in any type, from the keyword on."""
    if not _MAY_BE_AWAY.search(post.html):
        return None
    for line in read_post(post_lines, post, post.html):
        for word in _ABSENCE.finditer(line.text):
            lead, rest = _CLAUSE_BREAK.split(line.text[: word.start()])[-1], line.text[word.end() :]
            sentence = next(iter(sentences_of(word[0] + rest)), "")
            is_own = len(lead) < LONGEST_SHOWN and _LEAD.fullmatch(lead) and not sentence.endswith("?")
            if is_own and _WHEN.match(sentence[len(word[0]) :]):
                return sentence[:LONGEST_SHOWN]
    return None


def prodded_in(post: Post, directory: Directory) -> Iterator[str]:
    """Yield each name that a GM's post says has been prodded."""
    if "prod" not in post.html.lower():
        return
    for line in read_post(post_lines, post, post.html):
        for sentence in sentences_of(line.text):
            if _PRODDED.search(sentence) and not _NOT_YET.search(sentence):
                yield from (part.text for part in directory.split(sentence) if part.kind == "name")
