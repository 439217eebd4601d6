"""Linear programs in HiGHS itself, which can be cancelled and can start from its last basis."""

from collections.abc import Callable
from typing import Any

import highspy
import numpy as np
from scipy import sparse

from matrixgames._runtime.arrays import Floats
from matrixgames._runtime.threads import run_threads

TIGHT = {"primal_feasibility_tolerance": 1e-10, "dual_feasibility_tolerance": 1e-10}


class Program:
    """Minimise a cost subject to least ≤ matrix @ z ≤ most and 0 ≤ z ≤ cap; `free` z have no 0."""

    def __init__(
        self,
        matrix: Any,
        least: Any,
        most: Any,
        *,
        cap: Any = np.inf,
        free: int = 0,
        **options: Any,
    ) -> None:
        columns = sparse.csc_array(matrix)
        m, n = columns.shape
        model = highspy.HighsLp()
        model.num_row_, model.num_col_ = m, n
        model.row_lower_, model.row_upper_ = np.full(m, least, float), np.full(m, most, float)
        model.col_lower_ = np.append(np.zeros(n - free), np.full(free, -np.inf))
        model.col_upper_, model.col_cost_ = np.full(n, cap, float), np.zeros(n)
        stored = model.a_matrix_
        stored.start_, stored.index_, stored.value_ = columns.indptr, columns.indices, columns.data
        self._highs = highspy.Highs()
        for name, setting in {"output_flag": False, **TIGHT, **options}.items():
            self._highs.setOptionValue(name, setting)
        self._highs.passModel(model)
        self._highs.HandleUserInterrupt = True

    def minimise(self, cost: Floats, tick: Callable[[], object]) -> tuple[Floats, Floats] | None:
        """The variables and the duals, or None if no optimum was found."""
        highs = self._highs
        highs.changeColsCost(len(cost), np.arange(len(cost), dtype=np.int32), cost)
        run_threads([highs.run], tick, highs.cancelSolve, patience=1)
        if highs.getModelStatus() != highspy.HighsModelStatus.kOptimal:
            return None
        found = highs.getSolution()
        return np.array(found.col_value), np.array(found.row_dual)

    def basis(self) -> list[int]:
        """The optimum's basic columns. Each row's slack counts as a column after the others."""
        found, basic = self._highs.getBasis(), highspy.HighsBasisStatus.kBasic
        return [
            j for j, status in enumerate(found.col_status + found.row_status) if status == basic
        ]
