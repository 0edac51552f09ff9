"""A night with a post at dusk, a deadline for its orders, and a post at dawn."""

from datetime import UTC, datetime, timedelta

import pytest

from support.nights import tables
from support.plays import GM, posts_from, replay, tally
from support.whole_games import as_html
from wolftally.app.jobs.updating import write_update
from wolftally.app.private_orders.reading import read_orders
from wolftally.data.posts import Post
from wolftally.reports.update import render_update

GAME = 'roles = { Ada = "mafia", Bram = "bus-driver" }\nhouse = { night_length = "48h", day_length = "7d" }\n'
HAMMER = "day 1; Ada Bram Cleo Dov -> Gus"
NOON = datetime(2025, 5, 2, 12, tzinfo=UTC)


def with_update(posts, toml, now, fmt):
    """Return the update, and the posts once it has been posted five minutes later."""
    update = write_update(replay(posts, "mafia", toml, now), now)
    number, html = len(posts) + 1, as_html(render_update(update.post, fmt), fmt)
    return update.post, [*posts, Post(number, GM, html, str(number), now + timedelta(minutes=5))]


@pytest.mark.parametrize("layout", ["standard", "mafiascum", "paradox"])
@pytest.mark.parametrize("fmt", ["bbcode", "markdown"])
def test_dusk_waits_for_no_order_and_dawn_follows_it(layout, fmt):
    toml, due = f'layout = "{layout}"\n{GAME}', NOON + timedelta(hours=48)
    dusk, posts = with_update(posts_from(HAMMER), toml, NOON, fmt)
    assert (dusk.count.lynched, dusk.day_reveals[0].roles, dusk.dusk.deadline, dusk.morning) == (
        ("Gus",),
        ("Town",),
        due,
        None,
    )
    assert (dusk.dead_by_day, len(dusk.living)) == (("Gus",), 6)
    at_night = replay(posts, "mafia", toml, due)
    assert (at_night.days[1].night_deadline, at_night.tally(gm=True).flags) == (due, ())
    assert [owed.use for owed in write_update(at_night, due).owed] == ["kill"]
    toml += 'night.1.orders = [{ by = "Ada", use = "kill", on = "Finn" }]'
    dawn, posts = with_update(posts, toml, due, fmt)
    assert (dawn.count, dawn.dead, dawn.morning.deadline) == (None, ("Finn",), due + timedelta(days=7))
    today = tally(posts, "mafia", toml, now=due + timedelta(hours=1))
    assert (today.day, today.deadline, len(today.living), today.flags) == (2, dawn.morning.deadline, 5, ())


@pytest.mark.parametrize(
    ("more", "toml", "hours"),
    [
        ("", "", 48),
        (f"; {GM}: The deadline is extended by 24 hours.", "", 72),
        ("", "night.1.deadline = 2025-05-02T18:00:00Z", 6),
    ],
)
def test_the_nights_deadline(more, toml, hours):
    played = replay(f"{HAMMER}; @12:00 night 1{more}", "mafia", GAME + toml)
    assert played.days[1].night_deadline == NOON + timedelta(hours=hours)


def test_a_message_is_judged_by_when_it_was_sent():
    played, due = replay(f"{HAMMER}; @12:00 night 1", "mafia", GAME), NOON + timedelta(hours=48)
    (on_time,) = read_orders(played, "Ada", "kill Finn", sent=due - timedelta(seconds=1)).orders
    assert on_time.edit.value["at"] == due - timedelta(seconds=1)
    late = read_orders(played, "Ada", "kill Finn", sent=due)
    assert ("the deadline was" in late.orders[0].refused, late.edits) == (True, ())
    assert "deadline has passed" in read_orders(played, "Ada", "kill Finn").orders[0].doubt


@pytest.mark.parametrize("text", ["Swap Cleo and Dov", "bus cleo with dov", "swap Cleo/Dov please"])
def test_a_message_can_name_two_targets(text):
    read = read_orders(replay(HAMMER, "mafia", GAME), "Bram", text)
    assert (read.sure, read.edits[0].value) == (
        True,
        {"by": "Bram", "use": "swap", "on": "Cleo", "other": "Dov"},
    )


def test_the_days_deadline_in_a_final_count_is_not_the_nights():
    toml = f"{GAME}day.1.deadline = 2025-05-09T20:00:00Z"
    posts = posts_from(f"{HAMMER}; {GM}: Deadline: 9 May, 20:00 GMT<br><b>Night 1</b>")
    assert replay(posts, "mafia", toml).days[1].night_deadline == posts[-1].time + timedelta(hours=48)


def test_the_closing_post_tells_of_a_player_who_was_turned():
    toml = 'roles = { Ada = "werewolf", Bram = "cursed" }\nhouse.autolynch_at = 0\n'
    toml += 'night.0.orders = [{ by = "Ada", use = "hunt", on = "Bram" }]'
    script = "day 1; Cleo Dov Esme -> Ada; day 2; Cleo Dov Esme -> Bram; night 2"
    lines = render_update(
        write_update(replay(posts_from(script), "winter-king", toml, NOON), NOON).post
    ).splitlines()
    assert next(line for line in lines if "Bram was:" in line and "later" in line).endswith("Hound of Winter")


@pytest.mark.parametrize(
    ("words", "is_still_night"),
    [
        ("The night is extended. New deadline: Tue 06 May 2025, 12:00 UTC", True),
        ("Night 1 is extended.", True),
        ("Reminder: orders are due by the deadline tomorrow", True),
        ("No night yet, as the deadline is extended.", False),
    ],
)
def test_words_on_the_nights_deadline_leave_the_night_called(words, is_still_night):
    posts = with_update(posts_from(HAMMER), GAME, NOON, "bbcode")[1]
    posts.append(Post(len(posts) + 1, GM, words, "later", NOON + timedelta(hours=1)))
    assert bool(replay(posts, "mafia", GAME, NOON + timedelta(hours=2)).days[1].dusk) == is_still_night


FIVE = 'players = ["Ada", "Bram", "Cleo", "Dov", "Gus"]\nroles = { Ada = "mafia", Dov = "doctor" }\n'
LATER = NOON + timedelta(hours=49)


def with_a_modkill(how, orders):
    """Return the posts and the game file of a night in which the GM removes Dov."""
    posts = with_update(posts_from("day 1; Ada Bram Cleo -> Gus"), FIVE, NOON, "bbcode")[1]
    toml = f"{FIVE}night.1.orders = {tables(orders)}\n"
    if how == "filed":
        return posts, f'{toml}day.1.deaths = [{{ player = "Dov", post = {len(posts)} }}]'
    return [
        *posts,
        Post(len(posts) + 1, GM, "Dov has been modkilled.", "gone", NOON + timedelta(hours=5)),
    ], toml


@pytest.mark.parametrize("how", ["posted", "filed"])
def test_a_win_that_needs_a_modkill_at_night_stands_once_it_is_posted(how):
    posts, toml = with_a_modkill(how, "Ada kill Cleo")
    posts = with_update(posts, toml, LATER, "bbcode")[1]
    ended = replay(posts, "mafia", toml, LATER + timedelta(hours=1))
    assert (ended.night(1)[0].dead, ended.night(1)[0].winners) == (("Cleo", "Dov"), ("Ada",))
    assert write_update(ended, LATER).post.ending.winners == ("Ada",)


@pytest.mark.parametrize("how", ["posted", "filed"])
def test_the_gm_is_warned_of_orders_from_and_on_a_removed_player(how):
    posts, toml = with_a_modkill(how, "Ada kill Dov, Dov protect Cleo")
    warnings = " ".join(write_update(replay(posts, "mafia", toml, LATER), LATER).warnings)
    assert "they have sent protect on Cleo" in warnings and "An order is on Dov" in warnings


@pytest.mark.parametrize("how", ["posted", "filed"])
@pytest.mark.parametrize(("victim", "more"), [("Cleo", ["Cleo died in the night."]), ("Dov", [])])
def test_a_removed_player_is_not_announced_as_the_nights_kill(how, victim, more):
    posts, toml = with_a_modkill(how, f"Ada kill {victim}")
    news = write_update(replay(posts, "mafia", toml, LATER), LATER).post.news
    assert list(news) == [*more, "Dov is out of the game."]


def test_a_modkill_at_night_raises_no_question_in_the_morning():
    toml = f"{GAME}night.1.orders = {tables('Ada kill Cleo')}"
    posts = with_update(posts_from(HAMMER), toml, NOON, "bbcode")[1]
    posts.append(Post(len(posts) + 1, GM, "Dov has been modkilled.", "gone", NOON + timedelta(hours=5)))
    posts = with_update(posts, toml, LATER, "bbcode")[1]
    today = replay(posts, "mafia", toml, LATER + timedelta(hours=1)).tally(gm=True)
    assert (today.questions, today.living) == ((), ("Ada", "Bram", "Esme", "Finn"))


def test_the_result_of_a_day_with_no_votes_is_not_yesterdays():
    toml, now, posts = f"{GAME}night.1.orders = {tables('Ada kill Cleo')}", NOON, posts_from(HAMMER)
    for hours in (0, 49, 24 * 8):
        posts = with_update(posts, toml, now := now + timedelta(hours=hours), "bbcode")[1]
    days = replay(posts, "mafia", toml, now + timedelta(hours=1)).tallies()
    assert [(day.status, day.lynched) for day in days] == [("final", ("Gus",)), ("final", ())]


def test_the_empty_count_in_an_update_is_no_list_of_the_next_days_players():
    toml = (
        f'roles = {{ Ada = "werewolf" }}\nhouse.deadline = "none"\nnight.2.orders = {tables("Ada hunt Cleo")}'
    )
    posts = posts_from("day 1; Ada Bram -> Gus; day 2; Ada: Hello")
    update = write_update(replay(posts, "werewolf-lite", toml, LATER), LATER)
    posts.append(
        Post(len(posts) + 1, GM, as_html(render_update(update.post, "bbcode"), "bbcode"), "3", LATER)
    )
    assert "Cleo" in replay(posts, "werewolf-lite", toml, LATER).schedule.news[3].unlisted


@pytest.mark.parametrize(
    "later",
    [
        [(GM, "Argh. My mistake, missed a PM. Cleo is NOT dead, ignore the flip.")],
        [(GM, "Good news for Cleo, as I had missed an action."), ("Cleo", "<b>Vote Ada</b>")],
        [("Cleo", "<b>Vote Ada</b>"), ("Ada", "<b>Vote Cleo</b>"), ("Dov", "<b>Vote Cleo</b>")],
    ],
)
def test_a_victim_of_the_update_who_seems_to_live_on_is_asked_about(later):
    toml = f"{GAME}night.1.orders = {tables('Ada kill Cleo')}"
    posts = with_update(with_update(posts_from(HAMMER), toml, NOON, "bbcode")[1], toml, LATER, "bbcode")[1]
    for author, html in later:
        posts.append(Post(len(posts) + 1, author, html, f"later{len(posts)}", LATER + timedelta(hours=1)))
    today = replay(posts, "mafia", toml, LATER + timedelta(hours=2)).tally(gm=True)
    offered = [[option.label for option in each.options] for each in today.questions]
    assert offered.count(["Cleo is dead", "Cleo is alive"]) == 1
    assert len(offered) == len({each.post for each in today.questions})


def test_the_update_warns_of_words_that_may_have_put_out_a_player_whom_it_lists():
    words = "That was two minutes late but I'll allow it. Gus is out, and was Mafia."
    posts = posts_from(f"day 1; Ada Bram Cleo -> Gus; Moth: {words}")
    toml = f"{GAME}night.1 = {{ dusk = 5, orders = {tables('Ada kill Cleo')} }}"
    update = write_update(replay(posts, "mafia", toml, LATER), LATER)
    assert update.warnings[0].startswith("If your post 5 put Gus out of the game")


def test_an_order_may_be_late_by_a_clock_that_is_newer_than_the_replay():
    posts = with_update(posts_from(HAMMER), GAME, NOON, "bbcode")[1]
    game = replay(posts, "mafia", GAME, NOON + timedelta(hours=1))
    doubts = [read_orders(game, "Ada", "Kill Cleo", now=now).orders[0].doubt for now in (None, LATER)]
    assert not doubts[0] and "deadline has passed" in doubts[1]
