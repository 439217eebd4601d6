"""The test that every float answer passes, and the form of the game that it is made on."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from matrixgames._runtime.arrays import Floats, is_sparse, stored_value
from matrixgames._runtime.labels import COLUMN, ROW
from matrixgames._runtime.numbers import WHOLE_FLOATS, to_float
from matrixgames._simplex.rounding import (
    LEAST_SPREAD,
    NEGLIGIBLE,
    UNDERFLOW,
    is_noise,
    passes,
    rounding,
)
from matrixgames.lp._matrix import PayoffMatrix, labels_of
from matrixgames.lp._pure import safest
from matrixgames.lp._solution import Solution, gap_around

_LARGEST_FOR_SOLVERS = 1e7
_NEARLY = 1e-8


class Candidate(NamedTuple):
    """Weights that a solver found, not yet trusted, and its basic rows and columns, if any."""

    x: Floats
    y: Floats
    basis: tuple[NDArray[np.intp], NDArray[np.intp]] | None = None


@dataclass(frozen=True)
class CentredGame:
    """The caller's payoffs are `centre + unit * payoffs`, each rounded only after centring.

    The centre is the point nearest zero between the maximin and the minimax, so an offset goes
    and huge entries cost the small ones no digits. The unit is a power of two.
    """

    matrix: PayoffMatrix
    payoffs: Any
    centre: Fraction
    unit: Fraction
    floor: float
    ceiling: float
    """The maximin and the minimax of `payoffs`."""
    is_lost: bool
    """Are those two too close for floats to tell apart, beside the largest payoffs?"""

    def uncentred(self, payoff: float, stakes: float = 0.0) -> float:
        """In the caller's unit; zero if it is only the rounding noise of payoffs of this size."""
        shifted = self.centre / self.unit + Fraction(payoff)
        return 0.0 if is_noise(shifted, stakes) else to_float(self.unit * shifted)

    def solution(self, value: float, x: Floats, y: Floats, lower: float, upper: float) -> Solution:
        """The value is in the caller's unit, and the bounds on it are in this game's."""
        underflow = Fraction(UNDERFLOW * (self.ceiling - self.floor))
        ends = Fraction(lower) - underflow, Fraction(upper) + underflow
        gap = gap_around(value, *(self.centre + self.unit * end for end in ends))
        return Solution(
            value=value, row_strategy=x, column_strategy=y, gap=gap, **labels_of(self.matrix)
        )

    def sizes(self) -> Floats:
        """The magnitudes of the payoffs that are not zero."""
        cells = self.payoffs.data if is_sparse(self.payoffs) else self.payoffs
        return np.asarray(np.abs(cells[cells != 0]))

    def clipped(self) -> Any:
        """The payoffs with huge penalties cut down to what general solvers can bear."""
        cells = self.payoffs.data if is_sparse(self.payoffs) else self.payoffs
        if max(-cells.min(initial=0), cells.max(initial=0)) <= _LARGEST_FOR_SOLVERS:
            return self.payoffs
        clipped = self.payoffs.copy()
        cells = clipped.data if is_sparse(clipped) else clipped
        np.clip(cells, -_LARGEST_FOR_SOLVERS, _LARGEST_FOR_SOLVERS, out=cells)
        return clipped


def centred(matrix: PayoffMatrix) -> CentredGame:
    entries = matrix.entries
    floor, ceiling = (stored_value(safest(entries, player)[0]) for player in (ROW, COLUMN))
    centre = Fraction(0) if is_sparse(entries) else min(max(Fraction(0), floor), ceiling)
    least, greatest = stored_value(entries.min()), stored_value(entries.max())
    # The unit suits the span of the value, unless the largest entries would overflow in it.
    size = max(ceiling - floor or greatest - least or Fraction(1), (greatest - least) / 2**400)
    exponent = size.numerator.bit_length() - size.denominator.bit_length()
    unit = Fraction(2) ** exponent
    if is_sparse(entries):
        payoffs = entries.astype(np.float64)
        payoffs.data = np.ldexp(payoffs.data, -exponent)
    elif entries.dtype.kind == "f" or (
        entries.dtype != object and max(-least, greatest) < WHOLE_FLOATS
    ):
        payoffs = np.ldexp(entries, -exponent, dtype=np.float64, order="C")
        payoffs -= float(centre / unit)
    else:
        payoffs = _centred_exactly(entries, centre, unit)
    bounds = float((floor - centre) / unit), float((ceiling - centre) / unit)
    return CentredGame(
        matrix, payoffs, centre, unit, *bounds, 0 < (ceiling - floor) / unit < LEAST_SPREAD
    )


def _centred_exactly(entries: NDArray[Any], centre: Fraction, unit: Fraction) -> Floats:
    top, bottom = centre.as_integer_ratio()
    up, down = unit.denominator, unit.numerator * bottom
    cells = [
        (cell.numerator * bottom - top * cell.denominator) * up / (cell.denominator * down)
        for cell in entries.ravel().tolist()
    ]
    return np.reshape(cells, entries.shape)


def distribution(weights: Floats, negligible: float = NEGLIGIBLE) -> Floats | None:
    if not (np.isfinite(weights).all() and weights.max() > 0):
        return None
    kept = np.where(weights > negligible * weights.max(), weights, 0.0)
    return np.asarray(kept / kept.sum())


def certify(game: CentredGame, candidate: Candidate, least_stakes: float = 0.0) -> Solution | None:
    """The candidate as a solution if its gap is small beside the stakes, otherwise None.

    The stakes are never above the payoffs' range, and leave out penalties that nobody pays.
    They can be nothing at all, which only an exact answer is sure to meet: hence `least_stakes`.
    """
    for negligible in (NEGLIGIBLE, 0.0):
        x, y = distribution(candidate.x, negligible), distribution(candidate.y, negligible)
        if x is not None and y is not None and (found := certified(game, x, y, least_stakes)):
            return found
    return None


def certified(
    game: CentredGame, x: Floats, y: Floats, least_stakes: float = 0.0
) -> Solution | None:
    """`certify` for two distributions, just as they are."""
    gains, losses = game.payoffs @ y, x @ game.payoffs
    gain_errors, loss_errors = payoff_errors(game.payoffs, x, y)
    value = float(x @ gains)
    stakes = stakes_of(game.payoffs, value, x, y)
    least_gap = (gains - gain_errors).max() - (losses + loss_errors).min()
    if game.is_lost or not passes(least_gap, max(stakes, least_stakes)):
        return None
    lower, upper = (losses - loss_errors).min(), (gains + gain_errors).max()
    return game.solution(game.uncentred(value, stakes), x, y, lower, upper)


def payoff_errors(payoffs: Any, x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """The most that rounding changes payoffs @ y and x @ payoffs."""
    sizes = abs(payoffs)
    return rounding(np.count_nonzero(y), sizes @ y), rounding(np.count_nonzero(x), x @ sizes)


def stakes_of(payoffs: Any, value: float, x: Floats, y: Floats) -> float:
    if is_sparse(payoffs):
        return float(x @ abs(payoffs) @ y)
    return float(x[x > 0] @ np.abs(payoffs[np.ix_(x > 0, y > 0)] - value) @ y[y > 0])


def likely_basis(
    game: CentredGame, candidate: Candidate
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The actions in play, likeliest first, then the others that are about as good."""
    x, y = distribution(candidate.x), distribution(candidate.y)
    if x is None or y is None:
        return np.arange(0), np.arange(0)

    def ranked(weights: Floats, gains: Floats) -> NDArray[np.intp]:
        regrets = gains.max() - gains
        order = np.argsort(regrets - weights, kind="stable")
        return order[: np.count_nonzero(regrets - weights < _NEARLY)]

    return ranked(x, game.payoffs @ y), ranked(y, -(x @ game.payoffs))
