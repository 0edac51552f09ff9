"""The roles of `mafia`, and those of `werewolf-lite`."""

from functools import partial

import pytest

from support import nights
from support.nights import refused

night = partial(nights.night, "mafia")
GOON = "Ada mafia, "


@pytest.mark.parametrize(
    ("roles", "answer"),
    [
        ("mafia", "mafia"),
        ("godfather", "town"),
        ("miller", "mafia"),
        ("serial-killer", "town"),
        ("mason", "town"),
    ],
)
def test_the_cop(roles, answer):
    assert night(f"Bram cop, Gus {roles}", "Bram investigate Gus").learned == {"Bram": answer}


def test_the_mafia_share_a_kill_and_the_serial_killer_has_his_own():
    roles = GOON + "Bram godfather, Cleo serial-killer"
    assert night(roles, "Ada kill Gus, Cleo kill Bram, Bram kill Finn").dead == ("Bram", "Finn")


@pytest.mark.parametrize(
    ("role", "order", "one_kill", "two_kills"),
    [
        ("doctor", "protect", (), ("Gus",)),
        ("jailkeeper", "jail", (), ()),
        ("bodyguard", "guard", ("Bram",), ("Bram", "Gus")),
    ],
)
def test_protection(role, order, one_kill, two_kills):
    roles, orders = GOON + f"Bram {role}, Cleo vigilante", f"Ada kill Gus, Bram {order} Gus"
    assert night(roles, orders).dead == one_kill
    assert night(roles, orders + ", Cleo shoot Gus").dead == two_kills


def test_a_doctor_spares_a_bodyguard():
    roles, orders = GOON + "Bram bodyguard, Cleo doctor", "Ada kill Gus, Bram guard Gus, Cleo protect "
    assert night(roles, orders + "Gus").dead == night(roles, orders + "Bram").dead == ()


def test_the_bulletproof_outlasts_every_kill():
    orders = "Ada kill Gus, Bram shoot Gus"
    assert night(GOON + "Bram vigilante, Gus bulletproof", orders, orders).dead == ()


def test_blocks_resolve_by_what_depends_on_what():
    roles = GOON + "Bram roleblocker, Cleo roleblocker, Dov jailkeeper"
    assert night(roles, "Ada kill Gus, Bram block Ada").dead == ()
    assert night(roles, "Ada kill Gus, Bram block Ada, Cleo block Bram").dead == ("Gus",)
    assert night(roles, "Ada kill Gus, Bram block Ada, Cleo block Bram, Dov jail Cleo").dead == ()
    assert night(roles, "Ada kill Gus, Dov jail Gus, Cleo block Dov").dead == ("Gus",)


def test_a_circle_is_settled_before_what_hangs_on_it():
    roles = GOON + "Bram roleblocker jailkeeper, Cleo roleblocker"
    assert night(roles, "Ada kill Gus, Bram jail Ada, Cleo block Bram, Bram block Cleo").dead == ("Gus",)


def test_the_tracker_and_the_watcher():
    roles = GOON + "Bram tracker, Cleo watcher, Dov doctor, Esme roleblocker"
    orders = "Ada kill Gus, Dov protect Gus, Bram track Ada, Cleo watch Gus"
    assert night(roles, orders).learned == {"Bram": "Gus", "Cleo": "Ada, Dov"}
    assert night(roles, orders + ", Esme block Ada").learned == {"Bram": "nobody", "Cleo": "Dov"}
    assert night(roles, orders + ", Esme block Bram").learned["Bram"] == "no-result"


def test_no_side_wins_while_a_rival_killer_lives():
    roles, players = GOON + "Bram mafia, Cleo serial-killer", 'players = ["Ada", "Bram", "Cleo", "Dov"]'
    assert night(roles, "", toml=players).winners == ()
    assert night(roles, "Ada kill Cleo", toml=players).winners == ("Ada", "Bram")
    assert night(GOON + "Cleo serial-killer", "Ada kill Dov, Cleo kill Ada", toml=players).winners == (
        "Cleo",
    )


def test_werewolf_lite():
    roles, orders = "Ada werewolf, Bram werewolf, Cleo seer", "Ada hunt Cleo, Cleo scan Bram, Dov hunt Ada"
    result = nights.night("werewolf-lite", roles, orders)
    assert (result.dead, result.learned, refused(result)) == (("Cleo",), {"Cleo": "werewolf"}, ["Dov"])


def test_the_nights_steps_call_an_order_by_its_noun():
    result = night(GOON + "Bram vigilante, Cleo doctor", "", "Bram shoot Gus, Cleo protect Finn")
    lines = {line for step in result.log for line in step.lines}
    assert {"Gus falls to Bram's shot.", "Cleo's protection covers Finn."} <= lines
