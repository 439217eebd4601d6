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

from matrixgames._runtime.arrays import Floats, TableLike, dense, integer_rows, rational_rows
from matrixgames._runtime.labels import COLUMN, ROW, SIDES, find_actions
from matrixgames._runtime.numbers import named_rational, to_answer, to_float
from matrixgames.errors import InputError, SolverError
from matrixgames.lp._exact.tableau import Tableau
from matrixgames.lp._floats.certificate import TOLERANCE, CentredGame, centred, distribution
from matrixgames.lp._matrix import PayoffMatrix, as_matrix, labels_of
from matrixgames.lp._solution import Solution, to_strategy
from matrixgames.lp._solve import solve
from matrixgames.lp._waiting import reporter, wait_for
from matrixgames.progress import ProgressCallback

Limits = list[list[int]]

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
    f, g = _limits(row_constraints, matrix, ROW), _limits(column_constraints, matrix, COLUMN)
    if not exact:
        game = centred(matrix)
        scaled = [np.array([[c / max(map(abs, r)) for c in r] for r in side]) for side in (f, g)]
        found = wait_for(
            lambda: _in_floats(game, *scaled), reporter(progress), "solving with cvxpy"
        )
        if found:
            return found
    return _exactly(matrix, f, g, exact)


def _limits(constraints: Any, matrix: PayoffMatrix, player: int) -> Limits:
    """Whole-numbered rows whose product with the strategy may not be positive; at least one."""
    count, side = matrix.shape[player], SIDES[player]
    rows = [[-1] * count]
    for constraint in constraints if isinstance(constraints, Iterable) else [constraints]:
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
                bound = named_rational(name, given)
                if not (isinstance(constraint.actions, Mapping) or 0 <= bound <= 1):
                    raise InputError(f"{name} is {given}, not a probability; 30% is 0.3")
                rows += integer_rows([[sign * (weight - bound) for weight in weights]])[0]
    rows = [row for row in rows if max(row) > 0] or rows[:1]
    if solve(rows, exact=True).value > 0:
        raise InputError(f"no {side} strategy meets all the {side}_constraints")
    return rows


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
        weights[position] = named_rational(f"the weight of {action!r}", weight)
    return [weights.get(position, 0) for position in range(count)]


def _in_floats(game: CentredGame, f: Floats, g: Floats) -> Solution | None:
    import cvxpy

    from matrixgames.lp._backends.highs import TIGHT
    from matrixgames.lp._backends.programs import run_cvxpy

    mix, prices = cvxpy.Variable(g.shape[1], nonneg=True), cvxpy.Variable(len(f), nonneg=True)
    bound = cvxpy.Variable()
    rows, limits = game.clipped() @ mix - f.T @ prices <= bound, g @ mix <= 0
    problem = cvxpy.Problem(cvxpy.Minimize(bound), [rows, limits, cvxpy.sum(mix) == 1])
    if not run_cvxpy(problem, solver="HIGHS", **TIGHT):
        return None
    x, y = distribution(np.atleast_1d(rows.dual_value)), distribution(mix.value)
    if x is None or y is None:
        return None
    if (f @ x > _MOST_EXCESS * (abs(f) @ x)).any() or (g @ y > _MOST_EXCESS * (abs(g) @ y)).any():
        return None
    gains, losses = game.payoffs @ y, x @ game.payoffs
    upper = (gains - np.maximum(prices.value, 0) @ f).max()
    lower = (losses + np.maximum(np.atleast_1d(limits.dual_value), 0) @ g).min()
    value = float(x @ gains)
    in_play = dense(game.payoffs[x > 0][:, y > 0])
    stakes = float(x[x > 0] @ np.abs(in_play - value) @ y[y > 0])
    if not upper - lower <= TOLERANCE * stakes:
        return None
    return Solution(
        value=game.uncentred(value, stakes),
        row_strategy=x,
        column_strategy=y,
        gap=to_float(game.unit * Fraction(max(upper - lower, 0.0))),
        **labels_of(game.matrix),
    )


def _exactly(matrix: PayoffMatrix, f: Limits, g: Limits, exact: bool) -> Solution:
    """Maximise sum(y) subject to A y − Fᵀλ ≤ 1 and G y ≤ 0, with A shifted to be positive."""
    (m, n), (rows, denominator) = matrix.shape, integer_rows(rational_rows(dense(matrix.entries)))
    shift = 1 - min(map(min, rows))
    body = [[p + shift for p in row] + [-limit[i] for limit in f] for i, row in enumerate(rows)]
    body += [limit + [0] * len(f) for limit in g]
    tableau = Tableau.at_origin(body)
    tableau.cells[-1][n:] = [0] * (len(f) + 1)
    for line in tableau.cells[m:]:
        line[-1] = 0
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
    return Solution(
        value=to_answer((upper - shift) / denominator, exact),
        row_strategy=to_strategy([Fraction(weight, x_total) for weight in x[:m]], exact),
        column_strategy=to_strategy([Fraction(weight, y_total) for weight in y[:n]], exact),
        gap=to_answer(0, exact),
        **labels_of(matrix),
    )
