"""What holds for the nights of every book."""

import json
import random
import re
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from support.nights import game, log, morning, night, tables
from support.paths import EXAMPLES
from support.plays import PLAYERS, replay, write_game
from wolftally.app.loading.rule_books import load_rules
from wolftally.cli import main
from wolftally.counters.roles.setup import may_hold
from wolftally.data.gamefile.keys import Key
from wolftally.errors import GameFileError
from wolftally.reports.document import render
from wolftally.reports.night import night_document

BOOKS = {"akallabeth": "werewolf", "winter-king": "werewolf", "negoksa": "puppet", "tf2": "mafia"}
BOOKS |= {"mafia": "mafia", "werewolf-lite": "werewolf"}
RULES = {name: load_rules(name, {}, Path(), Key("")) for name in BOOKS}


def run(*words):
    result = CliRunner().invoke(main, [str(word) for word in words])
    assert result.exit_code == 0, result.output
    return result.stdout


def test_the_command(tmp_path):
    toml = 'roles = { Ada = ["werewolf"], Bram = ["seer"] }\nnight.0.orders = '
    path = write_game(
        tmp_path, "", "akallabeth", toml + tables("Ada hunt Gus, Bram seer-scan Ada, Dov hunt Ada")
    )
    data = json.loads(run("night", path, "--night", 0, "--format", "json"))
    assert (data["dead"], data["learned"], data["flags"][0]["player"]) == (
        ["Gus"],
        {"Bram": "werewolf"},
        "Dov",
    )
    assert data["messages"] == [{"to": "Bram", "text": "Ada is a werewolf."}]
    text = run("night", path, "--night", 0)
    for part in ("Gus died in the night.", "To Bram: Ada is a werewolf.", "Dov is not werewolf"):
        assert part in text


def test_a_night_stays_out_of_the_count_until_the_next_day_opens():
    toml = 'roles.Ada = ["werewolf"]\nnight.1.orders = ' + tables("Ada hunt Gus")
    day = "day 1; Ada -> Finn; night 1"
    assert replay(day, "akallabeth", toml).tally() == replay(day, "akallabeth").tally()
    assert "Gus" not in replay(day + "; day 2", "akallabeth", toml).tally().living


def test_every_night_without_a_kill_is_announced_alike():
    roles = "Ada werewolf, Bram guardian-angel, Cleo distiller, Finn blessed, Gus cursed"
    tries = (
        "",
        "Ada hunt Finn",
        "Ada hunt Gus",
        "Ada hunt Dov, Bram guard Dov",
        "Ada hunt Dov, Cleo distill Ada",
    )
    passed = 'night.0.no_order = ["Ada"]'
    assert len({night("akallabeth", roles, orders, toml=passed).announcement for orders in tries}) == 1


@pytest.mark.parametrize(
    ("rules", "roles", "orders"),
    [
        ("akallabeth", "Ada seer, Gus spiritually-attuned", "Ada seer-scan Gus"),
        ("winter-king", "Ada werewolf, Bram witness", "Ada hunt Gus, Bram witness"),
        ("negoksa", "Ada puppet, Bram wildcard-visionary", "Bram vision Gus"),
        ("tf2", "Ada pyro, Bram scout", "Ada flamethrower Bram, Bram fast-running Gus"),
    ],
)
def test_only_the_night_needs_a_seed_for_what_someone_is_told(rules, roles, orders):
    assert morning(rules, roles, orders).status == "final"
    with pytest.raises(GameFileError, match=r"no seed.*night 0"):
        night(rules, roles, orders)


@pytest.mark.parametrize(
    ("rules", "roles", "orders"),
    [
        ("akallabeth", "Ada werewolf, Bram doctor", "Ada hunt Gus, Bram heal Finn"),
        ("winter-king", "Ada werewolf, Bram witness", "Bram witness"),
        ("tf2", "Ada pyro, Bram medic", "Ada flamethrower Bram, Bram medi-gun Gus"),
        ("tf2", "Ada pyro", "Ada air-blast Gus"),
    ],
)
def test_a_draw_that_cant_matter_needs_no_seed(rules, roles, orders):
    assert night(rules, roles, orders).flags == ()


def test_without_roles_orders_are_taken_on_trust_and_nobody_wins():
    result = night("akallabeth", "", "Ada hunt Gus, Bram heal Finn success=true, Cleo seer-scan Ada")
    assert (result.dead, result.silenced, result.learned, result.winners) == (("Gus",), ("Finn",), {}, ())
    assert morning("winter-king", "", "Bram heal Finn success=true").silenced == ("Finn",)


def test_a_rule_set_without_nights_says_so():
    assert "no night rules" in log(night("plurality", "", ""))


def test_a_substitute_goes_by_her_own_name():
    toml = 'subs = [{ out = "Gus", in = "Hana", post = 1 }]'
    assert night("akallabeth", "Ada werewolf", "", "Ada hunt Gus", toml=toml).dead == ("Hana",)


@pytest.mark.parametrize(
    ("toml", "words"),
    [
        ('packs = { Ash = ["Ada"], Ice = ["Ada"] }', "two packs"),
        ('packs.Ash = ["Ada"]\nnight.0.hunting = "Asj"', 'Did you mean "Ash"'),
    ],
)
def test_bad_night_keys(toml, words):
    with pytest.raises(GameFileError, match=words):
        night("akallabeth", "", "", toml=toml)


def test_dice_that_cant_come_up_are_an_error():
    with pytest.raises(GameFileError, match="only Ada can"):
        night("akallabeth", "Ada werewolf, Bram padre", "Ada hunt Gus, Bram visit Gus to=Dov")


def test_a_count_that_meets_such_dice_names_no_wolf():
    with pytest.raises(GameFileError, match="--night 0") as error:
        morning("winter-king", "Ada werewolf, Gus one-eye-open", "Ada hunt Gus to=Dov")
    assert "Ada" not in str(error.value)


def test_a_plain_count_imports_no_book(tmp_path):
    path = write_game(tmp_path, "day 1; Ada -> Gus; day 2")
    code = "import sys; from wolftally import api; api.count(sys.argv[1]); print(*sys.modules)"
    modules = subprocess.run(
        [sys.executable, "-c", code, path], capture_output=True, text=True, check=True
    ).stdout
    assert "wolftally.counters.night.engine" in modules
    assert not any(part in modules for part in ("night.course", ".script"))


@pytest.mark.parametrize(
    ("book", "winner"),
    [("akallabeth", "Sorrel"), ("winter-king", "Rime"), ("negoksa", "Basalt"), ("tf2", "Crumpet")],
)
def test_each_example_is_played_to_a_win(book, winner):
    path = EXAMPLES / book / "game.toml"
    last = json.loads(run("count", path, "--gm", "--format", "json"))
    assert (last["status"], winner in last["winners"]) == ("final", True)
    for number in range(last["day"]):
        result = json.loads(run("night", path, "--night", number, "--format", "json"))
        assert (result["winners"], result["flags"]) == ([], [])


def random_orders(dice, rules, roles, phase):
    """Mostly orders that fit their player's role, from the living and the dead alike."""
    orders = []
    for use, ability in rules.abilities.items():
        for by in PLAYERS if ability.phase == phase and use not in ("weight", "needs") else ():
            if dice.random() < (0.4 if set(ability.roles) & roles[by] else 0.02):
                on = "" if ability.optional_target and dice.random() < 0.5 else dice.choice(PLAYERS)
                orders.append(f"{by} {use} {on} post=1")
    dice.shuffle(orders)
    return ",".join(orders)


@pytest.mark.parametrize("book", BOOKS)
@settings(max_examples=20)
@given(st.integers(1, 10**9))
def test_random_games_end_and_the_dead_never_act(book, seed):
    dice, rules, baddie = random.Random(seed), RULES[book], BOOKS[book]
    roles = {player: set() for player in PLAYERS} | {player: {baddie} for player in dice.sample(PLAYERS, 2)}
    for held in roles.values():
        for role in dice.choices(sorted(rules.roles), k=5):
            held |= {role} if may_hold(rules, held, role) else set()
    cast = ",".join(" ".join([player, *sorted(held)]) for player, held in roles.items())
    toml = f'seed = {seed}\nhouse.ties = "random"\n' + 'bonds.Ada = "Bram"' * (book == "negoksa")
    toml += "\nhouse.brutal_at_random = false"  # these games have no update that would name a drawn victim
    nights, days, votes, alive = [], {}, {}, set(PLAYERS)

    def resolve(orders):
        return game(book, cast, *nights, orders, days=days, votes=votes, toml=toml).night(len(nights))

    for number in range(30):
        if number:
            days[number] = random_orders(dice, rules, roles, "day")
            votes[number] = "; ".join(f"{voter} -> {dice.choice(sorted(alive))}" for voter in sorted(alive))
        orders = random_orders(dice, rules, roles, "night")
        result, day = resolve(orders)
        if day:
            assert set(day.living) == alive >= day.votes.keys()
            alive -= {*day.lynched, *day.also_dead}
        # A team's kill outlives its sender.
        kept = (
            order
            for order in orders.split(",")
            if order.split(" ")[0] in alive or re.search(" (hunt|kill|eyelander|crit-canteen) ", order)
        )
        unhaunted, _ = resolve(",".join(kept))
        for field in ("dead", "silenced", "turned", "revived", "learned", "winners", "log", "messages"):
            assert getattr(result, field) == getattr(unhaunted, field)
        assert set(result.dead) <= alive | set(result.revived)
        assert {message.to for message in result.messages} <= alive | set(result.revived)
        assert not any(role in " ".join(result.announcement).split() for role in rules.roles)
        assert render(night_document(result), "bbcode")
        if result.winning_side:
            return
        alive = (alive | set(result.revived)) - set(result.dead)
        nights.append(orders)
    pytest.fail("The game never ended.")


@pytest.mark.parametrize("later", ["", "; day 1"])
def test_night_zero_writes_to_a_substitute_who_came_in_before_it(later):
    toml = 'subs = [{ out = "Ada", in = "Hana", post = 1 }]\nroles.Ada = ["seer"]\nnight.0.orders = '
    game = replay(f"Hana: Hello{later}", "akallabeth", toml + tables("Hana seer-scan Gus"))
    assert [message.to for message in game.night(0)[0].messages] == ["Hana"]
