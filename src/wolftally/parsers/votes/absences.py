"""How long a player says that he will be away."""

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
_NO_END = re.compile(r"\b(?:until|till?|through|indefinite\w*|a while|some time|next \w+|week\w*)\b", re.I)


def read_absence(words: str, declared: datetime | None) -> Absence:
    """`words` follow "Absent" on its line."""
    if days := _GAME_DAYS.search(words):
        first = number(days["first"])
        return Absence(game_days=(0 if days["until"] else first, number(days["last"] or days["first"])))
    tomorrow = re.search(r"\btomorrow\b", words, re.I)
    from_tomorrow = bool(tomorrow) and not re.search(
        r"\b(?:today|tonight|until|till?|through)\b", words, re.I
    )
    if length := _LENGTH.search(words):
        return Absence(
            from_tomorrow, number(length["amount"]) * (7 if "week" in length["unit"].lower() else 1)
        )
    if tomorrow:
        return Absence(from_tomorrow, 2 - from_tomorrow)
    # The last date is the end, in "from Friday to Monday".
    if declared and (
        last := find_date(re.split(r"\b(?:to|until|till?|through|and)\b| - ", words)[-1], declared)
    ):
        return Absence(until=last + timedelta(days=1))
    return Absence(open_ended=bool(_NO_END.search(words)))
