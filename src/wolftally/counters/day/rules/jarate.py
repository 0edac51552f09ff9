"""Jarate: everyone on the Sniper's wagon when it is thrown is splashed with one vote."""

from collections.abc import Mapping

from ....data.game import Order
from ...state import State
from ..ballots import Ballot, Choice, play, post_of
from ..secret_day import Outcome, SecretDay
from ..weights import Effect, Weights


def objection(state: State, order: Order, cycle: int) -> str | None:
    return "it needs the post as of which it was thrown, as post = 57" if order.post is None else None


def douse(today: SecretDay, outcome: Outcome, settled: Mapping[Ballot, Choice]) -> None:
    for order in today.given("jarate"):
        events = (event for event in today.events if post_of(event) <= (order.post or 0))
        votes = play(events, today.public.alive, settled=settled).votes
        doused = [
            Effect("added", voter, 1, order.use, order.by) for voter, on in votes.items() if on == order.by
        ]
        outcome.weights = Weights([*outcome.weights.effects, *doused])
