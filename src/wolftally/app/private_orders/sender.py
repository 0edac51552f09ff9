"""The sender of a private message, and the state of the game against which their orders are judged."""

from contextlib import nullcontext
from datetime import datetime, timedelta

from msgspec.structs import replace

from ...counters.night.course import accept_orders
from ...counters.orders import options
from ...counters.orders.refusals import reason_for_sender
from ...counters.replay import Replay
from ...counters.roles import teams
from ...counters.state import State
from ...data.book import Phase
from ...data.edits import Edit
from ...data.game import Order
from ...data.gamefile.keys import suggestion
from ...data.results.status import order_edit
from ...data.speech import Match
from ...errors import WolftallyError
from ...parsers.orders.reading import OrderRequest
from ...reports.status import order_words
from ..editing.replacements import Replacements

MAY_BE_LATE = "The night's deadline has passed, so look at when it was sent."
_MINUTE = timedelta(minutes=1)


class Sender:
    """The player who sent a message. Each order that is read changes `day` and `night` for the next."""

    def __init__(
        self, replay: Replay, name: str, cycle: int, sent: datetime | None, now: datetime | None = None
    ) -> None:
        self.sent, self._now = sent, now or replay.now
        self.replay, self.cycle, self.abilities = replay, cycle, replay.game.rules_on(cycle).abilities
        # `day` and `night` are separate states, against which day orders and night orders are judged.
        self.day = replay.state_at(self.cycle)[0]
        self.night, nights = replay.state_at(self.cycle)
        accept_orders(tonight := nights.begin(self.cycle))
        self.carried_over = tonight.carried_over
        found = replay.names.match(name, self.day.alive, self.day.post)
        if not found.sure or found.seats[0] not in self.day.roles:
            players = map(self.day.name, self.day.roles)
            raise WolftallyError(f'No player is called "{name}". {suggestion(name, players)}')
        self.seat = found.seats[0]
        self.replacements = Replacements(replay, self.day, self.seat)
        # An order that anyone may give, and that changes what votes are worth, is the GM's own tool.
        self.player_abilities = {
            use: ability
            for use, ability in self.abilities.items()
            if ability.roles or {"weight", "needs"}.isdisjoint(ability.effect)
        }
        self.own_abilities = {
            use: ability for use, ability in self.player_abilities.items() if self.day.can(self.seat, ability)
        }

    def afresh(self) -> "Sender":
        """Return the sender as they were before any order of the message was read."""
        return Sender(self.replay, self.day.name(self.seat), self.cycle, self.sent, self._now)

    def match_target(self, target: str) -> Match:
        if not target:
            return Match(())
        if target.lower() in ("me", "myself", "self"):
            return Match((self.seat,), "exact")
        return self.replay.names.match(target, self.day.alive, self.day.post)

    def carrier_of(self, request: OrderRequest, use: str) -> str | None:
        """Return the seat that carries the order out, or None if the message names one who can't."""
        if not request.carrier:
            return self.seat
        named = self.match_target(request.carrier)
        team = teams.senders_as_one(self.day, self.seat, use) & self.day.alive
        return named.seats[0] if named.sure and named.seats[0] in team else None

    def may_be_late(self) -> bool:
        deadline, now = self.night.night_deadline, self._now
        return bool(not self.sent and deadline and now and now >= deadline)

    def is_surely_before(self, order: Order) -> bool:
        """Whether the message came before the order was given. Its time may be known only to the minute."""
        if not (self.sent and order.at):
            return False
        return order.at > self.sent and (bool(self.sent.second) or order.at >= self.sent + _MINUTE)

    def is_out_by_night(self, seat: str) -> bool:
        """Whether the day has closed with that seat out of the game."""
        is_out = seat not in self.night.alive and self.cycle in self.replay.days
        return is_out and self.replay.tally(self.cycle).status != "open"

    def phase_of(self, order: Order) -> Phase:
        return self.abilities[order.use].phase

    def refusal(self, order: Order) -> str | None:
        """Return why the rules forbid the order, or None if they allow it."""
        if self.phase_of(order) == "night":
            return options.why_refused(self.night, order, "night", self.cycle)
        if self.cycle not in self.replay.days:
            return "no day has opened"
        with self.day.before_dusk(self.cycle):
            return options.why_refused(self.day, order, "day", self.cycle)

    def refusal_reply(self, order: Order, why: str) -> str:
        """Return a reply to the sender, which gives the reason only if that reveals no secret."""
        by_day = self.phase_of(order) == "day"
        if by_day and self.cycle not in self.replay.days:
            return "I can't take your order yet. Please send it again once day 1 has opened."
        state: State = self.day if by_day else self.night
        with state.before_dusk(self.cycle) if by_day else nullcontext():
            reason = reason_for_sender(state, order, self.phase_of(order), self.cycle, why)
        what = order_words(options.with_names(self.day, order))
        return f"I can't take your order ({what}): {reason or 'the rules do not allow it'}."

    def named_with_edit(self, order: Order, cycle: int, standing: bool) -> tuple[Order, Edit]:
        """Return the order with players' names in place of seats, and the edit that records it."""
        named, phase = options.with_names(self.day, order), self.phase_of(order)
        edit = order_edit(phase, cycle, named)
        if standing and phase == "night":
            edit = replace(edit, path=(phase, cycle, "standing"))
        return named, edit
