"""The set-up, and what the book can say about each seat."""

import pytest

from support.nights import game, night
from wolftally.counters.books.hooks import scripts
from wolftally.counters.night.engine import Nights
from wolftally.counters.orders import options
from wolftally.counters.roles import cards, setup, teams, victory
from wolftally.counters.state import State
from wolftally.errors import GameFileError


def after(rules, roles, *nights, toml=""):
    """The state as the night after these begins, with no days between."""
    played = game(rules, roles, *nights, toml=toml)
    engine = Nights(State(played.game, played.roster))
    for number in range(len(nights)):
        engine.resolve(number, report=False)
    engine.begin(len(nights))
    return engine.state


@pytest.mark.parametrize(
    ("rules", "roles", "toml"),
    [
        ("akallabeth", "Ada seer doctor", ""),
        ("akallabeth", "Ada villager werewolf", ""),
        ("akallabeth", "Ada seer", 'packs.Ash = ["Ada"]'),
        ("negoksa", "Ada puppet-sentinel empath", ""),
        ("negoksa", "Ada lover romantic", ""),
        ("negoksa", "Ada vinculum", 'bonds.Ada = "Ada"'),
        ("tf2", "Ada medic spy", ""),
        ("tf2", "Ada red blu", ""),
        ("mafia", "Ada town godfather", ""),
        ("mafia", "Ada mafia mason", ""),
        ("mafia", "Ada mafia", 'bonds.Ada = "Gus"'),
    ],
)
def test_a_contradiction_is_an_error_unless_the_house_allows_it(rules, roles, toml):
    with pytest.raises(GameFileError, match="Ada"):
        night(rules, roles, "", toml=toml)
    assert "Ada" in night(rules, roles, "", toml=toml + "\nhouse.loose_setup = true").warnings[0]


@pytest.mark.parametrize(
    ("rules", "roles", "words"),
    [
        ("akallabeth", "Ada villager seer", "no enemy"),
        ("akallabeth", "Ada seer cursed", "void"),
        ("negoksa", "Ada puppet puppet-sentinel, Bram vinculum", "bound to nobody"),
        ("negoksa", "Ada puppet lover", "nobody else is romantic"),
        ("tf2", "Ada mafia red spy", "No colour has been given to Bram"),
        ("werewolf-lite", "Ada werewolf", "No hunt order stands from Ada"),
    ],
)
def test_a_gap_is_a_warning(rules, roles, words):
    assert words in " ".join(night(rules, roles, "").warnings)


def test_a_whole_set_up_has_no_warning():
    assert night("mafia", "Ada mafia, Bram mafia, Cleo cop", "Ada kill Gus").warnings == ()


@pytest.mark.parametrize(
    ("rules", "secret", "plain"),
    [
        ("akallabeth", "apprentice cursed blessed", "villager"),
        ("winter-king", "doctor one-eye-open", "doctor"),
        ("negoksa", "wildcard-visionary", "visionary"),
        ("negoksa", "wildcard-empath", "empath"),
        ("mafia", "miller", "town"),
    ],
)
def test_a_card_shows_nothing_that_is_hidden_from_its_holder(rules, secret, plain):
    assert cards.card(after(rules, f"Ada {secret}"), "Ada") == cards.card(after(rules, f"Ada {plain}"), "Ada")


def test_who_knows_whom():
    def known(state):
        return {seat: sorted(knows) for seat in state.roles if (knows := cards.card(state, seat).knows)}

    roles, packs = "Ada werewolf, Bram werewolf, Cleo cultist, Dov cultist", 'packs.Ash = ["Ada", "Cleo"]'
    assert known(after("winter-king", roles, toml=packs)) == {"Ada": ["Cleo"], "Cleo": ["Ada"]}
    contact = known(after("akallabeth", roles, toml='bonds.Dov = "Ada"'))
    assert contact == {"Ada": ["Bram", "Dov"], "Bram": ["Ada"], "Dov": ["Ada"]}
    roles = "Ada puppet lover, Bram romantic, Cleo vinculum, Dov sympathizer"
    assert known(after("negoksa", roles, toml='bonds.Cleo = "Gus"')) == {
        "Ada": ["Bram"],
        "Bram": ["Ada"],
        "Cleo": ["Gus"],
    }


def test_a_card_gives_the_houses_limits():
    state = after("akallabeth", "Ada doctor", toml="house.abilities.heal = { chance = 0.75, uses = 2 }")
    assert cards.card(state, "Ada").orders["heal"].startswith("by night, 2 times a game, a chance of 75%")


@pytest.mark.parametrize(
    ("reveal", "shown"),
    [
        ("nothing", []),
        ("team", ["the wolves"]),
        ("calling", ["King's Men"]),
        ("all", ["King's Men", "Brutal"]),
    ],
)
def test_what_a_death_reveals(reveal, shown):
    state = after("akallabeth", "Ada werewolf brutal", toml=f'house.reveal = "{reveal}"')
    assert cards.revealed(state, "Ada") == shown


def test_tonights_options_and_debts():
    state = after("akallabeth", "Ada werewolf, Bram guardian-angel assassin", "Ada hunt Gus, Bram guard Finn")
    assert options.options(state, "Bram", "night", 1) == [
        options.OrderOption("assassinate", ("Ada", "Cleo", "Dov", "Esme", "Finn"), 1),
        options.OrderOption("guard", ("Ada", "Cleo", "Dov", "Esme"), None, ("Finn",)),
    ]
    assert teams.owed(state, 1, []) == [("hunt", {"Ada"})]
    assert [(race.side, race.deaths_to_go) for race in victory.contenders(state)] == [
        ("the village", 1),
        ("the wolves", 4),
    ]


def test_what_can_be_dealt():
    state = after("negoksa", "Ada puppet, Bram wildcard-empath", toml="seed = 1")
    assert [len(script.dealt()["wildcard_puppets"]) for script in scripts(state)] == [1]
    assert [role for role in state.rules.roles if setup.may_hold(state.rules, ["empath"], role)] == [
        "warrior",
        "lover",
    ]
    assert setup.bond_choices(
        after("akallabeth", "Ada apprentice, Bram priest, Cleo seerish-powers"), "Ada"
    ) == {"Bram"}
