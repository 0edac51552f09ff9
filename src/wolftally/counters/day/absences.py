"""The days that a declared absence excuses."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from itertools import islice

from ...data.game import Game
from ...data.roster import Roster
from ...data.ruleset import RuleSet
from ...data.speech import Absence, PlayersPost
from ..timeline import Day


def absent_seats(
    days: Sequence[Day], said: Sequence[PlayersPost], roster: Roster, game: Game
) -> Mapping[int, set[str]]:
    """Return the absent seats by day. An absence declared in the dead time starts with the next day."""
    absent: dict[int, set[str]] = {day.number: set() for day in days}
    for place, declared in enumerate(said):
        post = declared.post
        seat = declared.absence and roster.seat_of(post.author, post.number)
        if not declared.absence or not seat or not days or post.number < days[0].posts[0].number:
            continue
        coming = [day for day in days if day.posts[-1].number >= post.number]
        back_at = _next_vote(said, place, declared.absence) if declared.absence.open_ended else None
        rules = game.rules_on(coming[0].number) if coming else game.rules
        for day in _excused_days(declared, declared.absence, coming, rules, back_at):
            # A substitute is not away because the seat's previous player was.
            if roster.seat_of(post.author, day.posts[-1].number):
                absent[day.number].add(seat)
    return absent


def _next_vote(said: Sequence[PlayersPost], place: int, absence: Absence) -> int | None:
    """Return the number of the post in which the author of `said[place]` next votes, once away."""
    author, since = said[place].post.author, absence.since
    for later in islice(said, place + 1, None):
        has_begun = not (since and later.post.time) or later.post.time >= since
        if later.post.author == author and later.revisions[0] and not later.absence and has_begun:
            return later.post.number
    return None


def _excused_days(
    said: PlayersPost, absence: Absence, coming: list[Day], rules: RuleSet, back_at: int | None
) -> Iterator[Day]:
    """Yield the coming days that the absence covers. An open-ended absence ends at post `back_at`."""
    until = absence.until
    daily = rules.daily_deadline and rules.calendar_days == 1 and not rules.day_span
    if absence.days > 1 and not daily and said.post.time:  # a game day is not a calendar day here
        until = said.post.time + timedelta(days=absence.starts_in + absence.days)
    if until and said.post.time and until == _midnight_after(said.post.time):
        until = None  # "today" means one game day, though the next may open before midnight
    for place, day in enumerate(coming):
        opened = day.posts[0]
        if absence.since and (ends := day.closed_at or day.deadline) and ends <= absence.since:
            away = False
        elif absence.game_days:
            away = absence.game_days[0] <= day.number <= absence.game_days[1]
        elif absence.open_ended:
            away = back_at is None or opened.number <= back_at
        else:
            counted = not absence.since and 0 <= place - (absence.starts_in if daily else 0) < absence.days
            away = counted or bool(until and opened.time and opened.time < until)
        if away:
            yield day


def _midnight_after(moment: datetime) -> datetime:
    return moment.replace(hour=0, minute=0, second=0, microsecond=0) + timedelta(days=1)
