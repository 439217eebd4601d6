"""A chain from a file, as people save one."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from matrixgames import formats
from matrixgames._cells.extras import with_last_column_first, without_extras
from matrixgames._cells.grid import Grid, Layout, Row
from matrixgames._cells.layout import locate
from matrixgames._cells.load import read_file, text_grid, unpack
from matrixgames._cells.options import LabelChoice, Options, check_content
from matrixgames._runtime.files import PathLike
from matrixgames._runtime.numbers import as_decimal
from matrixgames.errors import InputError, TooLargeError
from matrixgames.markov._chain import Chain
from matrixgames.markov._labels import without_side
from matrixgames.markov._lists import text_as_list, transition_list
from matrixgames.markov._matrix import start_number
from matrixgames.markov._tables import Cells, of_probabilities, table_cells

_TABLE_KEY = re.compile(r'"(?:transitions|transition_matrix|probabilities|P)"(?=\s*:\s*\[)')
_NOTHING = {"-", "–", "—", ".", "·"}
_SUMMARIES = {"total", "sum", "row total", "row sum", "grand total", "all", "check", "σ"}


def read(
    path: PathLike,
    start: Any = 0,
    *,
    labels: LabelChoice = "auto",
    decimal: str | None = None,
    delimiter: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    ignore: Collection[str] = (),
    by: str | None = None,
) -> Chain:
    """The chain in a file: a transition matrix, one transition a line, or nested JSON.

    `start` is a label or a row's position, and the options are those of `formats.read`.
    The chain's `notes` say what had to be assumed.
    """
    options = Options(labels, decimal, delimiter, encoding, sheet, ignore, by)
    return read_file(path, partial(_parse, start=start, options=options))


def parse(
    content: str | bytes,
    start: Any = 0,
    *,
    labels: LabelChoice = "auto",
    decimal: str | None = None,
    delimiter: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    ignore: Collection[str] = (),
    by: str | None = None,
) -> Chain:
    """Like `read`, for pasted text or for the bytes of a file."""
    check_content(content)
    return _parse(content, start, Options(labels, decimal, delimiter, encoding, sheet, ignore, by))


def _parse(content: str | bytes, start: Any, options: Options) -> Chain:
    """The first reading that is a chain. If none is, the likeliest one's fault is reported."""
    faults = []
    for reading in _readings(content, options):
        try:
            if cells := reading():
                if options.by:
                    cells = cells.transposed() if options.by == "columns" else cells
                    cells = replace(cells, is_directed=True)
                chain = Chain.from_matrix(_from_per_cent(cells))
                break
        except TooLargeError:
            raise
        except InputError as fault:
            faults.append(fault)
    else:
        raise InputError(of_probabilities(str(faults[0])))
    chain._start = start_number(chain._graph, _as_label(start, chain.states))
    return chain


def _as_label(start: Any, states: Sequence[Any]) -> Any:
    """As typed, a start may be a position, or a row's label with its "from"."""
    if not isinstance(start, str) or start in states:
        return start
    if start.isdecimal() and len(start) < 20:
        return int(start)
    return next((bare for bare in without_side([start]) if bare in states), start)


def _readings(content: str | bytes, options: Options) -> Iterator[Callable[[], Cells | None]]:
    if content[:6] == b"\x93NUMPY":
        yield lambda: table_cells(formats.parse(content, labels=options.labels))
        return
    unpacked = unpack(content, options)
    lines = text_as_list(unpacked, options) if isinstance(unpacked, str) else None
    is_free = options.labels == "auto"
    if is_free and lines and (cells := transition_list(lines, options, if_evident=True)):
        yield lambda: cells
        return
    grid = text_grid(_with_table_keys(unpacked), options) if isinstance(unpacked, str) else unpacked
    if is_free and (cells := transition_list(grid, options, if_evident=True)):
        yield lambda: cells
        return
    yield partial(_matrix, grid, options)
    if is_free:
        for labels in ("none", "columns", "rows", "both"):
            yield partial(_numbered_square, grid, replace(options, labels=labels))
        yield partial(transition_list, lines or grid, options, if_evident=False)


def _with_table_keys(text: str) -> str:
    """JSON such as {"states": [...], "transitions": [...]}, in the words of the table reader."""
    if not text.lstrip().startswith("{") or not (found := _TABLE_KEY.search(text)):
        return text
    text = f'{text[: found.start()]}"matrix"{text[found.end() :]}'
    is_matrix = re.search(r'"matrix"\s*:\s*\[\s*\[\s*\d', text)
    return re.sub(r'"states"(?=\s*:\s*\[)', '"rows"', text) if is_matrix else text


def _matrix(grid: Grid, options: Options) -> Cells:
    rows = [r for r in grid.rows if grid.labels or not _NOTHING.issuperset(filter(None, r.cells))]
    grid = with_last_column_first(replace(grid, rows=rows, notes=[]), options)
    is_bare = options.labels == "none"
    nothing = _NOTHING | {""} if is_bare else _NOTHING
    rows = [
        Row(number, ["0" if c in nothing and (n or is_bare) else c for n, c in enumerate(cells)])
        for number, cells in grid.rows
    ]
    layout = locate(replace(grid, rows=rows), options)
    layout, notes = _without_totals(without_extras(layout, options.ignore))
    if layout.row_labels and layout.column_labels:
        for kind, labels in (("row", layout.row_labels), ("column", layout.column_labels)):
            if "" in labels:
                raise InputError(f"{kind} {labels.index('') + 1} of the matrix has no label")
    cells = table_cells(layout.numbers(options.decimal, blank="0"))
    return replace(
        cells,
        row_labels=layout.row_labels,
        column_labels=layout.column_labels,
        shown=lambda k: layout.rows[cells.rows[k]].cells[layout.first + cells.columns[k]],
        is_list=grid.is_keyed and layout.column_labels is not None,
        notes=(*(f"{note[:1].upper()}{note[1:]}." for note in layout.grid.notes), *notes),
    )


def _without_totals(layout: Layout) -> tuple[Layout, tuple[str, ...]]:
    """A last row or column such as "Total" is no state, unless the other side has it too."""
    rows, columns = layout.row_labels or [""], layout.column_labels or [""]
    notes: tuple[str, ...] = ()
    is_state = rows[-1] == columns[-1] and "total" not in rows[-1].lower()
    if columns[-1].lower() in _SUMMARIES and not is_state:
        cut = [Row(number, cells[: layout.width - 1]) for number, cells in layout.rows]
        layout = replace(layout, rows=cut, width=layout.width - 1, column_labels=columns[:-1])
        notes += (f"The column {columns[-1]!r} was left out.",)
    if rows[-1].lower() in _SUMMARIES and not is_state and len(rows) > 1:
        layout = replace(layout, rows=layout.rows[:-1], row_labels=rows[:-1])
        notes += (f"The row {rows[-1]!r} was left out.",)
    return layout, notes


def _numbered_square(grid: Grid, options: Options) -> Cells | None:
    """Are numbers on the rim labels or probabilities? Only one reading gives a square."""
    with suppress(InputError):
        cells = _matrix(grid, options)
        size = cells.shape[0]
        numberings = [None, *(list(map(str, range(first, first + size))) for first in (0, 1))]
        sides = cells.row_labels, cells.column_labels
        if cells.shape == (size, size) and all(labels in numberings for labels in sides):
            return cells
    return None


def _from_per_cent(cells: Cells) -> Cells:
    """Numbers whose every row or every column sums to about 100."""
    if cells.shown is None or not len(cells.given) or not 1 < np.abs(cells.given).max() <= 100:
        return cells
    for lines in (cells.rows, cells.columns):
        totals = np.bincount(lines, cells.given.astype(float))
        if (np.abs(totals[totals != 0] - 100) <= 5).all():
            return replace(
                cells,
                given=np.fromiter((as_decimal(cell) / 100 for cell in cells.given), object),
                shown=lambda cell, shown=cells.shown: f"{shown(cell)}%",  # type: ignore[misc]
                notes=(*cells.notes, "The numbers sum to 100, so they were read as per cent."),
            )
    return cells
