"""Each role of Ne-Gok-Sa. The game starts with a day, so night 0 is mostly idle."""

from functools import partial

import pytest

from support import nights
from support.nights import refused
from support.plays import PLAYERS

night = partial(nights.night, "negoksa")
morning = partial(nights.morning, "negoksa")
PUPPET = "Ada puppet, "
LYNCH = {1: "Finn -> Gus"}
WIN = {1: "Finn -> Ada"}
BOND = 'bonds.Cleo = "Gus"'


def test_the_puppets_vote():
    roles = PUPPET + "Bram puppet, Cleo puppet-sentinel"
    assert night(roles, "Ada paralyze Gus, Cleo paralyse Gus, Bram paralyze Finn").dead == ("Gus",)
    assert night(roles, "Ada paralyze Gus, Bram paralyze Finn").dead == ("Finn",)
    assert night(roles, "Ada paralyze Gus, Bram paralyze Finn, Ada paralyze Dov").dead == ("Dov",)
    assert refused(night(roles, "Ada paralyze Bram")) == ["Ada"]


@pytest.mark.parametrize(("role", "order"), [("charmed", ""), ("zaravi", ""), ("warrior", "Dov pray Gus")])
def test_the_charmed_the_zaravi_and_a_prayer_withstand_every_attack(role, order):
    roles = PUPPET + f"Bram rogue, Cleo reliquary, Dov beatific, Gus {role}"
    assert night(roles, f"Ada paralyze Gus, Bram paralyze Gus, Cleo elixir Gus, {order}").dead == ()


def test_the_beatific_cant_pray_for_himself():
    result = night(PUPPET + "Dov beatific", "Ada paralyze Dov, Dov pray Dov")
    assert (result.dead, refused(result)) == (("Dov",), ["Dov"])


def test_the_empath_reads_the_days_victim_even_if_he_falls():
    roles = PUPPET + "Bram empath, Gus puppet"
    assert night(roles, "", "Ada paralyze Bram", votes=LYNCH).learned == {"Bram": "puppet"}
    assert night(roles, "", "", "", votes=LYNCH).learned == {}


def test_the_herbalist():
    roles = PUPPET + "Bram herbalist, Cleo intuitive"
    assert night(roles, "", "Bram herbs Gus", votes=LYNCH).revived == ("Gus",)
    assert refused(night(roles, "Ada paralyze Gus", "Bram herbs Gus")) == ["Bram"]
    assert night(roles, "Gus drink", "Bram herbs Gus").revived == ("Gus",)
    again = night(
        roles, "", "Bram herbs Gus", "Bram herbs Gus, Cleo intuit Bram", votes=LYNCH | {2: LYNCH[1]}
    )
    assert (refused(again), again.learned) == (["Bram"], {"Cleo": "normal"})


@pytest.mark.parametrize(
    ("role", "answers"),
    [
        ("warrior", ("warrior", "normal", "no-threat")),
        ("warrior lover", ("warrior", "not-normal", "no-threat")),
        ("puppet", ("puppet", "not-normal", "no-threat")),
        ("sympathizer", ("warrior", "not-normal", "no-threat")),
        ("wildcard-visionary", ("warrior", "not-normal", "no-threat")),
        *(
            (role, ("warrior", "not-normal", "threat"))
            for role in ("empath", "reliquary", "visionary", "rogue")
        ),
    ],
)
def test_the_visionary_the_intuitive_and_the_sentinel(role, answers):
    roles = f"Ada visionary, Bram intuitive, Cleo puppet-sentinel, Gus {role}"
    result = night(roles, "Ada vision Gus, Bram intuit Gus, Cleo scrutinize Gus")
    assert tuple(result.learned.values()) == answers


def test_only_the_sentinel_needs_a_target_who_is_awake():
    roles = "Ada visionary, Bram intuitive, Cleo puppet-sentinel"
    result = night(roles, "", "Ada vision Gus, Bram intuit Gus, Cleo scrutinize Gus", votes=LYNCH)
    assert refused(result) == ["Cleo"]


def test_the_lover_shields_the_romantic_while_awake():
    roles = PUPPET + "Bram rogue, Dov romantic, Gus puppet lover"
    assert night(roles, "Ada paralyze Dov").dead == ()
    assert night(roles, "Bram paralyze Dov").dead == ("Dov",)
    assert night(roles, "", "Ada paralyze Dov", votes=LYNCH).dead == ("Dov",)
    assert refused(night("Bram reliquary lover, Dov romantic", "Bram elixir Dov")) == ["Bram"]


def test_the_reliquary_has_each_relic_once_and_one_a_night():
    roles = PUPPET + "Bram reliquary, Cleo puppet-sentinel"
    result = night(roles, "Ada paralyze Gus, Bram crystal, Bram elixir Finn")
    assert (result.dead, refused(result)) == ((), ["Bram"])
    assert night(roles, "Bram crystal", "Bram crystal, Bram elixir Finn").dead == ("Finn",)
    assert (
        night(roles, "Bram crystal", "Bram elixir Finn", "Cleo scrutinize Bram").learned["Cleo"]
        == "no-threat"
    )


def test_the_rogue_strikes_beside_the_puppets():
    assert night(PUPPET + "Bram rogue", "Ada paralyze Gus, Bram paralyze Bram").dead == ("Bram", "Gus")


def test_the_rogue_is_the_puppets_unless_he_declares_in_time():
    roles, loyal = PUPPET + "Bram rogue", "Bram side warriors"
    assert "Bram" not in morning(roles, "", votes=WIN).winners
    assert "Bram" in morning(roles, "", votes=WIN, days={1: loyal}).winners
    assert "Bram" not in morning(roles, "", "", votes={2: WIN[1]}, days={2: loyal}).winners


def test_the_sympathizer_wins_with_the_puppets_and_counts_as_a_warrior():
    roles = PUPPET + "Bram puppet, Cleo sympathizer"
    played = "Ada paralyze Gus", "Ada paralyze Finn", "Ada paralyze Esme"
    assert night(roles, *played[:2]).winners == ()
    assert night(roles, *played).winners == ("Ada", "Bram", "Cleo")


def test_the_vinculum_follows_his_other():
    roles = PUPPET + "Bram beatific, Cleo vinculum, Dov herbalist"
    assert night(roles, "Ada paralyze Gus, Bram pray Cleo", toml=BOND).dead == ("Cleo", "Gus")
    assert night(roles, "Ada paralyze Cleo", toml=BOND).dead == ("Cleo",)
    assert night(roles, "", "Dov herbs Gus", votes=LYNCH, toml=BOND).dead == ("Cleo",)


def test_the_vinculum_is_spared_by_the_end_and_shares_its_outcome():
    result = night("Gus puppet, Cleo vinculum", "", "", votes=LYNCH, toml=BOND)
    assert (result.dead, result.winners) == ((), ("Ada", "Bram", "Dov", "Esme", "Finn"))
    roles = PUPPET + "Bram puppet, Gus puppet, Cleo vinculum"
    assert night(roles, "Ada paralyze Finn", toml=BOND).winners == ("Ada", "Bram", "Cleo", "Gus")


def test_wildcards_read_from_the_false_list():
    roles = PUPPET + "Bram wildcard-empath, Cleo wildcard-visionary, Dov zaravi"
    listed = 'wildcard_puppets = ["Gus"]'
    result = night(roles, "", "Cleo vision Ada", votes=LYNCH, toml=listed)
    assert result.learned == {"Bram": "puppet", "Cleo": "warrior"}
    assert night(roles, "Cleo vision Dov to=Dov").learned == {"Cleo": "puppet"}
    assert night(roles, "Cleo vision Dov", toml=listed).dead == ()


@pytest.mark.parametrize("seed", "abcd")
def test_the_false_list_is_as_long_as_the_true_one(seed):
    roles = PUPPET + "Bram puppet, Cleo wildcard-visionary lover, Dov romantic, Esme wildcard-empath"
    looks = {on: night(roles, f"Cleo vision {on}", toml=f'seed = "{seed}"').learned for on in PLAYERS}
    listed = {on for on, learned in looks.items() if learned == {"Cleo": "puppet"}}
    assert len(listed) == 2
    assert listed <= {"Ada", "Bram", "Finn", "Gus"}


def test_a_vision_fells_the_zaravi_unless_he_is_protected():
    roles = PUPPET + "Bram visionary, Cleo beatific, Gus zaravi"
    assert night(roles, "Bram vision Gus").dead == ("Gus",)
    assert night(roles, "Bram vision Gus, Cleo pray Gus").dead == ()


def test_the_zaravi_wins_alone_or_not_at_all():
    roles = PUPPET + "Bram herbalist, Gus zaravi"
    assert morning(roles, "", votes=WIN).winners == ("Gus",)
    assert len(morning(roles, "", votes=WIN, days={1: "Gus decline"}).winners) == 6
    assert "Gus" not in morning(roles, "", "Bram herbs Gus", votes=LYNCH | {2: WIN[1]}).winners


def test_the_herbs_work_at_dawn():
    roles, bond = PUPPET + "Bram herbalist, Gus vinculum", 'bonds.Gus = "Dov"'
    result = night(roles, "", "Ada paralyze Dov, Bram herbs Gus", votes=LYNCH, toml=bond)
    assert (result.dead, result.revived) == (("Dov",), ("Gus",))
    roles = PUPPET + "Cleo puppet, Bram herbalist"
    late = night(roles, "Ada paralyze Esme", "Ada paralyze Dov, Bram herbs Gus", votes=LYNCH)
    assert (late.winners, late.revived) == (("Ada", "Cleo"), ())
