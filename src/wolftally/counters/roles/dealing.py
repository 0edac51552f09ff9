"""Deals [setup]. The hands are made up first and seated last, so no name or place in the list is favoured."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import cycle

from msgspec.structs import replace

from ...data.book import TRAIT
from ...data.game import Game
from ...data.gamefile.keys import Key
from ...data.roster import Roster
from ...data.ruleset import RuleSet
from ...data.setups import Setup, SetupLine, read_setup
from ..books.hooks import scripts
from ..draws import Draws
from ..state import State
from . import teams
from .setup import bond_choices, bond_of, may_hold

RoleSet = set[str]


def deal(game: Game, roster: Roster) -> tuple[Game, dict[str, list[str]]]:
    """The game with its roles, packs and bonds, and any more keys that its book draws."""
    key, rules, draws = Key(game.file) / "setup", game.rules, Draws(game.seed, game.file)
    setup = read_setup(game.setup, rules, key)
    hands = _hands(setup, rules, len(game.players), draws)
    seated = dict(zip(_shuffled(draws, game.players, "seats"), hands, strict=True))
    game = replace(game, roles={seat: _in_full(rules, seated[seat]) for seat in game.players})
    game = replace(game, packs=_packs(State(game, roster), setup, key))
    game = replace(game, bonds=_bonds(State(game, roster), setup, key))
    drawn = (script.dealt() for script in scripts(State(game, roster)))
    return game, {name: value for keys in drawn for name, value in keys.items()}


def mismatches(game: Game) -> Iterator[str]:
    """Where [roles] is not what [setup] asks for."""
    rules, wanted = game.rules, Counter[str]()
    for line in read_setup(game.setup, rules, Key(game.file) / "setup").lines:
        wanted.update(dict.fromkeys(line.roles, line.count))
    dealt = Counter(role for seat in game.players for role in _in_full(rules, game.roles.get(seat, ())))
    for role in rules.roles if game.setup else ():
        if dealt[role] != wanted[role] and (role in wanted or role != rules.default_role):
            yield f"[setup] asks for {wanted[role]} of {role}, and [roles] has {dealt[role]}."


def _shuffled(draws: Draws, seats: Iterable[str], purpose: str) -> list[str]:
    """Each seat keeps its own roll from one pick to the next, so the picks come in the order of the rolls."""
    left, order = set(seats), []
    while left:
        order.append(draws.pick(left, "deal", purpose))
        left.remove(order[-1])
    return order


def _in_full(rules: RuleSet, hand: Iterable[str]) -> tuple[str, ...]:
    """With the default role spelt out, unless another role stands for it."""
    own = set(hand)
    implied = {each for role in own for each in rules.lineage(role)} - own
    return tuple(role for role in rules.widened(own) if role not in implied)


def _hands(setup: Setup, rules: RuleSet, players: int, draws: Draws) -> list[RoleSet]:
    hands: list[RoleSet] = [set() for _ in range(players)]
    places = {role: place for place, role in enumerate(rules.roles)}

    def turn(line: SetupLine) -> tuple[object, ...]:
        """Those that fit the fewest hands go first. The order of the lines in the file never matters."""
        roles = [rules.roles[name] for name in line.roles]
        loose = all(role.kind == TRAIT for role in roles)
        picky = any(role.counts_as or role.not_for or role.becomes for role in roles)
        return loose, -len(roles), loose and not picky, sorted(map(places.__getitem__, line.roles))

    for line in sorted(setup.lines, key=turn):
        for dealt in range(line.count):
            free = [place for place, hand in enumerate(hands) if _fits(rules, hand, line.roles)]
            if not free:
                line.key.fail(
                    f"only {dealt} of these {line.count} can be dealt: no other of the {players} players "
                    "can have it beside the rest of [setup]."
                )
            twins = Counter(map(frozenset, hands))
            costs = {place: _cost(rules, hands[place], line.roles, twins) for place in free}
            least = min(costs.values())
            best = (str(place) for place in free if costs[place] == least)
            hands[int(draws.pick(best, "deal", *sorted(line.roles), dealt))].update(line.roles)
    return hands


def _fits(rules: RuleSet, hand: RoleSet, roles: Iterable[str]) -> bool:
    held = set(hand)
    for role in sorted(roles, key=lambda role: (rules.roles[role].kind == TRAIT, role)):
        kind = rules.roles[role].kind
        taken = kind != TRAIT and any(rules.roles[own].kind == kind for own in held)
        if taken or not may_hold(rules, held, role):
            return False
        held.add(role)
    return True


def _cost(
    rules: RuleSet, hand: RoleSet, roles: tuple[str, ...], twins: Counter[frozenset[str]]
) -> tuple[int, ...]:
    """Of the hands that fit, one that costs least gets the role."""
    held, role = rules.widened(hand), rules.roles[roles[0]]
    if any(rules.roles[name].kind != TRAIT for name in roles):
        # A colour tells two players of one class apart. A side must follow from nothing that can be seen.
        sided = any(rules.roles[each].team for name in roles for each in rules.lineage(name))
        return () if sided else (twins[frozenset({*hand, *roles})] - twins[frozenset(hand)],)
    traits = sum(rules.roles[name].kind == TRAIT for name in hand)
    if role.counts_as:  # a Godfather is one of the mafia, if one is left
        return traits, role.counts_as not in held
    gives = [ability for ability in rules.abilities.values() if roles[0] in ability.roles]
    idle = bool(gives) and all(held.keys() & ability.roles for ability in gives)
    return _traits_are_power_roles(rules) and rules.default_role not in held, idle, traits


def _traits_are_power_roles(rules: RuleSet) -> bool:
    """So it is in Mafia, where the town has no calling but the plain one, and a Cop is town unless stated."""
    default = rules.roles.get(rules.default_role)
    callings = (role for role in rules.roles.values() if role.kind != TRAIT and role is not default)
    return default is not None and all(role.team not in ("", default.team) for role in callings)


def _packs(state: State, setup: Setup, key: Key) -> dict[str, tuple[str, ...]]:
    game, rules = state.game, state.rules
    names = list(game.packs) or [f"Pack {number + 1}" for number in range(setup.packs * (setup.packs > 1))]
    if game.packs and setup.packs not in (0, len(names)):
        (key / "packs").fail(f"it asks for {setup.packs}, and [packs] names {len(names)}.")
    seats = [seat for seat in _shuffled(state.draws, game.players, "packs") if teams.in_pack(state, seat)]
    wolves = [seat for seat in seats if teams.is_threat(state, seat)]
    helpers = [s for s in seats if s not in wolves and rules.teams[teams.team_of(state, s)].helpers_join]
    if len(wolves) < len(names):
        key.fail(f"{len(names)} packs need a member each, and it deals only {len(wolves)}.")
    if names and len({teams.team_of(state, seat) for seat in wolves}) > 1:
        key.fail("it has several hostile teams, and each is a pack already. Take the packs out.")
    pack_of = dict(zip((*wolves, *helpers), cycle(names)))
    return {name: tuple(seat for seat in game.players if pack_of.get(seat) == name) for name in names}


def _bonds(state: State, setup: Setup, key: Key) -> dict[str, str]:
    seats = _shuffled(state.draws, state.game.players, "bonds")
    bound = [seat for seat in seats if any(role.bond != "none" for role in state.held(seat).values())]
    pupils = [seat for seat in bound if bond_of(state, seat) == "master" and bond_choices(state, seat)]
    if len(pupils) < setup.claimed:
        (key / "claimed").fail(f"only {len(pupils)} of the players are apprentices who could have a master.")
    bonds: dict[str, str] = {}
    for seat in bound:
        choices = bond_choices(state, seat)
        if choices and (bond_of(state, seat) != "master" or seat in pupils[: setup.claimed]):
            # Two who were bound to each other could never win, and contacts are spread over the wolves.
            unbound = choices.difference(bound) or choices
            bonds[seat] = state.draws.pick(unbound - {*bonds.values()} or unbound, "deal", "bond", seat)
    return {seat: bonds[seat] for seat in state.game.players if seat in bonds}
