"""The count follows what the GM plainly says, and asks where they are unclear or the thread disagrees."""

from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from support.plays import PLAYERS, facts_from, flagged, replay, tally
from wolftally.counters.gm.questions import answered
from wolftally.counters.replay import Replay
from wolftally.data.posts import Gap

FIRST = "day 1; Ada Bram -> Gus"
SWING = "Cleo Dov Esme -> Finn"
NEXT_MORNING = f"@33:00 {SWING}"  # after the first deadline of winter-king, on Friday 2 May at 20:00


def result(*arguments, **keywords):
    counted = tally(*arguments, **keywords)
    return counted.status, counted.lynched


@pytest.mark.parametrize(
    "aside",
    [
        "<b>Night 1</b> actions go to my inbox.",
        "<b>Night 1:</b> remember to send your orders",
        "<b>Reminder: Night 1</b>",
        "<b>Day 2 will start late.</b>",
        "If the vote stays so, Gus is lynched.",
        "Gus was shot at, but lives.",
        "The deadline is in 12 hours.",
    ],
)
def test_a_forecast_a_reminder_or_a_story_changes_nothing(aside):
    assert result(f"{FIRST}; Moth: {aside}; {SWING}", "winter-king") == ("final", ("Finn",))


def test_a_denial_changes_nothing():
    script = f"{FIRST}; Moth: The deadline will not be extended.; {SWING}"
    assert tally(script, "winter-king").lynched == ("Finn",)


def test_what_may_open_a_day_is_a_question_and_each_answer_settles_it():
    facts = facts_from(f"{FIRST}; Moth: <b>Day 2:</b> I may be late; {SWING}", "winter-king")
    counted = Replay(facts).tally(1, gm=True)
    (doubt,) = counted.doubts
    assert (counted.status, counted.lynched, doubt.post) == ("needs-ruling", ("Finn",), 4)
    assert [option.outcome for option in doubt.options] == ["Finn lynched", "Gus lynched"]
    for option, lynched in zip(doubt.options, ["Finn", "Gus"], strict=True):
        settled = Replay(replace(facts, game=answered(facts.game, option.edit))).tally(1)
        assert (settled.status, settled.lynched) == ("final", (lynched,))


@pytest.mark.parametrize("status", ["Now: <b>Day 2</b>", "<b>It is now Day 3</b>", "<b>Game over</b>"])
def test_a_first_post_that_is_kept_up_to_date_erases_no_day(status):
    game = replay(f"Moth*: Rules.<br>{status}; Ada Bram -> Gus; night 1; day 2; {SWING}; night 2")
    assert [(each.day, each.lynched) for each in game.tallies()] == [(1, ("Gus",)), (2, ("Finn",))]


@pytest.mark.parametrize(
    "words", ["Gus was a wolf.<br><b>Game over!</b>", "Gus has been hanged.", "Voting is closed."]
)
def test_other_ways_to_close_a_day(words):
    assert result(f"{FIRST}; Moth: {words}; Cleo -> Finn; Dov -> Esme") == ("final", ("Gus",))


@pytest.mark.parametrize(
    ("words", "deadline"),
    [
        ("New deadline: Saturday at 20:00 GMT", "2025-05-03T20:00Z"),
        ("The day now ends on May 3rd at 3 pm EST.", "2025-05-03T19:00Z"),
        ("Deadline moved from 20:00 GMT today to 18:00 GMT tomorrow", "2025-05-03T18:00Z"),
        ("The deadline is extended by two days.", "2025-05-04T20:00Z"),
        ("A 36-hour extension is granted.", "2025-05-04T08:00Z"),
        ("Deadline: 03/05 12:00 UTC", "2025-05-03T12:00Z"),
    ],
)
@pytest.mark.parametrize("when", ["", "@20:30 "])
def test_a_moved_deadline_holds_with_a_game_file(words, deadline, when):
    if when and words.startswith("Deadline:"):
        when = ""  # after the deadline, a date with no word of a change is the next day's
    counted = tally(f"{FIRST}; {when}Moth: {words}; {NEXT_MORNING}", "winter-king")
    assert (counted.status, counted.lynched) == ("final", ("Finn",))
    assert counted.deadline == datetime.fromisoformat(deadline)


def test_a_date_that_disagrees_with_its_weekday_moves_no_deadline():
    counted = tally(f"{FIRST}; Moth: New deadline: Monday 3 May at 20:00 GMT", "winter-king")
    assert counted.deadline == tally(FIRST, "winter-king").deadline


def test_the_game_file_wins_over_a_posted_deadline():
    script = f"{FIRST}; Moth: Deadline: 3 May, 20:00 GMT; @33:00 Cleo Dov -> Finn"
    assert result(script, "winter-king", "day.1.deadline = 2025-05-02T20:00:00Z") == ("final", ("Gus",))


def test_an_extension_of_no_known_length_is_a_question():
    script = f"{FIRST}; Moth: The deadline is postponed.; {NEXT_MORNING}; night 1"
    assert result(script, "winter-king") == ("needs-ruling", ("Gus",))


@pytest.mark.parametrize(
    ("words", "house", "deadline"),
    [
        ("The deadline is 8 pm EST every day.", "", "2025-05-03T00:00Z"),
        ("Days end at midnight UTC+2. Night orders are due by 06:00 GMT.", "", "2025-05-02T22:00Z"),
        ("Deadline: 21:30", "", "2025-05-02T19:30Z"),
        ("Days last 48 hours.<br>Deadlines are at 20:00 GMT.", "", "2025-05-03T20:00Z"),
        ("Deadline: 21:30 NZT daily", "", None),
        ("The deadline is 8 pm EST every day.", 'house.deadline = "none"', None),
    ],
)
def test_a_daily_deadline_in_the_opening_post(words, house, deadline):
    counted = tally(f"Moth: {words}; {FIRST}", toml=f'forum_timezone = "Europe/Oslo"\n{house}')
    assert counted.deadline == (deadline and datetime.fromisoformat(deadline))


def test_the_deadline_of_a_night_is_not_its_days():
    script = f"{FIRST}; Moth: <b>Night 1</b><br>Deadline: 2 May, 23:00 GMT; Cleo -> Finn"
    assert tally(script).deadline is None


def test_an_update_that_names_no_day_opens_one():
    update = "@20:30 Moth: Gus was lynched. Nobody died in the night."
    game = replay(f"{FIRST}; {update}; @33:00 Ada Bram Cleo Dov -> Finn", "winter-king")
    assert [(each.status, each.lynched) for each in game.tallies()] == [
        ("final", ("Gus",)),
        ("final", ("Finn",)),
    ]


def test_voting_after_a_result_and_a_night_is_a_new_day():
    update = "@20:40 Moth: Gus was lynched.<br><b>Night One</b><br>Nobody died. Go!"
    counted = tally(f"{FIRST}; {update}; @33:00 Ada Bram Cleo Dov -> Finn", "winter-king")
    assert (counted.day, counted.lynched) == (2, ("Finn",))


def test_voting_in_the_night_is_asked_about_though_it_changes_no_result():
    assert result("day 1; Ada Bram Cleo Dov -> Gus; night 1; Ada Bram Cleo Dov -> Gus")[0] == "needs-ruling"


def test_voting_after_an_unread_post_in_the_dead_time_puts_the_day_in_doubt():
    script = f"{FIRST}; @20:30 Moth: Carry on, all of you.; @33:00 Ada Bram Cleo Dov -> Finn"
    (doubt,) = tally(script, "winter-king", day=1).doubts
    assert {option.outcome for option in doubt.options} == {"Gus lynched", "Finn lynched"}


def test_voting_after_the_hammer_and_a_gm_post_puts_it_in_doubt():
    script = "day 1; Ada Bram Cleo Dov -> Gus; Moth: Well then.; Ada Bram Cleo Dov -> Finn"
    assert result(script, "majority") == ("needs-ruling", ("Gus",))


def test_another_lynch_than_the_votes_give_is_followed_and_asked_about():
    script = f"{FIRST}; Cleo -> Finn; Moth: <b>Finn, the miller, is lynched.</b><br><b>Day 2</b>; Gus -> Ada"
    first, second = replay(script).tallies()
    assert (first.status, first.lynched, first.totals) == ("needs-ruling", ("Finn",), {"Gus": 2, "Finn": 1})
    assert "The votes give Gus lynched" in first.flags[0].message
    assert "Finn" not in second.living and second.votes == {"Gus": "Ada"} and second.rests_on == (1,)
    assert result(script, toml='day.1.lynched = ["Gus"]', day=1) == ("final", ("Gus",))


def test_the_public_is_not_told_what_secret_weights_give():
    script = "day 1; Ada -> Gus; Bram -> Finn; Cleo -> Dov; Moth: <b>Dov is lynched.</b>"
    order = 'day.1.orders = [{ by = "Ada", use = "alderman" }]'
    assert tally(script, "akallabeth", order, gm=False) == tally(script, "akallabeth", gm=False)


@pytest.mark.parametrize("words", ["Result: Nobody is eliminated.", "Nobody is paralysed."])
def test_a_posted_result_of_no_lynch_closes_the_day(words):
    assert result(f"day 1; Ada Bram Cleo -> Gus; Moth: <b>{words}</b>", "majority") == ("final", ())


def test_the_gm_breaks_a_tie_in_the_thread():
    assert result("day 1; Ada -> Gus; Bram -> Finn; Moth: <b>Finn is lynched.</b>") == ("final", ("Finn",))


@pytest.mark.parametrize(("vote", "status"), [("Cleo -> Zqxv", "final"), ("Cleo* -> Gus", "needs-ruling")])
def test_an_announcement_settles_an_odd_name_but_no_edit(vote, status):
    assert result(f"{FIRST}; Dov -> Finn; {vote}; Moth: <b>Gus is lynched.</b>") == (status, ("Gus",))


@pytest.mark.parametrize(
    "dawn",
    [
        "Finn was found dead.",
        "<b>Alive:</b> Ada, Bram, Cleo, Dov, Esme",
        "Finn turned to stone on night 1.<br>Vote count<br>Not voting: Ada, Bram, Cleo, Dov, Esme",
    ],
)
def test_a_ghost_casts_no_vote(dawn):
    counted = tally(f"{FIRST}; Moth: <b>Day 2</b><br>{dawn}; Finn Ada -> Dov; night 2")
    assert (counted.status, counted.votes, flagged(counted)) == ("final", {"Ada": "Dov"}, [("dead-voter", 5)])


def test_a_list_that_lacks_several_who_play_on_kills_nobody():
    script = f"{FIRST}; Moth: <b>Day 2</b><br><b>Alive:</b> Ada, Bram, Cleo, Dov; Finn Esme -> Dov; night 2"
    assert tally(script).votes == {"Finn": "Dov", "Esme": "Dov"}


def test_a_death_in_the_day_lapses_votes_but_one_after_the_voting_is_the_lynch():
    assert result(f"{FIRST}; Moth: <b>Gus has been modkilled.</b>; Cleo Dov -> Finn; night 1")[1] == ("Finn",)
    assert result(f"{FIRST}; Cleo -> Finn; Moth: <b>Gus is dead.</b>; night 1") == ("final", ("Gus",))


def test_a_told_death_that_the_thread_ignores_is_a_question():
    script = f"{FIRST}; Moth: <b>Day 2</b><br>Finn is dead.; Finn -> Ada; Ada Bram -> Finn; night 2"
    assert result(script) == ("needs-ruling", ("Finn",))
    assert result(script, toml='day.2.revived = ["Finn"]') == ("final", ("Finn",))


def test_a_lynched_player_who_stays_in_the_tallies_puts_that_day_in_doubt():
    listed = "Moth: Vote count<br>Ada (1): Gus<br>Not voting: Ada, Bram, Cleo, Dov, Esme, Finn"
    first, second = replay(f"{FIRST}; day 2; Gus -> Ada; {listed}").tallies()
    assert (first.status, first.lynched, second.votes) == ("needs-ruling", (), {"Gus": "Ada"})


def test_a_last_tally_with_another_leader_is_a_question():
    script = (
        f"{FIRST}; Cleo -> Finn; Moth: Vote count<br>Finn (3): Cleo, Dov, Esme<br>Gus (2): Ada, Bram; night 1"
    )
    assert result(script) == ("needs-ruling", ("Gus",))
    assert result(script, toml='day.1.rulings = [{ post = 5, ignore = true, about = "tally" }]')[0] == "final"


def test_a_substitute_starts_when_the_gm_says_so():
    script = f"Moth: Sign up; Hana: Sub?; {FIRST}; day 2; Moth: Hana is in for Dov.; Hana -> Ada; night 2"
    for toml in "", 'subs = [{ out = "Dov", in = "Hana" }]':
        first, second = replay(script, toml=toml).tallies()
        assert "Dov" in first.missed and second.votes == {"Hana": "Ada"} and "Hana" not in second.missed


def test_an_offer_at_the_sign_ups_takes_no_seat():
    script = f"Moth: Sign up; Hana: I can sub; {FIRST}; day 2; Hana -> Ada; night 2"
    assert "Hana" not in tally(script, toml='subs = [{ out = "Dov", in = "Hana" }]').missed


def test_a_post_that_may_be_missing_is_a_question():
    for toml, status in (
        ("", "needs-ruling"),
        ('day.1.rulings = [{ post = 2, ignore = true, about = "gap" }]', "final"),
    ):
        facts = facts_from(f"{FIRST}; night 1", toml=toml)
        gapped = replace(facts.thread, gaps=(Gap(2, 3, "Save page 1 again."),))
        assert Replay(replace(facts, thread=gapped)).tally().status == status


players = st.sampled_from(PLAYERS)
WORDINGS = [
    "<b>{} is lynched.</b>",
    "{}, a villager, has been hanged.",
    "The village lynched {}.",
    "<b>Lynched: {}</b>",
]
days = st.tuples(
    st.lists(st.tuples(players, players), min_size=1, max_size=8),
    st.none() | st.tuples(st.sampled_from(WORDINGS), st.integers(0, 6)),
)


@settings(max_examples=150)
@given(
    st.sampled_from(["plurality", "majority", "akallabeth", "winter-king"]),
    st.lists(days, min_size=1, max_size=3),
)
def test_when_a_day_is_final_the_gm_announced_no_other_result(rules, played):
    steps, announced = [], {}
    for day, (votes, announcement) in enumerate(played, 1):
        steps += [f"day {day}", *(f"{voter} -> {target}" for voter, target in votes)]
        living = tally("; ".join(steps), rules, now=None).living
        if announcement and living:
            announced[day] = living[announcement[1] % len(living)]
            steps.append(f"Moth: {announcement[0].format(announced[day])}")
        steps.append(f"night {day}")
    for counted in replay("; ".join(steps), rules).tallies(gm=True):
        if counted.day in announced and counted.status == "final":
            assert announced[counted.day] in (*counted.lynched, *counted.autolynched)
            assert len(counted.lynched) == 1 or announced[counted.day] in counted.autolynched


@pytest.mark.parametrize(
    "words",
    [
        "<b>As the bell rang at dusk, Finn was lynched.</b>",
        "<b>Finn could not escape, and was hanged (Healer).</b>",
        "<b>Finn goes to the gallows.</b>",
        "<b>Finn is dead.</b> She was lynched.",
        "<b>Gus is lynched.</b>; Moth: Sorry: <b>Finn is lynched.</b>",
    ],
)
def test_another_result_in_other_words_is_never_final(words):
    assert result(f"{FIRST}; Cleo -> Finn; @20:30 Moth: {words}; day 2", "winter-king", day=1) == (
        "needs-ruling",
        ("Finn",),
    )


def test_a_death_is_taken_back():
    script = f"{FIRST}; Moth: <b>Day 2</b><br>Finn was eaten.; Moth: My slip. Finn is alive."
    assert "Finn" in tally(script).living


def test_a_reset_in_plain_words():
    assert tally(f"{FIRST}; Moth: <b>The votes have been cleared.</b>; Cleo -> Finn").votes == {
        "Cleo": "Finn"
    }


def test_a_gm_who_forgets_a_leader_is_told_so_in_private_only():
    script = f"{FIRST}; Cleo -> Finn; Moth: <b>Gus is lynched.</b>"
    order = 'day.1.orders = [{ by = "Ada", use = "leader", on = "Finn" }]'
    assert result(script, "winter-king", order) == ("needs-ruling", ("Gus",))
    shown = tally(script, "winter-king", order, gm=False)
    assert (shown.status, shown.lynched, shown.flags, shown.events) == ("final", ("Gus",), (), ())
