"""Replays a game from its facts: the posts and the game file. No I/O and no clock."""

from collections.abc import Container, Iterator
from typing import Literal

from msgspec.structs import replace

from ..data.facts import Facts
from ..data.game import Game
from ..data.gamefile.seating import seat_game
from ..data.night import Night
from ..data.openings import Openings
from ..data.roster import Roster
from ..data.speech import Announcement
from ..data.tally import Flag, Tally
from ..errors import WolftallyError
from ..parsers.announcements import read_announcement
from ..parsers.commands import read_commands
from ..parsers.players_posts import matcher_for, read_players_posts
from ..parsers.reading import read_post
from .absences import absent_seats
from .commands import Commands
from .day import count, views
from .day.count import Count
from .day.judge import Voting
from .day.public_day import PublicDay
from .day.public_record import PublicRecord
from .day.secret_orders import add_secrets
from .night.engine import Nights
from .state import State
from .timeline import Day, find_days, find_openings, still_opens

View = Literal["gm", "public", "unattended"]


class Replay:
    """A game as it stands at its facts' clock. With no clock, only posts close a day."""

    def __init__(self, facts: Facts) -> None:
        self.facts, self.thread, self.now = facts, facts.thread, facts.now
        posts = facts.thread.posts
        game, self.days = _schedule(facts)
        self.roster = Roster(game, posts)
        opens = {number: day.posts[0].number for number, day in self.days.items()}
        self.game, self.day_of = seat_game(game, self.roster, opens), Openings(opens).day_of
        self.names = matcher_for(self.game, self.roster, posts)
        first = min(opens.values(), default=0)
        said = list(read_players_posts(game, (post for post in posts if post.number >= first)))
        self.said = {each.post.id: each for each in said}
        self.absent = absent_seats(list(self.days.values()), said, self.roster, game.rules)
        self._recorded = {tally.day: tally for tally in facts.recorded}

    def tally(self, day: int | None = None, *, gm: bool = False) -> Tally:
        """One day's tally; by default, the latest."""
        if not self.days:
            raise WolftallyError(
                f'No day has opened: no post by {" or ".join(self.game.gm) or "a GM"} holds a bold "Day 1". '
                "Check gm in the game file, or give the day's first post there: [day.1] and opens = 1."
            )
        number = max(self.days) if day is None else day
        if number not in self.days:
            raise WolftallyError(
                f"The thread has no day {number}; it has day {', '.join(map(str, self.days))}. "
                f"If the day has opened, give its first post in the game file: [day.{number}] and opens = 88."
            )
        return self._recorded.get(number) or next(
            _Run(self).tallies(number, {number}, "gm" if gm else "public")
        )

    def tallies(self, *, gm: bool = False, unattended: bool = False) -> list[Tally]:
        """`unattended` output goes out unseen, so it holds back a result that the GM may yet change."""
        left = self.days.keys() - self._recorded.keys()
        counted = _Run(self).tallies(
            max(left, default=-1), left, "gm" if gm else "unattended" if unattended else "public"
        )
        return sorted([*self.facts.recorded, *counted], key=lambda tally: tally.day)

    def night(self, number: int) -> tuple[Night, Tally | None]:
        """A night, and the GM's tally of the day before it. An open day is taken to close as it stands."""
        if self.facts.recorded:
            raise WolftallyError("The archive lacks this game's roles and orders. Use its game file.")
        if number > max(self.days, default=0):
            raise WolftallyError(f"Night {number} follows day {number}, which has not opened in the thread.")
        run = _Run(self)
        if number in run.days:
            run.days[number] = replace(run.days[number], closed=True)
        tallies = list(run.tallies(number, self.days.keys() & {number}, "gm"))
        return run.nights.resolve(number, report=True), next(iter(tallies), None)


def _schedule(facts: Facts) -> tuple[Game, dict[int, Day]]:
    """The game with the GM's commands taken in, and its days."""
    posts, is_gm = facts.thread.posts, Roster(replace(facts.game, subs=()), ()).is_gm
    gm_posts = {index: post for index, post in enumerate(posts) if is_gm(post.author)}
    said = {
        i: word for i, post in gm_posts.items() if (word := read_post(read_announcement, post, post.html))
    }
    standing = (post for post in gm_posts.values() if not post.deleted)
    given = [(post, command) for post in standing for command in read_post(read_commands, post, post.html)]
    # A deadline closes a day only if the thread was read after it: later votes could be missing.
    known_until = min(filter(None, (facts.now, facts.thread.read_at))) if facts.now else None

    def with_announcements(announced: dict[int, Announcement]) -> tuple[Game, dict[int, Day]]:
        openings = find_openings(facts.game, posts, announced)
        commands = Commands(facts.game, given, {day: posts[index] for day, index in openings.items()})
        commands.take_set_up()
        days = {day.number: day for day in find_days(commands.game, posts, openings, announced, known_until)}
        commands.take_events(days)
        unread = {n: replace(days[n], unread=tuple(flags)) for n, flags in commands.unread.items()}
        return commands.game, days | unread

    announced = {index: said[index] for index in said if not posts[index].deleted}
    game, days = with_announcements(announced)
    lost = {
        index: said[index]
        for index in said.keys() - announced
        if still_opens(posts[index], said[index], days)
    }
    return with_announcements(dict(sorted((announced | lost).items()))) if lost else (game, days)


class _Run:
    """One pass through the game, with a state of its own."""

    def __init__(self, replay: Replay) -> None:
        self.replay, self.days = replay, dict(replay.days)
        self.state = State(replay.game, replay.roster)
        self.nights, self.record = Nights(self.state), PublicRecord()
        # A substitute who comes in before the first day is the one who hears from night 0.
        starts = [day.posts[0].number - 1 for day in self.days.values()]
        self.state.post = min(starts, default=replay.thread.posts[-1].number if replay.thread.posts else -1)

    def tallies(self, last: int, wanted: Container[int], view: View) -> Iterator[Tally]:
        """Play up to the close of day `last`. Its night is left alone, so nothing of it can show."""
        replay, state = self.replay, self.state
        unsettled: tuple[int, ...] = ()
        refusals: list[Flag] = []
        for number in range(last + 1):
            if number:
                refusals += self.nights.resolve(number - 1, report=False).flags
            day = self.days.get(number) or Day(number)
            public = count.dawn(state, day, replay.names, unsettled)
            away = (*public.facts.absent, *replay.absent.get(number, ()))
            public = replace(public, facts=replace(public.facts, absent=away))
            voting = count.read_day(public, replay.said, replay.game.file)
            today, refused = add_secrets(state, public, voting)
            refusals += refused
            if view != "gm" and not count.has_closed(today):
                yield views.open_tally(*self._as_known(public, voting), replay.now)
                return
            counted = count.count_day(today)
            tally = self._view(counted, voting, refusals, view, number in wanted)
            if counted.outcome.closed:
                count.dusk(state, counted)
            if tally:
                won = view == "gm" and counted.outcome.closed
                yield replace(tally, winners=self.nights.winners()) if won else tally
            if counted.status == "needs-ruling":
                unsettled += (number,)
            if day.posts:
                refusals = []

    def _as_known(self, public: PublicDay, voting: Voting) -> tuple[PublicDay, Voting]:
        known = self.record.masked(public)
        return known, voting if known is public else count.read_day(
            known, self.replay.said, self.replay.game.file
        )

    def _view(
        self, counted: Count, voting: Voting, refusals: list[Flag], view: View, wanted: bool
    ) -> Tally | None:
        public, now = counted.today.public, self.replay.now
        if view == "gm":
            return views.counted_tally(counted, voting, refusals, True, now) if wanted else None
        secret = counted.today.orders or self.state.knows_roles
        if not public.day.posts or not (wanted or secret):
            return None
        released = public.rules.publish == "at-close" or public.facts.released or public.day.followed
        held = view == "unattended" and not released
        known, as_cast = self._as_known(public, voting)
        tally = views.cast_tally(counted, known, as_cast, held, now)
        self.record.close(counted, tally)
        if public.rules.final_totals == "true" and tally.status == "final" and known is public:
            tally = views.counted_tally(counted, voting, refusals, False, now)
        return tally if wanted else None
