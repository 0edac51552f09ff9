"""Reading a game file, and checking all that can be checked without the thread."""

from pathlib import Path
from typing import Any

from msgspec.structs import asdict

from .. import limits
from .game import DayFacts, Game, GameFile
from .roster import name_key
from .ruleset import built_in, load_rules
from .tables import Key, fill, plain_keys, read_table, suggestion
from .times import read_zone


def load_game(path: Path) -> Game:
    return game_from(read_table(path), path)


def game_from(table: dict[str, Any], path: Path) -> Game:
    """The game that `table` describes, as if read from `path`."""
    key = Key(str(path))
    table = plain_keys(table, key)
    for name in table.keys() - {"rules", "house", *GameFile.__struct_encode_fields__}:
        (key / name).fail(f"unknown key. {suggestion(name, ['rules', 'house', *GameFile.__struct_fields__])}")
    if "rules" not in table:
        key.fail(f'the key "rules" is missing. Choose from: {", ".join(built_in())}.')
    name = fill(str, table.pop("rules"), key / "rules")
    rules = load_rules(name, table.pop("house", {}), path.parent, key)
    game = Game(**asdict(fill(GameFile, table, key)), rules=rules, file=str(path))
    _check_people(game, key)
    for number, facts in game.day.items():
        _check_day(facts, key / "day" / number)
    try:
        read_zone(game.forum_timezone or "UTC")
    except ValueError as error:
        (key / "forum_timezone").fail(f"{error}.")
    return game


def _check_people(game: Game, key: Key) -> None:
    if not 0 < len(game.players) <= limits.PLAYERS or len(game.subs) > limits.PLAYERS:
        (key / "players").fail(f"should list from 1 to {limits.PLAYERS} players, and no more subs than that.")
    gms = {name_key(name) for name in game.gm}
    seen = set()
    for name in game.players:
        if not (spelt := name_key(name)):
            (key / "players").fail("a name is empty.")
        if spelt in seen:
            (key / "players").fail(f'"{name}" is listed twice.')
        if spelt in gms:
            (key / "players").fail(f'"{name}" is also the gm, whose posts hold no votes. Remove one.')
        seen.add(spelt)


def _check_day(facts: DayFacts, key: Key) -> None:
    if facts.opens is not None and facts.closes is not None and facts.closes < facts.opens:
        (key / "closes").fail(f"post {facts.closes} comes before the day opens, at post {facts.opens}.")
    for index, ruling in enumerate(facts.rulings):
        if [ruling.vote is not None, ruling.unvote, ruling.ignore].count(True) != 1:
            where = (key / "rulings").item(index)
            where.fail('needs exactly one of: vote = "Name", unvote = true, ignore = true.')
