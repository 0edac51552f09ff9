"""Modifiers, in Mafia unless a test names another book."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.nights import game, night, refused, told
from support.plays import PLAYERS, facts_from, tally
from wolftally.app.jobs.dealing import dealt
from wolftally.counters.roles.dealing import deal
from wolftally.data.gamefile.keys import Key
from wolftally.data.modifiers import written
from wolftally.data.roster import Roster
from wolftally.data.typed_roles import read_roles
from wolftally.errors import GameFileError

RULES = facts_from("", "mafia").game.rules


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("One Shot Vigilante", ("1-shot vigilante",)),
        ("Town Odd Night 2-Shot Role Cop", ("town", "odd-night 2-shot role-cop")),
        ("Mafia Goon 1-shot Strongman", ("mafia", "1-shot strongman")),
        ("N2 Friendly Neighbor", ("night-2 friendly-neighbour",)),
        ("cop macho", ("cop", "macho")),
        ("Double Voter", ("doublevoter",)),
    ],
)
def test_roles_are_read_as_gms_type_them(typed, expected):
    assert written(*read_roles([typed], RULES, Key(""))) == expected
    assert written(*read_roles(expected, RULES, Key(""))) == expected


@pytest.mark.parametrize(("typed", "words"), [("1-shot loved", "can't go on"), ("macho cpo", 'mean "cop"')])
def test_a_role_that_makes_no_sense_is_refused(typed, words):
    with pytest.raises(GameFileError, match=words):
        read_roles([typed], RULES, Key(""))


@pytest.mark.parametrize(
    ("role", "works"),
    [
        ("2-shot cop", [True, True, False, False]),
        ("odd-night cop", [False, True, False, True]),
        ("even-night 1-shot cop", [True, False, False, False]),
        ("night-1 night-2 cop", [False, True, True, False]),
        ("non-consecutive cop", [True, False, True, False]),
    ],
)
def test_limits_on_when_and_how_often(role, works):
    played = game("mafia", f"Ada mafia, Bram '{role}'", *["Bram investigate Ada"] * 4)
    assert [bool(played.night(number)[0].learned) for number in range(4)] == works


def test_a_blocked_shot_is_spent_in_mafia_alone():
    roles = "Ada mafia roleblocker, Bram '1-shot cop'"
    nights = "Ada block Bram, Bram investigate Ada", "Bram investigate Ada"
    assert refused(night("mafia", roles, *nights)) == ["Bram"]
    assert refused(night("mafia", roles, *nights, toml="house.blocked_use_is_spent = false")) == []


def test_a_backup_works_on_the_night_of_the_lynch_but_not_on_that_of_the_kill():
    roles = "Ada mafia, Bram cop, Cleo 'backup cop'"
    lynch = {1: "Ada Dov Esme Finn -> Bram"}
    assert night("mafia", roles, "", "Cleo investigate Ada", votes=lynch).learned == {"Cleo": "mafia"}
    assert refused(night("mafia", roles, "Ada kill Bram, Cleo investigate Ada")) == ["Cleo"]


@pytest.mark.parametrize(
    ("roles", "orders", "dead"),
    [
        ("Bram macho, Cleo jailkeeper", "Cleo jail Bram, Ada kill Bram", "Bram"),
        ("Bram macho bulletproof", "Ada kill Bram", ""),
        ("Bram 'odd-night bulletproof'", "Ada kill Bram", "Bram"),
        ("Bram ascetic, Cleo doctor", "Cleo protect Bram, Ada kill Bram", "Bram"),
        ("Bram ascetic, Cleo hider", "Cleo hide Bram, Ada kill Cleo", "Cleo"),
        ("Bram ascetic, Cleo bus-driver", "Cleo swap Bram other=Dov, Ada kill Dov", "Dov"),
        ("Bram 'weak cop', Cleo doctor", "Bram investigate Ada, Cleo protect Bram", "Bram"),
        ("Bram 'weak cop', Cleo survivor", "Bram investigate Cleo", "Bram"),
        ("Bram 'weak cop', Cleo miller", "Bram investigate Cleo", ""),
        ("Bram 'disloyal vigilante'", "Bram shoot Cleo", ""),
        ("Bram 'disloyal vigilante'", "Bram shoot Ada", "Ada"),
        ("Bram 'loyal roleblocker'", "Bram block Ada, Ada kill Cleo", "Cleo"),
    ],
)
def test_who_dies(roles, orders, dead):
    assert night("mafia", f"Ada mafia, {roles}", orders).dead == tuple(dead.split())


def test_a_one_shot_strongman_passes_every_defence_only_once():
    roles = "Ada mafia '1-shot strongman', Bram bulletproof, Cleo bodyguard, Dov bus-driver, Esme bulletproof"
    first = "Cleo guard Bram, Dov swap Bram other=Gus, Ada kill Bram"
    assert night("mafia", roles, first).dead == ("Bram",)
    assert night("mafia", roles, first, "Ada kill Esme").dead == ()


def test_a_kill_that_a_teammate_overrides_spends_no_ninja():
    roles = "Ada mafia '1-shot ninja', Bram mafia, Cleo watcher"
    result = night("mafia", roles, "Ada kill Gus, Bram kill Finn", "Ada kill Gus, Cleo watch Gus")
    assert result.learned == {"Cleo": "nobody"}


def test_modifiers_work_in_the_werewolf_books():
    roles = "Ada 'strongman werewolf', Bram guardian-angel, Cleo 'loyal seer'"
    result = night("akallabeth", roles, "Bram guard Dov, Ada hunt Dov, Cleo seer-scan Ada")
    assert (result.dead, result.learned) == (("Dov",), {"Cleo": "no-result"})


def test_a_loved_player_takes_one_more_and_the_public_sees_only_an_open_day():
    script, toml = "day 1; Ada Bram Cleo Dov -> Gus", 'roles = { Ada = "mafia", Gus = "loved" }'
    assert (tally(script, "mafia", toml, gm=False).status, tally(script, "mafia", toml).status) == (
        "open",
        "open",
    )
    assert tally(f"{script}; Esme -> Gus", "mafia", toml, gm=False).lynched == ("Gus",)


def test_the_role_message_explains_each_modifier_and_an_idle_one_is_a_warning():
    toml = 'roles = { Ada = "mafia", Bram = ["odd-night 1-shot cop", "macho"], Cleo = "ninja" }'
    result = dealt(facts_from("", "mafia", toml).game, fresh=False)
    assert (
        "Odd-night 1-shot Cop: You learn whether a player seems to be mafia or town.\n"
        "Odd-night: Your Cop power works on odd nights only.\n"
        "1-shot: Your Cop power works once in the game.\n"
        "Macho: No protection can save you.\n"
    ) in result.messages[1].text
    assert result.warnings == ("Cleo is ninja, but has no power that it works on.",)


@settings(max_examples=15, deadline=None)
@given(st.integers(0, 10**6))
def test_a_deal_gives_modifiers_to_those_who_can_use_them_and_pairs_the_lovers(seed):
    setup = '{ mafia = 2, ninja = 1, "1-shot cop" = 1, cop = 1, lover = 2 }'
    undealt = facts_from("", "mafia", f'seed = "{seed}"\nsetup = {setup}').game
    result = deal(undealt, Roster(undealt, []))[0]
    assert sorted(result.roles.values()) == sorted(
        [
            ("mafia",),
            ("mafia", "ninja"),
            ("town",),
            ("town", "cop"),
            ("town", "1-shot cop"),
            *[("town", "lover")] * 2,
        ]
    )
    ((one, other),) = result.bonds.items()
    assert "lover" in result.roles[one] and "lover" in result.roles[other]


ORDERS = ["Ada kill", "Bram block", "Cleo jail", "Dov swap", "Esme hide", "Finn investigate", "Gus protect"]
CAST = "Ada mafia, Bram roleblocker, Cleo jailkeeper, Dov bus-driver, Esme hider, Finn cop, Gus doctor"


@settings(max_examples=60, deadline=None)
@given(st.lists(st.sampled_from(PLAYERS), min_size=8, max_size=8), st.permutations(range(7)))
def test_a_night_with_one_of_each_role_does_not_depend_on_who_wrote_first(targets, shuffled):
    orders = [f"{order} {on}" for order, on in zip(ORDERS, targets, strict=False)]
    orders[3] += f" other={targets[7]}"
    one, other = (night("mafia", CAST, ", ".join(each)) for each in (orders, [orders[n] for n in shuffled]))
    assert (one.dead, one.learned, told(one, "Finn")) == (other.dead, other.learned, told(other, "Finn"))
