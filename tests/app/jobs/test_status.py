import pytest
from click.testing import CliRunner

from support.nights import game, night
from support.plays import write_game
from wolftally import api
from wolftally.app.jobs.status import read_status
from wolftally.cli import main

ROLES = "Ada werewolf, Bram werewolf brutal, Cleo doctor, Dov assassin, Esme seer"


def seats(sheet):
    return {seat.player: seat for seat in sheet.seats}


def test_the_sheet():
    first = "Ada hunt Gus, Cleo heal Finn, Dov assassinate Finn"
    votes = {1: "Cleo Dov -> Bram"}
    sheet = read_status(
        game(
            "akallabeth",
            ROLES,
            first,
            "Esme seer-scan Gus",
            votes=votes,
            toml="house.brutal_at_random = false",
        )
    )
    by = seats(sheet)
    assert [(owed.use, owed.players) for owed in sheet.owed] == [("hunt", ("Ada",))]
    assert {name: seat.to_come for name, seat in by.items() if seat.to_come} == {
        "Ada": ("hunt",),
        "Cleo": ("heal",),
        "Esme": ("seer-scan",),
    }
    assert (by["Dov"].spent, by["Dov"].usable, by["Gus"].fate) == (("Assassin",), (), "hunt, night 0")
    assert by["Cleo"].usable[0].targets == ("Ada", "Dov", "Esme") and by["Ada"].missed == 1
    assert [usable.use for usable in by["Bram"].usable] == ["brutal", "hunt"]
    assert [given.stands for given in by["Esme"].given] == [False] and len(sheet.refused) == 1
    assert [(race.side, race.deaths_to_go) for race in sheet.races] == [("the village", 1), ("the wolves", 2)]


def test_a_forbidden_repeat_target():
    (heal,) = seats(read_status(game("akallabeth", ROLES, "Cleo heal Finn", "")))["Cleo"].usable
    assert heal.not_again == ("Finn",) and "Finn" not in heal.targets


def test_a_scan_by_day_is_answered_while_the_day_is_open(tmp_path):
    toml = """house.abilities.peek = { phase = "day", effect = "inspect", roles = ["cop"] }
    roles = { Ada = ["mafia"], Bram = ["cop"] }
    day.1.orders = [{ by = "bram", use = "peek", on = "Ada" }]"""
    path = write_game(tmp_path, "day 1", "mafia", toml)
    assert "To Bram: Ada is mafia." in CliRunner().invoke(main, ["status", str(path)]).stdout
    sheet = api.status(path)
    api.edit(path, seats(sheet)["Bram"].given[0].undo, sheet.owed[0].none_came)
    assert (sheet.day_open, api.status(path).results, api.status(path).owed) == (True, (), ())


def test_before_day_1(tmp_path):
    sheet = api.status(write_game(tmp_path, "Moth: Soon.", "akallabeth", 'roles.Ada = ["werewolf"]'))
    assert (sheet.cycle, sheet.owed[0].none_came) == (0, api.Edit("add", ("night", 0, "no_order"), "Ada"))


@pytest.mark.parametrize(
    ("rules", "roles", "order"),
    [
        ("mafia", "Ada mafia, Bram godfather", "Ada kill Gus"),
        ("mafia", "", "Ada kill Gus"),
        ("tf2", "Ada mafia spy, Bram mafia scout", "Ada kill Gus"),
        ("tf2", "Ada mafia demoman, Bram mafia scout", "Ada eyelander Gus"),
    ],
)
def test_a_teams_kill_outlives_its_lynched_sender(rules, roles, order):
    result = night(rules, roles, "", order, votes={1: "Cleo Dov Esme Finn -> Ada"})
    assert (result.dead, result.flags) == (("Gus",), ())


def test_the_teammate_who_takes_the_kill_over_is_seen_and_can_be_blocked():
    roles, votes = "Ada mafia, Bram mafia, Cleo watcher, Dov roleblocker", {1: "Cleo Dov Esme Finn -> Ada"}
    assert night("mafia", roles, "", "Ada kill Gus, Cleo watch Gus", votes=votes).learned == {"Cleo": "Bram"}
    assert not night("mafia", roles, "", "Ada kill Gus, Dov block Bram", votes=votes).dead
    assert not night("mafia", "Ada serial-killer, Bram mafia", "", "Ada kill Gus", votes=votes).dead


@pytest.mark.parametrize(("passes", "owed"), [("Cleo", 1), ("Bram", 0), ("hunt", 0)])
def test_only_one_who_could_hunt_can_pass_on_it(passes, owed):
    roles, toml = "Ada werewolf, Bram werewolf, Cleo cultist", f'night.1.no_order = ["{passes}"]'
    assert len(read_status(game("akallabeth", roles, "", "", toml=toml)).owed) == owed


def test_each_death_by_day_has_its_own_cause(tmp_path):
    toml = """roles = { Ada = "mafia", Bram = "vigilante", Cleo = "lover", Esme = "lover" }
    house.abilities.shoot.phase = "day"
    day.1.orders = [{ by = "Bram", use = "shoot", on = "Esme" }]"""
    file = write_game(tmp_path, "day 1; Ada Bram Cleo Dov -> Gus; night 1", rules="mafia", toml=toml)
    fates = {seat.player: seat.fate for seat in api.status(file).seats if seat.fate}
    assert fates == {"Cleo": "bond, day 1", "Esme": "shoot, day 1", "Gus": "lynch, day 1"}
