"""Works out who was on which side on each day, for a report that may show the roles."""

from msgspec import Struct

from ...counters.replay import Replay


class Side(Struct, frozen=True):
    number: int  # picks the side's colour and shape; the village is 0
    title: str


def sides_by_day(replay: Replay) -> dict[int, dict[str, Side]]:
    """Return each seat's side on each day, since a side can change in the night.

    The result is empty unless the roles give two sides or more.
    """
    rules = replay.rules
    if not (replay.game.roles and replay.days):
        return {}
    teams = replay.teams_by_day()
    present = {team for seats in teams.values() for team in seats.values()}
    ordered = [team for team in rules.teams if team in present]
    ordered.sort(key=lambda team: rules.teams[team].wins != "purge")  # the village first
    sides = {team: Side(number, rules.team_title(team)) for number, team in enumerate(ordered)}
    if len(sides) < 2:
        return {}
    return {
        day: {seat: sides[team] for seat, team in seats.items() if team in sides}
        for day, seats in teams.items()
    }
