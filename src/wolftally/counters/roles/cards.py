"""What a player is told of their own role, and what everyone is told of it when the player dies."""

from collections.abc import Collection, Iterator

from msgspec import Struct

from ...data.book import TRAIT, Ability, Role
from ..state import State
from . import teams
from .setup import bond_of, pairs


class Card(Struct, frozen=True):
    """All that one player may know of the set-up, and nothing else."""

    roles: dict[str, str]  # each title, with its description
    goal: str
    pack: str
    knows: dict[str, str]  # other seats, and what the player knows each to be
    orders: dict[str, str]  # each order that the player's roles give, with its limits
    modifiers: list[tuple[str, str]]  # each modifier's title, with what it means
    name: str  # all the titles as one name, such as "Mafia 1-shot Roleblocker"


def card(state: State, seat: str) -> Card:
    rules = state.rules
    visible = [name for name in state.roles[seat] if not rules.roles[name].hidden]
    if seat not in state.masters:  # an apprentice learns their true role on getting a master
        visible = [rules.roles[name].told_as or name for name in visible]
    told = rules.with_implied_roles(visible)
    return Card(
        roles={_title(state, seat, name): role.description for name, role in told.items()},
        modifiers=list(_explained_modifiers(state, seat, told.keys())),
        name=" ".join(rules.titles_with_modifiers(told, state.modifiers.get(seat, ()))),
        goal=_goal(state, seat, told.values()),
        pack=state.packs.get(seat, "") if teams.is_hostile(state, seat) else "",
        knows=dict(_known_players(state, seat, [name for role in told.values() for name in role.knows])),
        orders={use: limits(a) for use, a in rules.abilities.items() if told.keys() & {*a.roles}},
    )


def _title(state: State, seat: str, role: str) -> str:
    on_it = (each for each in state.modifiers.get(seat, ()) if each.on == role)
    return state.rules.titles_with_modifiers([role], on_it)[0]


def _explained_modifiers(state: State, seat: str, told: Collection[str]) -> Iterator[tuple[str, str]]:
    """Yield the title and meaning of each modifier, unless it is on a role that the player is not told of."""
    rules = state.rules
    town = rules.team_title(rules.roles[rules.default_role].team) if rules.teams else "the town"
    for each in state.modifiers.get(seat, ()):
        if each.on in rules.roles and each.on not in told:
            continue
        power = rules.role_title(each.on) if each.on in rules.roles else each.on.capitalize()
        subject = f"Your {power} power" if power else "Each of your powers"
        yield each.title, each.explained(subject, town)


def _goal(state: State, seat: str, told: Collection[Role]) -> str:
    """Return the goal of the team that the player wins with, judging by the roles that they are told of."""
    rules = state.rules
    backed = [role.wins_with for role in told if role.wins_with] + [role.team for role in told if role.team]
    team = max(backed, key=lambda name: name != rules.roles[rules.default_role].team, default="")
    if not team or any(role.bond == "fate" for role in told):
        return ""
    return rules.teams[state.sides.get(seat, team)].goal


def limits(ability: Ability) -> str:
    """Return in words when an ability works and how often, under the house's settings."""
    parts = ["by day or night" if ability.any_time else f"by {ability.phase}"]
    if ability.when == "after-lynch":
        parts.append("with no order")
    if ability.uses is not None:
        parts.append("once a game" if ability.uses == 1 else f"{ability.uses} times a game")
    if ability.chance < 1:
        grows = " more each night" if "witness" in ability.effect else ""
        parts.append(f"a chance of {ability.chance:.0%}{grows}")
    if not ability.twice_running:
        parts.append("not twice running")
    if not ability.same_target_twice_running:
        parts.append("not on the same player twice running")
    return ", ".join(parts)


def titles(state: State, seat: str) -> tuple[str, ...]:
    """Return the titles of all the roles that the player has now, for the GM and for the end of the game."""
    return tuple(state.rules.titles_with_modifiers(state.held(seat), state.modifiers.get(seat, ())))


def revealed(state: State, seat: str) -> list[str]:
    """Return the titles that the book makes public when this player dies."""
    rules, team = state.rules, teams.team_of(state, seat)
    if not state.knows_roles or rules.reveal == "nothing":
        return []
    if rules.reveal == "team":
        return [rules.team_title(team)] if team else []
    if rules.reveal == "all":
        return list(titles(state, seat))
    return [rules.role_title(name) for name, role in state.held(seat).items() if role.kind != TRAIT]


def _known_players(state: State, seat: str, known_roles: list[str]) -> Iterator[tuple[str, str]]:
    """Yield each seat that the player knows about, with what they know that seat to be."""
    pack = teams.members(state, teams.faction(state, seat)) if teams.is_hostile(state, seat) else None
    for role in known_roles:
        for other in sorted(state.holders(role) - {seat}):
            # Members of one hostile team know each other only within a pack.
            is_teammate = teams.team_of(state, other) == teams.team_of(state, seat)
            if pack is None or not is_teammate or {seat, other} <= pack:
                yield other, state.rules.role_title(role)
    if lover := pairs(state).get(seat):
        yield lover, "your lover"
    for apprentice, (master, _) in state.masters.items():
        if seat == apprentice:
            yield master, "your master"
        elif seat == master:
            yield apprentice, "your apprentice"
    for bound, other in state.game.bonds.items():
        kind = bond_of(state, bound)
        if seat == bound and kind in ("fate", "contact"):
            yield other, "the one whose fate you share" if kind == "fate" else "your contact"
        elif seat == other and kind == "contact":
            yield bound, state.rules.role_title(state.calling(bound))
