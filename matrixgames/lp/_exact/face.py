"""One player's set of optimal strategies, a polytope, explored exactly."""

from collections.abc import Collection, Sequence
from fractions import Fraction
from math import lcm
from random import Random

import numpy as np

from matrixgames._runtime.arrays import Floats
from matrixgames._runtime.labels import COLUMN
from matrixgames.lp._exact.tableau import Tableau
from matrixgames.lp._solution import Solution

Point = tuple[Fraction, ...]

_MOST_CELL_UPDATES = 20_000_000
_LARGE_CELLS = 2500


class Face:
    """The optimal strategies of `player` in a game of whole numbers, given one exact solution.

    As in `Tableau`, j ≥ 0 names the probability of the player's action j, and ~i the slack against
    the opponent's action i: how much better than the value the player then does.
    """

    def __init__(self, rows: list[list[int]], solution: Solution, player: int) -> None:
        from matrixgames.lp._exact.basis import nonsingular, tableau_at

        strategies = solution.row_strategy, solution.column_strategy
        self.point: Point = tuple(strategies[player])
        opposed: Point = tuple(strategies[1 - player])
        if player != COLUMN:
            rows = [[-payoff for payoff in column] for column in zip(*rows, strict=True)]
        self._losses, self._value = rows, Fraction(solution.value) * (1 if player else -1)
        floor = max(map(min, rows))
        costs = [[payoff - floor + 1 for payoff in row] for row in rows]
        self.candidates = _best_actions(list(zip(*costs, strict=True)), opposed, -1)
        """No other action is in any optimal strategy."""
        self.opposing_count = len(rows)
        self._tableau: Tableau | None = None
        in_play = [i for i, probability in enumerate(opposed) if probability]
        if len(nonsingular(costs, in_play, self.candidates)[1]) == len(self.candidates):
            self._slack_is_zero = set(_best_actions(costs, self.point, 1))
            return
        binding = sorted(_best_actions(costs, self.point, 1), key=lambda i: not opposed[i])
        basis = nonsingular(
            costs, binding, sorted(self.candidates, key=lambda j: not self.point[j])
        )
        others = sorted({*range(len(rows))} - {*basis[0]}), sorted({*self.candidates} - {*basis[1]})
        tableau = tableau_at(costs, basis, others)
        tableau.optimise()
        free = [k for k in range(len(tableau.nonbasic)) if not tableau.cells[-1][k]]
        tableau.cells = [[int(line[k]) for k in (*free, -1)] for line in tableau.cells]
        tableau.nonbasic = [tableau.nonbasic[k] for k in free]
        tableau.denominator = int(tableau.denominator)
        self._tableau = tableau

    @property
    def is_plainly_a_point(self) -> bool:
        """If not, the set may still be a single point: `spanning_points` tells."""
        return not (self._tableau and self._tableau.nonbasic)

    @property
    def is_large(self) -> bool:
        """Would exploring it exactly be slow?"""
        tableau = self._tableau
        return bool(tableau and len(tableau.basic) * len(tableau.nonbasic) > _LARGE_CELLS)

    def margins(self, actions: Sequence[int]) -> Floats:
        """A mixture p of these actions is optimal if margins @ p ≥ 0. Each row is scaled to 1."""
        top, bottom = self._value.as_integer_ratio()
        rows = [[top - bottom * row[j] for j in actions] for row in self._losses]
        sizes = [max(map(abs, row)) or 1 for row in rows]
        return np.array([[c / size for c in row] for row, size in zip(rows, sizes, strict=True)])

    def extremum(self, variables: Collection[int], sign: int = 1) -> Point:
        """An optimal strategy at which these variables' sum is greatest, or with sign -1 least."""
        tableau = self._tableau
        if tableau:
            objective = [-tableau.denominator * (name in variables) for name in tableau.nonbasic]
            lines = (tableau.cells[i] for i, name in enumerate(tableau.basic) if name in variables)
            columns = zip([*objective, 0], *lines, strict=True)
            tableau.cells[-1] = [sign * sum(column) for column in columns]
            tableau.maximise()
            self.point = self._point_at(tableau)
        return self.point

    def positive_variables(self) -> set[int]:
        """Those above zero at the latest point."""
        if self._tableau:
            return {
                name for i, name in enumerate(self._tableau.basic) if self._tableau.cells[i][-1]
            }
        slack = {~i for i in range(self.opposing_count) if i not in self._slack_is_zero}
        return slack | {j for j, probability in enumerate(self.point) if probability}

    def spanning_points(self) -> tuple[list[Point], set[int]]:
        """Points whose mean is inside the set, and the variables that are positive there."""
        points, positive = [self.extremum(())], self.positive_variables()
        every = {*self.candidates, *(~i for i in range(self.opposing_count))}
        while True:
            point = self.extremum(every - positive)
            if self.positive_variables() <= positive:
                return points, positive
            points.append(point)
            positive |= self.positive_variables()

    def extreme_points(self) -> list[Point] | None:
        """Every vertex, or None if there are too many bases to visit.

        An infinitesimal shift of the constraints breaks ties, so few bases share a vertex.
        """
        if not self._tableau:
            return [self.point]
        draw, rows = Random(0), range(len(self._tableau.basic))
        start = self._tableau.copy()
        for line in start.cells:
            line.insert(-1, start.denominator * draw.randrange(1, 2**30))
        work, waiting, seen = 0, [start], {frozenset(start.nonbasic)}
        points = set()
        while waiting:
            tableau = waiting.pop()
            points.add(self._point_at(tableau))
            for column, entering in enumerate(tableau.nonbasic):
                for row in tableau.blocking_rows(column, tableau.blocking_rows(column, rows), -2):
                    nonbasic = frozenset({*tableau.nonbasic, tableau.basic[row]} - {entering})
                    if nonbasic not in seen:
                        seen.add(nonbasic)
                        waiting.append(tableau.copy())
                        waiting[-1].pivot(row, column)
                        work += (len(tableau.cells) + 5) * (len(tableau.nonbasic) + 20) * 8
                    if work > _MOST_CELL_UPDATES:
                        return None
        return sorted(points, reverse=True)

    def _point_at(self, tableau: Tableau) -> Point:
        weights = tableau.weights()[1]
        total, zero = sum(weights.values()), Fraction(0)
        return tuple(
            Fraction(weights[j], total) if weights.get(j) else zero for j in range(len(self.point))
        )


def _best_actions(lines: Sequence[Sequence[int]], strategy: Point, sign: int) -> list[int]:
    common = lcm(*(probability.denominator for probability in strategy))
    weights = [(k, sign * int(p * common)) for k, p in enumerate(strategy) if p]
    gains = [sum([line[k] * weight for k, weight in weights]) for line in lines]
    best = max(gains)
    return [action for action, gain in enumerate(gains) if gain == best]
