"""Judging given strategies: best responses and exploitability."""

import reprlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from matrixgames._runtime.arrays import TableLike, dense, rational_rows
from matrixgames._runtime.display import Table
from matrixgames._runtime.labels import COLUMN, ROW, SIDES, Labelled, find_actions
from matrixgames._runtime.numbers import named_rational
from matrixgames.errors import InputError
from matrixgames.lp._floats.certificate import SUM_ROUNDING, TOLERANCE, centred, float_gap
from matrixgames.lp._matrix import PayoffMatrix, as_matrix, labels_of

_SUM_TOLERANCE = 1e-6


@dataclass(frozen=True, kw_only=True)
class BestResponses(Labelled):
    """The actions of `player` that do best against a strategy, and the row player's payoff."""

    value: float | Fraction
    indices: tuple[int, ...]
    player: int

    def _tables(self) -> Iterator[Table]:
        names = self._names(self.player, self.indices)
        yield Table([[f"best {SIDES[self.player]}s", names], ["value", self.value]])


def exploitability(
    payoffs: TableLike, row_strategy: Any, column_strategy: Any, *, exact: bool = False
) -> float | Fraction:
    """max(A y) − min(xᵀA): what the two players together could gain by each replying best.

    A strategy is a list of probabilities, or a mapping from labels or positions to them.
    """
    matrix = as_matrix(payoffs)
    x = checked_strategy(row_strategy, matrix, ROW, exact)
    y = checked_strategy(column_strategy, matrix, COLUMN, exact)
    if exact:
        cells = np.array(rational_rows(dense(matrix.entries)), dtype=object)
        return Fraction((cells @ y).max() - (x @ cells).min())
    return float_gap(centred(matrix), x, y)


def best_responses(
    payoffs: TableLike,
    *,
    row_strategy: Any = None,
    column_strategy: Any = None,
    exact: bool = False,
) -> BestResponses:
    """The best columns against `row_strategy`, or the best rows against `column_strategy`."""
    if (row_strategy is None) == (column_strategy is None):
        raise InputError("give either row_strategy or column_strategy: the one to respond to")
    matrix = as_matrix(payoffs)
    player, given = (ROW, column_strategy) if row_strategy is None else (COLUMN, row_strategy)
    strategy = checked_strategy(given, matrix, 1 - player, exact)
    sign = -1 if player else 1
    value: float | Fraction
    if exact:
        cells = np.array(rational_rows(dense(matrix.entries)), dtype=object)
        gains = sign * ((cells.T if player else cells) @ strategy)
        best, value = gains == gains.max(), Fraction(sign * gains.max())
    else:
        game = centred(matrix)
        own = game.payoffs.T if player else game.payoffs
        gains, sizes = sign * (own @ strategy), abs(own) @ strategy
        top = sizes[gains.argmax()]
        tie = TOLERANCE * np.minimum(sizes, top) + SUM_ROUNDING * np.maximum(sizes, top)
        best = gains.max() - gains <= tie
        value = game.uncentred(sign * gains.max())
    indices = tuple(np.flatnonzero(best).tolist())
    return BestResponses(value=value, indices=indices, player=player, **labels_of(matrix))


def checked_strategy(given: Any, matrix: PayoffMatrix, player: int, exact: bool) -> NDArray[Any]:
    """Floats or Fractions that sum to one."""
    name, count = f"{SIDES[player]}_strategy", matrix.shape[player]
    if hasattr(given, "items"):
        given = _by_position(list(given.items()), matrix, player)
    if isinstance(given, str) or not isinstance(given, Iterable) or getattr(given, "ndim", 1) != 1:
        raise InputError(f"{name} must be a list of probabilities, not {reprlib.repr(given)}")
    if (
        not exact
        and type(given) is np.ndarray
        and given.dtype == float
        and np.isfinite(given).all()
    ):
        weights = given
    else:
        cells = [Fraction(named_rational(f"{name}[{i}]", cell)) for i, cell in enumerate(given)]
        weights = np.array(cells, dtype=object)
    if len(weights) != count:
        raise InputError(f"{name} has {len(weights):,} entries for {count:,} {SIDES[player]}s")
    for index in np.flatnonzero((weights < 0) | (weights > 1 + _SUM_TOLERANCE))[:1]:
        raise InputError(f"{name}[{index}] is {weights[index]}, not a probability")
    if abs(weights.sum() - 1) > _SUM_TOLERANCE:
        raise InputError(f"{name} must sum to 1, not {float(weights.sum()):.10g}")
    return np.asarray(weights / weights.sum(), dtype=object if exact else np.float64)


def _by_position(pairs: list[tuple[Any, Any]], matrix: PayoffMatrix, player: int) -> list[Any]:
    labels, count = matrix._labels(player), matrix.shape[player]
    places = {label: index for index, label in enumerate(labels or ())}
    if len(places) == count and {str(key) for key, _ in pairs} == set(places):
        positions = [places[str(key)] for key, _ in pairs]
    else:
        positions = find_actions((key for key, _ in pairs), labels, player, count)
    if len(set(positions)) < len(positions):
        raise InputError(f"{SIDES[player]}_strategy names the same {SIDES[player]} twice")
    probabilities = [0] * count
    for position, (_, probability) in zip(positions, pairs, strict=True):
        probabilities[position] = probability
    return probabilities
