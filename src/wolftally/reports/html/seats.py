"""Each seat's history in a game, for the HTML report: who held it, how it voted, and how it ended."""

from collections import Counter
from collections.abc import Iterator, Sequence, Set

from msgspec import Struct, field

from ...data.game import Game
from ...data.names import name_key
from ...data.openings import Openings
from ...data.posts import Post
from ...data.results.tally import Attempt, Tally
from ...data.results.turnout import DayTurnout, turnout
from ...data.roster import Roster


class Handover(Struct, frozen=True):
    """A substitute's taking over of a seat."""

    post: int
    out: str
    newcomer: str
    day: int | None  # the day under which a report shows the handover


class End(Struct, frozen=True):
    """How a seat left the game. A seat that is revived can leave again."""

    day: int  # the seat's last day; for a death before the first day, that day's number less one
    how: str  # as "lynched on day 2" or "died in night 1"
    short: str  # the few words shown under that day in a grid
    overnight: bool = False
    post: int | None = None  # the post of a death in the middle of the day


class SeatHistory(Struct):
    key: str  # the name of the seat's first occupant
    number: int
    handovers: list[Handover]
    parts: dict[int, DayTurnout] = {}  # by day
    ends: dict[int, End] = {}  # by day
    attempts: dict[int, list[Attempt]] = {}  # by day
    # Numbers of posts, by occupant and then by day. The posts before the first day go under None.
    posts: dict[str, Counter[int | None]] = {}
    votes: Counter[str] = field(default_factory=Counter)  # numbers of vote attempts, by occupant

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys([self.key, *(handover.newcomer for handover in self.handovers)]))

    @property
    def holder(self) -> str:
        """The seat's latest occupant."""
        return self.handovers[-1].newcomer if self.handovers else self.key

    @property
    def end(self) -> End | None:
        """How the seat left the game for good, or None if it is alive at the last count."""
        if not self.ends:
            return None
        last = max(self.ends)
        was_revived = any(day > last for day in self.parts)
        return None if was_revived else self.ends[last]


def follow_seats(
    game: Game, roster: Roster, tallies: list[Tally], posts: Sequence[Post], last_victims: Set[str]
) -> dict[str, SeatHistory]:
    """Return each seat's history, with the seats that lasted longest first.

    `game` must name players by their seats. `last_victims` died in the night after the last tally.
    """
    changes = _possible_handovers(game, posts)
    seats = {
        key: SeatHistory(key, number, list(_handovers(roster, key, changes, tallies)))
        for number, key in enumerate(roster.seats, 1)
    }
    for seat in seats.values():
        seat.posts = {name: Counter() for name in seat.names}
    for part in turnout(roster, tallies):
        seats[part.seat].parts[part.day] = part
    for tally in tallies:
        for attempt in tally.attempts:
            if key := attempt.player and roster.seat_named(attempt.player, tally.through_post):
                seats[key].attempts.setdefault(tally.day, []).append(attempt)
                seats[key].votes[roster.occupant(key, attempt.post)] += attempt.verb == "vote"
    day_of = Openings({tally.day: tally.opens for tally in tallies}).day_of
    for post in posts:
        if key := roster.seat_of(post.author, post.number):
            seats[key].posts[roster.occupant(key, post.number)][day_of(post.number)] += 1
    for seat in seats.values():
        seat.ends = {end.day: end for end in _ends(seat, game, tallies)}
        if seat.key in last_victims:
            seat.ends.setdefault(tallies[-1].day, _overnight(tallies[-1], tallies[-1].day + 1))
    return {seat.key: seat for seat in sorted(seats.values(), key=_by_survival)}


def _possible_handovers(game: Game, posts: Sequence[Post]) -> list[int]:
    """Return the numbers of the posts at which a seat may change hands.

    A substitute joins at the post that the game file gives, or else at their own first post.
    """
    first_posts = {name_key(post.author): post.number for post in reversed(posts)} if game.subs else {}
    joined = {first_posts.get(name_key(sub.newcomer)) if sub.post is None else sub.post for sub in game.subs}
    return sorted(post for post in joined if post is not None and posts and post <= posts[-1].number)


def _handovers(roster: Roster, seat: str, changes: list[int], tallies: list[Tally]) -> Iterator[Handover]:
    for post in changes:
        out, newcomer = roster.occupant(seat, post - 1), roster.occupant(seat, post)
        if out != newcomer:
            yield Handover(post, out, newcomer, _day_of_handover(newcomer, post, tallies))


def _day_of_handover(newcomer: str, post: int, tallies: list[Tally]) -> int | None:
    """Return the first day that counts through the post or names the newcomer, or else the last day."""
    for tally in tallies:
        # A tally uses the names as of its day's last post, which can come after the hammer.
        if post <= tally.through_post or _named_in_day(tally, newcomer, post, tallies):
            return tally.day
    return tallies[-1].day if tallies else None


def _named_in_day(tally: Tally, newcomer: str, post: int, tallies: list[Tally]) -> bool:
    """Whether the tally has the newcomer among the living, and no later day had opened by the post."""
    return newcomer in tally.living and not any(tally.opens < other.opens <= post for other in tallies)


def _ends(seat: SeatHistory, game: Game, tallies: list[Tally]) -> Iterator[End]:
    alive, before = True, None
    for tally in tallies:
        day, part = tally.day, seat.parts.get(tally.day)
        deaths = (death.post for death in game.facts(day).deaths if death.player == seat.key)
        if part and part.exit:
            how = {"lynched": tally.words.lynched, "also-dead": "died"}.get(part.exit, part.exit)
            yield End(day, f"{how} on day {day}", how)
        elif alive and not part and (post := next(deaths, None)) is not None:
            yield End(day, f"died during day {day}", "died by day", post=post)
        elif alive and not part:
            yield _overnight(before, day)
        alive, before = bool(part and not part.exit), tally


def _overnight(before: Tally | None, day: int) -> End:
    """Return the end of a seat that was gone when `day` opened. `before` is the previous day's tally."""
    if before is None:
        return End(day - 1, f"died before day {day}", f"died before day {day}", overnight=True)
    # Where a day's result is not known, or the next day is missing, the death may not have been at night.
    if before.day + 1 < day or (before.status != "final" and not before.lynched):
        return End(before.day, f"out before day {day}", f"out before day {day}", overnight=True)
    return End(before.day, f"died in night {before.day}", "died that night", overnight=True)


def _by_survival(seat: SeatHistory) -> tuple[bool, int, bool, str]:
    """Return a sort key that puts the living first, and then the dead from the latest to the earliest."""
    end, name = seat.end, seat.holder.casefold()
    if end is None:
        return False, 0, False, name
    return True, -end.day, not end.overnight, name
