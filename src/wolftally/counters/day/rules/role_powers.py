"""The powers that act as a day closes, in any rule set that declares them: Plotter, Leader and Brutal."""

from ....data.game import Order
from ..secret_day import Outcome, SecretDay


def cast_secret_votes(today: SecretDay, outcome: Outcome) -> None:
    """The Plotter's secret vote replaces his vote in the thread."""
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


def redirect_lynch(today: SecretDay, outcome: Outcome) -> None:
    """The Leader has a player with at least half as many votes lynched in another's place."""
    state = today.state
    for order in today.given("leader"):
        target = str(order.on)
        saved = order.instead_of or (min(outcome.lynched) if len(outcome.lynched) == 1 else None)
        if why := _obstacle(today, outcome, order, saved):
            outcome.refuse(today, order, why)
            continue
        outcome.lynched = outcome.lynched - {saved} | {target}
        leader, victim, other = map(state.name, (order.by, target, str(saved)))
        outcome.events.append(
            f"{leader}, a Leader, had {victim} {state.rules.lynched_word} in place of {other}."
        )
        # Without roles the victim's side is unknown, and a later order is taken on the GM's word.
        if state.knows_roles and not state.has(target, "werewolf", "cultist"):
            outcome.spent.add((order.by, order.use))


def _obstacle(today: SecretDay, outcome: Outcome, order: Order, saved: str | None) -> str | None:
    name, target, lynched = today.public.name, str(order.on), today.public.rules.lynched_word
    if order.by not in outcome.alive or target not in outcome.alive:
        return "the Leader or his target is out of the game"
    if not outcome.lynched:
        return f"nobody was to be {lynched}"
    if target in outcome.lynched:
        return f"{name(target)} was to be {lynched} anyway"
    if saved is None:
        return 'the vote was tied, so it must say whom to spare, as instead_of = "Name"'
    if saved not in outcome.lynched:
        return f"{name(saved)} was not to be {lynched}"
    if saved == order.by:
        return "a Leader can't save himself"
    if 2 * outcome.totals[target] < outcome.totals[saved]:
        return f"{name(target)} has less than half of {name(saved)}'s {outcome.totals[saved]} votes"
    return None


def brutalize(today: SecretDay, outcome: Outcome) -> None:
    """A Brutal who is lynched takes another player along."""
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
    outcome.autolynched -= outcome.also_dead
