"""A transition matrix as a graph, with a note of each liberty taken in reading it."""

import numbers
import re
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from matrixgames._cells.options import option
from matrixgames._model.graph import Floats, Graph, Indices, offsets
from matrixgames._model.numbers import bad_probability, bad_sum, float_chance
from matrixgames._runtime.display import named
from matrixgames._runtime.numbers import as_decimal, as_simple_fraction, spell
from matrixgames.errors import InputError
from matrixgames.markov._labels import Matching, distinct, match_labels, side, some
from matrixgames.markov._tables import Cells

_SLACK = 1e-8
"""A spreadsheet saves a third as 0.333333333."""
_SLACK_OF_SHORT_FLOATS = 1e-6
_MOST_ROUNDING = 0.05
_DECIMAL = re.compile(r"\D*?(\d*)(?:[.,](\d*))?(?:[eE]([+-]?\d+))?\s*(%?)\W*")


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


def matrix_graph(cells: Cells, labels: Iterable[Hashable] | None) -> tuple[Graph, list[str]]:
    """The list of notes may grow when the graph's probabilities are read exactly."""
    spellings, chances = _spellings_and_floats(cells.given)
    wrong = np.flatnonzero(~((chances >= 0) & (chances < np.inf)))
    if len(wrong):
        source = _name(cells.row_labels or cells.column_labels, cells.rows[wrong[0]])
        target = _name(cells.column_labels or cells.row_labels, cells.columns[wrong[0]])
        raise bad_probability(spellings[wrong[0]], f"from state {source} to state {target}")
    notes = list(cells.notes)
    if why := _why_by_columns(cells, chances):
        cells = cells.transposed()
        notes.append(f"{why}, so each column holds the chances of leaving its state.")
    states, of_columns, pairing = _states(cells, labels)
    notes += pairing
    rows, counts = cells.rows, np.bincount(cells.rows, minlength=len(states))
    totals = np.bincount(rows, chances, len(states))
    if (misfit := _first_misfit(cells, totals)) is not None:
        raise _bad_total(totals[misfit], states[misfit])
    if rounded := [states[n] for n in _inexact(cells, totals).tolist()]:
        notes.append(_rescaled(rounded, np.abs(totals[counts > 0] - 1).max()))
    if empty := [states[n] for n in np.flatnonzero(counts == 0).tolist()]:
        notes.append(f"Nothing leaves {some(empty)}, so play ends there.")
    order = slice(None) if (rows[1:] >= rows[:-1]).all() else np.argsort(rows, kind="stable")
    starts = offsets(counts)
    is_numbered = isinstance(states, range)
    graph = Graph(
        states=states,
        numbers=_Positions(len(states)) if is_numbered else {s: n for n, s in enumerate(states)},
        first_move=np.arange(len(states) + 1),
        first_edge=starts,
        targets=np.asarray(of_columns, np.int32)[cells.columns[order]],
        floats=chances[order],
        spellings=_ExactRows(spellings[order], starts, states, [] if rounded else notes),
        codes=np.arange(len(chances)),
    )
    return graph, notes


def _name(labels: Sequence[Any] | None, place: int) -> str:
    return named(labels[place] if labels and place < len(labels) else int(place))


def _why_by_columns(cells: Cells, chances: Floats) -> str | None:
    sides = side(cells.row_labels), side(cells.column_labels)
    if sides == ("to", "from") and not cells.is_directed:
        return "The columns are labelled 'from' and the rows 'to'"
    by_rows, by_columns = (np.bincount(lines, chances) for lines in (cells.rows, cells.columns))
    if sides == ("from", "to") or _first_misfit(cells, by_rows) is None:
        return None
    fits = _first_misfit(cells.transposed(), by_columns) is None
    if fits and cells.is_directed:
        raise InputError(
            "the chances of entering each state sum to 1, and not those of leaving it; "
            f"name the state that is left first, or give {option('by', 'columns')}"
        )
    return "The columns sum to 1 and the rows do not" if fits else None


def _states(
    cells: Cells, labels: Iterable[Hashable] | None
) -> tuple[Sequence[Any], Any, list[str]]:
    rows, columns, (height, width) = cells.row_labels, cells.column_labels, cells.shape
    matching: Any
    if rows and columns:
        matching = match_labels(rows, columns, by_name=cells.is_list)
    elif height != width or not height:
        raise InputError(
            "a transition matrix must be square unless both its rows and its columns have labels, "
            f"and this one is {height:,} × {width:,}"
        )
    else:
        has, lacks = ("rows", "columns") if rows else ("columns", "rows")
        note = f"Only the {has} have labels, so the {lacks} are paired with them by position."
        own = (rows or columns) if labels is None else None
        matching = distinct(own) if own else range(height), np.arange(width), [note] * bool(own)
    if labels is None:
        return matching  # type: ignore[no-any-return]
    if not isinstance(labels, Iterable):
        raise InputError(f"labels must be a list of hashable states, not {named(labels)}")
    states = list(distinct(list(labels)))
    if len(states) != len(matching[0]):
        raise InputError(f"there are {len(states):,} labels for {len(matching[0]):,} states")
    return Matching(states, *matching[1:])


def _spellings_and_floats(given: NDArray[Any]) -> tuple[NDArray[Any], Floats]:
    if given.dtype.kind != "O":
        return given if given.dtype.kind == "f" else given.astype(np.int64), given.astype(float)
    cells = given.tolist()
    readings = {cell: _reading(cell) for cell in set(cells)}
    spellings = np.fromiter((readings[cell][0] for cell in cells), object)
    return spellings, np.array([readings[cell][1] for cell in cells])


def _reading(cell: int | Fraction) -> tuple[Any, float]:
    """A decimal that spells a float is that float, so that 0.3333333333333333 means a third."""
    if not 0 < cell < 1e300:
        return cell, -1.0 if cell < 0 else 1e300
    return float(cell) if as_decimal(float(cell)) == cell else cell, float_chance(cell)


def _inexact(cells: Cells, totals: NDArray[Any]) -> Indices:
    """The rows whose sums are neither 0 nor as near to 1 as floats would put them."""
    is_short = cells.given.dtype in (np.float32, np.float16)
    slack = _SLACK_OF_SHORT_FLOATS if is_short else _SLACK
    return np.flatnonzero((np.abs(totals - 1) > slack) & (totals != 0))


def _first_misfit(cells: Cells, totals: NDArray[Any]) -> int | None:
    """The first row whose sum is further from 1 than the rounding of its cells explains."""
    rows = _inexact(cells, totals)
    if not len(rows):
        return None
    order, starts = np.argsort(cells.rows, kind="stable"), offsets(np.bincount(cells.rows))
    shown = cells.shown or (lambda cell: spell(as_decimal(cells.given[cell])))
    for row in rows.tolist():
        excess = totals[row] - 1
        if abs(excess) > _MOST_ROUNDING:
            return int(row)
        if not _is_rounding(excess, list(map(shown, order[starts[row] : starts[row + 1]]))):
            return int(row)
    return None


def _is_rounding(excess: float, texts: list[str]) -> bool:
    """The cells of a row are rounded alike: to some places, or to some significant digits."""
    decimals = []
    for match in filter(None, map(_DECIMAL.fullmatch, texts)):
        whole, part, power, per_cent = match.groups("")
        places = len(part) - int(power or 0) + 2 * len(per_cent)
        decimals.append((places, len((whole + part).lstrip("0"))))
    most_places, most_digits = map(max, zip((0, 0), *decimals, strict=True))
    room = sum(
        0.5 * 10.0 ** -min(most_places, places + most_digits - digits)
        for places, digits in decimals
    )
    # Halves are rounded up, so 0.33 and 0.66 come from no pair that sums to 1.
    is_strict = most_places == 2 and excess < 0
    return most_places >= 2 and abs(excess) < room * (0.9999 if is_strict else 1.0001)


def _bad_total(total: float, state: object) -> InputError:
    advice = ""
    if abs(total - 100) < 1:
        advice = "; write per cent with a % sign, or divide by 100"
    elif abs(total - 1) < 0.02:
        advice = "; if they are rounded, give more digits or fractions such as 1/3"
    elif total > 1 and total == round(total):
        advice = "; if they are counts, divide each by the sum of its row"
    return bad_sum(f"{total:.12g}", f"in state {named(state)}", advice)


def _rescaled(states: Sequence[Any], error: float) -> str:
    return (
        f"The probabilities of {some(states)} are rounded, and miss a sum of 1 by up to "
        f"{error:.2g}; they were rescaled."
    )


class _ExactRows(Sequence[Fraction]):
    """Every edge's probability as a fraction, worked out on first use. Each row's sum to 1."""

    def __init__(
        self, given: NDArray[Any], starts: Indices, states: Sequence[Any], notes: list[str]
    ) -> None:
        self._given, self._starts, self._states, self._notes = given, starts, states, notes
        self._rows: dict[int, list[Fraction]] = {}
        self._rescaled: list[Any] = []
        self._error, self._place = 0.0, len(notes)

    def __len__(self) -> int:
        return len(self._given)

    def __getitem__(self, edge: Any) -> Any:
        row = int(self._starts.searchsorted(edge, side="right")) - 1
        if row not in self._rows:
            self._rows[row] = self._exact_row(row)
        return self._rows[row][edge - self._starts[row]]

    def _exact_row(self, row: int) -> list[Fraction]:
        for reading in (as_simple_fraction, as_decimal):
            exact = list(map(reading, self._given[self._starts[row] : self._starts[row + 1]]))
            if (total := sum(exact)) == 1:
                return exact
        self._rescaled.append(self._states[row])
        self._error = max(self._error, abs(float(total - 1)))
        self._notes[self._place :] = [_rescaled(self._rescaled, self._error)]
        return [chance / total for chance in exact]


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
