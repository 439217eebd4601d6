"""The column player's linear program, handed to SciPy, cvxpy or PuLP.

Minimise v subject to A y ≤ v, sum(y) = 1 and y ≥ 0; the duals are the row player's strategy.
The sign of a dual differs between solvers when maximising, but not when minimising.
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from scipy import sparse

from matrixgames._runtime.highs import TIGHT
from matrixgames.lp._floats.certificate import Candidate, CentredGame
from matrixgames.lp._waiting import Report, wait_for


def candidates(game: CentredGame, backend: str, report: Report) -> Iterator[Candidate]:
    """The back end's answer, if it finds one."""
    payoffs = sparse.csr_array(game.clipped())
    found = wait_for(lambda: _SOLVERS[backend](payoffs), report, f"solving with {backend}")
    if found:
        yield found


def _with_scipy(payoffs: Any) -> Candidate | None:
    from scipy.optimize import linprog

    m, n = payoffs.shape
    result = linprog(
        np.append(np.zeros(n), 1.0),
        A_ub=sparse.hstack([payoffs, -np.ones((m, 1))]),
        b_ub=np.zeros(m),
        A_eq=[np.append(np.ones(n), 0.0)],
        b_eq=[1.0],
        bounds=[(0, None)] * n + [(None, None)],
        method="highs",
        options=TIGHT,
    )
    return Candidate(-result.ineqlin.marginals, result.x[:n]) if result.success else None


def _with_cvxpy(payoffs: Any) -> Candidate | None:
    import cvxpy

    y, value = cvxpy.Variable(payoffs.shape[1], nonneg=True), cvxpy.Variable()
    rows = payoffs @ y <= value
    problem = cvxpy.Problem(cvxpy.Minimize(value), [rows, cvxpy.sum(y) == 1])
    if not run_cvxpy(problem):
        return None
    return Candidate(np.atleast_1d(rows.dual_value), y.value)


def run_cvxpy(problem: Any) -> bool:
    """Was there an answer? It may be inaccurate: the caller checks.

    These are the steps of `Problem.solve` but for its warnings, which no thread can safely filter.
    """
    import cvxpy

    try:
        data, chain, inverse = problem.get_problem_data("HIGHS", solver_opts={})
        found = chain.solve_via_data(problem, data, solver_opts=dict(TIGHT))
        problem.unpack(chain.invert(found, inverse))
    except (cvxpy.SolverError, ValueError):  # the latter: a status that it cannot unpack
        return False
    return problem.status in (cvxpy.OPTIMAL, cvxpy.OPTIMAL_INACCURATE)


def _with_pulp(payoffs: Any) -> Candidate | None:
    import pulp

    from matrixgames.lp._backends.pulp import add_variable, dual, pulp_rows, run_pulp

    m, n = payoffs.shape
    problem = pulp.LpProblem("game", pulp.LpMinimize)
    y = [add_variable(problem, f"y{j}", lowBound=0) for j in range(n)]
    value = add_variable(problem, "v")
    problem.setObjective(pulp.lpSum([value]))
    for i, payoff in enumerate(pulp_rows(payoffs, y)):
        problem += payoff - value <= 0, f"row{i}"
    problem += pulp.lpSum(y) == 1
    if not run_pulp(problem, **TIGHT):
        return None
    x = [-dual(problem, f"row{i}") for i in range(m)]
    return Candidate(np.array(x), np.array([variable.value() for variable in y]))


_SOLVERS: dict[str, Callable[[Any], Candidate | None]] = {
    "scipy": _with_scipy,
    "cvxpy": _with_cvxpy,
    "pulp": _with_pulp,
}
