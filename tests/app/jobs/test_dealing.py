import json
import tomllib
from collections import Counter

import pytest
from click.testing import CliRunner

from support.plays import PLAYERS, facts_from, write_game
from wolftally import api
from wolftally.cli import main
from wolftally.counters.roles.dealing import deal
from wolftally.data.roster import Roster


def dealt(rules, setup, seed="a", more=""):
    game = facts_from("", rules, f'seed = "{seed}"\n{more}\nsetup = {{ {setup} }}').game
    return deal(game, Roster(game, []))[0]


def holders(game, role):
    return {seat for seat, roles in game.roles.items() if role in roles}


def test_it_deals_once_with_no_thread_and_no_seed(tmp_path):
    path = write_game(tmp_path, "", "akallabeth", "# mine\n[setup]\nWerewolves = 2\nseer = 1\ncursed = 1\n")
    (tmp_path / "posts.jsonl").unlink()
    runs = []
    for _ in range(2):
        result = CliRunner().invoke(main, ["deal", str(path), "--format", "json"])
        runs.append((result.exit_code, result.stdout, path.read_bytes()))
    assert runs[0] == runs[1] and runs[0][0] == 0 and b"# mine" in runs[0][2]
    table = tomllib.loads(path.read_text())
    counts = Counter(role for roles in table["roles"].values() for role in roles)
    assert counts == {"werewolf": 2, "seer": 1, "villager": 4, "cursed": 1} and len(table["seed"]) == 32
    texts = {message["to"]: message["text"] for message in json.loads(runs[0][1])["messages"]}
    one, two = (name for name in PLAYERS if "werewolf" in table["roles"][name])
    assert list(texts) == PLAYERS and two in texts[one] and one in texts[two]
    assert "cursed" not in "".join(texts.values()).lower()


def test_every_seat_and_pair_is_as_likely():
    deals = 1400
    games = [dealt("akallabeth", "werewolf = 2, seer = 1, brutal = 1", seed) for seed in range(deals)]

    def chi_square(counts, kinds):
        assert len(counts) == kinds
        expected = counts.total() / kinds
        return sum((count - expected) ** 2 / expected for count in counts.values())

    # The limits are those that a fair deal passes 999 times in 1,000.
    for role in ("werewolf", "seer", "brutal"):
        assert chi_square(Counter(seat for game in games for seat in holders(game, role)), 7) < 22.5
    assert chi_square(Counter(frozenset(holders(game, "werewolf")) for game in games), 21) < 45.3
    brutal_wolves = sum(holders(game, "brutal") < holders(game, "werewolf") for game in games)
    assert brutal_wolves == pytest.approx(deals * 2 / 7, abs=56)


def test_the_order_of_players_and_lines_changes_nothing():
    other = dealt("akallabeth", "brutal = 2, seer = 1, werewolf = 2", more=f"players = {PLAYERS[::-1]}")
    assert dealt("akallabeth", "werewolf = 2, seer = 1, brutal = 2").roles == other.roles


@pytest.mark.parametrize("seed", range(8))
def test_each_books_own_parts(seed):
    game = dealt("mafia", 'mafia = 2, godfather = 1, cop = 1, doctor = 1, "mafia + tracker" = 1', seed)
    assert sorted(game.roles.values()) == sorted(
        [("mafia",), ("mafia", "godfather"), ("mafia", "tracker"), ("town", "cop"), ("town", "doctor")]
        + [("town",)] * 2
    )
    game = dealt("tf2", "medic = 2, spy = 2, scout = 2, pyro = 1, red = 4, blu = 3, mafia = 2", seed)
    assert len({roles[:2] for roles in game.roles.values()}) == 7
    game = dealt("winter-king", "werewolf = 2, cultist = 2", seed, "packs = { Hoar = [], Glaze = [] }")
    for members in game.packs.values():
        assert sorted(game.roles[seat] for seat in members) == [("cultist",), ("werewolf",)]
    game = dealt("akallabeth", "werewolf = 2, cultist = 1, seer = 1, apprentice = 2, claimed = 1", seed)
    bonds = {game.roles[seat] + game.roles[other] for seat, other in game.bonds.items()}
    assert bonds == {("cultist", "werewolf"), ("apprentice", "seer")} and len(game.bonds) == 2


def test_lovers_bonds_and_the_false_list(tmp_path):
    setup = "puppet = 2\nromantic = 1\nlover = 1\nvinculum = 1\nwildcard-visionary = 1"
    path = write_game(tmp_path, "", "negoksa", f'seed = "b"\n[setup]\n{setup}')
    result, table = api.deal(path), tomllib.loads(path.read_text())
    assert len(table["wildcard_puppets"]) == 2 and len(table["bonds"]) == 1 and not result.warnings
    who = {role: name for name, roles in table["roles"].items() for role in roles}
    texts = {message.to: message.text for message in result.messages}
    assert f"{who['lover']} (Lover)" in texts[who["romantic"]]
    assert "Wildcard" not in texts[who["wildcard-visionary"]]


@pytest.mark.parametrize(
    ("rules", "toml", "error"),
    [
        ("akallabeth", "", "nothing to deal"),
        ("plurality", "", "no roles to deal"),
        ("akallabeth", "[setup]\nwerwolf = 2", 'Did you mean "werewolf"'),
        ("akallabeth", "[setup]\nwerewolf = -1", "from 0 to"),
        ("akallabeth", "[setup]\nwerewolf = 3\nvillager = 5", "only 2 of these 3"),
        ("akallabeth", "[setup]\nwerewolf = 1\npacks = 2", "2 packs need"),
        ("akallabeth", "[setup]\nwerewolf = 1\nclaimed = 1", "only 0"),
        ("akallabeth", '[setup]\n"seer + werewolf" = 1', "only 0 of these 1"),
        ("akallabeth", '[setup]\nwerewolf = 1\n[packs]\nA = ["Ada"]', "Take their names out"),
    ],
)
def test_a_bad_setup_changes_nothing(tmp_path, rules, toml, error):
    path = write_game(tmp_path, "", rules, toml)
    before = path.read_bytes()
    with pytest.raises(api.GameFileError, match=error):
        api.deal(path)
    assert path.read_bytes() == before


def test_warnings(tmp_path):
    path = write_game(tmp_path, "", "mafia", "[setup]\nmafia = 4")
    assert "won by the mafia before it starts" in api.deal(path).warnings[0]
    api.deal(path)
    path.write_text(path.read_text().replace("mafia = 4", "mafia = 2"))
    assert "The set-up asks for 2 of mafia, and the deal has 4." in api.deal(path).warnings


def test_those_left_over_get_the_plain_role_with_no_warning(tmp_path):
    path = write_game(tmp_path, "", "mafia", '[setup]\nmafia = 1\n"town + vigilante" = 1')
    assert api.deal(path).warnings == ()


def test_names_that_differ_in_a_hyphen(tmp_path):
    path = write_game(tmp_path, "", "mafia", 'players = ["a-1", "a_1", "b.c"]\n[setup]\nmafia = 1')
    api.deal(path)
    assert list(tomllib.loads(path.read_text())["roles"]) == ["a-1", "a_1", "b.c"]
