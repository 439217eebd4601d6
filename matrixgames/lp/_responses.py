"""Judging given strategies: best responses and exploitability."""

import reprlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from matrixgames._runtime.arrays import (
    Floats,
    TableLike,
    dense,
    stored_rows,
)
from matrixgames._runtime.display import Table
from matrixgames._runtime.labels import COLUMN, ROW, SIDES, Labelled, find_actions
from matrixgames._runtime.numbers import WHOLE_FLOATS, as_simple_fraction, named_rational, to_float
from matrixgames._simplex.rounding import TOLERANCE, rounding
from matrixgames.errors import InputError
from matrixgames.lp._floats.certificate import CentredGame, centred
from matrixgames.lp._matrix import PayoffMatrix, as_matrix, exact_rows, labels_of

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
        cells = np.array(exact_rows(matrix), dtype=object)
        return Fraction((cells @ y).max() - (x @ cells).min())
    game = centred(matrix)
    if game.is_lost:
        return to_float(exploitability(matrix, x, y, exact=True))
    return to_float(
        game.unit * Fraction(max((game.payoffs @ y).max() - (x @ game.payoffs).min(), 0.0))
    )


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
        cells = np.array(exact_rows(matrix), dtype=object)
        gains = sign * ((cells.T if player else cells) @ strategy)
        best, value = np.flatnonzero(gains == gains.max()), Fraction(sign * gains.max())
    else:
        best, value = _best_in_floats(centred(matrix), player, strategy)
    return BestResponses(
        value=value, indices=tuple(best.tolist()), player=player, **labels_of(matrix)
    )


def _best_in_floats(game: CentredGame, player: int, strategy: Floats) -> tuple[Any, float]:
    """Actions tie if no more parts them than the strategy's noise times their differences."""
    sign, used, entries = -1 if player else 1, np.flatnonzero(strategy), game.matrix.entries
    weights = strategy[used]
    own = sign * (game.payoffs.T if player else game.payoffs)[:, used]
    gains, sizes = own @ weights, abs(own) @ weights
    value = game.uncentred(sign * gains.max())
    near = np.flatnonzero(gains.max() - gains <= 2 * TOLERANCE * (sizes + sizes[gains.argmax()]))
    if len(near) == 1:
        return near, value
    own, stored = own[near], (entries.T if player else entries)[:, used][near]
    is_whole = entries.dtype.kind != "f" or not (stored != np.rint(stored)).sum()
    is_typed = is_whole and all(
        as_simple_fraction(p).denominator <= 10**6 for p in weights.tolist()
    )
    noise = Fraction(rounding(len(used), 1.0) if is_typed else TOLERANCE)
    if (
        game.is_lost
        or entries.dtype == object
        or max(-int(stored.min()), stored.max()) >= WHOLE_FLOATS
    ):
        own = sign * np.array(stored_rows(dense(stored)), dtype=object)
        weights = np.array(list(map(Fraction, weights)))
        value = to_float(sign * (own @ weights).max() / weights.sum())
    differences = own - own[np.full(len(near), (own @ weights).argmax())]
    leads, doubts = differences @ weights, abs(differences) @ weights * noise
    return near[leads + doubts >= (leads - doubts).max()], value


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
