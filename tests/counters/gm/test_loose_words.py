"""Words that fit no set form change nothing, and are asked about where they could be news."""

import pytest
from msgspec.structs import replace

from support.plays import facts_from, flagged, replay, tally
from wolftally.counters.gm.questions import answered
from wolftally.counters.replay import Replay

FIRST = "day 1; Ada Bram Cleo -> Gus; Dov Esme -> Finn"
COUNT = "Moth: Vote count<br>Gus (3): Ada, Bram, Cleo<br>Finn (2): Dov, Esme<br>Not voting: Finn, Gus"


def labels(script, rules="plurality"):
    """Return the answers of each question that the GM is shown."""
    counted = tally(script, rules)
    return [[option.label for option in doubt.options] for doubt in (*counted.doubts, *counted.questions)]


def lynches(script, rules="plurality"):
    """Return whom day 1 lynches once each answer to its first doubt is in the game file."""
    facts = facts_from(script, rules)
    games = (answered(facts.game, each.edit) for each in Replay(facts).tally(1, gm=True).doubts[0].options)
    return [Replay(replace(facts, game=game)).tally(1).lynched for game in games]


@pytest.mark.parametrize(
    ("words", "answer"),
    [
        ("Right, that's time, hands off the ballot box.", "day 1 closes here"),
        (
            "The wolves concede, so we are finished. Well played.",
            "the game ended here, with no result",
        ),
        ("Everybody is back on nil, so pick your targets afresh.", "all votes are cleared here"),
    ],
)
def test_the_gm_is_asked_about_the_topic_that_the_words_resemble(words, answer):
    script = f"{FIRST}; Moth: {words}; Finn -> Ada"
    assert any(answer in each for each in labels(script))
    assert (tally(script).status, len(tally(script).votes), flagged(tally(script, gm=False))) == (
        "open",
        6,
        [],
    )


@pytest.mark.parametrize("words", ["Please keep it civil, folks.", "I have prodded two players.", "Ha!"])
def test_chat_is_not_asked_about(words):
    assert labels(f"{FIRST}; Moth: {words}; Finn -> Ada") == []


def test_the_gms_next_tally_settles_what_came_before_it():
    assert labels(f"{FIRST}; Moth: Right, that's time, hands off the ballot box.; {COUNT}") == []


def test_a_post_that_names_the_leader_before_the_last_votes_may_close_the_day():
    script = f"{FIRST}; Moth: The crowd leads Gus away to the scaffold.; Gus Finn -> Finn"
    assert lynches(script, "winter-king")[:2] == [("Finn",), ("Gus",)]


def test_a_deadline_of_unknown_time_is_asked_about_though_all_the_late_votes_together_change_nothing():
    late = "@21:00 Finn Gus -> Finn; Ada: Hm.; @23:00 Finn Gus -> Gus; night 1"
    script = f"{FIRST}; Moth: Oh, go on then.; {late}"
    assert lynches(script, "winter-king") == [("Gus",), ("Gus",), ("Finn",)]


def test_a_time_in_no_known_zone_may_bring_the_deadline_forward():
    script = f"{FIRST}; Moth: For 20:00 read 18:00.; @19:00 Finn Gus -> Finn"
    assert lynches(script, "winter-king") == [("Finn",), ("Gus",)]


def test_a_death_that_names_nobody_may_be_that_of_the_player_just_named():
    script = f"{FIRST}; Dov: <b>Shoot Bram</b>; Moth: The shot hits. Villager, and dead.; Ada -> Finn"
    assert labels(script) == [["nobody dies here", "Bram dies here"]]


def test_a_stranger_who_votes_after_loose_words_may_have_the_seat_just_spoken_of():
    script = f"{FIRST}; Wren: May I stand in for Cleo?; Moth: Be my guest.; Wren -> Finn; night 1"
    assert lynches(script) == [("Gus",), ("Finn",)]


@pytest.mark.parametrize(("voters", "day"), [("Ada Bram", 2), ("Ada", 1)])
def test_words_like_a_mornings_open_the_day_only_if_several_players_vote(voters, day):
    script = f"{FIRST}; Moth: Gus is lynched.; Moth: Good morning from rainy Leeds.; {voters} -> Dov"
    assert tally(script).day == day


def test_a_call_of_the_night_that_loose_words_take_back_is_a_question():
    script = f"{FIRST}; Moth: Voting is closed.; Moth: Sorry, I misread the clock.; Finn Gus -> Finn; night 1"
    assert lynches(script) == [("Gus",), ("Finn",)]


def test_a_call_of_the_night_that_the_gm_only_quotes_is_a_question():
    words = '"Day 1 is over." Dov, imitating my posts is against the rules, and none of that is true.'
    assert tally(f"{FIRST}; Moth: {words}; Finn Gus -> Finn; night 1").lynched == ("Finn",)


@pytest.mark.parametrize(
    ("words", "is_back"), [("Esme is alive.", True), ("Esme is alive and well in the dead chat.", False)]
)
def test_only_a_plain_word_brings_back_a_silent_player(words, is_back):
    script = f"{FIRST}; Moth: Gus is lynched.<br>Esme is killed.<br><b>Day 2</b>; Ada -> Dov; Moth: {words}"
    assert ("Esme" in tally(script).living) == is_back


@pytest.mark.parametrize(
    "news", ["gus swings, wolves got esme", "The log shows no life signs for crew member ESME today."]
)
def test_the_one_name_in_an_update_besides_the_leaders_is_dead_after_a_day_without_them(news):
    script = f"{FIRST}; night 1; Moth: <b>Day 2</b><br>{news}; Ada Bram Cleo -> Dov; night 2"
    assert "Esme" not in tally(script).living


def test_a_lower_day_in_the_next_post_corrects_the_days_number():
    assert tally(f"{FIRST}; night 1; Moth: <b>Day 4</b>; Moth: It is the second day, of course.").day == 2


def test_a_bold_death_with_more_sentences_is_borne_out_by_a_vote_and_the_players_silence():
    words = "<b>Gus has been shot and killed.</b> He was a Goon. Votes by and on Gus no longer count."
    assert "Gus" not in tally(f"{FIRST}; Moth: {words}; Ada -> Dov").living
    assert "Gus" in tally(f"{FIRST}; Moth: {words}; Ada -> Dov; Gus: What?").living


def test_a_reset_with_more_sentences_is_borne_out_by_a_player_who_votes_again():
    words = "All votes have been cleared. Cast yours again if you want it to count."
    assert tally(f"{FIRST}; Moth: {words}; Ada -> Dov").votes == {"Ada": "Dov"}
    assert len(tally(f"{FIRST}; Moth: {words}; Gus -> Dov").votes) == 6


def test_a_deadline_with_a_reason_is_borne_out_by_two_later_voters():
    words = "Because of the outage, the deadline is extended by 24 hours."
    counted = tally(f"{FIRST}; Moth: {words}; @21:00 Finn Gus -> Finn; night 1", "winter-king")
    assert (counted.status, counted.lynched) == ("final", ("Finn",))


@pytest.mark.parametrize(
    "words", ["Wren is taking over as GM from here.", "Wren is my co-mod for this game."]
)
def test_more_ways_to_name_a_gm(words):
    assert tally(f"{FIRST}; Moth: {words}; Wren: <b>Night 1</b>; Finn Gus -> Finn").lynched == ("Gus",)


def test_a_voter_in_the_gms_tally_who_has_no_seat_is_asked_about():
    count = (
        "Moth: Vote count<br>Finn (3): Dov, Esme, Wren<br>Gus (3): Ada, Bram, Cleo<br>Not voting: Finn, Gus"
    )
    script = f"{FIRST}; Wren -> Finn; {count}; Gus -> Finn; night 1"
    assert labels(script)[0] == ["that tally is a slip", "Wren is a player"]
    assert lynches(script) == [(), ("Finn",)]


@pytest.mark.parametrize(
    "words",
    [
        "Gus, check your PMs.",
        "Sorry, I was out for 3 hours.",
        "Get your night orders in, folks.",
    ],
)
def test_everyday_chat_holds_up_no_close_day(words):
    script = f"day 1; Dov Esme -> Finn; Gus -> Ada; Moth: {words}; @18:00 Ada Bram Cleo Finn -> Gus"
    assert tally(script, "winter-king").status == "final"


def test_many_faint_questions_hold_up_no_landslide():
    remarks = "; ".join(["Moth: Wolves howl outside the cottage of Dov."] * 12)
    script = f"day 1; Ada Bram Cleo Dov Esme Finn -> Gus; {remarks}; Gus -> Ada"
    assert tally(script, "winter-king").status == "final"


def test_an_oops_about_something_else_undoes_no_set_form():
    oops = "Moth: Oops, typo in the flavour, fixed."
    assert tally(f"{FIRST}; Moth: Votes are reset.; @19:00 {oops}").votes == {}
    assert "Esme" not in tally(f"{FIRST}; night 1; Moth: Esme was found dead.<br><b>Day 2</b>; {oops}").living


def test_a_reset_that_may_be_taken_back_is_asked_about_though_nobody_votes_again():
    script = f"{FIRST}; Moth: Votes are reset.; Moth: Sorry, my mistake.; Gus -> Ada; night 1"
    assert lynches(script) == [("Gus",), ("Ada",)]


@pytest.mark.parametrize(
    ("later", "hours"), [("", [21, 21]), ('day.2.house.deadline = "22:00 GMT"', [21, 22])]
)
def test_a_daily_deadline_in_a_set_form_beats_an_earlier_one_in_the_game_file(later, hours):
    script = f"{FIRST}; Moth: The deadline is 21:00 GMT every day.; day 2"
    days = replay(script, toml=f'house.deadline = "20:00 GMT"\n{later}').tallies()
    assert [day.deadline.hour for day in days] == hours


def test_a_newcomer_who_has_yet_to_post_comes_in_by_out_and_in():
    assert tally(f"{FIRST}; Moth: Ada out, Wren in.").votes["Wren"] == "Gus"


def test_a_label_may_say_who_killed_the_player():
    assert (
        "Esme" not in tally(f"{FIRST}; night 1; Moth: <b>Day 2</b><br>Killed by the pack: Esme (Seer)").living
    )


def test_a_kill_that_one_vote_follows_is_not_the_days_result():
    assert tally(f"{FIRST}; Moth: Gus has been shot.; Finn -> Ada; night 1").lynched == ("Finn",)


def test_an_extension_that_loose_words_may_take_back_is_a_question():
    posts = "Moth: The deadline is extended by 24 hours.; Moth: Actually no, forget I said that."
    counted = tally(f"{FIRST}; {posts}; @21:00 Finn Gus -> Finn; night 1", "winter-king")
    assert [option.outcome for option in counted.doubts[0].options] == ["Gus lynched", "Finn lynched"]


def test_the_word_night_in_the_gms_chat_closes_no_day():
    words = "It's <b>night</b> where I live and I'm off to bed. I'll post a count tomorrow."
    assert tally(f"{FIRST}; Moth: {words}; Finn Gus -> Finn; night 1").lynched == ("Finn",)


@pytest.mark.parametrize("words", ["Scratch that, votes stand.", "Oops, wrong thread."])
def test_a_correction_holds_though_players_have_posted_in_between(words):
    chat = "; ".join(["Ada: What?"] * 4)
    assert len(tally(f"{FIRST}; Moth: Votes are reset.; {chat}; Moth: {words}").votes) == 5


def test_a_daily_deadline_whose_hour_has_passed_is_a_question():
    script = f"{FIRST}; @19:00 Moth: The deadline is 17:00 GMT every day.; @20:30 Finn Gus -> Finn"
    assert tally(script, toml='house.deadline = "20:00 GMT"').status == "needs-ruling"


@pytest.mark.parametrize(("newcomer", "holder"), [("Old Tom", "Old Tom"), ("replacement", "Ada")])
def test_out_and_in_takes_only_a_name(newcomer, holder):
    assert holder in tally(f"{FIRST}; Moth: Ada out, {newcomer} in.").living


def test_a_substitute_who_may_be_taken_back_is_still_asked_about_after_the_close():
    assert labels(f"{FIRST}; Moth: Wren replaces Ada.; Moth: Oops.; night 1") == [
        ["Ada keeps the seat", "Wren replaces Ada"]
    ]


def test_a_corrected_deadline_may_name_the_wrong_one():
    script = (
        f"{FIRST}; Moth: Correction: the deadline is 2 May, 22:00 GMT, not 20:00.; @21:00 Finn Gus -> Finn"
    )
    assert tally(script, "winter-king").lynched == ("Finn",)


def test_players_who_post_on_without_voting_again_show_that_there_was_no_reset():
    words = "Everybody is back on nil, so pick your targets afresh."
    assert labels(f"{FIRST}; Moth: {words}; Ada: Hm.; Bram: Hm.; Cleo: Hm.") == []


def test_the_silence_of_a_player_who_was_already_away_is_no_sign_of_a_death():
    news = "Moth: The sky splits over the hut of Gus.; Esme -> Finn; night 1"
    assert tally(f"{FIRST}; {news}").status == "needs-ruling"
    assert tally(f"{FIRST}; {'Ada: Hm.; ' * 15}{news}").status == "final"


@pytest.mark.parametrize("placed", ["{}; day 2", "day 2; {}"])
def test_a_stranger_whom_the_gm_named_before_the_first_vote_is_asked_about(placed):
    words = "Moth: Also, Esme has PMed me that she can't continue. Otto is stepping in for her, be nice."
    script = f"{FIRST}; night 1; {placed.format(words)}; Otto Bram -> Dov; Dov Ada -> Bram; night 2"
    counted = tally(script)
    assert any("Otto replaces Esme" in answers for answers in labels(script))
    assert counted.status == "needs-ruling"


def test_a_deadline_with_no_zone_in_the_opening_post_is_asked_about():
    game = replay("Moth: <b>Day 1</b><br>Deadline: Wednesday 8pm; Ada -> Gus", "winter-king", "", None)
    (question,) = game.tally(gm=True).questions
    assert question.options[1].label == "the deadline is 2025-05-07 20:00 UTC"


@pytest.mark.parametrize(
    "words",
    [
        "Cleo, you quoted your PM. I have to modkill you.",
        "I have to remove Cleo for quoting her PM.",
        "Cleo, that is a modkill I am afraid.",
    ],
)
@pytest.mark.parametrize(
    ("reply", "status"), [("Cleo: Bah! sorry all", "needs-ruling"), ("Cleo -> Gus", "final")]
)
def test_a_farewell_does_not_answer_the_question_of_a_modkill(words, reply, status):
    assert (
        tally(f"day 1; Ada Bram Cleo -> Gus; Moth: {words}; {reply}; Dov -> Gus", "majority").status == status
    )


def test_a_modkill_by_a_short_name_is_offered_for_that_player():
    words = "Wren quoted his role PM, which is against rule 4. He is gone. He was vanilla town."
    toml = 'players = ["Ada", "Bram", "Cleo", "Dr. Wren", "Gus"]'
    counted = tally(f"day 1; Ada -> Gus; Moth: {words}; Bram -> Gus", "majority", toml)
    assert "Dr. Wren dies here" in [option.label for each in counted.questions for option in each.options]


@pytest.mark.parametrize(
    "words", ["Dov's post is not a hammer.", "He was only stating intent. Day continues."]
)
def test_words_that_deny_the_hammer_are_asked_about_at_once(words):
    script = f"day 1; Ada Bram Cleo Dov -> Gus; Moth: {words}"
    assert labels(script, "majority")[0] == ["the hammer stands", "the hammer was no vote"]
    assert lynches(script, "majority") == [("Gus",), ()]


def test_a_call_for_quiet_after_the_hammer_does_not_deny_it():
    assert (
        tally("day 1; Ada Bram Cleo Dov -> Gus; Moth: No talking after the hammer.", "majority").status
        == "final"
    )


WITH_HEATHER = 'players = ["Ada", "Bram", "Cleo", "Heather", "Chimera", "Anthony"]'


@pytest.mark.parametrize(
    "words",
    [
        "Cleo asked to be replaced. Sedge replaces her.",
        "Cleo has had to leave us.<br>Sedge is taking over from him, effective immediately.",
    ],
)
def test_a_pronoun_is_not_looked_for_inside_a_name(words):
    game = replay(f"day 1; Cleo Heather -> Ada; Moth: {words}; Sedge: Hello all.", toml=WITH_HEATHER)
    offered = [option.label for each in game.tally(gm=True).questions for option in each.options]
    assert not game.game.subs and "Sedge replaces Cleo" in offered


def test_an_everyday_word_that_is_plainly_part_of_a_name_is_that_name():
    script, players = (
        "day 1; Ada -> Bram; Moth: Sedge replaces green.; Sedge -> Ada",
        '["Ada", "Bram", "Mr. Green"]',
    )
    assert [sub.out for sub in replay(script, toml=f"players = {players}").game.subs] == ["Mr. Green"]


def test_a_pronoun_that_dies_is_no_player():
    game = replay("day 1; Ada Bram -> Cleo; Moth: <b>He was killed.</b>", toml=WITH_HEATHER)
    assert not [death for said in game.schedule.gm.values() for death in said.deaths]


@pytest.mark.parametrize(
    "words", ["Result: Bram and Cleo are lynched.", "At long last Bram and Cleo are hanged."]
)
def test_an_announced_tie_stands_though_a_late_vote_broke_it(words):
    script = f"day 1; Ada Bram -> Cleo; Cleo Dov -> Bram; Esme -> Cleo; Moth: <b>{words}</b><br><b>Day 2</b>"
    counted = tally(script, "akallabeth", day=1)
    assert (counted.status, counted.lynched) == ("needs-ruling", ("Bram", "Cleo"))


@pytest.mark.parametrize("lead", ["After a close race with Bram", "With votes from Ada, Bram and Esme"])
def test_a_name_before_the_comma_is_not_lynched_too(lead):
    script = f"day 1; Ada Bram Esme -> Cleo; Cleo Dov -> Bram; Moth: <b>{lead}, Cleo is lynched.</b>; day 2"
    counted = tally(script, day=1)
    assert (counted.status, counted.lynched) == ("final", ("Cleo",))
