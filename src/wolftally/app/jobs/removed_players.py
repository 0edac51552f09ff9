"""The players whom the GM has put out of the game since a day closed. Their night orders still act."""

from collections.abc import Iterator

from ...counters.replay import Replay
from ...data.results.status import GivenOrder
from ...reports.status import order_words
from ...reports.tally import joined_with_and
from ..editing.replacements import Replacements


def said_to_be_out(replay: Replay, cycle: int) -> set[str]:
    """Return the seats that the GM has put out of the game on that day or since it closed."""
    news, game = replay.schedule.news.get(cycle), replay.game
    results = news.results if news else ()
    told = (death.seat for death in results if not death.is_hint or death.manner == "removal")
    return {*told, *(death.player for death in game.facts(cycle).deaths), *game.facts(cycle + 1).dead}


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
