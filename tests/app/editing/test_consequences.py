"""An edit that would change the past, or who is alive, says so before it is made."""

from functools import partial

import pytest
from msgspec.structs import replace

from support.archives import run
from support.past_nights import DAY_1, DAY_2, GAME, out, write_wolves
from support.plays import write_game
from wolftally import api

UPDATE = f"{DAY_1}; Moth: Gus was lynched. Esme was found dead.<br><b>Day 2</b>; Ada -> Bram"
HUNT_FINN = api.Edit("add", ("night", 1, "orders"), {"by": "Ada", "use": "hunt", "on": "Finn"})


@pytest.fixture
def write(tmp_path):
    return partial(write_wolves, tmp_path)


def refusal(file, *edits):
    before = file.read_bytes()
    with pytest.raises(api.ChangesHistory) as raised:
        api.edit(file, *edits)
    assert file.read_bytes() == before
    return raised.value


@pytest.mark.parametrize(("how", "victim"), [("confirm", "Finn"), ("keep_posted", "Esme")])
def test_a_past_order_is_corrected_with_or_without_what_was_posted(write, how, victim):
    file = write(DAY_2)
    assert refusal(file, HUNT_FINN).changes == (
        "On night 1, Finn would die, where it was Esme.",
        "Finn would be out of the game on day 2.",
        "Esme would be in the game on day 2.",
    )
    api.edit(file, HUNT_FINN, **{how: True})
    assert out(file) == {victim} and api.status(file) and not api.count(file, gm=True).questions


@pytest.mark.parametrize(("how", "questions"), [("confirm", 2), ("keep_posted", 0)])
def test_the_update_stands_either_way_and_keeping_it_answers_the_questions(write, how, questions):
    file = write(UPDATE)
    assert all(line.startswith("You would be asked") for line in refusal(file, HUNT_FINN).changes)
    api.edit(file, HUNT_FINN, **{how: True})
    assert out(file) == {"Esme"} and len(api.count(file, gm=True).questions) == questions


def test_a_past_scan_says_what_its_player_would_have_been_told(write):
    scan = api.Edit("add", ("night", 1, "orders"), {"by": "Bram", "use": "seer-scan", "on": "Ada"})
    error = refusal(write(UPDATE), scan)
    assert not error.can_keep and "Bram was told" in error.changes[0] and "Ada" in error.changes[0]


def test_a_rule_for_the_whole_game_can_keep_the_lynch_that_it_would_undo(write):
    file = write("day 1; Ada -> Esme; Bram -> Finn; day 2; Ada -> Bram", 'house.ties = "all"')
    rule = api.Edit("set", ("house", "ties"), "none")
    assert "On day 1, nobody would be lynched, where it was Esme and Finn." in refusal(file, rule).changes
    api.edit(file, rule, keep_posted=True)
    assert out(file) == {"Esme", "Finn"}


def test_a_ruling_on_an_announced_day_says_how_its_count_would_change(write):
    edit = api.Edit("add", ("day", 1, "rulings"), {"post": 2, "ignore": True})
    assert "Day 1's count would be Gus 6, where it was Gus 7." in refusal(write(UPDATE), edit).changes


def test_an_edit_that_names_the_dead_cannot_also_keep_them(write):
    file = write(DAY_2)
    edit = api.Edit("add", ("day", 2, "dead"), "Finn")
    assert not refusal(file, edit).can_keep
    with pytest.raises(api.WolftallyError, match="can't keep"):
        api.edit(file, edit, keep_posted=True)


def test_a_death_that_would_bring_a_hammer_says_so(tmp_path):
    players = 'players = ["Ada", "Bram", "Cleo", "Dov", "Esme", "Finn"]'
    file = write_game(tmp_path, "day 1; Ada Bram Cleo -> Finn; Dov: Hello", "majority", players)
    death = api.Edit("add", ("day", 1, "deaths"), {"player": "Dov", "post": 5})
    assert refusal(file, death).changes[-1].endswith("day 1 would close, and Finn would be eliminated.")


def test_a_deadline_that_has_passed_already_is_asked_about(write):
    edit = api.Edit("set", ("day", 2, "house", "deadline"), "12:00 GMT")
    assert "the day would close" in refusal(write(DAY_2), edit).changes[-1]


@pytest.mark.parametrize(
    "edit",
    [
        api.Edit("add", ("night", 2, "orders"), {"by": "Ada", "use": "hunt", "on": "Finn"}),
        api.Edit("add", ("subs",), {"out": "Cleo", "in": "Hal", "post": 12}),
        api.Edit("add", ("day", 2, "rulings"), {"post": 11, "ignore": True}),
        api.Edit("set", ("day", 2, "closes"), 11),
        api.Edit("set", ("day", 2, "house", "ties"), "none"),
        api.Edit("set", ("title",), "The Heath"),
    ],
)
def test_an_edit_that_looks_forward_is_simply_made(write, edit):
    file = write(UPDATE)
    before = file.read_text()
    api.edit(file, edit)
    assert file.read_text() != before and out(file) == {"Esme"}


def test_an_answer_that_was_offered_needs_no_second_yes(write):
    file = write(f"{DAY_1}; Moth: There was no kill.<br><b>Day 2</b>")
    api.edit(file, api.count(file, gm=True).questions[0].options[1].edit)
    assert out(file) == {"Esme"}


def test_order_records_nothing_that_changes_a_night_that_may_be_posted(write):
    file = write(DAY_1)
    held = run("order", file, "Ada", "hunt Finn", "--yes")
    assert (
        held.exit_code == 3
        and "Finn would die, where it was Esme" in held.stderr
        and "--night 2" in held.stderr
    )
    assert run("order", file, "Ada", "hunt Finn", "--yes", "--night", 2).exit_code == 0
    assert api.night(file, 1).dead == ("Esme",) and "[night.2]" in file.read_text()
    assert run("order", file, "Ada", "hunt Dov", "--yes", "--confirm").exit_code == 0
    assert api.night(file, 1).dead == ("Dov",)


def test_a_first_order_is_held_if_it_changes_the_deaths_that_may_be_posted(tmp_path):
    file = write_game(tmp_path, DAY_1, "akallabeth", 'roles.Cleo = ["guardian-angel"]\n' + GAME)
    guard = api.Edit("add", ("night", 1, "orders"), {"by": "Cleo", "use": "guard", "on": "Esme"})
    held = refusal(file, guard)
    assert (held.night, held.changes) == (1, ("On night 1, nobody would die, where it was Esme.",))
    api.edit(file, replace(guard, value=guard.value | {"on": "Dov"}))
    assert api.night(file, 1).dead == ("Esme",)


def test_order_corrects_a_past_night_and_keeps_its_deaths(write):
    file = write(DAY_2)
    assert run("order", file, "Ada", "hunt Finn", "--yes", "--night", 1, "--confirm").exit_code == 0
    assert out(file) == {"Esme"} and 'on = "Finn"' in file.read_text()
    assert "too early" in run("order", file, "Ada", "hunt Finn", "--night", 4).stderr
