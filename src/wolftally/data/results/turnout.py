"""Each living player's part in each day, as the report's grid and the archive hold it."""

from collections.abc import Iterable, Iterator
from typing import Literal

from msgspec import Struct

from ..roster import Roster
from .tally import Attempt, Tally, Vote

Stance = Literal["voted", "missed", "absent", "silenced", "not-voting"]
Exit = Literal["lynched", "autolynched", "also-dead"]
Undone = Literal["unvoted", "lapsed", "void"]


class DayTurnout(Struct, frozen=True):
    """What one living player did on one day, and whether they left the game at its close."""

    day: int
    seat: str
    player: str
    stance: Stance
    target: str | None
    vote: Vote | None
    exit: Exit | None
    undone: Undone | None  # what became of the vote of a player who voted, but has none standing


def turnout(roster: Roster, tallies: Iterable[Tally]) -> Iterator[DayTurnout]:
    missed_before: dict[str, int] = {}
    for tally in tallies:
        votes = {vote.voter: (wagon.target, vote) for wagon in tally.wagons for vote in wagon.votes}
        undone = _undone_votes(tally)
        for player in tally.living:
            target, vote = votes.get(player, (None, None))
            stance = "voted" if vote else _why_no_vote(player, tally, missed_before)
            seat = roster.seat_named(player, tally.through_post) or player
            undone_as = None if vote or stance == "silenced" else undone.get(player)
            yield DayTurnout(tally.day, seat, player, stance, target, vote, _exit(player, tally), undone_as)
        missed_before = tally.missed


def counted(attempt: Attempt) -> bool:
    """Whether the attempt was accepted as a vote or an unvote, whatever came after it."""
    return attempt.fate in ("standing", "replaced", "unvote", "lapsed")


def _undone_votes(tally: Tally) -> dict[str | None, Undone]:
    """Return what became of each player's last vote, supposing that it no longer stands."""
    undone: dict[str | None, Undone] = {}
    for attempt in tally.attempts:
        if attempt.verb == "vote" and counted(attempt):
            undone[attempt.player] = "lapsed" if attempt.fate == "lapsed" else "unvoted"
        elif attempt.verb == "vote" and attempt.fate != "ignored":
            undone[attempt.player] = "void"
    return undone


def _why_no_vote(player: str, tally: Tally, missed_before: dict[str, int]) -> Stance:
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
