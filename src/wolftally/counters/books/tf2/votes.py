"""The abilities that change the votes as a day closes."""

from ...day.ballots import play, post_of
from ...day.secret_day import Outcome, SecretDay, Settled
from ...day.weights import Effect, Weights
from .night_state import teammates


def degreaser(today: SecretDay, outcome: Outcome) -> None:
    """The Degreaser sends a player's vote to someone else at random."""
    state = today.state
    for order in today.given("degreaser"):
        voter = str(order.on)
        if voter not in outcome.votes:
            continue
        allowed = outcome.alive - {voter} - teammates(state, order.by)
        if not allowed or (order.to and order.to not in allowed):
            outcome.refuse(today, order, f"the vote can't go to {state.name(order.to or 'anyone')}")
            continue
        day = today.public.day.number
        outcome.votes[voter] = order.to or state.draws.pick(allowed, "day", day, order.use, order.by, voter)
        outcome.redirected.add(voter)


def jarate(today: SecretDay, outcome: Outcome, settled: Settled) -> None:
    """Everyone who is voting for the Sniper when he throws it gets one vote."""
    for order in today.given("jarate"):
        events = (event for event in today.events if post_of(event) <= (order.post or 0))
        votes = play(events, today.public.alive, settled=settled).votes
        doused = [
            Effect("added", voter, 1, order.use, order.by) for voter, on in votes.items() if on == order.by
        ]
        outcome.weights = Weights([*outcome.weights.effects, *doused])
