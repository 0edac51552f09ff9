"""Each ability of TF2 that acts at night. Ada is a mafia Heavy unless a test says otherwise."""

from functools import partial

import pytest

from support import nights
from support.nights import refused, told

night = partial(nights.night, "tf2")
morning = partial(nights.morning, "tf2")
MAFIA = "Ada mafia heavy, "
MEDIC = MAFIA + "Bram medic, "
SPY = MAFIA + "Bram spy, Cleo pyro, Dov soldier, Esme blu engineer, Finn red medic"
DISGUISE = 'Bram disguise-kit "RED Medic"'
ENGINEER = MAFIA + "Bram red engineer, Cleo demoman, Dov medic"
GUEST = {1: "Bram advanced-base Gus"}


def test_the_faction_has_one_kill_beside_its_abilities():
    result = night(MAFIA + "Bram mafia demoman", "Ada kill Gus, Bram kill Finn, Bram grenade-launcher Dov")
    assert (result.dead, refused(result)) == (("Finn",), [])


def test_the_medi_gun_stops_one_kill_and_betrays_a_town_medic():
    orders = "Ada kill Gus, Bram medi-gun Gus"
    result = night(MEDIC, orders)
    assert (result.dead, result.learned) == ((), {"Ada": "Bram"})
    assert night(MAFIA + "Bram medic mafia", orders).learned == {}
    assert refused(night(MEDIC + "Gus medic", orders)) == ["Bram"]
    assert night(MEDIC + "Cleo sniper", "Cleo sniper-rifle Gus", orders).dead == ("Gus",)


def test_the_vaccinator_fails_under_a_second_harm():
    orders = "Ada kill Gus, Bram vaccinator Gus"
    assert night(MEDIC + "Cleo demoman", orders).dead == ()
    assert night(MEDIC + "Cleo demoman", orders + ", Cleo stickybomb Gus").dead == ("Gus",)


@pytest.mark.parametrize("charge", ["Bram übercharge Gus", "Bram medi-gun Gus, Bram ubercharge"])
def test_the_ubercharge_needs_a_full_meter_and_stops_everything(charge):
    fill = "Bram medi-gun Gus", "Bram vaccinator Gus"
    for victim in ("Bram", "Gus"):
        result = night(MEDIC, *fill, f"{charge}, Ada kill {victim}, Ada crit-canteen")
        assert (result.dead, result.learned) == ((), {})
    assert refused(night(MEDIC, fill[1], charge)) == ["Bram"]
    assert refused(night(MEDIC, *fill, charge, charge)) == ["Bram"]


@pytest.mark.parametrize(
    ("role", "use", "again"),
    [
        ("medic", "solemn-vow", ["Bram"]),
        ("sniper", "sydney-sleeper", ["Bram"]),
        ("demoman", "grenade-launcher", []),
    ],
)
def test_blocks_and_their_cooldowns(role, use, again):
    roles, orders = MAFIA + f"Bram {role}", f"Ada kill Gus, Bram {use} Ada"
    assert night(roles, orders).dead == ()
    assert refused(night(roles, orders, orders)) == again


def test_a_blocked_blocker_blocks_nobody():
    roles = MEDIC + "Cleo demoman"
    assert night(roles, "Ada kill Gus, Bram solemn-vow Ada, Cleo grenade-launcher Bram").dead == ("Gus",)


def test_the_launchers_watch():
    roles, orders = MAFIA + "Bram soldier, Cleo demoman", "Ada kill Gus, Cleo stickybomb Gus, Bram "
    assert night(roles, orders + "rocket-launcher Gus").learned == {"Bram": "Ada, Cleo"}
    assert night(roles, orders + "liberty-launcher Gus").learned == {"Bram": "Cleo"}
    assert morning(roles, orders + "liberty-launcher Gus").totals == {}


def test_a_blocked_rocket_jump_costs_no_vote_and_ends_the_run():
    jump = "Bram rocket-launcher Gus"
    assert morning("", jump, jump + ", Cleo grenade-launcher Bram", votes={1: "Ada Gus -> Finn"}).totals == {}
    votes = {1: "Ada Gus -> Finn"}
    assert morning("", jump, jump + ", Cleo grenade-launcher Bram", jump, votes=votes).totals == {"Bram": 1}


@pytest.mark.parametrize(("role", "use"), [("soldier", "liberty-launcher"), ("scout", "fast-running")])
def test_mafia_lookouts_learn_class_and_colour(role, use):
    assert "blu pyro" in told(night(f"Bram {role} mafia, Gus blu pyro", f"Bram {use} Gus"), "Bram")
    assert "pyro" not in told(night(f"Bram {role}, Gus blu pyro", f"Bram {use} Gus"), "Bram")


def test_disciplinary_action():
    roles, whip = MEDIC + "Cleo soldier, Dov demoman", "Cleo disciplinary-action Ada"
    assert night(roles, f"Ada kill Gus, Dov grenade-launcher Ada, Bram medi-gun Gus, {whip}").dead == ("Gus",)
    assert refused(night(roles, whip, whip)) == ["Cleo"]


def test_the_flamethrower():
    assert night(MAFIA + "Bram pyro", "Ada kill Gus, Bram flamethrower Ada to=Dov").dead == ("Dov",)
    for seed in range(1, 9):
        roles = "Ada mafia, Bram pyro mafia, Cleo mafia"
        (dead,) = night(roles, "Ada kill Gus, Bram flamethrower Ada", toml=f"seed = {seed}").dead
        assert dead not in ("Ada", "Bram", "Cleo")


def test_the_air_blast():
    roles, orders = MAFIA + "Bram pyro", "Ada kill Gus, Bram air-blast Gus to="
    assert night(roles, orders + "Ada").dead == ("Ada",)
    assert refused(night(roles, orders + "Gus")) == ["Bram"]


def test_a_redirect_moves_an_effect_on_the_vote():
    orders = "Bram sydney-sleeper Gus, Cleo flamethrower Bram to=Dov"
    assert morning("", orders, votes={1: "Gus -> Ada; Dov -> Finn"}).totals == {"Ada": 1}


@pytest.mark.parametrize(
    ("side", "voters", "dead"),
    [("town", "", ("Gus",)), ("town", "Ada", ()), ("mafia", "Ada", ("Gus",)), ("mafia", "Ada Gus", ())],
)
def test_votes_spoil_a_snipers_aim(side, voters, dead):
    votes = "Cleo Dov Esme -> Finn" + f"; {voters} -> Bram" * bool(voters)
    assert night(f"Bram sniper {side}", "Bram sniper-rifle Gus", "", votes={1: votes}).dead == dead


def test_the_night_says_that_a_blocked_sniper_still_aims():
    result = night("Bram sniper, Cleo demoman", "Bram sniper-rifle Gus", "Cleo grenade-launcher Bram")
    assert any("Bram can't fire tonight, and still aims at Gus." in step.lines for step in result.log)


def test_a_blocked_sniper_stays_aimed_and_a_kill_exposes_him():
    roles, aim = "Bram sniper, Cleo demoman", "Bram sniper-rifle Gus"
    assert night(roles, aim, "Cleo grenade-launcher Bram").dead == ()
    assert night(roles, aim, "Cleo grenade-launcher Bram", "").dead == ("Gus",)
    assert refused(night(roles, aim, "", "Bram sniper-rifle Finn")) == ["Bram"]
    assert refused(night(roles, aim, "", "", "Bram sniper-rifle Finn")) == []


def test_the_sandvich():
    roles, meal = MAFIA + "Bram heavy, Cleo mafia, Dov sniper", "Bram sandvich, Ada kill Bram"
    assert night(roles, meal).dead == ()
    assert night(roles, meal, meal).dead == ("Bram",)
    assert night(roles, "", "Ada kill Bram", days={1: "Bram sandvich"}).dead == ()
    assert refused(night(roles, "Bram sandvich Gus")) == ["Bram"]
    assert night(roles, "Dov sniper-rifle Cleo", "Ada sandvich Cleo").dead == ()


def test_stickybombs_block_on_the_night_of_the_blast():
    roles, blast = MAFIA + "Bram demoman", {1: "Bram detonate"}
    assert night(roles, "Bram stickybomb-launcher Ada", "Ada kill Gus").dead == ("Gus",)
    assert night(roles, "Bram stickybomb Ada", "Ada kill Gus", days=blast).dead == ()
    assert night(roles, "Bram stickybomb Ada", "", "Ada kill Gus", days=blast).dead == ("Gus",)
    assert refused(morning(roles, "", days=blast)) == ["Bram"]


def test_the_eyelander():
    assert 'A Demoman shouts: "Boom"' in night("Bram demoman", "Bram eyelander text=Boom").announcement
    assert refused(night("Bram demoman", "Bram eyelander Gus")) == ["Bram"]
    roles, block = "Bram demoman mafia, Cleo demoman", ", Cleo grenade-launcher Bram"
    played = "Bram eyelander Gus", "Bram kill Finn" + block, "Bram kill Esme" + block
    assert [night(roles, *played[:n]).dead for n in (1, 2, 3)] == [("Gus",), ("Finn",), ()]


def test_a_scout_who_sees_nothing_dies_of_two_harms():
    roles = MAFIA + "Bram scout, Cleo demoman, Dov demoman"
    orders = "Bram fast-running Ada, Cleo stickybomb Bram"
    assert night(roles, orders).dead == ()
    assert night(roles, orders + ", Dov stickybomb Bram").dead == ("Bram",)
    result = night(roles, orders + ", Dov stickybomb Bram, Ada kill Gus")
    assert (result.dead, result.learned) == (("Gus",), {"Bram": "Gus"})


def test_a_double_jump_dodges_one_kill():
    assert night(MAFIA + "Bram scout", "", "Ada kill Bram", days={1: "Bram double-jump"}).dead == ()


def test_the_bat_delays_a_kill_past_the_next_count():
    roles, orders = MAFIA + "Bram scout, Gus demoman", "Ada kill Gus, Bram baseball-bat Ada"
    assert night(roles, orders).dead == ()
    assert morning(roles, orders, votes={1: "Gus -> Finn"}).lynched == ("Finn",)
    result = night(roles, orders, "Gus grenade-launcher Ada")
    assert (result.dead, refused(result)) == (("Gus",), ["Gus"])


def test_the_bat_delays_votes_and_news():
    roles = MAFIA + "Bram scout, Cleo soldier"
    orders = "Cleo rocket-launcher Gus, Ada kill Gus, Bram baseball-bat Cleo"
    assert (night(roles, orders).learned, night(roles, orders, "").learned) == ({}, {"Cleo": "Ada"})
    assert (morning(roles, orders).totals, morning(roles, orders, "").totals) == ({}, {"Cleo": 1})


def test_a_base_is_announced_by_colour_and_holds_one_of_each():
    result = night(ENGINEER, "Bram sentry", "Bram dispenser", "Bram advanced-base sentry")
    assert (result.announcement[-1], refused(result)) == ("The RED base has: sentry, dispenser.", ["Bram"])


def test_the_sentry_guards_only_an_ally():
    assert night(ENGINEER, "Bram sentry", "Ada kill Gus", days=GUEST).dead == ()
    assert night(ENGINEER + ", Gus mafia", "Bram sentry", "Ada kill Gus", days=GUEST).dead == ("Gus",)
    assert night(ENGINEER, "Bram sentry", "Ada kill Bram", days=GUEST).dead == ("Bram",)


def test_the_dispenser_must_stand():
    more = {"days": GUEST, "votes": {1: "Gus -> Finn"}}
    assert morning(ENGINEER, "Bram dispenser", **more).totals == {"Finn": 2}
    assert morning(ENGINEER, "Bram sentry", **more).totals == {"Finn": 1}


def test_the_teleporter_speeds_the_next_night_action():
    roles, days = ENGINEER + ", Gus medic", GUEST
    orders = "Ada kill Finn, Gus medi-gun Finn, Cleo grenade-launcher Gus"
    assert night(roles, "Bram teleporter", "", "", orders, days=days).dead == ()
    assert night(roles, "Bram teleporter", "", orders, orders, days=days).dead == ("Finn",)


def test_a_guest_is_idle_and_cant_come_twice_running():
    assert refused(night(ENGINEER, "", "Ada kill Gus", days={1: "Bram dispenser Ada"})) == ["Ada"]
    assert refused(morning(ENGINEER, "", "", days=GUEST | {2: "Bram dispenser Gus"})) == ["Bram"]


def test_a_guest_is_drawn_from_those_who_asked():
    votes, asked = {1: "Gus Esme -> Finn"}, {1: "Gus enter Bram, Esme enter Bram"}
    assert morning(ENGINEER, "Bram dispenser", days=asked, votes=votes, toml="seed = 1").totals == {"Finn": 3}
    assert refused(morning(ENGINEER, "Bram dispenser", days=asked, votes=votes)) == ["Gus", "Esme"]


@pytest.mark.parametrize("crossfire", ["Cleo grenade-launcher Bram", "Ada kill Bram, Dov medi-gun Bram"])
def test_crossfire_takes_the_oldest_building(crossfire):
    played = "Bram sentry", "Bram dispenser", crossfire
    assert night(ENGINEER, *played).announcement[-1].endswith("has: dispenser.")
    mafia = ENGINEER.replace("engineer", "engineer mafia")
    assert night(mafia, *played).announcement[-1].endswith("has: sentry, dispenser.")
    assert night(mafia, *played, crossfire).announcement[-1].endswith("has: dispenser.")


def test_the_knife_and_the_check_need_a_disguise():
    assert refused(night(SPY, "Bram butterfly-knife Gus")) == ["Bram"]
    assert refused(morning(SPY, "", days={1: "Bram check Esme"})) == ["Bram"]
    assert refused(night(SPY, 'Bram disguise-kit "blu medic"')) == ["Bram"]
    result = night(SPY, DISGUISE, "Bram butterfly-knife Gus", days={1: "Bram check Esme"})
    assert (result.dead, result.learned) == (("Gus",), {"Bram": "blu engineer"})


@pytest.mark.parametrize(
    ("side", "trouble", "votes", "blown"),
    [
        ("town", "", "", False),
        ("town", "Dov liberty-launcher Bram", "", True),
        ("town", "", "Cleo -> Bram", True),
        ("town", "", "Dov -> Bram", False),
        ("mafia", "", "Cleo -> Bram", False),
        ("mafia", "Dov liberty-launcher Bram", "Cleo -> Bram", True),
    ],
)
def test_what_blows_a_cover(side, trouble, votes, blown):
    roles, day = SPY.replace("spy", f"spy {side}"), {1: f"Ada Gus -> No Lynch; {votes}"}
    assert bool(refused(night(roles, DISGUISE, trouble, "Bram butterfly-knife Gus", votes=day))) == blown


def test_a_spy_must_leave_his_model_alone():
    result = night(SPY, DISGUISE, "Bram butterfly-knife Gus", days={1: "Bram check Finn"})
    assert refused(result) == ["Bram"]


def test_a_spy_lies_low_after_a_kill():
    killed = DISGUISE, "Bram butterfly-knife Gus, Dov liberty-launcher Bram"
    assert night(SPY, *killed).dead == ("Gus",)
    assert refused(night(SPY, *killed, DISGUISE)) == ["Bram"]
    assert refused(night(SPY, *killed, "", DISGUISE)) == []


def test_the_sapper():
    sapped = DISGUISE + ", Esme dispenser", "Bram electro-sapper Esme"
    assert "The BLU base is being sapped." in night(SPY, *sapped).announcement
    assert morning(SPY, *sapped, days={2: "Esme dispenser Gus"}, votes={2: "Gus -> Ada"}).totals == {"Ada": 1}
    assert "base" not in " ".join(night(SPY, *sapped, "").announcement)
    assert "The BLU base has: dispenser." in night(SPY, *sapped, "", votes={2: "Gus -> Bram"}).announcement


def test_the_crit_canteen_has_a_second_dose_for_the_last_of_the_mafia():
    played = [f"Ada crit-canteen {on}, Bram medi-gun {on}" for on in ("Gus", "Finn", "Esme")]
    assert [night(MEDIC, *played[:n]).dead for n in (1, 2, 3)] == [("Gus",), ("Finn",), ()]
    assert refused(night(MEDIC + "Cleo mafia", *played[:2])) == ["Ada"]


def test_the_last_of_the_mafia_has_one_more_canteen():
    roles = MAFIA + "Bram scout, Cleo demoman, Dov sniper"
    assert night(roles, "Ada cloak-canteen, Ada kill Gus, Bram fast-running Ada").learned == {
        "Bram": "nobody"
    }
    assert night(roles, "Ada teleport-canteen, Ada kill Gus, Cleo grenade-launcher Ada").dead == ("Gus",)
    assert night(roles, "Dov sniper-rifle Ada", "Ada uber-canteen").dead == ()
    assert refused(night(roles, "Ada cloak-canteen", "Ada uber-canteen")) == ["Ada"]
    assert refused(night(roles + ", Gus mafia", "Ada cloak-canteen")) == ["Ada"]


def test_the_mafia_win_at_half_and_the_town_without_them():
    assert night(MAFIA + "Bram mafia, Cleo mafia", "Ada kill Gus").winners == ("Ada", "Bram", "Cleo")
    assert len(morning(MAFIA, "", votes={1: "Gus -> Ada"}).winners) == 6


def test_a_sandvich_eaten_by_day_stops_a_delayed_kill():
    roles, first = "Ada spy mafia, Bram scout, Gus heavy", "Ada kill Gus, Bram baseball-bat Ada"
    assert night(roles, first, "").dead == ("Gus",)
    assert night(roles, first, "", days={1: "Gus sandvich"}).dead == ()


@pytest.mark.parametrize("turn", ["Bram flamethrower Cleo to=Dov", "Bram air-blast Ada to=Dov"])
def test_a_pyro_turns_a_block_even_onto_another_blocker(turn):
    roles = MAFIA + "Bram pyro, Cleo demoman, Dov demoman"
    orders = f"Ada kill Gus, Dov grenade-launcher Gus, Cleo grenade-launcher Ada, {turn}"
    result = night(roles, orders)
    assert (result.dead, "blocked" in told(result, "Dov")) == (("Gus",), True)


def test_a_block_stops_a_whip_unless_they_form_a_circle():
    roles = MAFIA + "Bram soldier, Cleo demoman, Dov demoman"
    whip = "Ada kill Gus, Bram disciplinary-action Ada, Cleo grenade-launcher Ada"
    assert night(roles, whip + ", Dov grenade-launcher Bram").dead == ()
    circle = "Ada grenade-launcher Bram, " + whip
    assert night(roles.replace("heavy", "demoman"), circle).dead == ("Gus",)


def test_a_delayed_kill_stays_critical():
    roles, orders = MAFIA + "Bram scout, Gus heavy", "Ada crit-canteen Gus, Bram baseball-bat Ada"
    assert night(roles, orders, "", days={1: "Gus sandvich"}).dead == ("Gus",)


def test_an_engineer_chooses_among_those_who_asked():
    days, votes = {1: "Gus enter Bram, Bram advanced-base Esme"}, {1: "Gus -> Finn; Esme -> Ada"}
    result = morning(ENGINEER, "Bram dispenser", days=days, votes=votes)
    assert (result.totals, refused(result)) == ({"Finn": 2, "Ada": 1}, ["Bram"])


def test_a_spy_in_disguise_is_seen_as_his_model():
    played = DISGUISE + ", Gus disguise-kit Esme", ""
    assert night(SPY + ", Gus red spy", *played, days={1: "Gus check Bram"}).learned == {"Gus": "red medic"}
