"""The Plotter's secret vote replaces his vote in the thread."""

from ..today import Outcome, Today


def cast_secret_votes(today: Today, outcome: Outcome) -> None:
    for order in today.given("plotter"):
        if order.by in today.scene.silenced or order.by not in outcome.alive:
            outcome.refuse(today, order, f"{today.scene.name(order.by)} may not vote today")
            continue
        outcome.votes.pop(order.by, None)
        if order.on in outcome.alive:
            outcome.votes[order.by] = order.on
            outcome.secret_votes.add(order.by)
        else:
            outcome.excused.add(order.by)
