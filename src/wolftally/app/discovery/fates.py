"""Who is dead by each day, by the GM's word."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any

from msgspec.structs import replace

from ...counters.replay import Replay
from ...data.facts import Facts
from ...data.game import Game
from ...data.posts import Thread
from ...data.roster import Roster
from ...data.speech import NO_LYNCH
from ...data.tally import Tally
from ...errors import GameFileError
from ...parsers.tallies.listing import Directory
from ...parsers.tallies.notices import read_deaths
from .evidence import Evidence, Sighting

DayKeys = dict[int, dict[str, Any]]  # keys of the game file's [day.N] sections


class Fates:
    """Everyone goes by seat."""

    def __init__(
        self, game: Game, evidence: Evidence, sightings: Sequence[Sighting], opens: Mapping[int, int]
    ) -> None:
        self._game, self._evidence, self._opens = game, evidence, opens
        self._roster = Roster(game, evidence.posts)
        self._days, self._starts = list(opens), list(opens.values())
        self._votes = [vote.post for vote in evidence.votes]
        self._living = self._listed_living(sightings)
        self._last_seen = self._last_posts((seen.post, name) for seen in sightings for name in seen.names)
        voted = ((vote.post, vote.voter) for vote in evidence.votes)
        self._last_active = self._last_posts(chain(voted, ((p, s) for s, p in self._last_seen.items())))
        self._reported = self._reported_dead()

    def keys(self) -> DayKeys:
        """`dead` for each day, and corrections where the GM's lists show that the count went astray."""
        keys: DayKeys = {day: {} for day in self._days}
        alive, trial = set(self._game.players), self._trial()
        for day in self._days:
            living = self._living.get(day, alive - self._reported.get(day, set()))
            keys[day] |= {
                "dead": self._named(alive - living, day),
                "revived": self._named(living - alive, day),
            }
            alive = set(living)
            if tally := trial.get(day):
                alive -= self._removed(tally, keys[day])
        return {day: {key: value for key, value in found.items() if value} for day, found in keys.items()}

    def _named(self, seats: set[str], day: int) -> list[str]:
        return [self._roster.occupant(s, self._opens[day] - 1) for s in self._game.players if s in seats]

    def _seats(self, names: Sequence[str], post: int) -> set[str]:
        return {seat for name in names if (seat := self._roster.seat_named(name, post))}

    def _last_posts(self, mentions: Iterable[tuple[int, str]]) -> dict[str, int]:
        return {
            seat: post for post, name in sorted(mentions) if (seat := self._roster.seat_named(name, post))
        }

    def _removed(self, tally: Tally, keys: dict[str, Any]) -> set[str]:
        """Where the count has a tie and only some of the tied are gone, those are the lynched."""
        following = self._days[self._days.index(tally.day) + 1]
        lynched = tally.tied if tally.tie_awaits_gm else tally.lynched
        if len(lynched) > 1 and NO_LYNCH not in lynched and following in self._living:
            gone = [n for n in lynched if not self._seats([n], tally.through_post) & self._living[following]]
            if 0 < len(gone) < len(lynched):
                keys["lynched"] = gone
        return self._seats([*keys.get("lynched", tally.lynched), *tally.autolynched], tally.through_post)

    def _day_of(self, post: int, looks_back: bool) -> int | None:
        """Between two days' voting, a tally is about the day before, and any other news about the next."""
        index = (bisect_left if looks_back else bisect_right)(self._starts, post) - 1
        following = self._starts[index + 1] if index + 1 < len(self._starts) else None
        if not looks_back and (index < 0 or post > self._starts[index]):
            voted = index >= 0 and self._has_votes(self._starts[index], post)
            if index < 0 or (voted and not self._has_votes(post, following)):
                index += 1
        return self._days[index] if 0 <= index < len(self._days) else None

    def _has_votes(self, after: int, before: int | None) -> bool:
        end = len(self._votes) if before is None else bisect_left(self._votes, before)
        return bisect_right(self._votes, after) < end

    def _listed_living(self, sightings: Sequence[Sighting]) -> dict[int, set[str]]:
        """A GM may leave a player out of a tally, or leave a dead one in, so the day's lists take a vote."""
        lists: dict[int, list[set[str]]] = {}
        active: dict[int, set[str]] = {}
        for seen in sightings:
            day = self._day_of(seen.post, looks_back=bool(seen.votes))
            if day is not None:
                active.setdefault(day, set()).update(self._seats(list(seen.votes), seen.post))
                if seen.whole:
                    lists.setdefault(day, []).append(self._seats(seen.names, seen.post))
        living: dict[int, set[str]] = {}
        later: set[str] = set()  # whoever is alive tomorrow is alive today
        for day in sorted(lists, reverse=True):
            times = Counter(chain(*lists[day]))
            later = later | active[day] | {seat for seat in times if 3 * times[seat] > len(lists[day])}
            # On the first day, one tally that lacks a player is more likely a slip than a death.
            if day != self._days[0] or day > 1 or len(lists[day]) > 2:
                living[day] = later
        return living

    def _reported_dead(self) -> dict[int, set[str]]:
        """For the days with no list of the living: the deaths that the GM tells of before voting starts."""
        accounts = {alias: name for name, aliases in self._game.aliases.items() for alias in aliases}
        directory, dead = Directory(chain(*self._roster.seats.values(), accounts)), dict[int, set[str]]()
        for post in self._evidence.gm_posts:
            day = self._day_of(post.number, looks_back=False)
            if day is None or day in self._living or post is self._evidence.posts[0]:
                continue
            if not self._has_votes(self._opens[day], post.number):
                lines, seats = self._evidence.lines[post.number], dead.setdefault(day, set())
                for name, sure in read_deaths(lines, directory):
                    seat = self._roster.seat_named(accounts.get(name, name), post.number)
                    # The dead may still post bold votes, but no GM counts them.
                    last = self._last_seen if sure else self._last_active
                    if seat and last.get(seat, -1) <= max(post.number, self._opens[day]):
                        seats.add(seat)
        return dead

    def _trial(self) -> dict[int, Tally]:
        """Each day but the last, counted with exactly those alive whom the GM has alive."""
        if len(self._days) < 2:
            return {}
        game, evidence = self._game, self._evidence
        facts = {day: replace(game.facts(day), **keys) for day, keys in self._trial_keys()}
        wanted = {*evidence.calling, *evidence.lines, *self._starts}
        posts = [post for post in evidence.posts if post.number in wanted and post.number <= self._starts[-1]]
        try:
            tallies = Replay(Facts(replace(game, day=game.day | facts), Thread(posts), None)).tallies()
        except GameFileError:
            return {}  # the real count meets the same fault, and reports it
        return {tally.day: tally for tally in tallies if tally.day in self._days[:-1]}

    def _trial_keys(self) -> Iterator[tuple[int, dict[str, Any]]]:
        everyone = set(self._game.players)
        for day in self._days:
            living = self._living.get(day)
            dead = self._reported.get(day, set()) if living is None else everyone - living
            yield (
                day,
                {"dead": tuple(self._named(dead, day)), "revived": tuple(self._named(living or set(), day))},
            )
