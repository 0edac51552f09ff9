"""The roles screen: the set-up, the deal, and each player's role message and present role."""

from collections.abc import Iterator

from flask import Response, render_template, url_for
from msgspec.structs import replace

from ...app.jobs.dealing import deal_edits
from ...counters.roles.setup import pairs
from ...data.book import TRAIT
from ...data.edits import Edit
from ...data.gamefile.keys import Key
from ...data.modifiers import written
from ...data.names import name_key
from ...data.setups import read_setup
from ...data.typed_roles import read_roles
from ...errors import WolftallyError
from ...reports.tally import joined_with_and
from .. import forms
from ..current import change, changed_since, game_screen, game_worker, with_game
from ..fields import Field, changed
from ..private_messages import briefings, role_messages
from ..session.held_game import HeldGame
from ..session.new_game import new_seed
from .role_maker import role_from_form, title_of
from .sign_ups import waiting_sign_ups

screen = game_screen("roles")
_DEALT = "The roles are dealt"
_DEALT_KEYS = "roles", "bonds", "packs", "wildcard_puppets"


def _title(game: HeldGame, role: str) -> str:
    """Return a role's plain name, followed by the book's own title if that differs.

    A book's title alone may not say what the role is.
    """
    plain, title = role.replace("-", " ").title(), game.game.rules.role_title(role)
    return title if name_key(plain) == name_key(title) else f"{plain} ({title})"


def _setup_fields(game: HeldGame) -> dict[str, list[Field]]:
    rules, table = game.game.rules, game.game.setup
    setup = read_setup(table, rules, Key(game.source))
    plain_lines = [line for line in setup.lines if len(line.roles) == 1 and not line.modifiers]
    typed_keys = {line.roles: line.key.path for line in plain_lines}
    groups: dict[str, list[Field]] = {
        "Roles": [],
        "Put together": [],
        "Traits, on top of a role": [],
        "More": [],
    }
    for line in (line for line in setup.lines if line not in plain_lines):
        title = " ".join(rules.titles_with_modifiers(line.roles, line.modifiers))
        groups["Put together"].append(Field(("setup", line.key.path), title, "number", line.count))
    single_roles = [(name,) for name in rules.roles if name != rules.default_role]
    for roles in dict.fromkeys([*single_roles, *typed_keys]):
        name, role = typed_keys.get(roles, roles[0]), rules.roles[roles[0]]
        label = _title(game, roles[0])
        group = "Traits, on top of a role" if role.kind == TRAIT else "Roles"
        groups[group].append(Field(("setup", name), label, "number", table.get(name), role.description))
    if setup.packs or sum(team.wins == "parity" for team in rules.teams.values()) == 1:
        hint = "How many rival packs the hunters are split into."
        groups["More"].append(Field(("setup", "packs"), "Packs", "number", setup.packs or None, hint))
    if any(role.bond == "master" for role in rules.roles.values()):
        hint = "Apprentices who start with a master."
        groups["More"].append(Field(("setup", "claimed"), "Claimed", "number", setup.claimed or None, hint))
    return {title: fields for title, fields in groups.items() if fields}


@screen.get("/roles")
@with_game
def show(game: HeldGame) -> str:
    rules, players = game.game.rules, game.game.players
    if not game.game.roles:
        rest = rules.role_title(rules.default_role) if rules.default_role else None
        begun = not game.problem() and bool(game.days(gm=True))  # a deal needs no thread
        return render_template(
            "setup.html",
            rules=rules,
            players=players,
            groups=_setup_fields(game),
            rest=rest,
            begun=begun,
            waiting=waiting_sign_ups(game),
        )
    deal, sheet, messages = game.deal(), game.status(), role_messages(game)
    return render_template(
        "roles.html",
        sheet=sheet,
        warnings=deal.warnings,
        titles={rules.role_title(role): _title(game, role) for role in rules.roles},
        rows=list(zip(sheet.seats, messages, strict=True)),
        messages=messages,
        live=game.game.live,
        substitutes=[each.to for each in briefings(game)],
        begun=bool(game.days(gm=True)),
    )


@screen.post("/roles/deal")
@with_game
def deal(game: HeldGame) -> Response:
    """Save the set-up, and deal the roles.

    The set-up is a change of its own, so that it is still there if the deal is undone.
    """
    if game.game.roles:
        raise WolftallyError("The roles have been dealt already. Look again.")
    if (waiting := waiting_sign_ups(game)) and forms.text("despite") != " ".join(waiting):
        raise forms.FieldError("despite", f"First settle who plays: {joined_with_and(waiting)}.")
    fields = (field for group in _setup_fields(game).values() for field in group)
    if edits := [edit for _, edit in changed(fields)]:
        setup = game.game.setup | {str(edit.path[-1]): edit.value or 0 for edit in edits}
        deal_edits(replace(game.game, setup=setup))  # raises, so a set-up that can't be dealt is not saved
        game_worker().edit("The set-up", *edits, secret=True)
    changes = game_worker().notes.read().changes
    was_dealt_before = any(each.label == _DEALT for each in changes)
    before = len(changes)
    with game_worker().changing(_DEALT):
        if was_dealt_before and (game.problem() or not game.days()):
            game.edit(new_seed())  # the same seed would deal the same roles again
        game.deal()
    return changed_since(before)


@screen.post("/roles/add")
@with_game
def add_to_setup(game: HeldGame) -> Response:
    """Add a role that the GM has put together to the set-up, and save the counts that they have typed."""
    rules, entries = game.game.rules, role_from_form(game.game.rules)
    fields = (field for group in _setup_fields(game).values() for field in group)
    edits = [edit for _, edit in changed(fields)]
    roles, modifiers = read_roles(entries, rules, Key(""))
    lines = read_setup(game.game.setup, rules, Key("")).lines
    alike = (line for line in lines if {*line.roles, *line.modifiers} == {*roles, *modifiers})
    path = ("setup", next((line.key.path for line in alike), " + ".join(entries)))
    if not any(edit.path == path for edit in edits) and not game.game.setup.get(path[1]):
        edits.append(Edit("set", path, 1))
    with forms.about("power"):
        return change(f"The set-up has {title_of(entries, rules)}", *edits, secret=True)


@screen.post("/roles/take-back")
@with_game
def take_back(game: HeldGame) -> Response:
    """Remove the deal and the first night's orders. The seed goes too, or it would deal the same roles."""
    if not game.game.roles:
        raise WolftallyError("The deal has been taken back already.")
    if game.days(gm=True):
        raise WolftallyError("The game has begun, so the deal stands. You can change single roles.")
    has_gone_out = any(each.letter or each.is_on_its_way for each in role_messages(game))
    if has_gone_out and not forms.text("despite"):
        raise forms.FieldError(
            "despite", "The roles have been sent. Tick this to take them back all the same."
        )
    edits = (Edit("remove", (name,)) for name in (*_DEALT_KEYS, "night"))
    return change("The deal is taken back", *edits, new_seed())


def _seat(game: HeldGame, number: int) -> str:
    if number >= len(game.game.players):
        raise WolftallyError("There is no such player.")
    return game.game.players[number]


def _hand_fields(game: HeldGame, seat: str) -> Iterator[Field]:
    """Yield the fields for what one seat was dealt: its roles, its bond and its pack."""
    replay, rules = game.replay(), game.game.rules

    def key(table: dict[str, object]) -> str:
        """Return the seat's key in a table of the game file, which may be a substitute's name."""
        return next((name for name in table if replay.roster.seat_named(name, -1) == seat), seat)

    titles = {role: _title(game, role) for role in rules.roles}
    own = written(replay.game.roles.get(seat, ()), replay.game.modifiers.get(seat, ()))
    titles = {entry: title_of((entry,), rules) for entry in own if entry not in titles} | titles
    held = [role for role in titles if role in own]
    yield Field(("roles", key({**game.game.roles})), "Role and traits", "ticks", held, choices=titles)
    if any(role.bond != "none" for role in rules.roles.values()):
        others = {"": "Nobody"} | {name: name for name in game.game.players if name != seat}
        bond, hint = replay.game.bonds.get(seat), "A master, a contact, or the one whose fate is shared."
        yield Field(("bonds", key({**game.game.bonds})), "Bound to", "choice", bond, hint, others)
    pack = next((pack for pack, seats in replay.game.packs.items() if seat in seats), None)
    yield Field(("packs",), "Pack", "text", pack, "Only in a game with rival packs.")


@screen.get("/roles/<int:number>")
@with_game
def show_hand(game: HeldGame, number: int) -> str:
    seat = _seat(game, number)
    return render_template(
        "hand.html", seat=seat, number=number, rules=game.game.rules, fields=list(_hand_fields(game, seat))
    )


@screen.post("/roles/<int:number>")
@with_game
def save_hand(game: HeldGame, number: int) -> Response:
    seat = forms.choice("seat", [_seat(game, number)])
    edits: list[Edit] = []
    for field, edit in changed(_hand_fields(game, seat)):
        edits += _into_pack(game, seat, edit.value) if field.name == "packs" else [edit]
    return change(f"{seat}'s role is changed", *edits, secret=True, go=url_for(".show"))


@screen.post("/roles/<int:number>/make")
@with_game
def make_hand(game: HeldGame, number: int) -> Response:
    seat = forms.choice("seat", [_seat(game, number)])
    rules, entries = game.game.rules, role_from_form(game.game.rules)
    edits = [Edit("set", next(_hand_fields(game, seat)).path, list(entries))]
    if all(rules.roles[role].bond == "none" for role in read_roles(entries, rules, Key(""))[0]):
        edits += _without_bonds(game, seat)
    with forms.about("power"):
        return change(f"{seat}'s role is changed", *edits, secret=True, go=url_for(".show"))


def _without_bonds(game: HeldGame, seat: str) -> Iterator[Edit]:
    """Yield the edits that remove the seat's own bond, and any that makes it one of a pair."""
    replay = game.replay()
    partner = pairs(replay.state_at(0)[0]).get(seat)
    for name in game.game.bonds:
        if replay.roster.seat_named(name, -1) in (seat, partner):
            yield Edit("remove", ("bonds", name))


def _into_pack(game: HeldGame, seat: str, pack: str | None) -> Iterator[Edit]:
    """Yield the edits that take a seat out of every pack, and put it in `pack` if one is given."""
    for name, members in game.game.packs.items():
        for member in members:
            if game.replay().roster.seat_named(member, -1) == seat:
                yield Edit("remove", ("packs", name), member)
    if pack:
        yield Edit("add", ("packs", pack), seat)
