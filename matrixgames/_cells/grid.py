"""A file's cells, before anything is known about their meaning, and their payoffs afterwards."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from matrixgames._cells.options import LabelChoice, check_table_fits
from matrixgames._cells.spelling import CellError, is_payoff, read_payoffs
from matrixgames._runtime.display import row_name
from matrixgames.errors import InputError

Labels: TypeAlias = Sequence[str] | None

_MANY_CELLS = 10_000
_ONLY_PLAIN = re.compile(r"[0-9eE.+-]*")
_NO_ROW = r"[ \t]*+(?:[\n#%/]|[-=_+|:─-╿]{3})"


class Row(NamedTuple):
    number: int
    """Its line in the file, from 1."""
    cells: list[str]


@dataclass
class Grid:
    rows: list[Row]
    delimiter: str = ""
    line_word: str = "line"
    lettered: bool = False
    """Columns have letters, as in a spreadsheet."""
    ruled: bool = False
    """A rule marks the first row as a header, as in Markdown."""
    margin: int = 0
    """Empty columns that were cut from the left."""
    labels: tuple[Labels, Labels] | None = None
    """Those of the rows and columns, where the file keeps them apart from the cells."""
    choice: LabelChoice | None = None
    """Which sides of the cells are labels, where the file's format settles that."""
    is_keyed: bool = False
    """A cell is known by its two labels, and not by a place in the file."""
    may_be_by_columns: bool = False
    """Each row here is as likely a column of the table, as where pandas wrote it."""
    skipped: Sequence[int] = ()
    """Columns that were cut out, in rising order."""
    shift: int = 0
    """How far the numbers stood to the right in the file."""
    notes: list[str] = field(default_factory=list)
    """What the user should know about how the file was read."""

    def line(self, row: Row) -> str:
        return f"{self.line_word} {row.number}"

    def place(self, row: Row, index: int) -> str:
        for cut in self.skipped:
            index += cut <= index
        if self.is_keyed and self.labels and self.labels[0] and self.labels[1]:
            return f"the cell of {self.labels[0][row.number - 1]!r} and {self.labels[1][index]!r}"
        column = self.margin + self.shift + index
        return f"{self.line(row)}, column {row_name(column) if self.lettered else column + 1}"


def check_extent(rows: Sequence[Row], text: str) -> bool:
    """Refuse a table before it is all split up. False unless these three rows show its width."""
    widths = {len(row.cells) for row in rows}
    if len(rows) < 3 or len(widths) > 1 or not all(any(map(is_payoff, r.cells[:3])) for r in rows):
        return False
    width = widths.pop()
    short_or_no_rows = re.findall(rf"\n(?:(?!.{{{2 * width - 1}}})|(?={_NO_ROW}))", text)
    lines = text.count("\n") - len(short_or_no_rows) - rows[0].number
    check_table_fits(width * lines * 2 // max(2, rows[2].number - rows[0].number))
    return True


@dataclass(frozen=True)
class Layout:
    """The part of a grid that holds numbers: `rows`, from column `first` to before `width`."""

    grid: Grid
    rows: Sequence[Row]
    first: int
    width: int
    row_labels: Labels = None
    column_labels: Labels = None

    def numbers(self, decimal: str | None, blank: str = "") -> Any:
        """Exact, in a list for each row. An empty cell is refused, or read as the text `blank`."""
        grid, rows, first, width = self.grid, self.rows, self.first, self.width
        if blank:
            padded = (row.cells + [""] * (width - len(row.cells)) for row in rows)
            filled = ([cell or blank for cell in cells] for cells in padded)
            rows = [Row(row.number, cells) for row, cells in zip(rows, filled, strict=True)]
        for row in rows:
            self._check_full(row)
        body = [row.cells[first:] for row in rows]
        if len(body) * (width - first) > _MANY_CELLS and decimal != "," and grid.delimiter != ";":
            floats = _faithful_floats(body)
            if floats is not None:
                return floats
        try:
            texts = dict.fromkeys(chain.from_iterable(body))
            values = read_payoffs(texts, decimal, grid.delimiter)
        except CellError as error:
            row = next(row for row in rows if error.text in row.cells[first:])
            where = grid.place(row, row.cells.index(error.text, first))
            raise type(error.problem)(f"{where} {error.problem}") from None
        return [[values[text] for text in line] for line in body]

    def _check_full(self, row: Row) -> None:
        grid, first, width = self.grid, self.first, self.width
        if "" in row.cells[first:width]:
            raise InputError(f"{grid.place(row, row.cells.index('', first))} is empty")
        if len(row.cells) != width:
            problem = "is missing" if len(row.cells) < width else "is one too many"
            raise InputError(
                f"{grid.place(row, min(width, len(row.cells)))} {problem}: the table has "
                f"{width} columns and this {grid.line_word} has {len(row.cells)}"
            )


def _faithful_floats(body: list[list[str]]) -> Any:
    """A large table of plain decimals as floats, if those spell the very same numbers."""
    lines = []
    for line in body:
        if not _ONLY_PLAIN.fullmatch("".join(line)):
            return None
        try:
            numbers = list(map(float, line))
        except ValueError:
            return None
        for text, number in zip(line, numbers, strict=True):
            is_short = len(text) <= 15 and "e" not in text and "E" not in text
            if not (is_short or repr(number) == text or _is_faithful(text, number)):
                return None
        lines.append(np.array(numbers))
    floats = np.array(lines)
    has_offset = np.abs(floats).max() / 1e3 > floats.max() / 2 - floats.min() / 2
    return None if has_offset else floats


def _is_faithful(text: str, number: float) -> bool:
    digits = text.lower().partition("e")[0]
    is_ordinary = 1e-300 < abs(number) < 1e300 or not digits.strip("+-0.")
    return is_ordinary and (len(digits) <= 15 or f"{number:.18e}" == text)
