"""The sequence form's linear program (Koller, Megiddo and von Stengel, 1996).

Maximise q[0] subject to Ex = e, Fᵀq ≤ Aᵀx and x ≥ 0. Ex = e says that x is a plan of the first
player, F does the same for the second, and the duals of the inequalities are the second's plan.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from scipy import sparse

from matrixgames._runtime.arrays import Floats
from matrixgames._runtime.highs import Program
from matrixgames.extensive._plans import each_action, normalised
from matrixgames.extensive._sequence_form import SequenceForm, Side

_NOISE = 1e-14


class SequenceProgram:
    """Its columns are x, then q, and then a slack for each row."""

    def __init__(self, sides: Sequence[Side], matrix: Any) -> None:
        self._sides, self._matrix = sides, matrix
        self._first, self._second = map(_plan_constraints, sides)
        self._basis: list[int] | None = None

    def solve(self, tick: Callable[[], object]) -> list[Floats] | None:
        """The two strategies in floats, if HiGHS finds them."""
        (equations, sequences), sets = self._first.shape, self._second.shape[0]
        matrix = sparse.block_array([[self._first, None], [-self._matrix.T, self._second.T]])
        most, cost = np.zeros(matrix.shape[0]), np.zeros(matrix.shape[1])
        most[0], cost[sequences] = 1, -1
        least = np.where(np.arange(len(most)) < equations, most, -np.inf)
        program = Program(matrix, least, most, free=sets, small_matrix_value=1e-12)
        found = program.minimise(cost, tick)
        if found is None:
            return None
        self._basis = program.basis()
        plans = found[0][:sequences], -found[1][equations:]
        return self._strategies([np.where(plan > _NOISE, plan, 0) for plan in plans])

    def solve_exactly(self, form: SequenceForm, tick: Callable[[], object]) -> list[Any]:
        """The strategies in rationals, from the same form with its exact entries.

        After `solve` this starts from the basis that was found, which is nearly always optimal.
        """
        from matrixgames.extensive._exact_simplex import ONE, maximise

        (equations, sequences), (sets, inequalities) = self._first.shape, self._second.shape
        blocks = sparse.block_diag([self._first, self._second.T])
        whole = sparse.hstack([blocks, sparse.eye_array(blocks.shape[0])], format="coo")
        columns: list[dict[int, Any]] = [{} for _ in range(whole.shape[1])]
        for row, column, sign in zip(*whole.coords, whole.data, strict=True):
            columns[column][int(row)] = int(sign) * ONE
        for first, second, payoff in form.exact_entries or ():
            cells = columns[first]
            cells[equations + second] = cells.get(equations + second, 0) - payoff
        slacks = sequences + sets
        values, duals = maximise(
            [{row: cell for row, cell in cells.items() if cell} for cells in columns],
            right_side={0: ONE},
            profits={sequences: ONE},
            free=range(sequences, slacks),
            fixed=range(slacks, slacks + equations),
            bases=[*filter(None, [self._basis]), self._first_actions_basis()],
            tick=tick,
        )
        x = [values.get(column, 0 * ONE) for column in range(sequences)]
        y = [duals.get(equations + row, 0 * ONE) for row in range(inequalities)]
        return self._strategies([np.array(x, object), np.array(y, object)])

    def _first_actions_basis(self) -> list[int]:
        """In which each player takes the first action everywhere. It is never singular."""
        (equations, sequences), (sets, inequalities) = self._first.shape, self._second.shape
        x, y = (np.append(0, side.starts[:-1]) for side in self._sides)
        slacks = sequences + sets + equations + np.setdiff1d(np.arange(inequalities), y)
        return [*x.tolist(), *range(sequences, sequences + sets), *slacks.tolist()]

    def _strategies(self, plans: list[Any]) -> list[Any]:
        return list(map(normalised, self._sides, plans))


def _plan_constraints(side: Side) -> Any:
    """The empty sequence has probability 1, and a set's actions share that of its parent."""
    sequences, sets = side.starts[-1], np.arange(1, len(side.parents) + 1)
    rows = np.concatenate([[0], each_action(side, sets), sets])
    signs = np.append(np.ones(sequences), -np.ones(len(sets)))
    return sparse.coo_array((signs, (rows, np.append(np.arange(sequences), side.parents))))
