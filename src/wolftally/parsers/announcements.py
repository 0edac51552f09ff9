"""The GM's word that a day or a night begins."""

import re
from collections.abc import Iterable, Iterator

from msgspec import Struct
from msgspec.structs import replace

from ..data.names import visible
from ..data.speech import NORMAL_SIZE, Announcement
from .body import Span
from .wording import LETTER, Line, as_line, spoken_lines

_CARDINALS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen twenty"
)
_ORDINALS = (
    "zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth "
    "fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
)
_ROMAN = "- i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xix xx"
_NUMBERS = {word: n for words in (_CARDINALS, _ORDINALS, _ROMAN) for n, word in enumerate(words.split())}
_SPELT = "|".join((_CARDINALS + _ROMAN[1:]).split())
_REACH = 80  # characters on either side of "Day 2" that can bear on it
_HEADLINE_SIZE = 1.3 * NORMAL_SIZE

_MAY_NAME_A_PHASE = re.compile(r"day|night|[dn]\d", re.I)
_PHASE = re.compile(
    rf"\b(?:(?P<phase>day|night)(?: phase)?[ #:-]{{0,3}}(?P<number>\d{{1,3}}|\b(?:{_SPELT}))"
    r"|(?P<short>[dn])(?P<digits>\d\d?)"
    rf"|(?:the )?(?P<ordinal>\d\d?(?=st|nd|rd|th)|{_ORDINALS.replace(' ', '|')})"
    r"(?:st|nd|rd|th)? (?P<of>day|night)"
    r"|(?:the |a new )?(?P<bare>day|night)(?:fall|time| phase)?)\b(?![.,:]\d|['’])"
)
_CLAUSE = re.compile(r"[.!;:,|–—]|\s-\s|\b(?:over|ends|ended) and\b")
_DECLARED = re.compile(
    r"[\W_]*(?:(?:and|so|thus|now|officially)\W+){0,3}"
    r"(?P<lead>(?:it is|it['’]s|this is|we are(?: now)? in|we (?:now )?(?:enter|begin|start)|welcome to"
    r"|on to|let"
    r"|begins?|start(?:ing)?|(?:the )?(?:dawn|start|beginning|morning|opening)(?: of)?|(?:dawn|sun) \w+ on"
    r"|(?P<end>(?:the )?end of))\W+)?(?:(?:now|officially)\W+){0,2}"
)
_BEGINS = re.compile(
    r"\W*(?P<aids>(?:(?:has|is|will|may|now|officially|finally|hereby) ){0,4})"
    r"(?P<verb>begins?|begun|beginning|starts?|started|starting|dawns|dawned|opens?|opened|commences?"
    r"|commenced|falls"
    r"|fallen|breaks|here|underway|upon us|descends|arrived|(?P<end>over|ended|ends now))\b(?P<when>[^.!]*)"
)
_AT_ONCE = re.compile(r"\W*(?:now\b.*)?")
_LATER = re.compile(
    r"\W*(?:(?:in|at|on|around) (?:\d|an? |about|one|two|three|few|roughly|approx|exactly|less"
    r"|the (?:usual|\d)|noon"
    r"|midnight|\W)|when|once|after|as soon|soon|shortly|tomorrow|tonight|later|next|if|sometime|\d+[:/]"
    r"|\d+ ?[ap]m"
    r"|(?:on |this )?(?:mon|tues|wednes|thurs|fri|satur|sun)day|on (?:jan|feb|mar|apr|may|ju[nl]|aug|sep"
    r"|oct|nov|dec))"
    r"|.*\?"
)
_PREDICATE = re.compile(
    r" ?(?:is|was|has|had|ends?|closes|lasts|runs|goes|should|may|must|can|deadline|and|or"
    r"|\w+ed|\w+n['’]t)\b"
)
_NO_TITLE = re.compile(
    r"\W*(?:(?:the|final|official|current)\W+)?(?:votes?|vc|count|lynch(?:ed)?\W*$|results?|summary|recap"
    r"|actions?"
    r"|reminder|extended|extension|continue[sd]|twilight|will|ends in)\b|[^.!]*\b(?:vote ?count|tally)"
)


class _Mention(Struct, frozen=True):
    said: Announcement
    stated: bool  # in a sentence ("Day 2 begins"), where a mere title may head a recap


def read_announcement(html: str) -> Announcement | None:
    """The day or night that a GM's post opens, if it opens one."""
    lines = (s for s in spoken_lines(html) if _MAY_NAME_A_PHASE.search(visible("".join(p.text for p in s))))
    mentions = [mention for spans in lines for mention in _mentions(_prominent(spans))]
    if len(_days(mentions)) > 2:  # a history of the game, which may still end with today's news
        mentions = [mention for mention in mentions if mention.stated]
    if len(begun := _days(mention for mention in mentions if mention.stated)) > 1:
        # An index, which GMs edit into the opening post as the game goes on.
        return Announcement("day", 1) if 1 in begun else None
    if not mentions:
        return None
    last = mentions[-1]
    numbered = [mention for mention in mentions if mention.said.number is not None]
    if not numbered:
        return last.said
    latest = max(numbered, key=lambda m: (m.said.number, m.said.phase == "night", m.stated))
    # "Day 1" over its result, and then "Night falls".
    moved_on = last.said.number is None and last.stated and not latest.stated
    return last.said if moved_on and last.said.phase != latest.said.phase else latest.said


def _days(mentions: Iterable[_Mention]) -> set[int | None]:
    return {mention.said.number for mention in mentions if mention.said.phase == "day"} - {None}


def _prominent(spans: list[Span]) -> Line:
    """The line in small letters, with headings and large type marked as bold."""
    return as_line(
        [
            replace(
                span,
                text=re.sub(r"\s+", " ", span.text.lower()),
                bold=span.bold or span.heading or (span.size or 0) >= _HEADLINE_SIZE,
            )
            for span in spans
        ]
    )


def _mentions(line: Line) -> Iterator[_Mention]:
    for phase in _PHASE.finditer(line.text):
        start, end = phase.span()
        before, rest = line.text[max(0, start - _REACH) : start], line.text[end : end + _REACH]
        lead = _DECLARED.fullmatch(_CLAUSE.split(before)[-1])
        begins = _BEGINS.match(rest)
        if not lead or (begins and _is_to_come(begins)):
            continue
        stated = bool(begins or lead["lead"])
        said = _announcement(phase)
        if line.marks[start] != "b":
            meant = _is_plain_statement(before, lead, begins, rest) and said.number is not None
        elif phase["bare"] == "day":
            meant = bool(begins and _AT_ONCE.fullmatch(begins["when"]))
        elif begins:
            meant = True
        elif stated:
            meant = not _LATER.match(rest) and not _NO_TITLE.match(rest)
        else:
            title = line.text[end : line.bold_end(end, min(len(line.text), end + _REACH))]
            meant = _is_title(before, title, rest, phase)
        if not meant:
            continue
        if not (lead["end"] or (begins and begins["end"])):
            yield _Mention(said, stated)
        elif said.phase == "day" and line.marks[start] == "b":  # the end of a day is the start of its night
            yield _Mention(Announcement("night", said.number), stated)


def _announcement(phase: re.Match[str]) -> Announcement:
    number = phase["number"] or phase["digits"] or phase["ordinal"]
    return Announcement(
        "day"
        if (phase["phase"] or phase["short"] or phase["of"] or phase["bare"]) in ("day", "d")
        else "night",
        None if number is None else int(number) if number.isdecimal() else _NUMBERS[number],
    )


def _is_to_come(begins: re.Match[str]) -> bool:
    aids = begins["aids"].split()
    return "?" in begins["when"] or (
        "now" not in aids and "has" not in aids and ("will" in aids or bool(_LATER.match(begins["when"])))
    )


def _is_plain_statement(before: str, lead: re.Match[str], begins: re.Match[str] | None, rest: str) -> bool:
    """Without bold, only a whole sentence that leaves no doubt will do: "It is now Day 2."."""
    if LETTER.search(re.split(r"[.!]", before)[-1].removesuffix(lead[0])):
        return False
    if begins:
        sentence = not lead["lead"] and begins["verb"] not in ("start", "open", "begin")
        return sentence and bool(_AT_ONCE.fullmatch(begins["when"]))
    return (
        lead[0].strip().startswith(("it is now", "it's now", "it’s now")) and not rest.strip()[:1].isalnum()
    )


def _is_title(before: str, title: str, rest: str, phase: re.Match[str]) -> bool:
    """Whether "Day 2" stands as a heading: alone, or set off from a title by punctuation."""
    if (
        phase["short"]
        or _NO_TITLE.match(rest)
        or re.search(r"vote ?count|tally|deadline|lynched|killed", re.split(r"[.!] ", before)[-1])
    ):
        return False
    if phase["bare"]:  # a bare "Night" may head a paragraph of the rules
        return not LETTER.search(before + rest) and ":" not in rest
    if not title.strip() and not LETTER.search(before):  # plain words may follow, if it is not their subject
        return not _PREDICATE.match(rest)
    return not rest.strip()[:1].isalnum() and not title.strip().startswith("?")
