"""A large game to a stated tolerance, by regret matching, in little more memory than it has."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from matrixgames._runtime.arrays import is_sparse, stored_value
from matrixgames._runtime.ticks import Throttle
from matrixgames._simplex.rounding import LEAST_SPREAD, rounding
from matrixgames.lp._floats import regret
from matrixgames.lp._matrix import PayoffMatrix, labels_of
from matrixgames.lp._solution import Solution, gap_around
from matrixgames.lp._waiting import Report

_LEAST_TOLERANCE = 1e-7
_MOST_SPARSE_ROUNDS = 20_000
_BLOCK_CELLS = 2**18
_MOST_SINGLE_CELLS = 2**24
_SHORT_STEPS = 2**16 - 2
_AIM = 0.98
"""The share of the tolerance at which the answer is first put to the test."""


def solve_roughly(matrix: PayoffMatrix, tolerance: float, report: Report) -> Solution | None:
    """None where the usual methods are quicker, or this one has taken as long as they would."""
    entries, (m, n) = matrix.entries, matrix.shape
    least, greatest = entries.min(), entries.max()
    size = max(abs(stored_value(least)), abs(stored_value(greatest)))
    if tolerance < _LEAST_TOLERANCE or size > 1 / LEAST_SPREAD:
        return None
    span, middle = float(greatest) - float(least), (float(greatest) + float(least)) / 2
    if span < LEAST_SPREAD or 4 * rounding(m + n, size) > tolerance * span:
        return None
    unit, products = _products(entries, middle, span, tolerance)
    most = _MOST_SPARSE_ROUNDS if is_sparse(entries) else min(m, n)
    aim, throttle = _AIM * tolerance, Throttle()
    for average in islice(regret.rounds((m, n), *products), most):
        share = average.gap * unit
        throttle(report, f"the gap is {share:.1e} of the payoffs' range")
        if share <= aim:
            solution = _measured(matrix, average, float(size))
            if solution.gap <= tolerance * span:
                return solution
            aim = 0.8 * share
    return None


def _blocks(entries: Any) -> Iterator[tuple[slice, Any]]:
    """Some rows at a time, in floats."""
    m, n = entries.shape
    step = m if is_sparse(entries) else max(1, _BLOCK_CELLS // n)
    for start in range(0, m, step):
        rows = slice(start, start + step)
        yield rows, entries[rows].astype(np.float64, copy=False)


def _products(
    entries: Any, middle: float, span: float, tolerance: float
) -> tuple[float, tuple[regret.Product, regret.Product]]:
    """Products with a rounded copy of the payoffs, and its unit as a share of their range."""
    if is_sparse(entries):
        rows = entries.astype(np.float64) / span
        return 1.0, (rows.dot, rows.T.tocsr().dot)
    is_short = entries.size > _MOST_SINGLE_CELLS and tolerance * _SHORT_STEPS > 1
    copy = np.empty(entries.shape, np.int16 if is_short else np.float32)
    for rows, block in _blocks(entries):
        scaled = (block - middle) * (_SHORT_STEPS / span)
        copy[rows] = np.rint(scaled) if is_short else scaled
    if not is_short:
        return 1 / _SHORT_STEPS, regret.in_single_precision(copy)
    from matrixgames.lp._floats.short_products import column_payoffs, row_payoffs

    return 1 / _SHORT_STEPS, (partial(row_payoffs, copy), partial(column_payoffs, copy))


def _measured(matrix: PayoffMatrix, average: regret.Average, size: float) -> Solution:
    """With the true gap, on the caller's own payoffs, of which none is larger than `size`."""
    x, y = (np.maximum(p, 0) / np.maximum(p, 0).sum() for p in (average.x, average.y))
    gains, losses = np.empty(len(x)), np.zeros(len(y))
    for rows, block in _blocks(matrix.entries):
        gains[rows] = block @ y
        losses += x[rows] @ block
    value = float(x @ gains)
    lower, upper = losses.min() - rounding(len(x), size), gains.max() + rounding(len(y), size)
    gap = gap_around(value, Fraction(lower), Fraction(upper))
    return Solution(value=value, row_strategy=x, column_strategy=y, gap=gap, **labels_of(matrix))
