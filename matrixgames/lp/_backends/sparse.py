"""Large sparse games, by HiGHS's interior-point method on programs that keep them sparse."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu

from matrixgames._runtime.highs import Program
from matrixgames.lp._floats.certificate import Candidate, CentredGame
from matrixgames.lp._waiting import Report, wait_for

_EVEN_RATIO = 1e5
_MESSAGE = "solving a sparse game"


def candidates(game: CentredGame, report: Report) -> Iterator[Candidate]:
    payoffs = sparse.csr_array(game.clipped())
    yield from _by_packing(game, payoffs, report)
    is_uneven = game.sizes().max(initial=0) > _EVEN_RATIO * game.sizes().min(initial=np.inf)
    # Then give each column its own unit, and solve the basis anew.
    for found in _by_packing(game, game.payoffs, report, rescaled=True) if is_uneven else ():
        yield found
        yield from _equalising(game.payoffs, found.x > 0, found.y > 0, report)
    for solver in ("ipm", "simplex"):
        if candidate := _with_value(payoffs, solver, report):
            yield candidate
    if is_uneven:
        everything = [np.ones(count, bool) for count in payoffs.shape]
        yield from _equalising(game.payoffs, everything[0], everything[1], report)


def _by_packing(
    game: CentredGame, payoffs: Any, report: Report, rescaled: bool = False
) -> Iterator[Candidate]:
    """A program for the wrong sign of the value is unbounded, which HiGHS soon sees."""
    if game.ceiling > 0 and (found := _packing(payoffs, report, rescaled)):
        yield found
    if game.floor < 0 and (found := _packing(-payoffs.T, report, rescaled)):
        yield Candidate(found.y, found.x)


def _packing(payoffs: Any, report: Report, rescaled: bool) -> Candidate | None:
    """Maximise sum(y) subject to A y ≤ 1: no full row or column, but the value must be positive."""
    units = np.ones(payoffs.shape[1])
    if rescaled:
        sizes = abs(sparse.csc_array(payoffs)).max(axis=0).toarray().ravel()
        units[sizes > 0] = 1 / sizes[sizes > 0]
        payoffs = payoffs @ sparse.diags_array(units)
    program = Program(payoffs, -np.inf, 1.0, solver="ipm")
    found = program.minimise(-units / np.sqrt(units.min() * units.max()), partial(report, _MESSAGE))
    return Candidate(-found[1], found[0] * units) if found else None


def _equalising(payoffs: Any, rows: Any, columns: Any, report: Report) -> Iterator[Candidate]:
    """The strategies on these actions that equalise them, if there is just one pair."""
    if rows.sum() == columns.sum() > 0:
        square = sparse.csc_array(payoffs[rows][:, columns])
        if factors := wait_for(lambda: _factors(square), report, _MESSAGE):
            x, y, ones = np.zeros(payoffs.shape[0]), np.zeros(payoffs.shape[1]), np.ones(rows.sum())
            x[rows], y[columns] = factors.solve(ones, "T"), factors.solve(ones)
            yield Candidate(x * np.sign(x.sum()), y * np.sign(y.sum()))


def _factors(square: Any) -> Any:
    with suppress(RuntimeError):  # it is singular
        return splu(square)


def _with_value(payoffs: Any, solver: str, report: Report) -> Candidate | None:
    """Minimise v subject to A y ≤ v. With sum(y) = n the variables are near 1, as HiGHS likes."""
    m, n = payoffs.shape
    matrix = sparse.block_array([[payoffs, -np.ones((m, 1))], [np.ones((1, n)), None]])
    least, most = np.append(np.full(m, -np.inf), n), np.append(np.zeros(m), n)
    program = Program(matrix, least, most, free=1, solver=solver)
    found = program.minimise(np.append(np.zeros(n), m), partial(report, _MESSAGE))
    return Candidate(-found[1][:m], found[0][:n]) if found else None
