"""Mehrotra's interior-point method for large dense games. Nearly all its time is spent in BLAS.

The strategies x and y stay positive, as do the slacks s = upper − A y and z = Aᵀx − lower.
The gap, upper − lower, equals xᵀs + yᵀz, and Newton steps drive it to zero.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.linalg import blas, lapack

from matrixgames._runtime.arrays import Floats
from matrixgames.lp._floats.certificate import Candidate, CentredGame
from matrixgames.lp._floats.support import Indices, on_support
from matrixgames.lp._waiting import Report

_MOST_STEPS = 200
_SUPPORT_SHOWS = 1e-7
"""The gap, in the game's unit, below which the actions in play stand out from the others."""
_LEAST_GAP = 1e-24
_NEEDS_REFINING, _REFINEMENTS = 1e-8, 2
"""Below this gap, rounding would stall a game whose huge penalties meet tiny probabilities."""
_SETBACK, _BEYOND_ROUNDING = 1e3, 1e-18
_TO_BOUNDARY = 0.995
# The first steps of a well-scaled game need only single precision, which is twice as fast.
_LARGEST_FOR_SINGLE, _MOST_SINGLE_STEPS, _LEAST_SINGLE_GAP = 100, 12, 1e-5


class _Point(NamedTuple):
    """Also a direction. (x, z) moves by one step length and (y, s) by another."""

    x: Floats
    z: Floats
    y: Floats
    s: Floats

    @property
    def gap(self) -> float:
        return float((self.x * self.s).sum() + (self.y * self.z).sum())

    def toward(self, direction: "_Point", share: float) -> "_Point":
        room = [-(change / own).min() for own, change in zip(self, direction, strict=True)]
        row_step, column_step = (share / max(share, *pair) for pair in (room[:2], room[2:]))
        steps = row_step, row_step, column_step, column_step
        return _Point(*(a + t * b for a, t, b in zip(self, steps, direction, strict=True)))


class _Newton:
    """The Newton equations, reduced to the row player's variables and factorised.

    All products use SciPy's BLAS: NumPy has its own, and two thread pools fight for the cores.
    `precision` is that of the factorisation alone; its errors bend the path but do not add up.
    """

    def __init__(self, payoffs: Floats, precision: type[np.floating]) -> None:
        self._transposed = payoffs.T
        self._scaled = np.empty_like(self._transposed, precision)
        self._factor = np.empty((len(payoffs),) * 2, precision, order="F")
        self._syrk, self._trsv = blas.get_blas_funcs(["syrk", "trsv"], dtype=precision)
        self._potrf = lapack.get_lapack_funcs("potrf", dtype=precision)

    def row_payoffs(self, y: Floats) -> Floats:
        return np.asarray(blas.dgemv(1.0, self._transposed, y, trans=1))

    def column_payoffs(self, x: Floats) -> Floats:
        return np.asarray(blas.dgemv(1.0, self._transposed, x))

    def factorise(self, point: _Point) -> bool:
        self._point, self._weights = point, point.y / point.z
        # What rounding has done to the definitions of s and z, which the step undoes.
        uppers, lowers = self.row_payoffs(point.y) + point.s, self.column_payoffs(point.x) - point.z
        self._row_drift = uppers - (uppers * point.x).sum()
        self._column_drift = lowers - (lowers * point.y).sum()
        np.multiply(self._transposed, np.sqrt(self._weights)[:, None], out=self._scaled)
        # Steps in x sum to zero, so adding a constant to every entry changes no solution.
        # It keeps the matrix regular when the value is zero.
        self._factor.fill(self._weights.mean())
        normal = self._syrk(1.0, self._scaled, 1.0, self._factor, trans=1, lower=1, overwrite_c=1)
        diagonal = np.einsum("ii->i", normal)
        diagonal += point.s / point.x + 1e-14 * diagonal
        self._factor, failure = self._potrf(normal, lower=1, clean=0, overwrite_a=1)
        if failure:
            return False
        self._border = np.array([np.ones(len(point.x)), -self.row_payoffs(self._weights)])
        self._solved_border = np.array([self._solve(line) for line in self._border])
        self._schur = np.einsum("ai,bi->ab", self._border, self._solved_border)
        self._schur[1, 1] -= self._weights.sum()
        return bool(np.isfinite(self._schur).all() and np.linalg.det(self._schur))

    def _solve(self, side: Floats) -> Floats:
        half = self._trsv(self._factor, side, lower=1)
        return np.asarray(self._trsv(self._factor, half, lower=1, trans=1), np.float64)

    def direction(self, row_aim: Floats, column_aim: Floats) -> _Point:
        """The step that changes x∘s and y∘z by these amounts, to first order."""
        x, _, y, s = self._point
        drifts = self._row_drift, self._column_drift
        step = self._step(row_aim, column_aim, x.sum() - 1, y.sum() - 1, *drifts)
        for _ in range(_REFINEMENTS if self._point.gap < _NEEDS_REFINING else 0):
            missed = row_aim - x * step.s - s * step.x
            more = self._step(missed, 0.0, (x + step.x).sum() - 1, (y + step.y).sum() - 1)
            step = _Point(*map(np.add, step, more))
        return step

    def _step(
        self,
        row_aim: Floats,
        column_aim: Floats | float,
        x_excess: float,
        y_excess: float,
        row_drift: Floats | float = 0.0,
        column_drift: Floats | float = 0.0,
    ) -> _Point:
        x, z, _, _ = self._point
        pull = column_aim / z - self._weights * column_drift
        free = self._solve(row_aim / x + row_drift + self.row_payoffs(pull))
        sums = (self._border * free).sum(axis=1) + np.array([x_excess, y_excess + pull.sum()])
        upper, lower = np.linalg.solve(self._schur, sums)
        dx = free - upper * self._solved_border[0] - lower * self._solved_border[1]
        dz = self.column_payoffs(dx) - lower + column_drift
        dy = column_aim / z - self._weights * dz
        return _Point(dx, dz, dy, upper - self.row_payoffs(dy) - row_drift)


def _path(payoffs: Floats, x: Floats, y: Floats, report: Report) -> Iterator[_Point]:
    m, n = payoffs.shape
    is_rough = float(max(-payoffs.min(), payoffs.max())) < _LARGEST_FOR_SINGLE
    newton = _Newton(payoffs, np.float32 if is_rough else np.float64)
    gains, losses = newton.row_payoffs(y), newton.column_payoffs(x)
    margin = max(gains.max() - losses.min(), _SUPPORT_SHOWS) / 2
    point = _Point(x, losses - losses.min() + margin, y, gains.max() - gains + margin)
    for step in range(1, _MOST_STEPS):
        with np.errstate(all="ignore"):
            if is_rough:
                is_rough = step < _MOST_SINGLE_STEPS and point.gap > _LEAST_SINGLE_GAP
                is_rough = is_rough and newton.factorise(point)
                newton = newton if is_rough else _Newton(payoffs, np.float64)
            if not (is_rough or (point.gap > _LEAST_GAP and newton.factorise(point))):
                return
            x, z, y, s = point
            guess = newton.direction(-x * s, -y * z)
            aim = (point.toward(guess, 1.0).gap / point.gap) ** 3 * point.gap / (m + n)
            better = newton.direction(
                aim - x * s - guess.x * guess.s, aim - y * z - guess.y * guess.z
            )
            point = point.toward(better, _TO_BOUNDARY)
        report(f"interior-point method: step {step}")
        yield point


def candidates(
    game: CentredGame, report: Report, start: tuple[Floats, Floats] | None = None
) -> Iterator[Candidate]:
    """A clean solution on each support that the path suggests, and last the path's end.

    Where rounding throws the path back or halts it, the point before that is offered as it is.
    """
    payoffs = game.payoffs
    swapped = payoffs.shape[0] > payoffs.shape[1]
    x, y = start or (np.full(count, 1 / count) for count in payoffs.shape)
    path = (
        _path(np.negative(payoffs.T, order="C"), y, x, report)
        if swapped
        else _path(payoffs, x, y, report)
    )
    points = (_Point(p.y, p.s, p.x, p.z) if swapped else p for p in path)
    reach = [np.maximum(payoffs.max(axis), -payoffs.min(axis)) for axis in (1, 0)]
    point, supports = None, []
    for before, point in pairwise(points):
        if point.gap > before.gap * (_SETBACK if before.gap > _BEYOND_ROUNDING else 0.5):
            yield Candidate(before.x, before.y)
        supports = list(_supports(before, point, reach))
        for rows, columns in supports:
            if point.gap < _SUPPORT_SHOWS * (1 if len(rows) == len(columns) else 1e-3):
                yield on_support(payoffs, Candidate(point.x, point.y), rows, columns)
    if point:
        end = Candidate(point.x, point.y)
        yield from (on_support(payoffs, end, *support) for support in supports)
        yield end


def _supports(
    before: _Point, point: _Point, reach: list[Floats]
) -> Iterator[tuple[Indices, Indices]]:
    """Guesses at the actions in play. The trend also finds tiny probabilities, but later.

    So does weighing each probability by its action's largest payoff, its `reach`.
    """
    by_reach = point.x * reach[0] > point.s, point.y * reach[1] > point.z
    by_size = point.x > point.s, point.y > point.z
    by_trend = point.x / before.x > point.s / before.s, point.y / before.y > point.z / before.z
    counts = [np.count_nonzero(side) for side in by_size]
    # Nearly equal counts suggest one equilibrium, with an action or two that are hard to place.
    if 0 < max(counts) - min(counts) <= min(counts) // 200 and point.gap < _SUPPORT_SHOWS / 10:
        ranked = np.argsort(point.s / point.x), np.argsort(point.z / point.y)
        for count in (count for count in counts if count <= min(map(len, ranked))):
            yield np.sort(ranked[0][:count]), np.sort(ranked[1][:count])
    guesses = [by_size] if all(map(np.array_equal, by_size, by_trend)) else [by_size, by_trend]
    if np.count_nonzero(by_reach[0]) == np.count_nonzero(by_reach[1]) > max(counts):
        guesses.append(by_reach)
    for rows, columns in guesses:
        if rows.any() and columns.any():
            yield np.flatnonzero(rows), np.flatnonzero(columns)
