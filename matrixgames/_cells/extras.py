"""Columns and rows that are no part of a table: notes, and those that the user leaves out."""

import re
from collections.abc import Collection
from dataclasses import replace
from itertools import pairwise

from matrixgames._cells.chart import cell_at
from matrixgames._cells.grid import Grid, Layout, Row
from matrixgames._cells.options import Options, option
from matrixgames._cells.spelling import is_payoff, is_record, is_text
from matrixgames._runtime.labels import MOST_SHOWN, listing
from matrixgames.errors import InputError

_NOTES = re.compile(r"(?:notes?|comments?|remarks?|descriptions?|sources?):?", re.IGNORECASE)


def without_extras(layout: Layout, ignore: Collection[str]) -> Layout:
    """Without the rows and columns in `ignore` and a column of notes."""
    down, across = layout.row_labels or (), layout.column_labels or ()
    for label in ignore:
        if label not in down and label not in across:
            labels = list(dict.fromkeys([*across, *down]))
            known = listing(labels[:MOST_SHOWN], len(labels))
            raise InputError(
                f"there is no row or column {label!r} to ignore; the labels are {known}"
            )
    if any(label in ignore for label in down):
        kept = [index for index, label in enumerate(down) if label not in ignore]
        layout = replace(
            layout, rows=[layout.rows[i] for i in kept], row_labels=[down[i] for i in kept]
        )
    gone = []
    for column, label in enumerate(across, layout.first):
        if label in ignore:
            gone.append(column)
        elif not any(is_payoff(cell_at(row, column)) for row in layout.rows):
            gone += [column] * _is_notes(layout, column, label)
    return _without_columns(layout, gone) if gone else layout


def _is_notes(layout: Layout, column: int, label: str) -> bool:
    if _NOTES.fullmatch(label):
        layout.grid.notes.append(f"the column {label!r} is left out")
        return True
    repeats = len(set(layout.row_labels or ())) < len(layout.row_labels or ())
    advice = "; a list of cells needs just three columns: row, column and payoff" * repeats
    for row in layout.rows:
        if _is_name(cell := cell_at(row, column)):
            raise InputError(
                f"{layout.grid.place(row, column)} is {cell[:40]!r}, not a number; if the column "
                f"{label!r} holds no payoffs, give {option('ignore', label)}{advice}"
            )
    return False


def _without_columns(layout: Layout, gone: list[int]) -> Layout:
    if len(gone) == layout.width - layout.first:
        raise InputError("there are labels in it but no payoffs")
    dropped, labels = set(gone), enumerate(layout.column_labels or (), layout.first)
    return replace(
        layout,
        grid=replace(layout.grid, skipped=gone),
        rows=[
            Row(row.number, [cell for at, cell in enumerate(row.cells) if at not in dropped])
            for row in layout.rows
        ],
        width=layout.width - len(gone),
        column_labels=[label for at, label in labels if at not in dropped],
    )


def with_last_column_first(grid: Grid, options: Options) -> Grid:
    """Where the rows' names stand to the right of the numbers, and none to their left."""
    if grid.labels or grid.choice:
        return grid
    rows = [row for row in grid.rows if any(row.cells)]
    last = max((at for row in rows[-1:] for at, cell in enumerate(row.cells) if cell), default=0)
    if last < 2 or not is_text(rows[-1].cells[last]):
        return grid
    start = next((i for i, row in enumerate(rows) if any(map(_is_figure, row.cells))), len(rows))
    names = [cell_at(row, last) for row in rows[start:]]
    header = rows[start - 1] if start and any(rows[start - 1].cells[1:]) else None
    if (
        options.labels not in ("auto", "both" if header else "rows")
        or (options.labels != "auto" and _rises([row.cells[0] for row in rows[start:]]))
        or not len(set(filter(is_text, names))) == len(names) > 1
        or 2 * sum(map(_is_name, names)) <= len(names)
        or any(_is_name(row.cells[0]) or any(row.cells[last + 1 :]) for row in rows[start:])
        or (header and cell_at(header, last) in options.ignore)
        or (header and (_NOTES.fullmatch(cell_at(header, last)) or not header.cells[0]))
    ):
        return grid
    grid.notes.append("the last column is read as the rows' labels")
    moved = [
        Row(row.number, [cell_at(row, last), *row.cells[:last], *row.cells[last + 1 :]])
        for row in rows[start - bool(header) :]
    ]
    return replace(grid, rows=moved, shift=-1, choice="both" if header else "rows")


def _rises(cells: list[str]) -> bool:
    """As years or numbers on a list do, which are then the labels that the user means."""
    are_whole = all(cell.isdecimal() and len(cell) < 20 for cell in cells)
    return are_whole and all(a < b for a, b in pairwise(map(int, cells)))


def _is_figure(cell: str) -> bool:
    return is_payoff(cell) or is_record(cell)


def _is_name(cell: str) -> bool:
    return is_text(cell) and cell[0].isalpha()
