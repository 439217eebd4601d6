"""The simplex method on a dense tableau, in the part of Python that Numba compiles.

These functions run interpreted or compiled (see `_kernels`), with the same result to the last bit.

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
from matrixgames.lp._floats.certificate import NEGLIGIBLE, ROUNDING, SUM_ROUNDING, TOLERANCE

Indices = NDArray[np.int64]

LEAST_PIVOT = 1e-10
LEAST_GAIN = 1e-13
LEAST_SPREAD = 1e-200
_TIE = 1e-14
_NUDGE = 1e-9
PIVOTS_PER_ACTION = 20


def solve_small(payoffs: Floats, x: Floats, y: Floats) -> tuple[float, float]:
    """Fill in both strategies and return the value and the gap, which is -1 unless certified."""
    m, n = payoffs.shape
    tableau = np.empty((m + 2, n + 1))
    highest = tableau[m + 1]
    for j in range(n):
        highest[j] = -np.inf
        y[j] = 0.0
    floor, safest_row, unusable = -np.inf, 0, 0
    for i in range(m):
        lowest = np.inf
        for j in range(n):
            payoff = payoffs[i, j]
            unusable += not abs(payoff) < WHOLE_FLOATS
            lowest = min(lowest, payoff)
            highest[j] = max(highest[j], payoff)
        if lowest > floor:
            floor, safest_row = lowest, i
        x[i] = 0.0
    ceiling, safest_column = np.inf, 0
    for j in range(n):
        if highest[j] < ceiling:
            ceiling, safest_column = highest[j], j
    if unusable or 0.0 < ceiling - floor < LEAST_SPREAD:
        return 0.0, -1.0
    if floor == ceiling:
        x[safest_row] = y[safest_column] = 1.0
        return floor + 0.0, 0.0

    variables = np.empty(m + n, np.int64)
    fill_tableau(payoffs, floor, ceiling, tableau, variables)
    pivot_to_optimum(tableau, variables, PIVOTS_PER_ACTION * (m + n))
    read_strategies(tableau, variables, x, y)
    return _certify(payoffs, min(max(0.0, floor), ceiling), x, y, highest)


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
    return _NUDGE * (1 + ((row * row + row) * 40503 & 0xFFFF) / 0x10000)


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


def read_strategies(tableau: Floats, variables: Indices, x: Floats, y: Floats) -> None:
    """Write the basic solution, without the nudges, into two arrays of zeros."""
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


def _certify(
    payoffs: Floats, centre: float, x: Floats, y: Floats, column_payoffs: Floats
) -> tuple[float, float]:
    """The test of `_certificate.certify`."""
    m, n = payoffs.shape
    for j in range(n):
        column_payoffs[j] = 0.0
    value, upper, lower = 0.0, -np.inf, np.inf
    for i in range(m):
        row_payoff = 0.0
        for j in range(n):
            row_payoff += (payoffs[i, j] - centre) * y[j]
            column_payoffs[j] += (payoffs[i, j] - centre) * x[i]
        value += x[i] * row_payoff
        upper = max(upper, row_payoff)
    for j in range(n):
        lower = min(lower, column_payoffs[j])
    stakes = 0.0
    for i in range(m):
        if x[i] != 0.0:
            for j in range(n):
                stakes += x[i] * abs(payoffs[i, j] - centre - value) * y[j]
    allowed = TOLERANCE * stakes
    if not (upper - lower <= allowed or _gap_beyond_rounding(payoffs, centre, x, y) <= allowed):
        return 0.0, -1.0
    value += centre
    return 0.0 if abs(value) <= ROUNDING * stakes else value, max(upper - lower, 0.0)


def _gap_beyond_rounding(payoffs: Floats, centre: float, x: Floats, y: Floats) -> float:
    """Decides the games in which one player does not mix, so that nothing is at stake."""
    m, n = payoffs.shape
    upper, lower = -np.inf, np.inf
    for i in range(m):
        gain = 0.0
        for j in range(n):
            term = (payoffs[i, j] - centre) * y[j]
            gain += term - SUM_ROUNDING * abs(term)
        upper = max(upper, gain)
    for j in range(n):
        loss = 0.0
        for i in range(m):
            term = (payoffs[i, j] - centre) * x[i]
            loss += term + SUM_ROUNDING * abs(term)
        lower = min(lower, loss)
    return upper - lower
