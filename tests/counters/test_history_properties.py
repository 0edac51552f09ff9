"""Nothing that is entered or deleted later changes an announced day's deaths, or who is alive today."""

import random
from functools import cache
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from support.plays import GM
from support.whole_games import NAMES, Table, dealt_game
from wolftally.data.game import LaterRules, Order
from wolftally.parsers.copies.merging import WHOLE_THREAD, ThreadCopy, merge_copies

BOOKS = ("akallabeth", "winter-king", "negoksa", "tf2", "mafia", "werewolf-lite")
SETTINGS = (
    *({"deadline": time} for time in ("09:00 GMT", "12:00 GMT", "23:00 GMT", "none")),
    *({"ties": rule} for rule in ("all", "none", "first", "random", "gm")),
    *({"autolynch_at": misses, "autolynch_first": first} for misses in (0, 1) for first in (False, True)),
    *({"hammer": True}, {"result": "majority"}, {"result": "most-votes", "hammer": False}),
    *({"brutal_at_random": True, "brutal_chains": True}, {"self_votes": False}, {"unvote_first": True}),
    *({"weights": {"Ada": 9}}, {"needs": {"Dov": 5}}, {"min_font_size": 20.0}),
)
games = st.integers(0, 3)
seeds = st.integers(0, 10**9)


@cache
def played(book, seed):
    """A game with chatter in it, stopped on a day that is open. Tests must not change it."""
    table = Table(book, seed)
    for update in table.updates("bbcode", days=4):
        table.post(table.dice.choice(NAMES), "Sleep well.")
        if not update.post.morning or update.day == 3:
            break
    return table


def history(replay):
    """Each announced day's deaths, and the living of every day that has opened."""
    days = replay.tallies(gm=True)
    gone = [(day.lynched, set(day.living) - set(after.living)) for day, after in pairwise(days)]
    return gone, [day.living for day in days]


def same_history(table, game):
    return history(table.replay(game)) == history(table.replay())


@pytest.mark.parametrize("book", BOOKS)
@settings(max_examples=15)
@given(games, st.sampled_from(SETTINGS))
def test_no_setting_changes_it(book, game, setting):
    table = played(book, game)
    assert same_history(table, replace(table.game, rules=replace(table.game.rules, **setting)))


@pytest.mark.parametrize("book", BOOKS)
@settings(max_examples=8)
@given(games, st.sampled_from(SETTINGS))
def test_a_setting_from_today_on_changes_nothing_at_all_of_the_days_before(book, game, setting):
    table = played(book, game)
    *before, today = table.replay().tallies(gm=True)
    later = {today.day: LaterRules(replace(table.game.rules, **setting), "deadline" in setting)}
    assert table.replay(replace(table.game, later_rules=later)).tallies(gm=True)[:-1] == before


@pytest.mark.parametrize("book", BOOKS)
@settings(max_examples=10)
@given(games, seeds)
def test_no_other_roles_change_it(book, game, seed):
    table, other = played(book, game), dealt_game(book, seed)
    assert same_history(table, replace(other, day=table.game.day, night=table.game.night))


@pytest.mark.parametrize("book", BOOKS)
@settings(max_examples=15)
@given(games, seeds)
def test_no_order_that_is_added_or_taken_out_changes_it(book, game, seed):
    table, dice = played(book, game), random.Random(seed)
    game, today = table.game, max(table.replay().days)

    def changed(facts, phase):
        kept = [order for order in facts.orders if dice.random() < 0.7]
        uses = [
            (use, each) for use, each in game.rules.abilities.items() if each.phase == phase and each.roles
        ]
        for use, ability in dice.choices(uses, k=4) if uses else ():
            able = [name for name, held in game.roles.items() if set(held) & set(ability.roles)]
            kept.append(Order(dice.choice(able or NAMES), use, dice.choice(NAMES), post=1))
        return replace(facts, orders=tuple(kept))

    days = {number: changed(game.facts(number), "day") for number in range(1, today)}
    nights = {number: changed(game.night_facts(number), "night") for number in range(today)}
    assert same_history(table, replace(game, day=game.day | days, night=game.night | nights))


@pytest.mark.parametrize("book", BOOKS)
@settings(max_examples=10)
@given(games, seeds, st.booleans())
def test_no_deletion_of_a_post_without_a_vote_changes_it(book, game, seed, stored):
    """Without the store, a deleted update is simply unknown, so there only players' posts are deleted."""
    table, dice = played(book, game), random.Random(seed)
    last_vote = max(post.number for post in table.posts if post.html.startswith("<b>Vote"))
    spared = (post for post in table.posts if post.author == GM and (not stored or post.number > last_vote))
    kept = {post.id for post in spared} | {post.id for post in table.posts if post.html.startswith("<b>Vote")}
    left = [post for post in table.posts if post.id in kept or dice.random() < 0.6]
    posts = [replace(post, number=number) for number, post in enumerate(left, 1)]
    if stored:
        posts = merge_copies(
            [ThreadCopy(table.posts, table.now), ThreadCopy(posts, shows_whole=WHOLE_THREAD)]
        )
    before = table.replay()
    after = type(before)(replace(before.facts, thread=replace(before.thread, posts=posts)))
    assert history(after) == history(before)
