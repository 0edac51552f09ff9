"""Reads an archived game with the results that were recorded, even where this release counts otherwise."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from ...counters.replay import Replay
from ...data.facts import Facts
from ...data.game import DayFacts, PostRef
from ...data.results.tally import Tally
from ...data.storage.archive.game_files import with_outcome
from ...data.storage.archive.reading import read_archived
from ...data.storage.archive.results import RecordedDay
from ...errors import WolftallyError
from ...reports.tally import joined_with_and


def read_as_recorded(path: Path, name: str | None) -> Facts:
    """Return an archived game's facts, with the recorded result for any day that now recounts differently."""
    facts, records, by_gm = read_archived(path, name)
    if facts.withheld:
        return facts
    recount = Replay(facts)
    recounted: dict[int, Tally] = {}
    with suppress(WolftallyError):  # a rule that is stricter now must not keep a stored game from opening
        recounted = {tally.day: tally for tally in recount.tallies(gm=by_gm)}
    # The replay that the caller makes need not read the players' posts again.
    calls = {post.id: () for post in facts.thread.posts}
    facts = replace(
        facts, known_calls=calls | {said.post.id: said.revisions[-1] for said in recount.reading.said}
    )
    differences = dict(_differences(records, recounted))
    if not differences:
        return facts
    days = {record.day: _day_facts(recount, record) for record in records}
    pinned = Replay(replace(facts, game=replace(facts.game, day=facts.game.day | days, has_all_days=True)))
    pinned_tallies = {tally.day: tally for tally in pinned.tallies(gm=by_gm)}
    changed = differences.keys() | dict(_differences(records, pinned_tallies))
    shown = {tally.day: tally for tally in pinned.tallies() if tally.day in changed}
    # The recorded votes of a game with secrets are the GM's view, which is public only once it is finished.
    with_votes = facts.game.finished or not by_gm
    recorded = (
        _as_recorded(shown[record.day], record, differences.get(record.day), with_votes)
        for record in records
        if record.day in shown
    )
    notes = (f"Day {day}: {words} The record stands." for day, words in differences.items())
    return replace(pinned.facts, recorded=tuple(recorded), notes=(*pinned.facts.notes, *notes))


def _differences(records: Sequence[RecordedDay], recounted: Mapping[int, Tally]) -> Iterator[tuple[int, str]]:
    """Yield each day that differs from its record, with a sentence that says how and holds no secret."""
    for record in records:
        tally = recounted.get(record.day)
        if not tally:
            yield record.day, "A recount today does not find this day."
        elif (tally.lynched, tally.status) != (record.lynched, record.status):
            result = f"{joined_with_and(tally.lynched) or 'nobody'} {tally.words.lynched}"
            status = {"open": "no result yet", "final": result, "needs-ruling": f"{result}, pending a ruling"}
            yield record.day, f"A recount today gives {status[tally.status]}."
        elif any(
            getattr(tally, key) != getattr(record, key) for key in ("also_dead", "autolynched", "living")
        ):
            yield record.day, "A recount today differs in who else was alive or dead."
        elif (tally.votes, tally.totals) != (record.votes, record.totals):
            yield record.day, "A recount today gives the same result, by other votes."
    for day in recounted.keys() - {record.day for record in records}:
        yield day, "A recount today finds this day, which was not recorded."


def _day_facts(recount: Replay, record: RecordedDay) -> DayFacts:
    """Return the day's keys of the game file, with its bounds and its outcome spelt out as recorded."""
    facts, day = recount.facts.game.facts(record.day), recount.days.get(record.day)
    closes = None if record.status == "open" else PostRef(record.through_post)
    # If the recounted day reaches the recorded hammer, the hammer can end it, so `closes` is left as filed.
    if record.hammer_post is not None and day and day.posts[-1].number >= record.hammer_post:
        closes = facts.closes
    died_by_day = {death.player for death in recount.game.facts(record.day).deaths}
    facts = replace(facts, opens=PostRef(record.opens), closes=closes)
    facts = replace(facts, survived=record.living, also_dead=record.also_dead)
    return with_outcome(facts, record, recount.roster, died_by_day)


def _as_recorded(tally: Tally, record: RecordedDay, difference: str | None, with_votes: bool) -> Tally:
    """Return the tally with the record's outcome, and with the record's votes too if `with_votes` is set."""
    outcome_fields = (
        "status",
        "lynched",
        "also_dead",
        "autolynched",
        "living",
        "through_post",
        "hammer_post",
    )
    tally = replace(tally, **{key: getattr(record, key) for key in outcome_fields}, doubts=(), withheld=False)
    if with_votes and (tally.votes, tally.totals) != (record.votes, record.totals):
        not_voting = tuple(name for name in record.living if name not in (*record.votes, *record.silenced))
        tally = replace(tally, wagons=record.wagons, not_voting=not_voting, tied=record.tied)
    deaths = [f"Also dead: {', '.join(record.also_dead)}"] if record.also_dead else []
    events = (*deaths, f"This is the result that was recorded. {difference}") if difference else ()
    return replace(
        tally, events=events, tie_awaits_gm=tally.tie_awaits_gm and record.status == "needs-ruling"
    )
