"""The Jinja environment of the HTML pages."""

from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from ...data.results.update import SIGNATURE
from .. import wording
from ..document import printable, safe_url
from ..tally import hammer_words, has_closed, joined_with_and
from .moves import moves_by_post


def render_template(name: str, **values: Any) -> str:
    # The templates' indentation would be a large part of a long game's page.
    lines = _environment().get_template(name).render(values).split("\n")
    return "".join(f"{text}\n" for line in lines if (text := line.strip()))


@cache
def _environment() -> Environment:
    """Return the environment, which escapes all that a template prints and blanks control characters."""
    environment = Environment(
        loader=PackageLoader("wolftally.reports.html"),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_printable_value,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters.update(safe_url=safe_url, joined_with_and=joined_with_and, by_post=moves_by_post)
    environment.globals.update(
        wording=wording,
        counted=wording.counted,
        has_closed=has_closed,
        hammer_words=hammer_words,
        signature=SIGNATURE,
    )
    return environment


def _printable_value(value: Any) -> Any:
    # Markup is a subclass of str, and its text has been through this function already.
    return printable(value) if type(value) is str else value
