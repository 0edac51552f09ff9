"""Reads the votes, unvotes and absences in one line of a post, judging by the words after each keyword."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from ...data.speech import Call, Certainty
from ..markup.styled_lines import LETTER, StyledLine
from ..names.likeness import SMALL_WORDS
from ..names.readings import before_comment
from .keywords import CONDITION, QUOTATION_MARKS, REACH, Keyword, find_commands
from .other_words import call_in_other_words
from .vocabulary import TALK_WORDS, Vocabulary, lower_case

_SHORT_NAME = 3  # words
# What stands between a keyword and the name. A dash or star that clings to the name is part of it.
_PUNCTUATION = r"(?:[\s:：;,.!>–—→/&|…@]|(?<!\s)[-_~*=+]|[-_~*=+]++(?!\w))*+"
_BEFORE_NAME = re.compile(
    rf"""(?P<words> \s+ (?: for | to[ ](?:lynch|eliminate|execute|hang) | (?<=my[ ]vote[ ])(?:goes[ ])?to )
    \b )? {_PUNCTUATION}""",
    re.I | re.X,
)
# Words that follow "vote" where it is a noun or advice, and that are therefore no name.
_ABOUT_THE_COUNT = re.compile(
    r"""(?:an?[ ])? (?: count(?:s|er)? | tally | tallies | totals? | analysis | history | records? | summary
    | list | log | patterns? | hopping | changes? | weight | power | rules? | results? | tags? )\b""",
    re.I | re.X,
)
_PROSE = re.compile(
    r"""(?: is | isn['’]t | was | are | were | has | had | will[ ](?:be|stay|come|follow) | should | would
    | does | did | stays? | stands? | remains? | still | unchanged | on | of | in | with | or | and | if
    | when | because | early | wisely | now | today | later | tomorrow | soon | already | people | him | her
    | them | me | it | this | who(?:m?ever)? | some(?:one|body) | anyone | how | what | as | at | by | from
    | before | after | here | to | please | yourself )(?![\w'’=-]) | \#\d""",
    re.I | re.X,
)
# A vote on how the game is run, such as "Vote: extend the deadline".
_MOTION = re.compile(
    r"""(?: (?:yes|no|to|for|on|against|an?|the|longer|shorter|\d+\w*|hours?|days?) \W+ ){0,6}
    (?: deadline | extension | extend | mod-?kill | mass[ ]?claim | rule[ ]change | shorten | postpone
    | end[ ](?:the[ ])?day | more[ ]time )\b""",
    re.I | re.X,
)
_PLEA = re.compile(r"\?|[\"”]|\b(?:please|pl[sz]|with me|people|yourself|now|instead|is)\b", re.I)
_NOT_OWN_UNVOTE = re.compile(r"(?:me|yourself|is|was|if)\b(?![=\d_])")
_NOT_AWAY = re.compile(
    r"\W*(?:(?:is |has )?(?:over|ended|cancel\w*|noted)|players?|list|minded|voters?)\b|[^.!]*\?", re.I
)
_FOR_NOW = re.compile(r"(?:now|the (?:moment|time)|a (?:bit|while)|until|while|because|then|and)\b", re.I)
_STARTS_WITH_I = re.compile(r"i\b", re.I)
_LEAD_OF_A_NOUN = re.compile(r"\b(?:the|an?|my|his|her|their|your|this|that)(?: \w+)?$", re.I)
_GOES_TO = re.compile(r" (?:goes )?to ", re.I)
_I_AM = re.compile(r"(?:i|i['’]?m|i am)?", re.I)
_NAME_BESIDE_VOTE = re.compile(
    r"\W*(?:vote(?P<glued>\w\w.*?)|(?P<first>\w.*?)(?<!['’]s)(?<!['’])\s+vote)[\s.!]*", re.I
)
_ROW_LABEL = re.compile(
    r"""\W*+ (?!(?:edit|ebwop|actually|wait|no|oops|sorry|ok|okay|so|and|then|now|also|real|final)\b)
    \S+ (?:[ ]\S+){0,2} [ ]? (?::|->|→|[-–—]) \s*""",
    re.I | re.X,
)
_ROW_TOTAL = re.compile(r"[(\[]\d+(?: votes?)?[)\]]|[:–—-] ?(?<!L-)\d+(?: votes?)?\s*(?:$|[(:])", re.I)


class FoundCall(Struct, frozen=True, gc=False):
    """A call, with what is needed to weigh it against the other calls in its post."""

    call: Call
    in_row: bool = False  # the call is laid out like a row of a tally
    unusual: bool = False  # the form is mostly used in talk, so an ordinary vote in the post outranks it


def read_line(line: StyledLine, below: Iterable[StyledLine], vocabulary: Vocabulary) -> list[FoundCall]:
    """Return the calls in the line. `below` are the next few lines, where a vote's name may be."""
    keywords = find_commands(line, vocabulary)
    found = []
    for index, keyword in enumerate(keywords, 1):
        is_last = index == len(keywords)
        # A command can't reach past the next keyword, and a bold command normally ends with its bold.
        limit = min(len(line.text) if is_last else keywords[index].start, keyword.end + REACH)
        end = line.bold_end(keyword.end, limit) if keyword.bold else limit
        words = _words_after(line, keyword, end, vocabulary)

        if keyword.verb == "absent":
            if keyword.bold and not _NOT_AWAY.match(line.text, keyword.end, limit):
                found.append(FoundCall(_call("absent", line.text[keyword.end : limit], line, keyword, end)))
            continue

        if keyword.verb == "unvote":
            if certainty := _weigh_unvote(line, keyword, _tidy(words), vocabulary):
                call = _call("unvote", words, line, keyword, end)
                found.append(FoundCall(replace(call, certainty=certainty)))
            continue

        if not words and not line.text.startswith(",", end):
            end = limit  # the bold stops before the name
            words = _words_after(line, keyword, end, vocabulary)
        if not words and not is_last:
            continue
        call = _call("vote", words, line, keyword, end)
        if not words and keyword.bold and keyword.verb == "vote" and _I_AM.fullmatch(keyword.lead):
            call = _with_name_below(call, below, vocabulary)
        if certainty := _weigh_vote(line, keyword, end, call.name, vocabulary):
            if certainty != call.certainty:
                call = replace(call, certainty=certainty)
            in_row = index == 1 and _is_row(line, keyword, limit)
            found.append(FoundCall(call, in_row, unusual=keyword.verb == "talk"))
    return found or list(_without_keyword(line, vocabulary)) or list(_in_another_language(line, vocabulary))


def _words_after(line: StyledLine, keyword: Keyword, end: int, vocabulary: Vocabulary) -> str:
    """Return the words from the keyword to `end`, without the punctuation or "for" before the name."""
    joint = _BEFORE_NAME.match(line.text, keyword.end, end)
    if not joint or (
        joint["words"] and vocabulary.has_player(line.text[keyword.end : end].partition(",")[0])
    ):
        return line.text[keyword.end : end]  # a player may be called For Sale
    return line.text[joint.end() : end]


def _with_name_below(call: Call, lines: Iterable[StyledLine], vocabulary: Vocabulary) -> Call:
    """Return the call with the bold name that starts the next line of words, or unchanged if none does."""
    for line in lines:
        if letter := LETTER.search(line.text):
            end = line.bold_end(letter.start(), REACH)
            name = _tidy(line.text[:end])
            if end == letter.start() or (find_commands(line, vocabulary) and not vocabulary.has_player(name)):
                break
            size = min(filter(None, (call.size, line.smallest_size(0, end))), default=None)
            hidden = call.hidden or line.is_hidden(0, end)
            return replace(call, name=name, text=f"{call.text} {name}", size=size, hidden=hidden)
    return call


def _weigh_vote(
    line: StyledLine, keyword: Keyword, end: int, name: str, vocabulary: Vocabulary
) -> Certainty | None:
    """Return how sure it is that the keyword and the name are a vote, or None if they are plainly prose."""
    if not name:
        # A blank vote, or a picture for a name, is still an attempt that the GM should see.
        blank = keyword.verb == "vote" and keyword.colon and keyword.bold and line.marks[keyword.end] == "b"
        return "sure" if blank and not line.amended else None
    if not keyword.bold and not _is_plainly_meant(keyword, name):
        return None
    if _MOTION.match(name) or (not keyword.colon and (_ABOUT_THE_COUNT.match(name) or _PROSE.match(name))):
        head = before_comment(name)
        if not vocabulary.has_player(head) or _PLEA.search(name, len(head)):
            return _weigh_everyday_word(keyword, name, vocabulary)
    if not keyword.lead and keyword.verb == "vote":
        return keyword.certainty
    sentence = re.split(r"(?<=[.!?])\s", line.text[keyword.end : keyword.end + REACH], maxsplit=1)[0]
    if sentence.rstrip().endswith("?"):
        return None
    if keyword.verb == "talk":
        return _weigh_talk(line, keyword, end, name, vocabulary)
    if _LEAD_OF_A_NOUN.search(keyword.lead) and not _GOES_TO.match(sentence):
        return "possible" if vocabulary.has_player(name) else None
    return _weigh_after_lead(keyword, name, bool(CONDITION.search(sentence)), vocabulary)


def _weigh_everyday_word(keyword: Keyword, name: str, vocabulary: Vocabulary) -> Certainty | None:
    """Weigh a vote whose name is an everyday word.

    "Vote IS" and "Vote Count" may still be votes for Iron Shad and Count Orlok.
    """
    if keyword.lead or keyword.verb == "talk" or name.islower() or _PLEA.search(name, 1):
        return None
    named = vocabulary.player_named(before_comment(name))
    if not (named.sure and named.plain):
        return None
    if named.how == "initials" and name.isupper():
        return keyword.certainty
    return "possible" if _ABOUT_THE_COUNT.match(name) else "likely"


def _weigh_after_lead(
    keyword: Keyword, name: str, conditional: bool, vocabulary: Vocabulary
) -> Certainty | None:
    """Weigh a vote with words before it, such as "I'll vote Rudd". It is a vote only if a name follows."""
    head = before_comment(name)
    if not vocabulary.player_named(head).seats:
        if _starts_with_player(head, vocabulary):
            return "possible" if conditional or keyword.certainty != "sure" else "likely"
        # A few words with a capital are still some name, which the count will flag as unknown.
        if not (head[0].isupper() and len(name.split()) <= _SHORT_NAME and keyword.certainty == "sure"):
            return None
    if vocabulary.has_player(keyword.lead):  # an order to that player, or a report of their vote
        return None if LETTER.search(name, len(head)) else "possible"
    return "possible" if conditional else keyword.certainty


def _weigh_talk(
    line: StyledLine, keyword: Keyword, end: int, name: str, vocabulary: Vocabulary
) -> Certainty | None:
    """Weigh a vote made with a word that is mostly used in talk: "Lynch Rudd" or "Voting Rudd"."""
    head = before_comment(name)
    is_heading = line.text[keyword.end : end + 1].rstrip().endswith(":")
    if is_heading or _PLEA.search(name, len(head)) or not vocabulary.player_named(head).sure:
        return None
    says_voting = line.text[keyword.start : keyword.end].lower() == "voting"
    if says_voting and keyword.lead and not _STARTS_WITH_I.match(keyword.lead):
        return None  # "Tench is voting Rudd"
    if not _I_AM.fullmatch(keyword.lead) or LETTER.search(name, len(head)) or keyword.certainty != "sure":
        return "possible"
    if says_voting:
        return "sure" if _is_all_bold(line) and vocabulary.has_player(head) else "likely"
    # "Lynch Rudd" is more often a call to the others than a vote, unless it is set out as a command.
    return "likely" if keyword.colon or line.text.endswith("#", 0, keyword.start) else "possible"


def _without_keyword(line: StyledLine, vocabulary: Vocabulary) -> Iterator[FoundCall]:
    """Yield the calls in bold runs that hold no command: "Rudd vote", "VoteRudd" or "Rudd gets my vote".

    A bold name alone is a vote too, if the game allows that.
    """
    for run in re.finditer("b+", line.marks):
        start, end = run.span()
        before, after = line.text[max(0, start - 3) : start].rstrip(), line.text[end : end + 3].lstrip()
        if end - start > REACH or before[-1:].isalpha() or after[:1].islower() or after[:1] == "?":
            continue
        text = line.text[start:end].strip()
        if reading := _name_in_run(line, text, vocabulary):
            name, certainty = reading
            keyword = Keyword("vote", start, start, bold=True, colon=False, certainty=certainty)
            yield FoundCall(_call("vote", name, line, keyword, end), unusual=True)
        elif not before.endswith(QUOTATION_MARKS) and (other := call_in_other_words(text, vocabulary)):
            keyword = Keyword(other[0], start, start, bold=True, colon=False, certainty="possible")
            yield FoundCall(_call(*other, line, keyword, end), unusual=True)


def _in_another_language(line: StyledLine, vocabulary: Vocabulary) -> Iterator[FoundCall]:
    """Yield a possible call for the first bold run that has one of the game's own vote words and a name.

    The name may stand on either side of the word, because the language's grammar is unknown.
    """
    if not vocabulary.own_words:
        return
    for word in vocabulary.keywords.finditer(lower_case(line.text)):
        word_start, word_end = word.span()
        character_before = line.text[:word_start][-1:]
        is_inside_a_word = character_before.isascii() and character_before.isalpha()
        is_own_word = " ".join(word[0].split()) in vocabulary.own_words and word[0] not in TALK_WORDS
        if not is_own_word or is_inside_a_word or line.marks[word_start] != "b":
            continue
        start = len(line.marks[:word_start].rstrip("b"))
        end = line.bold_end(word_end, min(len(line.text), word_end + REACH))
        after, before = line.text[word_end:end], line.text[max(start, word_start - REACH) : word_start]
        if name := _player_in(after, vocabulary) or _player_in(before, vocabulary):
            verb: Literal["vote", "unvote"] = "unvote" if word.lastgroup == "unvote" else "vote"
            keyword = Keyword(verb, start, word_end, bold=True, colon=False, certainty="possible")
            yield FoundCall(_call(verb, name, line, keyword, end), unusual=True)
            return


def _player_in(text: str, vocabulary: Vocabulary) -> str | None:
    """Return the first words of the text that are a player's name in full."""
    words = text.split()
    runs = (words[first : first + size] for first in range(len(words)) for size in range(_SHORT_NAME, 0, -1))
    return next((name for run in runs if vocabulary.has_player(name := " ".join(run))), None)


def _name_in_run(line: StyledLine, text: str, vocabulary: Vocabulary) -> tuple[str, Certainty] | None:
    """Return the name that a bold run with no leading keyword votes for, and how sure that vote is."""
    if vocabulary.bare_names and not text.endswith((":", "?", ",")) and _is_all_bold(line):
        named = vocabulary.player_named(text)
        if named.seats:
            return text, "sure" if named.plain else "possible"
    form = _NAME_BESIDE_VOTE.fullmatch(text)
    if not form or vocabulary.has_player(text):
        return None
    if form["glued"]:
        return (form["glued"], "sure") if vocabulary.has_player(form["glued"]) else None
    named = vocabulary.player_named(form["first"])
    return (form["first"], "likely") if named.sure and named.plain else None


def _starts_with_player(text: str, vocabulary: Vocabulary) -> bool:
    words = text.split()[:_SHORT_NAME]
    starts = (" ".join(words[: last + 1]) for last in range(len(words)))
    named = (vocabulary.player_named(start) for start in starts if start not in SMALL_WORDS)
    return any(each.sure and each.plain for each in named)


def _is_all_bold(line: StyledLine) -> bool:
    return all(line.marks[letter.start()] == "b" for letter in LETTER.finditer(line.text))


def _is_plainly_meant(keyword: Keyword, name: str) -> bool:
    """Whether an unbolded command is an attempt ("Vote Rudd"), and no plea ("Vote Rudd with me, please")."""
    clause = re.split(r"[,.!(]", name, maxsplit=1)[0]
    return keyword.colon or (len(clause.split()) <= _SHORT_NAME and not _PLEA.search(name[: len(clause) + 9]))


def _weigh_unvote(line: StyledLine, keyword: Keyword, name: str, vocabulary: Vocabulary) -> Certainty | None:
    """Return how sure it is that the keyword is the author's own unvote, or None if it is plainly not."""
    if keyword.lead and (line.text.startswith("?", keyword.end) or vocabulary.has_player(keyword.lead)):
        return None
    if not name or vocabulary.has_player(name):
        return keyword.certainty
    if _MOTION.match(name) or (not keyword.colon and (name.endswith("?") or _NOT_OWN_UNVOTE.match(name))):
        return None
    if _PLEA.match(name) and line.text[max(0, keyword.start - 2) : keyword.start] == ", ":
        return None  # "Rudd, unvote please"
    if not keyword.bold:
        return keyword.certainty if _is_plainly_meant(keyword, name) else None
    if not keyword.lead or _FOR_NOW.match(name) or _starts_with_player(name, vocabulary):
        return keyword.certainty
    return "possible" if _STARTS_WITH_I.match(keyword.lead) else None


def _is_row(line: StyledLine, keyword: Keyword, limit: int) -> bool:
    """Whether the vote looks like a row of a tally, with a label before it or a total after it."""
    labelled = 0 < keyword.start < REACH and _ROW_LABEL.fullmatch(line.text, 0, keyword.start)
    return bool(labelled or _ROW_TOTAL.search(line.text, keyword.end + 2, limit))


def _call(
    verb: Literal["vote", "unvote", "absent"], name: str, line: StyledLine, keyword: Keyword, end: int
) -> Call:
    start = keyword.start
    size, hidden = line.smallest_size(start, end), line.is_hidden(start, end)
    return Call(verb, _tidy(name), _tidy(line.text[start:end]), keyword.bold, size, hidden, keyword.certainty)


def _tidy(text: str) -> str:
    """Return the text on one line, without the punctuation or "and" that joined it to the next command."""
    return " ".join(text.split()).removesuffix(" and").removesuffix(" -").rstrip(" ,;:/&|–—")
