"""A Brutal who is lynched takes another player along."""

from ..secret_day import Outcome, SecretDay


def brutalize(today: SecretDay, outcome: Outcome) -> None:
    state, rules = today.state, today.public.rules
    orders = {order.by: order for order in today.given("brutal")}
    dying = sorted(outcome.lynched, key=str.casefold)
    for brutal in dying:  # grows as the chain goes on
        order = orders.pop(brutal, None)
        left = outcome.alive - outcome.lynched - outcome.also_dead
        victim = order and (order.on or order.to)
        if not victim and rules.brutal_at_random and (order or state.has(brutal, "brutal")) and left:
            victim = state.draws.pick(left, "day", today.public.day.number, "brutal", brutal)
        if victim in left:
            outcome.also_dead.add(str(victim))
            outcome.events.append(f"{state.name(brutal)} took {state.name(str(victim))} along.")
            if rules.brutal_chains:
                dying.append(str(victim))
        elif order and victim:
            outcome.refuse(today, order, f"{state.name(victim)} was dead already")
    for order in orders.values():
        outcome.refuse(today, order, f"{state.name(order.by)} was not {rules.lynched_word}")
