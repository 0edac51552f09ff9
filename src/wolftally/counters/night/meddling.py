"""Resolves the acts that work on other acts: boosts, swaps, blocks, arrests, delays and redirects.

Each of these is resolved after every act that could stop or redirect it.
"""

from collections import defaultdict
from collections.abc import Iterator

from msgspec.structs import replace

from ...data.book import LEARNING
from ..orders.limits import spared
from ..roles import teams
from .barriers import barrier_to
from .tonight import Act, Tonight

# When acts wait for each other in a circle, those with an effect from an earlier group go first.
GROUPS = (("boost",), ("swap",), ("block", "arrest", "delay"), ("redirect", "deflect"))
EFFECTS = tuple(effect for group in GROUPS for effect in group)
_NO_RESULT = "You get no result."
_HARMLESS = {"protect", "boost", "deflect", *LEARNING}
Prerequisites = dict[Act, list[Act]]  # for each act, the acts that must be resolved before it


def in_turn(tonight: Tonight, acts: list[Act]) -> Iterator[Act]:
    """Yield the acts one by one, each with its final target. The caller resolves each before the next."""
    while waiting := [act for act in acts if act.status == "waiting"]:
        act = _next_act(tonight, waiting)
        if not apply_redirect(tonight, act):
            yield act


def _next_act(tonight: Tonight, waiting: list[Act]) -> Act:
    """Return an act that waits for no other, or else the winner of the smallest circle of waiting acts."""
    prerequisites = _prerequisites(tonight, waiting)
    candidates = waiting
    # An act that may be redirected could land on anyone, so it is settled before the acts that it could hit.
    for act in waiting:
        if _redirect_on(tonight, act, [*tonight.redirects, *prerequisites[act]]):
            urgent = _with_prerequisites(prerequisites, act)
            candidates = [other for other in waiting if other in urgent]
            break
    if ready := next((act for act in candidates if not prerequisites[act]), None):
        return ready
    circle = min((_with_prerequisites(prerequisites, act) for act in candidates), key=len)
    return _break_circle(tonight, circle)


def _prerequisites(tonight: Tonight, waiting: list[Act]) -> Prerequisites:
    """Return, for each waiting act, the others that could stop it, redirect it or boost its target."""
    aimed_at: dict[str, list[Act]] = defaultdict(list)
    swaps = [act for act in waiting if act.does("swap") and not barrier_to(tonight, act)]
    for act in waiting:
        swapped = {seat for swap in swaps if _is_swapped(tonight, act, swap) for seat in swap.targets}
        for seat in sorted({act.on, *swapped}):
            if not barrier_to(tonight, _landing_on(act, seat)):
                aimed_at[seat].append(act)

    def before(act: Act) -> Iterator[Act]:
        yield from (swap for swap in swaps if _is_swapped(tonight, act, swap))
        for other in aimed_at[act.by]:
            effects = {"block" if effect == "arrest" else effect for effect in other.ability.effect}
            if any(not tonight.resists(act, effect) for effect in effects & {"block", "delay", "redirect"}):
                yield other
        for other in aimed_at[act.on]:
            if other.does("deflect") and act.is_visit and not tonight.resists(act, "deflect"):
                yield other
            if other.does("boost") and act.does("block", "arrest"):
                yield other

    return {act: [other for other in before(act) if other is not act] for act in waiting}


def _landing_on(act: Act, seat: str) -> Act:
    return act if seat == act.on else replace(act, order=replace(act.order, on=seat))


def _with_prerequisites(prerequisites: Prerequisites, act: Act) -> set[Act]:
    """Return the act, and every act that it waits for directly or indirectly."""
    found, frontier = {act}, {act}
    while frontier := {other for each in frontier for other in prerequisites[each]} - found:
        found |= frontier
    return found


def _break_circle(tonight: Tonight, circle: set[Act]) -> Act:
    group = next(group for group in GROUPS if any(act.does(*group) for act in circle))
    rivals = [act for act in tonight.acts if act in circle and act.does(*group)]
    # A plain block goes before a jail, which protects too.
    return first_of(tonight, [act for act in rivals if not act.does("protect")] or rivals)


def first_of(tonight: Tonight, acts: list[Act], *, seedless: bool = False) -> Act:
    """Return the act that wins a conflict: the earliest, or the winner of a coin toss, as the book says."""
    if tonight.rules.conflicts == "earliest":
        return acts[0]
    order = tonight.dice.first([act.order for act in acts], seedless=seedless)
    return next(act for act in acts if act.order is order)


def block(tonight: Tonight, act: Act, seat: str) -> None:
    """Block the player, and stop those of their waiting acts that a block can stop."""
    if "block" in tonight.immune[seat]:
        tonight.note(f"{tonight.name(seat)} shrugs off {tonight.label(act)}.")
        return
    tonight.note(f"{tonight.label(act)} blocks {tonight.name(seat)}.")
    tonight.blocked.setdefault(seat, act)
    for own in tonight.waiting():
        goes_on = own.ability.carried_by == "pack" or tonight.resists(own, "block")
        if own.by == seat and not goes_on and not turns_on_jailer(tonight, own, seat):
            stop(tonight, own, f"{tonight.name(seat)} is blocked", act if seat != act.by else None)


def stop(tonight: Tonight, act: Act, why: str, cause: Act | None) -> None:
    """Drop the act. If `cause` is given, send the giver that act's notice, or else the book's."""
    tonight.drop(act, why, is_spent=tonight.rules.blocked_use_is_spent)
    if cause:
        tonight.tell(act.by, cause.ability.notice or tonight.rules.blocked_notice)
    no_result(tonight, act)


def no_result(tonight: Tonight, act: Act) -> None:
    """Tell the giver of an act that seeks information that there is none, if the book has such an answer."""
    if act.does(*LEARNING) and tonight.rules.blocked_answer:
        tonight.tell(act.by, _NO_RESULT, tonight.rules.blocked_answer)


def meets_a_barrier(tonight: Tonight, act: Act) -> bool:
    """Stop the act if it can't work on its target, and return whether that is so."""
    if not (barrier := barrier_to(tonight, act)):
        return False
    if barrier.outcome == "stopped":
        tonight.drop(act, barrier.why, is_spent=tonight.rules.blocked_use_is_spent)
    else:
        act.status = "failed"
        tonight.note(f"{tonight.label(act)} fails: {barrier.why}.")
    # The giver is told just what a block would tell them, so that they can't tell the two apart.
    tonight.tell(act.by, tonight.rules.blocked_notice)
    if act.does(*LEARNING):
        tonight.tell(act.by, _NO_RESULT, tonight.rules.blocked_answer or "no-result")
    return True


def swap(tonight: Tonight, cause: Act) -> None:
    """Send each waiting act that is aimed at one of the two targets to the other."""
    tonight.note(f"{tonight.label(cause)} takes hold.")
    for act in tonight.waiting():
        if _is_swapped(tonight, act, cause):
            act.aimed_at = act.aimed_at or act.on
            tonight.retarget(act, min(cause.targets - {act.on}), cause)


def _is_swapped(tonight: Tonight, act: Act, cause: Act) -> bool:
    is_aimed_at_one = act.is_visit and act.on in cause.targets
    return is_aimed_at_one and not act.does("swap") and not tonight.resists(act, "swap")


def turns_on_jailer(tonight: Tonight, act: Act, prisoner: str) -> bool:
    """Whether the act is a lone killer's attack on whoever arrested them, which the arrest doesn't stop."""
    state, cause = tonight.state, tonight.blocked[prisoner]
    alone = teams.crew(state, act.by, act.ability) & state.alive <= {prisoner}
    return cause.does("arrest") and act.does("kill") and act.on == cause.by and alone


def apply_redirect(tonight: Tonight, act: Act) -> bool:
    """Apply a redirect on the act's giver, or else a deflection on its target. Return whether one applied."""
    cause = _redirect_on(tonight, act, tonight.redirects)
    if not cause:
        return False
    on_giver = cause.does("redirect") and cause.on == act.by and not tonight.resists(act, "redirect")
    act.immune |= {"redirect"} if on_giver else {"redirect", "deflect"}
    excluded = act.by if on_giver else act.on
    allowed = tonight.state.alive - {excluded}
    is_harmless = act.ability.effect and _HARMLESS.issuperset(act.ability.effect)
    if not is_harmless:
        allowed -= spared(tonight.state, cause.by, cause.ability)
    # Where one order redirects several, the GM may record the dice on each redirected order instead.
    own_dice = act.order.to if not act.does("redirect", "deflect") and act.order.to != excluded else None
    recorded = cause.order.to or own_dice
    if not allowed or (recorded and recorded not in allowed):
        tonight.refuse(cause, f"{tonight.label(act)} can't go to {tonight.name(recorded or 'anyone')}")
    elif recorded or tonight.dice.seeded or _new_target_matters(tonight, act):
        target = tonight.dice.pick(recorded, allowed, cause.use, cause.by, act.use, act.by)
        tonight.retarget(act, target, cause)
    else:
        tonight.note(f"{tonight.label(act)} is redirected, and its new target makes no difference.")
    return True


def _redirect_on(tonight: Tonight, act: Act, among: list[Act]) -> Act | None:
    """Return the redirect or deflection in `among` that would change the act's target, if there is one."""
    if not act.is_visit:
        return None
    for effect, seat in (("redirect", act.by), ("deflect", act.on)):
        cause = next((other for other in among if other.does(effect) and other.on == seat), None)
        if cause and not tonight.resists(act, effect):
            return cause
    return None


def _new_target_matters(tonight: Tonight, act: Act) -> bool:
    """Whether the act's new target can affect anything. If not, a game with no seed skips the draw."""
    effects = {
        effect for other in tonight.acts if other.status != "dropped" for effect in other.ability.effect
    }
    if tonight.every_redirect_matters or "delay" in effects:
        return True
    if act.ability.effect == ("protect",):
        return "kill" in effects or (tonight.report and bool(effects & {"track", "watch"}))
    return tonight.report or act.ability.effect not in (("track",), ("watch",))
