"""The private messages that the GM has to send, and which of them have been copied."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import cast

from flask import g
from msgspec import Struct
from msgspec.structs import replace

from ..app.jobs.briefing import briefing
from ..data.book import Phase
from ..data.results.night import Message
from .current import forum_format, game_worker, private_message
from .forms import short_id
from .session.held_game import HeldGame


class ToSend(Struct, frozen=True):
    id: str  # "occasion.text": the second part changes if the message is reworded, which takes its tick away
    to: str
    text: str
    for_the_forum: str  # the text in the forum's markup
    is_copied: bool
    is_early: bool  # the day is still open, and the message could tell how to vote
    was_different: bool  # the GM has copied another wording of this message, and not yet this one


def _copied() -> frozenset[str]:
    """Return the ids of the copied messages, which are read once for each request."""
    if "copied" not in g:
        g.copied = frozenset(game_worker().notes.read().copied)
    return cast(frozenset[str], g.copied)


def to_send(game: HeldGame, occasion: object, message: Message, *, is_early: bool = False) -> ToSend:
    """Return a message ready for a Copy button. `occasion` says whose message it is, and for when."""
    return _ready(game, f"{short_id(occasion)}.{short_id(message.text)}", message, is_early)


def _ready(game: HeldGame, message_id: str, message: Message, is_early: bool = False) -> ToSend:
    is_copied, occasion = message_id in _copied(), message_id.partition(".")[0]
    was_different = not is_copied and any(each.startswith(f"{occasion}.") for each in _copied())
    text = message.formatted.get(forum_format(game)) or private_message(game, message.text)
    return ToSend(message_id, message.to, message.text, text, is_copied, is_early, was_different)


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
    has_a_set_end = bool(day and day.deadline) or game.game.rules.separate_nights
    is_early = bool(day and day.status == "open" and has_a_set_end)
    answers = game.status(night).results if game.game.facts(night).orders else ()
    answered = {
        name: " ".join(each.text for each in answers if each.to == name) for name in {a.to for a in answers}
    }
    at_dawn = [each for each in game.night(night).messages if each.text != answered.get(each.to)]
    return [
        *_to_present_players(game, night, "day", answers, is_early=False),
        *_to_present_players(game, night, "night", at_dawn, is_early=is_early),
    ]


def _to_present_players(
    game: HeldGame, night: int, phase: Phase, messages: Iterable[Message], *, is_early: bool
) -> Iterator[ToSend]:
    """Yield each message addressed to whoever holds its seat now."""
    replay = game.replay()
    roster, earlier = replay.roster, Counter[str]()
    end_of_day = replay.days[night].posts[-1].number if night in replay.days else 0
    for message in messages:
        seat = roster.seat_named(message.to, end_of_day) or message.to
        addressed = replace(message, to=roster.seats.get(seat, [seat])[-1])
        yield to_send(game, (night, phase, seat, earlier[seat]), addressed, is_early=is_early)
        earlier[seat] += 1
