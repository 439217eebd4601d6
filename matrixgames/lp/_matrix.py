"""Anything table-like as a checked payoff matrix."""

import math
import reprlib
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import chain
from typing import Any, TypedDict

import numpy as np
from numpy.typing import NDArray

from matrixgames._runtime.arrays import (
    TableLike,
    dense,
    integer_rows,
    is_sparse,
    rational_rows,
    stored_rows,
)
from matrixgames._runtime.display import Table
from matrixgames._runtime.labels import COLUMN, MOST_SHOWN, ROW, Labelled, Labels, checked_labels
from matrixgames._runtime.memory import require_memory
from matrixgames._runtime.numbers import WHOLE_FLOATS, Rational, to_rational
from matrixgames._runtime.typeset import Publishable, number
from matrixgames.errors import InputError

_SMALL_SPARSE_CELLS = 40_000
_BYTES_AN_ACTION, _BYTES_AN_INTEGER, _BYTES_A_FRACTION = 32, 16, 56


class LabelOptions(TypedDict):
    row_labels: Labels
    column_labels: Labels


@dataclass(frozen=True, eq=False, init=False)
class PayoffMatrix(Labelled, Publishable):
    """The row player's payoffs, checked, with the labels of the rows and columns if there are any.

    `entries` is a read-only NumPy array, of ints and Fractions where no machine type holds the
    payoffs exactly, or a SciPy CSR array for a large sparse game.
    """

    entries: Any
    notes: tuple[str, ...] = field(default=(), repr=False)
    """Of a table from a file: what looks odd, or was respelled."""

    def __init__(
        self,
        payoffs: TableLike,
        *,
        row_labels: Iterable[object] | None = None,
        column_labels: Iterable[object] | None = None,
    ) -> None:
        self._borrow(payoffs, row_labels, column_labels)
        if hasattr(payoffs, "__array__") and not isinstance(payoffs, PayoffMatrix):
            require_memory(self.entries.nbytes, "a copy of the payoffs")
            vars(self)["entries"] = _read_only(self.entries.copy())

    def _borrow(
        self, payoffs: TableLike, row_labels: Any = None, column_labels: Any = None
    ) -> None:
        """Take the payoffs without copying an array."""
        own_rows = own_columns = None
        if isinstance(payoffs, PayoffMatrix):
            own_rows, own_columns = payoffs.row_labels, payoffs.column_labels
            payoffs = payoffs.entries
        elif hasattr(payoffs, "columns") and hasattr(payoffs, "to_numpy"):
            own_rows, own_columns = getattr(payoffs, "index", None), payoffs.columns
            payoffs = _frame_cells(payoffs)
            _check_no_label_column(payoffs, own_columns)
        entries = checked_entries(payoffs)
        rows = own_rows if row_labels is None else row_labels
        columns = own_columns if column_labels is None else column_labels
        vars(self).update(
            entries=entries,
            row_labels=checked_labels(rows, entries.shape[ROW], ROW),
            column_labels=checked_labels(columns, entries.shape[COLUMN], COLUMN),
        )

    @property
    def shape(self) -> tuple[int, int]:
        rows, columns = self.entries.shape
        return rows, columns

    def to_fractions(self) -> list[list[Fraction]]:
        """The payoffs, exactly. A float counts as its shortest decimal spelling."""
        return [[Fraction(cell) for cell in row] for row in exact_rows(self)]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(dense(self.entries), dtype=dtype or np.float64, copy=copy)

    def _tables(self, title: str = "") -> Iterator[Table]:
        corner = rational_rows(dense(self.entries[:MOST_SHOWN, :MOST_SHOWN]))
        cells = [[number(cell, decimal=True) for cell in row] for row in corner]
        yield grid_table(self, cells, self.shape, title)


def grid_table(
    names: Labelled, corner: Sequence[Sequence[object]], shape: tuple[int, ...], title: str
) -> Table:
    if max(shape) > MOST_SHOWN:
        title += " (the top left corner of {:,} × {:,})".format(*shape)
    return Table(
        [[names._name(ROW, index), *row] for index, row in enumerate(corner)],
        ["", *(names._name(COLUMN, index) for index in range(len(corner[0])))],
        title.strip(),
    )


def as_matrix(payoffs: TableLike) -> PayoffMatrix:
    """For the length of one call: unlike `PayoffMatrix`, it shares the caller's array."""
    if isinstance(payoffs, PayoffMatrix):
        return payoffs
    matrix = object.__new__(PayoffMatrix)
    matrix._borrow(payoffs)
    return matrix


def labels_of(game: Labelled) -> LabelOptions:
    return {"row_labels": game.row_labels, "column_labels": game.column_labels}


def exact_rows(matrix: PayoffMatrix, *, as_stored: bool = False) -> list[list[Rational]]:
    """A float counts as its shortest decimal spelling, or `as_stored` as its binary value."""
    entries = dense(matrix.entries)
    are_fractions = entries.dtype.kind == "f" and (as_stored or (entries[0] % 1).any())
    size = _BYTES_A_FRACTION if are_fractions else _BYTES_AN_INTEGER
    require_memory(size * entries.size, "exact arithmetic on a game of this size")
    return (stored_rows if as_stored else rational_rows)(entries)


def whole_payoffs(matrix: PayoffMatrix) -> tuple[list[list[int]], int]:
    """The payoffs times a number that makes them whole, and that number."""
    return integer_rows(exact_rows(matrix))


def checked_entries(payoffs: TableLike) -> Any:
    if is_sparse(payoffs):
        return _checked_sparse(payoffs)
    if hasattr(payoffs, "mask") and np.ma.is_masked(payoffs) and payoffs.ndim == 2:
        raise InputError(f"{_cell_name(*np.argwhere(np.ma.getmaskarray(payoffs))[0])} is masked")
    array = np.asarray(payoffs) if hasattr(payoffs, "__array__") else None
    if array is None:
        array = _from_rows(payoffs)
    elif array.dtype == object and array.ndim == 1:
        array = _from_rows(array)
    _check_shape(array.shape)
    require_memory(array.size, "checking the payoffs")
    if array.dtype.kind == "b":
        array = array.astype(np.int8)
    elif array.dtype.kind not in "iuf" or array.dtype.itemsize > 8:
        array = _from_rows(array)
    if array.dtype.kind == "f" and not np.isfinite(array).all():
        row, column = np.argwhere(~np.isfinite(array))[0]
        _checked_cell(array[row, column], row, column)
    return _read_only(array)


def _read_only(array: NDArray[Any]) -> NDArray[Any]:
    view = array.view()
    view.flags.writeable = False
    return view


def _check_shape(shape: tuple[int, ...]) -> None:
    if 0 in shape:
        raise InputError("the payoff matrix is empty")
    if len(shape) != 2:
        advice = "; solve_many takes a stack of games" if len(shape) == 3 else ""
        raise InputError(f"a payoff matrix has rows and columns, not the shape {shape}{advice}")


def _frame_cells(frame: Any) -> Any:
    """Columns of unlike types are read apart: a common type would change some of their numbers."""
    if len(set(frame.dtypes)) <= 1 or not len(frame):
        return frame.to_numpy()
    columns = (
        [column for _, column in frame.items()] if hasattr(frame, "iloc") else frame.get_columns()
    )
    return list(zip(*(column.to_numpy() for column in columns), strict=True))


def _check_no_label_column(cells: Any, headings: Any) -> None:
    for side, place in (("first", 0), ("last", -1)) if len(cells) and len(headings) > 1 else ():
        if isinstance(cell := cells[0][place], str) and cell[:1].isalpha():
            raise InputError(
                f"the {side} column holds text, such as {reprlib.repr(cell)}; if those are the "
                f"rows' labels, give frame.set_index({list(headings)[place]!r})"
            )


def _is_list(candidate: object) -> bool:
    if isinstance(candidate, np.ndarray):
        return candidate.ndim > 0
    return isinstance(candidate, Iterable) and not isinstance(
        candidate, str | bytes | Mapping | Set
    )


def _from_rows(table: Any) -> NDArray[Any]:
    if not _is_list(table):
        advice = "; formats.read reads a file, formats.parse text" if isinstance(table, str) else ""
        raise InputError(f"payoffs must be a table of numbers, not {reprlib.repr(table)}{advice}")
    rows: list[list[Any]] = []
    for index, row in enumerate(table):
        if type(row) is not list and not _is_list(row):
            raise InputError(f"row {index} is {reprlib.repr(row)}, not a list of payoffs")
        rows.append(list(row))
        if len(rows[-1]) != len(rows[0]):
            raise InputError(
                f"the rows are ragged: row 0 has {len(rows[0])} payoffs, "
                f"row {index} has {len(rows[-1])}"
            )
    _check_shape((len(rows), len(rows[0]) if rows else 0))
    kinds = set(map(type, chain.from_iterable(rows)))
    if kinds <= {int, float, np.float64, np.int64} and kinds & {float, np.float64}:
        floats = _array_of(rows, np.float64)
        whole = kinds & {int, np.int64}
        if floats is not None and not (whole and (np.abs(floats) >= WHOLE_FLOATS).any()):
            return floats
    if kinds != {int}:
        rows = [[_checked_cell(c, i, j) for j, c in enumerate(row)] for i, row in enumerate(rows)]
        kinds = set(map(type, chain.from_iterable(rows)))
    integers = _array_of(rows, np.int64) if kinds == {int} else None
    return np.array(rows, dtype=object) if integers is None else integers


def _array_of(rows: list[list[Any]], dtype: type) -> NDArray[Any] | None:
    try:
        return np.array(rows, dtype=dtype)
    except OverflowError:
        return None


def _checked_sparse(payoffs: Any) -> Any:
    from scipy.sparse import csr_array

    _check_shape(payoffs.shape)
    require_memory(_BYTES_AN_ACTION * sum(payoffs.shape), "a game with so many actions")
    if payoffs.dtype.kind in "iu":
        payoffs = _with_repeats_added(payoffs.tocoo())
    if math.prod(payoffs.shape) <= max(_SMALL_SPARSE_CELLS, 4 * payoffs.nnz):
        return checked_entries(payoffs.toarray())
    entries = csr_array(payoffs, copy=True)
    entries.sum_duplicates()
    if entries.dtype.kind == "b":
        entries = entries.astype(np.int8)
    unusable = np.flatnonzero(~np.isfinite(entries.data) | (entries.dtype.kind == "c"))
    for place in unusable[:1]:
        row = np.searchsorted(entries.indptr, place, side="right") - 1
        _checked_cell(entries.data[place], int(row), entries.indices[place])
    return entries


def _with_repeats_added(cells: Any) -> Any:
    """Entries that are given twice add up, which must not overflow."""
    kind = cells.dtype if cells.dtype.itemsize == 8 else np.int64
    whole, rough = (
        type(cells)((cells.data.astype(dtype), (cells.row, cells.col)), cells.shape).tocsr()
        for dtype in (kind, np.float64)
    )
    if (np.abs(whole.data - rough.data) > 2.0**63).any():
        raise InputError("entries that the sparse matrix gives twice add up to more than 64 bits")
    return whole


def _checked_cell(cell: object, row: int, column: int) -> Rational:
    try:
        return to_rational(cell)
    except InputError as error:
        raise type(error)(f"{_cell_name(row, column)} {error}") from None


def _cell_name(row: int, column: int) -> str:
    return f"the payoff in row {row}, column {column} (counting from 0)"
