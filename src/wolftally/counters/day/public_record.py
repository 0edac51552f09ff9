"""Where the players' picture of the game must differ from the truth, so that it gives no secret away."""

from msgspec.structs import replace

from ...data.results.tally import Tally
from .count import Count
from .public_day import PublicDay
from .views import plain_lynch


class PublicRecord:
    def __init__(self) -> None:
        self._spared: set[str] = set()  # dead only by a secret, on a day that still needs a ruling
        self._doomed: set[str] = set()  # alive only by one
        self._missed: dict[str, int] = {}  # by name: how far a secret vote or ban puts the seen misses out

    def masked(self, public: PublicDay) -> PublicDay:
        """The day as the players know it. What the GM has said since then is known to all."""
        self._spared -= set(public.facts.dead)
        self._doomed -= set(public.facts.revived)
        if not (self._spared or self._doomed or self._missed):
            return public
        seen = {seat: n for seat in public.alive | {*public.missed} if (n := self._seen_misses(public, seat))}
        return replace(public, alive=(public.alive | self._spared) - self._doomed, missed=seen)

    def _seen_misses(self, public: PublicDay, seat: str) -> int:
        return max(0, public.missed.get(seat, 0) + self._missed.get(public.name(seat), 0))

    def hides(self, seat: str | None) -> bool:
        return seat in self._spared

    def close(self, count: Count, cast: Tally) -> None:
        """Take in a closed day. `cast` shows its votes as they were cast."""
        outcome, public = count.outcome, count.today.public
        if public.rules.final_totals == "cast":
            true = {public.name(seat): misses for seat, misses in outcome.missed.items()}
            errors = {name: cast.missed.get(name, 0) - true.get(name, 0) for name in {*true, *cast.missed}}
            self._missed = {name: error for name, error in errors.items() if error}
        if count.status == "needs-ruling":
            shown = plain_lynch(count, cast)
            self._spared |= (outcome.lynched | outcome.also_dead) - shown
            self._doomed |= shown - outcome.lynched
