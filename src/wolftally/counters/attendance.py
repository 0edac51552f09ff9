"""Works out each living player's activity on one day: their posts, their absence and their prods."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime, timedelta

from msgspec import Struct

from ..data.game import Game
from ..data.posts import Post
from ..data.results.activity import Activity, PlayerActivity
from ..data.results.tally import Tally
from ..data.roster import Roster
from ..data.speech import Declaration
from ..data.times import read_length


class Attendance(Struct, frozen=True):
    """What the thread and the game file say of who has been there."""

    game: Game
    roster: Roster
    posts: Sequence[Post]
    declarations: Sequence[Declaration]
    told: Mapping[str, Declaration]  # by player: the latest absence of theirs that a GM has posted
    prods: Sequence[tuple[str, Post]]  # each name that a GM's post tells of prodding, with that post
    now: datetime | None


def activity_on(tally: Tally, attendance: Attendance) -> Activity:
    """Return the activity on the tally's day, as of the thread's last post."""
    roster, posts = attendance.roster, attendance.posts
    by_player: dict[str, list[Post]] = {name: [] for name in tally.living}
    for post in posts:
        seat = None if post.deleted else roster.seat_of(post.author, post.number)
        if seat and (name := roster.occupant(seat, post.number)) in by_player:
            by_player[name].append(post)
    # Times with no zone can be set against each other, but not against the clock.
    now = attendance.now if posts[-1].time else _time_of(posts[-1])
    opening = next(post for post in posts if post.number >= tally.opens)
    day = _DayOfActivity(tally, attendance, opening, now)
    players = tuple(day.of(name, own) for name, own in by_player.items())
    return Activity(day=tally.day, is_open=tally.status == "open", now=now, players=players)


class _DayOfActivity:
    def __init__(self, tally: Tally, attendance: Attendance, opening: Post, now: datetime | None) -> None:
        self._tally, self._attendance, self._opening, self._now = tally, attendance, opening, now
        self._prod_after = read_length(attendance.game.rules_on(tally.day).prod_after)
        self._declarations = {each.post.id: each for each in attendance.declarations}
        self._joined = attendance.roster.joined

    def of(self, name: str, posts: list[Post]) -> PlayerActivity:
        tally, last = self._tally, posts[-1] if posts else None
        declared = self._latest_declaration(name, posts)
        until = _end_of(declared) if declared else None
        is_away = self._is_away(name, declared, until, posts)
        due_at = None if is_away and not until else self._prod_due_at(name, last, until)
        since = declared.absence.since if declared and declared.absence else None
        if since and not is_away and (before_leaving := self._prod_due_at(name, last, None)):
            is_ahead = self._now is not None and self._now < since
            due_at = before_leaving if is_ahead and before_leaving < since else due_at
        silences = self._silences_with_a_prod(name, posts)
        return PlayerActivity(
            player=name,
            posts=sum(post.number >= tally.opens for post in posts),
            last_post=last.number if last else None,
            last_post_at=(last.time or last.local_time) if last else None,
            prod_due=bool(due_at and self._now and self._now >= due_at),
            prod_due_at=due_at,
            prods=len(silences),
            prodded=len(posts) in silences,
            away=is_away,
            away_until=until if is_away else None,
            away_post=declared.post.number if declared and is_away else None,
            away_words=declared.words if declared and is_away and declared.post in posts else "",
            away_is_excused=is_away and name in tally.absent,
        )

    def _latest_declaration(self, name: str, posts: list[Post]) -> Declaration | None:
        own = next((self._declarations[p.id] for p in reversed(posts) if p.id in self._declarations), None)
        told = None if name in self._tally.absent else self._attendance.told.get(name)
        # A GM often repeats what the player has declared, and may leave its end out.
        if not told or (own and (own.post.number > told.post.number or (told.absence and not _end_of(told)))):
            return own
        return told

    def _is_away(
        self, name: str, declared: Declaration | None, until: datetime | None, posts: list[Post]
    ) -> bool:
        tally = self._tally
        seat = self._attendance.roster.seat_named(name, tally.through_post)
        if seat in self._attendance.game.facts(tally.day).absent:
            return True
        if not declared:
            return name in tally.absent
        if not (absence := declared.absence):
            return False
        if absence.since and self._now and self._now < absence.since:
            return False
        if until and self._now:
            return self._now < until and (name in tally.absent or not declared.is_bold)
        if absence.since:
            return all((_time_of(post) or absence.since) <= absence.since for post in posts[-1:])
        if declared.is_bold:
            return name in tally.absent
        if days := absence.game_days:
            return days[0] <= tally.day <= days[1]
        # A plain word that gives no end may be a passing remark, so it holds only until the next post.
        return declared.post.number >= max([tally.opens, *(post.number for post in posts[-1:])])

    def _prod_due_at(self, name: str, last: Post | None, away_until: datetime | None) -> datetime | None:
        if not self._prod_after or self._tally.status != "open":
            return None
        starts = [self._opening, *([last] if last else [])]
        if name in self._joined:
            starts += [post for post in self._attendance.posts if post.number <= self._joined[name]][-1:]
        times = [time for post in starts if (time := _time_of(post))]
        if len(times) < len(starts):
            return None
        return max(*times, away_until or times[0]) + self._prod_after

    def _silences_with_a_prod(self, name: str, posts: list[Post]) -> set[int]:
        """Return how many posts the player had written before each prod.

        A GM mentions one prod in several counts, so all that falls between two posts is one prod.
        """
        numbers, times = [post.number for post in posts], list(_times_of(posts))
        since = self._joined.get(name, 0)
        told = (post for who, post in self._attendance.prods if who == name and post.number >= since)
        filed = (prod.at for prod in self._attendance.game.prods if prod.player == name)
        return {bisect_left(numbers, post.number) for post in told} | {bisect_left(times, at) for at in filed}


def _time_of(post: Post) -> datetime | None:
    return post.time or (post.local_time.replace(tzinfo=UTC) if post.local_time else None)


def _times_of(posts: Iterable[Post]) -> Iterable[datetime]:
    return (_time_of(post) or datetime.min.replace(tzinfo=UTC) for post in posts)


def _end_of(declared: Declaration) -> datetime | None:
    """Return when an absence ends, if it is given by the calendar."""
    absence, start = declared.absence, _time_of(declared.post)
    if not absence:
        return None
    if start and absence.ends_tomorrow:
        return start.replace(hour=0, minute=0, second=0, microsecond=0) + timedelta(days=2)
    if absence.until or not start or not absence.is_a_length:
        return absence.until
    return start + timedelta(days=absence.starts_in + absence.days)
