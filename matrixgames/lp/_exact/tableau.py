"""The simplex method in whole numbers, on the program that `_simplex.method` describes."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

Basis = tuple[Sequence[int], Sequence[int]]
"""Rows and columns that are expected to be in play."""
Weights = dict[int, int]
"""A strategy as whole numbers, by action, not yet divided by their sum."""

_PATIENCE = 20


@dataclass
class Tableau:
    """Every cell is over `denominator`; the objective row and the right-hand side come last.

    In `basic` and `nonbasic`, j ≥ 0 is the variable of column j and ~i is the slack of row i.
    """

    cells: list[list[int]]
    basic: list[int]
    nonbasic: list[int]
    denominator: int = 1
    on_pivot: Callable[[], object] | None = None

    @classmethod
    def at_origin(cls, payoffs: list[list[int]]) -> "Tableau":
        """For a game whose value is positive."""
        width = len(payoffs[0])
        cells = [*([*row, 1] for row in payoffs), [-1] * width + [0]]
        return cls(cells, [~i for i in range(len(payoffs))], list(range(width)))

    def copy(self) -> "Tableau":
        cells = [line.copy() for line in self.cells]
        return Tableau(cells, self.basic.copy(), self.nonbasic.copy(), self.denominator)

    def pivot(self, row: int, column: int) -> None:
        """Bareiss's step, in which every division is exact. The pivot must be positive."""
        cells, previous = self.cells, self.denominator
        leaving = cells[row]
        pivot = leaving[column]
        for index, line in enumerate(cells):
            if index != row:
                factor = line[column]
                cells[index] = [
                    (own * pivot - factor * other) // previous
                    for own, other in zip(line, leaving, strict=True)
                ]
                cells[index][column] = -factor
        leaving[column], self.denominator = previous, pivot
        self.basic[row], self.nonbasic[column] = self.nonbasic[column], self.basic[row]

    def blocking_rows(self, column: int, among: Iterable[int], side: int = -1) -> list[int]:
        """The rows that tie in the ratio test, with column `side` as the right-hand side."""
        rows: list[int] = []
        least_side, least_entry = 1, 0
        for index in among:
            line = self.cells[index]
            if line[column] > 0:
                order = line[side] * least_entry - least_side * line[column]
                if order < 0:
                    rows, least_side, least_entry = [index], line[side], line[column]
                elif order == 0:
                    rows.append(index)
        return rows

    def maximise(self) -> None:
        """From a feasible basis. Bland's rule takes over during a stall, so nothing cycles."""
        stalled = 0
        while True:
            costs = self.cells[-1]
            gainful = [j for j in range(len(self.nonbasic)) if costs[j] < 0]
            if not gainful:
                return
            rank = costs if stalled < _PATIENCE else self.nonbasic
            column = min(gainful, key=rank.__getitem__)
            row = min(
                self.blocking_rows(column, range(len(self.basic))), key=self.basic.__getitem__
            )
            stalled = 0 if self.cells[row][-1] else stalled + 1
            self.pivot(row, column)
            if self.on_pivot:
                self.on_pivot()

    def optimise(self) -> None:
        """From any basis: maximise for a stand-in right-hand side, then solve the true dual."""
        for line in self.cells:
            line.append(max(line[-1], 0) * self.denominator)
        self.maximise()
        for line in self.cells:
            line.pop()
        self._dualise()
        self.maximise()
        self._dualise()

    def _dualise(self) -> None:
        *body, side = zip(*self.cells, strict=True)
        self.cells = [[-cell for cell in line[:-1]] + [line[-1]] for line in body]
        self.cells.append([*side[:-1], -side[-1]])
        self.basic, self.nonbasic = self.nonbasic, self.basic

    def weights(self) -> tuple[Weights, Weights]:
        """The basic solution, for the rows and for the columns."""
        x = {~name: self.cells[-1][j] for j, name in enumerate(self.nonbasic) if name < 0}
        y = {name: self.cells[i][-1] for i, name in enumerate(self.basic) if name >= 0}
        return x, y
