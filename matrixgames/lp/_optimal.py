"""Every optimal strategy, not just one; and how the value moves with each payoff."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from matrixgames._runtime.arrays import TableLike
from matrixgames._runtime.display import Table
from matrixgames._runtime.labels import COLUMN, MOST_SHOWN, ROW, SIDES, Labelled
from matrixgames._runtime.numbers import to_answer
from matrixgames._runtime.typeset import Publishable
from matrixgames.errors import SolverError
from matrixgames.lp._exact.face import Face
from matrixgames.lp._matrix import PayoffMatrix, as_matrix, grid_table, labels_of, whole_payoffs
from matrixgames.lp._solution import Strategy, action_table, to_strategy
from matrixgames.lp._solve import solve
from matrixgames.lp._waiting import Report, reporter
from matrixgames.progress import ProgressCallback

_FLOAT_NOISE = 1e-9
_POINTS_SHOWN = 8


@dataclass(frozen=True, kw_only=True, eq=False)
class StrategySet(Labelled):
    """One player's optimal strategies: all mixtures of `extreme_points`, None if too many to find.

    `least` and `greatest` hold each action's range of probability over the set.
    """

    player: int
    unique: bool
    least: Strategy
    greatest: Strategy
    extreme_points: tuple[Strategy, ...] | None

    def _tables(self) -> Iterator[Table]:
        side, points = SIDES[self.player], self.extreme_points or ()
        if self.unique:
            yield Table([[f"The {side} player has one optimal strategy."]])
            yield action_table(self, self.player, {"probability": self.least})
            return
        which = f": the mixtures of {len(points):,} extreme points" if points else ""
        yield Table([[f"The {side} player has many optimal strategies{which}."]])
        shown = points if len(points) <= _POINTS_SHOWN else ()
        columns = {f"point {number}": point for number, point in enumerate(shown, 1)}
        yield action_table(
            self, self.player, columns | {"least": self.least, "greatest": self.greatest}
        )


@dataclass(frozen=True, kw_only=True, eq=False)
class OptimalStrategies(Labelled, Publishable):
    """Any strategy in `row` forms an equilibrium with any in `column`."""

    value: float | Fraction
    row: StrategySet
    column: StrategySet

    @property
    def unique(self) -> bool:
        return self.row.unique and self.column.unique

    def _tables(self) -> Iterator[Table]:
        yield Table([["value", self.value]])
        yield from self.row._tables()
        yield from self.column._tables()


@dataclass(frozen=True, kw_only=True, eq=False)
class Sensitivity(Labelled):
    """The value's slope in each payoff, as that payoff alone starts to rise or to fall.

    The two arrays are equal where the equilibrium is unique.
    """

    value: float | Fraction
    rising: NDArray[Any]
    falling: NDArray[Any]

    def _tables(self) -> Iterator[Table]:
        slopes = {"as a payoff rises": self.rising, "as a payoff falls": self.falling}
        if np.array_equal(self.rising, self.falling):
            slopes = {"in each payoff": self.rising}
        for when, slope in slopes.items():
            corner = slope[:MOST_SHOWN, :MOST_SHOWN].tolist()
            yield grid_table(self, corner, slope.shape, f"The value's slope {when}")


def optimal_strategies(
    payoffs: TableLike, *, exact: bool = False, progress: ProgressCallback | None = None
) -> OptimalStrategies:
    """Whether each player's optimal strategy is unique, each action's range, the extreme points."""
    matrix = as_matrix(payoffs)
    value, faces = optimal_faces(matrix, progress)
    sets = []
    for player, face in enumerate(faces):
        least, greatest = _ranges(face, exact, reporter(progress))
        unique = bool(np.array_equal(least, greatest))
        points = [face.point] if unique else None if face.is_large else face.extreme_points()
        sets.append(
            StrategySet(
                player=player,
                unique=unique,
                least=to_strategy(least, exact),
                greatest=to_strategy(greatest, exact),
                extreme_points=tuple(to_strategy(p, exact) for p in points) if points else None,
                **labels_of(matrix),
            )
        )
    return OptimalStrategies(
        value=to_answer(value, exact), row=sets[ROW], column=sets[COLUMN], **labels_of(matrix)
    )


def sensitivity(
    payoffs: TableLike, *, exact: bool = False, progress: ProgressCallback | None = None
) -> Sensitivity:
    """How the value moves with each payoff: by the probability that its cell is played.

    Given a choice of optimal strategies, whoever gains from the change plays toward the cell,
    and the other player away from it.
    """
    matrix = as_matrix(payoffs)
    value, faces = optimal_faces(matrix, progress)
    (least_x, greatest_x), (least_y, greatest_y) = (
        np.array(_ranges(face, exact, reporter(progress)), dtype=object if exact else float)
        for face in faces
    )
    return Sensitivity(
        value=to_answer(value, exact),
        rising=np.outer(greatest_x, least_y),
        falling=np.outer(least_x, greatest_y),
        **labels_of(matrix),
    )


def optimal_faces(
    matrix: PayoffMatrix, progress: ProgressCallback | None
) -> tuple[Fraction, list[Face]]:
    """The exact value, and both players' sets of optimal strategies."""
    rows, denominator = whole_payoffs(matrix)
    solution = solve(rows, exact=True, progress=progress)
    return Fraction(solution.value) / denominator, [Face(rows, solution, p) for p in (ROW, COLUMN)]


def _ranges(face: Face, exact: bool, report: Report) -> tuple[list[Any], list[Any]]:
    least, greatest = list(face.point), list(face.point)
    if face.is_plainly_a_point:
        return least, greatest
    if face.is_large and not exact:
        return _float_ranges(face, report)
    for done, action in enumerate(face.candidates):
        report(f"ranges of {done:,} of {len(face.candidates):,} actions found")
        for sign in (1, -1):
            if sign == 1 or least[action]:
                point = face.extremum([action], sign)
                least, greatest = list(map(min, least, point)), list(map(max, greatest, point))
    return least, greatest


def _float_ranges(face: Face, report: Report) -> tuple[list[Any], list[Any]]:
    from matrixgames._runtime.highs import Program

    actions, margins = face.candidates, face.margins(face.candidates)
    program = Program(
        np.vstack([margins, np.ones(len(actions))]),
        np.append(np.zeros(len(margins)), 1.0),
        np.append(np.full(len(margins), np.inf), 1.0),
    )
    least, greatest = np.array(face.point, float), np.array(face.point, float)
    for place, action in enumerate(actions):
        message = f"ranges of {place:,} of {len(actions):,} actions found"
        report(message)
        for sign in (1, -1) if least[action] else (1,):
            found = program.minimise(
                -sign * np.eye(1, len(actions), place)[0], partial(report, message)
            )
            if not found:
                raise SolverError("floats cannot resolve this game's optimal set; use exact=True")
            point = np.zeros(len(least))
            point[actions] = np.where(found[0] > _FLOAT_NOISE, found[0], 0.0)
            least = np.where(point < least - _FLOAT_NOISE, point, least)
            greatest = np.where(point > greatest + _FLOAT_NOISE, point, greatest)
    return least.tolist(), greatest.tolist()
