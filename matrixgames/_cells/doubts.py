"""Readings that fit the grid but are probably not what its author meant."""

import re
from collections.abc import Collection, Sequence
from typing import Any

from matrixgames._cells.grid import Grid, Labels, Row
from matrixgames._cells.options import Options, option
from matrixgames._cells.spelling import SheetDate, is_number, is_payoff, pair_parts
from matrixgames.errors import InputError

_SUMMARY = re.compile(
    r"(?:(?:grand|row|col|column)\.?[ _]?)?(?:(?P<sum>totals?|sum)|(?P<mean>mean|average|avg)"
    r"|(?P<minimum>min|minim(?:um|a)|maximin)|(?P<maximum>max|maxim(?:um|a)|minimax))[.:]?",
    re.IGNORECASE,
)
_MONTH = r"(?:jan|feb|m[aä]r|mrz|apr|ma[yi]|jun|jul|aug|sep|o[ck]t|nov|de[cz])\.?"
_DATE = re.compile(
    rf"\d\d?[-. ]+{_MONTH}|{_MONTH}[- ]\d\d|\d{{4}}-\d\d-\d\d[ 0:]*|\d\d?[/.]\d\d?[/.]\d{{4}}",
    re.IGNORECASE,
)
_SAVED_INDEX = re.compile(r"index|Unnamed: 0")


def doubt(what: str, cells: Sequence[str], as_labels: str, as_payoffs: str) -> InputError:
    shown = ", ".join(cells[:4]) + (", ..." if len(cells) > 4 else "")
    return InputError(
        f"{what} ({shown}) may hold labels or payoffs; give {option('labels', as_labels)} "
        f"for labels, or {option('labels', as_payoffs)} for payoffs"
    )


def check_labels(
    grid: Grid, header: Row | None, body: list[Row], has_row_labels: bool, ignore: Collection[str]
) -> None:
    """Payoffs that were mistyped, or that a spreadsheet has changed, must not pass for labels."""
    choice = ("both" if has_row_labels else "columns") if header else "rows"
    advice = f"give {option('labels', choice)}"
    firsts, width = [row.cells[0] for row in body], len(body[0].cells)
    if (
        header
        and header.cells[1:]
        and not header.cells[0]
        and _SAVED_INDEX.fullmatch(header.cells[1])
        and header.cells[1] not in ignore
    ):
        raise InputError(
            f"the column {header.cells[1]!r} seems to be an index that pandas saved; give "
            f"{option('ignore', header.cells[1])} to leave it out, "
            f"or {advice} if it holds payoffs"
        )
    if header and has_row_labels and (not header.cells[0] or len(header.cells) < width):
        return
    dated = [(header, int(has_row_labels), header.cells[has_row_labels:])] if header else []
    for row, index, labels in dated + [(body[0], 0, firsts)] * has_row_labels:
        if labels and all(map(_DATE.fullmatch, labels)):
            raise InputError(
                f"{grid.place(row, index)} is the date {labels[0]!r}, which is what a spreadsheet "
                f"makes of a typed fraction; enter it as =1/3, or {advice} if the dates are labels"
            )
    if not has_row_labels:
        return
    if not header and not any(re.search(r"[^\W\d]", c) or pair_parts(c) for c in firsts):
        raise InputError(
            f"{grid.place(body[0], 0)} is {firsts[0]!r}, not a number; "
            f"if the first column holds labels, {advice}"
        )
    names, _, ends = zip(*(label.rpartition(" ") for label in firsts), strict=True)
    has_corner = header and all(name[-1:] != ":" for name in names)
    is_typed = grid.delimiter in (",", ";", "|") and not grid.ruled and not has_corner
    if is_typed and len(set(names)) == len(names) > 1 and all(map(is_number, ends)):
        raise InputError(
            f"{grid.place(body[0], 0)} is {firsts[0]!r}, which may be a label and a payoff; put "
            f"{grid.delimiter!r} between them, or {advice} if it is all a label"
        )


def check_orientation(grid: Grid, options: Options) -> None:
    if options.by is None and grid.may_be_by_columns:
        raise InputError(
            f"the outer keys may name rows or, as pandas saves them, columns; give "
            f"{option('by', 'rows')} or {option('by', 'columns')}"
        )
    if options.by is None and grid.is_keyed:
        grid.notes.append(
            f"the outer keys are read as rows; for columns, give {option('by', 'columns')}"
        )


def check_no_dates(grid: Grid) -> None:
    """A workbook's dates, where they stand among payoffs."""
    for row in grid.rows if grid.lettered else ():
        dates = [at for at, cell in enumerate(row.cells) if at and isinstance(cell, SheetDate)]
        if dates and any(map(is_payoff, row.cells[1:])):
            raise InputError(
                f"{grid.place(row, dates[0])} is the date {row.cells[dates[0]]}, which is what a "
                "spreadsheet makes of a typed fraction; enter it as =1/3 or as '1/3"
            )


def check_one_column(grid: Grid, body: list[Row]) -> None:
    """A game of one column whose every payoff is like "3,1" or "300 100" more likely has two."""
    is_typed = grid.delimiter in ("\t", ";", "|", " ") and not grid.ruled and len(body) > 1
    if is_typed and all(re.fullmatch(r"-?\d+[, ]\d+", row.cells[-1]) for row in body):
        raise InputError(
            f"{grid.line(body[0])}: {body[0].cells[-1]!r} may be two payoffs; use one delimiter "
            f"throughout, or give {option('decimal', ',')} if it is one number"
        )


def check_no_summaries(entries: Any, row_labels: Labels, column_labels: Labels) -> None:
    """A last row or column such as "Total" or "Row min" that agrees with the others."""
    for side, labels, lines in (("row", row_labels, entries), ("column", column_labels, entries.T)):
        for end in (-1, -2):  # a table may have both a minimum and a maximum
            named = labels and len(labels) + end > 1 and _SUMMARY.fullmatch(labels[end])
            if named and _summarises(named.lastgroup, lines[:end], lines[end]):
                raise InputError(
                    f"the {'last ' * (end == -1)}{side}, {named[0]!r}, is the {named.lastgroup} of "
                    f"the others; give {option('ignore', named[0])} to leave it out, or "
                    "--labels (labels=...) if it is an action"
                )


def _summarises(kind: str | None, others: Any, line: Any) -> bool:
    if kind in ("minimum", "maximum"):
        return bool(
            (line == (others.min(axis=0) if kind == "minimum" else others.max(axis=0))).all()
        )
    # Sums and means are saved as they are shown, rounded.
    others, line = others.astype(object), line.astype(object)
    error = others.sum(axis=0) - line * (len(others) if kind == "mean" else 1)
    return bool(100 * abs(error).max() <= len(others) * abs(others).max())
