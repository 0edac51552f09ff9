"""Changing a setting in a running game, from a given day on."""

from collections.abc import Iterator, Mapping
from datetime import datetime, timedelta
from typing import Any

from msgspec.structs import replace

from ...counters.timeline import Day
from ...data.edits import Edit
from ...data.game import Game
from ...data.results.tally import Tally
from ...data.ruleset import RuleSet
from ...errors import WolftallyError

_NEUTRAL = {"weights": 1, "needs": 0}  # the value that has the same effect as no entry for the player


def first_days(days: dict[int, Tally]) -> list[int]:
    """Return the days from which a change could hold, the usual choice first. Day 0 is the whole game."""
    if not days:
        return [0]
    today = max(days)
    is_open = days[today].status == "open"
    if is_open and today == min(days):
        return [0, today + 1]
    ahead = [today, today + 1] if is_open else [today + 1, today]
    return list(dict.fromkeys([*ahead, 0]))


def edits_from_day(game: Game, day: int, edit: Edit) -> Iterator[Edit]:
    """Yield the edits that make a change to [house] hold from that day to the end of the game."""
    setting = edit.path[1:]
    if not day:
        yield edit
    else:
        value = edit.value if edit.verb == "set" else _cleared(game, day, setting)
        yield Edit("remove" if value is None else "set", ("day", day, "house", *setting), value)
    yield from (
        Edit("remove", ("day", later, "house", *setting)) for later in game.later_rules if later > day
    )


def moved_deadline(day: Day, rules: RuleSet, settings: Mapping[str, Any]) -> datetime | None:
    """Return the deadline that new settings mean for a day with its own, which would otherwise outrank them.

    Every day that an update opens has its own deadline, as the update states it.
    """
    opened, old = day.posts[0].time, day.deadline
    if not (day.has_own_deadline and opened and old):
        return None
    new = replace(rules, **settings)
    if new.day_span:
        return opened + new.day_span if new.day_span != rules.day_span else None
    roughly = old + timedelta(days=new.calendar_days - rules.calendar_days)
    return new.daily_deadline.after(roughly - timedelta(hours=12)) if new.daily_deadline else None


def _cleared(game: Game, day: int, setting: tuple[Any, ...]) -> Any:
    """Return the value to write for an emptied field, or None if removing the key is enough.

    Removing the key is usually not enough, as an earlier day's value would then still hold.
    """
    if setting[0] in _NEUTRAL:
        return _NEUTRAL[setting[0]]
    if setting[-1] == "uses" and game.rules_on(day - 1).abilities[setting[1]].uses is None:
        return None
    raise WolftallyError("A setting can't be emptied from a later day on. Type the value that you want.")
