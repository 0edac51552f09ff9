"""Fills a template, which is written in BBCode, and gives the result in any format.

A template runs in Jinja's sandbox, and is handed only text, numbers and lists. Every value is escaped as it
is written, so players' text can't hold a tag.
"""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from importlib.resources import files
from typing import Any, Literal

from jinja2 import StrictUndefined, Template, TemplateError, TemplateSyntaxError, meta, nodes
from jinja2.sandbox import ImmutableSandboxedEnvironment

from ... import limits
from ...data.layout import Layout
from ...errors import GameFileError
from ..document import Line, render
from .from_bbcode import converted

Kind = Literal["tally", "update", "role"]
_FAILURES = TemplateError, ArithmeticError, LookupError, TypeError, ValueError, RecursionError, MemoryError
# All that may follow a dot: the parts of the values in docs/layouts.md, and those of Jinja's `loop`.
_ATTRIBUTES = """target is_nobody total to_go votes voter linked_voter post number linked_number name until
    title description limits first last index index0 revindex length"""
_DEEPEST_LOOP = 3
# The Jinja filters that a template may use. None of them returns much more than it is given.
_FILTERS = """capitalize default first join last length list lower map max min reject rejectattr reverse
    select selectattr sort sum title trim unique upper"""


class ReadyMade(str):
    """BBCode that wolftally has written, which goes into a template's output as it is."""


def ready_made(lines: Iterable[Line]) -> ReadyMade:
    return ReadyMade(render(list(lines), "bbcode").rstrip("\n"))


def template_text(layout_name: str, kind: Kind) -> str:
    """Return a shipped template. A layout that has none of that kind uses the standard layout's."""
    folder = files(__package__)
    own = folder / layout_name / f"{kind}.jinja"
    return (own if own.is_file() else folder / "standard" / f"{kind}.jinja").read_text("utf-8")


def filled(layout: Layout, kind: Kind, values: Mapping[str, Any], fmt: str) -> str:
    """Return the layout's post of that kind as BBCode. `fmt` tells the template what it will become."""
    text = ""
    try:
        template = _compiled(layout.template or template_text(layout.name, kind), (*values, "game", "format"))
        for part in template.generate(values, game=layout.game_title, format=fmt):
            if len(text := text + part) > limits.LAYOUT_CHARACTERS:
                raise TemplateError(f"it writes over {limits.LAYOUT_CHARACTERS:,} characters")
    except TemplateSyntaxError as error:
        raise template_error(kind, f"line {error.lineno}: {error.message}") from None
    except _FAILURES as error:
        raise template_error(
            kind, str(error).replace("'dict object'", "that").replace("ReadyMade", "str")
        ) from None
    return _without_gaps(text)


def finished(bbcode: str, fmt: str) -> str:
    return bbcode if fmt == "bbcode" else converted(bbcode, fmt)


def template_error(kind: Kind, problem: str) -> GameFileError:
    return GameFileError(f"the template can't be used: {problem.rstrip('.')}.", key=f"templates.{kind}")


def _without_gaps(text: str) -> str:
    """Return the text with at most one blank line in a row, as a part that is empty would leave more."""
    lines: list[str] = []
    for line in map(str.rstrip, text.strip().splitlines()):
        if line or lines[-1]:
            lines.append(line)
    return "".join(f"{line}\n" for line in lines)


def _escaped(value: Any) -> str:
    if isinstance(value, ReadyMade):
        return value
    return "" if value is None else ready_made([line] for line in str(value).split("\n"))


@lru_cache(maxsize=16)
def _compiled(source: str, names: tuple[str, ...]) -> Template:
    sandbox = ImmutableSandboxedEnvironment(
        undefined=StrictUndefined, finalize=_escaped, trim_blocks=True, lstrip_blocks=True
    )
    # With these limits, a slip in a template can't keep the computer busy for long.
    sandbox.globals.clear()
    sandbox.filters = {name: sandbox.filters[name] for name in _FILTERS.split()}
    tree = sandbox.parse(source)
    _refuse_what_could_run_away(tree)
    _refuse_unknown_names(tree, names)
    return sandbox.from_string(tree)


def _refuse_unknown_names(tree: nodes.Template, names: tuple[str, ...]) -> None:
    """Raise for a mistyped name now, as its part of the template may be reached only late in the game."""
    unknown = meta.find_undeclared_variables(tree).difference(names)
    used = [(node.name, node.lineno) for node in tree.find_all(nodes.Name) if node.name in unknown]
    parts = tree.find_all(nodes.Getattr)
    used += [(node.attr, node.lineno) for node in parts if node.attr not in _ATTRIBUTES.split()]
    if used:
        name, line = used[0]
        raise TemplateSyntaxError(f'there is no value called "{name}"', line)


def _refuse_what_could_run_away(node: nodes.Node, loops: int = 0) -> None:
    if isinstance(node, nodes.Mul | nodes.Pow):
        raise TemplateSyntaxError("a template can't multiply", node.lineno)
    is_a_format = isinstance(node, nodes.Mod) and not isinstance(node.left, nodes.Name | nodes.Getattr)
    if isinstance(node, nodes.Call | nodes.Macro) or is_a_format:
        raise TemplateSyntaxError("a template can't call a function or format text", node.lineno)
    if (loops := loops + isinstance(node, nodes.For)) > _DEEPEST_LOOP:
        raise TemplateSyntaxError(f"it has over {_DEEPEST_LOOP} loops, one inside another", node.lineno)
    for child in node.iter_child_nodes():
        _refuse_what_could_run_away(child, loops)
