"""The Leader has a player with at least half as many votes lynched in another's place."""

from ....data.game import Order
from ..secret_day import Outcome, SecretDay


def redirect_lynch(today: SecretDay, outcome: Outcome) -> None:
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
