"""Whatever a reader may not know can be changed, and what they are sent stays the same, byte for byte."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from support.whole_games import NAMES, SETUPS, Table, dealt_game
from wolftally.app.jobs.dealing import dealt
from wolftally.app.jobs.updating import write_update
from wolftally.data.game import NightFacts, Order
from wolftally.reports.update import render_update

BOOKS = [book for book, setup in SETUPS.items() if setup]
# These are written out from the rule books, and not taken from the data that the messages are made from.
HIDDEN = {"cursed", "blessed", "one-eye-open", "miller"}
MISTAKEN = {"apprentice": "villager", "wildcard-visionary": "visionary"}
CIRCLES = {
    "akallabeth": [{"werewolf"}],
    "winter-king": [{"werewolf", "cultist"}],
    "negoksa": [{"puppet", "puppet-sentinel"}, {"lover", "romantic"}],
    "tf2": [{"mafia"}],
    "mafia": [{"mafia"}, {"mason"}],
    "werewolf-lite": [{"werewolf"}],
}


def acquaintances(book, game, reader):
    pack = {seat: name for name, members in game.packs.items() for seat in members}
    known = {game.bonds.get(reader)} | {
        s for s, to in game.bonds.items() if to == reader and book == "akallabeth"
    }
    for circle in CIRCLES[book]:
        if circle & {*game.roles[reader]}:
            known |= {s for s in NAMES if circle & {*game.roles[s]} and pack.get(s) == pack.get(reader)}
    return known - {None, reader}


def swapped(game, swap):
    """The same deal, with the hands of some seats passed round."""

    def seat(name):
        return swap.get(name, name)

    return replace(
        game,
        seed="another",
        roles={seat(name): roles for name, roles in game.roles.items()},
        bonds={seat(one): seat(other) for one, other in game.bonds.items()},
        packs={pack: tuple(map(seat, members)) for pack, members in game.packs.items()},
    )


def message(game, reader):
    return next(each.text for each in dealt(game, fresh=False).messages if each.to == reader)


@pytest.mark.parametrize("book", BOOKS)
@settings(max_examples=10, deadline=None)
@given(st.integers(1, 10**9))
def test_a_role_message_depends_on_nothing_that_its_reader_may_not_know(book, seed):
    game, dice = dealt_game(book, seed), random.Random(seed)
    for reader in NAMES:
        text, known = message(game, reader), acquaintances(book, game, reader)
        assert {name for name in NAMES if name in text} == known | {reader}
        strangers = sorted(set(NAMES) - known - {reader})
        other = swapped(game, dict(zip(strangers, dice.sample(strangers, len(strangers)), strict=True)))
        # Nor may the reader know their own hidden traits, or any trait of those whom they know.
        roles = {
            seat: tuple(MISTAKEN.get(r, r) for r in held if r not in HIDDEN)
            for seat, held in other.roles.items()
        }
        for seat in known:
            roles[seat] = tuple(role for role in roles[seat] if role not in ("brutal", "hunter", "godfather"))
        assert message(replace(other, roles=roles), reader) == text


@pytest.mark.parametrize("book", BOOKS)
@settings(max_examples=10, deadline=None)
@given(st.integers(1, 10**9), st.sampled_from(["text", "bbcode", "markdown", "json"]))
def test_an_update_depends_on_no_secret_but_what_the_book_reveals_of_the_dead(book, seed, fmt):
    table, dice = Table(book, seed), random.Random(seed)
    table.post(table.game.gm[0], "<b>Day 1</b>")
    plain = [
        seat
        for seat in NAMES
        if not {*table.game.roles[seat]} & {"werewolf", "puppet", "puppet-sentinel", "mafia"}
    ]
    tied_in = {*table.game.bonds, *table.game.bonds.values()}
    special = {"brutal", "lover", "romantic", "zaravi", "serial-killer", *HIDDEN}
    free = [seat for seat in plain if seat not in tied_in and not special & {*table.game.roles[seat]}]
    if len(free) < 2:
        return
    lynched, victim = dice.sample(free, 2)
    for voter in NAMES:
        table.post(voter, f"<b>Vote {lynched}</b>")
    if table.game.rules.separate_nights:
        table.post(table.game.gm[0], "<b>Night 1</b>")
    kill = next(use for use, ability in table.game.rules.abilities.items() if ability.expected)
    killers = table.game.rules.abilities[kill].roles[:1]

    def update(game, *more):
        killer = next(seat for seat in NAMES if {*game.roles[seat]} & {*killers})
        night = NightFacts(orders=(*more, Order(killer, kill, victim)), no_order=(kill,))
        return render_update(write_update(table.replay(replace(game, night={1: night})), table.now).post, fmt)

    living = [seat for seat in NAMES if seat not in (lynched, victim)]
    other = swapped(table.game, dict(zip(living, dice.sample(living, len(living)), strict=True)))
    scans = [
        Order(dice.choice(living), use, dice.choice(living))
        for use, ability in other.rules.abilities.items()
        if ability.effect in (("inspect",), ("track",)) and ability.phase == "night" and use != "vision"
    ]
    if book == "negoksa":  # it reveals nothing, so the dead may have been anything
        other = swapped(other, {lynched: victim, victim: lynched})
    elif book != "mafia":  # these reveal no trait
        roles = {
            seat: tuple(r for r in held if other.rules.roles[r].kind != "trait")
            for seat, held in other.roles.items()
        }
        other = replace(other, roles=roles)
    text = update(table.game)
    assert update(other, *scans) == text and "Day 2 begins" in text
