"""What a player is told of his own role, and what everyone is told of it when he dies."""

from collections.abc import Iterator

from msgspec import Struct

from ...data.book import TRAIT, Ability
from ..state import State
from . import teams
from .setup import bond_of


class Card(Struct, frozen=True):
    """All that one player may know of the set-up, and nothing else."""

    roles: dict[str, str]  # each title, with its description
    goal: str
    pack: str
    knows: dict[str, str]  # other seats, and what he knows each to be
    orders: dict[str, str]  # each order that his roles give, with its limits


def card(state: State, seat: str) -> Card:
    rules = state.rules
    own = (name for name in state.roles[seat] if not rules.roles[name].hidden)
    # An apprentice learns what she is when she gets a master.
    told = rules.widened(name if seat in state.masters else rules.roles[name].told_as or name for name in own)
    backs = [r.wins_with for r in told.values() if r.wins_with] + [r.team for r in told.values() if r.team]
    own_fate = all(role.bond != "fate" for role in told.values())
    team = max(backs, key=lambda name: name != rules.roles[rules.default_role].team, default="")
    return Card(
        roles={rules.role_title(name): role.description for name, role in told.items()},
        goal=rules.teams[state.sides.get(seat, team)].goal if team and own_fate else "",
        pack=state.packs.get(seat, "") if teams.is_hostile(state, seat) else "",
        knows=dict(_known(state, seat, [name for role in told.values() for name in role.knows])),
        orders={use: limits(a) for use, a in rules.abilities.items() if told.keys() & {*a.roles}},
    )


def limits(ability: Ability) -> str:
    """When an ability works and how often, as the house has set it."""
    times = {None: "", 1: "once a game"}.get(ability.uses, f"{ability.uses} times a game")
    grows = " more each night" * ("witness" in ability.effect)
    parts = (
        "by day or night" if ability.any_time else f"by {ability.phase}",
        "with no order" * (ability.when == "after-lynch"),
        times,
        f"a chance of {ability.chance:.0%}{grows}" * (ability.chance < 1),
        "not twice running" * (not ability.twice_running),
        "not on the same player twice running" * (not ability.same_target_twice_running),
    )
    return ", ".join(filter(None, parts))


def titles(state: State, seat: str) -> tuple[str, ...]:
    """All that the player is now, for the GM and for the end of the game."""
    return tuple(map(state.rules.role_title, state.held(seat)))


def revealed(state: State, seat: str) -> list[str]:
    """The titles that the book makes public when this player dies."""
    rules, team = state.rules, teams.team_of(state, seat)
    if not state.knows_roles or rules.reveal == "nothing":
        return []
    if rules.reveal == "team":
        return [rules.team_title(team)] if team else []
    held = state.held(seat).items()
    return [rules.role_title(name) for name, role in held if rules.reveal == "all" or role.kind != TRAIT]


def _known(state: State, seat: str, roles: list[str]) -> Iterator[tuple[str, str]]:
    pack = teams.members(state, teams.faction(state, seat)) if teams.is_hostile(state, seat) else None
    for role in roles:
        for other in sorted(state.holders(role) - {seat}):
            # Those of one hostile team know each other only within a pack.
            if (
                pack is None
                or {seat, other} <= pack
                or teams.team_of(state, other) != teams.team_of(state, seat)
            ):
                yield other, state.rules.role_title(role)
    for pupil, (master, _) in state.masters.items():
        if seat in (pupil, master):
            yield (master, "your master") if seat == pupil else (pupil, "your apprentice")
    for bound, other in state.game.bonds.items():
        kind = bond_of(state, bound)
        if seat == bound and kind in ("fate", "contact"):
            yield other, "the one whose fate you share" if kind == "fate" else "your contact"
        elif seat == other and kind == "contact":
            yield bound, state.rules.role_title(state.calling(bound))
