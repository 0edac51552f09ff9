"""Words that may change how the day is decided change nothing, and the GM is asked for the result."""

import pytest
from msgspec.structs import replace

from support.plays import facts_from, flagged, tally
from wolftally.counters.gm.questions import answered
from wolftally.counters.replay import Replay

VOTES = "Ada Bram Cleo -> Gus; Dov Esme -> Finn"
COUNT = "Vote count<br>Gus (3): Ada, Bram, Cleo<br>Finn (2): Dov, Esme<br>Not voting: Finn, Gus"
RULINGS = [
    "There will be no lynch today.",
    "Given the mess I made, I'm cancelling the lynch.",
    "Nobody will be lynched today.",
    "Nobody is lynched today.",
    "Because of the forum outage, today will end without a lynch.",
    "Gus is immune today.",
    "Ada's vote doesn't count today.",
    "Today is a double lynch.",
    "Ada meant Finn there, so I am counting it as Finn.",
]


def asked(counted):
    return [each.reason for each in (*counted.doubts, *counted.questions) if "a ruling" in each.reason]


@pytest.mark.parametrize("words", RULINGS)
def test_a_ruling_is_asked_about_though_a_tally_follows_it(words):
    counted = tally(f"day 1; Moth: Sorry I was away. {words}; {VOTES}; Moth: {COUNT}; night 1")
    assert len(asked(counted)) == 1 and words in asked(counted)[0]


@pytest.mark.parametrize(
    "script",
    [
        f"day 1; {VOTES}; Moth: {COUNT}<br>Mod note: Gus is immune today.",
        f"Moth: Welcome.; Moth: <b>Day 1</b><br>Gus is immune today.; {VOTES}",
    ],
)
def test_a_ruling_beside_a_tally_or_an_opening_is_put_to_the_gm_alone(script):
    assert (len(asked(tally(script))), flagged(tally(script, gm=False))) == (1, [])


@pytest.mark.parametrize(
    "words",
    [
        "If it is a tie, there will be no lynch.",
        "You may vote for no lynch.",
        "Claiming a role so as not to get lynched is allowed.",
    ],
)
def test_a_standing_rule_does_not_hold_up_the_result(words):
    assert tally(f"day 1; Moth: {words}; {VOTES}; night 1").status == "final"


@pytest.mark.parametrize("words", ["Please keep it civil, folks.", f"{COUNT}<br>With 7 alive, it takes 4."])
def test_chat_and_a_plain_tally_are_not_asked_about(words):
    assert asked(tally(f"day 1; {VOTES}; Moth: {words}")) == []


def test_a_note_under_each_tally_is_asked_about_once():
    noted = f"Moth: {COUNT}<br>Gus is immune today."
    assert len(asked(tally(f"day 1; {VOTES}; {noted}; {noted}"))) == 1


@pytest.mark.parametrize(("words", "lynched"), [("No lynch today.", ()), ("Keep it civil.", ("Gus",))])
def test_an_unattended_count_gives_no_result_after_a_likely_ruling(words, lynched):
    facts = facts_from(f"day 1; Moth: {words}; {VOTES}; Finn -> Gus", "majority")
    assert Replay(facts).tallies(unattended=True)[0].lynched == lynched


def test_words_about_a_late_voter_are_asked_about():
    words = "Sorry, fell asleep. Finn's vote was only seconds late and I'll allow it. Update soon."
    counted = tally(f"day 1; {VOTES}; Finn -> Ada; Moth: {words}", "plurality", "day.1.closes = 6")
    assert len(asked(counted)) == 1


@pytest.mark.parametrize(("victim", "status"), [("Finn", "needs-ruling"), ("Gus", "final")])
def test_a_closing_post_that_names_only_the_runner_up_is_asked_about(victim, status):
    words = f"{victim} swings from the yardarm. He was the last wolf.<br><b>The village wins!</b>"
    assert tally(f"day 1; {VOTES}; Moth: {words}").status == status


@pytest.mark.parametrize(("more", "questions"), [("", 1), ("Finn -> Gus; ", 0)])
def test_the_gms_word_of_a_hammer_is_asked_about_if_the_count_has_none(more, questions):
    words = "Yep, that post was the hammer. Stop posting please, flip coming."
    assert len(asked(tally(f"day 1; {VOTES}; {more}Moth: {words}; night 1", "majority"))) == questions


@pytest.mark.parametrize(("last_vote", "questions"), [("Gus -> Finn", 1), ("Finn -> Gus", 0)])
def test_words_about_ties_are_asked_about_if_the_day_ends_in_one(last_vote, questions):
    words = "Reminder: in a tie I will flip a coin rather than hang everybody."
    assert len(asked(tally(f"day 1; Moth: {words}; {VOTES}; {last_vote}", "winter-king"))) == questions


def test_the_answers_give_each_likely_result():
    facts = facts_from(f"day 1; Moth: Today is a double lynch.; {VOTES}; night 1", "plurality")
    assert Replay(facts).tally(1).status == "needs-ruling"
    games = (answered(facts.game, each.edit) for each in Replay(facts).tally(1).doubts[0].options)
    days = [Replay(replace(facts, game=game)).tally(1) for game in games]
    assert [day.lynched for day in days] == [("Gus",), (), ("Gus",), ("Finn",), ("Finn", "Gus")]
    assert {day.status for day in days} == {"final"}


def test_the_gms_own_result_settles_the_question():
    counted = tally(f"day 1; Moth: Finn is immune today.; {VOTES}; Moth: Gus is lynched.; night 1")
    assert (counted.status, asked(counted)) == ("final", [])


def after_answer(facts, label):
    counted = Replay(facts).tally(gm=True)
    options = (option for each in (*counted.doubts, *counted.questions) for option in each.options)
    edit = next(option.edit for option in options if option.label == label)
    return Replay(replace(facts, game=answered(facts.game, edit))).tally(gm=True)


def test_a_vote_of_a_player_whom_the_ruling_names_can_be_made_void():
    facts = facts_from(f"day 1; {VOTES}; Finn -> Finn; Moth: Ada's vote doesn't count today.; night 1")
    counted = after_answer(facts, "Ada's vote in #2 is void")
    assert [(wagon.target, wagon.total) for wagon in counted.wagons] == [("Finn", 3), ("Gus", 2)]


def test_a_late_vote_can_be_allowed():
    script = f"day 1; {VOTES}; Gus -> Finn; Moth: Gus was only seconds late and I'll allow it."
    counted = after_answer(facts_from(script, toml="day.1.closes = 6"), "Gus's late vote for Finn counts")
    assert {(wagon.target, wagon.total) for wagon in counted.wagons} == {("Finn", 3), ("Gus", 3)}


def test_a_missed_vote_can_be_excused():
    facts = facts_from(
        f"day 1; {VOTES}; Moth: Finn gets no penalty for missing the vote today.", "winter-king"
    )
    assert after_answer(facts, "Finn is excused from voting today").absent == ("Finn",)


@pytest.mark.parametrize(
    ("words", "questions"),
    [("Tomorrow is a double lynch.", 1), ("Finn is immune on day 2.", 1), ("Finn is immune today.", 0)],
)
def test_a_ruling_for_the_next_day_is_asked_about_on_that_day(words, questions):
    script = f"day 1; {VOTES}; Moth: Gus is lynched.; night 1; Moth: {words}; day 2; Ada Bram -> Finn"
    assert len(asked(tally(script))) == questions
