"""The functions of `method`, compiled."""

from typing import NamedTuple

import numpy as np
from numba import extending

from matrixgames._runtime.arrays import Floats
from matrixgames._runtime.jit import kernel
from matrixgames._simplex import method, rounding

for _callee in (
    method.find_strategies,
    method.fill_tableau,
    method.pivot_to_optimum,
    method.read_strategies,
    method._nudge,
    method._pivot,
    method._certify,
    rounding.rounding,
    rounding.passes,
    rounding.is_noise,
    rounding.gap_around,
):
    extending.register_jitable(error_model="numpy")(_callee)

solve_small = kernel(method.solve_small)
fill_tableau = kernel(method.fill_tableau)
pivot_to_optimum = kernel(method.pivot_to_optimum)
read_strategies = kernel(method.read_strategies)


@kernel
def solve_uncertified(games: Floats, values: Floats, x: Floats, y: Floats, gaps: Floats) -> None:
    """`solve_small` on each game whose gap is negative."""
    for g in range(len(games)):
        if gaps[g] < 0.0:
            values[g], gaps[g] = solve_small(games[g], x[g], y[g])


class Scratch(NamedTuple):
    payoffs: Floats
    tableau: Floats
    variables: method.Indices


def new_scratch(cells: int, lines: int) -> Scratch:
    """For `small_game`, with at most this many cells, and rows and columns together."""
    return Scratch(np.empty(cells), np.empty(cells + 2 * lines + 2), np.empty(lines, np.int64))


@kernel
def small_game(table: Floats, m: int, n: int, x: Floats, y: Floats, scratch: Scratch) -> None:
    """Uncertified strategies for the table's top left corner, found without allocating."""
    payoffs = scratch.payoffs[: m * n].reshape(m, n)
    for i in range(m):
        for j in range(n):
            payoffs[i, j] = table[i, j]
    tableau = scratch.tableau[: (m + 2) * (n + 1)].reshape(m + 2, n + 1)
    method.find_strategies(payoffs, x[:m], y[:n], tableau, scratch.variables)
