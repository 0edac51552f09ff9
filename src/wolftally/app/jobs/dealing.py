"""`deal`: turns the game file's [setup] into [roles], once. It needs no thread, as none may exist yet."""

import secrets

from msgspec.structs import replace

from ...counters.night.engine import Nights
from ...counters.roles import dealing, teams
from ...counters.roles.cards import card, titles
from ...counters.roles.victory import settle_victory
from ...counters.state import State
from ...data.edits import Edit
from ...data.game import Game
from ...data.gamefile.keys import Key
from ...data.gamefile.seating import seat_game
from ...data.layout import layout_of
from ...data.results.deal import Deal, Hand
from ...data.roster import NOT_YET, Roster
from ...errors import Notice
from ...reports.layouts.role import role_message

_MOST_LINES = 60  # each edit reads the whole file again, so a longer table is written in a single edit


def deal_edits(game: Game) -> list[Edit]:
    """Return the edits that deal roles to a game which has none yet."""
    key = Key(game.file)
    if not game.rules.roles:
        (key / "rules").fail(f"{game.rules.name} has no roles to deal. Choose one that has, such as mafia.")
    if not game.players:
        (key / "players").fail("there are no players to deal to yet.")
    if not any(game.setup.values()):
        role = next((name for name in game.rules.roles if name != game.rules.default_role), "role")
        key.fail(
            Notice("there is nothing to deal.", f"Add a section [setup], with lines such as {role} = 2.")
        )
    for name, names_players in (
        ("bonds", bool(game.bonds)),
        ("wildcard_puppets", bool(game.wildcard_puppets)),
        ("packs", any(game.packs.values())),
    ):
        if names_players:
            (key / name).fail("it names players, and the deal decides those. Take their names out.")
    edits = [] if game.seed else [Edit("set", ("seed",), secrets.token_hex(16))]
    roster = Roster(game, [])
    dealt_game, other_keys = dealing.deal(replace(game, seed=game.seed or edits[0].value), roster)
    edits += (Edit("set", (name,), value) for name, value in other_keys.items())
    for section, table in (
        ("roles", dealt_game.roles),
        ("packs", dealt_game.packs),
        ("bonds", dealt_game.bonds),
    ):
        if len(table) > _MOST_LINES:
            edits.append(Edit("set", (section,), table))
        else:
            edits += (Edit("set", (section, name), value) for name, value in table.items())
    return edits


def dealt(game: Game, *, fresh: bool) -> Deal:
    """Return each player's roles and role message as the game starts. Raise if the roles conflict."""
    state, set_up_warnings = _start(game)
    warnings = (*set_up_warnings, *dealing.mismatches(state.game), *_instant_win_warnings(state))
    layout = layout_of(game, game.templates.role)
    messages = (
        role_message(state.name(seat), card(state, seat), state.name, layout) for seat in game.players
    )
    hands = (_hand(state, seat) for seat in game.players)
    return Deal(fresh=fresh, hands=tuple(hands), messages=tuple(messages), warnings=warnings)


def state_at_the_deal(game: Game) -> State:
    return _start(game)[0]


def _start(game: Game) -> tuple[State, list[str]]:
    """Return the state before anything has happened, and the warnings about its set-up."""
    roster = Roster(game, [])
    state = State(seat_game(replace(game, day={}, night={}), roster, {}), roster)
    state.post = NOT_YET  # a substitute in the file gets the seat's message
    return state, list(Nights(state).warnings)


def _instant_win_warnings(state: State) -> list[str]:
    won = settle_victory(state)
    return [f"With this set-up, the game is won by {won.side} before it starts."] if won else []


def _hand(state: State, seat: str) -> Hand:
    bond = state.game.bonds.get(seat)
    return Hand(
        state.name(seat),
        titles(state, seat),
        teams.side_title(state, seat),
        state.packs.get(seat, ""),
        state.name(bond) if bond else "",
    )
