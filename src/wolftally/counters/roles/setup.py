"""Checks who was dealt what. A set-up that contradicts itself is an error, and a gap is a warning."""

from collections.abc import Collection, Iterator

from ...data.book import TRAIT
from ...data.gamefile.keys import Key
from ...data.modifiers import KILL_POWERS, POWERS, Modifier
from ...data.names import as_words
from ...data.ruleset import RuleSet
from ...errors import Notice
from ..state import State
from . import teams
from .modifiers import backs_up_nobody


def start(state: State) -> list[str]:
    """Check the set-up, put it into a fresh state, and return the warnings."""
    warnings = []
    for key, problem in _contradictions(state):
        if not state.rules.loose_setup:
            key.fail(problem)
        warnings.append(f"{key.path}: {problem}")
    for seat, held in state.roles.items():
        for name in _void_roles(state.rules, held):
            held.discard(name)
            warnings.append(f"{seat}'s role can't start the game with {name}, so that is void.")
    for seat, master in state.game.bonds.items():
        if bond_of(state, seat) == "master" and master in bond_choices(state, seat):
            state.masters[seat] = master, state.calling(master)
    if state.knows_roles:
        warnings += _gaps(state)
    return warnings


def may_hold(rules: RuleSet, held: Collection[str], role: str) -> bool:
    """Whether a player with these roles can be dealt this one too."""
    hand = {*held, role}
    # A role that turns its holder into what they already are, such as a curse on a wolf, would do nothing.
    is_pointless = any(rules.roles[name].becomes in rules.with_implied_roles(hand) for name in hand)
    return role not in held and not (is_pointless or _clash(rules, hand) or _void_roles(rules, hand))


def bond_of(state: State, seat: str) -> str:
    """Return the kind of the player's entry in [bonds]. In a book with bonds of fate, anyone may have one."""
    dealt = state.rules.with_implied_roles(state.game.roles.get(seat, ())).values()
    default = "fate" if any(role.bond == "fate" for role in state.rules.roles.values()) else "none"
    return next((role.bond for role in dealt if role.bond != "none"), default)


def bond_choices(state: State, seat: str) -> set[str]:
    """Return the seats that this player's entry in [bonds] may name."""
    others, rules = state.roles.keys() - {seat}, state.rules
    match bond_of(state, seat):
        case "master":
            scans = (ability for ability in rules.abilities.values() if state.has(seat, *ability.sees))
            scanners = (role for scan in scans for role in scan.roles if rules.roles[role].kind != TRAIT)
            return others & state.holders(*scanners)
        case "contact":
            return {other for other in others if teams.is_threat(state, other)}
        case "fate":
            return others
        case "pair":
            return {other for other in others if bond_of(state, other) == "pair"}
        case _:
            return set()


def fate_bonds(state: State) -> dict[str, str]:
    """Return each player who has a bond of fate, with the player whose fate they share."""
    return {seat: other for seat, other in state.game.bonds.items() if bond_of(state, seat) == "fate"}


def pairs(state: State) -> dict[str, str]:
    """Return each player who is one of a pair, with the other. The only two without an entry are a pair."""
    roles = [name for name, role in state.rules.roles.items() if role.bond == "pair"]
    holders = [seat for seat, dealt in state.game.roles.items() if roles and set(dealt) & set(roles)]
    found = {seat: other for seat, other in state.game.bonds.items() if {seat, other} <= set(holders)}
    found |= {other: seat for seat, other in found.items()}
    left = [seat for seat in holders if seat not in found]
    return found | dict(zip(left, reversed(left), strict=True)) if len(left) == 2 else found


def _void_roles(rules: RuleSet, held: Collection[str]) -> list[str]:
    """Return the held roles that are void because their `not_for` names another role of the player's."""
    return [
        name for name in sorted(held) if rules.with_implied_roles(held).keys() & rules.roles[name].not_for
    ]


def _clash(rules: RuleSet, held: Collection[str]) -> tuple[str, str] | None:
    """Return two of these roles that one player can't have together, if there are any."""
    roles = rules.with_implied_roles(held)
    for name, role in roles.items():
        for other_name, other in roles.items():
            if name in rules.lineage(other_name) or other_name in rules.lineage(name):
                continue
            same_kind = role.kind == other.kind != TRAIT
            different_teams = bool(role.team and other.team) and role.team != other.team
            # The default role goes with any role of its own team.
            is_exempt = rules.default_role in (name, other_name) and role.team == other.team
            if other_name in role.loves or ((same_kind or different_teams) and not is_exempt):
                return name, other_name
    return None


def _contradictions(state: State) -> Iterator[tuple[Key, str]]:
    """Yield each place in the game file where the set-up contradicts itself, with the message for it."""
    game, key = state.game, Key(state.game.file)
    for seat, held in game.roles.items():
        if both := _clash(state.rules, held):
            yield key / "roles" / seat, f"one player can't be both {both[0]} and {both[1]}. Keep one."
    for seat, other in game.bonds.items():
        if other not in bond_choices(state, seat):
            kinds = " or ".join(name for name, role in state.rules.roles.items() if role.bond != "none")
            reason = f"It is for: {kinds}." if kinds else "This book has no bonds."
            news = f"{seat} can't be bound to {other}. {reason}"
            yield key / "bonds" / seat, Notice(news, "Check [roles]." if kinds else "")
    for seat, pack in state.packs.items():
        if state.calling(seat) in game.roles.get(seat, ()) and not teams.is_hostile(state, seat):
            yield key / "packs" / pack, f"{seat} is {state.calling(seat)}, and can't be in a pack."


def _gaps(state: State) -> Iterator[str]:
    """Yield a warning for each thing that the set-up seems to lack."""
    rules, game, paired = state.rules, state.game, pairs(state)
    if rules.teams and not teams.living_factions(state):
        yield "The roles give the others no enemy, so nobody is declared the winner."
    for kind in dict.fromkeys(role.kind for role in rules.roles.values() if role.kind != TRAIT):
        if lacking := [s for s in game.players if all(role.kind != kind for role in state.held(s).values())]:
            yield f"No {kind} has been given to {', '.join(lacking)}."
    for seat, own in state.modifiers.items():
        yield from (
            f"{seat} is {each.word}, but has no power that it works on."
            for each in own
            if is_idle(rules, state.roles[seat], each)
        )
        for each in (each for each in own if backs_up_nobody(state, seat, each)):
            yield f"{seat} is a backup {rules.role_title(each.on)}, but there is no other to take over from."
    for seat in game.players:
        if seat in state.packs and not teams.is_hostile(state, seat):
            yield f"{seat} is in a pack, but has no role that belongs in one."
        for name, role in state.held(seat).items():
            if (role.bond == "fate" and seat not in game.bonds) or (
                role.bond == "pair" and seat not in paired
            ):
                yield Notice(
                    f"{seat} is {as_words(name)}, but is bound to nobody.", "Name the other under [bonds]."
                )
            if role.loves and not state.holders(*role.loves) - {seat}:
                yield f"{seat} is {name}, and nobody else is {' or '.join(role.loves)}."


def is_idle(rules: RuleSet, held: Collection[str], modifier: Modifier) -> bool:
    """Whether the modifier could never do anything, as "ninja" for a player who has no kill."""
    if modifier.on in KILL_POWERS or (modifier.word in POWERS and modifier.word not in KILL_POWERS):
        return False
    roles = rules.with_implied_roles(
        [modifier.on] if modifier.on and modifier.word not in KILL_POWERS else held
    )
    abilities = [each for each in rules.abilities.values() if roles.keys() & set(each.roles)]
    if modifier.word in KILL_POWERS:
        return not any("kill" in each.effect for each in abilities)
    return not abilities and not any(role.attacked != "die" or role.kills_visitors for role in roles.values())
