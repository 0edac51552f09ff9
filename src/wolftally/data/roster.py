"""Who sits in which seat, and when. A seat is named by its first occupant."""

import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property

from .game import Game
from .gamefile.keys import Key, suggestion
from .names import name_key
from .posts import Post

NOT_YET = sys.maxsize
_PLAYING_ON = 4  # a replaced player who writes this many posts is doing more than saying goodbye


class Roster:
    def __init__(self, game: Game, posts: Sequence[Post]) -> None:
        self._gms = {name_key(name) for name in game.gm}
        # Each seat's occupants in order, and each account's seats, with the post where that began.
        self._occupants = {name: [(-1, name)] for name in game.players}
        self._seats = {name_key(name): [(-1, name)] for name in game.players}
        self._posts = posts
        self._undated = {name_key(sub.out) for sub in game.subs if sub.post is None}
        first_posts = {name_key(post.author): post.number for post in reversed(posts)} if game.subs else {}
        for index, sub in enumerate(game.subs):
            key = (Key(game.file) / "subs").item(index)
            seat, newcomer = self.find(sub.out, key / "out", NOT_YET), name_key(sub.newcomer)
            if not newcomer or newcomer in self._gms:
                (key / "in").fail(f'"{sub.newcomer}" is empty, or is the gm.')
            if sub.post is None and newcomer in self._seats:
                key.fail(f'"{sub.newcomer}" has played before, so say from which post: post = 93.')
            since = first_posts.get(newcomer, NOT_YET) if sub.post is None else sub.post
            self._occupants[seat].append((since, sub.newcomer))
            self._seats.setdefault(newcomer, []).append((since, seat))
        self._shared: dict[str, str] = {}
        for name, accounts in game.accounts.items():
            key = Key(game.file) / "accounts" / name
            seat = self.find(name, key)
            for typed in accounts:
                if (account := name_key(typed)) in self._seats or account in self._gms:
                    key.fail(f'"{typed}" is a player or a GM already. An account posts for one seat.')
                self._seats[account], self._shared[account] = [(-1, seat)], seat

    @property
    def seats(self) -> dict[str, list[str]]:
        """Each seat's occupants, in order."""
        return {seat: [name for _, name in held] for seat, held in self._occupants.items()}

    @property
    def joined(self) -> dict[str, int]:
        """The post from which each substitute plays."""
        return {name: since for held in self._occupants.values() for since, name in held[1:]}

    def seats_by(self, post: int) -> dict[str, list[str]]:
        """Each seat's occupants so far. The GM may have typed in a substitute who is not yet announced."""
        return {
            seat: [name for since, name in held if since <= post] for seat, held in self._occupants.items()
        }

    def is_gm(self, author: str) -> bool:
        return name_key(author) in self._gms

    def occupant(self, seat: str, post: int) -> str:
        """Who holds `seat` at that post. Anything that is no seat, such as No Lynch, keeps its name."""
        return _as_of(self._occupants[seat], post) if seat in self._occupants else seat

    def named(self, seats: Iterable[str], post: int) -> tuple[str, ...]:
        """Their occupants in alphabetical order, which gives nothing away."""
        names = (self.occupant(seat, post) for seat in seats)
        return tuple(sorted(names, key=lambda name: (name.casefold(), name)))

    def seat_named(self, name: str, post: int) -> str | None:
        """The seat that this account holds at that post, has held, or will hold."""
        seats = self._seats.get(name_key(name))
        return _as_of(seats, post) if seats else None

    def seat_of(self, author: str, post: int) -> str | None:
        """The seat that this account holds at that post."""
        seat, key = self.seat_named(author, post), name_key(author)
        return seat if seat and (name_key(self.occupant(seat, post)) == key or key in self._shared) else None

    def seat_played_on(self, author: str, post: int) -> str | None:
        """The seat of a player who has plainly not left, though an undated substitute has posted.

        The newcomer may have been an onlooker then, or the two may be one player's accounts.
        """
        key = name_key(author)
        if key not in self._undated or self._seats[key][0][0] > post:
            return None
        return self.seat_named(author, post) if self._posts_out_of_seat[key] >= _PLAYING_ON else None

    @cached_property
    def _posts_out_of_seat(self) -> Counter[str]:
        theirs = (post for post in self._posts if name_key(post.author) in self._undated)
        return Counter(name_key(post.author) for post in theirs if not self.seat_of(post.author, post.number))

    def find(self, name: str, key: Key, post: int = -1) -> str:
        """The seat for a name in the game file."""
        seat = self.seat_named(name, post)
        if seat is None:
            everyone = (name for names in self.seats.values() for name in names)
            key.fail(f'"{name}" is not among the players or subs. {suggestion(name, everyone)}')
        return seat


def _as_of(changes: list[tuple[int, str]], post: int) -> str:
    for since, name in reversed(changes):
        if since <= post:
            return name
    return changes[0][1]
