"""Lays a rule-set file or [house] over the settings that it starts from."""

from functools import cache
from pathlib import Path
from typing import Any

from ..book import TRAIT
from ..gamefile.conversion import fill, plain_keys
from ..gamefile.files import read_table
from ..gamefile.keys import Key, suggestion
from .checks import NIGHT_KEYS, READ_BY
from .naming import find_name, slug, with_article

Table = dict[str, Any]
BASE = "plurality"
SHIPPED = {path.stem: path for path in (Path(__file__).parents[2] / "counters" / "books").glob("*/*.toml")}
# Who may give an order and how often. The rest of an ability says what the order does.
LIMITS = (
    *("phase", "roles", "target", "optional_target", "uses", "twice_running", "same_target_twice_running"),
    *("free", "any_time"),
)
_NIGHT_SETTINGS = (
    *("steps", "conflicts", "default_role", "reveal", "death_notice", "no_death_notice", "blocked_notice"),
    *("blocked_answer", "opening_night", "answers", "teams", "roles", "abilities", "spellings"),
)
_ROLE_KEYS = {
    "roles": ("counts_as", "told_as", "becomes", "not_for", "knows", "loves"),
    "abilities": ("roles", "not_on", "spares", "sees", "kept_if", "becomes"),
}
_OWN_TARGETS = {"revive": "dead", "witness": "none", "douse": "none", "side": "text"}
_BLANK: Table = {"teams": {}, "roles": {}, "abilities": {}, "spellings": {}, "answers": {}}


@cache
def shipped(name: str) -> Table:
    """A shipped rule set with all that it inherits. The table is shared, so callers must not change it."""
    table = read_table(SHIPPED[name])
    base = _BLANK if name == BASE else shipped(table.pop("extends", BASE))
    own_night = {"night": name} if "teams" in table else {}
    return over(base, table, Key(str(SHIPPED[name]))) | {"name": name} | own_night


def over(base: Table, table: Any, key: Key) -> Table:
    """A setting replaces the base's. Teams, roles and abilities change key by key."""
    changes = plain_keys(table, key)
    if "night" in changes:
        changes["night"] = slug(fill(str, changes["night"], key / "night"))
        base = _with_night(base, changes["night"], key / "night")
    if changes.get("deadline") is False:
        changes["deadline"] = "none"
    merged = base | changes
    for name in ("spellings", "answers"):
        given = fill(dict[str, str], changes.get(name, {}), key / name)
        merged[name] = base[name] | {slug(word): meaning for word, meaning in given.items()}
    listed = changes.get("roles", {})
    roles = listed if isinstance(listed, dict) else _listed_roles(base, listed, key / "roles")
    entries = {
        part: _entries(base, part, given, key / part)
        for part, given in (
            ("teams", changes.get("teams", {})),
            ("roles", roles),
            ("abilities", changes.get("abilities", {})),
        )
    }
    for part in ("teams", "roles"):
        merged[part] = base[part] | {n: base[part].get(n, {}) | own for n, own in entries[part].items()}
    merged["abilities"] = base["abilities"] | {
        use: _ability(merged, base["abilities"].get(use), use, own, key / "abilities" / use)
        for use, own in entries["abilities"].items()
    }
    _name_roles(merged, entries, key)
    for name, own in entries["roles"].items():
        _finish_role(base, merged, name, own)
    return merged


def borrowed(use: str, roles: Table) -> Table:
    """What the shipped day order of that name does, without its limits; or nothing."""
    for book in sorted(SHIPPED):
        ability = shipped(book)["abilities"].get(use, {})
        if ability.get("phase") == "day":
            does = {name: value for name, value in ability.items() if name not in LIMITS}
            return does | {n: [r for r in does[n] if r in roles] for n in ("spares", "kept_if") if n in does}
    return {}


def _with_night(base: Table, name: str, key: Key) -> Table:
    if name == base.get("night", "none"):
        return base
    if name == "none":
        by_hand = {
            use: {limit: ability[limit] for limit in LIMITS if limit in ability} | {"effect": "manual"}
            for use, ability in base["abilities"].items()
            if ability["phase"] == "night"
        }
        return base | {"abilities": base["abilities"] | by_hand}
    if name not in SHIPPED:
        key.fail(f'no book is called "{name}". {suggestion(name, [*SHIPPED, "none"])}')
    book = shipped(name)
    taken = {setting: book[setting] for setting in _NIGHT_SETTINGS if setting in book}
    return base | taken | {part: base[part] | book[part] for part in _BLANK}


def _titles(table: Table, part: str) -> dict[str, tuple[str, ...]]:
    return {name: (str(own.get("title", "")), *_items(own.get("names"))) for name, own in table[part].items()}


def _items(value: Any) -> list[str]:
    return [str(item) for item in (value if isinstance(value, list | tuple) else [value] if value else [])]


def _entries(base: Table, part: str, given: Any, key: Key) -> dict[str, Table]:
    """Each entry under the name that the base has for it, if it has one."""
    titles, found = _titles(base, part), {}
    for typed, own in plain_keys(given, key).items():
        name = find_name(typed, titles, base["spellings"]) or slug(typed)
        if name in found:
            (key / slug(typed)).fail(f'"{name}" stands twice, under two names. Merge the two.')
        found[name] = plain_keys(own, key / name)
    return found


def _listed_roles(base: Table, listed: Any, key: Key) -> Table:
    """A bare list adds its names. The Lovers bring their rule along."""
    names = [slug(name) for name in fill(tuple[str, ...], listed, key)]
    new = [name for name in names if not find_name(name, _titles(base, "roles"), base["spellings"])]
    books = (shipped(book)["roles"] for book in sorted(SHIPPED) if new)
    lovers = {name: role for roles in books for name, role in roles.items() if role.get("loves")}
    loves = {name: [role for role in lovers.get(name, {}).get("loves", ()) if role in names] for name in new}
    return {name: {"loves": loved} if loved else {} for name, loved in loves.items()}


def _ability(merged: Table, old: Table | None, use: str, own: Table, key: Key) -> Table:
    script = own.get("script")
    if script not in (None, "") and Path(key.file) not in SHIPPED.values():
        book = shipped(script) if isinstance(script, str) and script in SHIPPED else _BLANK
        if book["abilities"].get(use, {}).get("script") != script:
            (key / "script").fail("no shipped book has Python for this ability. Give it an effect.")
    if "effect" in own:
        own = own | {"effect": [slug(effect) for effect in _items(own["effect"])]}
    effects = own.get("effect", [])
    if old is None:
        old = {} if "effect" in own or script else borrowed(use, merged["roles"])
    elif "effect" in own and effects != _items(old.get("effect")):
        kept = {*LIMITS, "chance", "expected", "shared", "carried_by"} - {"optional_target"}
        kept |= {
            name
            for name, readers in READ_BY.items()
            if {*readers} & {*effects} & {*_items(old.get("effect"))}
        }
        old = {
            n: v for n, v in old.items() if n in kept and (n != "target" or v not in _OWN_TARGETS.values())
        }
    if str(own.get("phase")).strip().lower() == "day":
        old = {name: value for name, value in old.items() if name not in (*NIGHT_KEYS, "when")} | (
            {"when": "lynched"} if old.get("when") in ("lynched", "killed") else {}
        )
    target = next((_OWN_TARGETS[effect] for effect in effects if effect in _OWN_TARGETS), None)
    ability = old | ({"target": target} if target else {}) | own
    if not (ability.get("effect") or ability.get("script")):
        key.fail(
            'it has no effect, so its orders would do nothing. Add one, such as effect = "kill", or '
            'effect = "manual" to resolve them yourself.'
        )
    return ability


def _name_roles(merged: Table, entries: dict[str, dict[str, Table]], key: Key) -> None:
    """Wherever a role is named, it may go by its title."""
    titles = _titles(merged, "roles")

    def named(typed: str) -> str:
        return find_name(typed, titles, merged["spellings"]) or typed

    for part, fields in _ROLE_KEYS.items():
        for name, own in entries[part].items():
            for field in own.keys() & {*fields}:
                names = [
                    named(typed) for typed in fill(tuple[str, ...], own[field], key / part / name / field)
                ]
                merged[part][name][field] = names[0] if isinstance(own[field], str) else names
    if isinstance(merged.get("default_role"), str):
        merged["default_role"] = merged["default_role"] and named(merged["default_role"])


def _finish_role(base: Table, merged: Table, name: str, own: Table) -> None:
    role = merged["roles"][name]
    if name in base["roles"]:
        if "title" in own and merged["answers"].get(name) == base["answers"].get(name):
            merged["answers"][name] = with_article(str(own["title"]))
        return
    model_kind = merged["roles"].get(str(role.get("counts_as")), {}).get("kind", TRAIT)
    role.setdefault("kind", "calling" if role.get("team") else model_kind)
