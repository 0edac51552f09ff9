"""Who has won, and how far each side is from winning."""

from msgspec import Struct

from ..state import State
from . import teams
from .setup import fate_bonds


class Victory(Struct, frozen=True):
    side: str
    seats: set[str]


class Contender(Struct, frozen=True):
    """A side that can still win."""

    side: str
    living: set[str]
    deaths_to_go: int  # the fewest deaths that would give it the game


def judge_victory(state: State) -> Victory | None:
    """Return who has won, if anyone has. Heirs and helpers who are due to change sides do so first."""
    if not state.knows_roles:
        return None
    won = next((side for side, race in _races(state).items() if not race.deaths_to_go), None)
    for seat, fate in state.fates.items():
        if fate.cause == "lynch" and _wins_by(state, seat) == "lynched":
            return Victory(state.rules.team_title(teams.team_of(state, seat)), {seat})
    if won is None:
        return None
    if last := {seat for seat in state.alive - state.revived if _wins_by(state, seat) == "outlast"}:
        return Victory(state.rules.team_title(teams.team_of(state, min(last))), last)
    team = won[0]
    own = teams.members(state, won) if state.rules.teams[team].wins == "parity" else state.roles.keys()
    side = {
        s for s in state.roles if _backs(state, s) == team and (s in own or teams.team_of(state, s) != team)
    }
    bonds = fate_bonds(state)
    return Victory(_title(state, won), {seat for seat in state.roles if _end_of(bonds, seat) in side})


def contenders(state: State) -> list[Contender]:
    return list(_races(state).values())


def succeed(state: State) -> None:
    """Each dead master's first apprentice takes his calling, and his other apprentices."""
    for heir in list(state.masters):
        master = seat, calling = state.masters[heir]
        if seat not in state.alive and heir in state.alive and is_apprentice(state, heir):
            state.take_role(heir, calling)
            state.heirs[heir] = state.masters.pop(heir)
            state.masters = {s: (heir, calling) if m == master else m for s, m in state.masters.items()}


def is_apprentice(state: State, seat: str) -> bool:
    return any(role.bond == "master" for role in state.held(seat).values())


def _races(state: State) -> dict[teams.Faction, Contender]:
    rules = state.rules
    dealt = (role for held in state.game.roles.values() for role in rules.widened(held).values())
    if not any(role.team and rules.teams[role.team].wins == "parity" and not role.helper for role in dealt):
        return {}
    # An heir, or a helper who joined by day, has changed sides by the time that the day is judged.
    succeed(state)
    for order in state.today:
        if "join" in rules.abilities[order.use].effect:
            teams.join(state, order)
    threats = {seat for seat in state.alive if teams.is_threat(state, seat)}
    rest = {seat for seat in state.alive if not teams.is_hostile(state, seat)}
    found = {
        (team, ""): Contender(
            rules.team_title(team), {s for s in rest if teams.team_of(state, s) == team}, len(threats)
        )
        for team in rules.teams
        if rules.teams[team].wins == "purge"
    }
    for side in sorted(teams.living_factions(state)):
        living = teams.members(state, side) & state.alive
        found[side] = Contender(
            _title(state, side), living, len(threats - living) + max(0, len(rest) - len(living))
        )
    return found


def _title(state: State, side: teams.Faction) -> str:
    team, pack = side
    if not pack or state.rules.teams[team].alone:
        return state.rules.team_title(team)
    return pack if "pack" in pack.lower().split() else f"the pack {pack}"


def _wins_by(state: State, seat: str) -> str:
    team = state.rules.teams.get(teams.team_of(state, seat))
    return team.wins if team else ""


def _backs(state: State, seat: str) -> str:
    """The team whose win is this player's."""
    stated = next((role.wins_with for role in state.held(seat).values() if role.wins_with), "")
    return state.sides.get(seat) or stated or teams.team_of(state, seat)


def _end_of(bonds: dict[str, str], seat: str) -> str:
    seen = set()
    while seat in bonds and seat not in seen:
        seen.add(seat)
        seat = bonds[seat]
    return seat
