"""Columns and rows that are no part of a table: notes, and those that the user leaves out."""

import re
from collections.abc import Collection
from dataclasses import replace

from matrixgames._cells.chart import cell_at
from matrixgames._cells.grid import Layout, Row
from matrixgames._cells.options import option
from matrixgames._cells.spelling import is_payoff, is_text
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
    for row in layout.rows:
        if is_text(cell := cell_at(row, column)) and cell[0].isalpha():
            raise InputError(
                f"{layout.grid.place(row, column)} is {cell[:40]!r}, not a number; if the column "
                f"{label!r} holds no payoffs, give {option('ignore', label)}"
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


def with_labels_from_last_column(layout: Layout) -> Layout:
    """Names that stand to the right of the payoffs, in a table that has none to their left."""
    last = layout.width - 1
    names = [cell_at(row, last) for row in layout.rows]
    are_names = all(is_text(name) and name[0].isalpha() for name in names)
    heading = (layout.column_labels or [""])[-1]
    if layout.first or last < 2 or not are_names or _NOTES.fullmatch(heading):
        return layout
    if not len(set(names)) == len(names) > 1:
        return layout
    layout.grid.notes.append("the last column is read as the rows' labels")
    shorter = _without_columns(layout, [last])
    return replace(shorter, row_labels=names, column_labels=shorter.column_labels or None)
