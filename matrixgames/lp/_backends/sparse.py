"""Large sparse games, by HiGHS's interior-point method on programs that keep them sparse."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import sparse

from matrixgames.lp._backends.highs import Program
from matrixgames.lp._floats.certificate import Candidate, CentredGame
from matrixgames.lp._waiting import Report

_MESSAGE = "solving a sparse game"


def candidates(game: CentredGame, report: Report) -> Iterator[Candidate]:
    """A program for the wrong sign of the value is unbounded, which HiGHS soon sees."""
    payoffs = sparse.csr_array(game.clipped())
    if game.ceiling > 0 and (found := _packing(payoffs, report)):
        yield found
    if game.floor < 0 and (found := _packing(-payoffs.T, report)):
        yield Candidate(found.y, found.x)
    for solver in ("ipm", "simplex"):
        if found := _with_value(payoffs, solver, report):
            yield found


def _packing(payoffs: Any, report: Report) -> Candidate | None:
    """Maximise sum(y) subject to A y ≤ 1: no full row or column, but the value must be positive."""
    program = Program(payoffs, -np.inf, 1.0, solver="ipm")
    found = program.minimise(-np.ones(payoffs.shape[1]), report, _MESSAGE)
    return Candidate(-found[1], found[0]) if found else None


def _with_value(payoffs: Any, solver: str, report: Report) -> Candidate | None:
    """Minimise v subject to A y ≤ v. With sum(y) = n the variables are near 1, as HiGHS likes."""
    m, n = payoffs.shape
    matrix = sparse.block_array([[payoffs, -np.ones((m, 1))], [np.ones((1, n)), None]])
    least, most = np.append(np.full(m, -np.inf), n), np.append(np.zeros(m), n)
    program = Program(matrix, least, most, free=1, solver=solver)
    found = program.minimise(np.append(np.zeros(n), m), report, _MESSAGE)
    return Candidate(-found[1][:m], found[0][:n]) if found else None
