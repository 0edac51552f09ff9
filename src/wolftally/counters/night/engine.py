"""Resolves a night by its rule book, and reports the result."""

from collections.abc import Iterable

from ...data.game import Order
from ...data.results.night import Night
from ...errors import Notice
from ..draws import NoSeedError
from ..orders.limits import fill_notice
from ..roles import setup
from ..roles.teams import owed_orders
from ..roles.victory import Victory, settle_victory
from ..state import Fate, State
from .tonight import Tonight, unordered_kill

STILL_OWED = "Still owed"  # the title of the log's section on expected orders that are missing
_REMOVED = "{on} is out of the game."
_IF_NONE_CAME = "If none came, list its sender in no_order under [night.{night}]."


def _follow_the_update(tonight: Tonight) -> None:
    """Kill the players whom the GM has announced as dead though no order killed them.

    Also warn of each player whom the rules would have killed, but who lived on in the thread.
    """
    state, announced = tonight.state, tonight.state.announced
    tonight.step("As announced")
    dead_in_game_file = state.game.facts(tonight.number + 1).dead if announced.is_posted else ()
    removed = (seat for seat in announced.removed if (tonight.number, seat) not in state.died_by_day)
    victims = {*announced.victims, *removed, *dead_in_game_file}
    for seat in sorted(state.alive.intersection(victims)):
        state.kill(seat, Fate("gm", "night", tonight.number))
        tonight.dead[seat] = unordered_kill(seat, "gm")
        tonight.note(f"{tonight.name(seat)} was out of the game by morning.")
    tonight.warnings += (
        f"By the rules and orders, {tonight.name(seat)} died ({cause}). What the players were told stands."
        for seat, (cause, sign) in state.survivors.items()
        if sign.post
    )


def death_notices(tonight: Tonight, dead: Iterable[str]) -> list[str]:
    """Return a public line for each of the night's dead. The wording never gives the cause away.

    The players know already of one whom the GM has removed, and must not take that for the night's kill.
    """
    state, usual = tonight.state, tonight.rules.death_notice
    return [
        fill_notice(state, _REMOVED if seat in state.announced.removed else usual, Order(seat, ""))
        for seat in sorted(dead, key=lambda seat: state.name(seat).casefold())
    ]


class Nights:
    """Plays a game's nights into its state. Creating this object checks and applies the set-up of roles."""

    def __init__(self, state: State) -> None:
        self.state = state
        self.warnings = setup.start(state)

    def resolve(self, number: int, *, report: bool) -> Night:
        """Play night `number` into the state. Without `report`, the result holds only the flags."""
        state = self.state
        if not (report or state.knows_roles or state.game.night or state.game.bonds or state.today):
            return Night(night=number)
        return self.play(number, report=report)[0]

    def play(self, number: int, *, report: bool) -> tuple[Night, Tonight]:
        """Play the night even if it has nothing in it, and return its working state beside the result."""
        from .course import nightfall, play

        state = self.state
        tonight = Tonight(state, number, report)
        tonight.step("Nightfall")
        won = settle_victory(state) if number else None
        if won:
            tonight.won_before = True
            tonight.note(f"The game was won before this night, by {won.side}.")
        if not state.rules.has_night_orders:
            news = f"The rule set {state.rules.name} has no night rules."
            tonight.note(Notice(news, "List the dead under [day.N]."))
        try:
            nightfall(tonight)
            play(tonight)
        except NoSeedError as error:
            if not report:
                raise
            raise NoSeedError(f"{error} The draw is in night {number}, at: {tonight.current_step}.") from None
        state.today = []
        if not report:
            return Night(night=number, flags=tuple(tonight.flags)), tonight
        _follow_the_update(tonight)
        return self._report(tonight, won or settle_victory(state)), tonight

    def begin(self, number: int) -> Tonight:
        """Play only the nightfall, so that orders can be judged. The night can't be resolved afterwards."""
        from .course import nightfall

        tonight = Tonight(self.state, number, report=False)
        tonight.step("Nightfall")
        nightfall(tonight)
        return tonight

    def winners(self) -> tuple[str, ...]:
        won = settle_victory(self.state)
        return self.state.roster.named(won.seats, self.state.post) if won else ()

    def _report(self, tonight: Tonight, won: Victory | None) -> Night:
        state = self.state
        owed = [] if tonight.won_before else tonight.owed
        missing = [each.sentence for each in owed_orders(state, tonight.number, owed)]
        # While an order is missing, don't announce a quiet night: the kill may only have been forgotten.
        quiet = [] if missing else [state.rules.no_death_notice]
        if missing:
            tonight.step(STILL_OWED)
            for sentence in missing:
                tonight.note(Notice(sentence, _IF_NONE_CAME.format(night=tonight.number)))
        return Night(
            night=tonight.number,
            dead=tonight.named(tonight.dead),
            silenced=tonight.named(tonight.silenced & state.alive),
            turned=tonight.named(tonight.turned),
            revived=tonight.named(tonight.revived),
            learned=tonight.learned(),
            winners=tonight.named(won.seats) if won else (),
            draw=bool(won and not won.seats),
            winning_side=won.side if won else None,
            flags=tuple(tonight.flags),
            log=tonight.log(),
            announcement=(*(death_notices(tonight, tonight.dead) or quiet), *sorted(tonight.news)),
            messages=tonight.messages(),
            warnings=(*self.warnings, *missing, *tonight.warnings),
        )
