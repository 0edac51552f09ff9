"""Checks who was dealt what. A set-up that contradicts itself is an error, and a gap is a warning."""

from collections.abc import Collection, Iterator

from ...data.book import TRAIT
from ...data.gamefile.keys import Key
from ...data.ruleset import RuleSet
from ..state import State
from . import teams


def start(state: State) -> list[str]:
    """Check the set-up and put it into a fresh state. Returns the warnings."""
    warnings = []
    for key, problem in _contradictions(state):
        if not state.rules.loose_setup:
            key.fail(problem)
        warnings.append(f"{key.path}: {problem}")
    for seat, held in state.roles.items():
        for name in _void(state.rules, held):
            held.discard(name)
            warnings.append(f"{seat}'s role can't start the game with {name}, so that is void.")
    for seat, master in state.game.bonds.items():
        if bond_of(state, seat) == "master" and master in bond_choices(state, seat):
            state.masters[seat] = master, state.calling(master)
    return [*warnings, *(_gaps(state) if state.knows_roles else ())]


def may_hold(rules: RuleSet, held: Collection[str], role: str) -> bool:
    """Whether a player with these roles can be dealt this one too."""
    both = {*held, role}
    idle = any(rules.roles[name].becomes in rules.widened(both) for name in both)
    return role not in held and not (idle or _clash(rules, both) or _void(rules, both))


def bond_of(state: State, seat: str) -> str:
    """What the player's entry in [bonds] means. In a book with bonds of fate, anyone may have one."""
    dealt = state.rules.widened(state.game.roles.get(seat, ())).values()
    anyones = "fate" if any(role.bond == "fate" for role in state.rules.roles.values()) else "none"
    return next((role.bond for role in dealt if role.bond != "none"), anyones)


def bond_choices(state: State, seat: str) -> set[str]:
    """The players whom this one's entry in [bonds] may name."""
    others, rules = state.roles.keys() - {seat}, state.rules
    match bond_of(state, seat):
        case "master":
            scans = (ability for ability in rules.abilities.values() if state.has(seat, *ability.sees))
            return others & state.holders(
                *(r for scan in scans for r in scan.roles if rules.roles[r].kind != TRAIT)
            )
        case "contact":
            return {other for other in others if teams.is_threat(state, other)}
        case kind:
            return others if kind == "fate" else set()


def fate_bonds(state: State) -> dict[str, str]:
    return {seat: other for seat, other in state.game.bonds.items() if bond_of(state, seat) == "fate"}


def _void(rules: RuleSet, held: Collection[str]) -> list[str]:
    return [name for name in sorted(held) if rules.widened(held).keys() & rules.roles[name].not_for]


def _clash(rules: RuleSet, held: Collection[str]) -> tuple[str, str] | None:
    """Two roles that one player can't have. The default role goes with any of its own team."""
    roles = rules.widened(held)
    for one, first in roles.items():
        for two, second in roles.items():
            related = one in rules.lineage(two) or two in rules.lineage(one)
            alike = rules.default_role in (one, two) and first.team == second.team
            rivals = first.kind == second.kind != TRAIT or "" != first.team != second.team != ""
            if not related and (two in first.loves or (rivals and not alike)):
                return one, two
    return None


def _contradictions(state: State) -> Iterator[tuple[Key, str]]:
    game, key = state.game, Key(state.game.file)
    for seat, held in game.roles.items():
        if both := _clash(state.rules, held):
            yield key / "roles" / seat, f"one player can't be both {both[0]} and {both[1]}. Keep one."
    for seat, other in game.bonds.items():
        if other not in bond_choices(state, seat):
            kinds = " or ".join(name for name, role in state.rules.roles.items() if role.bond != "none")
            advice = f"It is for: {kinds}. Check [roles]" if kinds else "This book has no bonds"
            yield key / "bonds" / seat, f"{seat} can't be bound to {other}. {advice}."
    for seat, pack in state.packs.items():
        if state.calling(seat) in game.roles.get(seat, ()) and not teams.is_hostile(state, seat):
            yield key / "packs" / pack, f"{seat} is {state.calling(seat)}, and can't be in a pack."


def _gaps(state: State) -> Iterator[str]:
    rules, game = state.rules, state.game
    if rules.teams and not teams.living_factions(state):
        yield "The roles give the others no enemy, so nobody is declared the winner."
    for kind in dict.fromkeys(role.kind for role in rules.roles.values() if role.kind != TRAIT):
        if lacking := [s for s in game.players if all(role.kind != kind for role in state.held(s).values())]:
            yield f"[roles] gives no {kind} to {', '.join(lacking)}."
    for seat in game.players:
        if seat in state.packs and not teams.is_hostile(state, seat):
            yield f"{seat} is in [packs], but [roles] gives him no role that belongs in one."
        for name, role in state.held(seat).items():
            if role.bond == "fate" and seat not in game.bonds:
                yield f"{seat} is {name} with no entry in [bonds], so is bound to nobody."
            if role.loves and not state.holders(*role.loves) - {seat}:
                yield f"{seat} is {name}, and nobody else is {' or '.join(role.loves)}."
