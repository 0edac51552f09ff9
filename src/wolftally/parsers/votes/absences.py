"""Reads how long a player says that they will be away."""

import re
from datetime import datetime, timedelta

from ...data.speech import Absence
from ..dates.spans import read_span
from ..numbers import AMOUNT, CARDINAL, number

_GAME_DAYS = re.compile(
    rf"""(?P<until>\b(?:until|till?|through|thru)[ ](?:the[ ]end[ ]of[ ])?)?
    \b(?:days?[ ]?|d) (?P<first>{CARDINAL})
    (?: [ ]?(?:-|–|to|and|&|,|through)[ ]? (?:day[ ])? (?P<last>{CARDINAL}) )*\b""",
    re.I | re.X,
)
_LENGTH = re.compile(
    rf"(?P<amount>{AMOUNT})(?: of)?(?: more| game)?[ -](?P<unit>days?|deadlines?|votes?|cycles?|weeks?)\b",
    re.I,
)
_TOMORROW = re.compile(r"\btomorrow\b", re.I)
_FROM_TODAY = re.compile(r"\b(?:today|tonight|until|till?|through)\b", re.I)
_NO_END = re.compile(r"\b(?:until|till?|through|indefinite\w*|a while|some time|next \w+|week\w*)\b", re.I)


def read_absence(words: str, declared: datetime | None) -> Absence:
    """Return the absence that the words after "Absent" describe. `declared` is the time of the post."""
    if days := _GAME_DAYS.search(words):
        first = 0 if days["until"] else number(days["first"])
        return Absence(game_days=(first, number(days["last"] or days["first"])))
    since, until = read_span(words, declared) if declared else (None, None)
    tomorrow = _TOMORROW.search(words)
    from_tomorrow = bool(tomorrow) and not _FROM_TODAY.search(words)
    if length := _LENGTH.search(words):
        amount = number(length["amount"]) * (7 if "week" in length["unit"].lower() else 1)
        if since and not tomorrow:
            return Absence(since=since, until=since + timedelta(days=amount))
        return Absence(starts_in=from_tomorrow, days=amount, is_a_length=True)
    if since or until:
        return Absence(since=since, until=until, open_ended=not until)
    if tomorrow:
        return Absence(starts_in=from_tomorrow, days=1 if from_tomorrow else 2, ends_tomorrow=True)
    return Absence(open_ended=bool(_NO_END.search(words)))
