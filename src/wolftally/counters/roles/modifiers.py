"""What a player's modifiers allow. A *power* is one of their roles, or a modifier such as "ninja"."""

from collections.abc import Iterator

from ...data.book import Ability
from ...data.modifiers import KILL_POWERS, Modifier
from ..day.weights import Effect, EffectKind
from ..state import State

_ON_THE_VOTE: dict[str, tuple[EffectKind, int]] = {
    "doublevoter": ("power", 1),
    "loved": ("needs", 1),
    "hated": ("needs", -1),
}


def has(state: State, seat: str, word: str) -> bool:
    """Whether the modifier is on the player, or on any role that they still hold."""
    own = state.modifiers.get(seat, ())
    return any(each.word == word and (not each.on or state.has(seat, each.on)) for each in own)


def on_power(state: State, seat: str, power: str) -> list[Modifier]:
    return [each for each in state.modifiers.get(seat, ()) if each.on in ("", power)]


def on_ability(state: State, seat: str, ability: Ability, cycle: int) -> list[Modifier]:
    """Return the modifiers under which the player gives this order."""
    return on_power(state, seat, _source(state, seat, ability, cycle)) if seat in state.modifiers else []


def _source(state: State, seat: str, ability: Ability, cycle: int) -> str:
    """Return the role that gives the player the ability. Of several, one that works now is chosen."""
    sources = (role for role in state.held(seat) if set(state.rules.lineage(role)) & set(ability.roles))
    # A role that the player holds only by way of another has that other's modifiers.
    own = [role for role in sources if role in state.roles[seat]]
    return min(own, key=lambda role: bool(_why_not_yet(state, seat, role, cycle, ability.phase)), default="")


def why_barred(state: State, seat: str, use: str, cycle: int) -> str | None:
    """Return why a modifier forbids the order in this cycle, apart from a limit on its uses."""
    ability = state.rules.abilities[use]
    if seat not in state.modifiers or not ability.roles:
        return None
    role, used_in = _source(state, seat, ability, cycle), [used.cycle for used in state.uses(seat, use)]
    return _why_not_yet(state, seat, role, cycle, ability.phase) or _why_too_soon(
        state, seat, role, cycle, used_in
    )


def shots_left(state: State, seat: str, use: str, cycle: int) -> int | None:
    """Return the uses of an X-shot ability that the player has left as the cycle begins, or else None."""
    ability = state.rules.abilities[use]
    shots = _shots(on_ability(state, seat, ability, cycle)) if ability.roles else None
    return shots and shots - sum(used.cycle < cycle for used in state.uses(seat, use))


def works(state: State, seat: str, power: str, night: int) -> bool:
    """Whether a power that takes no order, such as Bulletproof, can work now. See `spend`."""
    if seat not in state.modifiers:
        return True
    used_in, shots = state.passive_uses.get((seat, power), []), _shots(on_power(state, seat, power))
    is_barred = _why_not_yet(state, seat, power, night, "night") or _why_too_soon(
        state, seat, power, night, used_in
    )
    return not is_barred and (shots is None or len(used_in) < shots)


def kill_powers(state: State, seat: str, kill: Ability, night: int) -> tuple[str, ...]:
    """Return which of "ninja" and "strongman" work on this kill of the player's.

    A modifier on a role that has a kill of its own is for that kill alone.
    """
    own = on_ability(state, seat, kill, night)
    killers = {
        role for each in state.rules.abilities.values() if "kill" in each.effect for role in each.roles
    }
    held = (each for each in state.modifiers.get(seat, ()) if each in own or each.on not in killers)
    words = (each.word for each in held if each.word in KILL_POWERS and has(state, seat, each.word))
    return tuple(word for word in dict.fromkeys(words) if works(state, seat, word, night))


def spend(state: State, seat: str, power: str, night: int) -> None:
    state.passive_uses.setdefault((seat, power), []).append(night)


def spent_powers(state: State, seat: str) -> Iterator[str]:
    """Yield each of the player's powers that take no order and have no shot left."""
    for (holder, power), used_in in state.passive_uses.items():
        shots = _shots(on_power(state, seat, power)) if holder == seat else None
        if shots and len(used_in) >= shots:
            yield power


def backs_up_nobody(state: State, seat: str, modifier: Modifier) -> bool:
    """Whether this is a backup of a role that nobody holds in full, so that it can never work."""
    if modifier.word != "backup" or modifier.on not in state.rules.roles:
        return False
    others = state.holders(modifier.on) - {seat}
    return all(_is_backup(state, other, modifier.on) for other in others)


def vote_effects(state: State) -> Iterator[Effect]:
    for seat in state.modifiers:
        for word, (kind, amount) in _ON_THE_VOTE.items():
            if has(state, seat, word):
                yield Effect(kind, seat, amount, word)


def _shots(modifiers: list[Modifier]) -> int | None:
    return min((each.shots for each in modifiers if each.shots), default=None)


def _why_not_yet(state: State, seat: str, power: str, cycle: int, phase: str) -> str | None:
    nights = [each for each in on_power(state, seat, power) if each.is_about_nights]
    if nights and not any(each.allows_night(cycle) for each in nights):
        return f"it is {' and '.join(each.word for each in nights)}, and this is {phase} {cycle}"
    is_backup = power in state.rules.roles and _is_backup(state, seat, power)
    if is_backup and not _has_a_holder_died(state, power, cycle, phase):
        return f"it is a backup, and no {state.rules.role_title(power)} has died yet"
    return None


def _why_too_soon(state: State, seat: str, power: str, cycle: int, used_in: list[int]) -> str | None:
    rests = any(each.word == "non-consecutive" for each in on_power(state, seat, power))
    return "it can't be used twice running" if rests and cycle - 1 in used_in else None


def _is_backup(state: State, seat: str, role: str) -> bool:
    return any(each.word == "backup" for each in on_power(state, seat, role))


def _has_a_holder_died(state: State, role: str, cycle: int, phase: str) -> bool:
    """Whether a player with this role, who is no backup of it, died before that day or night began."""
    for seat, fate in state.fates.items():
        died_before = fate.cycle < cycle or (fate.phase, phase) == ("day", "night")
        held_the_role = state.has(seat, role) or role in state.game.roles.get(seat, ())
        if died_before and held_the_role and not _is_backup(state, seat, role):
            return True
    return False
