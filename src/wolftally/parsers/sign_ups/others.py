"""What a post in a sign-up thread says of other people's places: in a GM's lists, or in sentences."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from msgspec import Struct

from ..statements.sentences import WHO, marked
from ..tallies.listing import Directory

# "confirming" is for a list of who has, or has not, confirmed their role.
Section = Literal["in", "sub", "out", "maybe", "confirming"]

_WITHDRAWS = r"(?:drop|pull|back|bow)\w*[ ]out | dropped | withdr[ae]w\w* | has[ ]left"
_SUBSTITUTES = (
    r"sub(?:stitute)?s? | reserves? | back[ -]?ups? | alternates? | stand-?by | wait(?:ing)?[ -]?list"
)
_SECTIONS: dict[Section, str] = {
    "sub": rf"{_SUBSTITUTES} | replacements?",
    "out": rf"""{_WITHDRAWS} | ^[\W\d]*out(?=\W*$) | removed | spec(?:tat\w+|s)? | observers? | not[ ]playing
        | co-?(?:host|mod|gm)s?""",
    "maybe": r"maybes? | tentative\w* | possibl\w+ | invited | interested | pending | tagging | pinging",
    "confirming": r"(?!confirmed[ ]players)(?:un)?confirm\w* | waiting[ ](?:on|for)",
    "in": r"player(?:s|list)? | playing | roster | signed[ ]up",
}
_LONGEST_HEADING = 6  # words
_LEAVES = re.compile(
    rf"""^\W* {WHO} [ ] (?: is[ ]out | (?:has[ ]|had[ ]to[ ])? (?:{_WITHDRAWS}) )
      \W* (?: $ | so[ ] | of[ ]the[ ]game )""",
    re.I | re.X,
)
_MAY_LEAVE = re.compile(
    rf"""\b(?: {_WITHDRAWS} | (?:is|are)[ ]out | remov\w+ | no[ ]longer | off[ ]the[ ](?:list|roster)
      | (?:can['’]?t|cannot|won['’]?t)[ ]\w*[ ]?(?:play|make[ ]it)\w*
      | (?:on|to)[ ]the[ ](?:{_SUBSTITUTES}|spectators?)
      | as[ ]an?[ ](?:{_SUBSTITUTES}|spectator) | sorry\b.{{0,60}}\bfull )\b""",
    re.I | re.X,
)
_MAY_JOIN = re.compile(
    r"""\b(?: (?:is|are|['’]re|back)[ ]in | signed[ ]up | added | joins | promot\w+ | moves?[ ]up
      | (?:takes?|gets?)[ ]\S+(?:[ ]\S+){0,3}?[ ](?:place|spot|slot|seat) | main[ ]list )\b""",
    re.I | re.X,
)
_CLOSES = re.compile(
    r"""\b(?: sign[ -]?ups?[ ](?:are|is)?[ ]?(?:now[ ])?(?:closed|full)
      | (?:we['’]re|we[ ]are|game[ ]is)[ ](?:now[ ])?full )\b""",
    re.I | re.X,
)
_LOOKS_AHEAD = re.compile(r"\b(?:when|once|if|until|after)\b", re.I)


class Mention(Struct, frozen=True):
    """A sentence's word on the place of someone whom it names."""

    name: str
    leaves: bool  # False if they may have joined
    is_sure: bool = False


def sections_of(lines: Sequence[str], names: Iterable[str]) -> dict[str, Section]:
    """Return where a GM's list has each of these names, by a remark beside it or the heading above it.

    A name with neither is left out. If a name is in two places, the list of players wins.
    """
    found: dict[str, Section] = {}
    text = "\n".join(lines).lower()
    present = (name for name in names if name.lower() in text)
    patterns = {name: re.compile(rf"(?<!\w){re.escape(name)}(?!\w)", re.I) for name in present}
    heading: Section | None = None
    for line in lines:
        named = [name for name, pattern in patterns.items() if pattern.search(line)]
        label, colon, _ = line.partition(":")
        if not named or (colon and not any(patterns[name].search(label) for name in named)):
            heading = section_in(label.rpartition(". ")[2] or label) or (None if colon else heading)
            remark = None
        else:
            remark = section_in(patterns[named[0]].sub("", line)) if len(named) == 1 else None
        section = remark if remark in ("sub", "out", "maybe") else heading
        found |= {name: section for name in named if section and found.get(name) != "in"}
    return found


def section_in(words: str) -> Section | None:
    """Return the part of a list that these words would be a heading for."""
    if len(words.split()) > _LONGEST_HEADING:
        return None
    found = (
        each for each, names in _SECTIONS.items() if re.search(rf"(?<!\w)(?:{names})\b", words, re.I | re.X)
    )
    return next(found, None)


def is_about_confirming(lines: Iterable[str]) -> bool:
    """Whether the lines have a heading such as "Yet to confirm"."""
    return any(section_in(part) == "confirming" for line in lines for part in re.split("[.!:]", line))


def mentions_in(lines: Iterable[str], directory: Directory) -> Iterator[Mention]:
    """Yield each person whom a sentence says, or may say, has left or joined."""
    for line in lines:
        text, names = marked(line, directory)
        for sentence in re.split(r"(?<=[.!?]) ", text):
            if (leaves := _LEAVES.match(sentence)) and "?" not in sentence:
                yield Mention(names[int(leaves[1])], leaves=True, is_sure=True)
                continue
            named = dict.fromkeys(names[int(mark[1])] for mark in re.finditer(WHO, sentence, re.X))
            for may_leave, words in (True, _MAY_LEAVE), (False, _MAY_JOIN):
                if named and words.search(sentence):
                    yield from (Mention(name, may_leave) for name in named)


def closes_the_sign_ups(lines: Iterable[str]) -> bool:
    return any(_CLOSES.search(line) and not _LOOKS_AHEAD.search(line) for line in lines)
