"""What the players can guarantee without mixing."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from matrixgames._runtime.arrays import MAX_DENSE_CELLS, TableLike, dense
from matrixgames._runtime.display import Table
from matrixgames._runtime.labels import COLUMN, ROW, SIDES, Labelled
from matrixgames._runtime.numbers import to_answer, to_float, to_rational
from matrixgames.errors import TooLargeError
from matrixgames.lp._matrix import as_matrix, labels_of


@dataclass(frozen=True, kw_only=True)
class Guarantee(Labelled):
    """The best worst case of a player who does not mix, and every action that secures it."""

    value: float | Fraction
    indices: tuple[int, ...]
    player: int

    def _tables(self) -> Iterator[Table]:
        yield Table(
            [
                ["minimax" if self.player else "maximin", self.value],
                [f"{SIDES[self.player]}s", self._names(self.player, self.indices)],
            ]
        )


def maximin(payoffs: TableLike, *, exact: bool = False) -> Guarantee:
    """The greatest of the row minima, and the rows that have it."""
    return _guarantee(payoffs, ROW, exact)


def minimax(payoffs: TableLike, *, exact: bool = False) -> Guarantee:
    """The least of the column maxima, and the columns that have it."""
    return _guarantee(payoffs, COLUMN, exact)


def saddle_points(payoffs: TableLike, *, exact: bool = False) -> tuple[tuple[int, int], ...]:
    """Every (row, column) that is least in its row and greatest in its column.

    Payoffs are compared without rounding, so `exact` changes nothing.
    """
    entries = as_matrix(payoffs).entries
    (floor, rows), (ceiling, columns) = safest(entries, ROW), safest(entries, COLUMN)
    if floor != ceiling:
        return ()
    if len(rows) * len(columns) > MAX_DENSE_CELLS:
        raise TooLargeError(
            f"there are {len(rows) * len(columns):,} saddle points, too many to list: "
            "each row that maximin gives, with each column that minimax gives"
        )
    return tuple(product(rows.tolist(), columns.tolist()))


def safest(entries: Any, player: int) -> tuple[Any, NDArray[np.intp]]:
    worst = dense(entries.max(axis=0) if player else entries.min(axis=1)).ravel()
    best = worst.min() if player else worst.max()
    return best, np.flatnonzero(worst == best)


def entry_as_answer(entry: Any, exact: bool) -> float | Fraction:
    return to_answer(to_rational(entry), exact) if exact else to_float(entry)


def _guarantee(payoffs: TableLike, player: int, exact: bool) -> Guarantee:
    matrix = as_matrix(payoffs)
    value, indices = safest(matrix.entries, player)
    return Guarantee(
        value=entry_as_answer(value, exact),
        indices=tuple(indices.tolist()),
        player=player,
        **labels_of(matrix),
    )
