"""The layout of docs/architecture.md: who may import what, and what general code may name."""

import ast
import graphlib
import re
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
# Imports point only to an earlier layer.
LAYERS = [
    "errors",
    "game",
    "progress",
    "_runtime",
    "_simplex",
    "lp",
    "_compiler",
    "_model",
    "_trees",
    "_cells",
    "formats",
    "_token_board",
    "_boards",
    "games",
    "_search",
    "search",
    "markov",
    "stochastic",
    "extensive",
    "matchups",
    "_tables",
    "_tokens",
    "_ur",
    "_ludo",
    "_chess",
    "_play",
    "plot",
    "explorer",
    "cli",
]
GENERAL = [
    "_play",
    "_tables",
    "_runtime",
    "_simplex",
    "lp",
    "_compiler",
    "_model",
    "_trees",
    "_search",
    "search",
    "markov",
    "stochastic",
    "extensive",
    "matchups",
]
SHIPPED_GAMES = {"token", "tokens", "ur", "ludo", "chess", "moose", "gladiator", "gladiators"}
FILES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for path in sorted((ROOT / "matrixgames").rglob("*.py"))
    if path.stem != "__main__"
}


def layer_of(module):
    return module.split(".")[1] if "." in module else None


@cache
def syntax(module):
    return ast.parse(FILES[module].read_text(encoding="utf-8"))


def modules_in(layer):
    return [module for module in FILES if layer_of(module) == layer]


def imported_names(module):
    """The project's dotted names that a file imports, in functions and for type hints too.

    A package's `__init__` may re-export from any layer, since it does so on first use.
    """
    lazy = set()
    if FILES[module].stem == "__init__":
        blocks = [node for node in syntax(module).body if isinstance(node, ast.If)]
        lazy = {node for block in blocks for node in ast.walk(block)}
    for node in ast.walk(syntax(module)):
        if isinstance(node, ast.Import | ast.ImportFrom) and node not in lazy:
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            names = (prefix + alias.name for alias in node.names)
            yield from (name for name in names if name.startswith("matrixgames."))


def imports_across(layer):
    return [
        (module, name)
        for module in modules_in(layer)
        for name in imported_names(module)
        if layer_of(name) != layer and layer_of(name) in LAYERS
    ]


def test_every_package_has_a_layer():
    assert {layer_of(module) for module in FILES} - {None} <= set(LAYERS)


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_point_upward(layer):
    later = LAYERS[LAYERS.index(layer) :]
    assert [pair for pair in imports_across(layer) if layer_of(pair[1]) in later] == []


@pytest.mark.parametrize("layer", LAYERS)
def test_no_private_import_between_packages(layer):
    def is_private(name):
        return any(part.startswith("_") for part in name.split(".")[2:])

    assert [pair for pair in imports_across(layer) if is_private(pair[1])] == []


def test_no_file_imports_in_a_circle():
    def home(name):
        return name if name in FILES else name.rpartition(".")[0]

    needs = {module: set(map(home, imported_names(module))) - {module} for module in FILES}
    try:
        order = list(graphlib.TopologicalSorter(needs).static_order())
    except graphlib.CycleError as circle:
        pytest.fail(" <- ".join(circle.args[1]))
    assert set(order) == set(FILES)


@pytest.mark.parametrize("layer", GENERAL)
def test_general_code_names_no_shipped_game(layer):
    """Only the registry does, and the `__init__` files that re-export released names."""

    def words(module):
        text = FILES[module].read_text(encoding="utf-8").replace("token_hex", "")
        return {word.lower() for word in re.findall("[A-Z]?[a-z]+|[A-Z]+(?![a-z])", text)}

    general = [m for m in modules_in(layer) if FILES[m].stem not in ("__init__", "registry")]
    assert {m: words(m) & SHIPPED_GAMES for m in general if words(m) & SHIPPED_GAMES} == {}


def test_nothing_reads_a_games_private_attributes():
    found = [
        (module, ast.unparse(node))
        for module in FILES
        for node in ast.walk(syntax(module))
        if isinstance(node, ast.Attribute)
        and re.fullmatch(r"(.*\.)?_?game\._[a-z]\w*", ast.unparse(node))
    ]
    assert found == []


def test_importing_loads_nothing_heavy():
    script = """
import sys
from matrixgames import extensive, formats, games, lp, markov, plot, search, stochastic
from matrixgames.cli import _application
_application()
heavy = {"numba", "scipy", "cvxpy", "pulp", "matplotlib", "chess", "starlette", "pandas"}
print(*heavy & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == []
