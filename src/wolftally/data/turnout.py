"""Each living player's part in each day, as the report's grid and the archive hold it."""

from collections.abc import Iterable, Iterator
from typing import Literal

from msgspec import Struct

from .roster import Roster
from .tally import Tally, Vote

Stance = Literal["voted", "missed", "absent", "silenced", "not-voting"]
Exit = Literal["lynched", "autolynched", "also-dead"]


class Part(Struct, frozen=True):
    day: int
    seat: str
    player: str
    stance: Stance
    target: str | None
    vote: Vote | None
    exit: Exit | None


def turnout(roster: Roster, tallies: Iterable[Tally]) -> Iterator[Part]:
    missed_before: dict[str, int] = {}
    for tally in tallies:
        votes = {vote.voter: (wagon.target, vote) for wagon in tally.wagons for vote in wagon.votes}
        for player in tally.living:
            target, vote = votes.get(player, (None, None))
            stance = "voted" if vote else _why_not(player, tally, missed_before)
            seat = roster.seat_named(player, tally.through_post) or player
            yield Part(tally.day, seat, player, stance, target, vote, _exit(player, tally))
        missed_before = tally.missed


def _why_not(player: str, tally: Tally, missed_before: dict[str, int]) -> Stance:
    if tally.missed.get(player, 0) > missed_before.get(player, 0):
        return "missed"
    if player in tally.silenced:
        return "silenced"
    return "absent" if player in tally.absent else "not-voting"


def _exit(player: str, tally: Tally) -> Exit | None:
    if player in tally.lynched:
        return "lynched"
    if player in tally.autolynched:
        return "autolynched"
    return "also-dead" if player in tally.also_dead else None
