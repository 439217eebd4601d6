"""Solving one game: certify what the methods find, and repair what fails."""

import math
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Literal, TypeAlias, get_args

import numpy as np

from matrixgames._runtime.arrays import (
    MAX_DENSE_CELLS,
    TableLike,
    integer_rows,
    is_sparse,
    stored_value,
)
from matrixgames._runtime.checks import positive_number
from matrixgames._runtime.labels import COLUMN, ROW
from matrixgames._runtime.memory import require_memory
from matrixgames._runtime.numbers import Rational
from matrixgames._simplex.rounding import BLURRED
from matrixgames.errors import InputError, SolverError
from matrixgames.lp._exact.equilibrium import SMALL_CELLS, ExactAnswer, solve_integers
from matrixgames.lp._exact.tableau import Basis
from matrixgames.lp._floats import pivoting
from matrixgames.lp._floats.certificate import (
    Candidate,
    CentredGame,
    centred,
    certify,
    likely_basis,
)
from matrixgames.lp._floats.methods import OURS, SLOWLY_EXACT_CELLS, candidates
from matrixgames.lp._matrix import PayoffMatrix, as_matrix, exact_rows, labels_of
from matrixgames.lp._pure import entry_as_answer, safest
from matrixgames.lp._solution import Solution, gap_around, rounded_solution, to_strategy
from matrixgames.lp._waiting import Report, pulse, reporter
from matrixgames.progress import ProgressCallback

Backend: TypeAlias = Literal["auto", "native", "scipy", "cvxpy", "pulp"]

ONE_CALL_CELLS = 40_000
_LEAST_ROUGH_ACTIONS = 200
_LEAST_BYTES_A_CELL = 16
_EXACTLY = "solving exactly"
_FLOAT64 = np.dtype(np.float64)


def solve(
    payoffs: TableLike,
    *,
    exact: bool = False,
    backend: Backend = "auto",
    tolerance: float | None = None,
    progress: ProgressCallback | None = None,
) -> Solution:
    """The value and an optimal strategy for each player. The row player maximises.

    The answer is certified whichever back end found it. With `exact` it is in Fractions.
    A `tolerance` allows a gap of that share of the payoffs' range, which large games reach sooner.
    """
    if tolerance is not None:
        tolerance = positive_number("tolerance", tolerance)
        return _solve_within(as_matrix(payoffs), tolerance, exact, backend, progress)
    is_quick = not exact and backend in OURS
    if is_quick and type(payoffs) is np.ndarray and (solution := _solve_small(payoffs)):
        return solution
    if backend not in get_args(Backend):
        raise InputError(f"backend must be one of {', '.join(get_args(Backend))}, not {backend!r}")
    matrix = as_matrix(payoffs)
    is_quick = is_quick and type(payoffs) is not np.ndarray and type(matrix.entries) is np.ndarray
    if is_quick and (solution := _solve_small(matrix.entries)):
        vars(solution).update(labels_of(matrix))
        return solution
    if backend in OURS and (is_sparse(matrix.entries) or not exact):
        solution = _saddle_solution(matrix, exact)
        if solution:
            return solution
    return (_solve_exactly if exact else _solve_in_floats)(matrix, backend, reporter(progress))


def _solve_within(
    matrix: PayoffMatrix,
    tolerance: float,
    exact: bool,
    backend: Backend,
    progress: ProgressCallback | None,
) -> Solution:
    if not exact and backend in OURS and min(matrix.shape) >= _LEAST_ROUGH_ACTIONS:
        from matrixgames.lp._floats.rough import solve_roughly

        if solution := _saddle_solution(matrix, exact) or solve_roughly(
            matrix, tolerance, reporter(progress)
        ):
            return solution
    solution = solve(matrix, exact=exact, backend=backend, progress=progress)
    span = stored_value(matrix.entries.max()) - stored_value(matrix.entries.min())
    if solution.gap > Fraction(tolerance) * span + Fraction(
        0 if exact else math.ulp(solution.value)
    ):
        raise SolverError(
            f"floats reached a gap of {solution.gap:.2g}, which is above the tolerance; "
            "give a larger one, or exact=True"
        )
    return solution


def _solve_small(array: TableLike) -> Solution | None:
    """One kernel call checks, solves and certifies. Microseconds count here."""
    if array.ndim != 2 or not 0 < array.size <= ONE_CALL_CELLS:
        return None
    if array.dtype is not _FLOAT64 or not array.flags.carray:
        if array.dtype.kind not in "biuf" or array.itemsize > 8:
            return None
        array = array.astype(np.float64, order="C")
    rows, columns = array.shape
    x, y = np.empty(rows), np.empty(columns)
    value, gap = pivoting.solve_small(array, x, y)
    if gap < 0.0:
        return None
    solution = object.__new__(Solution)  # a frozen dataclass's __init__ takes longer than the game
    fields = solution.__dict__
    fields["value"], fields["gap"] = value, gap
    fields["row_strategy"], fields["column_strategy"] = x, y
    return solution


def _saddle_solution(matrix: PayoffMatrix, exact: bool) -> Solution | None:
    (floor, rows), (ceiling, columns) = safest(matrix.entries, ROW), safest(matrix.entries, COLUMN)
    if floor != ceiling:
        return None
    x, y = ([0] * count for count in matrix.shape)
    x[rows[0]] = y[columns[0]] = 1
    value, true = entry_as_answer(floor, exact), stored_value(floor)
    return Solution(
        value=value,
        row_strategy=to_strategy(x, exact),
        column_strategy=to_strategy(y, exact),
        gap=gap_around(value, true, true) if isinstance(value, float) else Fraction(0),
        **labels_of(matrix),
    )


def _solve_in_floats(matrix: PayoffMatrix, backend: Backend, report: Report) -> Solution:
    cells = math.prod(matrix.shape)
    if not is_sparse(matrix.entries):
        require_memory(_LEAST_BYTES_A_CELL * cells, "without a tolerance, a game of this size")
    game, failed = centred(matrix), []
    is_small, is_large = cells <= SMALL_CELLS, cells > SLOWLY_EXACT_CELLS
    for candidate in () if game.is_lost else candidates(game, backend, report):
        solution = certify(game, candidate)
        if is_large and not solution:
            solution = certify(game, candidate, game.sizes().min(initial=1.0))
        if solution and not (is_small and solution.value == 0 and solution.gap >= BLURRED):
            return solution
        failed.append(candidate)
    if is_large and game.sizes().size:
        usual = float(np.median(game.sizes()))
        if passed := [found for tried in failed if (found := certify(game, tried, usual))]:
            return min(passed, key=lambda found: found.gap)
    rough = max(reversed(failed), key=lambda found: found.basis is not None, default=None)
    if is_sparse(matrix.entries) and cells > MAX_DENSE_CELLS:
        raise SolverError("no answer passed the certificate, and the game is too large to repair")
    report(_EXACTLY)
    guess = None if is_small else partial(_basis_of, game, rough)
    return rounded_solution(
        matrix, *_exact_answer(exact_rows(matrix, as_stored=True), guess, report)
    )


def _solve_exactly(matrix: PayoffMatrix, backend: Backend, report: Report) -> Solution:
    def guess() -> Basis:
        # Only a basis is wanted, so drop the caller's unit, in which floats might overflow.
        game, best = replace(centred(matrix), centre=Fraction(0), unit=Fraction(1)), None
        for candidate in candidates(game, backend, report):
            is_certified = certify(game, candidate)
            best = candidate if is_certified or best is None else best
            # Of our dense methods, only the simplex method always ends on a vertex.
            if is_certified and (candidate.basis or backend not in OURS or is_sparse(game.payoffs)):
                break
        report(_EXACTLY)
        return _basis_of(game, best)

    is_small = backend in OURS and math.prod(matrix.shape) <= SMALL_CELLS
    value, x, y = _exact_answer(exact_rows(matrix), None if is_small else guess, report)
    return Solution(
        value=value, row_strategy=x, column_strategy=y, gap=Fraction(0), **labels_of(matrix)
    )


def _basis_of(game: CentredGame, candidate: Candidate | None) -> Basis:
    if candidate is None:
        return [], []
    rows, columns = candidate.basis or likely_basis(game, candidate)
    return rows.tolist(), columns.tolist()


def _exact_answer(
    rows: list[list[Rational]], guess: Callable[[], Basis] | None, report: Report
) -> ExactAnswer:
    integers, denominator = integer_rows(rows)
    value, x, y = solve_integers(integers, guess, pulse(report, _EXACTLY))
    return ExactAnswer(value / denominator, x, y)
