"""The private messages that a game has for its players, each with an id that says which message it is."""

from collections import Counter
from collections.abc import Iterable, Iterator

from msgspec import Struct
from msgspec.structs import replace

from ...counters.replay import Replay
from ...data.book import Phase
from ...data.results.night import Message
from ...data.storage.store import digest
from ...reports.document import render_text
from .briefing import briefing
from .dealing import dealt
from .status import current_cycle, read_status


class Addressed(Struct, frozen=True):
    """A message to whoever holds its seat now."""

    id: str  # "occasion.wording": the second part changes if the message is reworded
    seat: str
    message: Message
    night: int | None = None  # of a result; None for a role message or a briefing
    is_for_dawn: bool = False  # a result that must not go out before the night is over

    @property
    def about(self) -> str:
        """A few words for the message's subject."""
        return "your role" if self.night is None else f"{'night' if self.is_for_dawn else 'day'} {self.night}"

    def in_format(self, fmt: str) -> str:
        return self.message.formatted.get(fmt) or render_text(self.message.text, fmt)


def occasion_of(message_id: str) -> str:
    """Return the part of a message's id that all its wordings share."""
    return message_id.partition(".")[0]


def update_occasion(update_id: str) -> str:
    """Return an update's occasion, under which the desk remembers that the GM has copied that update."""
    return f"update-{update_id.replace(' ', '-')}"


def _id_of(message: Message, *occasion: object, deal: str | None = None) -> str:
    """Return a message's id.

    A new `deal` changes every id, since a player who got no new message would know that their role was kept.
    """
    return f"{digest(*occasion)[:16]}.{digest(message.text, deal)[:16]}"


def briefings(replay: Replay) -> list[Addressed]:
    """Return the message for each substitute who holds a living player's seat."""
    if not (replay.game.roles and replay.game.subs):
        return []
    living = replay.state_at(current_cycle(replay))[0].alive
    seats = (seat for seat, names in replay.roster.seats.items() if len(names) > 1 and seat in living)
    # A briefing grows with each night, but needs sending only once.
    return [
        Addressed(digest("briefing", seat, replay.roster.seats[seat][-1])[:16], seat, briefing(replay, seat))
        for seat in seats
    ]


def role_messages(replay: Replay) -> list[Addressed]:
    """Return each seat's role message as it was dealt, or else its substitute's briefing."""
    game = replay.facts.game
    if not game.roles:
        return []
    for_substitutes = {each.seat: each for each in briefings(replay)}
    messages = dealt(game, fresh=False).messages
    # The id goes by the standard wording, so that a change of layout doesn't pass for a change of role.
    standard = replace(game, layout="standard", templates=replace(game.templates, role=""))
    wordings = messages if standard == game else dealt(standard, fresh=False).messages
    return [
        for_substitutes.get(seat) or Addressed(_id_of(wording, "role", seat, deal=game.seed), seat, message)
        for seat, message, wording in zip(replay.game.players, messages, wordings, strict=True)
    ]


def results_of(replay: Replay, night: int) -> list[Addressed]:
    """Return the answers to that day's scans, and then the night's messages."""
    if not (replay.game.roles or replay.game.night):
        return []
    answers = day_answers(replay, night)
    answered = {
        seat: " ".join(each.message.text for each in answers if each.seat == seat)
        for seat in {each.seat for each in answers}
    }
    at_dawn = _addressed(replay, night, "night", replay.night(night)[0].messages)
    return [*answers, *(each for each in at_dawn if each.message.text != answered.get(each.seat))]


def day_answers(replay: Replay, day: int) -> list[Addressed]:
    answers = read_status(replay, day).results if replay.game.facts(day).orders else ()
    return list(_addressed(replay, day, "day", answers))


def _addressed(replay: Replay, night: int, phase: Phase, messages: Iterable[Message]) -> Iterator[Addressed]:
    roster, earlier = replay.roster, Counter[str]()
    end_of_day = replay.days[night].posts[-1].number if night in replay.days else 0
    for message in messages:
        seat = roster.seat_named(message.to, end_of_day) or message.to
        message_id = _id_of(message, night, phase, seat, earlier[seat])
        earlier[seat] += 1
        to_occupant = replace(message, to=roster.seats.get(seat, [seat])[-1])
        yield Addressed(message_id, seat, to_occupant, night, is_for_dawn=phase == "night")


def ready_to_send(replay: Replay) -> list[Addressed]:
    """Return what may go out now: the roles before the first day, and then results and briefings."""
    today = current_cycle(replay)
    if not today:
        return role_messages(replay)
    return [*briefings(replay), *results_of(replay, today - 1), *day_answers(replay, today)]
