"""Modifiers, such as "1-shot" or "macho": words that go on any role, in any book."""

import re
from collections.abc import Iterable

from msgspec import Struct

# The modifiers that say when, how often or on whom a power works, each with what its holder is told.
_CONDITIONS = {
    "odd-night": "works on odd nights only",
    "even-night": "works on even nights only",
    "non-consecutive": "doesn't work on the night after you have used it",
    "backup": "works only from the first night that begins after another holder of that role has died",
    "weak": "kills you if it reaches a player who is not on the side of {town}",
    "loyal": "works only on players of your own side",
    "disloyal": "works only on players of another side",
}
# The modifiers that are powers in themselves.
POWERS = {
    "macho": "No protection can save you.",
    "ninja": "No tracker or watcher sees a kill that you carry out.",
    "strongman": "A kill that you carry out passes blocks and protection, but not a commute or a hide.",
    "ascetic": "Every order on you fails, except a kill.",
    "doublevoter": "Your vote counts twice.",
    "loved": "It takes one more vote than usual to vote you out.",
    "hated": "It takes one vote fewer than usual to vote you out.",
}
KILL_POWERS = ("ninja", "strongman")  # the powers that can take a limit of their own, as in "1-shot ninja"
WORDS = (*_CONDITIONS, *POWERS)  # every modifier that holds no number
_BY_LETTERS = {word.replace("-", ""): word for word in WORDS} | {"doublevote": "doublevoter"}
_NUMBERS = {"one": "1", "single": "1", "two": "2", "three": "3", "four": "4", "five": "5"}
_SHOTS = re.compile(rf"([1-9]\d?|{'|'.join(_NUMBERS)})shots?")
_NIGHT = re.compile(r"(?:night|n)(\d{1,3})")


class Modifier(Struct, frozen=True):
    word: str  # as `find_modifier` spells it
    on: str = ""  # the role, or one of `KILL_POWERS`, that it binds to; empty if it binds to the player

    @property
    def shots(self) -> int | None:
        return int(self.word.removesuffix("-shot")) if self.word.endswith("-shot") else None

    @property
    def night(self) -> int | None:
        return int(self.word.removeprefix("night-")) if self.word.startswith("night-") else None

    @property
    def is_about_nights(self) -> bool:
        return self.night is not None or self.word in ("odd-night", "even-night")

    def allows_night(self, number: int) -> bool:
        """Whether this modifier names that night. Night 0 is even."""
        return self.night == number or self.word == ("odd-night" if number % 2 else "even-night")

    @property
    def title(self) -> str:
        return self.word.capitalize()

    def explained(self, power: str, town: str) -> str:
        """Return a sentence for the holder. `power` names what it binds to, such as "Your Cop power"."""
        if self.word in POWERS:
            return POWERS[self.word]
        if self.shots:
            return f"{power} works {'once' if self.shots == 1 else f'{self.shots} times'} in the game."
        if self.night is not None:
            return f"{power} works on night {self.night}."
        return f"{power} {_CONDITIONS[self.word].format(town=town)}."


def find_modifier(typed: str) -> str | None:
    """Return the modifier that these words spell, such as "1-shot" for "One Shot", or else None."""
    letters = re.sub(r"[\W_]+", "", typed.lower())
    if shots := _SHOTS.fullmatch(letters):
        return f"{_NUMBERS.get(shots[1], shots[1])}-shot"
    if night := _NIGHT.fullmatch(letters):
        return f"night-{int(night[1])}"
    return _BY_LETTERS.get(letters) or _BY_LETTERS.get(letters.removesuffix("s"))


def with_modifiers(roles: Iterable[str], modifiers: Iterable[Modifier]) -> list[tuple[list[Modifier], str]]:
    """Return a pair for each role: the modifiers that bind to the role, and the role's name.

    A modifier that binds to the player, such as "ninja", gets a pair in the same way, after the roles.
    """
    modifiers = list(modifiers)
    heads = (*roles, *(each.word for each in modifiers if not each.on))
    return [([each for each in modifiers if each.on == head], head) for head in heads]


def written(roles: Iterable[str], modifiers: Iterable[Modifier]) -> tuple[str, ...]:
    """Return the roles and modifiers as a game file lists them, such as ("mafia", "1-shot ninja")."""
    pairs = with_modifiers(roles, modifiers)
    return tuple(" ".join((*(each.word for each in own), head)) for own, head in pairs)
