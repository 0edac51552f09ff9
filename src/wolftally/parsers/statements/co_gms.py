"""Who else runs the game, as the GM tells it."""

import re
from collections.abc import Iterator, Sequence

from ..markup.size_limits import is_readable
from ..tallies.listing import Directory, PlainLine, post_lines
from .sentences import WHO, marked

_LONGEST_GM_LIST = 100  # characters
_GM = "(?:gms?|mods?|moderators?|hosts?)"


_GM_LABEL = re.compile(rf"\W*(?:co|back[- ]?up|assistant)?[- ]?{_GM} ?:", re.I)


_CO_GM = re.compile(rf"\bco[- ]?{_GM}\b", re.I)


_MAY_APPOINT = re.compile(rf"(?:\bco[- ]?|new |over as ){_GM}\b", re.I)
_NAMES_A_CO_GM = re.compile(
    rf"{WHO} (?:is|as|will be|will|has agreed to) (?:be |my |our |the )*{_CO_GM.pattern}"
    rf"|{_CO_GM.pattern} (?:, |is |will be )?(?:@ )?{WHO}",
    re.I,
)
_SET_FORM = re.compile(
    rf"""\W* (?: co[- ]?{_GM} [ ]?:[ ]? @? (?P<labelled>.+?)
      | (?:.*[.!][ ])? @? (?P<subject>[^.!]+?) [ ] (?:is|will[ ]be) [ ]
        (?: (?:my|our|your|the)[ ](?:co[- ]?|new[ ]) | taking[ ]over[ ]as[ ] ) {_GM}
        (?: [ ](?:for[ ](?:this|the)|from|and)\b .* )? )
    [.!\s]*""",
    re.I | re.X,
)


def appointed_in(html: str) -> list[str]:
    """Return the names in lines that say "Co-GM: Otter" or "Otter is my co-GM", and nothing else."""
    if not _MAY_APPOINT.search(html) or not is_readable(html):
        return []
    found = (_SET_FORM.fullmatch(line.text) for line in post_lines(html) if len(line.text) < _LONGEST_GM_LIST)
    return [said["labelled"] or said["subject"] for said in found if said]


def read_gms(lines: Sequence[PlainLine], directory: Directory) -> Iterator[str]:
    """Yield the names in lines such as "Mods: Otter" and "Otter will be my co-GM"."""
    for line in lines:
        if len(line.text) < _LONGEST_GM_LIST and (label := _GM_LABEL.match(line.text)):
            yield from (p.text for p in directory.split(line.text[label.end() :]) if p.kind == "name")
        elif _CO_GM.search(line.text):
            text, names = marked(line.text, directory)
            yield from (names[int(said[1] or said[2])] for said in _NAMES_A_CO_GM.finditer(text))
