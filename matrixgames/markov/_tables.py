"""The positive cells of a transition matrix, whatever holds it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from matrixgames._model.graph import Indices
from matrixgames._runtime.arrays import is_sparse
from matrixgames._runtime.display import named
from matrixgames._runtime.memory import require_memory
from matrixgames._runtime.numbers import named_rational
from matrixgames.errors import InputError
from matrixgames.lp import PayoffMatrix

_BYTES_A_STATE, _BYTES_A_CELL = 48, 32


@dataclass(frozen=True, kw_only=True)
class Cells:
    """The cells that are not 0. Cell k is `given[k]`, in row `rows[k]` and column `columns[k]`."""

    shape: tuple[int, int]
    rows: Indices
    columns: Indices
    given: NDArray[Any]
    row_labels: Sequence[Any] | None = None
    column_labels: Sequence[Any] | None = None
    is_list: bool = False
    """Each cell came with the names of its two states, so positions mean nothing."""
    is_directed: bool = False
    """It is known that a row is the state left."""
    notes: tuple[str, ...] = ()
    shown: Callable[[int], str] | None = None
    """A cell's text, if it comes from a file."""

    def transposed(self) -> "Cells":
        return replace(
            self,
            shape=self.shape[::-1],
            rows=self.columns,
            columns=self.rows,
            row_labels=self.column_labels,
            column_labels=self.row_labels,
        )


def table_cells(table: Any) -> Cells:
    if isinstance(table, Cells):
        return table
    if isinstance(table, Mapping) and table and all(map(is_row, table.values())):
        return nested_cells(table)
    labels: Sequence[Any] = None, None
    if not (is_sparse(table) and table.ndim == 2 and table.dtype.kind in "biuf"):
        is_frame = hasattr(table, "columns") and hasattr(table, "index")
        try:
            matrix = PayoffMatrix(table.where(table.notna(), 0) if is_frame else table)
        except InputError as error:
            raise type(error)(of_probabilities(str(error))) from None
        labels = _frame_labels(table) if is_frame else (matrix.row_labels, matrix.column_labels)
        table = matrix.entries
    if is_sparse(table):
        needed = _BYTES_A_STATE * max(table.shape) + _BYTES_A_CELL * table.nnz
        require_memory(needed, "a chain of this size")
        table = table.tocsr(copy=True)
        table.eliminate_zeros()
        rows, columns = np.repeat(np.arange(table.shape[0]), np.diff(table.indptr)), table.indices
    else:
        require_memory(_BYTES_A_CELL * int(np.count_nonzero(table)), "a chain of this size")
        rows, columns = np.nonzero(table)
    return Cells(
        shape=table.shape,
        rows=rows,
        columns=columns,
        given=table.data if is_sparse(table) else table[rows, columns],
        row_labels=labels[0],
        column_labels=labels[1],
    )


def of_probabilities(message: str) -> str:
    return message.replace("payoffs", "probabilities").replace("payoff", "probability")


def _frame_labels(frame: Any) -> tuple[list[Any] | None, list[Any] | None]:
    """They are any objects. A side that pandas numbered by itself gives way to one with names."""
    rows, columns = list(frame.index), list(frame.columns)
    numbering = list(range(len(rows)))
    if len(rows) != len(columns) or set(map(str, rows)) == set(map(str, columns)):
        return rows, columns
    return None if rows == numbering else rows, None if columns == numbering else columns


def is_row(row: object) -> bool:
    return row is None or isinstance(row, Mapping)


def nested_cells(table: Mapping[Any, Any]) -> Cells:
    """From {state: {next state: probability}}."""
    transitions = (
        (state, after, named_rational(f"the chance from {named(state)} to {named(after)}", chance))
        for state, row in table.items()
        for after, chance in (row or {state: 0}).items()
    )
    return listed_cells(transitions)


def listed_cells(transitions: Iterable[tuple[Any, Any, Any]]) -> Cells:
    """From (state, next state, probability). Those of one pair of states add up."""
    sources: dict[Any, int] = {}
    targets: dict[Any, int] = {}
    rows, columns, chances = [], [], []
    for state, after, chance in transitions:
        rows.append(sources.setdefault(state, len(sources)))
        columns.append(targets.setdefault(after, len(targets)))
        chances.append(chance)
    given = np.fromiter(chances, object)
    kept = np.flatnonzero(given)
    return Cells(
        shape=(len(sources), len(targets)),
        rows=np.array(rows)[kept],
        columns=np.array(columns)[kept],
        given=given[kept],
        row_labels=list(sources),
        column_labels=list(targets),
        is_list=True,
    )
