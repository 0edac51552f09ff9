"""A player whom the GM removes and then replaces leaves a living seat behind."""

import pytest

from support.plays import replay
from wolftally.app.jobs.removed_players import said_to_be_out

REMOVED = "Moth: <b>Gus has been removed for inactivity.</b>"
FILED = 'subs = [{{ out = "Gus", in = "Rue", post = {} }}]'


@pytest.mark.parametrize(
    ("handover", "toml"), [("Moth: <b>Rue replaces Gus.</b>", ""), ("Rue: Hello", FILED.format(5))]
)
def test_the_substitute_of_a_removed_player_votes(handover, toml):
    tally = replay(
        f"day 1; Ada -> Bram; {REMOVED}; Cleo -> Bram; {handover}; Rue -> Bram", "plurality", toml
    ).tally()
    assert "Rue" in tally.living and tally.totals == {"Bram": 3}


def test_a_substitute_does_not_bring_back_a_player_who_was_killed():
    script = (
        "day 1; Ada -> Bram; night 1; Moth: <b>Gus was killed in the night.</b>; day 2; Ada -> Cleo; Rue: Hi"
    )
    assert not {"Gus", "Rue"} & set(replay(script, "plurality", FILED.format(7)).tally().living)


def test_the_newcomer_can_be_removed_in_turn():
    script = "day 1; Moth: <b>Rue replaces Gus.</b>; Rue -> Bram; Moth: <b>Rue has been modkilled.</b>"
    assert not {"Gus", "Rue"} & set(replay(script, "plurality", "").tally().living)


@pytest.mark.parametrize(
    "words",
    ["Gus was removed for inactivity. <b>Rue replaces Gus.</b>", "Gus has had to leave us. Welcome, Rue!"],
)
def test_why_a_player_left_at_night_says_nothing_of_their_substitute(words):
    assert not said_to_be_out(
        replay(f"day 1; Ada -> Bram; night 1; Moth: {words}", "mafia", FILED.format(3)), 1
    )


@pytest.mark.parametrize(
    ("answer", "plays"), [("", False), ('day.2.revived = ["Rue"]', True), ('day.2.dead = ["Rue"]', False)]
)
def test_a_substitute_on_a_later_day_changes_no_closed_day_and_is_a_question(answer, plays):
    script = f"day 1; Ada -> Bram; {REMOVED}; Cleo -> Bram; night 1; day 2; Moth: <b>Rue replaces Gus.</b>"
    game = replay(f"{script}; Rue -> Ada; night 2", "plurality", answer)
    assert game.tally(1).status == "final" and "Gus" not in game.tally(1).living
    assert ("Rue" in game.tally(2).living, game.tally(2).status) == (
        plays,
        "final" if answer else "needs-ruling",
    )


def test_a_leavers_name_stands_for_the_seat_once_the_substitute_is_announced():
    script = "day 1; Moth: <b>Rue replaces Gus.</b>; Rue -> Bram; Moth: <b>Gus has been modkilled.</b>"
    assert "Rue" not in replay(script, "plurality", "").tally().living


@pytest.mark.parametrize("gap", ["3. <s>Cleo</s>", "3."])
def test_a_gap_in_a_numbered_list_of_the_living_does_not_end_it(gap):
    alive = f"Alive:<br>1. Ada<br>2. Bram<br>{gap}<br>4. Dov<br>5. Esme<br>6. Finn<br>7. Gus"
    tally = replay(f"day 1; Ada -> Cleo; Moth: <b>Day 2</b><br>{alive}; Ada -> Gus", "plurality", "").tally()
    assert tally.living == ("Ada", "Bram", "Dov", "Esme", "Finn", "Gus")


def test_votes_for_a_player_whom_a_list_lacks_hold_up_the_result():
    opening = "Moth: <b>Day 2</b><br>Alive: Ada, Bram, Dov, Esme, Finn"
    script = f"day 1; Ada -> Cleo; {opening}; Ada -> Gus; Bram -> Gus; Dov -> Gus; Esme -> Ada; night 2"
    assert replay(script, "plurality", "").tally().status == "needs-ruling"


def test_a_name_in_the_dusk_post_is_no_removal():
    dusk = "Moth: That is the hammer, from Ada. Bram is eliminated.<br><b>Night 1</b>"
    assert "Ada" not in said_to_be_out(replay(f"day 1; Ada -> Bram; {dusk}", "mafia", ""), 1)
