"""Many small games at once: the method of `_simplex`, with one game in each vector lane.

The last axis of every array runs over the games, and so does every innermost loop. Those loops
select instead of branching, so the compiler turns them into vector instructions.
"""

import numpy as np

from matrixgames._runtime.arrays import Floats
from matrixgames._runtime.jit import kernel
from matrixgames._runtime.numbers import WHOLE_FLOATS
from matrixgames.lp._floats.certificate import NEGLIGIBLE, ROUNDING, TOLERANCE
from matrixgames.lp._floats.simplex import LEAST_GAIN, LEAST_PIVOT, LEAST_SPREAD

LANES = 64


@kernel
def solve_in_lanes(games: Floats, values: Floats, x: Floats, y: Floats, gaps: Floats) -> None:
    """Fill in each game's answer. Its gap is -1 unless the answer is certified."""
    count, m, n = games.shape
    payoffs, tableau = np.zeros((m, n, LANES)), np.empty((m + 1, n + 1, LANES))
    variables, strategies = np.empty((n + m, LANES)), np.empty((m + n, LANES))
    pivot_row, pivot_column = np.empty((n + 1, LANES)), np.empty((m + 1, LANES))
    bounds, answers, scratch = np.empty((5, LANES)), np.empty((2, LANES)), np.empty((6, LANES))
    for start in range(0, count, LANES):
        block = games[start : start + LANES]
        for i in range(m):
            for j in range(n):
                for g in range(len(block)):
                    payoffs[i, j, g] = block[g, i, j]
        _find_bounds(payoffs, bounds, scratch)
        _fill_tableau(payoffs, bounds, tableau, variables, scratch)
        for _ in range(2 * (m + n)):
            if not _choose_column(tableau, scratch):
                break
            _choose_row(tableau, pivot_column, scratch)
            _pivot(tableau, variables, pivot_row, pivot_column, scratch)
        _read_strategies(tableau, variables, bounds, strategies, scratch)
        _certify(payoffs, bounds, strategies, answers, scratch)
        _store(answers, strategies, values[start:], x[start:], y[start:], gaps[start:], len(block))


# The rows of `bounds`; and those of `scratch` that carry a pivot's place from step to step.
_FLOOR, _CEILING, _SAFEST_ROW, _SAFEST_COLUMN, _UNUSABLE = range(5)
_ROW, _COLUMN, _PIVOT = range(3, 6)


@kernel(fastmath={"contract"})
def _find_bounds(payoffs: Floats, bounds: Floats, scratch: Floats) -> None:
    m, n, _ = payoffs.shape
    for g in range(LANES):
        bounds[_FLOOR, g], bounds[_CEILING, g], bounds[_UNUSABLE, g] = -np.inf, np.inf, 0.0
    for i in range(m):
        for g in range(LANES):
            scratch[0, g] = np.inf
        for j in range(n):
            for g in range(LANES):
                payoff, least = payoffs[i, j, g], scratch[0, g]
                scratch[0, g] = payoff if payoff < least else least
                bounds[_UNUSABLE, g] += 0.0 if abs(payoff) < WHOLE_FLOATS else 1.0
        for g in range(LANES):
            least, floor, row = scratch[0, g], bounds[_FLOOR, g], bounds[_SAFEST_ROW, g]
            bounds[_FLOOR, g] = least if least > floor else floor
            bounds[_SAFEST_ROW, g] = float(i) if least > floor else row
    for j in range(n):
        for g in range(LANES):
            scratch[0, g] = -np.inf
        for i in range(m):
            for g in range(LANES):
                payoff, most = payoffs[i, j, g], scratch[0, g]
                scratch[0, g] = payoff if payoff > most else most
        for g in range(LANES):
            most, ceiling, column = scratch[0, g], bounds[_CEILING, g], bounds[_SAFEST_COLUMN, g]
            bounds[_CEILING, g] = most if most < ceiling else ceiling
            bounds[_SAFEST_COLUMN, g] = float(j) if most < ceiling else column


@kernel(fastmath={"contract"})
def _fill_tableau(
    payoffs: Floats, bounds: Floats, tableau: Floats, variables: Floats, scratch: Floats
) -> None:
    """A game with a saddle point gets costs of zero, and so no pivots."""
    m, n, _ = payoffs.shape
    for g in range(LANES):
        spread = bounds[_CEILING, g] - bounds[_FLOOR, g]
        scratch[0, g] = 1.0 / spread if spread > LEAST_SPREAD else 0.0
        tableau[m, n, g] = 0.0
    for i in range(m):
        for j in range(n):
            for g in range(LANES):
                tableau[i, j, g] = (payoffs[i, j, g] - bounds[_FLOOR, g]) * scratch[0, g] + 1.0
        for g in range(LANES):
            tableau[i, n, g] = 1.0
    for j in range(n):
        for g in range(LANES):
            tableau[m, j, g] = -1.0 if scratch[0, g] > 0.0 else 0.0
    for k in range(n + m):
        for g in range(LANES):
            variables[k, g] = k


@kernel(fastmath={"contract"})
def _choose_column(tableau: Floats, scratch: Floats) -> bool:
    """The steepest edge, or -1 in a game that is solved. False if all are."""
    m, n = tableau.shape[0] - 1, tableau.shape[1] - 1
    for g in range(LANES):
        scratch[1, g], scratch[2, g], scratch[_COLUMN, g] = 0.0, 1.0, -1.0
    for j in range(n):
        for g in range(LANES):
            scratch[0, g] = 1.0
        for i in range(m):
            for g in range(LANES):
                scratch[0, g] += tableau[i, j, g] * tableau[i, j, g]
        for g in range(LANES):
            cost, length = tableau[m, j, g], scratch[0, g]
            best_gain, best_length, column = scratch[1, g], scratch[2, g], scratch[_COLUMN, g]
            steeper = (cost < -LEAST_GAIN) & (cost * cost * best_length > best_gain * length)
            scratch[1, g] = cost * cost if steeper else best_gain
            scratch[2, g] = length if steeper else best_length
            scratch[_COLUMN, g] = float(j) if steeper else column
    unsolved = 0
    for g in range(LANES):
        unsolved += scratch[_COLUMN, g] >= 0.0
    return unsolved > 0


@kernel(fastmath={"contract"})
def _choose_row(tableau: Floats, pivot_column: Floats, scratch: Floats) -> None:
    """Copy out the pivot column, which is zero in a solved game, and make the ratio test."""
    m, n = tableau.shape[0] - 1, tableau.shape[1] - 1
    for i in range(m + 1):
        for g in range(LANES):
            pivot_column[i, g] = 0.0
        for j in range(n):
            for g in range(LANES):
                entry = tableau[i, j, g]
                pivot_column[i, g] += entry if scratch[_COLUMN, g] == j else 0.0
    for g in range(LANES):
        scratch[0, g], scratch[_PIVOT, g], scratch[_ROW, g] = 1.0, 0.0, -1.0
    for i in range(m):
        for g in range(LANES):
            side, entry = tableau[i, n, g], pivot_column[i, g]
            best_side, pivot, row = scratch[0, g], scratch[_PIVOT, g], scratch[_ROW, g]
            blocks = (entry > LEAST_PIVOT) & (side * pivot < best_side * entry)
            scratch[0, g] = side if blocks else best_side
            scratch[_PIVOT, g] = entry if blocks else pivot
            scratch[_ROW, g] = float(i) if blocks else row


@kernel(fastmath={"contract"})
def _pivot(
    tableau: Floats, variables: Floats, pivot_row: Floats, pivot_column: Floats, scratch: Floats
) -> None:
    """One rank-one update does it all, given 1 more in the pivot's row and 1 less in its column."""
    m, n = tableau.shape[0] - 1, tableau.shape[1] - 1
    for g in range(LANES):
        scratch[0, g] = 1.0 / scratch[_PIVOT, g] if scratch[_ROW, g] >= 0.0 else 0.0
        scratch[1, g] = 0.0
    for j in range(n + 1):
        for g in range(LANES):
            pivot_row[j, g] = 1.0 if scratch[_COLUMN, g] == j else 0.0
        for i in range(m):
            for g in range(LANES):
                entry = tableau[i, j, g]
                pivot_row[j, g] += entry if scratch[_ROW, g] == i else 0.0
        for g in range(LANES):
            pivot_row[j, g] *= scratch[0, g]
    for i in range(m + 1):
        for g in range(LANES):
            pivot_column[i, g] -= 1.0 if scratch[_ROW, g] == i else 0.0
        for j in range(n + 1):
            for g in range(LANES):
                tableau[i, j, g] -= pivot_column[i, g] * pivot_row[j, g]
    # The entering and the leaving variable swap places: each becomes their sum less itself.
    for k in range(n + m):
        place, index = (_COLUMN, k) if k < n else (_ROW, k - n)
        for g in range(LANES):
            variable = variables[k, g]
            scratch[1, g] += variable if scratch[place, g] == index else 0.0
    for k in range(n + m):
        place, index = (_COLUMN, k) if k < n else (_ROW, k - n)
        for g in range(LANES):
            variable, both = variables[k, g], scratch[1, g]
            variables[k, g] = both - variable if scratch[place, g] == index else variable


@kernel(fastmath={"contract"})
def _read_strategies(
    tableau: Floats, variables: Floats, bounds: Floats, strategies: Floats, scratch: Floats
) -> None:
    """x, then y."""
    m, n = tableau.shape[0] - 1, tableau.shape[1] - 1
    for is_y in range(2):
        first, actions, places = (m, n, m) if is_y else (0, m, n)
        for g in range(LANES):
            scratch[0, g] = 0.0
        for action in range(actions):
            own, name = first + action, action if is_y else n + action
            for g in range(LANES):
                is_safest = bounds[_SAFEST_ROW + is_y, g] == action
                is_saddle = bounds[_FLOOR, g] == bounds[_CEILING, g]
                strategies[own, g] = 1.0 if is_safest & is_saddle else 0.0
            for place in range(places):
                i, j, k = (place, n, n + place) if is_y else (m, place, place)
                for g in range(LANES):
                    weight = tableau[i, j, g]
                    is_own = (variables[k, g] == name) & (weight > NEGLIGIBLE)
                    strategies[own, g] += weight if is_own else 0.0
            for g in range(LANES):
                scratch[0, g] += strategies[own, g]
        for own in range(first, first + actions):
            for g in range(LANES):
                strategies[own, g] /= scratch[0, g]


@kernel(fastmath={"contract"})
def _certify(
    payoffs: Floats, bounds: Floats, strategies: Floats, answers: Floats, scratch: Floats
) -> None:
    """The certificate, with no allowance for rounding. The answers are the value and the gap."""
    m, n, _ = payoffs.shape
    total, centre, value, upper, lower, stakes = 0, 1, 2, 3, 4, 5
    for g in range(LANES):
        scratch[centre, g] = min(max(0.0, bounds[_FLOOR, g]), bounds[_CEILING, g])
        scratch[value, g] = scratch[stakes, g] = 0.0
        scratch[upper, g], scratch[lower, g] = -np.inf, np.inf
    for i in range(m):
        for g in range(LANES):
            scratch[total, g] = 0.0
        for j in range(n):
            for g in range(LANES):
                payoffs[i, j, g] -= scratch[centre, g]
                scratch[total, g] += payoffs[i, j, g] * strategies[m + j, g]
        for g in range(LANES):
            gain, most = scratch[total, g], scratch[upper, g]
            scratch[value, g] += gain * strategies[i, g]
            scratch[upper, g] = most if most > gain else gain
    for j in range(n):
        for g in range(LANES):
            scratch[total, g] = 0.0
        for i in range(m):
            for g in range(LANES):
                payoff, weight = payoffs[i, j, g], strategies[i, g]
                scratch[total, g] += payoff * weight
                scratch[stakes, g] += (
                    abs(payoff - scratch[value, g]) * weight * strategies[m + j, g]
                )
        for g in range(LANES):
            loss, least = scratch[total, g], scratch[lower, g]
            scratch[lower, g] = least if least < loss else loss
    for g in range(LANES):
        gap, worth = scratch[upper, g] - scratch[lower, g], scratch[value, g] + scratch[centre, g]
        passes = (gap <= TOLERANCE * scratch[stakes, g]) & (bounds[_UNUSABLE, g] == 0.0)
        answers[0, g] = 0.0 if abs(worth) <= ROUNDING * scratch[stakes, g] else worth
        answers[1, g] = (gap if gap > 0.0 else 0.0) if passes else -1.0


@kernel
def _store(
    answers: Floats,
    strategies: Floats,
    values: Floats,
    x: Floats,
    y: Floats,
    gaps: Floats,
    count: int,
) -> None:
    m, n = x.shape[1], y.shape[1]
    for g in range(count):
        values[g], gaps[g] = answers[0, g], answers[1, g]
    for i in range(m):
        for g in range(count):
            x[g, i] = strategies[i, g]
    for j in range(n):
        for g in range(count):
            y[g, j] = strategies[m + j, g]
