"""The roles of the Mafia book beyond the Cop, the Doctor and their like."""

import pytest

from support.nights import game, night, refused, told
from support.plays import tally
from wolftally.errors import GameFileError


@pytest.mark.parametrize(
    ("target", "role", "gun"),
    [
        ("godfather", "godfather", "gun"),
        ("miller", "miller", "no-gun"),
        ("mafia", "vanilla", "gun"),
        ("mafia doctor", "doctor", "no-gun"),
        ("mafia doctor vigilante", "doctor, vigilante", "gun"),
        ("serial-killer ninja", "vanilla", "no-gun"),
        ("'backup cop'", "cop", "gun"),
    ],
)
def test_a_role_cop_and_a_gunsmith_are_not_fooled(target, role, gun):
    result = night(
        "mafia",
        f"Ada {target}, Bram role-cop, Cleo gunsmith, Dov mafia",
        "Bram role-check Ada, Cleo gun-check Ada",
    )
    assert result.learned == {"Bram": role, "Cleo": gun}
    assert told(result, "Cleo") == ("Ada has a gun." if gun == "gun" else "Ada has no gun.")


def test_a_swapped_result_names_the_player_who_was_chosen():
    orders = "Bram investigate Gus, Cleo swap Gus other=Ada, Dov track Bram, Esme track Cleo"
    result = night("mafia", "Ada mafia, Bram cop, Cleo bus-driver, Dov tracker, Esme tracker", orders)
    assert (told(result, "Bram"), result.learned["Dov"], result.learned["Esme"]) == (
        "Gus is mafia.",
        "Ada",
        "Ada, Gus",
    )


@pytest.mark.parametrize("order", ["Cleo swap Gus", "Cleo swap Gus other=Gus"])
def test_a_swap_needs_two_players(order):
    assert refused(night("mafia", "Ada mafia, Cleo bus-driver", order)) == ["Cleo"]


@pytest.mark.parametrize(
    ("roles", "orders", "dead"),
    [
        (
            "Bram bus-driver, Cleo roleblocker",
            "Bram swap Dov other=Esme, Cleo block Bram, Ada kill Dov",
            "Dov",
        ),
        ("Bram bus-driver, Cleo roleblocker", "Cleo block Dov, Bram swap Dov other=Ada, Ada kill Gus", ""),
        (
            "Bram bus-driver, Cleo roleblocker, Dov roleblocker",
            "Dov block Bram, Cleo block Gus, Bram swap Gus other=Dov, Ada kill Gus",
            "Dov",
        ),
        ("Bram commuter, Cleo roleblocker", "Cleo block Bram, Bram commute, Ada kill Bram", ""),
        ("Bram hider, Cleo roleblocker", "Bram hide Gus, Cleo block Bram, Ada kill Bram", "Bram"),
        ("Bram hider, Cleo bodyguard", "Bram hide Cleo, Cleo guard Gus, Ada kill Gus", "Bram Cleo"),
        ("Bram hider, Cleo 'weak cop'", "Bram hide Cleo, Cleo investigate Ada", "Cleo"),
        ("Bram pgo, Cleo cop, Dov doctor", "Cleo investigate Bram, Dov protect Cleo", ""),
        ("Bram pgo, Cleo doctor", "Cleo protect Bram, Ada kill Bram", "Ada Cleo"),
        ("Bram pgo, Cleo cop, Dov roleblocker", "Cleo investigate Bram, Dov block Cleo", ""),
        ("Bram lover, Cleo lover commuter", "Cleo commute, Ada kill Bram", "Bram Cleo"),
    ],
)
def test_who_dies(roles, orders, dead):
    assert night("mafia", f"Ada mafia, {roles}", orders).dead == tuple(dead.split())


def test_a_friendly_neighbour_is_known_to_the_target():
    result = night("mafia", "Ada mafia, Bram friendly-neighbour", "Bram befriend Gus")
    assert (result.learned, told(result, "Gus")) == ({"Gus": "Bram"}, "You learn that Bram is with the town.")


def test_a_lover_follows_the_last_mafia_member_by_day():
    result = tally(
        "day 1; Bram Cleo Dov Esme -> Ada", "mafia", 'roles = { Ada = ["mafia", "lover"], Gus = "lover" }'
    )
    assert (result.lynched, result.also_dead) == (("Ada",), ("Gus",))


def test_one_of_each_killer_is_a_draw_and_a_survivor_shares_a_win():
    few = 'players = ["Ada", "Bram", "Cleo"]'
    drawn = night("mafia", "Ada mafia, Bram serial-killer", "Ada kill Cleo", toml=few)
    assert (drawn.draw, drawn.winners) == (True, ())
    won = night("mafia", "Ada mafia, Bram survivor", "Ada kill Cleo", toml=few)
    assert (won.draw, won.winners) == (False, ("Ada", "Bram"))


def test_an_answer_to_an_order_that_is_no_scan_is_an_error():
    with pytest.raises(GameFileError, match='no effect on "track"'):
        game("mafia", "Ada mafia", "", toml='house.roles.godfather.reads.track = "nobody"')


def test_a_driver_who_swaps_themselves_passes_on_the_block():
    orders = "Cleo swap Cleo other=Ada, Bram block Cleo, Ada kill Gus"
    assert night("mafia", "Ada mafia, Bram roleblocker, Cleo bus-driver", orders).dead == ()
