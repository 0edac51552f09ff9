"""Deals the roles that the game file's [setup] asks for, and then the packs and bonds.

A hand is one player's set of roles. The hands are made up first and seated last, so that no name or place
in the list of players is favoured.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import cycle

from msgspec.structs import replace

from ...data.book import TRAIT
from ...data.game import Game
from ...data.gamefile.keys import Key
from ...data.modifiers import Modifier, written
from ...data.names import as_words
from ...data.roster import Roster
from ...data.ruleset import RuleSet
from ...data.setups import Setup, SetupLine, read_setup
from ..books.hooks import scripts
from ..draws import Draws
from ..state import State
from . import teams
from .setup import bond_choices, bond_of, is_idle, may_hold

RoleSet = set[str]


def deal(game: Game, roster: Roster) -> tuple[Game, dict[str, list[str]]]:
    """Return the game with its roles, packs and bonds, and any more game-file keys that its book draws."""
    key, rules, draws = Key(game.file) / "setup", game.rules, Draws(game.seed, game.file)
    setup = read_setup(game.setup, rules, key)
    hands, modifiers = _hands(setup, rules, len(game.players), draws)
    places = {seat: place for place, seat in enumerate(_shuffled(draws, game.players, "seats"))}
    game = replace(game, roles={seat: _in_full(rules, hands[places[seat]]) for seat in game.players})
    game = replace(game, packs=_packs(State(game, roster), setup, key))
    game = replace(game, bonds=_bonds(State(game, roster), setup, key))
    drawn = (script.dealt() for script in scripts(State(game, roster)))
    other_keys = {name: value for keys in drawn for name, value in keys.items()}
    roles = {seat: written(game.roles[seat], modifiers[places[seat]]) for seat in game.players}
    return replace(game, roles=roles), other_keys


def mismatches(game: Game) -> Iterator[str]:
    """Yield a sentence for each role of which [roles] has a different number than [setup] asks for."""
    rules, wanted = game.rules, Counter[str]()
    for line in read_setup(game.setup, rules, Key(game.file) / "setup").lines:
        wanted.update(dict.fromkeys(line.roles, line.count))
    dealt = Counter(role for seat in game.players for role in _in_full(rules, game.roles.get(seat, ())))
    if not game.setup:
        return
    for role in rules.roles:
        is_left_over = role == rules.default_role and dealt[role] > wanted[role]
        if dealt[role] != wanted[role] and not is_left_over:
            yield f"The set-up asks for {wanted[role]} of {as_words(role)}, and the deal has {dealt[role]}."


def _shuffled(draws: Draws, seats: Iterable[str], purpose: str) -> list[str]:
    """Return the seats in random order. Each seat keeps one roll for every pick, so this sorts by roll."""
    left, order = set(seats), []
    while left:
        order.append(draws.pick(left, "deal", purpose))
        left.remove(order[-1])
    return order


def _in_full(rules: RuleSet, hand: Iterable[str]) -> tuple[str, ...]:
    """Return the hand as [roles] lists it: with the default role, unless another role stands for that."""
    own = set(hand)
    implied = {each for role in own for each in rules.lineage(role)} - own
    return tuple(role for role in rules.with_implied_roles(own) if role not in implied)


def _hands(
    setup: Setup, rules: RuleSet, players: int, draws: Draws
) -> tuple[list[RoleSet], list[list[Modifier]]]:
    """Return each hand's roles, and each hand's modifiers."""
    hands: list[RoleSet] = [set() for _ in range(players)]
    modifiers: list[list[Modifier]] = [[] for _ in range(players)]
    book_order = {role: place for place, role in enumerate(rules.roles)}

    def dealing_order(line: SetupLine) -> tuple[object, ...]:
        """Return a sort key: lines that fit the fewest hands go first, whatever the file's order."""
        roles = [rules.roles[name] for name in line.roles]
        only_traits = all(role.kind == TRAIT for role in roles)
        is_restricted = any(role.counts_as or role.not_for or role.becomes for role in roles)
        fits_anyone = only_traits and not is_restricted
        in_book = sorted(book_order[name] for name in line.roles)
        return (
            only_traits,
            -len(roles),
            fits_anyone,
            in_book,
            [(each.word, each.on) for each in line.modifiers],
        )

    for line in sorted(setup.lines, key=dealing_order):
        for dealt in range(line.count):
            lacking_them = (
                place for place in range(players) if line.roles or not {*line.modifiers} & {*modifiers[place]}
            )
            free = [place for place in lacking_them if _fits(rules, hands[place], line.roles)]
            if not free:
                line.key.fail(
                    f"only {dealt} of these {line.count} can be dealt: with {players} in the game, no other "
                    "player can have it beside the rest of the set-up."
                )
            hand_counts = Counter(map(frozenset, hands))
            costs = {
                place: _cost(rules, hands[place], line.roles, hand_counts)
                if line.roles
                else _cost_of_modifiers(rules, hands[place], line.modifiers, len(modifiers[place]))
                for place in free
            }
            least = min(costs.values())
            best = (str(place) for place in free if costs[place] == least)
            words = (each.word for each in line.modifiers)
            chosen = int(draws.pick(best, "deal", *sorted(line.roles), *words, dealt))
            hands[chosen].update(line.roles)
            modifiers[chosen] += line.modifiers
    return hands, modifiers


def _cost_of_modifiers(rules: RuleSet, hand: RoleSet, new: Iterable[Modifier], held: int) -> tuple[int, ...]:
    """Return how undesirable it is to give modifiers that name no role to a hand that has `held` already."""
    return sum(is_idle(rules, hand, each) for each in new), held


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
    rules: RuleSet, hand: RoleSet, roles: tuple[str, ...], hand_counts: Counter[frozenset[str]]
) -> tuple[int, ...]:
    """Return how undesirable it is to add the roles to this hand. One of the cheapest hands gets them."""
    if any(rules.roles[name].kind != TRAIT for name in roles):
        # A role with a team goes to any hand, so that no visible role hints at a player's side.
        if any(rules.roles[each].team for name in roles for each in rules.lineage(name)):
            return ()
        # Otherwise avoid identical hands: in TF2, a colour tells two players of one class apart.
        return (hand_counts[frozenset({*hand, *roles})] - hand_counts[frozenset(hand)],)
    held, role = rules.with_implied_roles(hand), rules.roles[roles[0]]
    trait_count = sum(rules.roles[name].kind == TRAIT for name in hand)
    if role.counts_as:  # a Godfather goes to a member of the mafia, if one is still without a trait
        return trait_count, role.counts_as not in held
    abilities = [ability for ability in rules.abilities.values() if roles[0] in ability.roles]
    adds_nothing = bool(abilities) and all(held.keys() & ability.roles for ability in abilities)
    is_wrong_side = _traits_are_power_roles(rules) and rules.default_role not in held
    return is_wrong_side, adds_nothing, trait_count


def _traits_are_power_roles(rules: RuleSet) -> bool:
    """Whether the default role is its team's only calling, so that traits serve as that team's power roles.

    This is so in Mafia, where a Cop is town unless the set-up says otherwise.
    """
    default = rules.roles.get(rules.default_role)
    callings = (role for role in rules.roles.values() if role.kind != TRAIT and role is not default)
    return default is not None and all(role.team not in ("", default.team) for role in callings)


def _packs(state: State, setup: Setup, key: Key) -> dict[str, tuple[str, ...]]:
    """Return each pack's members, with the wolves and then the helpers who join packs shared out evenly."""
    game, rules = state.game, state.rules
    names = list(game.packs)
    if not names and setup.packs > 1:
        names = [f"Pack {number + 1}" for number in range(setup.packs)]
    if game.packs and setup.packs not in (0, len(names)):
        (key / "packs").fail(f"it asks for {setup.packs}, and the game has {len(names)} with names.")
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
    """Return the drawn [bonds]. Only as many apprentices as `setup.claimed` start with a master."""
    seats = _shuffled(state.draws, state.game.players, "bonds")
    bound = [seat for seat in seats if any(role.bond != "none" for role in state.held(seat).values())]
    apprentices = [seat for seat in bound if bond_of(state, seat) == "master" and bond_choices(state, seat)]
    if len(apprentices) < setup.claimed:
        (key / "claimed").fail(
            f"only {len(apprentices)} of the players are apprentices who could have a master."
        )
    bonds: dict[str, str] = {}
    for seat in bound:
        choices = bond_choices(state, seat)
        if bond_of(state, seat) == "pair":
            single = choices.difference(bonds, bonds.values())
            if single and seat not in bonds.values():
                bonds[seat] = state.draws.pick(single, "deal", "bond", seat)
        elif fellows := _fellow_holders(state, seat) & choices:
            bonds[seat] = next((other for other in bonds if bonds[other] == seat), min(fellows))
        elif choices and (bond_of(state, seat) != "master" or seat in apprentices[: setup.claimed]):
            # Prefer a partner with no bond, as two players who were bound to each other could never win.
            choices = choices.difference(bound) or choices
            # Prefer a partner whom no bond names yet, which spreads contacts over the wolves.
            choices = choices.difference(bonds.values()) or choices
            bonds[seat] = state.draws.pick(choices, "deal", "bond", seat)
    return {seat: bonds[seat] for seat in state.game.players if seat in bonds}


def _fellow_holders(state: State, seat: str) -> set[str]:
    """Return the other holders of a role that shares a fate and knows its own kind, as Lovers may."""
    roles = (
        name
        for name, role in state.held(seat).items()
        if role.bond == "fate" and name in (*role.knows, *role.loves)
    )
    return state.holders(*roles) - {seat}
