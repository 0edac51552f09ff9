"""The Plotter's secret vote replaces his vote in the thread."""

from ..secret_day import Outcome, SecretDay


def cast_secret_votes(today: SecretDay, outcome: Outcome) -> None:
    for order in today.given("plotter"):
        if order.by in today.public.silenced or order.by not in outcome.alive:
            outcome.refuse(today, order, f"{today.public.name(order.by)} may not vote today")
            continue
        outcome.votes.pop(order.by, None)
        if order.on in outcome.alive:
            outcome.votes[order.by] = order.on
            outcome.secret_votes.add(order.by)
        else:
            outcome.excused.add(order.by)
