"""A rule set: the settings that the one engine runs on."""

import os
from pathlib import Path
from typing import Any, Literal

from msgspec import Struct

from .tables import Key, fill, plain_keys, read_table, suggestion
from .times import Daily, read_daily

Phase = Literal["day", "night"]
_FOLDER = Path(__file__).parents[1] / "counters" / "rulesets"
_BASE = "plurality"


class Ability(Struct, frozen=True, omit_defaults=True):
    """Who may give an order, and within which limits."""

    phase: Phase
    roles: tuple[str, ...] = ()  # any of these; none means anyone
    # What `on` names: nothing, a living player (not oneself, or any), a dead one, any player, or free text.
    target: Literal["none", "other", "living", "dead", "anyone", "text"] = "other"
    optional_target: bool = False
    uses: int | None = None  # in the whole game
    twice_running: bool = True
    same_target_twice_running: bool = True
    free: bool = False  # beside the one ability of a cycle
    first: bool = False  # taken before the day's other orders
    any_time: bool = False  # may be given in the other phase too


class RuleSet(Struct, frozen=True, kw_only=True):
    name: str
    title: str
    deadline: str
    day_length: int
    result: Literal["most-votes", "majority"]
    hammer: bool
    ties: Literal["all", "none", "first", "random", "gm"]
    no_lynch: bool
    self_votes: bool
    unvote_first: bool
    exact_names: bool
    min_font_size: float
    spelling_edits: bool
    weights: dict[str, int]
    needs: dict[str, int]
    penalty_at: int
    autolynch_at: int
    autolynch_first: bool
    misses_in_a_row: bool
    brutal_chains: bool
    brutal_at_random: bool
    one_ability_a_cycle: bool
    lynch_word: str
    lynched_word: str
    gm_word: str
    night: Literal["none", "akallabeth", "winter-king", "negoksa", "tf2"]
    roles: tuple[str, ...]
    abilities: dict[str, Ability]

    @property
    def daily_deadline(self) -> Daily | None:
        return None if self.deadline.lower() in ("", "none") else read_daily(self.deadline)


def built_in() -> list[str]:
    return sorted(path.stem for path in _FOLDER.glob("*.toml"))


def load_rules(name: str, house: Any, folder: Path, key: Key) -> RuleSet:
    """The rule set called `name`, or in that file under `folder`, with the `house` settings over it."""
    return _checked(_over(_settings(name, folder, key / "rules", ()), house, key / "house"), key / "house")


def _settings(name: str, folder: Path, asked: Key, seen: tuple[Path, ...]) -> dict[str, Any]:
    plain = name.strip().lower().replace(" ", "-").replace("_", "-")
    own = plain not in built_in()
    path = folder / os.path.expanduser(name) if own else _FOLDER / f"{plain}.toml"  # noqa: PTH111
    if own and not (name.lower().endswith(".toml") or path.is_file()):
        asked.fail(f'no rule set is called "{name}". {suggestion(name, built_in())}')
    if path.resolve() in seen:
        asked.fail(f'"{name}" extends itself.')
    key = Key(str(path))
    table = {"name": path.stem} | plain_keys(read_table(path), key)
    if plain == _BASE:
        return table
    base = fill(str, table.pop("extends", _BASE), key / "extends")
    settings = _over(_settings(base, path.parent, key / "extends", (*seen, path.resolve())), table, key)
    if own:
        _checked(settings, key)
    return settings


def _over(base: dict[str, Any], table: Any, key: Key) -> dict[str, Any]:
    """Settings replace the base's; an ability's limits change one by one."""
    changes = plain_keys(table, key)
    abilities = dict(base["abilities"])
    for name, limits in plain_keys(changes.get("abilities", {}), key / "abilities").items():
        use = name.replace("_", "-")
        abilities[use] = abilities.get(use, {}) | plain_keys(limits, key / "abilities" / use)
    if changes.get("deadline") is False:
        changes["deadline"] = "none"
    return base | changes | {"abilities": abilities}


def _checked(settings: dict[str, Any], key: Key) -> RuleSet:
    rules = fill(RuleSet, settings, key)
    try:
        _ = rules.daily_deadline
    except ValueError as error:
        (key / "deadline").fail(f"{error}.")
    if not 1 <= rules.day_length <= 365:
        (key / "day_length").fail("should be from 1 to 365.")
    for name in ("penalty_at", "autolynch_at", "min_font_size"):
        if getattr(rules, name) < 0:
            (key / name).fail("can't be below 0, which turns it off.")
    return rules
