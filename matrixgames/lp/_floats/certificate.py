"""The test that every float answer passes, and the form of the game that it is made on."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from matrixgames._runtime.arrays import Floats, is_sparse
from matrixgames._runtime.labels import COLUMN, ROW
from matrixgames._runtime.numbers import WHOLE_FLOATS, to_float
from matrixgames.lp._matrix import PayoffMatrix, labels_of
from matrixgames.lp._pure import safest
from matrixgames.lp._solution import Solution

TOLERANCE = 1e-10
"""The largest gap, as a share of the stakes: the mean distance from the value of what is paid."""
NEGLIGIBLE = 1e-14
"""A smaller probability from a float solver is taken for noise."""
ROUNDING = 2.0**-51
SUM_ROUNDING = 1e-14
"""What rounding may add to an action's expected payoff, as a share of the terms' sizes."""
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

    def uncentred(self, payoff: float, stakes: float = 0.0) -> float:
        """In the caller's unit; zero if it is only the rounding noise of payoffs of this size."""
        shifted = self.centre / self.unit + Fraction(payoff)
        return 0.0 if abs(shifted) <= ROUNDING * stakes else to_float(self.unit * shifted)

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


def stored_value(entry: Any) -> Fraction:
    """An entry, exactly as it is stored: a float is its binary value here."""
    return Fraction(entry.item() if isinstance(entry, np.generic) else entry)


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
    return CentredGame(matrix, payoffs, centre, unit, *bounds)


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
        if x is None or y is None:
            return None
        row_payoffs, column_payoffs = game.payoffs @ y, x @ game.payoffs
        value = float(x @ row_payoffs)
        distances = abs(game.payoffs if is_sparse(game.payoffs) else game.payoffs - value)
        row_sizes, column_sizes = distances @ y, x @ distances
        stakes = float(x @ row_sizes)
        upper = (row_payoffs - SUM_ROUNDING * row_sizes).max()
        lower = (column_payoffs + SUM_ROUNDING * column_sizes).min()
        if upper - lower <= TOLERANCE * max(stakes, least_stakes) + SUM_ROUNDING * abs(value):
            return float_solution(game, game.uncentred(value, stakes), x, y)
    return None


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


def float_solution(game: CentredGame, value: float, x: Floats, y: Floats) -> Solution:
    return Solution(
        value=value,
        row_strategy=x,
        column_strategy=y,
        gap=float_gap(game, x, y),
        **labels_of(game.matrix),
    )


def float_gap(game: CentredGame, x: Floats, y: Floats) -> float:
    gap = float((game.payoffs @ y).max() - (x @ game.payoffs).min())
    return to_float(game.unit * Fraction(max(gap, 0.0))) if math.isfinite(gap) else math.inf
