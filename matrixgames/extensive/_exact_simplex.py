"""The simplex method in FLINT's rationals, for a sparse program whose basis is all but known.

Each step factors its basis afresh, so the first is the cheapest way to confirm a guess.
"""

import heapq
from collections import defaultdict
from collections.abc import Callable, Container, Mapping, Sequence
from typing import Any, TypeAlias

from flint import fmpq

from matrixgames.errors import SolverError

Vector: TypeAlias = dict[int, Any]
"""Its entries that are not 0, and perhaps some that are."""

ONE = fmpq(1)
_ROW, _COLUMN = 0, 1


class _SingularError(Exception):
    pass


class _Factors:
    """Gaussian elimination of a square matrix, always in a row or a column with fewest entries."""

    def __init__(self, columns: Mapping[int, Vector], tick: Callable[[], object]) -> None:
        rows: dict[int, Vector] = defaultdict(dict)
        for column, cells in columns.items():
            for row, cell in cells.items():
                rows[row][column] = cell
        users = {column: set(cells) for column, cells in columns.items()}
        lines: tuple[Any, Any] = rows, users
        queue = sorted(
            (len(lines[kind][i]), kind, i) for kind in (_ROW, _COLUMN) for i in lines[kind]
        )
        self._steps: list[tuple[int, int, Any, Vector, Vector]] = []
        while queue:
            count, kind, index = heapq.heappop(queue)
            if index not in lines[kind] or count != len(lines[kind][index]):
                continue
            if not count:
                raise _SingularError
            crossing = min(lines[kind][index], key=lambda i: len(lines[1 - kind][i]))
            row, column = (index, crossing) if kind == _ROW else (crossing, index)
            rest, below = rows.pop(row), users.pop(column) - {row}
            pivot = rest.pop(column)
            multiples = {other: rows[other].pop(column) / pivot for other in below}
            for place, cell in rest.items():
                users[place].discard(row)
                for other, multiple in multiples.items():
                    if left := rows[other].pop(place, 0) - multiple * cell:
                        rows[other][place] = left
                        users[place].add(other)
                    else:
                        users[place].discard(other)
                heapq.heappush(queue, (len(users[place]), _COLUMN, place))
            for other in below:
                heapq.heappush(queue, (len(rows[other]), _ROW, other))
            self._steps.append((row, column, pivot, rest, multiples))
            tick()

    def solve(self, by_row: Vector) -> Vector:
        """The z with Bz = `by_row`."""
        left, solved = dict(by_row), Vector()
        for row, _, _, _, multiples in self._steps:
            _subtract(left, left.get(row, 0), multiples)
        for row, column, pivot, rest, _ in reversed(self._steps):
            if amount := left.get(row, 0) - _dot(rest, solved):
                solved[column] = amount / pivot
        return solved

    def solve_transposed(self, by_column: Vector) -> Vector:
        """The y with yB = `by_column`, whose other columns do not count."""
        left, solved = dict(by_column), Vector()
        for row, column, pivot, rest, _ in self._steps:
            if amount := left.get(column, 0):
                solved[row] = amount / pivot
                _subtract(left, solved[row], rest)
        for row, _, _, _, multiples in reversed(self._steps):
            if amount := _dot(multiples, solved):
                solved[row] = solved.get(row, 0) - amount
        return solved


def _subtract(vector: Vector, times: Any, other: Vector) -> None:
    if times:
        for place, cell in other.items():
            vector[place] = vector.get(place, 0) - times * cell


def _dot(short: Vector, other: Vector) -> Any:
    return sum(cell * other[place] for place, cell in short.items() if place in other)


def maximise(
    columns: Sequence[Vector],
    *,
    right_side: Vector,
    profits: Vector,
    free: Container[int],
    fixed: Container[int],
    bases: Sequence[list[int]],
    tick: Callable[[], object],
) -> tuple[Vector, Vector]:
    """The variables and the duals at an optimum, which must exist, of Mz = `right_side`.

    Variables are `free`, or `fixed` at 0, or else at least 0. The first of the `bases` that is not
    singular is made feasible by dual steps, with profits that suit it, and then optimal by primal
    steps. Ties go to the least index, so no basis comes twice (Bland).
    """
    for guess in bases:
        basis = {column: columns[column] for column in guess}
        try:
            factors = _Factors(basis, tick)
            break
        except _SingularError:
            continue
    else:
        raise SolverError("the linear program has no basis to start from")

    def gains(profits: Vector, duals: Vector) -> Vector:
        """What a unit of each variable that may enter would add."""
        outside = (j for j in range(len(columns)) if j not in basis and j not in fixed)
        return {j: profits.get(j, 0) - _dot(columns[j], duals) for j in outside}

    def improving(gains: Vector) -> Vector:
        return {j: gain for j, gain in gains.items() if gain > 0 or (gain and j in free)}

    suited = dict(profits)
    _subtract(suited, ONE, improving(gains(profits, factors.solve_transposed(profits))))
    while True:
        values = factors.solve(right_side)
        wrong = [j for j, value in values.items() if j in fixed or (value < 0 and j not in free)]
        if wrong:
            leaving = min(wrong)
            repairs = improving(gains({}, factors.solve_transposed({leaving: -values[leaving]})))
            losses = gains(suited, factors.solve_transposed(suited))
            _, entering = min((abs(losses[j] / repair), j) for j, repair in repairs.items())
        else:
            duals = factors.solve_transposed(profits)
            if not (better := improving(gains(profits, duals))):
                return values, duals
            entering = min(better)
            _, leaving = min(
                (values.get(j, 0) / abs(fall), j)
                for j, fall in factors.solve(columns[entering]).items()
                if j in fixed or (fall * better[entering] > 0 and j not in free)
            )
        del basis[leaving]
        basis[entering] = columns[entering]
        factors = _Factors(basis, tick)
