"""The jobs that `stochastic` and the tables hand over, in a game of two players."""

from typing import Any

from matrixgames._ludo.layout import LudoLayout
from matrixgames._tables.build import solve_table
from matrixgames._tables.layout import Part, Stage
from matrixgames._tables.table import TableSolution
from matrixgames.games import Ludo


class _SweptLayout(LudoLayout):
    """With the kernel's work, which is planned from the layout and loads Numba."""

    def parts(self, stage: Stage) -> list[Part]:
        from matrixgames._ludo.sweep import tasks

        return [Part(tasks(self, stage), share=1.0, overshoot=0.0)]


def table_layout(game: Ludo) -> _SweptLayout | None:
    return _SweptLayout(game) if game.players == 2 else None


def solve(game: Ludo, **options: Any) -> TableSolution[Any, Any] | None:
    return solve_table(game, **options) if game.players == 2 else None
