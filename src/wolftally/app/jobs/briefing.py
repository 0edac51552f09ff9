"""What a substitute is told on taking a seat: its role as it is now, and all that the seat has been told."""

from collections.abc import Iterator

from msgspec.structs import replace

from ...counters.orders import options
from ...counters.replay import Replay
from ...counters.roles import teams
from ...counters.roles.cards import card
from ...counters.state import State
from ...data.layout import layout_of
from ...data.names import as_words
from ...data.results.night import Message
from ...data.roster import NOT_YET
from ...reports.document import paragraphs, render
from ...reports.layouts.role import role_message
from .dealing import state_at_the_deal
from .status import current_cycle


def briefing(replay: Replay, seat: str) -> Message:
    """Return the message for the seat's latest occupant.

    It holds nothing from the latest day and night, whose messages the GM sends in the usual way.
    """
    today, names = current_cycle(replay), replay.roster.seats[seat]
    state, start = replay.state_at(today)[0], state_at_the_deal(replay.facts.game)
    state.post = NOT_YET
    known = card(state, seat)
    if teams.team_of(state, seat) == teams.team_of(start, seat):
        # The seat may not have been told of those who have come into a role since the deal.
        known = replace(known, knows=card(start, seat).knows)
    role = role_message(names[-1], known, state.name, layout_of(replay.game, replay.game.templates.role))
    blocks = [
        [f"You take over from {names[-2]}."],
        _uses_left(state, seat, list(known.orders), today),
        _told_so_far(replay, seat, today),
    ]
    more = [[], *paragraphs([[line] for line in block] for block in blocks)]
    texts = {
        fmt: f"{text}\n{render(more, fmt).rstrip()}"
        for fmt, text in {"text": role.text, **role.formatted}.items()
    }
    return Message(role.to, texts.pop("text"), texts)


def _uses_left(state: State, seat: str, uses: list[str], today: int) -> Iterator[str]:
    for use in uses:
        if (left := teams.uses_left(state, seat, use, today)) is not None:
            yield f"{as_words(use).capitalize()}: {max(left, 0) or 'none'} left."


def _told_so_far(replay: Replay, seat: str, today: int) -> Iterator[str]:
    """Yield each private message that the seat got on the days and nights before today."""
    nights = replay.nights()
    for number in range(today):
        if any(order.by == seat for order in replay.game.facts(number).orders):
            answers = options.day_results(replay.state_at(number)[0])
            yield from (f"Day {number}: {text}" for order, text in answers if order.by == seat)
        end_of_day = replay.days[number].posts[-1].number if number in replay.days else 0
        for message in nights[number].messages:
            if replay.roster.seat_named(message.to, end_of_day) == seat:
                yield f"Night {number}: {message.text}"
