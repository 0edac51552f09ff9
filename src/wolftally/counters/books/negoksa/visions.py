"""What Ne-Gok-Sa's seers are told, truly or not."""

from ....data.game import Order
from ...night.tonight import Tonight
from ...state import State

PUPPETS = ("puppet", "puppet-sentinel")
_WILDCARDS = ("wildcard-empath", "wildcard-visionary")
_THREATS = ("empath", "reliquary", "visionary", "rogue")


def answer_all(tonight: Tonight, awake: set[str], drinkers: list[str]) -> None:
    """`awake` were in the game at nightfall, and `drinkers` fell to the day's vote."""
    state = tonight.state
    empaths = [seat for seat in sorted(awake) if state.has(seat, "empath", "wildcard-empath")]
    for order in [*tonight.given("vision"), *(Order(by, "empathy", on) for by in empaths for on in drinkers)]:
        target = str(order.on)
        true_sight = state.has(order.by, "visionary" if order.use == "vision" else "empath")
        truthful = true_sight or not state.knows_roles
        if state.has(target, *PUPPETS) if truthful else _on_false_list(state, target):
            tonight.inspect(order, "puppet", "a Mindshackled Puppet")
        else:
            tonight.inspect(order, "warrior", "a Warrior")
    for order in tonight.given("intuit"):
        if state.roles[str(order.on)] <= {"warrior"}:
            tonight.inspect(order, "normal", "a normal Warrior")
        else:
            tonight.inspect(order, "not-normal", "not a normal Warrior")
    for order in tonight.given("scrutinize"):
        if state.has(str(order.on), *_THREATS):
            tonight.inspect(order, "threat", "a threat")
        else:
            tonight.inspect(order, "no-threat", "not a threat")


def _on_false_list(state: State, target: str) -> bool:
    """The Wildcards share one list, as long as the true one, drawn once for the game."""
    game = state.game
    if game.wildcard_puppets:
        return target in game.wildcard_puppets
    wildcards = state.holders(*_WILDCARDS)
    in_love = any(state.has(seat, "lover") for seat in wildcards)
    left = {s for s in game.players if s not in wildcards and not (in_love and state.has(s, "romantic"))}
    rolled = {
        o.to for night in game.night.values() for o in night.orders if o.by in wildcards and o.to in left
    }
    places = len(state.holders(*PUPPETS)) - len(rolled)
    if target in rolled or target not in left:
        return target in rolled
    left -= rolled
    if places >= len(left):
        return True
    for _ in range(places):
        left.remove(state.draws.pick(left, "wildcard puppets"))
    return target not in left
