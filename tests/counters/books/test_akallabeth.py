"""Each role and trait of Akallabêth."""

from functools import partial

import pytest

from support import nights
from support.nights import log, refused, told
from wolftally.errors import GameFileError

night = partial(nights.night, "akallabeth")
morning = partial(nights.morning, "akallabeth")
WOLF = "Ada werewolf, "
PACKS = 'packs = { Ash = ["Ada"], Ice = ["Bram"] }\n'


def test_one_hunt_a_night_whatever_the_packs():
    roles, orders = "Ada werewolf, Bram werewolf", "Ada hunt Finn, Bram hunt Gus"
    assert night(roles, orders, toml=PACKS).dead == ("Gus",)
    result = night(roles, orders, toml=PACKS + 'night.0.hunting = "ash"')
    assert (result.dead, refused(result)) == (("Finn",), ["Bram"])


def test_a_void_hunt_leaves_the_earlier_one():
    result = night("Ada werewolf, Bram werewolf", "Ada hunt Finn, Bram hunt Bram, Cleo hunt Gus")
    assert (result.dead, refused(result)) == (("Finn",), ["Bram", "Cleo"])


@pytest.mark.parametrize(
    ("scanner", "seen"),
    [
        ("seer", {"werewolf", "apprentice"}),
        ("priest", {"cultist", "sorcerer", "apprentice"}),
        ("sorcerer", {"seer", "priest", "apprentice", "cultist"}),
    ],
)
def test_what_each_scanner_sees(scanner, seen):
    for role in ("werewolf", "cultist", "seer", "priest", "sorcerer", "apprentice", "doctor"):
        result = night(f"Bram {scanner}, Gus {role}", f"Bram {scanner}-scan Gus")
        assert result.learned["Bram"] == (role if role in seen else "villager")


@pytest.mark.parametrize(
    ("trait", "use"),
    [("seerish-powers", "seer"), ("priestly-powers", "priest"), ("sorcerous-powers", "sorcerer")],
)
def test_powers_give_one_scan(trait, use):
    roles, scan = f"Bram {trait}, Gus apprentice", f"Bram {use}-scan Gus"
    assert night(roles, scan).learned == {"Bram": "apprentice"}
    assert refused(night(roles, scan, scan)) == ["Bram"]


def test_a_claimed_apprentice_shows_only_to_the_sorcerer():
    roles = "Bram seer, Cleo priest, Dov sorcerer, Gus apprentice"
    result = night(roles, "Bram seer-scan Gus", "Cleo priest-scan Gus, Dov sorcerer-scan Gus")
    assert result.learned == {"Cleo": "villager", "Dov": "apprentice"}


def test_the_first_apprentice_succeeds_a_lynched_master():
    roles = WOLF + "Bram seer, Finn apprentice, Gus apprentice"
    played = "Bram seer-scan Gus", "Bram seer-scan Finn", "Gus seer-scan Ada, Finn seer-scan Ada"
    result = night(roles, *played, votes={2: "Ada -> Bram"})
    assert (result.learned, refused(result)) == ({"Gus": "werewolf"}, ["Finn"])
    assert "now a seer" in told(result, "Gus")


def test_a_scanner_must_survive_the_night_to_claim():
    roles = WOLF + "Bram seer, Cleo priest, Gus apprentice"
    result = night(roles, "Bram seer-scan Gus, Cleo priest-scan Gus, Ada hunt Bram")
    assert "your master is Cleo" in told(result, "Gus")


def test_an_apprentice_claimed_from_the_start():
    roles, bond = WOLF + "Bram seer, Gus apprentice", 'bonds.Gus = "Bram"'
    assert night(roles, "Ada hunt Bram", "Gus seer-scan Ada", toml=bond).learned == {"Gus": "werewolf"}
    with pytest.raises(GameFileError, match=r"bonds\.Gus"):
        night(roles, "", toml='bonds.Gus = "Ada"')


def test_the_guardian_angel():
    roles = WOLF + "Bram guardian-angel, Gus blessed"
    assert night(roles, "Ada hunt Gus, Bram guard Gus", "Ada hunt Gus").dead == ()
    assert night(roles, "Ada hunt Bram, Bram guard Bram").dead == ("Bram",)
    assert refused(night(roles, "Bram guard Finn", "Bram guard Finn")) == ["Bram"]


def test_the_doctor_has_an_even_chance():
    roles, orders = WOLF + "Bram doctor", "Ada hunt Gus, Bram heal Gus"
    assert night(roles, orders + " success=false").dead == ("Gus",)
    assert night(roles, orders + " success=true").silenced == ("Gus",)
    assert 10 < sum(bool(night(roles, orders, toml=f"seed = {n}").dead) for n in range(1, 41)) < 30
    assert night(roles, "Ada hunt Finn, Bram heal Gus success=true").silenced == ()


def test_a_patient_rests_and_then_remembers():
    roles, saved = WOLF + "Bram doctor, Gus seer", "Ada hunt Gus, Bram heal Gus success=true"
    result = night(roles, saved, "Ada hunt Gus, Gus seer-scan Ada")
    assert (result.dead, refused(result), result.learned) == ((), ["Ada", "Gus"], {"Gus": "Ada"})
    assert night(roles, saved, "Ada hunt Bram").dead == ("Bram", "Gus")
    assert night(roles, saved, "", "Ada hunt Bram").dead == ("Bram",)
    assert morning(roles, saved).silenced == ("Gus",)
    assert morning(roles, saved, "").silenced == ()


def test_the_padre_hears_of_wolves_and_assassins():
    roles = WOLF + "Bram padre, Cleo assassin"
    assert night(roles, "Ada hunt Gus, Bram visit Gus").learned == {"Bram": "Ada"}
    assert night(roles, "Cleo assassinate Gus, Bram visit Gus").learned == {"Bram": "Cleo"}
    assert night(roles, "Ada hunt Finn, Bram visit Gus").learned == {}
    assert refused(night(roles, "Bram visit Gus", "Bram visit Gus")) == ["Bram"]


def test_the_assassin_strikes_once_before_guards_and_wolves():
    roles = WOLF + "Bram assassin, Cleo guardian-angel"
    result = night(roles, "Ada hunt Gus, Cleo guard Gus, Bram assassinate Cleo")
    assert (result.dead, "Bram shot Cleo." in result.announcement) == (("Cleo", "Gus"), True)
    assert night(roles, "Ada hunt Gus, Cleo guard Ada, Bram assassinate Ada").dead == ("Ada",)
    assert refused(night(roles, "Bram assassinate Gus", "Bram assassinate Finn")) == ["Bram"]


def test_the_distiller_stops_two_players():
    roles = "Bram distiller seer, Cleo assassin"
    result = night(roles, "Bram seer-scan Gus, Cleo assassinate Gus, Bram distill Cleo")
    assert (result.dead, result.learned) == ((), {})
    assert "rum" in told(result, "Cleo")
    assert "Bram" not in told(result, "Cleo")
    assert night(roles, "Bram distill Cleo").messages == ()
    assert night(roles, "Cleo assassinate Gus, Bram distill Cleo", "Cleo assassinate Gus").dead == ("Gus",)


@pytest.mark.parametrize(("packs", "dead"), [("", ("Gus",)), (PACKS, ())])
def test_rum_stops_only_the_last_wolf_of_a_pack(packs, dead):
    roles = "Ada werewolf, Bram werewolf, Cleo distiller"
    assert night(roles, "Ada hunt Gus, Cleo distill Ada", toml=packs).dead == dead


def test_the_robber_takes_traits_and_demotes():
    roles = WOLF + "Bram robber, Gus seer blessed assassin"
    robbery = night(roles, "Bram rob Gus")
    assert "Gus was robbed in the night." in robbery.announcement
    assert "blessed" not in told(robbery, "Bram")
    result = night(
        roles, "Bram rob Gus", "Ada hunt Bram, Gus seer-scan Ada, Bram assassinate Finn, Bram rob Dov"
    )
    assert (result.dead, refused(result)) == (("Finn",), ["Gus", "Bram"])


def test_a_robbed_wolf_is_a_cultist():
    roles = "Ada werewolf, Dov werewolf, Bram robber, Cleo priest"
    assert night(roles, "Bram rob Ada", "Cleo priest-scan Ada").learned == {"Cleo": "cultist"}


def test_the_vengeful_strikes_only_in_dying():
    roles = WOLF + "Bram guardian-angel, Gus vengeful"
    assert night(roles, "Gus avenge Ada", "Ada hunt Gus").dead == ("Ada", "Gus")
    assert night(roles, "Gus avenge Ada, Ada hunt Gus, Bram guard Gus").dead == ()


def test_the_cursed_turns_and_loses_her_role():
    roles = WOLF + "Gus doctor cursed"
    assert night(roles, "Ada hunt Gus").turned == ("Gus",)
    result = night(roles, "Ada hunt Gus", "Gus hunt Finn, Gus heal Finn")
    assert (result.dead, refused(result)) == (("Finn",), ["Gus"])
    assert night(WOLF + "Gus seer cursed", "Ada hunt Gus").dead == ("Gus",)


def test_the_blessed_survives_once():
    assert night(WOLF + "Gus blessed", "Ada hunt Gus").dead == ()
    assert night(WOLF + "Gus blessed", "Ada hunt Gus", "Ada hunt Gus").dead == ("Gus",)


@pytest.mark.parametrize(
    ("dice", "sensed"),
    [("success=false", "a scan on"), ("success=true", "a seer scan on"), ("to=Bram", "a seer scan by Bram")],
)
def test_the_spiritually_attuned(dice, sensed):
    assert sensed in told(night("Bram seer, Gus spiritually-attuned", f"Bram seer-scan Gus {dice}"), "Gus")


def test_the_witness_has_a_rising_chance():
    roles, watch = WOLF + "Bram witness", "Bram witness success=true, Ada hunt "
    assert "15%" in log(night(roles, watch + "Gus"))
    assert "60%" in log(night(roles, "", "", "", watch + "Gus"))
    assert "30%" in log(night(roles, "", "", watch + "Finn", "", watch + "Gus"))
    assert refused(night(roles, "", watch + "Finn", watch + "Gus")) == ["Bram"]
    assert night(roles, *[""] * 6, "Bram witness, Ada hunt Gus").learned == {"Bram": "Ada"}


def test_a_witness_who_finds_no_kill_keeps_his_try():
    result = night(WOLF + "Bram witness", "", "Bram witness", "Bram witness success=true, Ada hunt Gus")
    assert result.learned == {"Bram": "Ada"}


def test_cultists_and_sorcerers_count_for_parity_and_win():
    assert night(WOLF + "Bram cultist, Cleo sorcerer", "").winners == ()
    assert night(WOLF + "Bram cultist, Cleo sorcerer", "Ada hunt Gus").winners == ("Ada", "Bram", "Cleo")


def test_only_one_pack_can_win():
    roles = "Ada werewolf, Bram werewolf, Cleo cultist, Dov cultist"
    assert night(roles, "Ada hunt Gus", toml=PACKS).winners == ()
    assert night(roles, "Ada hunt Bram", toml=PACKS).winners == ("Ada", "Cleo", "Dov")


def test_the_village_wins_with_its_dead():
    result = morning(WOLF + "Bram cultist", "Ada hunt Gus", votes={1: "Cleo -> Ada"})
    assert result.winners == ("Cleo", "Dov", "Esme", "Finn", "Gus")


def test_without_roles_a_robbed_alderman_cannot_declare_again():
    days = {1: "Ada alderman", 2: "Ada alderman"}
    result = morning("", "", "Bram rob Ada", days=days, votes={2: "Ada -> Gus"})
    assert (result.totals, refused(result)) == ({"Gus": 1}, ["Ada"])


def test_the_vengeful_takes_a_doctor_with_his_patient():
    roles, first = WOLF + "Bram doctor, Cleo vengeful", "Ada hunt Gus, Bram heal Gus success=true"
    assert night(roles, first, "Cleo avenge Bram, Ada hunt Cleo").dead == ("Bram", "Cleo", "Gus")


def test_a_packs_order_outlives_its_lynched_sender():
    lynch = {1: "Cleo -> Ada"}
    assert night(WOLF + "Bram werewolf", "", "Ada hunt Gus", votes=lynch).dead == ("Gus",)
    assert night("", "", "Ada hunt Gus", votes=lynch).dead == ("Gus",)
    assert refused(night(WOLF + "Bram werewolf", "", "", "Ada hunt Gus", votes=lynch)) == ["Ada"]
    result = night(WOLF + "Bram werewolf", "", "Bram hunt Finn, Ada hunt Gus", votes=lynch, toml=PACKS)
    assert (result.dead, refused(result)) == (("Finn",), ["Ada"])


def test_the_log_credits_a_lynched_wolfs_order_to_those_who_went():
    result = night(WOLF + "Bram werewolf", "", "Ada hunt Gus", votes={1: "Cleo -> Ada"})
    assert "Gus falls to Bram's hunt." in [line for step in result.log for line in step.lines]


def test_a_drunk_wolf_stays_at_home():
    roles = WOLF + "Bram werewolf, Cleo distiller, Dov padre"
    assert night(roles, "Bram hunt Gus, Cleo distill Bram, Dov visit Gus").learned == {"Dov": "Ada"}


@pytest.mark.parametrize(("own", "shots"), [("Bram assassinate Dov", 1), ("", 2)])
def test_a_stolen_shot_comes_on_top_of_the_robbers_own(own, shots):
    roles, played = "Bram robber assassin, Cleo assassin", [own, "Bram rob Cleo"]
    tries = [f"Bram assassinate {victim}" for victim in ("Esme", "Finn", "Gus")]
    assert sum(len(night(roles, *played, *tries[:n]).dead) for n in (1, 2, 3)) == shots
