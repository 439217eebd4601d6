"""Telling a grid's labels and payoffs apart. Where two readings are likely, it asks."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from matrixgames._cells.doubts import check_labels, check_no_dates, check_one_column, doubt
from matrixgames._cells.grid import Grid, Layout, Row
from matrixgames._cells.options import Options, option
from matrixgames._cells.spelling import is_payoff, is_text
from matrixgames._cells.titles import (
    any_payoffs,
    has_payoff,
    is_named_corner,
    text_header,
    trimmed,
    usual_width,
)
from matrixgames.errors import InputError

_QUANTITY_WORD = re.compile(
    r"(year|price|bid|level|amount|quantity|size|number|option|choice|plan|move)s?", re.IGNORECASE
)
_GUARDED = re.compile(r"'(?='*[=+@-])")


def locate(grid: Grid, options: Options) -> Layout:
    if grid.labels is not None:
        return Layout(grid, grid.rows, 0, max(len(row.cells) for row in grid.rows), *grid.labels)
    check_no_dates(grid)
    grid = replace(grid)
    rows = trimmed(grid)
    choice = grid.choice or options.labels
    header: Row | None
    corner_row = next((i for i, row in enumerate(rows[:50]) if is_named_corner(row, rows)), None)
    if corner_row is not None and choice in ("auto", "both") and not any_payoffs(rows[:corner_row]):
        header, body, has_row_labels = rows[corner_row], rows[corner_row + 1 :], True
    else:
        header, body = text_header(grid, rows, choice != "auto")
        if choice != "auto":
            has_row_labels = choice in ("rows", "both")
            if choice in ("columns", "both") and header is None:
                header, body = body[0], body[1:]
            elif choice in ("none", "rows"):
                header = None
        elif header and not _is_printed_header(grid, body):
            header, has_row_labels = _labels_under_header(grid, header, body)
        else:
            header, has_row_labels = _labels_among_numbers(grid, body)
            body = body[1:] if header else body
    for title in rows[: len(rows) - len(body)]:
        if not (header and header.number == title.number) and has_payoff(title):
            grid.notes.append(f"{grid.line(title)} is left out as a title")
    return _layout(grid, header, body, int(has_row_labels), options)


def _is_printed_header(grid: Grid, rows: list[Row]) -> bool:
    """Does the table start as pandas prints one without column labels: 0, 1, ... and no corner?"""
    top = rows[0].cells
    return grid.delimiter == " " and len(top) == usual_width(rows[1:]) - 1 and _counts(top, 0)


def _labels_under_header(grid: Grid, header: Row, body: list[Row]) -> tuple[Row | None, bool]:
    """Does the first column hold labels? And is the line of words a header after all?"""
    firsts, width = [row.cells[0] for row in body], usual_width(body)
    if not header.cells[0] or all(map(is_text, firsts)):
        return header, True
    counts = _counts(firsts, 0) or _counts(firsts, 1)
    if len(header.cells) < width:
        if grid.delimiter == " " and not counts:
            return None, False
        if grid.delimiter == " " or not counts:
            raise InputError(
                f"{grid.line(header)} has one cell fewer than the rows below it; give "
                f"{option('labels', 'both')} if the first column holds labels, "
                f"or {option('labels', 'none')} if that {grid.line_word} is a title"
            )
        return header, True
    is_index = counts or (width > 2 and _is_scale(header, body))
    if is_index and width > 2 and len(body) > 1 and not _is_mirrored([row.cells for row in body]):
        raise doubt("the first column", firsts, "both", "columns")
    return header, False


def _is_scale(header: Row, body: list[Row]) -> bool:
    """Does the first column run like years or prices: named so, or alone in even steps?"""

    def steps(column: int) -> set[float]:
        numbers = _plain_numbers([row.cells[column] for row in body[:100] if row.cells[column:]])
        return {round(b - a, 9) for a, b in pairwise(numbers)}

    is_even = len(body) > 3 and len(steps(0)) == 1 and len(steps(1)) > 1
    is_named = bool(_QUANTITY_WORD.fullmatch(header.cells[0]))
    return bool(steps(0)) and 0 not in steps(0) and (is_named or is_even)


def _labels_among_numbers(grid: Grid, rows: list[Row]) -> tuple[Row | None, bool]:
    """The header, if a first row with numbers in it is one, and whether the rows have labels."""
    top, below = rows[0], rows[1:]
    firsts = [row.cells[0] for row in below]
    labelled = bool(below) and all(map(is_text, firsts))
    corner, across = top.cells[0], top.cells[1:]
    if below and len(top.cells) == usual_width(below) - 1 and is_payoff(corner):
        # A printed table's header has no corner cell.
        is_printed = grid.delimiter == " " or labelled
        both_count = any(_counts(top.cells, start) and _counts(firsts, start) for start in (0, 1))
        if is_printed and (labelled or both_count or (top.cells == firsts and len(firsts) > 1)):
            return top, True
        if is_printed and len(set(firsts)) == len(firsts):
            raise InputError(
                f"{grid.place(top, len(top.cells))} is missing; "
                f"if the first row and column hold labels, give {option('labels', 'both')}"
            )
    if labelled and (not corner or (grid.ruled and is_text(corner))):
        return top, True
    if below and across and not labelled and (not corner or is_text(corner)):
        if grid.ruled or _are_number_labels(across, firsts, below):
            return top, True
        if all(map(is_payoff, firsts)):
            problem = f"{corner!r}, not a number" if corner else "empty"
            raise InputError(
                f"{grid.place(top, 0)} is {problem}; "
                f"if the first row and column hold labels, give {option('labels', 'both')}"
            )
    labelled = is_text(corner) and (labelled or not below) and bool(across)
    cells = [row.cells[labelled:] for row in rows]
    if _counts(cells[0], 0) and len(cells[0]) > 1 and below and not _is_mirrored(cells):
        if grid.ruled or all("." in cell for line in cells[1:] for cell in line):
            return top, labelled
        if len(below) > 1 and not (labelled and len(corner) == 1):
            choices = ("both", "rows") if labelled else ("columns", "none")
            raise doubt(grid.line(top), cells[0], *choices)
    if grid.ruled and top.number == grid.rows[0].number and below:
        raise doubt(f"the header in {grid.line(top)}", cells[0], "columns", "none")
    is_index = len(rows) > 2 and len(across) > 1 and _counts([corner, *firsts], 0)
    is_list = (
        below and across and not across[0].endswith(".") and _counts([corner, *firsts], 1, ".")
    )
    if is_list or (is_index and not _is_mirrored(cells)):
        raise doubt("the first column", [corner, *firsts], "rows", "none")
    return None, labelled


def _counts(cells: Sequence[str], start: int, mark: str = "") -> bool:
    return all(cell == f"{number}{mark}" for number, cell in enumerate(cells, start))


def _is_mirrored(cells: Sequence[Sequence[str]]) -> bool:
    """A square whose first row and column agree up to sign: labels would not."""
    return len(cells) == len(cells[0]) and all(
        line and line[0].lstrip("-") == cell.lstrip("-")
        for line, cell in zip(cells, cells[0], strict=True)
    )


def _are_number_labels(across: list[str], down: list[str], below: list[Row]) -> bool:
    """Do numbers beside an empty or worded corner look like labels, and unlike payoffs?"""
    if len(across) * len(down) < 2 or len(set(across)) < len(across) or len(set(down)) < len(down):
        return False
    payoffs = _plain_numbers([cell for row in below[:100] for cell in row.cells[1:100]])

    def looks_like_labels(cells: list[str]) -> bool:
        if _counts(cells, 0) or _counts(cells, 1) or any(map(is_text, cells)):
            return True
        numbers = _plain_numbers(cells)
        rises = len(numbers) == len(cells) > 1 and all(a < b for a, b in pairwise(numbers))
        is_apart = bool(payoffs and rises) and numbers[0] > max(map(abs, payoffs))
        return rises and (across == down or is_apart)

    return looks_like_labels(across) and looks_like_labels(down)


def _plain_numbers(cells: list[str]) -> list[float]:
    return [float(cell) for cell in cells if re.fullmatch(r"-?\d{1,300}(\.\d*)?", cell)]


def _layout(
    grid: Grid, header: Row | None, body: list[Row], first: int, options: Options
) -> Layout:
    width = max(usual_width(body), len(header.cells) if header else 0)
    if not body or width <= first:
        raise InputError("there are labels in it but no payoffs")
    if header and len(header.cells) < width - first:
        raise InputError(f"{grid.place(header, len(header.cells))} has no label")
    if width - first == 1 and not (options.delimiter or options.decimal):
        check_one_column(grid, body)
    if options.labels == "auto" and not grid.choice:
        check_labels(grid, header, body, bool(first), options.ignore)
    row_labels = [_label(row.cells[0]) for row in body] if first else None
    column_labels = [_label(cell) for cell in header.cells[first - width :]] if header else None
    return Layout(grid, body, first, width, row_labels, column_labels)


def _label(cell: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from running it as a formula."""
    return cell[1:] if _GUARDED.match(cell) else cell
