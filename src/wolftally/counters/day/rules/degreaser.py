"""The Degreaser sends a player's vote to someone else at random."""

from ..secret_day import Outcome, SecretDay


def redirect(today: SecretDay, outcome: Outcome) -> None:
    state = today.state
    for order in today.given("degreaser"):
        voter = str(order.on)
        if voter not in outcome.votes:
            continue
        spares_mafia = state.has(order.by, "mafia")
        allowed = {
            seat for seat in outcome.alive - {voter} if not (spares_mafia and state.has(seat, "mafia"))
        }
        if not allowed or (order.to and order.to not in allowed):
            outcome.refuse(today, order, f"the vote can't go to {state.name(order.to or 'anyone')}")
            continue
        day = today.public.day.number
        outcome.votes[voter] = order.to or state.draws.pick(allowed, "day", day, order.use, order.by, voter)
        outcome.redirected.add(voter)
