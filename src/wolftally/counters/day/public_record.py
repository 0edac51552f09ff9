"""Where the players' picture of the game must differ from the truth, so that it gives no secret away."""

from msgspec.structs import replace

from ...data.results.tally import Tally
from .count import Count
from .public_day import PublicDay
from .views import plain_lynch


class PublicRecord:
    """Tracks, from day to day, the deaths and missed votes that the players must not yet see."""

    def __init__(self) -> None:
        self._secretly_dead: set[str] = set()  # killed only by a secret, on a day that still needs a ruling
        self._secretly_alive: set[str] = set()  # saved only by a secret, on such a day
        # By player's name: the missed votes that the players see, less the true number. A secret vote or a
        # secret ban makes the two differ.
        self._miss_offsets: dict[str, int] = {}

    def masked(self, public: PublicDay) -> PublicDay:
        """Return the day as the players know it. A death or revival that the GM has told is no secret."""
        self._secretly_dead -= set(public.facts.dead)
        self._secretly_alive -= set(public.facts.revived)
        if not (self._secretly_dead or self._secretly_alive or self._miss_offsets):
            return public
        seen = {seat: n for seat in public.alive | {*public.missed} if (n := self._seen_misses(public, seat))}
        return replace(public, alive=(public.alive | self._secretly_dead) - self._secretly_alive, missed=seen)

    def _seen_misses(self, public: PublicDay, seat: str) -> int:
        return max(0, public.missed.get(seat, 0) + self._miss_offsets.get(public.name(seat), 0))

    def hides(self, seat: str | None) -> bool:
        """Whether the player is dead, but the other players must not know it yet."""
        return seat in self._secretly_dead

    def close(self, count: Count, cast: Tally) -> None:
        """Note what a closed day hides from the players. `cast` shows its votes as they were cast."""
        outcome, public = count.outcome, count.today.public
        if public.rules.final_totals == "cast":
            true = {public.name(seat): misses for seat, misses in outcome.missed.items()}
            offsets = {name: cast.missed.get(name, 0) - true.get(name, 0) for name in {*true, *cast.missed}}
            self._miss_offsets = {name: offset for name, offset in offsets.items() if offset}
        if count.status == "needs-ruling":
            shown = plain_lynch(count, cast)
            self._secretly_dead |= (outcome.lynched | outcome.also_dead) - shown
            self._secretly_alive |= shown - outcome.lynched
