"""Gathers what an HTML report may show of a game, with the look-ups that its templates need."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from datetime import date
from functools import cached_property
from operator import attrgetter

from ...counters.replay import Replay
from ...data.posts import Post
from ...data.results.tally import Attempt, Tally, skipped_days
from ..document import safe_url
from ..wording import status_word
from .axis import stamp
from .chart import Chart, Stint, draw_chart
from .moves import Move, moves_by_post, worth_telling
from .seats import Handover, SeatHistory, follow_seats
from .sides import Side, sides_by_day

_NUMBER = attrgetter("number")


class Story:
    """A game as its report shows it.

    Without `gm` a story holds no secret, except that a finished game's roles are public.
    """

    def __init__(self, replay: Replay, *, gm: bool, title: str = "") -> None:
        game, self.roster, self.posts = replay.game, replay.roster, replay.thread.posts
        self.tallies = replay.tallies(gm=gm)
        self.title = game.title or replay.thread.title or title or "The votes, day by day"
        self.url, self.rules, self.gms = replay.thread.url, replay.rules, game.gm
        self.rules_on = game.rules_on
        self.inferred, self.skipped_days = replay.facts.inferred, skipped_days(self.tallies)
        self._announced = {day for day, news in replay.schedule.news.items() if news.result_is_posted}
        self.seats = follow_seats(game, self.roster, self.tallies, self.posts, replay.last_victims())
        # Before the first day there is no tally, but the GM's page already shows the roles.
        holds_secrets = any(tally.gm_view for tally in self.tallies) or (gm and bool(game.roles))
        self.secrets = replay.facts.game if holds_secrets else None
        shows_roles = gm or game.finished
        self._sides = sides_by_day(replay) if shows_roles else {}
        self._roles, self._modifiers = game.roles if shows_roles else {}, game.modifiers
        self._times = {p.number: time for p in self.posts if (time := p.time or p.local_time)}

    @cached_property
    def charts(self) -> dict[int, Chart | None]:
        return {tally.day: draw_chart(tally, self._counted_posts(tally)) for tally in self.tallies}

    @property
    def dates(self) -> tuple[date, date] | None:
        dates = {time.date() for time in self._times.values()}
        return (min(dates), max(dates)) if dates else None

    @property
    def zone(self) -> str:
        return "UTC" if any(time.tzinfo for time in self._times.values()) else "the forum's own"

    @property
    def sides(self) -> list[Side]:
        return sorted({side for seats in self._sides.values() for side in seats.values()}, key=_NUMBER)

    @property
    def occupants(self) -> list[tuple[str, SeatHistory]]:
        """Everyone who played, each with their seat, in alphabetical order."""
        pairs = ((name, seat) for seat in self.seats.values() for name in seat.names)
        return sorted(pairs, key=lambda pair: pair[0].casefold())

    def is_a_guess(self, tally: Tally) -> bool:
        """Whether the day has a result that rests on a guessed set-up, and that no post of the GM's confirms.

        A day that comes before a skipped day may be two days run together, whatever the GM has posted.
        """
        is_confirmed = tally.day in self._announced and tally.day + 1 not in self.skipped_days
        return self.inferred and tally.status == "final" and not is_confirmed

    def status(self, tally: Tally) -> str:
        if self.inferred and tally.status == "final":
            return "Guessed" if self.is_a_guess(tally) else f"As the {self.rules.gm_word} announced"
        return status_word(tally)

    def time(self, post: int | None) -> str:
        return stamp(self._times[post]) if post in self._times else ""

    def seat(self, name: str | None, tally: Tally) -> SeatHistory | None:
        """Return the seat that goes by this name in the tally. No Lynch and onlookers have no seat."""
        key = name and self.roster.seat_named(name, tally.through_post)
        return self.seats[key] if key else None

    def name_at(self, name: str, tally: Tally, post: int | None) -> str:
        """Return who held the named seat at the post. A tally names a seat by its last occupant that day."""
        seat = self.seat(name, tally)
        return self.roster.occupant(seat.key, post) if seat and seat.handovers and post is not None else name

    def label(self, name: str, tally: Tally) -> str:
        """Return a seat's name for the whole day, as "Gus → Hale" if it changed hands during the day."""
        first = self.name_at(name, tally, tally.opens)
        return name if first == name else f"{first} → {name}"

    def handovers(self, day: int) -> list[Handover]:
        handovers = (each for seat in self.seats.values() for each in seat.handovers if each.day == day)
        return sorted(handovers, key=attrgetter("post"))

    def side(self, seat: SeatHistory | None, day: int | None = None) -> Side | None:
        """Return the seat's side on that day, or by default the side that it ended on."""
        if not (seat and self._sides):
            return None
        return self._sides.get(max(self._sides) if day is None else day, {}).get(seat.key)

    def side_changes(self, seat: SeatHistory) -> dict[int, Side]:
        """Return each side that the seat was on, by its first day on that side."""
        changes: dict[int, Side] = {}
        before = None
        for day in self._sides:
            if (side := self.side(seat, day)) and side != before:
                changes[day] = before = side
        return changes

    def roles(self, seat: SeatHistory) -> list[str]:
        """Return the titles of the seat's roles as they were dealt, or nothing while they are secret."""
        if seat.key not in self._roles:
            return []
        return self.rules.titles_with_modifiers(self._roles[seat.key], self._modifiers.get(seat.key, ()))

    def riders(self, stints: Sequence[Stint], tally: Tally) -> dict[str, list[Stint]]:
        """Group a wagon's stints by the player who cast the vote."""
        riders: dict[str, list[Stint]] = {}
        for stint in stints:
            riders.setdefault(self.name_at(stint.joined.voter, tally, stint.joined.post), []).append(stint)
        return riders

    @cached_property
    def places(self) -> dict[tuple[int, str, str | None], int]:
        """How large each vote made its wagon, by post, voter and target."""
        courses = (course for chart in self.charts.values() if chart for course in chart.courses.values())
        return {(s.joined.post, s.joined.voter, c.target): s.place for c in courses for s in c.stints}

    def moves(self, seat: SeatHistory, day: int) -> list[list[Move]]:
        """Return the seat's moves that day, with one list for each post."""
        return [worth_telling(moves) for moves in moves_by_post(seat.attempts.get(day, ()))]

    def anchor(self, attempt: Attempt) -> str | None:
        """Return the HTML id of the row for the attempt's post. Of posts with one number, the last has it."""
        anchor, post_id = self._rows[attempt.post, attempt.player]
        return anchor if post_id == attempt.post_id else None

    def href(self, post: int | None, url: str | None, player: str | None = None) -> str | None:
        """Return a link to the post on the forum, or with no URL, to its row among the player's votes."""
        row = self._rows.get((post, player)) or self._rows.get((post, None))
        return safe_url(url) or (f"#{row[0]}" if row else None)

    @cached_property
    def _rows(self) -> dict[tuple[int | None, str | None], tuple[str, str]]:
        """The HTML id of a row and the id of the post that it shows, by (post, player) and (post, None)."""
        rows: dict[tuple[int | None, str | None], tuple[str, str]] = {}
        for seat in self.seats.values():
            for attempts in seat.attempts.values():
                for attempt in attempts:
                    row = f"post-{attempt.post}-{seat.number}", attempt.post_id
                    rows[attempt.post, attempt.player] = rows[attempt.post, None] = row
        return rows

    def _counted_posts(self, tally: Tally) -> Sequence[Post]:
        first = bisect_left(self.posts, tally.opens, key=_NUMBER)
        return self.posts[first : bisect_right(self.posts, tally.through_post, key=_NUMBER)]
