"""Loads a game file together with its rule set."""

from pathlib import Path
from typing import Any

from msgspec.structs import asdict

from ..data.game import Game, GameFile
from ..data.gamefile.checks import check_layout, check_values
from ..data.gamefile.conversion import fill, plain_keys
from ..data.gamefile.files import read_table
from ..data.gamefile.keys import Key
from .rule_books import built_in, load_rules


def load_game(path: Path) -> Game:
    return game_from(read_table(path), path)


def game_from(table: dict[str, Any], path: Path) -> Game:
    """The game that `table` describes, as if read from `path`."""
    key = Key(str(path))
    table = check_layout(table, key)
    if "rules" not in table:
        key.fail(f'the key "rules" is missing. Choose from: {", ".join(built_in())}.')
    name = fill(str, table.pop("rules"), key / "rules")
    house = plain_keys(table.pop("house", {}), key / "house")
    rules = load_rules(name, house, path.parent, key)
    game = Game(
        **asdict(fill(GameFile, table, key)), rules=rules, own_deadline="deadline" in house, file=str(path)
    )
    check_values(game, key)
    return game
