"""A transition matrix as a graph."""

import numbers
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from matrixgames._model.graph import Floats, Graph, Indices, offsets
from matrixgames._model.numbers import bad_probability, bad_sum, float_chance
from matrixgames._runtime.arrays import is_sparse
from matrixgames._runtime.display import named
from matrixgames._runtime.numbers import as_decimal
from matrixgames.errors import InputError
from matrixgames.lp import PayoffMatrix

_SLACK = 1e-8
"""A spreadsheet saves a third as 0.333333333."""
_SLACK_OF_SHORT_FLOATS = 1e-6


class _Positions(Mapping[Any, int]):
    """The numbers of states that are their own numbers."""

    def __init__(self, size: int) -> None:
        self._range = range(size)

    def __getitem__(self, state: Any) -> int:
        if isinstance(state, numbers.Integral) and int(state) in self._range:
            return int(state)
        raise KeyError(state)

    def __iter__(self) -> Iterator[int]:
        return iter(self._range)

    def __len__(self) -> int:
        return len(self._range)


def matrix_graph(table: Any, labels: Iterable[Hashable] | None) -> Graph:
    entries, row_labels, column_labels = _entries_and_labels(table)
    size = entries.shape[0]
    if entries.ndim != 2 or entries.shape[1] != size or not size:
        shape = " × ".join(f"{length:,}" for length in entries.shape)
        raise InputError(f"a transition matrix must be square, and this one is {shape}")
    states, numbers = _states(row_labels or column_labels if labels is None else labels, size)
    if is_sparse(entries):
        rows, columns = np.repeat(np.arange(size), np.diff(entries.indptr)), entries.indices
        given = entries.data
    else:
        rows, columns = np.nonzero(entries)
        given = entries[rows, columns]
    if row_labels and column_labels:
        columns = _column_states(row_labels, column_labels)[columns]
    spellings, chances = _spellings_and_floats(given)
    slack = _SLACK_OF_SHORT_FLOATS if given.dtype in (np.float32, np.float16) else _SLACK
    wrong = np.flatnonzero(~((chances >= 0) & (chances < np.inf)))
    if len(wrong):
        source, target = (named(states[int(ends[wrong[0]])]) for ends in (rows, columns))
        raise bad_probability(spellings[wrong[0]], f"from state {source} to state {target}")
    totals = np.bincount(rows, chances, size)
    _check_totals(totals, np.bincount(columns, chances, size), slack, states)
    return Graph(
        states=states,
        numbers=numbers,
        first_move=np.arange(size + 1),
        first_edge=offsets(np.bincount(rows, minlength=size)),
        targets=columns.astype(np.int32),
        floats=chances,
        spellings=spellings,
        codes=np.arange(len(chances)),
    )


def _entries_and_labels(table: Any) -> tuple[Any, Sequence[Any] | None, Sequence[Any] | None]:
    if is_sparse(table) and table.ndim == 2 and table.dtype.kind in "biuf":
        entries = table.tocsr(copy=True)
        entries.eliminate_zeros()
        return entries, None, None
    try:
        matrix = table if isinstance(table, PayoffMatrix) else PayoffMatrix(table)
    except InputError as error:
        message = str(error).replace("payoffs", "probabilities").replace("payoff", "probability")
        raise type(error)(message) from None
    entries = matrix.entries
    if is_sparse(entries):
        entries = _entries_and_labels(entries)[0]
    if hasattr(table, "columns") and hasattr(
        table, "index"
    ):  # a DataFrame's labels are any objects
        return entries, *_frame_labels(list(table.index), list(table.columns))
    return entries, matrix.row_labels, matrix.column_labels


def _frame_labels(rows: list[Any], columns: list[Any]) -> tuple[list[Any] | None, list[Any] | None]:
    """A side that pandas numbered by itself gives way to one that has names."""
    numbering = list(range(len(rows)))
    if set(map(str, rows)) == set(map(str, columns)):
        return rows, columns
    return None if rows == numbering else rows, None if columns == numbering else columns


def _states(
    labels: Iterable[Hashable] | None, size: int
) -> tuple[Sequence[Any], Mapping[Any, int]]:
    if labels is None:
        return range(size), _Positions(size)
    try:
        states = list(labels)
        counts = Counter(states)
    except TypeError as error:
        raise InputError(f"labels must be a list of hashable states ({error})") from None
    if len(states) != size:
        raise InputError(f"there are {len(states):,} labels for {size:,} states")
    if len(counts) < size:
        raise InputError(f"two states are labelled {named(counts.most_common(1)[0][0])}")
    return states, {state: number for number, state in enumerate(states)}


def _column_states(rows: Sequence[Any], columns: Sequence[Any]) -> Indices:
    """Columns are matched to rows by label, or by place if no label says otherwise."""

    def plain(label: object) -> str:
        return str(label).strip().casefold().removeprefix("from ").removeprefix("to ")

    for spell in (repr, str, plain):
        places = {spell(label): place for place, label in enumerate(rows)}
        matches = [places.get(spell(label), -1) for label in columns]
        if sorted(matches) == list(range(len(rows))):
            return np.array(matches)
    for place, match in enumerate(matches):
        if match not in (place, -1):
            raise InputError(
                f"column {place + 1} is labelled {named(columns[place])}, like row {match + 1}, "
                "but the rows' and the columns' labels are not the same set of states"
            )
    return np.arange(len(rows))


def _spellings_and_floats(given: Any) -> tuple[Any, Floats]:
    if given.dtype.kind == "f":
        return given, given.astype(np.float64)
    if given.dtype.kind != "O":
        return given.astype(np.int64).tolist(), given.astype(np.float64)
    cells = given.tolist()
    readings = {cell: _reading(cell) for cell in set(cells)}
    return [readings[cell][0] for cell in cells], np.array([readings[cell][1] for cell in cells])


def _reading(cell: int | Fraction) -> tuple[Any, float]:
    """A decimal that spells a float is that float, so that 0.3333333333333333 means a third."""
    if not 0 < cell < 1e300:
        return cell, -1.0 if cell < 0 else 1e300
    return float(cell) if as_decimal(float(cell)) == cell else cell, float_chance(cell)


def _check_totals(rows: Any, columns: Any, slack: float, states: Sequence[Any]) -> None:
    wrong = np.flatnonzero(np.abs(rows - 1) > slack)
    if not len(wrong):
        return
    total, advice = rows[wrong[0]], ""
    if (np.abs(columns - 1) <= slack).all():
        advice = "; the columns do sum to 1, so transpose the matrix: a row is the state left"
    elif total == 0:
        advice = "; an absorbing state has 1 on the diagonal"
    elif abs(total - 100) < 1:
        advice = "; write per cent with a % sign, or divide by 100"
    elif abs(total - 1) < 0.02:
        advice = "; if they are rounded, give more digits or fractions such as 1/3"
    raise bad_sum(f"{total:.12g}", f"in state {named(states[int(wrong[0])])}", advice)


def start_number(graph: Graph, start: Any) -> int:
    """A label, or else a row's position."""
    for numbering in (graph.numbers, _Positions(len(graph))):
        try:
            return numbering[start]
        except (KeyError, TypeError):
            continue
    raise InputError(
        f"start is {named(start)}, which is neither a state ({named(list(graph.states[:17]))}) "
        f"nor a row's position from 0 to {len(graph) - 1}"
    )
