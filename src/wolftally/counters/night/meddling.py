"""The orders that work on other orders. Each resolves after all that could stop or turn it."""

from collections import defaultdict
from collections.abc import Iterator

from ...data.book import LEARNING
from ..orders.limits import spared
from ..roles import teams
from .tonight import Act, Tonight

# In a circle, the orders of an earlier group go first.
GROUPS = (("boost",), ("block", "arrest", "delay"), ("redirect", "deflect"))
EFFECTS = tuple(effect for group in GROUPS for effect in group)
_HARMLESS = {"protect", "boost", "deflect", *LEARNING}
Needs = dict[Act, list[Act]]


def in_turn(tonight: Tonight, acts: list[Act]) -> Iterator[Act]:
    """Yield the acts one by one, each with its final target. The caller resolves each before the next."""
    while waiting := [act for act in acts if act.status == "waiting"]:
        needs = _needs(tonight, waiting)
        # An act that may be turned could land on anyone, so it is settled before those that it could hit.
        loose = next((act for act in waiting if _turner(tonight, act, [*tonight.turns, *needs[act]])), None)
        first = _behind(needs, loose) if loose else set(waiting)
        ready = next((act for act in waiting if act in first and not needs[act]), None)
        act = ready or _break_circle(
            tonight, min((_behind(needs, act) for act in waiting if act in first), key=len)
        )
        if not turn(tonight, act):
            yield act


def _needs(tonight: Tonight, waiting: list[Act]) -> Needs:
    aimed: dict[str, list[Act]] = defaultdict(list)
    for act in waiting:
        aimed[act.on].append(act)

    def before(act: Act) -> Iterator[Act]:
        for other in aimed[act.by]:
            stops = {"block" if effect == "arrest" else effect for effect in other.ability.effect}
            if any(not tonight.resists(act, effect) for effect in stops & {"block", "delay", "redirect"}):
                yield other
        for other in aimed[act.on]:
            if other.does("deflect") and act.is_visit and not tonight.resists(act, "deflect"):
                yield other
            if other.does("boost") and act.does("block", "arrest"):
                yield other

    return {act: [other for other in before(act) if other is not act] for act in waiting}


def _behind(needs: Needs, act: Act) -> set[Act]:
    """The act, and all that it waits for."""
    found, edge = {act}, {act}
    while edge := {other for each in edge for other in needs[each]} - found:
        found |= edge
    return found


def _break_circle(tonight: Tonight, circle: set[Act]) -> Act:
    group = next(group for group in GROUPS if any(act.does(*group) for act in circle))
    return first_of(tonight, [act for act in tonight.acts if act in circle and act.does(*group)])


def first_of(tonight: Tonight, acts: list[Act], *, seedless: bool = False) -> Act:
    """The one that wins a conflict."""
    if tonight.rules.conflicts == "earliest":
        return acts[0]
    order = tonight.dice.first([act.order for act in acts], seedless=seedless)
    return next(act for act in acts if act.order is order)


def block(tonight: Tonight, act: Act, seat: str) -> None:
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
    tonight.drop(act, why)
    if cause:
        tonight.tell(act.by, cause.ability.notice or tonight.rules.blocked_notice)
    no_result(tonight, act)


def no_result(tonight: Tonight, act: Act) -> None:
    if act.does(*LEARNING) and tonight.rules.blocked_answer:
        tonight.tell(act.by, "You get no result.", tonight.rules.blocked_answer)


def turns_on_jailer(tonight: Tonight, act: Act, prisoner: str) -> bool:
    """A prisoner who kills alone can still strike at whoever arrested him."""
    state, cause = tonight.state, tonight.blocked[prisoner]
    alone = teams.crew(state, act.by, act.ability) & state.alive <= {prisoner}
    return cause.does("arrest") and act.does("kill") and act.on == cause.by and alone


def turn(tonight: Tonight, act: Act) -> bool:
    """Apply a redirect on the giver, or else a deflection on the target. Returns whether there was one."""
    cause = _turner(tonight, act, tonight.turns)
    if not cause:
        return False
    on_giver = cause.does("redirect") and cause.on == act.by and not tonight.resists(act, "redirect")
    act.immune |= {"redirect"} if on_giver else {"redirect", "deflect"}
    state, but = tonight.state, act.by if on_giver else act.on
    harmless = act.ability.effect and _HARMLESS.issuperset(act.ability.effect)
    allowed = state.alive - {but} - (set() if harmless else spared(state, cause.by, cause.ability))
    # Where one order turns several, each of those may carry its own dice.
    own = act.order.to if not act.does("redirect", "deflect") and act.order.to != but else None
    recorded = cause.order.to or own
    if not allowed or (recorded and recorded not in allowed):
        tonight.refuse(cause, f"{tonight.label(act)} can't go to {tonight.name(recorded or 'anyone')}")
    elif recorded or tonight.dice.seeded or _matters(tonight, act):
        tonight.retarget(
            act, tonight.dice.pick(recorded, allowed, cause.use, cause.by, act.use, act.by), cause
        )
    else:
        tonight.note(f"{tonight.label(act)} is redirected, and its new target makes no difference.")
    return True


def _turner(tonight: Tonight, act: Act, among: list[Act]) -> Act | None:
    for effect, seat in (("redirect", act.by), ("deflect", act.on)) if act.is_visit else ():
        cause = next((other for other in among if other.does(effect) and other.on == seat), None)
        if cause and not tonight.resists(act, effect):
            return cause
    return None


def _matters(tonight: Tonight, act: Act) -> bool:
    """Whether the act's new target can affect anything. If not, the draw is skipped."""
    effects = {
        effect for other in tonight.acts if other.status != "dropped" for effect in other.ability.effect
    }
    if tonight.every_turn_matters or "delay" in effects:
        return True
    if act.ability.effect == ("protect",):
        return "kill" in effects or (tonight.report and bool(effects & {"track", "watch"}))
    return tonight.report or act.ability.effect not in (("track",), ("watch",))
