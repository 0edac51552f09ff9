"""Books that a GM has changed, under [house] or in a file of his own."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import convert

from support.nights import log, morning, night, refused, told
from support.plays import replay
from wolftally.app.loading.rule_books import shipped_rule_sets
from wolftally.data.book import Ability, EffectName, Role
from wolftally.data.ruleset import RuleSet
from wolftally.data.storage.archive.old_rules import upgraded
from wolftally.errors import GameFileError

KILLERS = {
    "akallabeth": ("werewolf", "hunt"),
    "winter-king": ("werewolf", "hunt"),
    "werewolf-lite": ("werewolf", "hunt"),
    "negoksa": ("puppet", "paralyze"),
    "tf2": ("mafia", "kill"),
    "mafia": ("mafia", "kill"),
}
WOLF = "Ada werewolf, "


def house(*lines):
    return "\n".join(f"house.{line}" for line in lines)


def new(effect, phase="night", more=""):
    return house(f'abilities.trick = {{ phase = "{phase}", effect = "{effect}"{more} }}')


@pytest.mark.parametrize("book", KILLERS)
@pytest.mark.parametrize(
    ("effect", "order", "dead"),
    [
        ("kill", "Ada", ("Ada", "Gus")),
        ("protect", "Gus", ()),
        ("block", "Ada", ()),
        ("redirect", "Ada to=Dov", ("Dov",)),
        ("deflect", "Gus to=Dov", ("Dov",)),
        ("delay", "Ada", ()),
        ("manual", "Gus", ("Gus",)),
    ],
)
def test_a_new_ability_meets_any_books_kill(book, effect, order, dead):
    role, use = KILLERS[book]
    result = night(book, f"Ada {role}", f"Ada {use} Gus, Bram trick {order}", toml=new(effect))
    assert result.dead == dead
    assert any("yours to resolve" in warning for warning in result.warnings) == (effect == "manual")


@pytest.mark.parametrize("book", KILLERS)
@pytest.mark.parametrize("effect", ["inspect", "track", "watch"])
def test_a_new_way_to_learn(book, effect):
    role, use = KILLERS[book]
    on, answer = {"inspect": ("Ada", role), "track": ("Ada", "Gus"), "watch": ("Gus", "Ada")}[effect]
    toml = new(effect, more=', learns = "roles"' * (effect == "inspect"))
    assert night(book, f"Ada {role}", f"Ada {use} Gus, Bram trick {on}", toml=toml).learned == {
        "Bram": answer
    }


@pytest.mark.parametrize(
    ("change", "orders", "dead"),
    [
        ("heal.chance = 1", "Bram heal Gus", ()),
        ("heal.chance = 0", "Bram heal Gus", ("Gus",)),
        ("guard.chance = 0.5", "Cleo guard Gus success=false", ("Gus",)),
        ("hunt.chance = 0", "", ()),
        ('guard.roles = ["Gil-galad"]', "Bram guard Gus", ()),
        ('guard.roles = ["villager"]', "Finn guard Gus", ()),
        ('guard.effect = "kill"', "Cleo guard Finn", ("Finn", "Gus")),
        ('guard.effect = "block"', "Cleo guard Ada", ()),
        ('hunt.effect = "manual"', "", ()),
    ],
)
def test_one_field_of_an_ability(change, orders, dead):
    roles = WOLF + "Bram doctor, Cleo guardian-angel"
    assert (
        night("akallabeth", roles, f"Ada hunt Gus, {orders}", toml=house(f"abilities.{change}")).dead == dead
    )


def test_more_uses_keep_the_trait_until_the_last():
    shots, toml = [f"Bram shoot {on}" for on in ("Esme", "Finn", "Gus")], house("abilities.shoot.uses = 2")
    dead = [night("winter-king", "Bram Marksman", *shots[:n], toml=toml).dead for n in (1, 2, 3)]
    assert dead == [("Esme",), ("Finn",), ()]


def test_the_uses_of_a_shared_ability_are_the_packs():
    played, toml = ("Ada hunt Gus", "Bram hunt Finn"), house("abilities.hunt.uses = 1")
    assert refused(night("akallabeth", WOLF + "Bram werewolf", *played, toml=toml)) == ["Bram"]


def test_packs_can_take_turns():
    toml = 'packs = { Ash = ["Ada"], Ice = ["Bram"] }\n' + house("packs_take_turns = true")
    roles, played = WOLF + "Bram werewolf", ("Ada hunt Gus, Bram hunt Dov", "Bram hunt Esme, Ada hunt Finn")
    assert [night("akallabeth", roles, *played[:n], toml=toml).dead for n in (1, 2)] == [("Gus",), ("Esme",)]


@pytest.mark.parametrize(
    "toml",
    [
        house('roles.werewolf.title = "Vampire"'),
        house('roles.vampire.counts_as = "werewolf"'),
    ],
)
def test_a_renamed_wolf_hunts_scans_and_wins_as_one(toml):
    roles = "Ada vampire, Bram vampire, Cleo vampire, Dov seer"
    result = night("akallabeth", roles, "Ada hunt Gus, Dov seer-scan Ada", toml=toml)
    assert (result.learned, result.winners) == ({"Dov": "werewolf"}, ("Ada", "Bram", "Cleo"))
    assert ("Vampire" in told(result, "Dov")) == ("title" in toml)


def test_a_new_role_has_its_own_readings_and_hide():
    toml = house(
        'roles.alpha = { counts_as = "werewolf", reads.seer-scan = "villager", attacked = "survive" }'
    )
    orders = "Bram seer-scan Ada, Bram assassinate Ada"
    result = night("akallabeth", "Ada alpha, Bram seer assassin", orders, toml=toml)
    assert (result.learned, result.dead) == ({"Bram": "villager"}, ())


def test_a_jester_wins_by_the_lynch():
    toml = house('teams.fools.wins = "lynched"', 'roles.jester.team = "fools"')
    assert morning("werewolf-lite", WOLF + "Gus jester", "", votes={1: "Ada -> Gus"}, toml=toml).winners == (
        "Gus",
    )


def test_a_conversion_recruits_into_the_givers_calling():
    result = night("werewolf-lite", WOLF, "Ada trick Gus", "Gus hunt Finn", toml=new("convert"))
    assert result.dead == ("Finn",)


def test_a_night_order_can_change_the_next_day():
    more = {"votes": {1: "Gus Finn -> Ada"}}
    assert morning("mafia", "", "Bram trick Gus", toml=new("silence"), **more).totals == {"Ada": 1}
    assert morning("mafia", "", "Bram trick Gus", toml=new("vote-power"), **more).totals == {"Ada": 3}


def test_a_day_kill_comes_before_the_count():
    more = {
        "days": {1: "Bram trick Gus"},
        "votes": {1: "Ada Finn -> Gus; Gus Cleo -> Dov; Esme -> Ada; Dov -> Ada"},
    }
    result = morning("plurality", "", "", toml=new("kill", "day"), **more)
    assert (result.also_dead, result.lynched, result.missed) == (("Gus",), ("Ada",), {"Bram": 1})


def test_a_day_order_can_scan_or_wait_for_the_night():
    days = {1: "Bram trick Ada"}
    assert night("mafia", "Ada mafia", "", "", days=days, toml=new("inspect", "day")).learned == {
        "Bram": "mafia"
    }
    assert night("mafia", "Ada mafia", "", "Ada kill Gus", days=days, toml=new("block", "day")).dead == ()
    assert "yours to resolve" in log(night("mafia", "", "", "", days=days, toml=new("manual", "day")))


@pytest.mark.parametrize(("change", "total"), [("amount = 3", 3), ("chance = 0", 1)])
def test_a_day_ability_changes_too(change, total):
    more = {"days": {1: "Ada alderman"}, "votes": {1: "Ada -> Gus"}}
    assert morning("akallabeth", "", "", toml=house(f"abilities.alderman.{change}"), **more).totals == {
        "Gus": total
    }


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ('abilities.wave = { phase = "night" }', "wave.*no effect"),
        ("abilities.hael.chance = 1", "hael.*no effect"),
        ('abilities.wave = { phase = "night", effect = "tickle" }', "wave.effect.*tickle"),
        ('abilities.wave = { phase = "night", effect = "secret-vote" }', "no effect at night"),
        ('abilities.wave = { phase = "night", effect = "kill", target = "none" }', "needs a player"),
        ('abilities.wave = { phase = "night", script = "tf2" }', "no shipped book has Python"),
        ("abilities.heal.chance = 75", "from 0 to 1"),
        ("abilities.heal.uses = -1", "below 0"),
        ('abilities.heal.roles = ["docter"]', 'Did you mean "doctor"'),
        ('abilities.heal.sees = ["werewolf"]', "heal.sees.*no effect"),
        ('abilities.heal.target = "dead"', "nothing to the dead"),
        ('abilities.heal.step = "Dusk"', "no step"),
        ('abilities.alderman.step = "Doctor"', "no effect on a day order"),
        ("roles.doctor.chance = 0.5", "no effect without attacked"),
        ('roles.imp.team = "imps"', "no team"),
        ('roles = { imp.counts_as = "elf", elf.counts_as = "imp" }', "leads back"),
        ('teams.imps.wins = "parity"', "no role is on it"),
    ],
)
def test_what_would_have_no_effect_is_an_error(line, words):
    with pytest.raises(GameFileError, match=words):
        replay("", "akallabeth", house(line))


def test_a_file_of_ones_own_may_take_a_books_night(tmp_path):
    (path := tmp_path / "ours.toml").write_text('night = "akallabeth"\nabilities.hunt = { phase = "night" }')
    assert night(path.as_posix(), WOLF, "Ada hunt Gus").dead == ("Gus",)
    assert night("akallabeth", WOLF, "Ada hunt Gus", toml=house('night = "none"')).dead == ()


def test_an_old_archives_rule_set_keeps_its_limits_and_gains_the_effects():
    abilities = {
        "heal": {"phase": "night", "roles": ["doctor"]},
        "hunt": {"phase": "night", "roles": ["vampire"]},
        "sasha": {"phase": "day"},
        "wave": {"phase": "night", "roles": ["nobody"]},
    }
    stored = {
        "name": "ours",
        "title": "",
        "night": "akallabeth",
        "roles": ["vampire"],
        "abilities": abilities,
    }
    rules = convert(upgraded(stored), RuleSet)
    assert [rules.abilities[use].effect[0] for use in abilities] == ["protect", "kill", "backlash", "manual"]
    assert rules.abilities["heal"].same_target_twice_running
    assert (rules.roles["vampire"].counts_as, rules.final_totals) == ("werewolf", "true")


@pytest.mark.parametrize("book", shipped_rule_sets())
def test_every_shipped_role_is_described(book):
    rules = replay("", book).game.rules
    assert all(role.description for role in rules.roles.values())
    assert all(team.goal for team in rules.teams.values())


VALUES = ["true", "false", "0", "2", "0.5", "[]", "{}", '""', *(f'"{word}"' for word in EffectName.__args__)]
VALUES += [
    f'"{word}"' for word in ("day", "night", "none", "text", "dead", "living", "self", "everyone", "last")
]


@settings(max_examples=150)
@given(st.data())
def test_any_change_to_a_book_plays_or_is_refused_in_words(data):
    book = data.draw(st.sampled_from(sorted(KILLERS)))
    rules, (role, kill) = replay("", book).game.rules, KILLERS[book]
    use = data.draw(st.sampled_from(sorted(rules.abilities)))
    places = [
        f"abilities.{use}.{key}" for key in (*Ability.__struct_fields__, *["effect"] * 30, *["phase"] * 5)
    ]
    places += [f"roles.{role}.{key}" for key in Role.__struct_fields__]
    line = f"{data.draw(st.sampled_from(places))} = {data.draw(st.sampled_from(VALUES))}"
    roles = f"Ada {role}, Bram {' '.join(rules.abilities[use].roles[:1])}"
    orders = f"Ada {kill} Gus, Bram {use} Ada"
    try:
        toml = f"seed = 1\nnight.1.no_order = ['{kill}']\n{house(line)}"
        result = night(book, roles, orders, orders, days={1: orders}, toml=toml)
        assert result.announcement or result.warnings
    except GameFileError as error:
        assert "game.toml" in str(error)


def test_a_scan_with_its_optional_target_left_out_does_nothing():
    toml = house("abilities.investigate.optional_target = true")
    assert night("mafia", "Ada mafia, Bram cop", "Bram investigate", toml=toml).learned == {}
