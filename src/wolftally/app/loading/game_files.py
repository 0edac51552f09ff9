"""Loads a game file together with its rule set."""

from pathlib import Path
from typing import Any

from msgspec.structs import asdict

from ...data.game import Game, GameFile
from ...data.gamefile.checks import check_layout, check_values
from ...data.gamefile.conversion import fill, plain_keys
from ...data.gamefile.files import read_table
from ...data.gamefile.keys import Key
from .rule_books import load_later_rules, load_rules, shipped_rule_sets


def load_game(path: Path) -> Game:
    return game_from(read_table(path), path)


def game_from(table: dict[str, Any], path: Path) -> Game:
    """Return the game that `table` describes, as if the table had been read from `path`."""
    key = Key(str(path))
    table = check_layout(table, key)
    if "rules" not in table:
        key.fail(f'the key "rules" is missing. Choose from: {", ".join(shipped_rule_sets())}.')
    name = fill(str, table.pop("rules"), key / "rules")
    house = plain_keys(table.pop("house", {}), key / "house")
    days = fill(dict[int, Any], table.get("day", {}), key / "day")
    days = {number: plain_keys(facts, key / "day" / number) for number, facts in days.items()}
    day_houses = {
        number: plain_keys(facts.pop("house"), key / "day" / number / "house")
        for number, facts in days.items()
        if "house" in facts
    }
    game = Game(
        rules=load_rules(name, house, path.parent, key),
        own_deadline="deadline" in house,
        later_rules=load_later_rules(name, house, day_houses, path.parent, key),
        file=str(path),
        **asdict(fill(GameFile, table | {"day": days}, key)),
    )
    check_values(game, key)
    return game
