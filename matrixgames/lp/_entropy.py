"""The maximum-entropy equilibrium: cvxpy finds it, and Newton's method sharpens it."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from matrixgames._runtime.arrays import Floats, TableLike
from matrixgames._runtime.labels import COLUMN, ROW
from matrixgames._runtime.numbers import to_float
from matrixgames.errors import SolverError
from matrixgames.lp._exact.face import Face
from matrixgames.lp._floats.certificate import Candidate, CentredGame, centred, certify
from matrixgames.lp._matrix import PayoffMatrix, as_matrix, labels_of
from matrixgames.lp._optimal import optimal_faces
from matrixgames.lp._solution import Solution
from matrixgames.lp._waiting import Report, reporter, wait_for
from matrixgames.progress import ProgressCallback

_CLEARLY_POSITIVE = 1e-9
_RANK_NOISE = 1e-12
_MOST_STEPS = 40


def max_entropy(payoffs: TableLike, *, progress: ProgressCallback | None = None) -> Solution:
    """The one equilibrium in which each strategy has the greatest entropy of all optimal ones.

    It uses every action that any optimal strategy uses, and treats equal actions equally.
    """
    matrix, report = as_matrix(payoffs), reporter(progress)
    value, faces = optimal_faces(matrix, progress)
    game = centred(PayoffMatrix(matrix.to_fractions(), **labels_of(matrix)))
    inner = _inner_equilibrium(game, faces, report)
    solution = None
    with suppress(SolverError, np.linalg.LinAlgError):
        x, y = (_spread_out(faces[p], inner[p], inner[1 - p] > 0, report) for p in (ROW, COLUMN))
        solution = certify(game, Candidate(x, y))
    if solution is None:
        x, y = map(_among_extreme_points, faces)
        solution = certify(game, Candidate(x, y))
    if solution is None:
        raise SolverError(
            "the maximum-entropy equilibrium failed its certificate; "
            "optimal_strategies describes all equilibria exactly"
        )
    return replace(solution, value=to_float(value))


def _inner_equilibrium(game: CentredGame, faces: list[Face], report: Report) -> list[Floats]:
    """Strategies that use every action that any optimal strategy uses."""
    if any(face.is_large for face in faces):
        from matrixgames.lp._floats import interior

        for candidate in interior.candidates(game, report):
            if solution := certify(game, candidate):
                x, y = np.asarray(solution.row_strategy), np.asarray(solution.column_strategy)
                gains, losses = game.payoffs @ y, x @ game.payoffs
                # The proof that none is left out: each action is in play or else a mistake.
                sides = (x, gains.max() - gains), (y, losses - losses.min())
                if all((np.maximum(*side) > _CLEARLY_POSITIVE).all() for side in sides):
                    return [np.where(p > _CLEARLY_POSITIVE, p, 0.0) for p in (x, y)]
    return [np.array(face.spanning_points()[0], float).mean(axis=0) for face in faces]


def _spread_out(face: Face, inner: Floats, opposed: NDArray[np.bool_], report: Report) -> Floats:
    """Every optimal strategy has a margin of zero against the `opposed` actions."""
    used = np.flatnonzero(inner)
    if face.is_plainly_a_point or len(used) == 1:
        return inner
    margins = face.margins(used.tolist())
    equalities = _row_space(margins[opposed])
    if len(equalities) >= len(used) - 1:
        return inner
    bounds = margins[~opposed & (margins.min(axis=1) < 0)]
    rough, binding = wait_for(
        lambda: _with_cvxpy(equalities, bounds), report, "maximising the entropy"
    )
    while True:
        sharp = _sharpened(_row_space(np.vstack([equalities, bounds[binding]])), rough)
        broken = (bounds @ sharp < -1e-15) & ~binding
        if not broken.any():
            break
        binding |= broken
    strategy = np.zeros(len(inner))
    strategy[used] = sharp
    return strategy


def _among_extreme_points(face: Face) -> Floats:
    """For badly scaled games: any mixture of the extreme points is optimal, however rough."""
    points = np.array(face.extreme_points() or [], float)
    if not len(points):
        raise SolverError("the payoffs' sizes differ too widely to maximise the entropy")
    import cvxpy

    shares = cvxpy.Variable(len(points), nonneg=True)
    entropy = cvxpy.sum(cvxpy.entr(shares @ points[:, points.max(axis=0) > _CLEARLY_POSITIVE]))
    _maximise(entropy, [cvxpy.sum(shares) == 1])
    return np.asarray(np.maximum(shares.value, _CLEARLY_POSITIVE) @ points)


def _maximise(entropy: Any, conditions: list[Any]) -> None:
    import cvxpy

    from matrixgames.lp._backends.programs import run_cvxpy

    problem = cvxpy.Problem(cvxpy.Maximize(entropy), conditions)
    if not any(run_cvxpy(problem, solver=solver) for solver in ("CLARABEL", "SCS")):
        raise SolverError("cvxpy found no maximum of the entropy")


def _row_space(rows: Floats) -> Floats:
    """An orthonormal basis."""
    _, sizes, basis = np.linalg.svd(rows, full_matrices=False)
    return np.asarray(basis[sizes > _RANK_NOISE * sizes.max(initial=0)])


def _with_cvxpy(equalities: Floats, bounds: Floats) -> tuple[Floats, Any]:
    """The strategy to about five digits, and which of the bounds hold it back."""
    import cvxpy

    count = equalities.shape[1]
    weights = cvxpy.Variable(count)  # near 1, which suits the solver better than probabilities
    conditions = [cvxpy.sum(weights) == count]
    conditions += [equalities @ weights == 0] if len(equalities) else []
    conditions += [bounds @ weights >= 0] if len(bounds) else []
    _maximise(cvxpy.sum(cvxpy.entr(weights)), conditions)
    prices = conditions[-1].dual_value if len(bounds) else 0.0
    return np.maximum(weights.value / count, 1e-30), 1000 * (bounds @ weights.value) < prices


def _sharpened(equalities: Floats, rough: Floats) -> Floats:
    """The maximum subject to equalities @ p = 0, where log p is a combination of their rows."""
    terms = np.vstack([equalities, np.ones(len(rough))])
    wanted = np.eye(1, len(terms), len(equalities))[0]
    roots = np.sqrt(rough)
    logs = np.linalg.lstsq((terms * roots).T, np.log(rough) * roots)[0] @ terms
    for _ in range(_MOST_STEPS):
        p = np.exp(np.minimum(logs, 1.0))
        step = np.linalg.lstsq((terms * p) @ terms.T, wanted - terms @ p, rcond=1e-15)[0] @ terms
        logs += step / max(1.0, step.max())
        if np.abs(step * p).max() < 1e-16:
            break
    return np.asarray(np.exp(np.minimum(logs, 1.0)))
