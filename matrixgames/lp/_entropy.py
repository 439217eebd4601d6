"""The maximum-entropy equilibrium.

Most games have only one equilibrium, which is soon seen. Otherwise a point inside each player's
set of optimal strategies shows which actions are in play, and the entropy rises from there.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

import numpy as np

from matrixgames._runtime.arrays import Floats, TableLike, dense, integer_rows
from matrixgames._runtime.labels import COLUMN, ROW
from matrixgames._runtime.numbers import SIMPLE_DENOMINATOR, Rational, as_simple_fraction
from matrixgames.errors import InputError, SolverError
from matrixgames.lp._exact.face import Face
from matrixgames.lp._floats import entropy
from matrixgames.lp._floats.certificate import CentredGame, centred, certified, certify
from matrixgames.lp._matrix import PayoffMatrix, as_matrix, exact_rows
from matrixgames.lp._optimal import optimal_faces
from matrixgames.lp._solution import Solution, rounded_solution
from matrixgames.lp._solve import solve
from matrixgames.lp._waiting import Report, pulse, reporter
from matrixgames.progress import ProgressCallback

_MOST_EXACT_CELLS = 400
_CLEARLY_POSITIVE = 1e-9
_LEAST_RANGE = 1e-3
_MESSAGE = "maximising the entropy"


def max_entropy(payoffs: TableLike, *, progress: ProgressCallback | None = None) -> Solution:
    """The one equilibrium in which each strategy has the greatest entropy of all optimal ones.

    It uses every action that any optimal strategy uses, and treats equal actions equally.
    """
    matrix = as_matrix(payoffs)
    cells = dense(matrix.entries)
    with suppress(OverflowError, InputError, np.linalg.LinAlgError), np.errstate(all="ignore"):
        solution = solve(matrix, progress=progress)
        if _is_the_only_one(cells.astype(np.float64), solution):
            return solution
        if cells.size > _MOST_EXACT_CELLS:
            game = centred(as_matrix(cells))
            if found := _in_floats(replace(game, matrix=matrix), reporter(progress)):
                return found
    return _from_faces(matrix, progress)


def _is_the_only_one(cells: Floats, solution: Solution) -> bool:
    """Do the equations of its support fix it, with each other action clearly a mistake?"""
    x, y = np.asarray(solution.row_strategy), np.asarray(solution.column_strategy)
    (rows,), (columns,) = x.nonzero(), y.nonzero()
    if len(rows) != len(columns):
        return False
    margins = cells - float(solution.value)
    size = np.abs(margins).max()
    margins /= size
    equations = np.ones((len(rows) + 1, len(rows) + 1))
    equations[:-1, :-1], equations[-1, -1] = margins[rows[:, None], columns], 0.0
    regrets = np.concatenate([-(margins @ y), x @ margins])
    weights = np.concatenate([x, y])
    # Decimals and their floats differ by rounding too, which grows with any offset.
    noise = np.abs(regrets[weights > 0]).max() + 2.0**-50 * (1 + abs(solution.value) / size)
    doubt = 4 * len(equations) * noise / np.linalg.svd(equations, compute_uv=False)[-1]
    return bool(np.maximum(weights, regrets).min() > doubt)


def _in_floats(game: CentredGame, report: Report) -> Solution | None:
    """The interior-point method ends inside the sets. None unless that is plain to see."""
    from matrixgames.lp._floats import interior

    for candidate in interior.candidates(game, report):
        if solution := certify(game, candidate):
            x, y = np.asarray(solution.row_strategy), np.asarray(solution.column_strategy)
            margins = game.payoffs - x @ game.payoffs @ y
            margins /= np.abs(margins).max()
            sides = (x, -(margins @ y)), (y, x @ margins)
            if all((np.where(p > 0, p, regrets) > _CLEARLY_POSITIVE).all() for p, regrets in sides):
                tick = pulse(report, _MESSAGE)
                x, y = (
                    _spread_out(margins.T[:, x > 0], x, y, tick),
                    _spread_out(-margins[:, y > 0], y, x, tick),
                )
                return certified(game, x, y)
    return None


def _from_faces(matrix: PayoffMatrix, progress: ProgressCallback | None) -> Solution:
    rows, denominator = integer_rows(_as_meant(matrix))
    whole = PayoffMatrix(rows)
    whole_value, faces = optimal_faces(whole, progress)
    value = whole_value / denominator
    if all(face.is_plainly_a_point for face in faces):
        return rounded_solution(matrix, value, faces[ROW].point, faces[COLUMN].point)
    tick = pulse(reporter(progress), _MESSAGE)
    inner = [np.array(face.spanning_points()[0], float).mean(axis=0) for face in faces]
    with suppress(np.linalg.LinAlgError), np.errstate(all="ignore"):
        x, y = (
            _spread_out(face.margins(np.flatnonzero(own).tolist()), own, opposed, tick)
            for face, own, opposed in zip(faces, inner, inner[::-1], strict=True)
        )
        # Only the verdict is wanted, so drop the unit, in which floats might overflow.
        if certified(replace(centred(whole), centre=Fraction(0), unit=Fraction(1)), x, y):
            return rounded_solution(matrix, value, x, y)
    return rounded_solution(matrix, value, *(_among_extreme_points(face, tick) for face in faces))


def _as_meant(matrix: PayoffMatrix) -> list[list[Rational]]:
    """A table of rates such as 28/50 − 1/2 keeps its ties, although rounding has broken them."""
    given, cells = exact_rows(matrix), dense(matrix.entries)
    if cells.dtype == np.float64 and cells.max() / 2 - cells.min() / 2 > _LEAST_RANGE:
        rows: list[list[Rational]] = [list(map(as_simple_fraction, row)) for row in cells.tolist()]
        if all(cell.denominator <= SIMPLE_DENOMINATOR for row in rows for cell in row):
            return rows
    return given


def _spread_out(
    margins: Floats, inner: Floats, opposed: Floats, tick: Callable[[], object]
) -> Floats:
    """`margins` has a column for each action in play. They are zero against the opposed ones."""
    strategy = inner.copy()
    strategy[inner > 0] = entropy.within(
        inner[inner > 0], margins[opposed > 0], margins[opposed == 0], tick
    )
    return np.asarray(strategy / strategy.sum())


def _among_extreme_points(face: Face, tick: Callable[[], object]) -> Floats:
    """For badly scaled games."""
    if points := face.extreme_points():
        with suppress(np.linalg.LinAlgError), np.errstate(all="ignore"):
            strategy = entropy.among(np.array(points, float), tick)
            if np.isfinite(strategy).all():
                return np.asarray(strategy / strategy.sum())
    raise SolverError(
        "the payoffs' sizes differ too widely to maximise the entropy; "
        "optimal_strategies describes all equilibria exactly"
    )
