"""The jobs that `stochastic` and the tables hand over."""

from matrixgames._tables.build import solve_table as solve
from matrixgames._ur.layout import UrLayout as table_layout

__all__ = ["solve", "table_layout"]
