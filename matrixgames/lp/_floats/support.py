"""Turning a rough float answer into a clean one, by solving the equations of its support."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import lapack, lstsq

from matrixgames._runtime.arrays import Floats
from matrixgames.lp._floats.certificate import Candidate, CentredGame, likely_basis

Indices = NDArray[np.intp]

_LEAST_PIVOT = 1e-10


def refined(game: CentredGame, rough: Candidate) -> Candidate:
    rows, columns = rough.basis or likely_basis(game, rough)
    if not (len(rows) and len(columns)):
        return rough
    return on_support(game.payoffs, rough, rows, columns)


def on_support(payoffs: Floats, rough: Candidate, rows: Indices, columns: Indices) -> Candidate:
    """The strategies on these actions that equalise them; of several, the nearest to `rough`."""
    bordered = np.ones((len(rows) + 1, len(columns) + 1))
    bordered[:-1, :-1], bordered[-1, -1] = payoffs[np.ix_(rows, columns)], 0.0
    x, y = np.zeros_like(rough.x), np.zeros_like(rough.y)
    if len(rows) == len(columns):
        factors, swaps, failure = lapack.dgetrf(bordered)
        if not failure and np.abs(factors.diagonal()).min() > _LEAST_PIVOT:
            x[rows] = _solved(bordered.T, partial(lapack.dgetrs, factors, swaps, trans=1))
            y[columns] = _solved(bordered, partial(lapack.dgetrs, factors, swaps))
            return Candidate(x, y, (rows, columns))
    x[rows] = _corrected(bordered.T, rough.x[rows])
    y[columns] = _corrected(bordered, rough.y[columns])
    return Candidate(x, y)


def _solved(bordered: Floats, solve: Callable[[Floats], tuple[Floats, int]]) -> Floats:
    """Refinement makes even the tiny weights that meet huge penalties accurate."""
    total = np.append(np.zeros(len(bordered) - 1), 1.0)
    weights = solve(total)[0]
    for _ in range(2):
        weights += solve(total - np.einsum("ij,j->i", bordered, weights))[0]
    return weights[:-1]


def _corrected(bordered: Floats, weights: Floats) -> Floats:
    """Each weight changes in proportion to its size, so that small ones stay positive."""
    sizes = np.append(np.nan_to_num(weights), 1.0)
    residual = -bordered[:, :-1] @ sizes[:-1]
    residual[:-1] -= residual[:-1].mean()
    residual[-1] += 1.0
    change = lstsq(bordered * sizes, residual, cond=1e-12, lapack_driver="gelsy")[0]
    return np.asarray(sizes * (1.0 + change))[:-1]
