"""The GM's word that a day or a night begins, or that the game is over."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress

from msgspec import Struct
from msgspec.structs import replace

from ...data.names import visible
from ...data.speech import NORMAL_SIZE
from ...data.statements import PhaseNotice
from ..markup.body import Span
from ..markup.styled_lines import LETTER, StyledLine, as_line, spoken_lines
from ..numbers import DAY_NUMBER, ORDINAL, number
from .own_words import own_words

_REACH = 80  # characters on either side of "Day 2" that can bear on it
_HEADLINE_SIZE = 1.3 * NORMAL_SIZE
MAY_NAME_A_PHASE = re.compile(r"day|night|[dn](?<![a-z].)\d|game|w(?:ins?|on)\b|victor|voting (?:is|has)")
_PHASE = re.compile(
    rf"""\b(?: (?P<phase>day|night) (?:[ ]phase)? [ \#:-]{{0,3}} (?P<number>{DAY_NUMBER})
      | (?P<short>[dn]) (?P<digits>\d\d?)
      | (?:the[ ])? (?P<ordinal>{ORDINAL}) (?:st|nd|rd|th)? [ ] (?P<of>day|night)
      | (?:the[ ]|a[ ]new[ ])? (?P<bare>day|night) (?:fall|time|[ ]phase)? )\b (?![.,:]\d|['’])""",
    re.X,
)
_CLAUSE = re.compile(r"[.!;:,|–—]|\s-\s|\b(?:over|ends|ended) and\b")
# The words that may lead up to "Day 2" in its clause.
_DECLARED = re.compile(
    r"""[\W_]* (?: (?:and|so|thus|now|officially) \W+ ){0,3}
    (?P<lead> (?: it[ ]is | it['’]?s | this[ ]is | we[ ]are(?:[ ]now)?[ ]in
      | we[ ](?:now[ ])?(?:enter|begin|start)
      | welcome[ ]to | on[ ]to | let | begins? | start(?:ing)? | (?:dawn|sun)[ ]\w+[ ]on
      | (?:the[ ])? (?:dawn|start|beginning|morning|opening) (?:[ ]of)? |
      (?P<end>(?:the[ ])?end[ ]of) ) \W+ )?
    (?: (?:now|officially) \W+ ){0,2}""",
    re.X,
)
_BEGINS = re.compile(
    r"""\W* (?P<aids> (?: (?:has|is|will|may|now|officially|finally|hereby)[ ] ){0,4} )
    (?P<verb> begins? | begun | beginning | starts? | started | starting | dawns | dawned | opens? | opened
      | commences? | commenced | falls | fallen | breaks | here | underway | upon[ ]us | descends | arrived
      | (?P<end> over | ended | ends[ ]now | closed ) )\b (?P<when>[^.!]*)""",
    re.X,
)
_AT_ONCE = re.compile(r"\W*(?:(?:now|as of this post)\b.*)?")
_LATER = re.compile(
    r"""\W* (?: (?:in|at|on|around)[ ] (?: \d | an?[ ] | about | one | two | three | few | roughly | approx
        | exactly | less | the[ ](?:usual|dead|\d) | noon | midnight | \W )
      | when | once | after | as[ ]soon | soon | shortly | tomorrow | tonight | later | next | if | sometime
      | \d+[:/] | \d+[ ]?[ap]m | (?:on[ ]|this[ ])? (?:mon|tues|wednes|thurs|fri|satur|sun)day
      | on[ ](?:jan|feb|mar|apr|may|ju[nl]|aug|sep|oct|nov|dec) )
    | .*\?""",
    re.X,
)
# After "Day 2", these make it the subject of a sentence or a part of a longer label.
_NO_TITLE = re.compile(
    r"""\W* (?:(?:the|final|official|current)\W+)? (?: votes? | vc | count | lynch(?:ed)?\W*$ | results?
      | summary
      | recap | actions? | reminder | extended | extension | continue[sd] | twilight | will | ends )\b
    | [^.!]* \b(?: vote[ ]?count | tally )""",
    re.X,
)
# A title that goes on like this is an aside about a time still to come.
_LOOKS_AHEAD = re.compile(
    r"\b(?:i|will|may|might|due|should|must|remember|remind\w*|forget|before)\b|['’]ll\b"
)
_REMINDER = re.compile(r"\b(?:vote ?count|tally|deadline|lynched|killed|remind\w*|next|coming|tomorrow)\b")
_OPENING = re.compile(r"\s*(day|night) \d+ begins\s*", re.I)  # as `update` words it
_ENDS = re.compile(
    r"""[\W_]* (?: (?:and|so|now|thus)\W+ ){0,2}
    (?: (?P<over> (?:the[ ]|this[ ])? game [ ] (?:is[ ]|has[ ])? (?:now[ ]|officially[ ])?
                  (?:over|ended|ends|finished) | (?:the[ ])? end[ ]of[ ](?:the[ ])?game )
      | (?P<closed> voting [ ] (?:is|has) [ ] (?:now[ ])? (?:closed|over|ended) )
      | (?!(?:\w+[ ])*? (?:if|when|you|i|to|for|an?|must|can|will|who|not|no|and)\b)
        (?:\w+[ ]){1,3} (?:have[ ]|has[ ])? (?:wins?|won|victory|(?:is|are)[ ]victorious) (?:[ ]the[ ]game)? )
    (?! [ ]*(?:\w|\?|['’]) )""",
    re.X,
)


class _Mention(Struct, frozen=True):
    said: PhaseNotice
    stated: bool  # in a sentence ("Day 2 begins"), where a mere title may head a recap


def read_announcement(html: str) -> PhaseNotice | None:
    """Return the day or night that a GM's post opens, or the game's end, if it announces any."""
    spoken = spoken_lines(html)
    texts = [visible("".join(span.text for span in spans)) for spans in spoken]
    own = compress(zip(spoken, texts, strict=True), own_words(texts))
    lines = [_prominent(spans) for spans, text in own if MAY_NAME_A_PHASE.search(text.lower())]
    # Above a heading that opens the next phase, words such as "The game is over" belong to the GM's story.
    openings = [place for place, line in enumerate(lines) if _is_an_opening(line)]
    below = lines[openings[0] :] if len(openings) == 1 else lines
    ends = [end for line in below for end in _endings(line)]
    if PhaseNotice("end") in ends:
        return PhaseNotice("end")
    mentions = [mention for line in lines for mention in _mentions(line)]
    return _latest([m for m in mentions if m.said.sure]) or _latest(mentions) or next(iter(ends), None)


def with_english_phases(html: str, day_words: Sequence[str], night_words: Sequence[str]) -> str:
    """Return the post with a day or night in the game's own words, "Tag 2" or "2. Tag", as "Day 2"."""
    for english, words in ("Day", day_words), ("Night", night_words):
        if own := "|".join(re.escape(word.strip()) for word in words if word.strip()):
            numbered = rf"(?<!\w)(?:(?:{own})(?:\s|&nbsp;)*(\d+|(?<=\s)[IVX]+)|(\d+)\.?\s*(?:{own}))(?!\w)"
            html = re.sub(numbered, rf"{english} \1\2", html, flags=re.I)
    return html


def _latest(mentions: list[_Mention]) -> PhaseNotice | None:
    """Return the day or night that a post with these mentions leaves the game in."""
    if len(_days(mentions)) > 2:  # a history of the game, which may still end with today's news
        mentions = [mention for mention in mentions if mention.stated]
    if len(begun := _days(mention for mention in mentions if mention.stated)) > 1:
        return PhaseNotice("day", max(filter(None, begun)), sure=False)  # an index of the days so far
    if not mentions:
        return None
    last = mentions[-1]
    numbered = [mention for mention in mentions if mention.said.number is not None]
    if not numbered:
        return last.said
    latest = max(numbered, key=lambda m: (m.said.number, m.said.kind == "night", m.stated))
    # "Day 1" over its result, and then "Night falls".
    moved_on = last.said.number is None and last.stated and not latest.stated
    return last.said if moved_on and last.said.kind != latest.said.kind else latest.said


def _days(mentions: Iterable[_Mention]) -> set[int | None]:
    return {mention.said.number for mention in mentions if mention.said.kind == "day"} - {None}


def _prominent(spans: list[Span]) -> StyledLine:
    """Return the line with headings and large type marked as bold."""
    return as_line(
        [
            replace(
                span,
                # The dotted capital I is the one letter that grows in lower case.
                text=re.sub(r"\s+", " ", span.text).replace("İ", "I"),
                bold=span.bold or span.heading or (span.size or 0) >= _HEADLINE_SIZE,
            )
            for span in spans
        ]
    )


def _is_an_opening(line: StyledLine) -> bool:
    heading = _OPENING.fullmatch(line.text)
    return bool(heading and line.marks[heading.start(1)] == "b")


def _endings(line: StyledLine) -> Iterator[PhaseNotice]:
    """Yield each clause that says only that the game or the voting has ended."""
    text = line.text.lower()
    for start in (0, *(stop.end() for stop in re.finditer(r"[.!]\s", text))):
        if said := _ENDS.match(text, start, start + _REACH):
            bold = line.marks[said.end() - 1] == "b"
            if said["closed"]:
                yield PhaseNotice("night")
            elif bold or said["over"]:
                yield PhaseNotice("end", sure=bold or len(text) < _REACH)


def _mentions(line: StyledLine) -> Iterator[_Mention]:
    text = line.text.lower()
    for phase in _PHASE.finditer(text):
        start, end = phase.span()
        before, rest = text[max(0, start - _REACH) : start], text[end : end + _REACH]
        lead = _DECLARED.fullmatch(_CLAUSE.split(before)[-1])
        begins = _BEGINS.match(rest)
        if not lead or (begins and _is_to_come(begins)):
            continue
        said, bold = _phase(phase), line.marks[start] == "b"
        if begins or lead["lead"]:
            sure = _is_stated(said, bold, before, lead, begins, rest)
        else:
            sure = _is_title(line, phase)
        if sure is None:
            continue
        if lead["end"] or (begins and begins["end"]):  # the end of one is the start of the other
            after_night = said.number if said.number is None else said.number + 1
            said = (
                PhaseNotice("night", said.number) if said.kind == "day" else PhaseNotice("day", after_night)
            )
            sure = sure and said.kind == "night"
        yield _Mention(replace(said, sure=sure), bool(begins or lead["lead"]))


def _phase(phase: re.Match[str]) -> PhaseNotice:
    typed = phase["number"] or phase["digits"] or phase["ordinal"]
    word = phase["phase"] or phase["short"] or phase["of"] or phase["bare"]
    return PhaseNotice("day" if word.startswith("d") else "night", None if typed is None else number(typed))


def _is_to_come(begins: re.Match[str]) -> bool:
    aids = begins["aids"].split()
    return "?" in begins["when"] or (
        "now" not in aids and "has" not in aids and ("will" in aids or bool(_LATER.match(begins["when"])))
    )


def _is_stated(
    said: PhaseNotice, bold: bool, before: str, lead: re.Match[str], begins: re.Match[str] | None, rest: str
) -> bool | None:
    """Judge a sentence such as "Day 2 begins": True if plain, False if unsure, None if it opens nothing."""
    at_once = bool(begins and _AT_ONCE.fullmatch(begins["when"]))
    if not begins and (_LATER.match(rest) or _NO_TITLE.match(rest)):
        return None
    if bold:
        if said == PhaseNotice("day") and not at_once:
            return None if LETTER.search(rest) else False
        runs_on = (lead["lead"] or not begins) and rest.strip()[:1].isalnum()  # as in "It is night here"
        return said.number is not None or not runs_on
    # Without bold it may be the GM's story, so only a whole sentence with the number leaves no doubt.
    whole = not LETTER.search(re.split(r"[.!]", before)[-1].removesuffix(lead[0]))
    ends_there = at_once if begins else not rest.strip()[:1].isalnum()
    if said.number is None:
        return False if whole and ends_there else None
    return whole and ends_there and (bool(begins and not lead["lead"]) or "now" in lead[0])


def _is_title(line: StyledLine, phase: re.Match[str]) -> bool | None:
    """Judge "Day 2" as a heading: True if plain, False if unsure, and None if it opens nothing."""
    text, (start, end) = phase.string, phase.span()
    before, rest = text[max(0, start - _REACH) : start], text[end : end + _REACH]
    alone = not LETTER.search(before + rest)
    if phase["short"] or _NO_TITLE.match(rest) or _REMINDER.search(re.split(r"[.!] ", before)[-1]):
        return None
    if phase["bare"]:  # a bare "Night" may head a paragraph of the rules
        return (
            True
            if alone and phase["bare"] == "night" and line.marks[start] == "b" and ":" not in rest
            else None
        )
    if line.marks[start] != "b":
        return False if alone else None
    bold_end = line.bold_end(end, min(len(text), end + _REACH))
    following = line.text[end : end + _REACH].lstrip()
    # In "Night 1 orders are due" it is part of a sentence. A new sentence starts with a capital.
    if following[:1].isalnum() and (text[end:bold_end].strip() or not following[0].isupper()):
        return None
    if following.startswith("?"):
        return None
    labelled = before.rstrip().endswith(":") or (
        LETTER.search(before) and line.marks[start - len(before)] != "b"
    )
    return not (labelled or LETTER.search(text[bold_end:]) or _LOOKS_AHEAD.search(rest))
