"""Who is on which team and in which pack. A team that wins by parity is hostile to all others."""

import re
from collections.abc import Iterable, Sequence
from itertools import compress

from ...data.book import Ability
from ...data.edits import Edit
from ...data.game import Order
from ...data.results.status import Owed
from ..state import State, Used

Faction = tuple[str, str]  # a team, and one of its packs; those whom [packs] doesn't list are the pack ""


def team_of(state: State, seat: str) -> str:
    default = state.rules.roles.get(state.rules.default_role)
    usual = default.team if default else ""
    return next((role.team for role in state.held(seat).values() if role.team not in ("", usual)), usual)


def side_title(state: State, seat: str) -> str:
    team = team_of(state, seat)
    return state.rules.team_title(team) if team else ""


def is_hostile(state: State, seat: str) -> bool:
    team = state.rules.teams.get(team_of(state, seat))
    return team is not None and team.wins == "parity"


def is_threat(state: State, seat: str) -> bool:
    """Whether the other teams need this player dead."""
    team = team_of(state, seat)
    return is_hostile(state, seat) and any(r.team == team and not r.helper for r in state.held(seat).values())


def faction(state: State, seat: str) -> Faction:
    team = team_of(state, seat)
    return team, seat if team and state.rules.teams[team].alone else state.packs.get(seat, "")


def in_pack(state: State, seat: str) -> bool:
    """Whether the player's shared orders are a pack's. Without [roles], anyone's are."""
    return not state.knows_roles or (
        is_hostile(state, seat) and not state.rules.teams[team_of(state, seat)].alone
    )


def members(state: State, side: Faction) -> set[str]:
    """The living and dead who count for a hostile faction, its helpers included."""
    team, pack = side

    def belongs(seat: str) -> bool:
        if is_threat(state, seat):
            return faction(state, seat) == side
        return not state.rules.teams[team].helpers_join or _attached(state, seat) == pack

    return {seat for seat in state.roles if team_of(state, seat) == team and belongs(seat)}


def living_factions(state: State) -> set[Faction]:
    return {faction(state, seat) for seat in state.alive if is_threat(state, seat)}


def crew(state: State, sender: str, ability: Ability, among: Iterable[str] | None = None) -> set[str]:
    """The living and dead who share the ability with the sender. In a large game, `among` saves time."""
    if ability.shared == "no" or not state.knows_roles or not in_pack(state, sender):
        return {sender}
    side, seats = faction(state, sender), state.roles if among is None else among
    return {seat for seat in seats if state.can(seat, ability) and faction(state, seat) == side}


def crew_uses(state: State, sender: str, use: str) -> list[Used]:
    """The accepted orders of this kind from all who share it."""
    givers = compress(state.used, state.used.values())
    mates = crew(state, sender, state.rules.abilities[use], givers)
    return [used for mate in mates for used in state.uses(mate, use)]


def uses_left(state: State, seat: str, use: str, cycle: int) -> int | None:
    """As this cycle begins. The uses of a shared ability are the whole crew's."""
    left = state.uses_left(seat, use, cycle)
    return left and left - sum(u.cycle < cycle and u.order.by != seat for u in crew_uses(state, seat, use))


def hunting(state: State, night: int) -> tuple[str, ...]:
    """The packs whose turn it is. If there are none, any pack's order is taken."""
    named, packs = state.game.night_facts(night).hunting, list(state.game.packs)
    if named or not (state.rules.packs_take_turns and packs):
        return named
    living = {pack for _, pack in living_factions(state)} if state.knows_roles else set(packs)
    turn = night % len(packs)
    return tuple(pack for pack in packs[turn:] + packs[:turn] if pack in living)[:1]


def owed(state: State, night: int, orders: Sequence[Order]) -> list[tuple[str, set[str]]]:
    """Each expected order that is not among these, with the players who could give it.

    Without [roles] those are unknown, and a GM who lists the next day's dead has settled the night himself.
    """
    abilities, turn = state.rules.abilities, hunting(state, night)
    none_came = set(state.game.night_facts(night).no_order)
    if not state.knows_roles:
        settled = state.game.facts(night + 1).dead or not (night or state.rules.opening_night)
        lacking = (use for use, a in abilities.items() if a.expected and all(o.use != use for o in orders))
        return [] if settled else [(use, set()) for use in lacking if use not in none_came]
    groups: dict[tuple[str, object], set[str]] = {}
    for use, ability in abilities.items() if night or state.rules.opening_night else ():
        for seat in sorted(state.alive) if ability.expected and ability.phase == "night" else ():
            left, (team, pack) = uses_left(state, seat, use, night), faction(state, seat)
            if not state.can(seat, ability) or (seat, night) in state.barred or left == 0:
                continue
            if ability.shared == "no" or (is_hostile(state, seat) and not in_pack(state, seat)):
                groups[use, seat] = {seat}
            elif in_pack(state, seat) and pack in (turn or [pack]):
                groups.setdefault(
                    (use, (team, pack if turn and ability.shared == "each-pack" else "")), set()
                ).add(seat)

    def sent(use: str, seats: set[str]) -> bool:
        alike = (
            o
            for o in orders
            if o.use == use or (o.on and abilities[o.use].shared == abilities[use].shared != "no")
        )
        passed = (seat for seat in none_came & state.roles.keys() if state.can(seat, abilities[use]))
        senders = {*passed, *(order.by for order in alike)}
        return use in none_came or any(crew(state, by, abilities[use]) & seats for by in senders)

    return [(use, seats) for (use, _), seats in groups.items() if not sent(use, seats)]


def owed_orders(state: State, night: int, owed: list[tuple[str, set[str]]]) -> tuple[Owed, ...]:
    found = ((use, state.roster.named(seats, state.post)) for use, seats in owed)
    path = ("night", night, "no_order")
    return tuple(Owed(use, names, Edit("add", path, names[0] if names else use)) for use, names in found)


def join(state: State, order: Order) -> str | None:
    """Put a helper in the target's pack, or return why he can't join it."""
    host, own = str(order.on), _attached(state, order.by)
    team, pack = faction(state, host)
    if state.knows_roles and not is_threat(state, host):
        return f"{state.name(host)} has no pack to join"
    if own != pack and (team, own) in living_factions(state):
        return f"{state.name(order.by)}'s own pack is still in the game"
    state.packs[order.by] = pack
    return None


def recruit(state: State, seat: str, role: str, by: str) -> bool:
    """Give the player a new role. Returns whether that has put him in the recruiter's pack."""
    state.take_role(seat, role)
    joins = is_threat(state, seat) and team_of(state, seat) == team_of(state, by)
    if joins:
        state.packs[seat] = state.packs.get(by, "")
    return joins


def sides(state: State) -> list[str]:
    return [name for name, team in state.rules.teams.items() if team.wins in ("purge", "parity")]


def side_named(state: State, order: Order) -> str | None:
    words = {
        state.rules.spellings.get(word, word).rstrip("s")
        for word in re.findall(r"[\w-]+", str(order.on).lower())
    }
    return next((team for team in sides(state) if team.rstrip("s") in words), None)


def _attached(state: State, helper: str) -> str | None:
    return state.packs.get(helper, None if state.game.packs else "")
