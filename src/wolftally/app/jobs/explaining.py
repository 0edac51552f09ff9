"""Picks out what `explain` was asked about: a day, a player or a post."""

from collections.abc import Sequence

from msgspec.structs import replace

from ...counters.replay import Replay
from ...data.gamefile.keys import Key
from ...data.results.tally import Tally
from ...data.roster import NOT_YET
from ...errors import WolftallyError


def tallies_to_explain(
    replay: Replay, day: int | None, player: str | None, post: int | None, gm: bool
) -> list[Tally]:
    """Return the tallies to explain, cut down to the player or the post if one is given."""
    if post is not None:
        day = _day_of(replay, post)
    wants_every_day = player and day is None and replay.days
    tallies = replay.tallies(gm=gm) if wants_every_day else [replay.tally(day, gm=gm)]
    if player:
        names = replay.roster.seats[_seat_of(replay, player)]
        tallies = [_about_player(tally, names) for tally in tallies]
    return tallies if post is None else [_about_post(tally, post) for tally in tallies]


def _seat_of(replay: Replay, typed: str) -> str:
    """Return the seat that a typed name means. The name may be shortened, as in a vote."""
    seats = replay.roster.seats.keys()
    fits = seats & set(replay.names.match(typed, seats, replay.thread.posts[-1].number).seats)
    return fits.pop() if len(fits) == 1 else replay.roster.find(typed, Key("--player"), NOT_YET)


def _day_of(replay: Replay, number: int) -> int:
    if (day := replay.day_of(number)) is not None and any(p.number == number for p in replay.thread.posts):
        return day
    raise WolftallyError(f"Post {number} is not in the thread, or comes before the first day opens.")


def _about_player(tally: Tally, names: Sequence[str]) -> Tally:
    """Return the tally with only the votes, flags and wagons that involve a seat, known by any of `names`."""
    attempts = tuple(a for a in tally.attempts if a.player in names or a.target in names)
    posts = {attempt.post for attempt in attempts}
    return replace(
        tally,
        attempts=attempts,
        flags=tuple(flag for flag in tally.flags if flag.player in names or flag.post in posts),
        wagons=tuple(w for w in tally.wagons if w.target in names or any(v.voter in names for v in w.votes)),
    )


def _about_post(tally: Tally, post: int) -> Tally:
    return replace(
        tally,
        attempts=tuple(attempt for attempt in tally.attempts if attempt.post == post),
        flags=tuple(flag for flag in tally.flags if flag.post == post),
        wagons=tuple(wagon for wagon in tally.wagons if any(vote.post == post for vote in wagon.votes)),
    )
