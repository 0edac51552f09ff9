"""Resolves nights over the state that the days share."""

from functools import partial
from importlib import import_module

from ...data.night import Night
from ..draws import NoSeedError
from ..orders import admit
from ..state import State
from .book import Book, Victory
from .tonight import Tonight

# Imported on demand, so that a count pays for one book at most.
_BOOKS = {
    "none": ("night.book", "Book"),
    "akallabeth": ("books.akallabeth.book", "Akallabeth"),
    "winter-king": ("books.winter_king.book", "WinterKing"),
    "negoksa": ("books.negoksa.book", "Negoksa"),
    "tf2": ("books.tf2.book", "TeamFortress"),
}


class Nights:
    def __init__(self, state: State) -> None:
        module, name = _BOOKS[state.rules.night]
        self.state = state
        self.book: Book = getattr(import_module(f"..{module}", __package__), name)(state)

    def resolve(self, number: int, *, report: bool) -> Night:
        """Play night `number` into the state. Without `report`, only the flags are wanted."""
        tonight = Tonight(self.state, number, report)
        tonight.step("Nightfall")
        won = self.book.victory() if report and number else None
        if won:
            tonight.note(f"The game was won before this night, by {won.side}.")
        try:
            self._play(tonight)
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

    def _play(self, tonight: Tonight) -> None:
        book = self.book
        book.nightfall(tonight)
        objection = partial(book.objection, tonight)
        tonight.orders, flags = admit(self.state, book.gather(tonight), "night", tonight.number, objection)
        tonight.flags += flags
        book.play(tonight)

    def _report(self, tonight: Tonight, won: Victory | None) -> Night:
        dead = tonight.named(tonight.dead)
        # The dead are all announced alike, so that the words betray no cause.
        deaths = [self.book.fallen.format(name) for name in dead] or [self.book.quiet]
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
