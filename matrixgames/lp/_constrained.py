"""Equilibria under linear limits on the strategies.

As the probabilities sum to one, each limit can be written F x ≤ 0 or G y ≤ 0. For any prices
λ, μ ≥ 0 the value lies between min(xᵀA + μᵀG) and max(A y − Fᵀλ), which is the certificate.
"""

import reprlib
from collections.abc import Iterable, Mapping
from dataclasses import KW_ONLY, dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from matrixgames._runtime.arrays import (
    Floats,
    TableLike,
    integer_rows,
)
from matrixgames._runtime.labels import COLUMN, ROW, SIDES, find_actions
from matrixgames._runtime.memory import require_memory
from matrixgames._runtime.numbers import (
    Rational,
    as_simple_fraction,
    float_above,
    named_rational,
    to_answer,
    to_float,
)
from matrixgames._simplex.rounding import passes, rounding
from matrixgames.errors import InputError, SolverError
from matrixgames.lp._exact.equilibrium import SMALL_CELLS
from matrixgames.lp._exact.tableau import Tableau
from matrixgames.lp._floats.certificate import (
    CentredGame,
    centred,
    distribution,
    payoff_errors,
    stakes_of,
)
from matrixgames.lp._matrix import PayoffMatrix, as_matrix, exact_rows, labels_of
from matrixgames.lp._solution import Solution, to_strategy
from matrixgames.lp._solve import solve
from matrixgames.lp._waiting import Report, pulse, reporter, wait_for
from matrixgames.progress import ProgressCallback

Limits = list[list[int]]

_BYTES_A_CELL = 100
_MOST_EXCESS = 1e-13


@dataclass(frozen=True)
class Constraint:
    """Bounds on the probability of an action, of a list of actions together, or on a weighted sum.

    Actions are labels or positions. For a weighted sum, map each action to its weight.
    """

    actions: Any
    _: KW_ONLY
    at_least: Any = None
    at_most: Any = None


def solve_constrained(
    payoffs: TableLike,
    *,
    row_constraints: Iterable[Constraint] = (),
    column_constraints: Iterable[Constraint] = (),
    exact: bool = False,
    progress: ProgressCallback | None = None,
) -> Solution:
    """The equilibrium when each player must keep to their constraints, and both know it.

    `gap` bounds what the two could gain together by changing strategy within the constraints.
    """
    matrix = as_matrix(payoffs)
    report = reporter(progress)
    f, g = (
        _feasible_limits(given, matrix, player, exact)
        for player, given in enumerate((row_constraints, column_constraints))
    )
    if not exact and matrix.shape[ROW] * matrix.shape[COLUMN] > SMALL_CELLS:
        require_memory(_BYTES_A_CELL * matrix.entries.size, "a constrained game of this size")
        game = centred(matrix)
        scaled = [np.array([[c / max(map(abs, r)) for c in r] for r in side]) for side in (f, g)]
        if found := wait_for(lambda: _in_floats(game, *scaled), report, "solving with cvxpy"):
            return found
    return _exactly(matrix, f, g, exact, report)


def _feasible_limits(given: Any, matrix: PayoffMatrix, player: int, exact: bool) -> Limits:
    """Bounds in floats give way by their own rounding, if only that keeps them from being met."""
    constraints = list(given) if isinstance(given, Iterable) else [given]
    for is_loose in (False,) if exact else (False, True):
        rows = _limits(constraints, matrix, player, is_loose)
        if solve(rows, exact=True).value <= 0:
            return rows
    raise InputError(f"no {SIDES[player]} strategy meets all the {SIDES[player]}_constraints")


def _as_meant(name: str, given: Any) -> Rational:
    number = named_rational(name, given)
    return as_simple_fraction(given) if isinstance(given, float | np.floating) else number


def _limits(constraints: list[Any], matrix: PayoffMatrix, player: int, is_loose: bool) -> Limits:
    """Whole-numbered rows whose product with the strategy may not be positive; at least one."""
    count, side = matrix.shape[player], SIDES[player]
    rows = [[-1] * count]
    for constraint in constraints:
        if not isinstance(constraint, Constraint):
            raise InputError(
                f"{side}_constraints must be a list such as [Constraint('A', at_most=0.3)]; "
                f"it holds {reprlib.repr(constraint)}"
            )
        weights = _weights(constraint.actions, matrix, player)
        if constraint.at_least is None and constraint.at_most is None:
            raise InputError(f"{constraint} needs at_least or at_most")
        for name, sign in (("at_least", -1), ("at_most", 1)):
            if (given := getattr(constraint, name)) is not None:
                bound = _as_meant(name, given)
                if not (isinstance(constraint.actions, Mapping) or 0 <= bound <= 1):
                    raise InputError(f"{name} is {given}, not a probability; 30% is 0.3")
                if is_loose and isinstance(given, float | np.floating):
                    bound += sign * 4 * Fraction(float(abs(np.spacing(given))))
                rows += integer_rows([[sign * (weight - bound) for weight in weights]])[0]
    return [row for row in rows if max(row) > 0] or rows[:1]


def _weights(actions: Any, matrix: PayoffMatrix, player: int) -> list[Any]:
    if not isinstance(actions, Mapping):
        is_one = isinstance(actions, str) or not isinstance(actions, Iterable)
        actions = dict.fromkeys([actions] if is_one else actions, 1)
    count = matrix.shape[player]
    weights: dict[int, Any] = {}
    positions = find_actions(actions, matrix._labels(player), player, count)
    for position, (action, weight) in zip(positions, actions.items(), strict=True):
        if position in weights:
            raise InputError(f"a constraint names {SIDES[player]} {action!r} twice")
        weights[position] = _as_meant(f"the weight of {action!r}", weight)
    return [weights.get(position, 0) for position in range(count)]


def _in_floats(game: CentredGame, f: Floats, g: Floats) -> Solution | None:
    import cvxpy

    from matrixgames.lp._backends.programs import run_cvxpy

    mix, prices = cvxpy.Variable(g.shape[1], nonneg=True), cvxpy.Variable(len(f), nonneg=True)
    bound = cvxpy.Variable()
    rows, limits = game.clipped() @ mix - f.T @ prices <= bound, g @ mix <= 0
    problem = cvxpy.Problem(cvxpy.Minimize(bound), [rows, limits, cvxpy.sum(mix) == 1])
    if not run_cvxpy(problem):
        return None
    x, y = distribution(np.atleast_1d(rows.dual_value)), distribution(mix.value)
    if x is None or y is None:
        return None
    if (f @ x > _MOST_EXCESS * (abs(f) @ x)).any() or (g @ y > _MOST_EXCESS * (abs(g) @ y)).any():
        return None
    row_prices = np.maximum(prices.value, 0)
    column_prices = np.maximum(np.atleast_1d(limits.dual_value), 0)
    gains, losses = game.payoffs @ y - row_prices @ f, x @ game.payoffs + column_prices @ g
    value = float(x @ game.payoffs @ y)
    stakes = stakes_of(game.payoffs, value, x, y)
    if game.is_lost or not passes(gains.max() - losses.min(), stakes):
        return None
    gain_errors, loss_errors = payoff_errors(game.payoffs, x, y)
    # What the strategies may gain by overstepping their limits, at these prices.
    excess = _MOST_EXCESS * (row_prices.sum() + column_prices.sum())
    upper = (gains + gain_errors + rounding(len(f), row_prices @ abs(f))).max() + excess
    lower = (losses - loss_errors - rounding(len(g), column_prices @ abs(g))).min() - excess
    return game.solution(game.uncentred(value, stakes), x, y, lower, upper)


def _exactly(matrix: PayoffMatrix, f: Limits, g: Limits, exact: bool, report: Report) -> Solution:
    """Maximise sum(y) subject to A y − Fᵀλ ≤ 1 and G y ≤ 0, with A shifted to be positive."""
    payoffs = exact_rows(matrix, as_stored=not exact)
    (m, n), (rows, denominator) = matrix.shape, integer_rows(payoffs)
    shift = 1 - min(map(min, rows))
    body = [[p + shift for p in row] + [-limit[i] for limit in f] for i, row in enumerate(rows)]
    body += [limit + [0] * len(f) for limit in g]
    tableau = Tableau.at_origin(body)
    tableau.cells[-1][n:] = [0] * (len(f) + 1)
    for line in tableau.cells[m:]:
        line[-1] = 0
    tableau.on_pivot = pulse(report, "solving exactly")
    tableau.maximise()
    x, y = (
        np.array([weights.get(k, 0) for k in range(count)], dtype=object)
        for weights, count in zip(tableau.weights(), (len(body), len(body[0])), strict=True)
    )
    cells = np.array(body, dtype=object)
    gains, losses, x_total, y_total = cells @ y, x @ cells, sum(x[:m]), sum(y[:n])
    upper, lower = Fraction(max(gains[:m]), y_total), Fraction(min(losses[:n]), x_total)
    if upper != lower or min(*x, *y, *-gains[m:], *losses[n:]) < 0:
        raise SolverError("the exact solution failed its check")
    value = (upper - shift) / denominator
    x, y = x[:m] / Fraction(x_total), y[:n] / Fraction(y_total)
    gap: float | Fraction = Fraction(0)
    if not exact:
        distances = abs(np.array(payoffs, dtype=object) - value)
        x_error, y_error = (np.array([abs(Fraction(float(p)) - p) for p in s]) for s in (x, y))
        slip = max(distances @ y_error) + max(x_error @ distances)
        gap = float_above(2 * slip + abs(Fraction(to_float(value)) - value))
    return Solution(
        value=to_answer(value, exact),
        row_strategy=to_strategy(x.tolist(), exact),
        column_strategy=to_strategy(y.tolist(), exact),
        gap=gap,
        **labels_of(matrix),
    )
