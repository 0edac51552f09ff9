"""Which books' Python a game needs. Each is imported on demand, so a plain count imports none."""

from importlib import import_module

from ...data.gamefile.keys import Key
from ..book import Book
from ..state import State

_CLASSES = {
    "akallabeth": "Akallabeth",
    "winter-king": "WinterKing",
    "negoksa": "Negoksa",
    "tf2": "TeamFortress",
}
# Any rule set can borrow a book's day rules, by declaring one of these orders or roles.
_BORROWED_BY = {
    "negoksa": {"side", "decline", "lover"},
    "tf2": {"sasha", "natascha", "double-jump", "jarate", "degreaser", "detonate", "check", "eyelander"}
    | {"enter", "advanced-base", "sentry", "dispenser", "teleporter"},
}


def _book(name: str, state: State) -> Book:
    if name not in _CLASSES:
        return state.book(Book)
    module = import_module(f".{name.replace('-', '_')}.book", __package__)
    kind: type[Book] = getattr(module, _CLASSES[name])
    return state.book(kind)


def night_book(state: State) -> Book:
    for number, facts in state.game.night.items():
        if facts.standing and state.rules.night != "winter-king":
            key = Key(state.game.file) / "night" / number / "standing"
            key.fail("only winter-king has standing orders. Give each night's under orders.")
    return _book(state.rules.night, state)


def day_books(state: State) -> list[Book]:
    """The game's own book, and any whose day rules it borrows."""
    declared = {*state.rules.abilities, *state.rules.roles}
    borrowed = {name for name, words in _BORROWED_BY.items() if words & declared}
    return [_book(name, state) for name in sorted({state.rules.night, *borrowed})]
