"""Reads roles as a GM types them in [roles] and [setup], such as "odd-night 2-shot vigilante"."""

from collections.abc import Iterable, Iterator

from .gamefile.keys import Key, suggestion
from .modifiers import KILL_POWERS, POWERS, WORDS, Modifier, find_modifier
from .rulefiles.naming import find_name, slug
from .ruleset import RuleSet

_MOST_WORDS = 20


def read_roles(
    entries: Iterable[str], rules: RuleSet, key: Key
) -> tuple[tuple[str, ...], tuple[Modifier, ...]]:
    """Return the book's names for one player's roles, and the modifiers that were typed with them."""
    roles: list[str] = []
    modifiers: list[Modifier] = []
    for entry in entries:
        names = [role] if (role := _role_named(entry, rules)) else list(_names_in(entry, rules, key))
        roles += (name for name in names if name in rules.roles)
        modifiers += _bound(names, rules, key)
    return tuple(dict.fromkeys(roles)), tuple(dict.fromkeys(modifiers))


def _role_named(typed: str, rules: RuleSet) -> str | None:
    titles = {name: (role.title, *role.names) for name, role in rules.roles.items()}
    # GMs write plurals too. `find_name` drops a final "s", but that doesn't undo "wolves" or "men".
    forms = typed, typed.lower().replace("wolves", "wolf").replace("men", "man")
    return next(filter(None, (find_name(form, titles, rules.spellings) for form in forms)), None)


def _names_in(entry: str, rules: RuleSet, key: Key) -> Iterator[str]:
    """Yield each role and modifier in the entry. The longest run of words that names one is taken first."""
    words = slug(entry).split("-")
    while words:
        runs = (" ".join(words[:length]) for length in range(min(len(words), _MOST_WORDS), 0, -1))
        named = ((run, _role_named(run, rules) or find_modifier(run)) for run in runs)
        run, name = next((pair for pair in named if pair[1]), ("", None))
        if not name or len(words) > _MOST_WORDS:
            known = [*rules.roles, *(WORDS if rules.roles else ())]
            key.fail(f'the rule set {rules.name} has no role "{entry}". {suggestion(" ".join(words), known)}')
        yield name
        words = words[len(run.split(" ")) :]


def _bound(names: list[str], rules: RuleSet, key: Key) -> Iterator[Modifier]:
    """Yield the modifiers among the names. Those before a role bind to the last role that is named."""
    last_role = max((place for place, name in enumerate(names) if name in rules.roles), default=-1)
    yield from (
        Modifier(name, names[last_role]) for name in names[: last_role + 1] if name not in rules.roles
    )
    rest = names[last_role + 1 :]
    limits = [name for name in rest[:-1] if name not in POWERS] if rest and rest[-1] in POWERS else []
    if limits and (rest[-1] not in KILL_POWERS or "backup" in limits):
        key.fail(f'"{limits[0]}" can\'t go on "{rest[-1]}". Write it before the role that it is for.')
    yield from (Modifier(name, rest[-1] if name in limits else "") for name in rest)
