"""Running the float simplex method: interpreted for a first few small games, then compiled."""

import sys
from collections.abc import Callable
from typing import Any

import numpy as np

from matrixgames._runtime.arrays import Floats, dense
from matrixgames._simplex import method
from matrixgames._simplex.rounding import LEAST_SPREAD
from matrixgames.lp._floats.certificate import Candidate, CentredGame
from matrixgames.lp._waiting import Report

_CELL_UPDATES_PER_SLICE = 100_000_000
_CALL_WORK = 5000

# Loading Numba takes as long as interpreting this much work, and compiling takes far longer.
_interpreter_budget = 250_000


def _implementation(rows: int, columns: int) -> Any:
    """The module `method` or `compiled`; both give the same bits."""
    global _interpreter_budget, solve_small
    _interpreter_budget -= _CALL_WORK + rows * columns * min(rows, columns)
    if _interpreter_budget >= 0 and "numba" not in sys.modules:
        return method
    from matrixgames._simplex import compiled

    solve_small = compiled.solve_small
    return compiled


def _solve_small_at_first(payoffs: Floats, x: Floats, y: Floats) -> tuple[float, float]:
    with np.errstate(all="ignore"):
        value, gap = _implementation(*payoffs.shape).solve_small(payoffs, x, y)
    return float(value), float(gap)


solve_small: Callable[[Floats, Floats, Floats], tuple[float, float]] = _solve_small_at_first


def candidate(game: CentredGame, report: Report) -> Candidate:
    """Pivot in slices, so that Ctrl-C works, with the longer side along the tableau's rows."""
    payoffs, floor, ceiling = dense(game.payoffs), game.floor, game.ceiling
    swapped = payoffs.shape[0] > payoffs.shape[1]
    if swapped:
        payoffs, floor, ceiling = np.negative(payoffs.T, order="C"), -ceiling, -floor
    m, n = payoffs.shape
    code = _implementation(m, n)
    tableau, variables = np.empty((m + 2, n + 1)), np.empty(m + n, np.int64)
    x, y = np.zeros(m), np.zeros(n)
    most = method.PIVOTS_PER_ACTION * (m + min(n, 10 * m))
    stride = min(most, 1 + _CELL_UPDATES_PER_SLICE // (m * n))
    with np.errstate(all="ignore"):
        code.fill_tableau(payoffs, floor, max(ceiling, floor + LEAST_SPREAD), tableau, variables)
        for pivots in range(stride, most + 1, stride):
            if code.pivot_to_optimum(tableau, variables, stride):
                break
            report(f"simplex method: {pivots:,} pivots")
        code.read_strategies(tableau, variables, x, y)
    rows, columns = variables[:n][variables[:n] >= n] - n, variables[n:][variables[n:] < n]
    return Candidate(y, x, (columns, rows)) if swapped else Candidate(x, y, (rows, columns))
