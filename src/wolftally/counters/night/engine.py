"""Resolves a night by its rule book, and reports the result."""

from functools import partial

from ...data.night import Night
from ..book import Victory
from ..books.index import night_book
from ..draws import NoSeedError
from ..orders import admit
from ..state import State
from .tonight import Tonight


class Nights:
    def __init__(self, state: State) -> None:
        self.state, self.book = state, night_book(state)

    def resolve(self, number: int, *, report: bool) -> Night:
        """Play night `number` into the state. Without `report`, only the flags are wanted."""
        tonight = Tonight(self.state, number, report)
        tonight.step("Nightfall")
        won = self.book.victory() if report and number else None
        if won:
            tonight.note(f"The game was won before this night, by {won.side}.")
        try:
            self.book.nightfall(tonight)
            given, objection = self.book.gather(tonight), partial(self.book.objection, tonight)
            tonight.orders, refusals = admit(self.state, given, "night", number, objection)
            tonight.flags += refusals
            self.book.play(tonight)
        except NoSeedError as error:
            if not report:
                raise
            raise NoSeedError(f"{error} The draw is in night {number}, at: {tonight.current_step}.") from None
        if not report:
            return Night(night=number, flags=tuple(tonight.flags))
        return self._report(tonight, won or self.book.victory())

    def winners(self) -> tuple[str, ...]:
        won = self.book.victory()
        return self.state.roster.named(won.seats, self.state.post) if won else ()

    def _report(self, tonight: Tonight, won: Victory | None) -> Night:
        dead = tonight.named(tonight.dead)
        # The dead are all announced alike, so that the wording gives no cause away.
        deaths = [self.book.death_notice.format(name) for name in dead] or [self.book.no_death_notice]
        return Night(
            night=tonight.number,
            dead=dead,
            silenced=tonight.named(tonight.silenced & self.state.alive),
            turned=tonight.named(tonight.turned),
            revived=tonight.named(tonight.revived),
            learned=tonight.learned(),
            winners=tonight.named(won.seats) if won else (),
            winning_side=won.side if won else None,
            flags=tuple(tonight.flags),
            log=tonight.log(),
            announcement=(*deaths, *sorted(tonight.news)),
            messages=tonight.messages(),
        )
