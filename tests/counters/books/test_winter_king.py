"""Each role and trait of the Court of the Winter King."""

from functools import partial

import pytest

from support import nights
from support.nights import log, refused, tables

night = partial(nights.night, "winter-king")
WOLF = "Ada werewolf, "
CHIEF = "Cleo security-chief, "
PACKS = 'packs = { Ash = ["Ada"], Ice = ["Bram"] }\n'


def test_custody_keeps_orders_off_a_player():
    roles = WOLF + CHIEF + "Dov hunter, Esme seerish-powers"
    tries = "Ada hunt Gus, Dov shoot Gus, Esme seer-scan Gus"
    result = night(roles, tries + ", Cleo arrest Gus")
    assert (result.dead, result.learned) == ((), {})
    again = night(roles, tries + ", Cleo arrest Gus", "Dov shoot Gus, Esme seer-scan Ada, Cleo arrest Gus")
    assert (again.dead, again.learned, refused(again)) == (("Gus",), {"Esme": "werewolf"}, ["Cleo"])


@pytest.mark.parametrize(("role", "use"), [("werewolf", "hunt"), ("hunter", "shoot")])
def test_a_prisoner_can_only_strike_at_his_jailer(role, use):
    assert night(CHIEF + f"Ada {role}", f"Cleo arrest Ada, Ada {use} Gus").dead == ()
    assert night(CHIEF + f"Ada {role}", f"Cleo arrest Ada, Ada {use} Cleo").dead == ("Cleo",)


def test_a_pack_hunts_without_its_prisoner():
    roles = WOLF + CHIEF + "Bram werewolf, Dov padre"
    assert night(roles, "Cleo arrest Ada, Bram hunt Gus, Dov visit Gus").learned == {"Dov": "Bram"}
    for prey in ("Gus", "Cleo"):
        assert night(roles, f"Cleo arrest Ada, Ada hunt {prey}").dead == ()
    assert night(roles, "Cleo arrest Ada, Bram hunt Finn, Ada hunt Gus").dead == ("Finn",)


def test_the_distiller():
    roles = WOLF + CHIEF + "Dov distiller seerish-powers"
    assert night(roles, "Ada hunt Gus, Cleo arrest Gus, Dov distill Cleo").dead == ("Gus",)
    assert night(roles, "Ada hunt Gus, Dov distill Ada, Cleo arrest Dov").dead == ("Gus",)
    result = night(roles, "Ada hunt Gus, Dov distill Ada, Dov seer-scan Ada")
    assert (result.dead, result.learned) == ((), {"Dov": "werewolf"})
    assert refused(night(roles, "Dov distill Ada", "Dov distill Ada")) == ["Dov"]


@pytest.mark.parametrize(("first", "dead"), [("true", ()), ("false", ("Dov",))])
def test_a_coin_settles_chief_against_distiller(first, dead):
    orders = f"Cleo arrest Dov success={first}, Dov distill Cleo, Ada hunt Dov"
    assert night(WOLF + CHIEF + "Dov distiller", orders).dead == dead


def test_the_hunter_shoots_once_and_is_named():
    roles = WOLF + "Bram hunter, Cleo hunter, Gus blessed"
    assert night(roles, "Bram shoot Gus").announcement == ("Gus died in the night.", "Bram shot Gus.")
    assert night(roles, "Bram shoot Ada, Ada hunt Bram").dead == ("Ada",)
    assert refused(night(roles, "Bram shoot Gus", "Bram shoot Finn")) == ["Bram"]
    assert night(roles, "Bram shoot Cleo, Cleo shoot Bram success=true").dead == ("Bram",)
    assert night(roles, "Bram shoot Gus, Cleo shoot Gus", "Cleo shoot Finn").dead == ("Finn",)


@pytest.mark.parametrize(
    ("trait", "use", "answers"),
    [
        ("seerish-powers", "seer-scan", ("werewolf", "villager")),
        ("sorcerous-powers", "sorcerer-scan", ("villager", "cultist")),
    ],
)
def test_powers_give_one_scan(trait, use, answers):
    roles = WOLF + f"Bram cultist, Gus {trait}"
    assert tuple(night(roles, f"Gus {use} {on}").learned["Gus"] for on in ("Ada", "Bram")) == answers
    assert refused(night(roles, f"Gus {use} Ada", f"Gus {use} Bram")) == ["Gus"]


def test_each_layer_of_protection_stops_one_hunt():
    roles = WOLF + CHIEF + "Bram werewolf, Dov doctor, Gus blessed"
    both = PACKS + 'night.0.hunting = ["Ash", "Ice"]'
    assert night(roles, "Cleo arrest Gus, Ada hunt Gus, Bram hunt Gus", "Ada hunt Gus", toml=both).dead == (
        "Gus",
    )
    assert night(roles, "Dov heal Gus success=true, Ada hunt Gus").silenced == ()
    assert night(roles, "Dov heal Gus success=true, Ada hunt Gus, Bram hunt Gus", toml=both).silenced == (
        "Gus",
    )


@pytest.mark.parametrize(("blessing", "turned"), [("true", ()), ("false", ("Gus",))])
def test_a_coin_settles_blessed_against_cursed(blessing, turned):
    assert night(WOLF + "Gus blessed cursed", f"Ada hunt Gus success={blessing}").turned == turned


def test_the_cursed_joins_the_pack_that_hunted():
    result = night(WOLF + "Bram werewolf, Gus cursed", "Bram hunt Gus", toml=PACKS)
    assert [message.to for message in result.messages] == ["Bram", "Gus"]


def test_a_patient_can_be_hunted_and_dies_with_the_doctor():
    roles, saved = WOLF + "Bram doctor, Cleo hunter", "Ada hunt Gus, Bram heal Gus success=true"
    assert night(roles, saved, "Ada hunt Gus").dead == ("Gus",)
    assert night(roles, saved, "Cleo shoot Bram").dead == ("Bram", "Gus")
    assert night(roles, saved, "").learned == {"Gus": "Ada"}


def test_one_eye_open():
    roles = WOLF + "Bram werewolf, Gus one-eye-open"
    assert night(roles, "Ada hunt Gus success=false").dead == ("Gus",)
    assert night(roles, "Ada hunt Gus success=true to=Bram").dead == ("Bram", "Gus")
    assert night(WOLF + "Gus one-eye-open", "Ada hunt Gus success=true").dead == ("Ada", "Gus")


def test_the_padre_hears_only_of_wolves():
    roles = WOLF + "Bram werewolf, Cleo padre, Dov hunter"
    assert night(roles, "Ada hunt Gus, Cleo visit Gus to=Bram").learned == {"Cleo": "Bram"}
    assert night(roles, "Dov shoot Gus, Cleo visit Gus").learned == {}


def test_one_use_of_padreous_powers_works_in_a_night():
    roles = WOLF + "Bram padreous-powers, Cleo padreous-powers"
    first = "Ada hunt Gus, Bram visit Gus, Cleo visit Gus success=true"
    assert night(roles, first).learned == {"Cleo": "Ada"}
    result = night(roles, first, "Ada hunt Finn, Bram visit Finn, Cleo visit Finn")
    assert (result.learned, refused(result)) == ({"Bram": "Ada"}, ["Cleo"])


def test_the_witness_starts_at_a_tenth_and_starts_again():
    roles, watch = WOLF + "Bram witness", "Bram witness success=false, Ada hunt "
    assert "10%" in log(night(roles, watch + "Gus"))
    assert "30%" in log(night(roles, "", "", watch + "Gus"))
    assert "10%" in log(night(roles, "", "", "Bram witness", watch + "Gus"))
    assert night(roles, "Bram witness success=true, Ada hunt Gus").learned == {"Bram": "Ada"}


@pytest.mark.parametrize(
    ("mission", "facts"),
    [
        ("Ada", "Ada went to: Gus"),
        ('"track Dov"', "Dov went to: Finn"),
        ('"Dov\'s house"', "herbs and medicine, books"),
        ('"Investigate Finn"', "Callers: Dov"),
        ('"the Tavern"', "At the tavern: Dov."),
    ],
)
def test_the_spy(mission, facts):
    result = night(WOLF + "Bram spy, Dov doctor", f"Bram spy {mission}, Ada hunt Gus, Dov heal Finn")
    assert facts in log(result)


def test_a_spy_needs_somewhere_to_go():
    assert refused(night("Bram spy", "Bram spy moon")) == ["Bram"]


def test_standing_orders_fill_in_and_give_way():
    standing = "night.0.standing = " + tables("Ada hunt Gus, Ada hunt Finn")
    roles = WOLF + "Bram werewolf"
    assert night(roles, "", toml=standing).dead == ("Gus",)
    assert night(roles, "", "", toml=standing).dead == ("Finn",)
    assert night(roles, "Bram hunt Dov", toml=standing).dead == ("Dov",)
    assert night(roles, "", "", toml=f"{standing}\nnight.1.standing = {tables('Ada hunt')}").dead == ()


def test_a_cultist_counts_only_when_attached():
    roles, packs = WOLF + "Bram werewolf, Cleo cultist", 'packs.Ash = ["Ada", "Bram"]'
    assert night(roles, "Ada hunt Gus").winners == ("Ada", "Bram", "Cleo")
    assert night(roles, "Ada hunt Gus", toml=packs).winners == ()
    assert night(roles, "Ada hunt Gus", "Ada hunt Finn", "Ada hunt Esme", toml=packs).winners == (
        "Ada",
        "Bram",
    )
    assert night(roles, "Ada hunt Gus, Cleo join Ada", toml=packs).winners == ("Ada", "Bram", "Cleo")
    by_day = nights.morning("winter-king", roles, "Ada hunt Gus", days={1: "Cleo join Ada"}, toml=packs)
    assert by_day.winners == ("Ada", "Bram", "Cleo")


def test_a_cultist_changes_pack_only_when_its_wolves_are_dead():
    roles, packs = WOLF + "Bram werewolf, Cleo cultist", 'packs = { Ash = ["Ada", "Cleo"], Ice = ["Bram"] }'
    assert refused(night(roles, "Cleo join Bram", toml=packs)) == ["Cleo"]
    assert refused(night(roles, "Bram hunt Ada", "Cleo join Bram", toml=packs)) == []


def test_a_patient_whom_a_second_hunt_kills_is_not_announced_as_wounded():
    toml = 'packs = { Ash = ["Ada"], Ice = ["Bram"] }\nnight.0.hunting = ["Ash", "Ice"]'
    orders = "Ada hunt Gus, Bram hunt Gus, Cleo heal Gus success=true"
    result = night("Ada werewolf, Bram werewolf, Cleo doctor", orders, toml=toml)
    assert result.announcement == ("Gus died in the night.",)


def test_a_blessing_and_a_curse_are_one_layer():
    both, roles = PACKS + 'night.0.hunting = ["Ash", "Ice"]', WOLF + "Bram werewolf, Gus cursed blessed"
    result = night(roles, "Ada hunt Gus success=true, Bram hunt Gus", toml=both)
    assert (result.dead, result.turned) == (("Gus",), ())


def test_a_lynched_wolfs_order_is_still_the_last():
    result = night(WOLF + "Bram werewolf", "", "Ada hunt Finn, Bram hunt Gus", votes={1: "Cleo -> Bram"})
    assert result.dead == ("Gus",)
