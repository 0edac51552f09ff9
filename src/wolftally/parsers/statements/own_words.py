"""Which lines of a GM's post are the GM's own words.

A count that wolftally wrote quotes the players in its flags, and a line that starts with ">" quotes someone
too. Neither may ever be read as something that the GM said.
"""

import re
from collections.abc import Sequence

from ...data.results.update import NOTE_LABEL, SIGNATURE

_COUNT_HEADING = re.compile(r"\W*(?:[\w.]+ ){0,5}?(?:vote ?count|tally)\b.{0,40}$", re.I)
_FLAG = re.compile(
    rf"\W*(?:#\d+ .{{0,120}}?\([a-z -]{{3,30}}\)\W{{0,4}}: |{NOTE_LABEL} \W*(?:#\d|deleted post))"
)
_QUOTED = re.compile(r"\s*>(?![>=-])")
# The lines of a count that tell how the day came out.
_OUTCOME = re.compile(r"\W*(?:Result:|Also dead:|Autolynched:|Nobody is \w+\.)|.{1,80} took .{1,80} along\.$")


def own_words(lines: Sequence[str]) -> list[bool]:
    """Return for each line whether it is the GM's word. In a pasted count, only the outcome is theirs."""
    own = [not (_FLAG.match(line) or _QUOTED.match(line)) for line in lines]
    start = None
    for place, line in enumerate(lines):
        if own[place] and _COUNT_HEADING.match(line):
            start = place
        elif start is not None and SIGNATURE in line:
            for inside in range(start, place + 1):
                own[inside] = own[inside] and bool(_OUTCOME.match(lines[inside]))
            start = None
    return own
