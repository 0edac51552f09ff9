"""The players whom the GM has put out of the game, or may have. Their night orders still act."""

import re
from collections.abc import Iterator
from functools import partial

from ...counters.gm.rulings_in_prose import is_probably_a_ruling
from ...counters.replay import Replay
from ...data.results.status import GivenOrder
from ...data.statements import GmPost
from ...parsers.markup.body import own_lines
from ...reports.status import order_words
from ...reports.tally import joined_with_and
from ..editing.replacements import Replacements
from .questions import unanswered_news

_SECOND_PERSON = re.compile(r"\b(?:you|your|youre|u|ur)\b", re.I)


def said_to_be_out(replay: Replay, cycle: int) -> set[str]:
    """Return the seats that the GM has put out of the game on that day or since it closed."""
    news = replay.schedule.news.get(cycle)
    told = (
        each.seat for each in (news.results if news else ()) if not each.is_hint or each.manner == "removal"
    )
    return {*told, *replay.schedule.surely_out(cycle)}


def perhaps_removed(replay: Replay, day: int) -> Iterator[tuple[GmPost, tuple[str, ...]]]:
    """Yield each post of the GM's that no question covers, with the players in it who have not played on.

    Such a post may put them out in words that wolftally doesn't know.
    """
    tally, activity, today = replay.tally(day, gm=True), replay.schedule.activity, replay.days[day]
    asked = {each.post_id for each in (*tally.doubts, *unanswered_news(tally))}
    seat_of = partial(replay.roster.seat_named, post=tally.through_post)
    living = set(map(seat_of, tally.living)) - replay.schedule.surely_out(day)
    survivors = living - set(map(seat_of, (*tally.lynched, *tally.autolynched, *tally.also_dead)))
    by_day = today.posts[1:] if replay.game.facts(day).lynched is None else ()
    for post in (*by_day, *today.dead_time):
        said = replay.schedule.gm.get(post.id)
        if not said or post.id in asked or said.ruled_out & {"death", "sub"} or is_probably_a_ruling(said):
            continue
        is_after_the_close = post.number > (tally.hammer_post or today.posts[-1].number)
        named = _seats_spoken_of(replay, said) & (survivors if is_after_the_close else living)
        if silent := {seat for seat in named if activity.says_only_farewell(seat, post.number)}:
            yield said, replay.roster.named(silent, post.number)


def _seats_spoken_of(replay: Replay, said: GmPost) -> set[str]:
    """Return the seats that loose words name. Chat counts only if it says "you"."""
    words, post = said.loose_words(), said.post
    if not words.text or said.subs:
        return set()
    text = " ".join(span.text for line in own_lines(post.html) for span in line)
    if words.surely_tells_of("none") and not _SECOND_PERSON.search(text):
        return set()
    return {seat for name in said.people() if (seat := replay.roster.seat_named(name, post.number))}


def warnings_about_the_silent(replay: Replay, day: int) -> Iterator[str]:
    for said, names in perhaps_removed(replay, day):
        yield (
            f"If your post {said.post.number} put {' or '.join(names)} out of the game, record that first: "
            f'"{said.loose_words().text}"'
        )


def orders_of_the_removed(replay: Replay, night: int) -> Iterator[tuple[str, list[GivenOrder]]]:
    """Yield each removed player's own orders for the night, with a sentence that tells the GM of them."""
    senders = {order.by for order in replay.game.night_facts(night).orders}
    if not (removed := said_to_be_out(replay, night) & senders):
        return  # which spares a replay of the game
    state = replay.state_at(night)[0]
    for seat in sorted(removed & state.alive):
        filed = Replacements(replay, state, seat).filed("night", night)
        if own := [given for order, given in filed if order.by == seat]:
            orders = joined_with_and([order_words(given.order) for given in own])
            yield (
                f"You have said that {state.name(seat)} is out of the game, and they have sent {orders}.",
                own,
            )


def warnings_about_the_removed(replay: Replay, night: int) -> list[str]:
    """Return a warning for each of the latest night's orders that is from a removed player, or on one."""
    news = replay.schedule.news.get(night)
    if news and (news.has_ended or news.night_is_posted):
        return []  # those who are out may be the night's own victims
    advice = "It acts unless you remove it."
    warnings = [f"{sentence} {advice}" for sentence, _ in orders_of_the_removed(replay, night)]
    removed, last_post = said_to_be_out(replay, night), replay.thread.posts[-1].number
    if aimed := [order for order in replay.game.night_facts(night).orders if order.on in removed]:
        alive = replay.state_at(night)[0].alive
        targets = replay.roster.named({str(order.on) for order in aimed} & alive, last_post)
        warnings += (f"An order is on {name}, who you have said is out of the game." for name in targets)
    return warnings
