"""Finds the role or ability that a typed name stands for."""

from collections.abc import Iterable, Mapping

from ..names import loose_key


def slug(typed: str) -> str:
    return "-".join(typed.lower().replace("_", " ").split())


def with_article(noun: str) -> str:
    return f"{'an' if noun.lower().startswith(tuple('aeiou')) else 'a'} {noun}"


def find_name(typed: str, known: Mapping[str, Iterable[str]], spellings: Mapping[str, str]) -> str | None:
    """`known` has each name with its titles. A name beats another's title."""
    for name in (slug(typed), spellings.get(slug(typed))):
        if name in known:
            return name
    titles = [(name, name) for name in known] + [(name, title) for name in known for title in known[name]]
    return next((name for name, title in titles if title and _bare(title) == _bare(typed)), None)


def _bare(title: str) -> str:
    """Makes "The Hounds" and "hound" the same."""
    return loose_key(slug(title).removeprefix("the-")).removesuffix("s")
