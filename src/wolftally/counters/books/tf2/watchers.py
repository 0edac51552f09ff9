"""The Soldier's watch and the Scout's tracking, and what each costs."""

from msgspec import Struct

from ....data.game import Order
from ...day.weights import Effect
from ...night.tonight import Tonight
from .kills import strike
from .night_state import FACTION_KILLS, NightState, uniform


class Sighting(Struct, frozen=True):
    order: Order
    seats: set[str]


def look(night: NightState, order: Order) -> Sighting:
    moves = [move for move in night.moves if move.by not in night.cloaked and move is not order]
    if order.use == "fast-running":
        return Sighting(order, {str(move.on) for move in moves if move.by == order.on != move.on})
    unseen = FACTION_KILLS if order.use == "liberty-launcher" else ()
    return Sighting(order, {move.by for move in moves if move.on == order.on and move.use not in unseen})


def report(tonight: Tonight, sighting: Sighting) -> None:
    order, state = sighting.order, tonight.state
    subject, names = tonight.name(str(order.on)), tonight.listed(sighting.seats)
    text = f"{subject} {'targeted' if order.use == 'fast-running' else 'was targeted by'} {names}."
    tonight.note(f"{tonight.name(order.by)}'s {order.use}: {text}")
    tonight.tell(order.by, text, names)
    if state.has(order.by, "mafia"):
        tonight.tell(order.by, f"{subject} is the {uniform(state, str(order.on))}.")


def expose_scouts(tonight: Tonight, night: NightState, runners: set[str]) -> None:
    """`runners` are the Scouts who tried to track. One who sees nothing dies of two harmful abilities."""
    informed = {move.by for move in night.moves if move.use == "fast-running" and look(night, move).seats}
    for scout in sorted((runners - informed) & tonight.state.alive):
        tonight.note(f"{tonight.name(scout)} learns nothing by running, and is exposed.")
        if night.harm_to(scout) > 1:
            strike(tonight, NightState([], saved=night.saved), Order(scout, "exposure", scout))


def rocket_jumps(tonight: Tonight, night: NightState) -> None:
    for order in tonight.given("rocket-launcher"):
        nights = {used.cycle for used in tonight.state.uses(order.by, order.use)}
        last, run = tonight.number - any(order is late for late in night.late), 1
        while last - run in nights:
            run += 1
        tonight.state.effects.append(Effect("added", order.by, 2 * run - 1, order.use, order.by))
        tonight.note(f"{tonight.name(order.by)} starts the next day with a total of {2 * run - 1}.")
