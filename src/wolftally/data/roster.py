"""Who sits in which seat, and when. A seat is named by its first occupant."""

import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property

from .game import Game
from .gamefile.keys import Key, suggestion
from .names import name_key
from .posts import Post

NOT_YET = sys.maxsize  # a post number that is later than any real post
_POSTS_TO_PLAY_ON = 4  # a replaced player who writes this many posts is doing more than saying goodbye


class Roster:
    """The seats of a game, and the accounts that hold each seat as of any post."""

    def __init__(self, game: Game, posts: Sequence[Post]) -> None:
        self._gms = {name_key(name) for name in game.gm}
        # Each seat's occupants and each account's seats, in order, each with the post from which it applies.
        self._occupants = {name: [(-1, name)] for name in game.players}
        self._seats = {name_key(name): [(-1, name)] for name in game.players}
        self._posts = posts
        self._replaced_at_unknown_post = {name_key(sub.out) for sub in game.subs if sub.post is None}
        self._extra_accounts: dict[str, str] = {}
        self._add_subs(game)
        self._add_extra_accounts(game)

    def _add_subs(self, game: Game) -> None:
        """Seat each substitute from the post that the game file gives, or else from their first post."""
        if not game.subs:
            return
        first_posts = {name_key(post.author): post.number for post in reversed(self._posts)}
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

    def _add_extra_accounts(self, game: Game) -> None:
        """Let each account in [accounts] post for its player's seat."""
        for name, accounts in game.accounts.items():
            key = Key(game.file) / "accounts" / name
            seat = self.find(name, key)
            for typed in accounts:
                if (account := name_key(typed)) in self._seats or account in self._gms:
                    key.fail(f'"{typed}" is a player or a GM already. An account posts for one seat.')
                self._seats[account], self._extra_accounts[account] = [(-1, seat)], seat

    @cached_property
    def seats(self) -> dict[str, list[str]]:
        """Each seat's occupants, in order."""
        return {seat: [name for _, name in held] for seat, held in self._occupants.items()}

    @cached_property
    def joined(self) -> dict[str, int]:
        """The post from which each substitute plays."""
        return {name: since for held in self._occupants.values() for since, name in held[1:]}

    def occupants_up_to(self, post: int) -> dict[str, list[str]]:
        """Return each seat's occupants up to that post. The game file may name a substitute in advance."""
        return {
            seat: [name for since, name in held if since <= post] for seat, held in self._occupants.items()
        }

    def is_gm(self, author: str) -> bool:
        return name_key(author) in self._gms

    def occupant(self, seat: str, post: int) -> str:
        """Return who holds `seat` at that post. A name that is no seat, such as No Lynch, is unchanged."""
        return _as_of(self._occupants[seat], post) if seat in self._occupants else seat

    def named(self, seats: Iterable[str], post: int) -> tuple[str, ...]:
        """Return the seats' occupants at that post, in alphabetical order, which gives nothing away."""
        names = (self.occupant(seat, post) for seat in seats)
        return tuple(sorted(names, key=lambda name: (name.casefold(), name)))

    def seat_named(self, name: str, post: int) -> str | None:
        """Return the seat that this account holds at that post, has held, or will hold."""
        seats = self._seats.get(name_key(name))
        return _as_of(seats, post) if seats else None

    def seat_of(self, author: str, post: int) -> str | None:
        """Return the seat that this account holds at that post, or None if it holds none then."""
        seat, key = self.seat_named(author, post), name_key(author)
        if seat and (name_key(self.occupant(seat, post)) == key or key in self._extra_accounts):
            return seat
        return None

    def seat_played_on(self, author: str, post: int) -> str | None:
        """Return the seat of a player who has plainly not left, though their substitute has posted.

        This applies only where the game file gives the substitution no post. The newcomer may have first
        posted as an onlooker, or the two may be one player's accounts.
        """
        key = name_key(author)
        if key not in self._replaced_at_unknown_post or self._seats[key][0][0] > post:
            return None
        return self.seat_named(author, post) if self._posts_out_of_seat[key] >= _POSTS_TO_PLAY_ON else None

    @cached_property
    def _posts_out_of_seat(self) -> Counter[str]:
        """How many posts each player who was replaced at an unknown post wrote while holding no seat."""
        theirs = (post for post in self._posts if name_key(post.author) in self._replaced_at_unknown_post)
        return Counter(name_key(post.author) for post in theirs if not self.seat_of(post.author, post.number))

    def find(self, name: str, key: Key, post: int = -1) -> str:
        """Return the seat for a name in the game file. An unknown name is an error at `key`."""
        seat = self.seat_named(name, post)
        if seat is None:
            everyone = (name for names in self.seats.values() for name in names)
            key.fail(f'"{name}" is not among the players or subs. {suggestion(name, everyone)}')
        return seat


def _as_of(changes: list[tuple[int, str]], post: int) -> str:
    """Return the name in force at that post, or the first name if the post is before them all."""
    for since, name in reversed(changes):
        if since <= post:
            return name
    return changes[0][1]
