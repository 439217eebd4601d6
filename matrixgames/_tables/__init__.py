"""The compiled, staged solvers of Ur and two-player Ludo, and their table files."""

from typing import TYPE_CHECKING

from matrixgames._runtime.imports import lazy_exports

if TYPE_CHECKING:
    from matrixgames._tables.build import solve_table
    from matrixgames._tables.table import load_table

__all__ = ["load_table", "solve_table"]

if not TYPE_CHECKING:
    __getattr__, __dir__ = lazy_exports(
        __name__, {".build": ["solve_table"], ".table": ["load_table"]}
    )
