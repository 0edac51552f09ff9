"""Turns every player's name in a game file into a seat, and refuses unknown names, roles and orders."""

from collections.abc import Iterable, Mapping
from typing import TypeVar

from msgspec.structs import replace

from .game import DayFacts, Game, Order, Ruling
from .roster import NOT_YET, Roster, name_key
from .ruleset import RuleSet
from .speech import NO_LYNCH
from .tables import Key, suggestion

Value = TypeVar("Value")
_DAY_LISTS = ("revived", "silenced", "absent", "pardoned", "autolynched")


def seat_game(game: Game, roster: Roster, opens: Mapping[int, int]) -> Game:
    """`opens` has each day's first post: a dead player who returns as a sub means two seats."""
    key, rules = Key(game.file), game.rules

    def start(day: int) -> int:
        return min((post - 1 for number, post in opens.items() if number >= day), default=NOT_YET - 1)

    def by_seat(table: dict[str, Value], key: Key) -> dict[str, Value]:
        seated = {roster.find(name, key / name): value for name, value in table.items()}
        if len(seated) < len(table):
            key.fail("one seat stands twice, under two names or spellings. Merge the two.")
        return seated

    aliases: dict[str, tuple[str, ...]] = {}
    for name, more in game.aliases.items():
        seat = roster.find(name, key / "aliases" / name)
        aliases[seat] = aliases.get(seat, ()) + more
    roles = {
        name: tuple(_known(role, rules.roles, "role", rules, key / "roles" / name) for role in held)
        for name, held in game.roles.items()
    }
    bonds = {name: roster.find(other, key / "bonds" / name) for name, other in game.bonds.items()}
    return replace(
        game,
        aliases=aliases,
        roles=by_seat(roles, key / "roles"),
        bonds=by_seat(bonds, key / "bonds"),
        rules=replace(
            rules,
            weights=by_seat(rules.weights, key / "house" / "weights"),
            needs=by_seat(rules.needs, key / "house" / "needs"),
        ),
        day={
            n: _Seater(roster, rules, start(n + 1)).day(facts, start(n), key / "day" / n)
            for n, facts in game.day.items()
        },
        night={
            n: replace(
                facts, orders=_Seater(roster, rules, start(n + 1)).orders(facts.orders, key / "night" / n)
            )
            for n, facts in game.night.items()
        },
    )


def _known(typed: str, known: Iterable[str], what: str, rules: RuleSet, key: Key) -> str:
    name = "-".join(typed.lower().replace("_", " ").split())
    if name not in known:
        key.fail(f'the rule set {rules.name} has no {what} "{typed}". {suggestion(name, known)}')
    return name


class _Seater:
    """Seats the names of one day and its night, as they stand at that cycle's last post."""

    def __init__(self, roster: Roster, rules: RuleSet, post: int) -> None:
        self.roster, self.rules, self.post = roster, rules, post

    def seat(self, name: str, key: Key) -> str:
        return self.roster.find(name, key, self.post)

    def maybe(self, name: str | None, key: Key) -> str | None:
        return None if name is None else self.seat(name, key)

    def seats(self, names: Iterable[str], key: Key) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.seat(name, key) for name in names))

    def day(self, facts: DayFacts, eve: int, key: Key) -> DayFacts:
        return replace(
            facts,
            **{name: self.seats(getattr(facts, name), key / name) for name in _DAY_LISTS},
            dead=tuple(self.roster.find(name, key / "dead", eve) for name in facts.dead),
            lynched=facts.lynched and self.seats(facts.lynched, key / "lynched"),
            deaths=tuple(
                replace(death, player=self.roster.find(death.player, key / "deaths", death.post))
                for death in facts.deaths
            ),
            orders=self.orders(facts.orders, key),
            rulings=tuple(self.ruling(r, (key / "rulings").item(i)) for i, r in enumerate(facts.rulings)),
        )

    def ruling(self, ruling: Ruling, key: Key) -> Ruling:
        nobody = name_key(ruling.vote or "") == name_key(NO_LYNCH)
        vote = NO_LYNCH if nobody else self.maybe(ruling.vote, key / "vote")
        return replace(ruling, vote=vote, by=self.maybe(ruling.by, key / "by"))

    def orders(self, orders: Iterable[Order], key: Key) -> tuple[Order, ...]:
        return tuple(self.order(order, (key / "orders").item(index)) for index, order in enumerate(orders))

    def order(self, order: Order, key: Key) -> Order:
        use = _known(order.use, self.rules.abilities, "order", self.rules, key / "use")
        free_text = self.rules.abilities[use].target == "text"
        return replace(
            order,
            use=use,
            by=self.seat(order.by, key / "by"),
            on=order.on if free_text else self.maybe(order.on, key / "on"),
            to=self.maybe(order.to, key / "to"),
            instead_of=self.maybe(order.instead_of, key / "instead_of"),
        )
