"""Turns every player's name in a game file into a seat, and refuses unknown names, roles and orders."""

from collections.abc import Collection, Iterable, Mapping
from typing import TypeVar

from msgspec.structs import replace

from ..book import Phase
from ..game import DayFacts, Game, NightFacts, Order, Ruling
from ..names import name_key
from ..roster import NOT_YET, Roster
from ..rulefiles.naming import find_name
from ..ruleset import RuleSet
from ..speech import NO_LYNCH
from ..typed_roles import read_roles
from .keys import Key, suggestion

Value = TypeVar("Value")
_DAY_LISTS = ("revived", "survived", "silenced", "absent", "pardoned", "autolynched", "also_dead")


def seat_game(game: Game, roster: Roster, opens: Mapping[int, int]) -> Game:
    """Return the game with each player's name replaced by their seat, and roles and orders by their keys.

    `opens` has each day's first post. It is needed because a player who returns as a substitute changes seat,
    so a name can mean different seats on different days.
    """
    key, rules = Key(game.file), game.rules

    def post_before(day: int) -> int:
        return min((post - 1 for number, post in opens.items() if number >= day), default=NOT_YET - 1)

    def seater_for(cycle: int) -> _Seater:
        return _Seater(roster, game.rules_on(cycle), post_before(cycle + 1))

    def by_seat(table: dict[str, Value], key: Key) -> dict[str, Value]:
        seated = {roster.find(name, key / name): value for name, value in table.items()}
        if len(seated) < len(table):
            key.fail("one seat stands twice, under two names or spellings. Merge the two.")
        return seated

    def seated_rules(rules: RuleSet, key: Key) -> RuleSet:
        weights, needs = by_seat(rules.weights, key / "weights"), by_seat(rules.needs, key / "needs")
        return replace(rules, weights=weights, needs=needs)

    aliases: dict[str, tuple[str, ...]] = {}
    for name, more in (*game.aliases.items(), *game.accounts.items()):
        seat = roster.find(name, key / "aliases" / name)
        aliases[seat] = aliases.get(seat, ()) + more
    typed = {name: read_roles(held, rules, key / "roles" / name) for name, held in game.roles.items()}
    hands = by_seat(typed, key / "roles")
    bonds = {name: roster.find(other, key / "bonds" / name) for name, other in game.bonds.items()}
    return replace(
        game,
        aliases=aliases,
        roles={seat: roles for seat, (roles, _) in hands.items()},
        modifiers={seat: modifiers for seat, (_, modifiers) in hands.items() if modifiers},
        bonds=by_seat(bonds, key / "bonds"),
        prods=tuple(replace(prod, player=_spelt(prod.player, roster, key / "prods")) for prod in game.prods),
        packs=_seated_packs(game, roster, key / "packs"),
        wildcard_puppets=_Seater(roster, rules, -1).seats(game.wildcard_puppets, key / "wildcard_puppets"),
        rules=seated_rules(rules, key / "house"),
        later_rules={
            day: replace(later, rules=seated_rules(later.rules, key / "day" / day / "house"))
            for day, later in game.later_rules.items()
        },
        day={
            day: seater_for(day).day(facts, post_before(day), key / "day" / day)
            for day, facts in game.day.items()
        },
        night={
            night: seater_for(night).night(facts, game.packs, key / "night" / night)
            for night, facts in game.night.items()
        },
    )


def _spelt(typed: str, roster: Roster, key: Key) -> str:
    """Return a player's name as the roster has it. A prod is the player's own, and not their seat's."""
    names = roster.seats[roster.find(typed, key)]
    return next((name for name in names if name_key(name) == name_key(typed)), names[0])


def _seated_packs(game: Game, roster: Roster, key: Key) -> dict[str, tuple[str, ...]]:
    seater = _Seater(roster, game.rules, -1)
    packs = {pack: seater.seats(members, key / pack) for pack, members in game.packs.items()}
    seen: set[str] = set()
    for pack, members in packs.items():
        for seat in seen.intersection(members):
            (key / pack).fail(f'"{seat}" is in two packs. Keep one.')
        seen.update(members)
    return packs


def _pack_named(typed: str, packs: Collection[str], key: Key) -> str:
    named = {name_key(pack): pack for pack in packs}
    if name_key(typed) not in named:
        key.fail(f'[packs] has no pack "{typed}". {suggestion(typed, packs)}')
    return named[name_key(typed)]


def _order_named(typed: str, rules: RuleSet, key: Key) -> str:
    """Return the rule set's own name for a typed order, and refuse an unknown name."""
    name = find_name(typed, dict.fromkeys(rules.abilities, ()), rules.spellings)
    hint = "" if name else suggestion(typed, rules.abilities)
    return name or key.fail(f'the rule set {rules.name} has no order "{typed}". {hint}')


class _Seater:
    """Finds the seat for each name in one day and its night, as of that cycle's last post."""

    def __init__(self, roster: Roster, rules: RuleSet, post: int) -> None:
        self.roster, self.rules, self.post = roster, rules, post

    def seat(self, name: str, key: Key) -> str:
        return self.roster.find(name, key, self.post)

    def optional_seat(self, name: str | None, key: Key) -> str | None:
        return None if name is None else self.seat(name, key)

    def seats(self, names: Iterable[str], key: Key) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.seat(name, key) for name in names))

    def day(self, facts: DayFacts, post_before_day: int, key: Key) -> DayFacts:
        return replace(
            facts,
            **{name: self.seats(getattr(facts, name), key / name) for name in _DAY_LISTS},
            dead=tuple(self.roster.find(name, key / "dead", post_before_day) for name in facts.dead),
            lynched=facts.lynched and self.seats(facts.lynched, key / "lynched"),
            deaths=tuple(
                replace(death, player=self.roster.find(death.player, key / "deaths", death.post))
                for death in facts.deaths
            ),
            orders=self.orders(facts.orders, "day", key / "orders"),
            rulings=tuple(
                self.ruling(ruling, (key / "rulings").item(index))
                for index, ruling in enumerate(facts.rulings)
            ),
        )

    def night(self, facts: NightFacts, packs: Collection[str], key: Key) -> NightFacts:
        return NightFacts(
            orders=self.orders(facts.orders, "night", key / "orders"),
            deadline=facts.deadline,
            story=facts.story,
            standing=self.orders(facts.standing, "night", key / "standing"),
            standing_ends=self.orders(facts.standing_ends, "night", key / "standing_ends"),
            passes=self.orders(facts.passes, "night", key / "passes"),
            hunting=tuple(_pack_named(pack, packs, key / "hunting") for pack in facts.hunting),
            no_order=tuple(self.sender(name, key / "no_order") for name in facts.no_order),
        )

    def sender(self, name: str, key: Key) -> str:
        """Return the seat that an entry of `no_order` names, or else the order that it names.

        An order's name stands for whoever may give that order.
        """
        use = find_name(name, dict.fromkeys(self.rules.abilities, ()), self.rules.spellings)
        return self.roster.seat_named(name, self.post) or use or self.seat(name, key)

    def ruling(self, ruling: Ruling, key: Key) -> Ruling:
        is_for_nobody = name_key(ruling.vote or "") == name_key(NO_LYNCH)
        vote = NO_LYNCH if is_for_nobody else self.optional_seat(ruling.vote, key / "vote")
        return replace(ruling, vote=vote, by=self.optional_seat(ruling.by, key / "by"))

    def orders(self, orders: Iterable[Order], phase: Phase, key: Key) -> tuple[Order, ...]:
        return tuple(self.order(order, phase, key.item(index)) for index, order in enumerate(orders))

    def order(self, order: Order, phase: Phase, key: Key) -> Order:
        use = _order_named(order.use, self.rules, key / "use")
        if self.rules.abilities[use].phase != phase:
            # Out of its own phase, an order's name, alone or with its `on`, may stand for another order.
            spellings = self.rules.spellings
            meant = spellings.get(use) or spellings.get(f"{use}-{order.on}".lower(), "")
            if meant in self.rules.abilities:
                use, order = meant, replace(order, on=None)
        target = self.rules.abilities[use].target
        on = order.on if target == "text" else self.optional_seat(order.on, key / "on")
        return replace(
            order,
            use=use,
            by=self.seat(order.by, key / "by"),
            on=None if target == "none" else on,
            other=self.optional_seat(order.other, key / "other"),
            to=self.optional_seat(order.to, key / "to"),
            instead_of=self.optional_seat(order.instead_of, key / "instead_of"),
        )
