"""Optimal strategies with the fewest actions: an integer program in PuLP, checked exactly."""

from fractions import Fraction
from threading import Event
from typing import Any

import numpy as np

from matrixgames._runtime.arrays import Floats, TableLike
from matrixgames._runtime.labels import SIDES
from matrixgames.errors import SolverError
from matrixgames.lp._exact.face import Face
from matrixgames.lp._matrix import as_matrix, labels_of
from matrixgames.lp._optimal import optimal_faces
from matrixgames.lp._responses import exploitability
from matrixgames.lp._solution import Solution, rounded_solution
from matrixgames.lp._solve import solve
from matrixgames.lp._waiting import Report, reporter, wait_for
from matrixgames.progress import ProgressCallback

_LENIENCE = 1e-5
"""The program admits slightly poor strategies, so that rounding excludes no optimal one."""


def fewest_actions(
    payoffs: TableLike, *, exact: bool = False, progress: ProgressCallback | None = None
) -> Solution:
    """An equilibrium in which each player uses as few actions as any optimal strategy can."""
    matrix = as_matrix(payoffs)
    value, faces = optimal_faces(matrix, progress)
    cells = np.array(matrix.to_fractions(), dtype=object) - value
    x, y = (
        tuple(_smallest(face, -cells.T if player else cells, player, reporter(progress)))
        for player, face in enumerate(faces)
    )
    if not exact:
        return rounded_solution(matrix, value, x, y)
    gap = exploitability(matrix, x, y, exact=True)
    return Solution(value=value, row_strategy=x, column_strategy=y, gap=gap, **labels_of(matrix))


def _smallest(face: Face, gains: Any, player: int, report: Report) -> list[Fraction]:
    """`gains` has a row for each of the player's actions, and the value zero."""
    if face.is_plainly_a_point:
        return list(face.point)
    actions = np.array(face.candidates)
    margins, needs = face.margins(face.candidates), [list(range(len(actions)))]
    message, stop = f"searching the {SIDES[player]} player's supports", Event()
    while True:
        chosen = actions[wait_for(lambda: _choose(margins, needs, stop), report, message, stop.set)]
        trial = solve(gains[chosen], exact=True)
        if trial.value == 0:
            strategy = np.full(len(gains), Fraction(0))
            strategy[chosen] = trial.row_strategy
            return list(strategy)
        # An optimal strategy needs an action that holds its own against the refutation.
        needs.append(np.flatnonzero(gains[actions] @ trial.column_strategy >= 0).tolist())


def _choose(margins: Floats, needs: list[list[int]], stop: Event) -> list[int]:
    """The fewest actions that make a nearly optimal mixture and include one from each need."""
    import highspy
    import pulp

    from matrixgames.lp._backends.pulp import add_variable, pulp_rows, run_pulp

    problem, places = pulp.LpProblem("support", pulp.LpMinimize), range(margins.shape[1])
    weights = [add_variable(problem, f"p{k}", lowBound=0) for k in places]
    used = [add_variable(problem, f"u{k}", 0, 1, pulp.LpInteger) for k in places]
    problem.setObjective(pulp.lpSum(used))
    problem += pulp.lpSum(weights) == 1
    for k in places:
        problem += weights[k] <= used[k]
    for margin in pulp_rows(margins[margins.min(axis=1) < 0], weights):
        problem += margin >= -_LENIENCE
    for need in needs:
        problem += pulp.lpSum([used[k] for k in need]) >= 1

    def heed_stop(kind: Any, message: str, state: Any, orders: Any, data: Any) -> None:
        orders.user_interrupt = stop.is_set()

    interrupt = highspy.cb.HighsCallbackType.kCallbackMipInterrupt
    if not run_pulp(problem, callbackTuple=(heed_stop, None), callbacksToActivate=[interrupt]):
        raise SolverError("PuLP did not find the smallest support")
    return [k for k in places if used[k].value() > 0.5]
