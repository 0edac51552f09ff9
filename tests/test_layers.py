"""Imports run one way, as docs/architecture.md has it."""

import ast
from graphlib import TopologicalSorter
from importlib.util import resolve_name

import pytest

from support.paths import ROOT

PACKAGE = ROOT / "src" / "wolftally"
LAYERS = [
    {"errors", "limits", "data"},
    {"parsers"},
    {"scraper"},
    {"counters"},
    {"reports"},
    {"app"},
    {"desk"},
    {"api", "cli", "cli_options", "__init__", "__main__"},
]
RANK = {name: rank for rank, names in enumerate(LAYERS) for name in names}
IMPURE = {"scraper", "os", "pathlib", "random", "time", "sqlite3", "lxml", "requests"}


def imports(module, path):
    """Every import in the file, those inside functions too, without the leading "wolftally."."""
    package = f"wolftally.{module}".rpartition(".")[0]
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            source = resolve_name("." * node.level + (node.module or ""), package)
            for name in (source, *(f"{source}.{alias.name}" for alias in node.names)):
                yield name.removeprefix("wolftally.")


MODULES = {".".join(path.relative_to(PACKAGE).with_suffix("").parts): path for path in PACKAGE.rglob("*.py")}
IMPORTS = {module: set(imports(module, path)) for module, path in MODULES.items()}


def layer(module):
    return module.partition(".")[0]


def used_by(top):
    return {(module, layer(name)) for module in MODULES if layer(module) == top for name in IMPORTS[module]}


@pytest.mark.parametrize("top", sorted(set(map(layer, MODULES))))
def test_a_layer_imports_only_from_those_before_it(top):
    assert not {(module, name) for module, name in used_by(top) if RANK.get(name, 0) > RANK[top]}


def test_the_rules_do_no_io_and_only_the_replay_reads_posts():
    used = used_by("counters")
    assert not {(module, name) for module, name in used if name in IMPURE}
    assert {module for module, name in used if name == "parsers"} == {"counters.replay"}


def test_there_is_no_import_circle():
    graph = {module: names & MODULES.keys() for module, names in IMPORTS.items()}
    assert len(list(TopologicalSorter(graph).static_order())) == len(MODULES)
