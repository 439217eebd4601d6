"""Imports point only upward in the table of docs/architecture.md, and heavy ones wait."""

import ast
import subprocess
import sys
from pathlib import Path

PACKAGE = Path(__file__).parents[1] / "matrixgames"
LAYERS = ["lp", "formats", "games", "search", "markov", "stochastic", "plot", "explorer", "cli"]


def level(name):
    return LAYERS.index(name) if name in LAYERS else -1


def imported_parts(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            for alias in node.names:
                package, *parts = (prefix + alias.name).split(".")
                if package == "matrixgames" and parts:
                    yield parts[0]


def test_imports_point_upward():
    wrong = [
        (str(path), part)
        for path in PACKAGE.rglob("*.py")
        if path.parent != PACKAGE or path.stem not in ("__init__", "__main__")
        for part in imported_parts(path)
        if level(part) > level(path.relative_to(PACKAGE).parts[0])
    ]
    assert wrong == []


def test_importing_loads_nothing_heavy():
    script = """
import sys
from matrixgames import formats, games, lp, markov, plot, search, stochastic
from matrixgames.cli import _application
_application()
heavy = {"numba", "scipy", "cvxpy", "pulp", "matplotlib", "chess", "starlette", "pandas"}
print(*heavy & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == []
