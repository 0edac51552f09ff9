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
    assert outcomes(f"{FIRST}; Moth: {words}; Dov -> Ada; night 1") == [("Gus",), ("Ada",)]


def test_a_word_that_only_holds_a_word_for_a_reset_is_no_question():
    words = "Avoid long posts when you vote, as I translate each one for a friend."
    assert flagged(tally(f"{FIRST}; Moth: {words}; Gus -> Ada; night 1")) == []


@pytest.mark.parametrize(
    "words", ["Gus is dead. Only teasing, of course!", "Ada says that Gus is dead.", "MODKILL for Gus, sorry"]
)
def test_a_suggested_death_is_a_question_while_nothing_bears_it_out(words):
    assert outcomes(f"{FIRST}; Moth: {words}; Ada -> Gus; Finn -> Ada; night 1") == [("Gus",), ("Finn",)]


@pytest.mark.parametrize(
    "words", ["<b>Modkill: Gus</b> (villager)", "I am modkilling Gus for a rule breach. The day continues."]
)
def test_a_modkill_in_a_set_form_is_followed(words):
    assert result(f"{FIRST}; Moth: {words}; night 1") == ("final", ("Finn",))


def test_a_player_who_is_named_in_any_words_and_falls_silent_may_be_dead():
    assert outcomes(
        f"{FIRST}; Moth: Gus forfeits the seat.; Ada: Wow.; Finn -> Ada; Esme -> Finn; night 1"
    ) == [("Gus",), ("Finn",)]


@pytest.mark.parametrize(
    "posts",
    [
        "Moth: My notices look like this one:<br>Gus was killed.",
        "Moth: Gus was killed.; Moth: Too hasty, come back Gus",
    ],
)
def test_a_set_form_that_other_words_may_undo_is_a_question(posts):
    assert result(f"{FIRST}; {posts}; Gus: Phew.; @21:00 Ada: Night!", "winter-king") == (
        "needs-ruling",
        ("Gus",),
    )


def test_late_votes_after_any_remark_of_the_gms_are_a_question():
    script = f"{FIRST}; Moth: Oh, go on then.; {TWO_LATE}; night 1"
    assert outcomes(script, "winter-king") == [("Gus",), ("Finn",)]


def test_repeated_votes_after_any_remark_of_the_gms_may_follow_a_reset():
    assert outcomes(f"{FIRST}; Moth: Someone pressed the button.; Dov Esme -> Finn; night 1") == [
        ("Gus",),
        ("Finn",),
    ]


@pytest.mark.parametrize(
    "words", ["As it stands, Gus is lynched.", "Currently Gus is lynched.", "Gus is being lynched."]
)
def test_a_remark_on_the_standings_closes_no_day(words):
    assert tally(f"{FIRST}; Moth: {words}").status == "open"
    assert result(f"{FIRST}; Moth: {words}; Finn Gus -> Finn; night 1") == ("final", ("Finn",))


def test_a_death_in_a_longer_sentence_survives_the_victims_farewell():
    morning = "<b>Day 2</b><br>Esme was found dead in her bed."
    assert "Esme" not in tally(f"{FIRST}; night 1; Moth: {morning}; Esme: Bah!; Ada -> Dov; night 2").living


@pytest.mark.parametrize(
    ("words", "dead"), [("The wolves took Esme and Finn.", 2), ("Finn was killed by Esme.", 1)]
)
def test_two_victims_or_a_named_killer(words, dead):
    living = tally(f"{FIRST}; night 1; Moth: <b>Day 2</b><br>{words}").living
    assert ("Finn" in living, len(living)) == (False, 6 - dead)


@pytest.mark.parametrize(
    "posts",
    [
        "Moth: Deadline: 3 May",
        "Moth: <b>Night actions</b><br>Deadline: 3 May, 08:00 GMT",
        "Moth: The deadline is extended by 24 hours.; Moth: The deadline is not extended.",
    ],
)
def test_a_deadline_that_is_incomplete_or_disowned_is_a_question(posts):
    assert result(f"{FIRST}; {posts}; {TWO_LATE}; night 1", "winter-king") == ("needs-ruling", ("Gus",))


@pytest.mark.parametrize("words", ["Deadline: tonight at 11:00 GMT", "Deadline: next Friday, 11:00 GMT"])
def test_a_time_with_two_readings_is_a_question(words):
    assert result(f"{FIRST}; Moth: {words}; @12:00 Finn Gus -> Finn; night 1") == ("needs-ruling", ("Finn",))


def test_a_daily_deadline_that_comes_in_mid_day_is_a_question():
    script = f"{FIRST}; Moth: The deadline is 20:00 GMT every day.; {TWO_LATE}; night 1"
    assert outcomes(script) == [("Finn",), ("Gus",)]


@pytest.mark.parametrize(
    "posts",
    [
        "Moth: Votes are reset.; Moth: Sorry, I misread. Votes stand.",
        "Moth: Votes are reset.<br>Just kidding!",
        "Moth: If someone is modkilled:<br>Votes are reset.",
    ],
)
def test_a_reset_that_is_taken_back_or_disowned_is_a_question(posts):
    assert result(f"{FIRST}; {posts}; Dov -> Ada; night 1") == ("needs-ruling", ("Gus",))


def test_a_night_that_is_taken_back_is_a_question():
    assert outcomes(f"{FIRST}; night 1; Moth: Scratch that.; Finn Gus -> Finn; night 1") == [
        ("Gus",),
        ("Finn",),
    ]


def test_a_word_for_a_reset_holds_up_no_day_on_which_nobody_votes_again():
    assert result(f"{FIRST}; Moth: Dov has zero votes.; night 1") == ("final", ("Gus",))


def test_two_substitutes_in_one_sentence_take_the_seats_in_order():
    counted = tally(f"{FIRST}; Moth: Wren and Otter replace Ada and Dov.; Wren -> Finn; Otter: Hello.")
    assert (counted.votes["Wren"], counted.votes["Otter"], counted.totals["Gus"]) == ("Finn", "Finn", 2)


@pytest.mark.parametrize("news", ["Esme was stabbed by the well.", "Everyone is still alive."])
def test_the_public_count_names_no_victim_whom_a_loosely_worded_update_leaves_out(news):
    secrets = 'roles.Ada = ["werewolf"]\nnight.1.orders = [{ by = "Ada", use = "hunt", on = "Finn" }]'
    script = f"{FIRST}; Moth: Gus is lynched.; Moth: <b>Day 2</b><br>{news}; Ada -> Dov"
    assert "Finn" in tally(script, "werewolf-lite", secrets, gm=False).living


def test_names_that_are_typed_with_no_capitals_are_found():
    assert outcomes(f"{FIRST}; Moth: bye gus, zapped by the vig; Esme -> Finn; night 1") == [
        ("Gus",),
        ("Finn",),
    ]
    counted = tally(f"{FIRST}; Moth: wren is getting adas spot; Wren -> Finn")
    assert (counted.votes["Wren"], "Ada" in counted.living) == ("Finn", False)


def test_one_word_can_grant_a_quoted_request():
    script = f"{FIRST}; Moth: <blockquote>More time?</blockquote>Fine.; {TWO_LATE}; night 1"
    assert result(script, "winter-king") == ("needs-ruling", ("Gus",))


def test_a_hint_of_a_substitute_is_not_followed_while_the_leaver_posts():
    counted = tally(f"{FIRST}; Moth: Say Wren subs in for Ada.; Wren -> Finn; Ada: Still here.")
    assert (counted.votes["Ada"], "Wren" in counted.votes) == ("Gus", False)


def test_a_game_that_has_another_night_had_not_ended():
    counted = tally(f"{FIRST}; Moth: <b>Game over</b> for my team.; Ada -> Finn; night 1")
    assert counted.lynched == ("Finn",)


def test_a_later_tally_with_the_old_votes_shows_that_there_was_no_reset():
    count = "Vote count<br>Gus (3): Ada, Bram, Cleo<br>Finn (1): Esme<br>Ada (1): Dov"
    script = f"{FIRST}; Moth: After a tie, the votes are reset.; Dov -> Ada; Moth: {count}; night 1"
    assert result(script) == ("final", ("Gus",))


def test_a_nights_death_in_an_aside_closes_no_day():
    aside = "Ah, that old game. Gus was killed on night 1 and still won."
    assert tally(f"{FIRST}; Moth: {aside}; Finn -> Ada").votes["Finn"] == "Ada"


def test_an_end_of_the_game_that_its_own_post_takes_back_closes_no_day():
    assert tally(f"{FIRST}; Moth: <b>Game over!</b><br>Kidding.; Finn -> Ada").status == "open"


def test_a_late_oops_leaves_the_deadline_of_the_days_opening_alone():
    opening = "Moth: <b>Day 1</b><br>Deadline: 1 May, 20:00 GMT"
    script = f"{opening}; Ada Bram Cleo -> Gus; Dov Esme -> Finn; Moth: Oops.; {TWO_LATE}"
    assert tally(script).deadline == datetime.fromisoformat("2025-05-01T20:00Z")


def test_a_pasted_count_settles_no_question_about_a_death():
    count = (
        "Day 1 vote count<br>Gus (3): Ada, Bram, Cleo<br>Finn (2): Dov, Esme<br>Not voting: Finn, Gus<br>"
        "Counted by wolftally through post #7"
    )
    script = f"{FIRST}; Moth: MODKILL for Gus, sorry; Moth: {count}; Ada -> Gus; Finn -> Ada; night 1"
    assert outcomes(script) == [("Gus",), ("Finn",)]


def test_a_stock_courtesy_leaves_a_set_form_as_it_is():
    words = "The deadline is moved back to 22:00 GMT. Sorry for the short notice."
    assert result(f"{FIRST}; Moth: {words}; {TWO_LATE}; night 1", "winter-king") == ("final", ("Finn",))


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
    script = f"{FIRST}; Moth: Thanks, Wren.; Wren: Deadline: 3 May, 20:00 GMT; {TWO_LATE}; night 1"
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
    plain = tally(f"{FIRST}; Ada Bram -> Gus; {TWO_LATE}", "winter-king")
    worded = tally(f"{FIRST}; Moth: {lead} {form}{end}; Ada Bram -> Gus; {TWO_LATE}", "winter-king")
    assert (worded.votes, worded.living, worded.deadline) == (plain.votes, plain.living, plain.deadline)


def test_a_late_vote_for_the_dead_leader_leaves_the_death_as_the_result():
    assert result(f"{FIRST}; Moth: Gus is dead.; Finn -> Gus; night 1") == ("final", ("Gus",))


def test_the_leaders_death_before_one_other_vote_may_be_a_kill_or_the_result():
    assert outcomes(f"{FIRST}; Moth: Gus was killed.; Finn -> Ada; night 1") == [("Finn",), ("Gus",)]


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("From now on the deadline is 22:00 GMT every day.", ("final", ("Bram",))),
        ("From now on, days end at 22:00 GMT.", ("final", ("Bram",))),
        ("Starting tomorrow, the deadline is 22:00 GMT.", ("needs-ruling", ("Ada",))),
        ("Going forward I'll close the voting at 22:00 GMT.", ("needs-ruling", ("Ada",))),
    ],
)
def test_a_new_daily_deadline_that_is_posted_at_night_is_followed_or_asked_about(words, expected):
    day_two = "day 2; Bram -> Ada; @21:00 Cleo Dov -> Bram; night 2"
    script = f"{FIRST}; @20:05 Moth: Gus is lynched.; Moth: {words}; {day_two}"
    assert result(script, "winter-king", day=2) == expected


def test_a_dead_player_who_votes_after_a_late_correction_is_asked_about():
    dawn = f"{FIRST}; night 1; Moth: <b>Day 2</b><br>Finn was found dead.; Ada: a; Bram: b; Cleo: c; Dov: d"
    script = f"{dawn}; @23:00 Moth: Sorry, I meant Esme.; Finn Ada -> Bram; Bram Cleo -> Ada; night 2"
    assert [flag.post for flag in tally(script, day=2, gm=True).flags if flag.kind == "contradiction"] == [8]
