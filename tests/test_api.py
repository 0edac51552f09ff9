"""The Python interface gives the command's results, with their warnings."""

from support.plays import write_game
from wolftally import api

HUNT = 'roles.Gus = ["werewolf"]\nnight.1.orders = [{ by = "Gus", use = "hunt", on = "Esme" }]'


def test_a_night_after_a_day_in_doubt_is_provisional(tmp_path):
    night = api.night(write_game(tmp_path, "day 1; Ada* -> Bram; night 1", "akallabeth", HUNT), 1)
    assert night.dead == ("Esme",) and night.provisional and "needs a ruling" in night.warnings[0]


def test_check_takes_the_text_of_a_draft(tmp_path):
    game = write_game(tmp_path, "day 1; Ada Cleo -> Bram")
    assert api.check(game, draft="Bram (2): Ada, Cleo").agrees
    (tally,) = api.check(game, draft="Bram (1): Ada").tallies
    assert [(difference.voter, difference.counted) for difference in tally.differences] == [("Cleo", "Bram")]


def test_explain_picks_out_a_post(tmp_path):
    (day,) = api.explain(write_game(tmp_path, "day 1; Ada -> Bram; Ada -> Dov"), post=2).days
    assert [(attempt.target, attempt.fate) for attempt in day.attempts] == [("Bram", "replaced")]


def test_what_was_assumed_comes_with_the_result(tmp_path):
    write_game(tmp_path, "day 1; Ada -> Bram; Bram -> Ada")
    assert any("The GM: Moth" in warning for warning in api.count(tmp_path / "posts.jsonl").warnings)


def test_a_voter_who_is_not_on_the_roster_is_pointed_out_once(tmp_path):
    (warning,) = api.count(write_game(tmp_path, "day 1; Hana Hana -> Ada")).warnings
    assert "#2" in warning and 'in = "Hana"' in warning
