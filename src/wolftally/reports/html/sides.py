"""Who was on which side on each day, for a report that may tell."""

from msgspec import Struct

from ...counters.replay import Replay


class Side(Struct, frozen=True):
    number: int  # from 0, which is the village's; it picks the colour and the shape
    title: str


def sides_by_day(replay: Replay) -> dict[int, dict[str, Side]]:
    """Each seat's side, which can change in the night. Empty unless the roles give two sides or more."""
    rules = replay.rules
    if not (replay.game.roles and replay.days):
        return {}
    teams = replay.teams_by_day()
    present = {team for seats in teams.values() for team in seats.values()}
    ordered = sorted(filter(present.__contains__, rules.teams), key=lambda t: rules.teams[t].wins != "purge")
    sides = {team: Side(number, rules.team_title(team)) for number, team in enumerate(ordered)}
    if len(sides) < 2:
        return {}
    return {
        day: {seat: sides[team] for seat, team in seats.items() if team in sides}
        for day, seats in teams.items()
    }
