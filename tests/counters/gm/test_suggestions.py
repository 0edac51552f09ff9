"""A line that is no set form changes nothing until the thread bears it out, and never vanishes."""

from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from support.plays import facts_from, flagged, tally
from wolftally.counters.gm.questions import answered
from wolftally.counters.replay import Replay

FIRST = "day 1; Ada Bram Cleo -> Gus; Dov Esme -> Finn"
TWO_LATE = "@21:00 Finn Gus -> Finn"  # winter-king's first deadline is on Friday 2 May at 20:00


def result(*arguments, **keywords):
    counted = tally(*arguments, **keywords)
    return counted.status, counted.lynched


def outcomes(script, rules="plurality"):
    """Return whom day 1 lynches once each answer to its one question is in the game file."""
    facts = facts_from(script, rules)
    (doubt,) = Replay(facts).tally(1, gm=True).doubts
    games = (answered(facts.game, option.edit) for option in doubt.options)
    settled = [Replay(replace(facts, game=game)).tally(1) for game in games]
    assert {each.status for each in settled} == {"final"}
    return [each.lynched for each in settled]


@pytest.mark.parametrize(
    "words",
    [
        "The count will be 3 hours late, and the deadline is unchanged.",
        "You all get one more day.",
        "My rent is due on 4 May, 12:00 GMT.",
        "The quiz is on again. The deadline is 9 May, 20:00 GMT.",
        "The deadline is extended by 3 hours.; Moth: Never mind.",
    ],
)
def test_a_suggested_deadline_is_asked_about_and_not_followed(words):
    assert result(f"{FIRST}; Moth: {words}; {TWO_LATE}", "winter-king") == ("needs-ruling", ("Gus",))


def test_each_answer_about_a_deadline_settles_the_day():
    script = f"{FIRST}; Moth: You all get one more day.; {TWO_LATE}; night 1"
    assert outcomes(script, "winter-king") == [("Gus",), ("Finn",)]


def test_a_suggested_deadline_with_no_late_vote_needs_no_ruling():
    script = f"{FIRST}; Moth: My rent is due on 4 May, 12:00 GMT.; @21:00 Ada: Goodnight."
    assert result(script, "winter-king") == ("final", ("Gus",))


@pytest.mark.parametrize(
    ("words", "status"),
    [
        ("You all get one more day.", "needs-ruling"),
        ("Ada's vote came at midnight.", "final"),
        ("Home at 23:00 GMT.", "final"),
    ],
)
def test_a_poll_just_after_the_deadline_waits_only_if_the_gm_may_have_moved_it(words, status):
    now = datetime.fromisoformat("2025-05-02T20:05Z")
    assert tally(f"{FIRST}; Moth: {words}", "winter-king", gm=False, now=now).status == status


def test_most_of_the_voters_bear_out_a_deadline_in_a_longer_line():
    words = "The forum was down. The deadline is 3 May, 20:00 GMT."
    script = f"{FIRST}; Moth: {words}; @21:00 Ada Bram Cleo Gus -> Finn; night 1"
    assert result(script, "winter-king") == ("final", ("Finn",))


def test_a_length_and_a_date_bear_each_other_out():
    words = "Fine, have 24 more hours. The new deadline is 3 May, 20:00 GMT."
    assert result(f"{FIRST}; Moth: {words}; {TWO_LATE}; night 1", "winter-king") == ("final", ("Finn",))


def test_a_reset_in_its_set_form_is_followed():
    assert result(f"{FIRST}; Moth: All votes have been reset.; Gus -> Ada; night 1") == ("final", ("Ada",))


@pytest.mark.parametrize("words", ["After a tie, the votes are reset.", "wiping the slate, vote again all"])
def test_any_other_word_of_a_reset_is_a_question(words):
    assert outcomes(f"{FIRST}; Moth: {words}; Gus -> Ada; night 1") == [("Gus",), ("Ada",)]


def test_a_word_that_only_holds_a_word_for_a_reset_is_no_question():
    assert flagged(tally(f"{FIRST}; Moth: Avoid late votes, as I translate them.; Gus -> Ada; night 1")) == []


@pytest.mark.parametrize(
    "words", ["Gus is dead. Only teasing, of course!", "Ada says that Gus is dead.", "MODKILL for Gus, sorry"]
)
def test_a_suggested_death_is_a_question_while_nothing_bears_it_out(words):
    assert outcomes(f"{FIRST}; Moth: {words}; Ada Bram -> Gus; night 1")[0] == ("Gus",)


def test_a_list_in_the_same_post_bears_out_a_death():
    words = "I had to kick Gus.<br>Living players: Ada, Bram, Cleo, Dov, Esme, Finn"
    assert result(f"{FIRST}; Moth: {words}; Finn Ada -> Dov; Bram -> Finn; night 1") == ("final", ("Finn",))


def test_a_hint_kills_nobody_who_plays_on_though_one_tally_lacks_them():
    count = "Finn has dropped a hint.<br>Vote count<br>Not voting: Ada, Bram, Cleo, Dov, Esme, Gus"
    counted = tally(f"day 1; Moth: {count}; Finn -> Gus; Ada Bram -> Finn; night 1")
    assert (counted.votes["Finn"], counted.lynched) == ("Gus", ("Finn",))


def test_the_one_name_in_the_mornings_story_is_dead_if_that_player_sits_out_the_day():
    story = "<b>Day 2</b><br>Only a hat floats where Esme used to fish."
    counted = tally(f"{FIRST}; night 1; Moth: {story}; Ada Bram Cleo -> Dov; night 2")
    assert "Esme" not in counted.living
    assert [kind for kind, _ in flagged(counted)] == ["unsure-statement"]


def test_a_name_in_the_mornings_story_is_alive_if_that_player_posts():
    story = "<b>Day 2</b><br>Only a hat floats where Esme used to fish."
    counted = tally(f"{FIRST}; night 1; Moth: {story}; Esme: My hat!; Ada Bram Cleo -> Dov; night 2")
    assert ("Esme" in counted.living, flagged(counted)) == (True, [])


def test_a_stranger_who_votes_after_being_named_beside_a_silent_player_has_that_seat():
    counted = tally(f"{FIRST}; Moth: Ada hands the keys to Wren today.; Wren -> Finn; night 1")
    assert (counted.status, counted.votes["Wren"]) == ("needs-ruling", "Finn")


def test_a_line_about_a_substitute_who_never_plays_changes_no_seat():
    counted = tally(f"{FIRST}; Moth: Next game, Wren replaces Ada.; Ada -> Gus; night 1")
    assert (counted.status, counted.votes["Ada"]) == ("final", "Gus")


@pytest.mark.parametrize("words", ["<b>Game over!</b>", "<b>The wolves have won.</b> At darts."])
def test_the_end_of_the_game_is_a_question_if_the_voting_goes_on(words):
    counted = tally(f"{FIRST}; Moth: {words}; Finn Gus -> Finn")
    assert (counted.status, counted.totals["Finn"], flagged(counted)) == (
        "open",
        4,
        [("unsure-statement", 7)],
    )


@pytest.mark.parametrize("words", ["Co-GM: Wren", "Wren is my co-host."])
def test_a_co_gm_in_a_set_form_is_followed(words):
    script = f"{FIRST}; Moth: {words}; Wren: Deadline: 3 May, 20:00 GMT; {TWO_LATE}; night 1"
    assert result(script, "winter-king") == ("final", ("Finn",))


def test_an_announcement_by_someone_whom_the_gm_has_named_is_a_question():
    script = f"{FIRST}; Moth: Wren has the helm.; Wren: Deadline: 3 May, 20:00 GMT; {TWO_LATE}; night 1"
    assert outcomes(script, "winter-king") == [("Gus",), ("Finn",)]


def test_an_announcement_by_any_other_onlooker_is_passed_over():
    script = f"{FIRST}; Wren: Deadline: 3 May, 20:00 GMT; {TWO_LATE}; night 1"
    assert result(script, "winter-king") == ("final", ("Gus",))


@settings(max_examples=40, deadline=None, derandomize=True)
@given(
    st.sampled_from(["Last year", "Suppose", "I dreamt that", "Cleo wrongly thinks"]),
    st.sampled_from(
        ["Gus is dead", "the votes are reset", "the deadline is 3 May, 20:00 GMT", "Wren replaces Ada"]
    ),
    st.sampled_from([".", "!", "?", ", ha."]),
)
def test_a_set_form_inside_another_sentence_never_changes_the_count_by_itself(lead, form, end):
    plain = tally(f"{FIRST}; Moth: Hello.; Ada Bram -> Gus; {TWO_LATE}", "winter-king")
    worded = tally(f"{FIRST}; Moth: {lead} {form}{end}; Ada Bram -> Gus; {TWO_LATE}", "winter-king")
    assert (worded.votes, worded.living, worded.deadline) == (plain.votes, plain.living, plain.deadline)
