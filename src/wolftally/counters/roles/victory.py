"""Who has won, and how far each side is from winning."""

from msgspec import Struct

from ..state import State
from . import teams
from .setup import fate_bonds


class Victory(Struct, frozen=True):
    side: str
    seats: set[str]  # empty in a draw


class Contender(Struct, frozen=True):
    """A side that can still win."""

    side: str
    living: set[str]
    deaths_to_go: int  # the fewest deaths that would give it the game


def settle_victory(state: State) -> Victory | None:
    """Let the heirs and helpers who are due to change sides do so, and return who has then won, if anyone."""
    if not state.knows_roles:
        return None
    if _has_an_enemy(state):
        _change_sides(state)
    by_faction = _contenders_by_faction(state)
    winner = next((side for side, contender in by_faction.items() if not contender.deaths_to_go), None)
    for seat, fate in state.fates.items():
        if fate.cause == "lynch" and _wins_by(state, seat) == "lynched":
            return Victory(state.rules.team_title(teams.team_of(state, seat)), {seat})
    if _is_a_draw(state):
        return Victory("nobody", set())
    if winner is None:
        return None
    if outlasters := {seat for seat in state.alive - state.revived if _wins_by(state, seat) == "outlast"}:
        return Victory(state.rules.team_title(teams.team_of(state, min(outlasters))), outlasters)
    survivors = {seat for seat in state.alive if _wins_by(state, seat) == "survive"}
    return Victory(_title(state, winner), _winning_seats(state, winner) | survivors)


def _is_a_draw(state: State) -> bool:
    """Whether nobody is left, or only two rival killers, in a book that calls this a draw."""
    are_rivals = len(state.alive) == 2 and len(teams.living_factions(state)) == 2
    return state.rules.draws and (not state.alive or are_rivals)


def _winning_seats(state: State, winner: teams.Faction) -> set[str]:
    """Return everyone who shares the faction's win, whether as a member, as a backer or by a bond of fate."""
    team, _ = winner
    seats = {seat for seat in state.roles if _team_backed(state, seat) == team}
    if state.rules.teams[team].wins == "parity":  # the team's other packs have lost
        members = teams.members(state, winner)
        seats = {seat for seat in seats if seat in members or teams.team_of(state, seat) != team}
    bonds = fate_bonds(state)
    return {seat for seat in state.roles if _last_in_chain(bonds, seat) in seats}


def contenders(state: State) -> list[Contender]:
    return list(_contenders_by_faction(state).values())


def succeed(state: State) -> None:
    """Give each dead master's calling, and their other apprentices, to their first living apprentice."""
    for heir in list(state.masters):
        master, calling = state.masters[heir]
        if master not in state.alive and heir in state.alive and is_apprentice(state, heir):
            state.take_role(heir, calling)
            state.heirs[heir] = state.masters.pop(heir)
            fellows = [seat for seat, entry in state.masters.items() if entry == (master, calling)]
            state.masters |= dict.fromkeys(fellows, (heir, calling))


def is_apprentice(state: State, seat: str) -> bool:
    return any(role.bond == "master" for role in state.held(seat).values())


def _has_an_enemy(state: State) -> bool:
    """Whether anyone was dealt a role, other than a helper's, on a team that wins by parity."""
    rules = state.rules
    dealt = (role for held in state.game.roles.values() for role in rules.with_implied_roles(held).values())
    return any(role.team and rules.teams[role.team].wins == "parity" and not role.helper for role in dealt)


def _change_sides(state: State) -> None:
    """An heir, or a helper who joined by day, has changed sides by the time that the day is judged."""
    succeed(state)
    for order in state.today:
        if "join" in state.rules.abilities[order.use].effect:
            teams.join(state, order)


def _contenders_by_faction(state: State) -> dict[teams.Faction, Contender]:
    """Return the sides that can still win, or none if no enemy was dealt."""
    if not _has_an_enemy(state):
        return {}
    rules = state.rules
    threats = {seat for seat in state.alive if teams.is_threat(state, seat)}
    peaceful = {seat for seat in state.alive if not teams.is_hostile(state, seat)}
    found: dict[teams.Faction, Contender] = {}
    for team in rules.teams:
        if rules.teams[team].wins == "purge":
            living = {seat for seat in peaceful if teams.team_of(state, seat) == team}
            found[team, ""] = Contender(rules.team_title(team), living, len(threats))
    for side in sorted(teams.living_factions(state)):
        living = teams.members(state, side) & state.alive
        rivals, short_of_parity = threats - living, max(0, len(peaceful) - len(living))
        found[side] = Contender(_title(state, side), living, len(rivals) + short_of_parity)
    return found


def _title(state: State, side: teams.Faction) -> str:
    team, pack = side
    if not pack or state.rules.teams[team].alone:
        return state.rules.team_title(team)
    return pack if "pack" in pack.lower().split() else f"the pack {pack}"


def _wins_by(state: State, seat: str) -> str:
    team = state.rules.teams.get(teams.team_of(state, seat))
    return team.wins if team else ""


def _team_backed(state: State, seat: str) -> str:
    """Return the team whose win the player shares, which need not be their own team."""
    stated = next((role.wins_with for role in state.held(seat).values() if role.wins_with), "")
    return state.sides.get(seat) or stated or teams.team_of(state, seat)


def _last_in_chain(bonds: dict[str, str], seat: str) -> str:
    """Follow bonds of fate from the seat, and return the seat where they end or begin to repeat."""
    seen = set()
    while seat in bonds and seat not in seen:
        seen.add(seat)
        seat = bonds[seat]
    return seat
