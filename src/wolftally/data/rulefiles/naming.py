"""Finds the role or ability that a typed name stands for."""

from collections.abc import Iterable, Mapping

from ..names import loose_key


def slug(typed: str) -> str:
    """Return a typed name as a rule set spells its keys: "Serial Killer" becomes "serial-killer"."""
    return "-".join(typed.lower().replace("_", " ").split())


def with_article(noun: str) -> str:
    return f"{'an' if noun.lower().startswith(tuple('aeiou')) else 'a'} {noun}"


def find_name(typed: str, known: Mapping[str, Iterable[str]], spellings: Mapping[str, str]) -> str | None:
    """Return the name in `known` that `typed` stands for, or None.

    `known` maps each name to its titles. A match on a name beats a match on another entry's title.
    """
    for name in (slug(typed), spellings.get(slug(typed))):
        if name in known:
            return name
    titles = [(name, name) for name in known] + [(name, title) for name in known for title in known[name]]
    return next((name for name, title in titles if title and _title_key(title) == _title_key(typed)), None)


def _title_key(title: str) -> str:
    """Return a key that is equal for such titles as "The Hounds" and "hound"."""
    return loose_key(slug(title).removeprefix("the-")).removesuffix("s")
