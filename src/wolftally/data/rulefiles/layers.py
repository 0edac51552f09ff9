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
# The books' files are found by path and never imported, as old archives are brought up to date from them.
SHIPPED = {path.stem: path for path in (Path(__file__).parents[2] / "counters" / "books").glob("*/*.toml")}
# Who may give an order and how often. The rest of an ability says what the order does.
LIMITS = (
    *("phase", "roles", "target", "optional_target", "uses", "twice_running", "same_target_twice_running"),
    *("free", "any_time"),
)
_NIGHT_SETTINGS = (
    *("steps", "conflicts", "default_role", "reveal", "death_notice", "no_death_notice", "blocked_notice"),
    *("blocked_use_is_spent", "draws"),
    *("blocked_answer", "opening_night", "answers", "teams", "roles", "abilities", "spellings"),
)
# The keys of a role and of an ability whose values name roles.
_ROLE_KEYS = {
    "roles": ("counts_as", "told_as", "becomes", "not_for", "knows", "loves"),
    "abilities": ("roles", "not_on", "spares", "sees", "kept_if", "becomes"),
}
# The effects that bring a `target` of their own.
_TARGET_OF_EFFECT = {"revive": "dead", "witness": "none", "commute": "none", "douse": "none", "side": "text"}
_BLANK: Table = {"teams": {}, "roles": {}, "abilities": {}, "spellings": {}, "answers": {}}


@cache
def shipped(name: str) -> Table:
    """Return a shipped rule set with all that it inherits. The table is cached, so don't change it."""
    table = read_table(SHIPPED[name])
    base = _BLANK if name == BASE else shipped(table.pop("extends", BASE))
    own_night = {"night": name} if "teams" in table else {}
    return lay_over(base, table, Key(str(SHIPPED[name]))) | {"name": name} | own_night


def lay_over(base: Table, table: Any, key: Key) -> Table:
    """Return `base` with `table` laid over it.

    A setting replaces the base's setting. Teams, roles and abilities change key by key.
    """
    changes = plain_keys(table, key)
    if "night" in changes:
        changes["night"] = slug(fill(str, changes["night"], key / "night"))
        base = _with_night(base, changes["night"], key / "night")
    for name in ("deadline", "night_length", "prod_after"):
        if changes.get(name) is False:
            changes[name] = "none"
    merged = base | changes
    for name in ("spellings", "answers"):
        given = fill(dict[str, str], changes.get(name, {}), key / name)
        merged[name] = base[name] | {slug(word): meaning for word, meaning in given.items()}
    listed = changes.get("roles", {})
    roles = listed if isinstance(listed, dict) else _listed_roles(base, listed, key / "roles")
    entries = {
        part: _by_known_name(base, part, given, key / part)
        for part, given in (
            ("teams", changes.get("teams", {})),
            ("roles", roles),
            ("abilities", changes.get("abilities", {})),
        )
    }
    for part in ("teams", "roles"):
        merged[part] = base[part] | {
            name: base[part].get(name, {}) | own for name, own in entries[part].items()
        }
    merged["abilities"] = base["abilities"] | {
        use: _merge_ability(merged, base["abilities"].get(use), use, own, key / "abilities" / use)
        for use, own in entries["abilities"].items()
    }
    _resolve_role_titles(merged, entries, key)
    for name, own in entries["roles"].items():
        _finish_role(base, merged, name, own)
    return merged


def shipped_day_ability(use: str, roles: Table) -> Table:
    """Return the shipped day ability of that name without its limits, or an empty table if there is none.

    Its `spares` and `kept_if` keep only the roles that are in `roles`.
    """
    for book in sorted(SHIPPED):
        ability = shipped(book)["abilities"].get(use, {})
        if ability.get("phase") == "day":
            effect_keys = {name: value for name, value in ability.items() if name not in LIMITS}
            for name in ("spares", "kept_if"):
                if name in effect_keys:
                    effect_keys[name] = [role for role in effect_keys[name] if role in roles]
            return effect_keys
    return {}


def _with_night(base: Table, name: str, key: Key) -> Table:
    """Return `base` with the night of that shipped book. With "none", every night order becomes manual."""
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
    """Return the title and other names of each team, role or ability, by its name."""
    return {
        name: (str(own.get("title", "")), *_as_list(own.get("names"))) for name, own in table[part].items()
    }


def _as_list(value: Any) -> list[str]:
    if isinstance(value, list | tuple):
        return [str(item) for item in value]
    return [str(value)] if value else []


def _by_known_name(base: Table, part: str, given: Any, key: Key) -> dict[str, Table]:
    """Return the given teams, roles or abilities, each under the base's name for it if there is one."""
    titles, found = _titles(base, part), {}
    for typed, own in plain_keys(given, key).items():
        name = find_name(typed, titles, base["spellings"]) or slug(typed)
        if name in found:
            (key / slug(typed)).fail(f'"{name}" stands twice, under two names. Merge the two.')
        found[name] = plain_keys(own, key / name)
    return found


def _listed_roles(base: Table, listed: Any, key: Key) -> Table:
    """Return a table of the new roles in a plain list of names.

    A name that a shipped book gives to a Lover brings along that role's `loves`.
    """
    names = [slug(name) for name in fill(tuple[str, ...], listed, key)]
    new = [name for name in names if not find_name(name, _titles(base, "roles"), base["spellings"])]
    books = (shipped(book)["roles"] for book in sorted(SHIPPED) if new)
    lovers = {name: role for roles in books for name, role in roles.items() if role.get("loves")}
    loves = {name: [role for role in lovers.get(name, {}).get("loves", ()) if role in names] for name in new}
    return {name: {"loves": loved} if loved else {} for name, loved in loves.items()}


def _merge_ability(merged: Table, old: Table | None, use: str, own: Table, key: Key) -> Table:
    """Return the ability `use`, with its `own` keys laid over `old`, which is the base's version if any."""
    script = own.get("script")
    _check_script(script, use, key)
    if "effect" in own:
        own = own | {"effect": [slug(effect) for effect in _as_list(own["effect"])]}
    effects = own.get("effect", [])
    if old is None:
        old = {} if "effect" in own or script else shipped_day_ability(use, merged["roles"])
    elif "effect" in own and effects != _as_list(old.get("effect")):
        old = _kept_with_new_effects(old, effects)
    if str(own.get("phase")).strip().lower() == "day":
        old = _kept_by_day(old)
    target = next((_TARGET_OF_EFFECT[effect] for effect in effects if effect in _TARGET_OF_EFFECT), None)
    ability = old | ({"target": target} if target else {}) | own
    if not (ability.get("effect") or ability.get("script")):
        key.fail(
            'it has no effect, so its orders would do nothing. Add one, such as effect = "kill", or '
            'effect = "manual" to resolve them yourself.'
        )
    return ability


def _check_script(script: Any, use: str, key: Key) -> None:
    """Refuse a `script` in a user's file, unless the book that it names has Python for this ability."""
    if script not in (None, "") and Path(key.file) not in SHIPPED.values():
        book = shipped(script) if isinstance(script, str) and script in SHIPPED else _BLANK
        if book["abilities"].get(use, {}).get("script") != script:
            (key / "script").fail("no shipped book has Python for this ability. Give it an effect.")


def _kept_with_new_effects(old: Table, effects: list[str]) -> Table:
    """Return the keys of an ability that still apply once its effects are replaced by `effects`."""
    kept = {*LIMITS, "chance", "expected", "shared", "carried_by"} - {"optional_target"}
    lasting_effects = set(effects).intersection(_as_list(old.get("effect")))
    kept |= {name for name, readers in READ_BY.items() if lasting_effects.intersection(readers)}
    if old.get("target") in _TARGET_OF_EFFECT.values():
        kept.remove("target")
    return {name: value for name, value in old.items() if name in kept}


def _kept_by_day(old: Table) -> Table:
    """Return the keys of an ability that apply to a day order. A kill on being killed strikes on a lynch."""
    kept = {name: value for name, value in old.items() if name not in (*NIGHT_KEYS, "when")}
    if old.get("when") in ("lynched", "killed"):
        kept["when"] = "lynched"
    return kept


def _resolve_role_titles(merged: Table, entries: dict[str, dict[str, Table]], key: Key) -> None:
    """Wherever the new entries or `default_role` give a role by its title, put the role's name instead."""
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
    """Give a new role its default kind, and make a scan's answer follow a role's new title."""
    role = merged["roles"][name]
    if name in base["roles"]:
        if "title" in own and merged["answers"].get(name) == base["answers"].get(name):
            merged["answers"][name] = with_article(str(own["title"]))
        return
    inherited_kind = merged["roles"].get(str(role.get("counts_as")), {}).get("kind", TRAIT)
    role.setdefault("kind", "calling" if role.get("team") else inherited_kind)
