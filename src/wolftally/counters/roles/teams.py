"""Who is on which team and in which pack. A team that wins by parity is hostile to all others."""

import re
from collections.abc import Iterable, Sequence
from itertools import compress

from ...data.book import Ability
from ...data.edits import Edit
from ...data.game import Order
from ...data.results.status import OwedOrder
from ..state import AcceptedOrder, State
from . import modifiers

# A team, and one of its packs. The players whom [packs] doesn't list make up the pack "".
Faction = tuple[str, str]


def team_of(state: State, seat: str) -> str:
    """Return the player's team. Any other team among their roles outranks the default role's team."""
    default = state.rules.roles.get(state.rules.default_role)
    usual = default.team if default else ""
    return next((role.team for role in state.held(seat).values() if role.team not in ("", usual)), usual)


def side_title(state: State, seat: str) -> str:
    team = team_of(state, seat)
    return state.rules.team_title(team) if team else ""


def is_town(state: State, seat: str) -> bool:
    """Whether the player is on the team of those who have no role."""
    default = state.rules.roles.get(state.rules.default_role)
    return default is None or team_of(state, seat) == default.team


def are_on_one_side(state: State, seat: str, other: str) -> bool:
    team = state.rules.teams.get(team_of(state, seat))
    return seat == other or (team_of(state, seat) == team_of(state, other) and not (team and team.alone))


def is_hostile(state: State, seat: str) -> bool:
    team = state.rules.teams.get(team_of(state, seat))
    return team is not None and team.wins == "parity"


def is_threat(state: State, seat: str) -> bool:
    """Whether the other teams need this player dead: the player is hostile, and more than a helper."""
    team = team_of(state, seat)
    return is_hostile(state, seat) and any(r.team == team and not r.helper for r in state.held(seat).values())


def faction(state: State, seat: str) -> Faction:
    """Return the player's team and pack. In a team whose members play alone, each is their own pack."""
    team = team_of(state, seat)
    return team, seat if team and state.rules.teams[team].alone else state.packs.get(seat, "")


def in_pack(state: State, seat: str) -> bool:
    """Whether the player's shared orders are a pack's. Without [roles], anyone's are."""
    return not state.knows_roles or (
        is_hostile(state, seat) and not state.rules.teams[team_of(state, seat)].alone
    )


def members(state: State, side: Faction) -> set[str]:
    """Return the players, living or dead, who count for a hostile faction, its helpers included."""
    team, pack = side

    def belongs(seat: str) -> bool:
        if is_threat(state, seat):
            return faction(state, seat) == side
        return not state.rules.teams[team].helpers_join or _pack_of_helper(state, seat) == pack

    return {seat for seat in state.roles if team_of(state, seat) == team and belongs(seat)}


def living_factions(state: State) -> set[Faction]:
    """Return the hostile factions that have a living member who is more than a helper."""
    return {faction(state, seat) for seat in state.alive if is_threat(state, seat)}


def crew(state: State, sender: str, ability: Ability, among: Iterable[str] | None = None) -> set[str]:
    """Return the players, living or dead, who share the ability with the sender.

    `among` limits the search to those seats, which saves time in a large game.
    """
    if ability.shared == "no" or not state.knows_roles or not in_pack(state, sender):
        return {sender}
    side, seats = faction(state, sender), state.roles if among is None else among
    return {seat for seat in seats if state.can(seat, ability) and faction(state, seat) == side}


def crew_uses(state: State, sender: str, use: str) -> list[AcceptedOrder]:
    """Return the accepted orders of this kind from everyone who shares the ability with the sender."""
    givers = compress(state.used, state.used.values())  # the seats that have given any order
    mates = crew(state, sender, state.rules.abilities[use], givers)
    return [used for mate in mates for used in state.uses(mate, use)]


def uses_left(state: State, seat: str, use: str, cycle: int) -> int | None:
    """Return the player's remaining uses of the ability as the cycle begins, or None if there is no limit.

    The uses of a shared ability belong to the whole crew, but a modifier's shots are the player's own.
    """
    left = state.uses_left(seat, use, cycle)
    left = left and left - sum(u.cycle < cycle and u.order.by != seat for u in crew_uses(state, seat, use))
    shots = modifiers.shots_left(state, seat, use, cycle)
    return shots if left is None else left if shots is None else min(left, shots)


def hunting(state: State, night: int) -> tuple[str, ...]:
    """Return the packs whose turn it is to hunt. If there are none, any pack's order is taken."""
    named, packs = state.game.night_facts(night).hunting, list(state.game.packs)
    if named or not (state.rules.packs_take_turns and packs):
        return named
    living = {pack for _, pack in living_factions(state)} if state.knows_roles else set(packs)
    turn = night % len(packs)
    return tuple(pack for pack in packs[turn:] + packs[:turn] if pack in living)[:1]


def owed(state: State, night: int, orders: Sequence[Order]) -> list[tuple[str, set[str]]]:
    """Return each expected kind of order that is missing from `orders`, with the players who could give it.

    Without [roles] those players are unknown, and a GM who lists the next day's dead has settled the night.
    """
    if night == 0 and not state.rules.opening_night:
        return []
    facts = state.game.night_facts(night)
    no_order, orders = set(facts.no_order), [*orders, *facts.passes]
    if state.knows_roles:
        expected = _expected_orders(state, night)
        return [
            (use, seats) for use, seats in expected if not _is_settled(state, use, seats, orders, no_order)
        ]
    if state.game.facts(night + 1).dead:
        return []
    settled = no_order | {order.use for order in orders}
    abilities = state.rules.abilities
    return [(use, set()) for use, ability in abilities.items() if ability.expected and use not in settled]


def _expected_orders(state: State, night: int) -> list[tuple[str, set[str]]]:
    """Return the kind of each order that is expected tonight, with the players who could give it."""
    hunting_packs = hunting(state, night)
    givers: dict[tuple[str, str | Faction], set[str]] = {}
    for use, ability in state.rules.abilities.items():
        if not ability.expected or ability.phase != "night":
            continue
        is_per_pack = bool(hunting_packs) and ability.shared == "each-pack"
        for seat in sorted(state.alive):
            is_barred = (seat, night) in state.barred or modifiers.why_barred(state, seat, use, night)
            if not state.can(seat, ability) or is_barred or uses_left(state, seat, use, night) == 0:
                continue
            team, pack = faction(state, seat)
            if ability.shared == "no" or (is_hostile(state, seat) and not in_pack(state, seat)):
                givers[use, seat] = {seat}
            elif in_pack(state, seat) and (not hunting_packs or pack in hunting_packs):
                group = team, pack if is_per_pack else ""
                givers.setdefault((use, group), set()).add(seat)
    return [(use, seats) for (use, _), seats in givers.items()]


def _is_settled(state: State, use: str, seats: set[str], orders: Sequence[Order], no_order: set[str]) -> bool:
    """Whether these players have given the order, or the GM has listed it or its sender in `no_order`."""
    if use in no_order:
        return True
    abilities, ability = state.rules.abilities, state.rules.abilities[use]
    senders = {seat for seat in no_order & state.roles.keys() if state.can(seat, ability)}
    for order in orders:
        # A targeted order that is shared in the same way takes the place of the expected order.
        if order.use == use or (order.on and abilities[order.use].shared == ability.shared != "no"):
            senders.add(order.by)
    return any(crew(state, sender, ability) & seats for sender in senders)


def owed_orders(state: State, night: int, owed: list[tuple[str, set[str]]]) -> tuple[OwedOrder, ...]:
    """Return the missing orders for a report, each with the edit that records that no such order came."""
    found = []
    for use, seats in owed:
        first = min(seats, key=state.name, default=None)
        edit = (
            pass_edit(state, first, use, night) if first else Edit("add", ("night", night, "no_order"), use)
        )
        found.append(OwedOrder(use, state.roster.named(seats, state.post), edit))
    return tuple(found)


def pass_edit(state: State, seat: str, use: str, night: int) -> Edit:
    """Return the edit that records that a player gives no such order on that night.

    A name in `no_order` stands for all of the player's orders, so it serves only if they have no other.
    """
    abilities = state.rules.abilities.items()
    own = {name for name, each in abilities if each.phase == "night" and state.has(seat, *each.roles)}
    if own == {use}:
        return Edit("add", ("night", night, "no_order"), state.name(seat))
    return Edit("add", ("night", night, "passes"), {"by": state.name(seat), "use": use})


def senders_as_one(state: State, seat: str, use: str) -> set[str]:
    """Return the players whose orders of this kind replace one another: a team's kill, or a player's own."""
    ability = state.rules.abilities[use]
    is_the_teams = ability.expected and ability.shared in ("last", "each-pack")
    return crew(state, seat, ability) if is_the_teams else {seat}


def join(state: State, order: Order) -> str | None:
    """Put a helper in the target's pack, or return the reason why they can't join it."""
    host, own = str(order.on), _pack_of_helper(state, order.by)
    team, pack = faction(state, host)
    if state.knows_roles and not is_threat(state, host):
        return f"{state.name(host)} has no pack to join"
    if own != pack and (team, own) in living_factions(state):
        return f"{state.name(order.by)}'s own pack is still in the game"
    state.packs[order.by] = pack
    return None


def recruit(state: State, seat: str, role: str, by: str) -> bool:
    """Give the player a new role. Return whether that has put them in the pack of the recruiter, `by`."""
    state.take_role(seat, role)
    joins = is_threat(state, seat) and team_of(state, seat) == team_of(state, by)
    if joins:
        state.packs[seat] = state.packs.get(by, "")
    return joins


def sides(state: State) -> list[str]:
    """Return the teams that a player can choose to win with."""
    return [name for name, team in state.rules.teams.items() if team.wins in ("purge", "parity")]


def side_named(state: State, order: Order) -> str | None:
    """Return the team that the order's text names, in the singular or the plural, if it names any."""
    words = {
        state.rules.spellings.get(word, word).rstrip("s")
        for word in re.findall(r"[\w-]+", str(order.on).lower())
    }
    return next((team for team in sides(state) if team.rstrip("s") in words), None)


def _pack_of_helper(state: State, helper: str) -> str | None:
    """Return the helper's pack, or None if they are unattached. Without [packs], all are in one pack."""
    return state.packs.get(helper, None if state.game.packs else "")
