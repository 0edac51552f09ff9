"""Replays a game from its facts: the posts and the game file. No I/O and no clock."""

from collections import deque
from collections.abc import Container, Hashable, Iterator, Mapping
from contextlib import suppress
from datetime import datetime
from functools import cached_property, reduce
from typing import TYPE_CHECKING, Literal

from msgspec import Struct
from msgspec.structs import replace

from ..data.facts import Facts
from ..data.game import DayFacts
from ..data.gamefile.keys import Key
from ..data.gamefile.mentions import locate
from ..data.results.activity import Activity
from ..data.results.night import Night
from ..data.results.tally import Flag, Tally
from ..data.roster import NOT_YET
from ..data.speech import Names
from ..errors import Notice, WolftallyError
from ..parsers.thread import ThreadReading, read_all_posts, with_changed_vote_words
from ..parsers.votes.players_posts import matcher_for
from .day import count, views
from .day.absences import absent_seats
from .day.advice import as_doubt
from .day.count import Count
from .day.judge import Voting
from .day.public_day import PublicDay
from .day.public_record import PublicRecord
from .day.secret_orders import add_secrets
from .gm.announcements import Announcement
from .gm.day_news import DayNews
from .gm.evidence import Evidence
from .gm.loose_words import LooseWordQuestions
from .gm.morning import MorningCheck
from .gm.questions import Answer, Question, answered
from .gm.rulings_in_prose import RulingQuestions
from .night.engine import Nights
from .presentation import has_own_layout, with_layout
from .roles.teams import team_of
from .schedule import Schedule
from .state import State
from .timeline import Day
from .trials import Trials

if TYPE_CHECKING:
    from .attendance import Attendance

View = Literal["gm", "public", "unattended"]


class Replay:
    """A game as it stands at its facts' clock. With no clock, only posts close a day.

    `reading` may come from another replay of the same posts and people, to save reading the posts again.
    """

    def __init__(self, facts: Facts, reading: ThreadReading | None = None) -> None:
        located = _located(facts)
        reading = reading if located.thread.posts is facts.thread.posts else None
        self.facts = facts = located
        self.thread, self.now, posts = facts.thread, facts.now, facts.thread.posts
        self.reading = reading = reading or read_all_posts(facts.game, posts, facts.known_calls)
        schedule = _schedule(facts, reading)
        if (reread := with_changed_vote_words(reading, facts.game, posts, schedule.opens)) is not reading:
            reading, schedule = reread, _schedule(facts, reread)
        self.schedule, self.game, self.roster = schedule, schedule.game, schedule.roster
        self.days, self.day_of = schedule.days, schedule.day_of
        if self.days and not self.game.players:
            (Key(self.game.file) / "players").fail("the first day has opened, and no players are listed.")
        self.rules = self.game.rules_on(max(self.days, default=0))  # those in force today
        self._matchers: dict[Hashable, Names] = {}
        self.said = {each.post.id: each for each in reading.said}
        self.absent = absent_seats(list(self.days.values()), reading.said, self.roster, self.game)
        self.trials = Trials(self._play_with)
        self._recorded = {tally.day: tally for tally in facts.recorded}
        # Each pass plays the whole game, so the tallies and the judged votes are kept.
        self._counted: dict[tuple[int, View], Tally] = {}
        self._judged: dict[int, tuple[PublicDay, Voting]] = {}

    def names_on(self, day: int) -> Names:
        """Return what matches a typed name to a seat, under that day's rules."""
        rules = self.game.rules_on(day)
        if (key := (rules.exact_names, rules.no_lynch_words)) not in self._matchers:
            self._matchers[key] = matcher_for(self.game, self.roster, self.thread.posts, day)
        return self._matchers[key]

    @property
    def names(self) -> Names:
        return self.names_on(max(self.days, default=0))

    def voting_on(self, public: PublicDay) -> Voting:
        """Return the day's ballots. They are judged anew only if the day is set out differently."""
        number = public.day.number
        if number not in self._judged or self._judged[number][0] != public:
            self._judged[number] = public, count.read_day(public, self.said, self.game.file)
        return self._judged[number][1]

    def tally(self, day: int | None = None, *, gm: bool = False) -> Tally:
        """Return one day's tally, by default the latest day's."""
        if not self.days:
            gms = " or ".join(self.game.gm) or "a GM"
            raise WolftallyError(
                Notice(
                    f'No day has opened: no post by {gms} holds a bold "Day 1".',
                    "Check gm in the game file, or give the day's first post there: [day.1] and opens = 1.",
                )
            )
        number = max(self.days) if day is None else day
        if number not in self.days:
            raise WolftallyError(
                Notice(
                    f"The thread has no day {number}; it has day {', '.join(map(str, self.days))}.",
                    "If the day has opened, give its first post in the game file: "
                    f"[day.{number}] and opens = 88.",
                )
            )
        return self._recorded.get(number) or self._count({number}, "gm" if gm else "public")[0]

    def tallies(self, *, gm: bool = False, unattended: bool = False) -> list[Tally]:
        """Return each day's tally. With `unattended`, a result that the GM may yet change is held back."""
        left = self.days.keys() - self._recorded.keys()
        counted = self._count(left, "gm" if gm else "unattended" if unattended else "public")
        return sorted([*self.facts.recorded, *counted], key=lambda tally: tally.day)

    def _count(self, days: set[int], view: View) -> list[Tally]:
        """Return these days' tallies, from one pass for those that have not been counted in this view."""
        if new := {day for day in days if (day, view) not in self._counted}:
            for tally in _Run(self).tallies(max(new), new, view):
                self._counted[tally.day, view] = self._for_showing(tally)
        return [self._counted[day, view] for day in sorted(days)]

    def activity(self, tally: Tally) -> Activity:
        """Return who has posted, who is away and who is due a prod on the day of this public tally."""
        from .attendance import activity_on

        return activity_on(tally, self._attendance)

    @cached_property
    def _attendance(self) -> "Attendance":
        from ..parsers.attendance import read_declarations, read_prods, read_told_absences
        from .attendance import Attendance

        posts, by_gm = self.thread.posts, self.schedule.gm
        declarations = read_declarations((post for post in posts if post.id not in by_gm), self.said)
        names = [name for names in self.roster.seats.values() for name in names]
        gm_posts = [post for post in posts if post.id in by_gm]
        prods, told = list(read_prods(gm_posts, names)), dict(read_told_absences(gm_posts, names))
        now = _known_until(self.facts)
        return Attendance(self.game, self.roster, posts, list(declarations), told, prods, now)

    def _for_showing(self, tally: Tally) -> Tally:
        """Return the tally with the GM's note, and with what the game's own layout needs to show it."""
        if note := self.game.facts(tally.day).note:
            tally = replace(tally, note=note)
        if tally.gm_view or not has_own_layout(self.game):
            return tally
        from ..parsers.tallies.headings import count_number

        counts = [
            (post.number, count_number(post.html, tally.day))
            for post in self.days[tally.day].posts[1:]
            if (said := self.schedule.gm.get(post.id)) and any(each.tally for each in said.listings())
        ]
        players = self.activity(tally).players if tally.day == max(self.days) else ()
        return with_layout(tally, self.game, counts, players)

    def night(self, number: int) -> tuple[Night, Tally | None]:
        """Return a night, and the GM's tally of the day before it, which is taken to close if still open."""
        if self.facts.withheld:
            raise WolftallyError("The archive lacks this game's roles and orders. Use its game file.")
        if number > max(self.days, default=0):
            raise WolftallyError(f"Night {number} follows day {number}, which has not opened in the thread.")
        run = _Run(self)
        if number in run.days:
            run.days[number] = replace(run.days[number], closed=True)
        tallies = list(run.tallies(number, self.days.keys() & {number}, "gm"))
        return run.nights.resolve(number, report=True), next(iter(tallies), None)

    def nights(self) -> dict[int, Night]:
        """Return every night up to the one after the latest day, from one pass through the game."""
        run, last = _Run(self, report=True), max(self.days, default=0)
        deque(run.play(last, secrets=True), maxlen=0)
        return run.resolved | {last: run.nights.resolve(last, report=True)}

    def last_victims(self) -> set[str]:
        """Return the seats that died in the night which decided a finished game. No later day shows them."""
        if not (self.game.finished and self.game.roles and self.days) or self.facts.withheld:
            return set()
        with suppress(WolftallyError):  # that night may have an order which can't be played
            night = self.night(max(self.days))[0]
            seats = (self.roster.seat_named(name, NOT_YET) for name in night.dead if night.winning_side)
            return set(filter(None, seats))
        return set()

    def state_at(self, day: int) -> tuple[State, Nights]:
        """Return the state as that day stands or closed, and the means to play the night after it."""
        run = _Run(self)
        deque(run.play(day, secrets=True), maxlen=0)
        return run.state, run.nights

    def teams_by_day(self) -> dict[int, dict[str, str | None]]:
        """Return each seat's team on each day, as a night can change it."""
        run = _Run(self)
        return {
            played.public.day.number: {seat: team_of(run.state, seat) for seat in self.game.players}
            for played in run.play(max(self.days, default=-1), secrets=False)
        }

    def _play_with(self, answers: tuple[Answer, ...]) -> Iterator[Count]:
        game = reduce(answered, (answer.edit for answer in answers), self.facts.game)
        trial = Replay(replace(self.facts, game=game), self.reading)
        if (trial.game.players, trial.game.subs) == (self.game.players, self.game.subs):
            trial._matchers = self._matchers  # matchers remember the names that they have matched
        days = _Run(trial).play(max(trial.days, default=-1), secrets=True)
        yield from (played.count for played in days if played.count)


def _located(facts: Facts) -> Facts:
    game, posts, notes = locate(facts.game, facts.thread.posts)
    return replace(facts, game=game, thread=replace(facts.thread, posts=posts), notes=(*facts.notes, *notes))


def _known_until(facts: Facts) -> datetime | None:
    """Return the clock, or the thread's read time if that is earlier: any later posts would be missing."""
    return min(filter(None, (facts.now, facts.thread.read_at))) if facts.now else None


def _schedule(facts: Facts, reading: ThreadReading) -> Schedule:
    evidence = Evidence(facts.thread.posts, reading.gm, reading.votes, reading.target_of, reading.stand_ins)
    return Schedule(facts, evidence, reading.said, _known_until(facts))


class _Played(Struct, frozen=True):
    """A day as far as a run has taken it. `count` is None for an open day that no secret may touch."""

    public: PublicDay
    voting: Voting
    count: Count | None
    refusals: list[Flag]
    questions: list[Question]  # all the questions that are flagged on the day

    @property
    def is_open(self) -> bool:
        return not (self.count and self.count.outcome.closed)

    @property
    def is_confirmed(self) -> bool:
        return bool(self.count and self.count.confirmed)


class _Run:
    """One pass through the game, with a state of its own."""

    def __init__(self, replay: Replay, *, report: bool = False) -> None:
        self.replay, self.days = replay, dict(replay.days)
        self._report = report  # if False, a resolved night holds only its flags
        self.resolved: dict[int, Night] = {}
        self.state = State(replay.game, replay.roster)
        self.nights, self.record = Nights(self.state), PublicRecord()
        # A substitute who comes in before the first day, or at the thread's start, hears from night 0.
        starts = [max(day.posts[0].number - 1, 1) for day in self.days.values()]
        self.state.post = min(starts, default=replay.thread.posts[-1].number if replay.thread.posts else -1)
        self.unsettled: tuple[int, ...] = ()  # the days so far that need a ruling

    def play(self, last: int, *, secrets: bool) -> Iterator[_Played]:
        """Yield each day up to `last`. A night is played only when the day after it is asked for."""
        replay, state, refusals = self.replay, self.state, list[Flag]()
        taught: Mapping[str, str] = {}
        for number in range(last + 1):
            at_dusk = set(state.alive)
            if number:
                night = self.resolved[number - 1] = self.nights.resolve(number - 1, report=self._report)
                refusals += (
                    replace(each, message=f"Night {number - 1}: {each.message}") for each in night.flags
                )
            day, news = self.days.get(number) or Day(number), replay.schedule.news.get(number) or DayNews()
            facts, questions = self._facts(day, news, at_dusk)
            state.begin_cycle(number, Announcement(replay.game, number, replay.days, replay.schedule.news))
            state.night_deadline = day.night_deadline or replay.game.night_facts(number).deadline
            names = replay.names_on(number)
            public = count.open_day(state, day, facts, names, replay.schedule.gm, taught, self.unsettled)
            voting = replay.voting_on(public)
            taught = voting.taught
            today, refused = add_secrets(state, public, voting)
            counted = count.count_day(today, news) if secrets or count.has_closed(today) else None
            if counted and counted.outcome.closed:
                count.close_day(state, counted)
            yield _Played(public, voting, counted, refusals + refused, questions)
            refusals = [] if day.posts else refusals + refused

    def _facts(self, day: Day, news: DayNews, at_dusk: set[str]) -> tuple[DayFacts, list[Question]]:
        """Return the day's facts with what the GM's posts add to the game file, and the questions raised."""
        replay, number = self.replay, day.number
        facts, morning = replay.game.facts(number), MorningCheck(self.state, day, news, at_dusk)
        asked = [*morning.questions(), *(each for each in replay.schedule.questions if each.day == number)]
        self.state.silenced = morning.silenced
        return replace(
            facts,
            dead=(*facts.dead, *morning.dead),
            revived=(*facts.revived, *morning.revived),
            absent=(*facts.absent, *replay.absent.get(number, ())),
        ), asked

    def tallies(self, last: int, wanted: Container[int], view: View) -> Iterator[Tally]:
        """Play up to the close of day `last`. Its night is left alone, so nothing of it can show."""
        pending: list[Question] = []  # questions that may yet change a later day's result
        differences: list[Question] = []
        for played in self.play(last, secrets=view == "gm"):
            number, counted = played.public.day.number, played.count
            asked = [question for question in played.questions if view == "gm" or not question.for_gm]
            asked += self._about_loose_words(played)
            # The GM seldom looks back, so the latest day shows every difference that is still unanswered.
            earlier = differences if number == max(self.days, default=None) else []
            played = replace(played, questions=[*earlier, *asked])
            differences += (question for question in asked if question.is_difference)
            # A question about where the next day opens bears on this day too.
            tomorrows = (q for q in self.replay.schedule.questions if q.day == number + 1 and not q.decisive)
            pending = [q for q in dict.fromkeys((*pending, *asked, *tomorrows)) if not q.is_difference]
            if counted and counted.outcome.closed and not played.public.day.is_lynchless:
                matter = self.replay.trials.that_matter(pending, counted)
                counted = replace(counted, questions=(*counted.questions, *matter))
                pending = [q for q in pending if q not in matter and not q.decisive]
            tally = self._view(played, counted, view, number in wanted)
            # The public view of a day is final where only a secret puts its result in dispute.
            shown = tally or counted
            if shown and shown.status == "needs-ruling":
                self.unsettled += (number,)
            if tally and view == "gm" and counted and counted.outcome.closed:
                tally = replace(tally, winners=self.nights.winners())
            if tally and number in wanted:
                yield tally

    def _about_loose_words(self, played: _Played) -> list[Question]:
        """Return the questions about the GM's loose words that have not been asked in another way."""
        schedule, day = self.replay.schedule, played.public.day
        if not day.posts:
            return []
        loose = LooseWordQuestions(schedule, day.number, played.public.alive, is_open=played.is_open)
        questions = list(loose.about_the_players())
        if not played.is_confirmed:
            questions += (*loose.about_the_count(), *self._about_rulings(played).probable())
        asked = {(question.post.id, question.topic) for question in played.questions}
        return [question for question in questions if (question.post.id, question.topic) not in asked]

    def _about_rulings(self, played: _Played) -> RulingQuestions:
        public = played.public
        return RulingQuestions(self.replay.schedule, public.day.number, public.alive, is_open=played.is_open)

    def _view(self, played: _Played, counted: Count | None, view: View, wanted: bool) -> Tally | None:
        """Return the day's tally in that view, or None if it is not `wanted` and no later day needs it."""
        public, voting, now = played.public, played.voting, self.replay.now
        if not counted:
            return self._with_questions(views.open_tally(*self._as_known(public, voting), now), played, None)
        if view == "gm":
            if not wanted:
                return None
            tally = views.counted_tally(counted, voting, played.refusals, True, now)
            return self._with_questions(tally, played, counted)
        if not public.day.posts or not (wanted or counted.today.orders or self.state.knows_roles):
            return None
        return self._closed_in_public(played, counted, view, wanted)

    def _closed_in_public(self, played: _Played, counted: Count, view: View, wanted: bool) -> Tally:
        """Return a closed day as the players may see it, and note in the public record what they saw."""
        public, voting, now = played.public, played.voting, self.replay.now
        news = self.replay.schedule.news[public.day.number]
        is_told = public.facts.released or public.day.followed or news.result_is_posted
        known, as_cast = self._as_known(public, voting)
        held = (
            view == "unattended"
            and not is_told
            and (public.rules.publish != "at-close" or self._about_rulings(played).has_a_likely_one())
        )
        tally = views.cast_tally(counted, known, as_cast, held, now)
        if counted.by_votes:
            counted = views.disputed_in_public(counted, tally)
            tally = views.cast_tally(counted, known, as_cast, held, now)
        self.record.close(counted, tally)
        if (
            public.rules.final_totals == "true"
            and tally.status == "final"
            and known is public
            and not counted.by_votes
        ):
            tally = views.counted_tally(counted, voting, played.refusals, False, now)
        return self._with_questions(tally, played, counted) if wanted else tally

    def _as_known(self, public: PublicDay, voting: Voting) -> tuple[PublicDay, Voting]:
        """Return the day and its votes as the players know them, which a secret may make differ."""
        known = self.record.masked(public)
        return known, voting if known is public else self.replay.voting_on(known)

    def _with_questions(self, tally: Tally, played: _Played, counted: Count | None) -> Tally:
        """Return the tally with a flag for each question, and a doubt for each that needs a ruling."""
        matter = counted.questions if counted else ()
        is_latest = tally.day == max(self.days, default=None)
        wants_hints = tally.gm_view and tally.status == "open"
        worth_asking = [q for q in played.questions if wants_hints or not q.is_faint]
        if tally.gm_view and is_latest and not played.is_confirmed:
            lacks_a_hammer = played.public.rules.hammer and not tally.hammer_post
            worth_asking += self._about_rulings(played).possible(lacks_a_hammer=lacks_a_hammer)
        asked = (*matter, *worth_asking)
        shown = (q for q in dict.fromkeys(asked) if tally.gm_view or not self.record.hides(q.seat))
        flags = (question.flag for question in shown)
        weighed = matter if tally.gm_view and counted else ()
        outcomes = {q: self.replay.trials.outcomes(q, tally.day) for q in weighed}
        doubts = (as_doubt(question, outcomes) for question in matter)
        # Who is in the game bears on the GM's next post, so those hints stay until another day opens.
        on_players = (q for q in played.questions if is_latest and q.topic in ("death", "sub"))
        for_the_gm = dict.fromkeys((*worth_asking, *on_players)) if tally.gm_view else {}
        others = (q for q in for_the_gm if q.answers and q not in matter)
        return replace(
            tally,
            flags=(*flags, *tally.flags),
            doubts=(*doubts, *tally.doubts),
            questions=tuple(as_doubt(question, {}) for question in others),
        )
