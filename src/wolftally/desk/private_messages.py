"""The private messages that the GM has to send, and which of them have been copied."""

from typing import cast

from flask import g
from msgspec import Struct

from ..app.jobs.briefing import briefing
from ..data.results.night import Message
from .current import forum_format, game_worker, private_message
from .forms import short_id
from .session.held_game import HeldGame


class ToSend(Struct, frozen=True):
    id: str  # changes with the message's text, so a message that has been reworded is no longer ticked
    to: str
    text: str
    for_the_forum: str  # the text in the forum's markup
    is_copied: bool
    is_early: bool = False  # the day's deadline is still to come, and the message could tell how to vote


def _copied() -> frozenset[str]:
    """Return the ids of the copied messages, which are read once for each request."""
    if "copied" not in g:
        g.copied = frozenset(game_worker().notes.read().copied)
    return cast(frozenset[str], g.copied)


def to_send(game: HeldGame, occasion: object, message: Message, *, is_early: bool = False) -> ToSend:
    """Return a message ready for a Copy button. `occasion` tells it from the same words on another night."""
    return _ready(game, short_id(occasion, message.to, message.text), message, is_early)


def _ready(game: HeldGame, message_id: str, message: Message, is_early: bool = False) -> ToSend:
    copied = message_id in _copied()
    text = message.formatted.get(forum_format(game)) or private_message(game, message.text)
    return ToSend(message_id, message.to, message.text, text, copied, is_early)


def briefings(game: HeldGame) -> dict[str, ToSend]:
    """Return the message for each substitute who holds a living player's seat, by the seat."""
    if not (game.game.roles and game.replay().game.subs):
        return {}
    replay = game.replay()
    living = (seat for seat, row in zip(replay.game.players, game.status().seats, strict=True) if row.alive)
    seats = [seat for seat in living if len(replay.roster.seats[seat]) > 1]
    messages = game.once("briefings", lambda: {seat: briefing(replay, seat) for seat in seats})
    # A briefing grows with each night, but needs sending only once.
    return {seat: _ready(game, short_id("briefing", seat, each.to), each) for seat, each in messages.items()}


def messages_of(game: HeldGame, night: int) -> list[ToSend]:
    """Return the answers to that day's scans, and then the night's messages."""
    if not (game.game.roles or game.game.night):
        return []
    day = game.days(gm=True).get(night)
    is_early = bool(day and day.status == "open" and day.deadline)
    has_day_orders = bool(game.game.facts(night).orders)
    answers = game.status(night).results if has_day_orders else ()
    return [
        *(to_send(game, night, message) for message in answers),
        *(to_send(game, night, message, is_early=is_early) for message in game.night(night).messages),
    ]
