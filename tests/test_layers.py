"""Imports run one way, as docs/architecture.md has it."""

import ast
from importlib.util import resolve_name
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "src" / "wolftally"
LAYERS = [
    {"errors", "limits", "data"},
    {"parsers"},
    {"scraper"},
    {"counters"},
    {"night"},
    {"replay"},
    {"checking", "discovery", "explaining"},
    {"reports"},
    {"live", "sources", "archiving", "drafting"},
    {"api", "cli", "console", "parameters", "__init__", "__main__"},
]
RANK = {name: rank for rank, names in enumerate(LAYERS) for name in names}
IMPURE = {"parsers", "scraper", "os", "pathlib", "random", "time", "sqlite3", "lxml", "requests"}


def imports(path):
    """Each import's layer, or its top-level name if it is from outside."""
    package = ".".join(path.relative_to(PACKAGE.parent).parts[:-1])
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            source = (
                resolve_name("." * node.level + (node.module or ""), package)
                if hasattr(node, "level")
                else ""
            )
            for alias in node.names:
                yield f"{source}.{alias.name}".lstrip(".").removeprefix("wolftally.").split(".")[0]


@pytest.mark.parametrize("layer", RANK)
def test_a_layer_imports_only_from_those_before_it(layer):
    paths = list(PACKAGE.glob(f"{layer}/**/*.py")) or [PACKAGE / f"{layer}.py"]
    used = {(path.name, name) for path in paths for name in imports(path)}
    assert not {(path, name) for path, name in used if RANK.get(name, 0) > RANK[layer]}
    if layer in ("counters", "night"):
        assert not {(path, name) for path, name in used if name in IMPURE}
