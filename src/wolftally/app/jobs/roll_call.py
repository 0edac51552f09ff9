"""Whom the GM has heard from in one cycle: a line for each team's kill, and for each player with a power."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from ...data.results.status import GivenOrder, Seat, Sheet, StandingOrder, UsableOrder
from ...data.ruleset import RuleSet

Heard = Literal["sent", "refused", "standing", "passed", "waiting", "optional"]


class RollLine(Struct, frozen=True, kw_only=True):
    """One player's own orders, or the one order that a team gives together."""

    title: str  # the player's name, or the team's
    about: str  # the player's roles, or the team's members
    senders: tuple[str, ...]  # the players who may give the orders
    usable: tuple[UsableOrder, ...]
    given: tuple[GivenOrder, ...]
    standing: tuple[StandingOrder, ...]
    is_awaited: bool  # one of the night's orders is still to come
    is_owed: bool  # the update waits for that order

    @property
    def night_uses(self) -> list[str]:
        return [each.use for each in self.usable if each.phase == "night"]

    @property
    def heard(self) -> Heard:
        if any(not given.stands for given in self.given) and not any(given.stands for given in self.given):
            return "refused"
        by_night = any(given.stands and given.phase == "night" for given in self.given)
        if self.is_owed:
            return "waiting"
        if by_night:
            return "sent"
        if any(each.acts for each in self.standing):
            return "standing"
        if any(each.passes for each in self.usable if each.phase == "night"):
            return "passed"
        if self.is_awaited:
            return "waiting"
        return "sent" if self.given else "optional"


def roll_call(sheet: Sheet, rules: RuleSet) -> list[RollLine]:
    """Return the teams' lines, and then the players' by name.

    A line keeps its place when its order comes in, or the GM's next click would land on another line. Orders
    that anyone may give have no lines, as they would fill a page.
    """
    if not sheet.knows_roles:
        return []
    teams = {(each.use, each.team): each for seat in sheet.seats for each in seat.usable if each.team}
    team_lines = [_team_line(sheet, usable) for usable in teams.values()]
    seats = sorted(sheet.seats, key=lambda seat: seat.player.casefold())
    own_lines = (_own_line(sheet, seat, rules, _team_uses(seat, team_lines)) for seat in seats)
    return [*team_lines, *(line for line in own_lines if line.usable or line.given or line.standing)]


def awaited_in(sheet: Sheet, lines: list[RollLine]) -> list[str]:
    """Return the players and teams whose orders are still to come, or may be sent again."""
    dead = {seat.player for seat in sheet.seats if not seat.alive}
    return [
        line.title
        for line in lines
        if line.heard == "waiting" or (line.heard == "refused" and not dead.issuperset(line.senders))
    ]


def _team_uses(seat: Seat, team_lines: list[RollLine]) -> set[str]:
    return {line.usable[0].use for line in team_lines if seat.player in line.usable[0].team}


def _team_line(sheet: Sheet, usable: UsableOrder) -> RollLine:
    members = [seat for seat in sheet.seats if seat.player in usable.team]
    options = {seat.player: each for seat in members for each in seat.usable if each.use == usable.use}
    senders = [seat.player for seat in members if seat.alive and seat.player in options] or list(options)
    targets = [name for name in usable.targets if all(name in options[each].targets for each in senders)]
    owed = any(each.use == usable.use and set(each.players) & set(usable.team) for each in sheet.owed)
    return RollLine(
        title=members[0].pack or members[0].side,
        about=", ".join(senders),
        senders=tuple(senders),
        usable=(replace(usable, targets=tuple(targets)),),
        given=tuple(each for seat in members for each in seat.given if each.order.use == usable.use),
        standing=tuple(each for seat in members for each in seat.standing if each.order.use == usable.use),
        is_awaited=owed,
        is_owed=owed,
    )


def _own_line(sheet: Sheet, seat: Seat, rules: RuleSet, team_uses: set[str]) -> RollLine:
    usable = tuple(_own_powers(sheet, seat, rules, team_uses))
    uses = {each.use for each in usable}
    return RollLine(
        title=seat.player,
        about=", ".join(seat.roles),
        senders=(seat.player,),
        usable=usable,
        given=tuple(each for each in seat.given if each.order.use not in team_uses),
        standing=tuple(each for each in seat.standing if each.order.use not in team_uses),
        is_awaited=bool(uses.intersection(seat.to_come)) and bool(sheet.cycle or rules.opening_night),
        is_owed=any(each.use in uses and seat.player in each.players for each in sheet.owed),
    )


def _own_powers(sheet: Sheet, seat: Seat, rules: RuleSet, team_uses: set[str]) -> Iterator[UsableOrder]:
    """Yield the orders that the player's roles give. One that works by day and by night is yielded once."""
    phase_now = "day" if sheet.day_open else "night"
    for usable in seat.usable:
        ability = rules.abilities[usable.use]
        if (
            ability.roles
            and usable.use not in team_uses
            and (not ability.any_time or usable.phase == phase_now)
        ):
            yield usable
