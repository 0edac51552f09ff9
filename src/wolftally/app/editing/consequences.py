"""What an edit to the game file would do to the days and nights that are over, and to who is alive."""

from collections.abc import Iterator, Mapping, Sequence, Set
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import cached_property, reduce
from typing import Literal

from msgspec.structs import replace

from ...counters.gm.questions import answered
from ...counters.replay import Replay
from ...data.edits import Edit
from ...data.gamefile.conversion import plain_key
from ...data.results.night import Night
from ...data.results.tally import Doubt, Tally
from ...errors import ChangesHistory, GameFileError
from ...reports.tally import joined_with_and
from ..jobs.status import night_deadline, owed_in

# How the GM has answered `ChangesHistory`: make the edit as it is, make it and keep the announced deaths,
# or give its orders to the next night instead.
Consent = Literal["change", "keep-posted", "next-night"]
# The latest day's post that the GM has copied in order to post it, if the thread does not have it yet.
Copied = Literal["dusk", "dawn"] | None
_JUST_READ = timedelta(seconds=10)
# In a night of its own, orders come in for hours after the kill, and none is for the next night yet.
_READ_AT_NIGHT = timedelta(minutes=10)
_LONG_UNREAD = timedelta(hours=6)
_FATE_KEYS = {"dead", "deaths", "revived", "survived", "lynched", "also_dead", "autolynched", "pardoned"}
_ORDER_KEYS = {"orders", "standing", "standing_ends", "passes"}
_KEYS_NIGHTS_IGNORE = {"subs", "aliases", "accounts", "title", "live"}  # no night's result uses these


class Played:
    """One version of the game, with the GM's tally of each day."""

    def __init__(self, replay: Replay, days: Mapping[int, Tally] | None = None) -> None:
        self.replay = replay
        self.days = {tally.day: tally for tally in replay.tallies(gm=True)} if days is None else days
        self.today = max(self.days, default=0)

    @cached_property
    def nights(self) -> dict[int, Night]:
        """Each night up to the one after the latest day. Empty if a draw in them can't be made."""
        with suppress(GameFileError):
            return self.replay.nights()
        return {}

    def seats(self, names: Sequence[str], day: int) -> set[str]:
        """Return the seats that these players hold on `day`.

        Two versions of a game are compared by seat, since a substitute changes a seat's name.
        """
        post = self.days[day].through_post
        return {self.replay.roster.seat_named(name, post) or name for name in names}

    def names(self, seats: Set[str], day: int) -> list[str]:
        return list(self.replay.roster.named(seats, self.days[day].through_post))

    def living(self, day: int) -> set[str]:
        return self.seats(self.days[day].living, day)

    def is_announced(self, day: int) -> bool:
        """Whether the day has closed, and its result is posted or released or the game has moved on."""
        replay = self.replay
        told = replay.schedule.news[day].result_is_posted or replay.game.facts(day).released
        return self.days[day].status != "open" and (replay.days[day].followed or told)

    @property
    def questions(self) -> list[Doubt]:
        return [doubt for tally in self.days.values() for doubt in (*tally.doubts, *tally.questions)]


def refuse_to_change_history(
    before: Played, after: Played, edits: Sequence[Edit], *, copied: Copied, risk: str
) -> None:
    """Raise `ChangesHistory` if the GM should be told what these edits do before they are made.

    `risk` is a warning of the caller's own, which is listed with the rest.
    """
    if not risk and all(_answers_a_question(before, edit) for edit in edits):
        return
    changes = [risk] if risk else []
    changes += _changes_to_the_days(before, after, edits, copied) if before.days else ()
    if tonight := list(_changes_tonight(before, after, edits, is_copied=copied == "dawn")):
        phases = {edit.path[0] for edit in for_the_next_night(edits)}
        night = before.today if phases else None
        raise ChangesHistory([*changes, *tonight], night=night, is_by_day=phases == {"day"})
    if changes:
        can_keep = not states_a_fate(edits) and bool(_undo_first_difference(before, after))
        raise ChangesHistory(changes, can_keep=can_keep)


def _changes_to_the_days(before: Played, after: Played, edits: Sequence[Edit], copied: Copied) -> list[str]:
    reaches_back = any(_may_reach_past_nights(edit, before.today) for edit in edits)
    past = list(_changes_to_the_past(before, after)) if reaches_back else []
    told = [day for day in before.days if before.is_announced(day)]
    # A death is no ruling on the count, so the GM may not expect it to change a result.
    may_surprise = copied or any("deaths" in _keys(edit) for edit in edits)
    if may_surprise and before.today not in told and before.days[before.today].status != "open":
        told.append(before.today)
    days = [line for day in told for line in _day_changes(before, after, day)]
    takes_the_roles = before.replay.game.roles and not after.replay.game.roles
    roles = ["Nobody would have a role any more."] if takes_the_roles else []
    return [*roles, *days, *past, *_changes_today(before, after, edits)]


def states_a_fate(edits: Sequence[Edit]) -> bool:
    """Whether an edit says outright who lived or died, so that keeping the history would undo it."""
    return any(_keys(edit) & _FATE_KEYS for edit in edits)


def edits_that_keep_history(before: Played, after: Played) -> list[Edit]:
    """Return the edits that give `after` the same announced results, and the same living, as `before`."""
    kept: list[Edit] = []
    # Putting one day right changes the days after it, so the game is played again after each step.
    while more := [edit for edit in _undo_first_difference(before, after) if edit not in kept]:
        kept += more
        facts = after.replay.facts
        after = Played(Replay(replace(facts, game=reduce(answered, more, facts.game)), after.replay.reading))
    return kept


def for_the_next_night(edits: Sequence[Edit]) -> list[Edit]:
    """Return the edits' new orders under the next day and night, leaving the latest ones as they are."""
    new = (edit for edit in edits if edit.verb == "add" and edit.path[0] in ("day", "night"))
    moved = (replace(edit, path=(edit.path[0], int(edit.path[1]) + 1, *edit.path[2:])) for edit in new)
    # Each order is first removed, so that a repeated request files it once.
    return [step for edit in moved for step in (replace(edit, verb="remove"), edit)]


def _keys(edit: Edit) -> set[str]:
    return {plain_key(str(part)) for part in edit.path}


def _answers_a_question(before: Played, edit: Edit) -> bool:
    """Whether wolftally offered this edit itself, and so has already said what it leads to."""
    ties: list[object] = [("day", day, "lynched") for day, each in before.days.items() if each.tie_awaits_gm]
    offered = (option.edit for doubt in before.questions for option in doubt.options)
    return edit.path in ties or edit in offered


def _may_reach_past_nights(edit: Edit, today: int) -> bool:
    """Whether the edit could change a night that is over.

    Most edits are today's orders and rulings, which need no second playing of every night.
    """
    section = plain_key(str(edit.path[0]))
    if len(edit.path) > 2 and section in ("day", "night"):
        return int(edit.path[1]) < today or states_a_fate([edit])
    return section not in _KEYS_NIGHTS_IGNORE


def _day_changes(before: Played, after: Played, day: int) -> Iterator[str]:
    old, new = before.days[day], after.days.get(day)
    if not new:
        yield f"Day {day} would no longer be in the game."
        return
    if new.status == "open":
        yield f"Day {day} would be open again."
        return
    if _wagons_by_seat(before, day) != _wagons_by_seat(after, day):
        yield f"Day {day}'s count would be {_totals(new)}, where it was {_totals(old)}."
    fates = {"lynched": old.words.lynched, "autolynched": "autolynched", "also_dead": "killed"}
    for field, fate in fates.items():
        was, now = getattr(old, field), getattr(new, field)
        if before.seats(was, day) != after.seats(now, day):
            yield f"On day {day}, {_listed(now)} would be {fate}, where it was {_listed(was)}."
    if (old.status, new.status) == ("final", "needs-ruling"):
        yield f"Day {day} would need a ruling."


def _wagons_by_seat(played: Played, day: int) -> set[tuple[frozenset[str], int, frozenset[str]]]:
    """Return each wagon as its target, its total and its voters."""
    return {
        (
            frozenset(played.seats([wagon.target], day)),
            wagon.total,
            frozenset(played.seats([vote.voter for vote in wagon.votes], day)),
        )
        for wagon in played.days[day].wagons
    }


def _totals(tally: Tally) -> str:
    return joined_with_and([f"{target} {total}" for target, total in tally.totals.items()]) or "empty"


def _listed(names: Sequence[str]) -> str:
    """Return the names as a list in words, or "nobody"."""
    return joined_with_and(names) or "nobody"


def _changes_to_the_past(before: Played, after: Played) -> Iterator[str]:
    if any(each.replay.game.night or each.replay.game.roles for each in (before, after)):
        for number in sorted(before.nights.keys() & after.nights.keys() - {before.today}):
            yield from _changed_fates(before.nights[number], after.nights[number])
            yield from _changed_messages(before.nights[number], after.nights[number])
    yield from (f"You would be asked: {doubt.reason}" for doubt in _new_questions_about_deaths(before, after))


def _new_questions_about_deaths(before: Played, after: Played) -> list[Doubt]:
    """Return the questions that only `after` asks, and whose first answer says who died or survived."""
    asked = {doubt.reason for doubt in before.questions}
    by_reason = {}
    for doubt in after.questions:
        if doubt.reason in asked or not doubt.options:
            continue
        first_answer = doubt.options[0].edit
        if first_answer and _keys(first_answer) & {"dead", "survived"}:
            by_reason[doubt.reason] = doubt
    return list(by_reason.values())


def _changed_fates(old: Night, new: Night) -> Iterator[str]:
    fates = {"dead": "die", "silenced": "be silenced", "turned": "be turned", "revived": "be revived"}
    for field, fate in fates.items():
        if (was := getattr(old, field)) != (now := getattr(new, field)):
            yield f"On night {old.night}, {_listed(now)} would {fate}, where it was {_listed(was)}."


def _changed_messages(old: Night, new: Night, verb: str = "was") -> Iterator[str]:
    told, now_told = ({message.to: message.text for message in each.messages} for each in (old, new))
    for player in sorted(told.keys() | now_told.keys()):
        if told.get(player) != now_told.get(player):
            was, now = (f'"{each[player]}"' if player in each else "nothing." for each in (told, now_told))
            yield f"On night {old.night}, {player} {verb} told {was} Now it would be {now}"


def _changes_today(before: Played, after: Played, edits: Sequence[Edit]) -> Iterator[str]:
    today = before.today
    if today not in after.days:
        return
    for seats, fate in (
        (before.living(today) - after.living(today), "out of the game"),
        (after.living(today) - before.living(today), "in the game"),
    ):
        if seats:
            yield f"{joined_with_and(before.names(seats, today))} would be {fate} on day {today}."
    moves_the_deadline = any(_keys(edit) & {"deadline", "day_length"} for edit in edits)
    closes_the_day = before.days[today].status == "open" and after.days[today].status != "open"
    if moves_the_deadline and closes_the_day:
        yield f"Day {today}'s deadline would have passed, and the day would close."
    elif closes_the_day and states_a_fate(edits) and (new := after.days[today]).hammer_post:
        result = f"{_listed(new.lynched)} would be {new.words.lynched}"
        yield f"Fewer votes would make a majority, so day {today} would close, and {result}."


def _changes_tonight(
    before: Played, after: Played, edits: Sequence[Edit], *, is_copied: bool
) -> Iterator[str]:
    """Yield what edited orders change in the latest night, if its news is posted or may have been.

    `is_copied` says that the GM has copied the night's update, in order to post it.
    """
    replay, today = before.replay, before.today
    if is_copied and any(_keys(edit) & {*_ORDER_KEYS, "no_order"} for edit in _of_cycle(edits, today)):
        yield (
            f"You have copied the post that opens day {today + 1}. Until the desk sees it in the thread, "
            f"orders go to {'day and ' if today else ''}night {today}."
        )
    if not any(_keys(edit) & _ORDER_KEYS for edit in edits):
        return
    is_over = not today or before.days[today].status != "open"
    is_posted = is_over and bool(today) and replay.schedule.news[today].night_is_posted
    if not (is_posted or is_copied or (is_over and _may_have_dawned_unseen(replay, today))):
        return
    replaces_an_order = _replaces_an_order(before, edits)
    adds_an_order = any(edit.verb == "add" for edit in _of_cycle(edits, today))
    if adds_an_order and today and not (is_posted or is_copied) and _is_long_unread(replay):
        yield f"This copy of the thread is hours old, so you may have opened day {today + 1} since."
    if today in before.nights and today in after.nights:
        old, new = before.nights[today], after.nights[today]
        yield from _changed_fates(old, new)
        # A player's first order gives them a result that they never had, which takes nothing back.
        if is_posted or replaces_an_order:
            yield from _changed_messages(old, new, "was" if is_posted else "may have been")
    if replaces_an_order and adds_an_order:
        yield f"It would take the place of an earlier order for night {today}."


def _of_cycle(edits: Sequence[Edit], cycle: int) -> list[Edit]:
    return [edit for edit in edits if edit.path[:2] in (("day", cycle), ("night", cycle))]


def _is_long_unread(replay: Replay) -> bool:
    """Whether the thread's pages were last handed over so long ago that an order may be for the next day."""
    read_at = replay.thread.read_at
    return bool(replay.thread.pages and read_at and datetime.now(UTC) - read_at > _LONG_UNREAD)


def _may_have_dawned_unseen(replay: Replay, night: int) -> bool:
    """Whether the GM could have posted the night's news since the thread was last read."""
    now, read_at, deadline = datetime.now(UTC), replay.thread.read_at, night_deadline(replay, night)
    has_its_own_post = replay.game.rules_on(night).separate_nights
    if night and has_its_own_post and not (deadline or replay.days[night].dusk):
        return False  # the night has not even been called
    was_just_read = read_at and now - read_at < (
        _READ_AT_NIGHT if has_its_own_post or not night else _JUST_READ
    )
    is_before_the_deadline = deadline and now < deadline
    return not (was_just_read or is_before_the_deadline or owed_in(replay, night))


def _replaces_an_order(before: Played, edits: Sequence[Edit]) -> bool:
    """Whether an edit changes, removes or supersedes an order that was already given for tonight."""
    game, today = before.replay.facts.game, before.today
    abilities = before.replay.rules.abilities
    standing = (order for night, facts in game.night.items() if night <= today for order in facts.standing)
    given = [*game.night_facts(today).orders, *standing]
    for edit in edits:
        if edit.path[:2] != ("night", today) or not _keys(edit) & _ORDER_KEYS:
            continue
        if edit.verb != "add" or not isinstance(edit.value, dict):
            return True
        use, by = edit.value.get("use"), edit.value.get("by")
        is_shared = use in abilities and abilities[str(use)].shared in ("last", "each-pack")
        if any(order.use == use and (is_shared or order.by == by) for order in given):
            return True
    return False


def _undo_first_difference(before: Played, after: Played) -> list[Edit]:
    """Return the edits that undo the earliest difference in who lived, was silenced or was lynched."""
    for day in before.days:
        if day in after.days and (edits := _undo_difference_on(day, before, after)):
            return edits
    return [edit for doubt in _new_questions_about_deaths(before, after) if (edit := doubt.options[0].edit)]


def _undo_difference_on(day: int, before: Played, after: Played) -> list[Edit]:
    """Return the edits that restore the day's living, or else its silenced, or else its lynch."""

    def add_to(key: str, seats: Set[str]) -> list[Edit]:
        return [Edit("add", ("day", day, key), name) for name in before.names(seats, day)]

    was, now = before.living(day), after.living(day)
    if edits := add_to("survived", was - now) + add_to("dead", now - was):
        return edits
    old, new = before.days[day], after.days[day]
    was, now = before.seats(old.silenced, day), after.seats(new.silenced, day)
    if edits := add_to("silenced", was - now) + add_to("survived", now - was):
        return edits
    unsettled = (old.status, new.status) == ("final", "needs-ruling")
    lynches_another = before.seats(old.lynched, day) != after.seats(new.lynched, day)
    if before.is_announced(day) and (unsettled or lynches_another):
        return [Edit("set", ("day", day, "lynched"), list(old.lynched))]
    return []
