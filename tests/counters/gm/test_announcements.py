"""What the GM announced stands, whatever the rules, roles and orders give."""

import pytest
from msgspec.structs import replace

from support.nights import tables
from support.plays import PLAYERS, posts_from, replay, tally
from wolftally.reports.tally_formats import render_tally

DAY_1 = "day 1; Ada Bram Cleo Dov Esme Finn Gus -> Gus; night 1"
WOLF = 'seed = "s"\nroles.Ada = ["werewolf"]\n'
HUNT = f"{WOLF}night.1.orders = {tables('Ada hunt Esme')}\n"
BRUTAL = 'seed = "s"\nroles.Gus = ["brutal"]\n'
ALIVE = "<b>Alive (6):</b> Ada, Bram, Cleo, Dov, Esme, Finn"


def thread(news="", after="", rest="Ada -> Bram"):
    return f"{DAY_1}; Moth: Gus was lynched.<br>{news}<br><b>Day 2</b><br>{after}; {rest}"


def dead(result):
    return sorted(set(PLAYERS) - set(result.living))


def public(script, toml):
    return [render_tally(day, "json") for day in replay(script, "akallabeth", toml).tallies()]


@pytest.mark.parametrize(
    ("news", "after", "gone"),
    [
        ("There was no kill.", "", ["Gus"]),
        ("No deaths last night!", "", ["Gus"]),
        ("Everyone survived the night.", "", ["Gus"]),
        ("It was a quiet night.", "", ["Gus"]),
        ("Nobody died.", "Esme, please read your messages.", ["Gus"]),
        ("Nobody died.<br>Esme was attacked but survived.", "", ["Gus"]),
        ("Finn was found dead.", "", ["Finn", "Gus"]),
        ("Finn was found dead.", "Esme, please read your messages.", ["Finn", "Gus"]),
        ("", ALIVE, ["Gus"]),
    ],
)
def test_the_update_beats_the_hunt_on_file_and_only_the_gm_sees_the_difference(news, after, gone):
    script = thread(news, after)
    result = tally(script, "akallabeth", HUNT)
    assert dead(result) == gone
    assert any("Esme died (Ada's hunt, night 1)" in question.reason for question in result.questions)
    assert public(script, HUNT) == public(script, "")
    assert list(replay(script, "akallabeth", HUNT).night(1)[0].dead) == gone[:-1]


def test_each_answer_to_a_difference_settles_it():
    script = thread("There was no kill.")
    (question,) = tally(script, "akallabeth", HUNT).questions
    results = [tally(script, "akallabeth", f"{HUNT}day.2.{each.ruling}") for each in question.options]
    assert [(dead(each), each.flags) for each in results] == [(["Gus"], ()), (["Esme", "Gus"], ())]


def test_a_difference_holds_nothing_up_and_stays_in_view_on_the_latest_day():
    script = thread(after=ALIVE, rest="Ada Esme -> Bram; Bram -> Ada; day 3")
    days = replay(script, "akallabeth", HUNT).tallies(gm=True)
    assert [(day.status, len(day.questions)) for day in days] == [("final", 0), ("final", 1), ("final", 1)]


def test_a_death_that_the_update_passes_over_holds_until_the_player_votes():
    assert dead(tally(thread(), "akallabeth", HUNT)) == ["Esme", "Gus"]
    script = thread(rest="Ada Esme -> Bram; Bram -> Ada; night 2")
    assert tally(script, "akallabeth", HUNT).status == "needs-ruling"
    assert tally(script, "akallabeth", HUNT).lynched == ("Bram",)
    assert public(script, HUNT) == public(script, "")


def test_an_announced_victim_stays_dead_though_they_vote():
    result = tally(thread("Esme was found dead.", rest="Esme -> Bram"), "akallabeth", HUNT)
    assert (dead(result), result.votes, result.questions) == (["Esme", "Gus"], {}, ())


def test_a_second_victim_whom_the_update_leaves_out_lives_and_only_the_gm_is_asked():
    toml = (
        f"{WOLF}roles.Bram = ['assassin']\nnight.1.orders = {tables('Ada hunt Esme, Bram assassinate Finn')}"
    )
    script = thread("Finn was found dead.")
    result = tally(script, "akallabeth", toml)
    assert dead(result) == ["Finn", "Gus"] and "Esme died" in result.questions[0].reason
    assert public(script, toml) == public(script, "")


def test_a_kill_command_in_the_night_names_the_nights_victim():
    script = f"{DAY_1}; Moth: <b>##kill Finn</b>; day 2; Ada -> Bram"
    assert dead(tally(script, "akallabeth", HUNT)) == ["Finn", "Gus"]
    assert public(script, HUNT) == public(script, "")


def test_a_kill_command_for_the_lynched_player_says_nothing_of_the_night():
    assert dead(tally(f"{DAY_1}; Moth: <b>##kill Gus</b>; day 2", "akallabeth", HUNT)) == ["Esme", "Gus"]


def test_a_brutals_target_whom_the_update_gives_to_the_night_is_not_shown_as_the_brutals():
    toml = f"{BRUTAL}day.1.orders = {tables('Gus brutal Finn')}"
    script = thread("Gus took Dov along.<br>Finn was found dead.")
    assert public(script, toml) == public(script, "")


@pytest.mark.parametrize("news", [ALIVE, "Dov was found dead."])
def test_a_brutals_target_lives_if_the_post_that_calls_the_night_says_otherwise(news):
    toml = f"{BRUTAL}day.1.orders = {tables('Gus brutal Finn')}"
    script = f"day 1; Ada Bram -> Gus; Moth: Gus was lynched.<br>{news}<br><b>Night 1</b>"
    assert public(script, toml) == public(script, "")


def test_a_victim_who_is_announced_before_the_next_day_opens_is_the_nights_only_one():
    assert replay(f"{DAY_1}; Moth: The wolves took Finn.", "akallabeth", HUNT).night(1)[0].dead == ("Finn",)


@pytest.mark.parametrize("news", ["Dov was killed by Gus.", "Dov was found dead.", "Gus took Dov along."])
def test_a_brutals_order_kills_nobody_whom_an_update_with_another_victim_leaves_out(news):
    toml, script = f"{BRUTAL}day.1.orders = {tables('Gus brutal Finn')}", thread(news)
    assert dead(tally(script, "akallabeth", toml)) == ["Dov", "Gus"]
    assert public(script, toml) == public(script, "")


def test_an_autolynch_of_another_player_is_the_one_that_stands():
    script = "day 1; Ada Bram Cleo Dov Esme Gus -> Gus; Moth: Gus was lynched.<br>Dov was autolynched.; day 2"
    result = tally(script, "akallabeth", "house.autolynch_at = 1")
    assert dead(result) == ["Dov", "Gus"] and "Finn died (missed votes" in result.questions[0].reason


def test_a_tie_that_the_gm_says_lynches_nobody_is_disputed():
    result = tally(
        "day 1; Ada -> Gus; Bram -> Finn; Moth: It is a tie, so no lynch today.", toml='house.ties = "all"'
    )
    assert (result.status, result.lynched) == ("needs-ruling", ())


def test_a_remark_before_the_update_spares_nobody():
    script = f"{DAY_1}; Moth: So far there have been no deaths."
    assert replay(script, "akallabeth", HUNT).night(1)[0].dead == ("Esme",)


def test_a_survivors_apprentice_is_not_promoted():
    toml = f'{HUNT}roles.Esme = ["seer"]\nroles.Dov = ["apprentice"]\nbonds.Dov = "Esme"'
    state, _ = replay(thread(after=ALIVE), "akallabeth", toml).state_at(2)
    assert not state.has("Dov", "seer")


def test_a_revival_that_the_list_lacks_did_not_happen():
    toml = f"roles.Ada = ['herbalist']\nnight.1.orders = {tables('Ada herbs Gus')}"
    assert dead(tally(thread(), "negoksa", toml)) == []
    result = tally(thread(after=ALIVE), "negoksa", toml)
    assert dead(result) == ["Gus"] and len(result.questions) == 1


def test_a_lynched_player_whom_the_gm_lists_and_who_votes_is_back():
    result = tally(thread(after=f"{ALIVE}, Gus".replace("6", "7"), rest="Gus -> Ada"))
    assert result.votes == {"Gus": "Ada"} and len(result.questions) == 1


@pytest.mark.parametrize("news", ["Gus took Dov along.", "Dov was brutalized.", "Also dead: Dov"])
@pytest.mark.parametrize("toml", ["", BRUTAL, f"{BRUTAL}day.1.orders = {tables('Gus brutal Finn')}"])
def test_a_brutals_victim_is_the_one_that_the_thread_names(news, toml):
    first, second = replay(thread(news), "akallabeth", toml).tallies()
    assert (first.also_dead, dead(second)) == (("Dov",), ["Dov", "Gus"])


@pytest.mark.parametrize(("news", "after", "asked"), [("Dov is dead.", "", 0), ("", ALIVE, 0), ("", "", 1)])
def test_no_draw_stands_in_for_a_brutals_order_once_the_next_day_has_opened(news, after, asked):
    assert len(tally(DAY_1, "akallabeth", BRUTAL).also_dead) == 1
    assert public(thread(news, after), BRUTAL) == public(thread(news, after), "")
    assert len(tally(thread(news, after), "akallabeth", BRUTAL).questions) == asked


def test_an_earlier_deadline_autolynches_nobody_who_plays_on():
    late = "Ada Bram Cleo Dov -> {0}; @21:00 Esme Finn -> {0}"
    script = f"day 1; {late.format('Gus')}; day 2; {late.format('Dov')}; day 3; Esme Finn -> Ada"
    second, third = replay(script, "akallabeth", 'house.deadline = "20:00 GMT"').tallies()[1:]
    assert (second.autolynched, third.votes) == ((), {"Esme": "Ada", "Finn": "Ada"})


def test_another_tie_rule_kills_nobody_who_plays_on():
    script = "day 1; Ada -> Gus; Bram -> Finn; night 1; day 2; Gus Finn -> Ada"
    first, second = replay(script, toml='house.ties = "all"').tallies()
    assert (first.status, first.lynched, second.totals) == ("needs-ruling", (), {"Ada": 2})


def test_a_vote_by_a_player_whose_lynch_was_never_announced_is_a_question_for_the_gm():
    result = tally("day 1; Ada -> Gus; day 2; Gus -> Ada; Bram -> Dov; night 2")
    assert (result.status, result.lynched) == ("needs-ruling", ("Dov",))
    assert [each.outcome for each in result.doubts[0].options] == ["Dov lynched", "a tie between Ada and Dov"]


def test_a_standing_order_ends_from_a_night_and_its_past_stays():
    guard = tables("Bram guard Esme")
    toml = f"{HUNT}roles.Bram = ['guardian-angel']\nhouse.abilities.guard.same_target_twice_running = true\n"
    toml += f"night.1.standing = {guard}\nnight.2.orders = {tables('Ada hunt Esme')}\n"
    for ending, victims in (("", ()), (f"night.2.standing_ends = {tables('Bram guard')}", ("Esme",))):
        game = replay(thread(rest="Ada -> Dov"), "akallabeth", toml + ending)
        assert [game.night(number)[0].dead for number in (1, 2)] == [(), victims]


def deleted(script, number, seen_through):
    """The thread with one post deleted, which was last seen when the thread ended at `seen_through`."""
    posts = posts_from(script)
    posts[number - 1] = replace(posts[number - 1], deleted=True, last_seen=posts[seen_through - 1].time)
    return posts


@pytest.mark.parametrize(
    "said",
    [
        *("Finn was found dead.", "Zed replaces Finn.", "<b>Night 1</b>"),
        *(
            f"<b>##{command}</b>"
            for command in ("kill Finn", "lynch Dov", "rule 2 Dov", "reset", "sub Zed for Ada")
        ),
    ],
)
def test_a_deleted_post_of_the_gms_stands_only_if_it_was_still_there_when_the_next_day_opened(said):
    script = "day 1; Ada -> Gus; Moth: {}; Bram Cleo -> Esme; day 2; Zed -> Bram"

    def counts(thread):
        return [(day.votes, day.lynched, day.living) for day in replay(thread).tallies()]

    as_posted, never_posted = counts(script.format(said)), counts(script.format("Hello."))
    assert counts(deleted(script.format(said), 3, seen_through=6)) == as_posted != never_posted
    assert counts(deleted(script.format(said), 3, seen_through=4)) == never_posted


def test_a_day_that_was_voted_in_keeps_its_opening_though_that_is_deleted_and_posted_again():
    script = "day 1; Ada -> Gus; day 2; Ada Bram Cleo -> Dov; day 2"
    first, second = replay(deleted(script, 3, seen_through=6)).tallies()
    assert (first.lynched, second.totals) == (("Gus",), {"Dov": 3})
    assert tally(deleted(script, 3, seen_through=3), day=1).lynched == ("Dov",)


@pytest.mark.parametrize("rest", ["<br><b>Night 1</b>", "<br><b>Game over</b>"])
@pytest.mark.parametrize("toml", [BRUTAL, f"{BRUTAL}day.1.orders = {tables('Gus brutal Finn')}"])
def test_a_brutals_victim_stands_before_another_day_has_opened(rest, toml):
    script = f"day 1; Ada Bram -> Gus; Moth: Gus was lynched.<br>Gus took Dov along.{rest}"
    assert tally(script, "akallabeth", toml, gm=False).also_dead == ("Dov",)


def test_no_draw_follows_a_result_that_names_no_victim_but_the_gm_is_told_of_it():
    game = replay(f"{DAY_1}; Moth: Gus was lynched.", "akallabeth", BRUTAL)
    assert not game.tally().also_dead and "the draw for Gus's brutal" in " ".join(game.night(1)[0].warnings)


def test_a_quiet_night_stands_before_the_next_day_has_opened():
    script = f"{DAY_1}; Moth: Gus was lynched.<br>Nobody died in the night."
    assert replay(script, "akallabeth", HUNT).night(1)[0].dead == ()


def rescue(patient):
    orders = tables(f"Ada hunt {patient}, Bram heal {patient}")
    return f"{WOLF}roles.Bram = ['doctor']\nhouse.abilities.heal.chance = 1.0\nnight.1.orders = {orders}\n"


@pytest.mark.parametrize(
    ("update", "silenced", "asked"),
    [
        ("<b>Day 2</b>", ("Esme",), 0),
        ("<b>Day 2 begins</b><br>May not take part today: Esme", ("Esme",), 0),
        ("<b>Day 2 begins</b><br>May not take part today: Finn", ("Finn",), 1),
        ("Counted by wolftally through post #8<br><b>Day 2 begins</b>", (), 1),
        ("Finn was found dead.<br><b>Day 2</b>", (), 2),
    ],
)
def test_who_may_not_take_part_follows_the_update(update, silenced, asked):
    script = f"{DAY_1}; Moth: {update}"
    assert tally(script, "akallabeth", rescue("Esme"), gm=False).silenced == silenced
    assert len(tally(script, "akallabeth", rescue("Esme")).questions) == asked


def test_a_secret_order_on_an_announced_day_leaves_todays_public_count_alone():
    script = "day 1; Ada Bram Cleo -> Gus; Dov Esme -> Finn; Moth: Gus was lynched.; day 2; Ada -> Dov"
    order = 'day.1.orders = [{ by = "Dov", use = "weight", on = "Dov", amount = 5 }]'
    assert tally(script, toml=order).rests_on == (1,)
    assert tally(script, toml=order, gm=False) == tally(script, gm=False)


def test_a_shot_whose_victim_lived_on_is_not_announced():
    toml = f"{WOLF}roles.Bram = ['assassin']\nnight.1.orders = {tables('Bram assassinate Esme')}"
    assert "Esme" not in " ".join(replay(thread(after=ALIVE), "akallabeth", toml).night(1)[0].announcement)


def test_a_list_in_the_first_post_beats_a_hunt_on_night_0():
    script = f"Moth: <b>Day 1</b><br>{ALIVE}, Gus".replace("6", "7")
    assert dead(tally(script, "akallabeth", HUNT.replace("night.1", "night.0"))) == []
