"""The number that a GM gives a count in its heading."""

import re

_NUMBERED = re.compile(r"(?:count|\bvc)(?:<[^<>]*>|[\s#:]){0,6}(\d{1,2})[.-](\d{1,3})\b", re.I)


def count_number(html: str, day: int) -> int | None:
    """Return the 3 of "Vote Count 2.3", if the post has such a heading for that day."""
    numbers = (int(found[2]) for found in _NUMBERED.finditer(html) if int(found[1]) == day)
    return max(numbers, default=None)
