"""Finds a game's news: whatever can be said of the game that no earlier poll has reported."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from ...counters.draws import NoSeedError
from ...counters.replay import Replay
from ...data.results.activity import PlayerActivity
from ...data.results.tally import Flag, Tally
from ...data.storage.store import digest
from ...reports import news as words
from ...reports.activity import plain_absence, prod_due
from ...reports.document import Document
from ...reports.tally import flag_line, has_closed, is_settled

_GONE = "gone"  # reported in place of the deadline of a day that is no longer in the thread


class Item(Struct, frozen=True):
    """One thing to say of a game. It is news if its subject was last reported with another value, or never.

    A subject names a post by its id and a player by their seat, as deletions and substitutes change neither.
    """

    subject: str
    value: str
    lines: Document
    secret: bool = False
    needs_ruling: bool = False
    step: bool = False  # one change of a vote, which a first poll passes over


class Newsroom:
    """Compares a game with `told`, which has the value that was last reported on each subject.

    Public items are made from the public tallies alone.
    """

    def __init__(self, replay: Replay, told: Mapping[str, str]) -> None:
        self.replay, self.told = replay, told
        self.public, self._no_seed = replay.tallies(unattended=True), ""
        try:
            self.secret = replay.tallies(gm=True)
        except NoSeedError:  # an open day's secret order may need a seed, but must not hold up public news
            self.secret, self._no_seed = self.public, words.NO_SEED

    def newly_closed(self) -> int | None:
        """Return the first day with a result that has not been reported."""
        results = ((tally.day, _result(tally)) for tally in self.public if has_closed(tally))
        return next((day for day, item in results if self._is_new(item)), None)

    def news(self) -> list[Item]:
        """Return the items not yet reported.

        The first poll of a game under way reports where the game stands. The items on how it got there
        have no lines, so that they are recorded as told without being printed.
        """
        items = list(filter(self._is_new, self._missing_days()))
        seed = Item("seed", self._no_seed, [[self._no_seed]] if self._no_seed else [], secret=True)
        if (self._no_seed or seed.subject in self.told) and self._is_new(seed):
            items.append(seed)
        is_first_poll = not self.told
        for public, secret in zip(self.public, self.secret, strict=False):
            is_past_day = public is not self.public[-1] and public.status == "final"
            for item in filter(self._is_new, self._day(public, secret)):
                silent = is_first_poll and (is_past_day or item.step)
                items.append(Item(item.subject, item.value, []) if silent else item)
        return items

    def next_alarm(self) -> datetime | None:
        """Return when the clock alone will next make news, by a reminder, a prod or the deadline."""
        if not self.public or has_closed(self.public[-1]):
            return None
        tally = self.public[-1]
        prods = (each.prod_due_at for each in self._activity if each.prod_due_at and not each.prodded)
        return min(
            (at for at in (*self._alarms(tally), *prods) if tally.now and at > tally.now), default=None
        )

    @cached_property
    def _activity(self) -> Sequence[PlayerActivity]:
        is_open = self.public and not has_closed(self.public[-1])
        return self.replay.activity(self.public[-1]).players if is_open else ()

    def _attendance(self, tally: Tally) -> Iterator[Item]:
        """Yield an item for the GM on each prod that is due, and each absence that is not in bold."""
        for each in self._activity:
            if each.prod_due and not each.prodded:
                yield Item(
                    f"{tally.day} prod {digest(each.player)}",
                    str(each.prod_due_at),
                    [prod_due(each)],
                    secret=True,
                )
            if each.away and not each.away_is_excused and each.away_words and tally.punishes_misses:
                subject = f"{tally.day} absence {digest(each.player)}"
                yield Item(subject, digest(each.away_words), [plain_absence(each)], secret=True)

    def _missing_days(self) -> Iterator[Item]:
        """Yield an item for each reported day that has gone, or one to say that no day has opened yet.

        A day goes if its opening post is reworded, or is deleted while the day before runs on.
        """
        opened = {int(subject.split()[0]) for subject in self.told if subject.endswith(" deadline")}
        for day in sorted(opened - self.replay.days.keys()):
            yield Item(f"{day} deadline", _GONE, [words.day_gone(day)])
        if not opened and not self.public:
            yield Item("waiting", "", [words.no_day_yet()])

    def _is_new(self, item: Item) -> bool:
        return self.told.get(item.subject) != item.value

    def _alarms(self, tally: Tally) -> list[datetime]:
        """Return the times of the day's reminders and of its deadline, in order."""
        leads = {0, *self.replay.game.live.remind_minutes}
        return sorted(tally.deadline - timedelta(minutes=lead) for lead in leads) if tally.deadline else []

    def _day(self, public: Tally, secret: Tally) -> Iterator[Item]:
        """Yield every item on one day, new or not, given its public tally and the GM's."""
        day, is_open = public.day, not has_closed(public)
        lines: Document = []
        if is_open:
            is_known = self.told.get(f"{day} deadline", _GONE) != _GONE
            lines = [words.new_deadline(public) if is_known else words.opening(public)]
        yield Item(f"{day} deadline", str(public.deadline), lines)
        yield from self._votes(public)
        yield from self._flags(day, public.flags, secret=False)
        yield from self._flags(day, [flag for flag in secret.flags if flag not in public.flags], secret=True)
        if is_open:
            yield from self._open_day(public, secret)
        else:
            yield from self._closed_day(public, secret)

    def _closed_day(self, public: Tally, secret: Tally) -> Iterator[Item]:
        day, result = public.day, _result(public)
        if is_settled(public):
            deaths_reported = self.told.get(f"{day} result given")
            deaths = digest(public.lynched, public.also_dead, public.autolynched)
            yield Item(f"{day} result given", deaths, [])
            if deaths_reported not in (None, deaths):
                result = replace(result, lines=[words.correction(public), *result.lines])
        yield result
        if secret.status == "needs-ruling" or public.withheld or secret.winners:
            withheld_outcome = [outcome_digest(secret)] if public.withheld else []
            value = digest(result.value, secret.winners, *withheld_outcome)
            yield Item(f"{day} secret result", value, words.closing(secret), secret=True)

    def _open_day(self, public: Tally, secret: Tally) -> Iterator[Item]:
        day = public.day
        was_closed = self.told.get(f"{day} result", "") != ""
        yield Item(f"{day} result", "", [[f"Day {day} is open again."]] if was_closed else [])
        if public.totals or f"{day} totals" in self.told:
            yield Item(f"{day} totals", digest(sorted(public.totals.items())), [words.standing(public)])
        if secret.totals != public.totals or f"{day} secret totals" in self.told:
            value = digest(sorted(secret.totals.items()))
            yield Item(f"{day} secret totals", value, [words.standing(secret)], secret=True)
        if public is self.public[-1]:
            yield from self._attendance(public)
        passed = [at for at in self._alarms(public) if public.now and at <= public.now]
        if passed and passed[-1] != public.deadline:
            yield Item(f"{day} reminder", str(passed[-1]), [words.reminder(public)])

    def _seat(self, name: str | None, post: int | None) -> str | None:
        return name and (self.replay.roster.seat_named(name, post or 0) or name)

    def _votes(self, tally: Tally) -> Iterator[Item]:
        lapses: Counter[str | None] = Counter()
        for change in tally.history:
            voter, target = (self._seat(name, tally.through_post) for name in (change.voter, change.target))
            # A vote is known by its post, and any other change by how many the voter has had today.
            is_vote = change.cause == "vote"
            if not is_vote:
                lapses[voter] += 1
            where = change.post_id if is_vote else lapses[voter]
            subject = f"{tally.day} vote {digest(where, voter)}"
            yield Item(subject, target or "", [words.vote_change(change)], step=True)

    def _flags(self, day: int, flags: Sequence[Flag], secret: bool) -> Iterator[Item]:
        seen: Counter[str] = Counter()
        for flag in flags:
            about = digest(flag.post_id, flag.kind, self._seat(flag.player, flag.post), secret)
            seen[about] += 1
            # The messages of other kinds name posts and players, so they can change when nothing happened.
            value = digest(flag.message) if flag.kind in ("changed", "order-refused", "bad-command") else ""
            yield Item(f"{day} flag {about} {seen[about]}", value, [flag_line(flag, labelled=secret)], secret)


def outcome_digest(tally: Tally) -> str:
    """Return a digest of what a tally says, without the post numbers that deletions move."""
    dead = (tally.lynched, tally.also_dead, tally.autolynched)
    return digest(
        "withheld" if tally.withheld else tally.status,
        sorted(tally.votes.items()),
        sorted(tally.totals.items()),
        dead,
    )


def _result(tally: Tally) -> Item:
    value = digest(outcome_digest(tally), tally.rests_on, [doubt.player for doubt in tally.doubts])
    needs_ruling = tally.status == "needs-ruling"
    return Item(f"{tally.day} result", value, words.closing(tally), needs_ruling=needs_ruling)
