from datetime import timedelta

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from support.plays import GM, LATER, START, posts_from, replay, write_game
from support.whole_games import SETUPS, Table, as_html
from wolftally import api
from wolftally.app.checking.compare import check_thread
from wolftally.app.jobs.updating import write_update
from wolftally.cli import main
from wolftally.counters.gm.questions import answered
from wolftally.counters.replay import Replay
from wolftally.data.game import Sub
from wolftally.data.posts import Post
from wolftally.errors import ZoneNeeded
from wolftally.reports.tally_formats import tally_to_post
from wolftally.reports.update import render_update

QUESTIONS = {"unsure-statement", "contradiction", "unsure-seat", "bad-command"}
WOLVES = 'roles = { Ada = ["werewolf"], Bram = ["werewolf", "brutal"], Cleo = ["seer"] }\nseed = "s"\n'
DAY = "day 1; Ada Bram Cleo Esme -> Dov; Dov Finn Gus -> Ada"


def assert_followed(table, update, fmt):
    """Posts the update to a copy of the thread, and recounts."""
    post, posts, now = update.post, list(table.posts), table.now
    table.post(GM, as_html(render_update(post, fmt), fmt))
    after = table.replay()
    table.posts, table.now = posts, now
    tallies = {tally.day: tally for tally in after.tallies(gm=True)}
    assert not [flag for tally in tallies.values() for flag in tally.flags if flag.kind in QUESTIONS]
    if post.count:
        closed = tallies[update.day]
        assert (closed.status, closed.lynched) == ("final", post.count.lynched)
        checked = check_thread(after, None, None)
        assert checked.agrees and (not post.count.wagons or checked.tallies[-1].post == len(posts) + 1)
    assert max(tallies) == update.day + bool(post.morning)
    if morning := post.morning:
        today = tallies[morning.day]
        assert (today.status, today.living, today.deadline) == ("open", morning.living, morning.deadline)
        assert today.silenced == morning.silenced


@pytest.mark.parametrize("book", SETUPS)
@settings(max_examples=2, deadline=None)
@given(st.integers(1, 10**9), st.sampled_from(["bbcode", "markdown"]))
def test_a_posted_update_is_followed_and_agrees(book, seed, fmt):
    table = Table(book, seed)
    for update in table.updates(fmt):
        assert_followed(table, update, fmt)


@pytest.mark.parametrize("book", SETUPS)
@settings(max_examples=2, deadline=None)
@given(st.integers(1, 10**9), st.sampled_from(["standard", "mafiascum", "paradox"]))
def test_pasted_counts_change_nothing_in_a_thread_that_starts_with_the_opening(book, seed, layout):
    table = Table(book, seed)
    table.game, vote = replace(table.game, layout=layout), table.vote

    def vote_and_paste_counts(morning):
        if morning.day == 1:
            table.posts = [replace(table.posts[-1], number=1, id="1")]
        for voter in morning.living[:3]:
            table.post(voter, f"<b>Vote {voter}</b>")
            table.post(GM, as_html(tally_to_post(table.replay().tally(), "bbcode"), "bbcode"))
            today = table.replay().tally(gm=True)
            assert (today.living, today.silenced, today.questions) == (morning.living, morning.silenced, ())
        vote(morning)

    table.vote = vote_and_paste_counts
    assert list(table.updates("bbcode", days=4))


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def test_a_forgotten_hunt_holds_up_the_post_until_the_gm_says_that_none_came(tmp_path):
    path = write_game(tmp_path, DAY, "akallabeth", WOLVES)
    for command in (["update"], ["night", "--night", 1, "--announcement"]):
        result = run(*command, path)
        assert (result.exit_code, result.stdout) == (3, "")
        assert "No hunt order stands from Ada, Bram." in result.stderr
    sheet = run("night", path, "--night", 1).stdout
    assert "Still owed" in sheet and "no kill" not in sheet
    assert "There was no kill during the night." in run("update", path, "--none-came").stdout
    assert run("update", path).exit_code == 0 and "no kill" in run("night", path, "--night", 1).stdout


def test_without_roles_the_hunt_is_owed_until_the_dead_are_listed():
    assert [owed.use for owed in write_update(replay(DAY, "akallabeth"), LATER).owed] == ["hunt"]
    post = write_update(replay(DAY, "akallabeth", 'day.2.dead = ["Gus"]'), LATER).post
    assert (post.news, post.night_reveals) == (("Gus died in the night.",), ())


def test_the_whole_post():
    toml = WOLVES + 'night.1.orders = [{ by = "Ada", use = "hunt", on = "Cleo" }]\n'
    toml += 'subs = [{ out = "Gus", in = "Hale" }]'
    text = render_update(write_update(replay(DAY, "akallabeth", toml), LATER).post)
    assert text.split("Counted by wolftally through post #8\n\n")[1] == (
        "> Dov was: Faithful Númenorean\n\n(The story goes here.)\n\n"
        "> Night 1\n> Cleo died in the night.\n> Cleo was: True Queen of Númenor\n\nHale replaces Gus.\n\n"
        "Day 2 begins\nAlive (5): Ada, Bram, Esme, Finn, Hale\nDeadline: Fri 02 Jan 2026, 00:00 UTC\n"
    )


@pytest.mark.parametrize("joins", ["in the day", "at the update"])
def test_substitutes_are_followed(joins):
    table = Table("plurality", 1)
    updates = table.updates("bbcode")
    out = next(updates).post.morning.living[0]
    table.game = replace(table.game, subs=(Sub(out, "New Moon", 4 if joins == "in the day" else None),))
    update = next(updates)
    assert update.post.subs == (Sub(out, "New Moon"),) and out not in update.post.morning.living
    assert_followed(table, update, "bbcode")
    assert not next(updates).post.subs


@pytest.mark.parametrize(
    ("script", "rules", "toml", "holdup"),
    [
        ("day 1; Ada -> Bram; Bram -> Ada", "plurality", "", "ends in a tie"),
        ("day 1; Ada -> Bram; Bram* -> Ada; night 1", "plurality", 'house.ties = "all"', "needs a ruling"),
    ],
)
def test_holdups(script, rules, toml, holdup):
    update = write_update(replay(script, rules, toml), LATER)
    assert update.post is None and holdup in update.holdups[0]


def test_a_copy_from_before_the_deadline_is_not_enough():
    stale = replay(DAY, "akallabeth", now=replay(DAY).thread.posts[-1].time)
    assert "may lack votes" in write_update(stale, LATER).holdups[0]


@pytest.mark.parametrize("book", ["akallabeth", "winter-king", "negoksa", "tf2"])
def test_the_closing_post_of_each_example(book, request):
    path = request.config.rootpath / "examples" / book / "game.toml"
    post = api.update(path).post
    text = api.render_update(post)
    assert post.morning is None and "Game over" in text and "> Night 1" in text
    assert post.ending.winners == api.status(path).winners
    assert all(f"> {seat.player} was: " in text for seat in api.status(path).seats)


@pytest.mark.parametrize("word", ["eliminated", "paralysed"])
def test_a_leader_who_dies_in_the_night_is_not_taken_for_the_lynched(word):
    toml = 'roles.Ada = ["mafia"]\nnight.1.orders = [{ by = "Ada", use = "kill", on = "Dov" }]'
    toml += f'\nhouse.lynched_word = "{word}"'
    script = "day 1; Ada Bram Cleo -> Dov"
    html = as_html(render_update(write_update(replay(script, "mafia", toml), LATER).post, "bbcode"), "bbcode")
    day = replay(f"{script}; {GM}: {html}", "mafia", toml).tally(1, gm=True)
    assert (day.status, day.lynched, day.flags) == ("final", (), ())


@pytest.mark.parametrize("story", ["The game is over, whispered Finn.", "[b]Game over[/b], man! Game over!"])
def test_a_story_does_not_end_the_game(story):
    table = Table("winter-king", 1)
    update = next(each for each in table.updates("bbcode") if each.day == 1)
    table.post(GM, as_html(render_update(update.post, "bbcode", story), "bbcode"))
    today = table.replay().tally()
    assert (today.day, today.status) == (2, "open")


@pytest.mark.parametrize(
    ("order", "warns"), [("", True), ('{ by = "Dov", use = "brutal", on = "Gus" }', False)]
)
def test_the_gm_is_told_that_a_brutals_victim_was_drawn(order, warns):
    toml = f'roles = {{ Ada = "werewolf", Dov = "brutal" }}\nseed = "s"\nday.1.orders = [{order}]'
    update = write_update(replay(DAY, "akallabeth", toml), LATER)
    assert any("drawn at random" in warning for warning in update.warnings) == warns


def thread_that_starts_with_the_opening(toml):
    """Return the posts of a game's own thread, whose first post is the update after night 0."""
    opening = write_update(replay(f"{GM}: Sign up here.", "akallabeth", toml, START), START).post
    return [Post(1, GM, as_html(render_update(opening, "bbcode"), "bbcode"), "1", START)]


def add_post(posts, author, html):
    number = len(posts) + 1
    posts.append(Post(number, author, html, str(number), START + timedelta(minutes=number)))


NIGHT_0 = 'roles = { Ada = "werewolf", Bram = "doctor", Cleo = "seer" }\nseed = "s"\n[night.0]\norders = '
HUNT = '{ by = "Ada", use = "hunt", on = "Gus" }'


def test_a_victim_of_night_0_stays_dead_when_the_opening_starts_the_thread():
    posts = thread_that_starts_with_the_opening(toml := f"{NIGHT_0}[{HUNT}]")
    add_post(posts, "Gus", "<b>Vote Ada</b>")
    day = replay(posts, "akallabeth", toml, posts[-1].time).tally(gm=True)
    assert ("Gus" in day.living, day.votes, day.questions) == (False, {}, ())


@pytest.mark.parametrize("layout", ["standard", "mafiascum", "paradox"])
def test_posted_counts_dont_kill_a_player_who_may_not_take_part(layout):
    heal = '{ by = "Bram", use = "heal", on = "Gus", success = true }'
    posts = thread_that_starts_with_the_opening(toml := f'layout = "{layout}"\n{NIGHT_0}[{HUNT}, {heal}]')
    posts[0] = replace(posts[0], edited=True)  # so that the counts are the only lists of the living
    for voter in ("Ada", "Bram", "Cleo"):
        add_post(posts, voter, "<b>Vote Dov</b>")
        count = replay(posts, "akallabeth", toml, posts[-1].time).tally()
        add_post(posts, GM, as_html(tally_to_post(count, "bbcode"), "bbcode"))
    day = replay(posts, "akallabeth", toml, posts[-1].time).tally(gm=True)
    assert ("Gus" in day.living, day.silenced, day.questions) == (True, ("Gus",), ())


def test_a_substitute_from_the_first_post_is_the_one_whom_night_0_names():
    toml = 'subs = [{ out = "Ada", in = "Hal", post = 1 }]\n' + NIGHT_0
    game = replay("day 1", "akallabeth", toml + '[{ by = "Cleo", use = "seer-scan", on = "Hal" }]')
    assert [message.text.split()[0] for message in game.night(0)[0].messages] == ["Hal"]


@pytest.mark.parametrize("rules", ["akallabeth", "winter-king"])
def test_a_posted_lynch_that_the_gm_overrules_is_no_death_in_the_night(rules):
    toml = """roles = { Ada = "werewolf", Esme = "brutal" }
    seed = "s"
    night.1.orders = [{ by = "Ada", use = "hunt", on = "Gus" }]
    day.1.orders = [{ by = "Esme", use = "brutal", on = "Finn" }]
    """
    posts = posts_from(f"{DAY}; @25:00 Ada: Well played.")
    count = tally_to_post(replay(posts, rules, toml).tally(), "bbcode")
    posts.append(replace(posts[-1], number=10, id="10", author=GM, html=as_html(count, "bbcode")))
    post = write_update(replay(posts, rules, f'{toml}day.1.lynched = ["Esme"]'), LATER).post
    assert "Dov is lynched" in count
    assert (post.dead_by_day, post.dead, "Dov" in post.living) == (("Esme", "Finn"), ("Gus",), True)


def test_the_opening_post_is_refused_if_no_vote_could_be_set_against_its_deadline():
    welcome = Post(1, GM, "Welcome.", "1", local_time=START.replace(tzinfo=None))
    with pytest.raises(ZoneNeeded):
        write_update(replay([welcome], "plurality", 'house.deadline = "20:00 GMT"'), LATER)


def test_a_substitute_below_a_day_with_no_lynch_is_not_read_back_as_dead():
    toml = 'house.deadline = "20:00 GMT"\nsubs = [{ out = "Bram", in = "Teasel", post = 2 }]'
    posts, now = posts_from("day 1; Teasel Ada Cleo -> No Lynch"), START + timedelta(days=1)
    update = render_update(write_update(replay(posts, "plurality", toml, now), now).post, "bbcode", story="")
    posts.append(Post(5, GM, as_html(update, "bbcode"), "5", now))
    today = replay(posts, "plurality", toml, now).tally(gm=True)
    assert (today.day, "Teasel" in today.living, today.questions) == (2, True, ())


def test_the_update_tells_of_a_player_who_was_removed_in_the_day():
    toml = 'day.1.deaths = [{ player = "Gus", post = 3 }]'
    post = write_update(replay("day 1; Ada Bram Cleo Esme -> Dov; night 1", toml=toml), LATER).post
    text = render_update(post)
    assert "> Gus is out of the game." in text and "Dov is out" not in text


@pytest.mark.parametrize(
    "words",
    [
        "Gus has not posted all game and is <b>modkilled</b>. He was Town.",
        "Gus broke the rules by quoting his role PM and has been modkilled.",
    ],
)
def test_a_modkill_at_night_with_its_reason_is_asked_about(words):
    script = f"day 1; Ada Bram Dov Esme -> Cleo; night 1; Moth: {words}; Gus: What?; Gus: That is unfair."
    game = replay(script, "mafia", 'night.1.no_order = ["kill"]')
    assert any("may remove a player" in warning for warning in write_update(game, LATER).warnings)
    (question,) = game.tally(gm=True).questions
    for option, lives in zip(question.options, (True, False), strict=True):
        after = Replay(replace(game.facts, game=answered(game.facts.game, option.edit)))
        assert ("Gus" in write_update(after, LATER).post.living, after.tally(gm=True).questions) == (
            lives,
            (),
        )


def test_the_update_warns_of_a_death_at_night_in_other_words_than_a_set_form():
    script = (
        "day 1; Ada Bram Dov Esme -> Cleo; night 1; Moth: Oh, and after the vote Gus was killed by a rock."
    )
    update = write_update(replay(script, "mafia", 'night.1.no_order = ["kill"]'), LATER)
    assert any("put Gus out of the game" in warning for warning in update.warnings)
