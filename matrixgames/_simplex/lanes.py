"""Many small games at once: the simplex method of `method`, on vectors in place of numbers.

Each lane of a vector belongs to another game. So the code selects with `where` instead of
branching, and a row's or a column's number, which differs from game to game, is a vector too.
"""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numba import extending

from matrixgames._runtime.arrays import Floats
from matrixgames._runtime.jit import Function, kernel
from matrixgames._runtime.numbers import WHOLE_FLOATS
from matrixgames._runtime.vector_arrays import LANES, anywhere, new_vectors, repeated, where
from matrixgames._runtime.vectors import Vector
from matrixgames._simplex import compiled  # noqa: F401  (it compiles the functions of `rounding`)
from matrixgames._simplex.method import LEAST_GAIN, LEAST_PIVOT
from matrixgames._simplex.rounding import (
    BLURRED,
    LEAST_SPREAD,
    NEGLIGIBLE,
    gap_around,
    is_noise,
    passes,
    rounding,
)

Vectors: TypeAlias = Any
"""An array of vectors."""

_step: Callable[[Function], Function] = extending.register_jitable(
    fastmath={"contract"}, forceinline=True
)

_NONE = -1.0
"""The pivot's row and column in a game that is solved."""


@kernel
def solve_in_lanes(games: Floats, values: Floats, x: Floats, y: Floats, gaps: Floats) -> None:
    """Fill in each game's answer. Its gap is -1 unless the answer is certified."""
    count, m, n = games.shape
    payoffs, payoffs_by_lane = new_vectors((m, n))
    strategies, strategies_by_lane = new_vectors((m + n,))
    answers, answers_by_lane = new_vectors((2,))
    tableau = new_vectors((m + 1, n + 1))[0]
    variables, pivot_column = new_vectors((n + m,))[0], new_vectors((m + 1,))[0]
    for start in range(0, count, LANES):
        used = min(LANES, count - start)
        for lane in range(used):
            for i in range(m):
                for j in range(n):
                    payoffs_by_lane[i, j, lane] = games[start + lane, i, j]
        floor, ceiling, safest_row, safest_column = _pure_play(payoffs)
        _fill_tableau(payoffs, floor, ceiling, tableau, variables)
        for _ in range(2 * (m + n)):
            column = _steepest_column(tableau)
            if not anywhere(column > _NONE):
                break
            row, pivot = _ratio_test(tableau, column, pivot_column)
            _pivot(tableau, row, column, pivot, pivot_column)
            _swap_variables(variables, column, where(row > _NONE, row + n, _NONE))
        _read_strategies(
            tableau, variables, floor == ceiling, safest_row, safest_column, strategies
        )
        answers[0], answers[1] = _certify(payoffs, floor, ceiling, strategies)
        for lane in range(used):
            g = start + lane
            values[g], gaps[g] = answers_by_lane[0, lane], answers_by_lane[1, lane]
            for i in range(m):
                x[g, i] = strategies_by_lane[i, lane]
            for j in range(n):
                y[g, j] = strategies_by_lane[m + j, lane]


@_step
def _pure_play(payoffs: Vectors) -> tuple[Vector, Vector, Vector, Vector]:
    """The maximin and the minimax, and the row and the column that secure them."""
    m, n = payoffs.shape
    floor, safest_row = repeated(-np.inf), repeated(0.0)
    for i in range(m):
        lowest = repeated(np.inf)
        for j in range(n):
            lowest = min(lowest, payoffs[i, j])
        floor, safest_row = max(floor, lowest), where(lowest > floor, i, safest_row)
    ceiling, safest_column = repeated(np.inf), repeated(0.0)
    for j in range(n):
        highest = repeated(-np.inf)
        for i in range(m):
            highest = max(highest, payoffs[i, j])
        ceiling, safest_column = min(ceiling, highest), where(highest < ceiling, j, safest_column)
    return floor, ceiling, safest_row, safest_column


@_step
def _fill_tableau(
    payoffs: Vectors, floor: Vector, ceiling: Vector, tableau: Vectors, variables: Vectors
) -> None:
    """A game with a saddle point gets costs of zero, and so no pivots."""
    m, n = payoffs.shape
    is_mixed = ceiling - floor >= LEAST_SPREAD
    scale = where(is_mixed, 1.0 / (ceiling - floor), 0.0)
    for i in range(m):
        for j in range(n):
            tableau[i, j] = (payoffs[i, j] - floor) * scale + 1.0
        tableau[i, n] = repeated(1.0)
    for j in range(n):
        tableau[m, j] = where(is_mixed, -1.0, 0.0)
    tableau[m, n] = repeated(0.0)
    for k in range(n + m):
        variables[k] = repeated(k)


@_step
def _steepest_column(tableau: Vectors) -> Vector:
    m, n = tableau.shape[0] - 1, tableau.shape[1] - 1
    column, best_gain, best_length = repeated(_NONE), repeated(0.0), repeated(1.0)
    for j in range(n):
        cost, length = tableau[m, j], repeated(1.0)
        for i in range(m):
            length = length + tableau[i, j] * tableau[i, j]
        is_steeper = (cost < -LEAST_GAIN) & (cost * cost * best_length > best_gain * length)
        column = where(is_steeper, j, column)
        best_gain = where(is_steeper, cost * cost, best_gain)
        best_length = where(is_steeper, length, best_length)
    return column


@_step
def _ratio_test(tableau: Vectors, column: Vector, pivot_column: Vectors) -> tuple[Vector, Vector]:
    """The pivot's row and the pivot. Copies out the column, which is zero in a solved game."""
    m, n = tableau.shape[0] - 1, tableau.shape[1] - 1
    for i in range(m + 1):
        pivot_column[i] = repeated(0.0)
    for j in range(n):
        for i in range(m + 1):
            pivot_column[i] = where(column == j, tableau[i, j], pivot_column[i])
    row, pivot, best_side = repeated(_NONE), repeated(0.0), repeated(1.0)
    for i in range(m):
        entry, side = pivot_column[i], tableau[i, n]
        blocks = (entry > LEAST_PIVOT) & (side * pivot < best_side * entry)
        row, pivot = where(blocks, i, row), where(blocks, entry, pivot)
        best_side = where(blocks, side, best_side)
    return row, pivot


@_step
def _pivot(
    tableau: Vectors, row: Vector, column: Vector, pivot: Vector, pivot_column: Vectors
) -> None:
    """One rank-one update does it all, given 1 more in the pivot's row and 1 less in its column."""
    m, n = tableau.shape[0] - 1, tableau.shape[1] - 1
    inverse = where(row > _NONE, 1.0 / pivot, 0.0)
    for i in range(m):
        pivot_column[i] = pivot_column[i] - where(row == i, 1.0, 0.0)
    for j in range(n + 1):
        in_pivot_row = repeated(0.0)
        for i in range(m):
            in_pivot_row = where(row == i, tableau[i, j], in_pivot_row)
        factor = (in_pivot_row + where(column == j, 1.0, 0.0)) * inverse
        for i in range(m + 1):
            tableau[i, j] = tableau[i, j] - pivot_column[i] * factor


@_step
def _swap_variables(variables: Vectors, one: Vector, other: Vector) -> None:
    first = second = repeated(0.0)
    for k in range(len(variables)):
        first, second = (
            where(one == k, variables[k], first),
            where(other == k, variables[k], second),
        )
    for k in range(len(variables)):
        variables[k] = where(one == k, second, where(other == k, first, variables[k]))


@_step
def _read_strategies(
    tableau: Vectors,
    variables: Vectors,
    is_saddle: Vector,
    safest_row: Vector,
    safest_column: Vector,
    strategies: Vectors,
) -> None:
    """x, then y."""
    m, n = tableau.shape[0] - 1, tableau.shape[1] - 1
    for i in range(m):
        weight = where(is_saddle & (safest_row == i), 1.0, 0.0)
        for j in range(n):
            weight = where(variables[j] == n + i, tableau[m, j], weight)
        strategies[i] = weight
    for j in range(n):
        weight = where(is_saddle & (safest_column == j), 1.0, 0.0)
        for i in range(m):
            weight = where(variables[n + i] == j, tableau[i, n], weight)
        strategies[m + j] = weight
    for first, end in (0, m), (m, m + n):
        total = repeated(0.0)
        for k in range(first, end):
            strategies[k] = where(strategies[k] > NEGLIGIBLE, strategies[k], 0.0)
            total = total + strategies[k]
        for k in range(first, end):
            strategies[k] = strategies[k] / total


@_step
def _certify(
    payoffs: Vectors, floor: Vector, ceiling: Vector, strategies: Vectors
) -> tuple[Vector, Vector]:
    """The value and the gap, as in `method`."""
    m, n = payoffs.shape
    centre = min(max(0.0, floor), ceiling)
    value, upper, least_upper = repeated(0.0), repeated(-np.inf), repeated(-np.inf)
    is_clear = (floor == ceiling) | (ceiling - floor >= LEAST_SPREAD)
    for i in range(m):
        gain = size = repeated(0.0)
        for j in range(n):
            is_clear = is_clear & (abs(payoffs[i, j]) < WHOLE_FLOATS)
            payoff, weight = payoffs[i, j] - centre, strategies[m + j]
            gain, size = gain + payoff * weight, size + abs(payoff) * weight
        value = value + strategies[i] * gain
        error = rounding(n, size)
        upper, least_upper = max(upper, gain + error), max(least_upper, gain - error)
    stakes, lower, greatest_lower = repeated(0.0), repeated(np.inf), repeated(np.inf)
    for j in range(n):
        loss = size = distance = repeated(0.0)
        for i in range(m):
            payoff, weight = payoffs[i, j] - centre, strategies[i]
            loss, size = loss + payoff * weight, size + abs(payoff) * weight
            distance = distance + abs(payoff - value) * weight
        stakes = stakes + distance * strategies[m + j]
        error = rounding(m, size)
        lower, greatest_lower = min(lower, loss - error), min(greatest_lower, loss + error)
    value = where(is_noise(value + centre, stakes), 0.0, value + centre)
    gap = gap_around(value - centre, lower, upper, ceiling - floor)
    is_clear = is_clear & ((abs(value) > 0.0) | (gap < BLURRED))
    return value, where(is_clear & passes(least_upper - greatest_lower, stakes), gap, -1.0)
