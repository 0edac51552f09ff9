"""The private messages that the GM has to send, and which of them have been copied or sent."""

from collections.abc import Iterable
from typing import cast

from flask import g
from msgspec import Struct

from ..app.jobs import messages
from ..app.jobs.messages import Addressed, occasion_of
from ..data.storage.mail import Letter
from .current import forum_format, game_worker
from .session.held_game import HeldGame


class ToSend(Struct, frozen=True):
    id: str
    to: str
    about: str  # the day or night of a result, such as "night 2"
    text: str
    for_the_forum: str  # the text in the forum's markup
    is_copied: bool  # the GM has copied it, or the forum account has sent it
    is_early: bool  # the day is still open, and the message could tell how to vote
    was_different: bool  # another wording of this message has been copied or sent, and not yet this one
    is_on_its_way: bool
    letter: Letter | None  # what has become of it, if the forum account was to send it


def copied_ids() -> frozenset[str]:
    """Return the ids of the copied messages, which are read once for each request."""
    if "copied" not in g:
        g.copied = frozenset(game_worker().notes.read().copied)
    return cast(frozenset[str], g.copied)


def _ready(game: HeldGame, addressed: Iterable[Addressed], *, dawn_is_ahead: bool = False) -> list[ToSend]:
    letters, fmt = game.records.letters, forum_format(game)
    gone = copied_ids() | {letter.id for letter in letters.values() if letter.state == "sent"}
    waiting = {letter.id for letter in letters.values() if letter.state in ("waiting", "sending")}
    on_their_way = waiting | game_worker().on_their_way
    occasions = set(map(occasion_of, gone))
    return [
        ToSend(
            each.id,
            each.message.to,
            each.about if each.night is not None else "",
            each.message.text,
            each.in_format(fmt),
            is_copied=each.id in gone,
            is_early=dawn_is_ahead and each.is_for_dawn,
            was_different=each.id not in gone and occasion_of(each.id) in occasions,
            is_on_its_way=each.id in on_their_way,
            letter=letters.get(each.id),
        )
        for each in addressed
    ]


def role_messages(game: HeldGame) -> list[ToSend]:
    """Return the message for each seat, in the order of the players."""
    return _ready(game, game.once("role messages", lambda: messages.role_messages(game.replay())))


def briefings(game: HeldGame) -> list[ToSend]:
    return _ready(game, game.once("briefings", lambda: messages.briefings(game.replay())))


def messages_of(game: HeldGame, night: int) -> list[ToSend]:
    """Return the answers to that day's scans, and then the night's messages."""
    day = game.days(gm=True).get(night)
    has_a_set_end = bool(day and day.deadline) or game.game.rules.separate_nights
    results = game.once(("results", night), lambda: messages.results_of(game.replay(), night))
    return _ready(game, results, dawn_is_ahead=bool(day and day.status == "open" and has_a_set_end))
