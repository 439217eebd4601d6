"""The simplex method on a dense tableau, in the part of Python that Numba compiles.

These functions run interpreted or compiled (see `compiled`), with the same result to the last bit.

With L the maximin and U the minimax, M = 1 + (A − L) / (U − L) has a value between 1 and 2,
whatever the units, the offset and the largest entries of A. The program is: maximise sum(y)
subject to M y ≤ 1 and y ≥ 0. Scaled to sum to one, y and the dual x are the strategies.

The tableau has a row for each basic variable and a column for each other one, then the objective
row and the right-hand side. Variables below n are the columns' y, the rest the rows' slacks.
"""

import numpy as np
from numpy.typing import NDArray

from matrixgames._runtime.arrays import Floats
from matrixgames._runtime.numbers import WHOLE_FLOATS
from matrixgames._simplex.rounding import (
    BLURRED,
    LEAST_SPREAD,
    NEGLIGIBLE,
    gap_around,
    is_noise,
    passes,
    rounding,
)

Indices = NDArray[np.int64]

LEAST_PIVOT = 1e-10
LEAST_GAIN = 1e-13
_TIE = 1e-14
_NUDGE = 1e-9
PIVOTS_PER_ACTION = 20


def solve_small(payoffs: Floats, x: Floats, y: Floats) -> tuple[float, float]:
    """Fill in both strategies and return the value and the gap, which is -1 unless certified."""
    m, n = payoffs.shape
    unusable = 0
    for i in range(m):
        for j in range(n):
            unusable += not abs(payoffs[i, j]) < WHOLE_FLOATS
    if unusable:
        return 0.0, -1.0
    tableau = np.empty((m + 2, n + 1))
    floor, ceiling = find_strategies(payoffs, x, y, tableau, np.empty(m + n, np.int64))
    if floor == ceiling:
        return floor + 0.0, 0.0
    return _certify(payoffs, floor, ceiling, x, y, tableau[0], tableau[1])


def find_strategies(
    payoffs: Floats, x: Floats, y: Floats, tableau: Floats, variables: Indices
) -> tuple[float, float]:
    """Two distributions, optimal but for rounding or failure. Returns the maximin and minimax."""
    m, n = payoffs.shape
    highest = tableau[m + 1]
    for j in range(n):
        highest[j] = -np.inf
        y[j] = 0.0
    floor, safest_row = -np.inf, 0
    for i in range(m):
        lowest = np.inf
        for j in range(n):
            lowest = min(lowest, payoffs[i, j])
            highest[j] = max(highest[j], payoffs[i, j])
        if lowest > floor:
            floor, safest_row = lowest, i
        x[i] = 0.0
    ceiling, safest_column = np.inf, 0
    for j in range(n):
        if highest[j] < ceiling:
            ceiling, safest_column = highest[j], j
    if ceiling - floor >= LEAST_SPREAD:
        fill_tableau(payoffs, floor, ceiling, tableau, variables)
        pivot_to_optimum(tableau, variables, PIVOTS_PER_ACTION * (m + n))
        if read_strategies(tableau, variables, x, y):
            return floor, ceiling
    for i in range(m):
        x[i] = i == safest_row
    for j in range(n):
        y[j] = j == safest_column
    return floor, ceiling


def fill_tableau(
    payoffs: Floats, floor: float, ceiling: float, tableau: Floats, variables: Indices
) -> None:
    """The tableau at y = 0. One more row below it holds each column's squared length."""
    m, n = payoffs.shape
    scale = 1.0 / (ceiling - floor)
    for j in range(n):
        tableau[m, j] = -1.0
        tableau[m + 1, j] = 1.0
    tableau[m, n] = tableau[m + 1, n] = 0.0
    for i in range(m):
        for j in range(n):
            entry = (payoffs[i, j] - floor) * scale + 1.0
            tableau[i, j] = entry
            tableau[m + 1, j] += entry * entry
        tableau[i, n] = 1.0 + _nudge(i)
    for k in range(m + n):
        variables[k] = k


def _nudge(row: int) -> float:
    """A tiny, irregular shift of a row's right-hand side. Without it, ties stall the method."""
    return _NUDGE * (1 + (((row * row + row) * 40503) & 0xFFFF) / 0x10000)


def pivot_to_optimum(tableau: Floats, variables: Indices, most_pivots: int) -> bool:
    """Pivot along the steepest edges. False if there is more to do after `most_pivots`."""
    m, n = tableau.shape[0] - 2, tableau.shape[1] - 1
    for _ in range(most_pivots):
        column, steepest = -1, 0.0
        for j in range(n):
            cost = tableau[m, j]
            if cost < -LEAST_GAIN and cost * cost > steepest * tableau[m + 1, j]:
                column, steepest = j, cost * cost / tableau[m + 1, j]
        if column < 0:
            return True

        # Harris's ratio test: of the rows that all but tie, the one with the largest pivot.
        step = np.inf
        for i in range(m):
            if tableau[i, column] > LEAST_PIVOT:
                step = min(step, (max(tableau[i, n], 0.0) + _TIE) / tableau[i, column])
        step *= 1 + 2.0**-50  # so that rounding cannot exclude the row that set it
        row, pivot = -1, LEAST_PIVOT
        for i in range(m):
            if tableau[i, column] > pivot and tableau[i, n] <= step * tableau[i, column]:
                row, pivot = i, tableau[i, column]
        if row < 0:
            return True

        variables[column], variables[n + row] = variables[n + row], variables[column]
        _pivot(tableau, row, column)
    return False


def _pivot(tableau: Floats, row: int, column: int) -> None:
    m, width = tableau.shape[0] - 2, tableau.shape[1]
    inverse = 1.0 / tableau[row, column]
    tableau[row, column] = 1.0
    tableau[row, width - 1] = max(tableau[row, width - 1], 0.0)
    for j in range(width):
        tableau[row, j] *= inverse
        tableau[m + 1, j] = 1.0 + tableau[row, j] * tableau[row, j]
    # The other m rows go two at a time, which halves the loads and stores that they share.
    for k in range(0, m - 1, 2):
        a, b = k + (k >= row), k + 1 + (k + 1 >= row)
        a_factor, b_factor = tableau[a, column], tableau[b, column]
        tableau[a, column] = tableau[b, column] = 0.0
        for j in range(width):
            a_entry = tableau[a, j] - a_factor * tableau[row, j]
            b_entry = tableau[b, j] - b_factor * tableau[row, j]
            tableau[a, j], tableau[b, j] = a_entry, b_entry
            tableau[m + 1, j] += a_entry * a_entry + b_entry * b_entry
    if m % 2:
        cost, tableau[m, column] = tableau[m, column], 0.0
        for j in range(width):
            tableau[m, j] -= cost * tableau[row, j]


def read_strategies(tableau: Floats, variables: Indices, x: Floats, y: Floats) -> bool:
    """Write the basic solution, without the nudges, into zeros. False if it is no strategy."""
    m, n = len(x), len(y)
    x_total = y_total = 0.0
    for j in range(n):
        if variables[j] >= n:
            nudge = _nudge(variables[j] - n)
            for i in range(m):
                tableau[i, n] -= nudge * tableau[i, j]
            if tableau[m, j] > NEGLIGIBLE:
                x[variables[j] - n] = tableau[m, j]
                x_total += tableau[m, j]
    for i in range(m):
        if variables[n + i] < n and tableau[i, n] > NEGLIGIBLE:
            y[variables[n + i]] = tableau[i, n]
            y_total += tableau[i, n]
    for i in range(m):
        x[i] /= np.float64(x_total)
    for j in range(n):
        y[j] /= np.float64(y_total)
    return 0.0 < x_total < np.inf and 0.0 < y_total < np.inf


def _certify(
    payoffs: Floats,
    floor: float,
    ceiling: float,
    x: Floats,
    y: Floats,
    losses: Floats,
    sizes: Floats,
) -> tuple[float, float]:
    """The value and the gap. `losses` and `sizes` are scratch space, a cell for each column."""
    m, n = payoffs.shape
    centre = min(max(0.0, floor), ceiling)
    x_terms = y_terms = 0
    for j in range(n):
        losses[j] = sizes[j] = 0.0
        y_terms += y[j] != 0.0
    value, upper, least_upper = 0.0, -np.inf, -np.inf
    for i in range(m):
        gain = size = 0.0
        for j in range(n):
            payoff = payoffs[i, j] - centre
            gain += payoff * y[j]
            size += abs(payoff) * y[j]
        value += x[i] * gain
        error = rounding(y_terms, size)
        upper, least_upper = max(upper, gain + error), max(least_upper, gain - error)
    stakes = 0.0
    for i in range(m):
        if x[i] != 0.0:
            x_terms += 1
            for j in range(n):
                payoff = payoffs[i, j] - centre
                losses[j] += payoff * x[i]
                sizes[j] += abs(payoff) * x[i]
                stakes += x[i] * abs(payoff - value) * y[j]
    lower = greatest_lower = np.inf
    for j in range(n):
        error = rounding(x_terms, sizes[j])
        lower, greatest_lower = (
            min(lower, losses[j] - error),
            min(greatest_lower, losses[j] + error),
        )
    value = 0.0 if is_noise(value + centre, stakes) else value + centre
    gap = gap_around(value - centre, lower, upper, ceiling - floor)
    is_clear = ceiling - floor >= LEAST_SPREAD and (value != 0.0 or gap < BLURRED)
    return value, gap if is_clear and passes(least_upper - greatest_lower, stakes) else -1.0
