"""Reads how long a player says that they will be away."""

import re
from datetime import datetime, timedelta

from ...data.speech import Absence
from ...data.times import find_date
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
_THIS_WEEKEND = re.compile(r"\b(?:this|the) weekend\b", re.I)
_TOMORROW = re.compile(r"\btomorrow\b", re.I)
_FROM_TODAY = re.compile(r"\b(?:today|tonight|until|till?|through)\b", re.I)
_BETWEEN_DATES = re.compile(r"\b(?:to|until|till?|through|and)\b| - ")
_NO_END = re.compile(r"\b(?:until|till?|through|indefinite\w*|a while|some time|next \w+|week\w*)\b", re.I)


def read_absence(words: str, declared: datetime | None) -> Absence:
    """Return the absence that the words after "Absent" describe. `declared` is the time of the post."""
    if days := _GAME_DAYS.search(words):
        first = 0 if days["until"] else number(days["first"])
        return Absence(game_days=(first, number(days["last"] or days["first"])))
    tomorrow = _TOMORROW.search(words)
    from_tomorrow = bool(tomorrow) and not _FROM_TODAY.search(words)
    if length := _LENGTH.search(words):
        days_per_unit = 7 if "week" in length["unit"].lower() else 1
        return Absence(
            starts_in=from_tomorrow, days=number(length["amount"]) * days_per_unit, is_a_length=True
        )
    if tomorrow:
        return Absence(starts_in=from_tomorrow, days=1 if from_tomorrow else 2, is_a_length=True)
    # The last date is the end of the absence, as in "from Friday to Monday".
    if declared and (last := find_date(_BETWEEN_DATES.split(words)[-1], declared)):
        return Absence(until=last + timedelta(days=1))
    if declared and _THIS_WEEKEND.search(words) and (sunday := find_date("Sunday", declared)):
        return Absence(until=sunday + timedelta(days=1))
    return Absence(open_ended=bool(_NO_END.search(words)))
