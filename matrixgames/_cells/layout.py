"""Telling a grid's titles, labels and payoffs apart. Where two readings are likely, it asks."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from matrixgames._cells.doubts import check_labels, check_no_dates, check_one_column, doubt
from matrixgames._cells.grid import Grid, Layout, Row
from matrixgames._cells.options import Options, option
from matrixgames._cells.spelling import is_payoff, is_text
from matrixgames.errors import InputError

_CORNER_WORD = re.compile(
    r"[^\\]+\\[^\\]+|#|id|no\.?|index|rows?|names?|labels?|strateg(y|ies)|actions?|states?|from"
    r"|(from|rows?) ?/ ?(to|col\w*)|unnamed: 0",
    re.IGNORECASE,
)
_QUANTITY_WORD = re.compile(
    r"(year|price|bid|level|amount|quantity|size|number|option|choice|plan|move)s?", re.IGNORECASE
)
_GUARDED = re.compile(r"'(?='*[=+@-])")


def locate(grid: Grid, options: Options) -> Layout:
    if grid.labels is not None:
        return Layout(grid, grid.rows, 0, max(len(row.cells) for row in grid.rows), *grid.labels)
    check_no_dates(grid)
    grid = replace(grid)
    rows = _trimmed(grid)
    choice = grid.choice or options.labels
    header: Row | None
    corner_row = next((i for i, row in enumerate(rows[:50]) if _is_named_corner(row, rows)), None)
    if (
        corner_row is not None
        and choice in ("auto", "both")
        and not _any_payoffs(rows[:corner_row])
    ):
        header, body, has_row_labels = rows[corner_row], rows[corner_row + 1 :], True
    else:
        header, body = _text_header(grid, rows, choice != "auto")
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
        if not (header and header.number == title.number) and _has_payoff(title):
            grid.notes.append(f"{grid.line(title)} is left out as a title")
    return _layout(grid, header, body, int(has_row_labels), options)


def _trimmed(grid: Grid) -> list[Row]:
    """Without blank rows, empty margins, and notes that a blank line sets off below the table."""
    rows = [Row(row.number, row.cells.copy()) for row in grid.rows if any(row.cells)]
    for row in rows:
        while not row.cells[-1]:
            row.cells.pop()
    data = [row for row in rows if _has_payoff(row)]
    if not data:
        raise InputError("there are no payoffs in it" if rows else "it is empty")
    notes = [row for row in rows if row.number > data[-1].number]
    are_words = all(len(note.cells) == 1 and is_text(note.cells[0]) for note in notes)
    if notes and notes[0].number > data[-1].number + 1 and are_words:
        is_sentence = " " in notes[0].cells[0] or not is_text(data[-1].cells[0])
        rows = rows[: -len(notes)] if is_sentence else rows
    grid.margin = min(_indent(row) for row in data)
    if player := _row_with_player(data, grid.margin):
        player.cells[grid.margin] = ""
        grid.margin += 1
    return [Row(row.number, row.cells[min(grid.margin, _indent(row)) :]) for row in rows]


def _row_with_player(data: list[Row], margin: int) -> Row | None:
    """A textbook names the row player once, to the left of that player's actions."""
    named = [row for row in data if row.cells[margin]]
    if len(named) != 1 or not is_text(named[0].cells[margin]):
        return None
    actions = data[1:] if _indent(data[0]) > margin + 1 else data  # under a header of numbers
    are_labelled = all(
        row.cells[margin + 2 :] and is_text(row.cells[margin + 1]) for row in actions
    )
    return named[0] if len(actions) > 1 and are_labelled else None


def _indent(row: Row) -> int:
    return next(index for index, cell in enumerate(row.cells) if cell)


def _has_payoff(row: Row) -> bool:
    return any(map(is_payoff, row.cells))


def _any_payoffs(rows: Sequence[Row]) -> bool:
    return any(is_payoff(row.cells[-1]) and len(row.cells) > 2 for row in rows)


def _width(rows: Sequence[Row]) -> int:
    widths = Counter(len(row.cells) for row in rows if _has_payoff(row))
    return max(widths, key=lambda width: (widths[width], width), default=0)


def _is_named_corner(row: Row, rows: Sequence[Row]) -> bool:
    """A header such as "strategy,1,2" says that both sides have labels, numbers or not."""
    fits = row is not rows[-1] and len(row.cells) == len(rows[-1].cells) > 1
    return (
        fits
        and bool(_CORNER_WORD.fullmatch(row.cells[0]))
        and ("\\" in row.cells[0] or not _CORNER_WORD.fullmatch(rows[-1].cells[0]))
        and row.cells[0].lower() != "no"
    )


def _text_header(grid: Grid, rows: list[Row], is_told: bool) -> tuple[Row | None, list[Row]]:
    """Skip the titles. Return the row of words that heads the table, if any, and the rest."""
    width = _width(rows)
    labelled = is_text(next(row for row in reversed(rows) if _has_payoff(row)).cells[0])
    header: Row | None = None
    for index, row in enumerate(rows):
        filled = [cell for cell in row.cells if cell]
        words = sum(map(is_text, filled))
        if not is_text(filled[0]) or _is_data(rows, index, words, width, labelled):
            return header, rows[index:]
        follows_header = header is not None and labelled and bool(row.cells[0])
        if header and follows_header and (not header.cells[0] or _adjoins(grid, header, row)):
            return header, rows[index:]
        fits = all(row.cells[1:]) and (
            len(row.cells) in (width, width - 1) or _heads_blanks(grid, row, width)
        )
        if grid.delimiter == " " and not row.cells[0] and len(filled) == width:
            row, fits = Row(row.number, filled), True
        is_lone = len(row.cells) == 1 and (width > 1 and not (labelled and width == 2))
        header = row if fits and not is_lone else None
        if not is_told and len(filled) == 1 and labelled and not header and row is not rows[-1]:
            _check_title_is_no_row(grid, row, rows[index + 1 :])
    raise InputError("there are no payoffs in it")


def _heads_blanks(grid: Grid, row: Row, width: int) -> bool:
    """Is a line of words wider than the rows below it only because those end in empty cells?"""
    below = (len(other.cells) - grid.margin for other in grid.rows if other.number > row.number)
    is_wider = grid.delimiter != " " and len(row.cells) > width
    return is_wider and (not row.cells[0] or len(row.cells) <= max(below, default=0))


def _is_data(rows: list[Row], index: int, words: int, width: int, labelled: bool) -> bool:
    """Is a line that starts with a word a row of payoffs, however ragged, and not a title?"""
    cells = rows[index].cells
    others = sum(map(bool, cells)) - words
    if not others or not cells[0]:
        return False
    if len(cells) == width:
        return True
    heads_header = index + 1 < len(rows) and not _has_payoff(rows[index + 1])
    return (labelled or others > 1) and words <= others and not heads_header


def _adjoins(grid: Grid, header: Row, row: Row) -> bool:
    return (
        grid.delimiter != " "
        and row.number == header.number + 1
        and not any(", " in cell for cell in header.cells)
        and len(row.cells) in (1, len(header.cells))
        and not _CORNER_WORD.fullmatch(row.cells[0])
    )


def _check_title_is_no_row(grid: Grid, row: Row, rest: list[Row]) -> None:
    below = rest[0]
    is_label = len(row.cells[0].split()) <= len(below.cells[0].split()) and row.cells[0][-1:] != ":"
    if row.cells[0] and below.number == row.number + 1 and _has_payoff(below) and is_label:
        raise InputError(
            f"{grid.place(row, 1)} is empty; if {row.cells[0]!r} is a title and not a row's label, "
            f"give {option('labels', 'rows')}"
        )


def _is_printed_header(grid: Grid, rows: list[Row]) -> bool:
    """Does the table start as pandas prints one without column labels: 0, 1, ... and no corner?"""
    top = rows[0].cells
    return grid.delimiter == " " and len(top) == _width(rows[1:]) - 1 and _counts(top, 0)


def _labels_under_header(grid: Grid, header: Row, body: list[Row]) -> tuple[Row | None, bool]:
    """Does the first column hold labels? And is the line of words a header after all?"""
    firsts, width = [row.cells[0] for row in body], _width(body)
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
    if below and len(top.cells) == _width(below) - 1 and is_payoff(corner):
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
    width = max(_width(body), len(header.cells) if header else 0)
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
