"""Random draws that follow from the seed and the draw's own identity, and from nothing else.

Games are recounted from their files for years: never change how a draw is made.
"""

from collections.abc import Iterable
from hashlib import sha256

from ..data.names import name_key
from ..errors import GameFileError


class NoSeedError(GameFileError):
    """A draw was needed, and the game file has no seed."""


class Draws:
    def __init__(self, seed: str | None, file: str) -> None:
        self._seed, self._file = seed, file

    def pick(self, candidates: Iterable[str], *identity: object) -> str:
        """Return one of the candidates at random. `identity` tells this draw apart from all others.

        Each candidate gets a separate roll, so reordering them or removing a loser changes nothing.
        """
        choices = set(candidates)
        if len(choices) == 1:
            return choices.pop()
        return min(choices, key=lambda choice: self._roll(*identity, choice))

    def chance(self, probability: float, *identity: object) -> bool:
        """Whether a roll with this probability succeeds. A certain result needs no seed."""
        return probability >= 1 or (probability > 0 and self._roll(*identity) < probability)

    def _roll(self, *identity: object) -> float:
        if not self._seed:
            raise NoSeedError(
                f"{self._file}: a random draw is needed, and there is no seed. Add a line such as "
                'seed = "a few secret words" at the top of the game file, or record your own dice on the '
                'order, with success = true or to = "Name".'
            )
        text = "\0".join([self._seed, *(name_key(str(part)) for part in identity)])
        return int.from_bytes(sha256(text.encode()).digest()[:6]) / 2**48
