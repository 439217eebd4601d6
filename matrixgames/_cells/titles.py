"""What stands around a table: margins, titles, the header and notes."""

import re
from collections import Counter
from collections.abc import Sequence

from matrixgames._cells.grid import Grid, Row
from matrixgames._cells.options import option
from matrixgames._cells.spelling import is_payoff, is_text
from matrixgames.errors import InputError

_CORNER_WORD = re.compile(
    r"[^\\]+\\[^\\]+|#|id|no\.?|index|rows?|names?|labels?|strateg(y|ies)|actions?|states?|from"
    r"|(from|rows?) ?/ ?(to|col\w*)|unnamed: 0",
    re.IGNORECASE,
)


def trimmed(grid: Grid) -> list[Row]:
    """Without blank rows, empty margins, and notes that a blank line sets off below the table."""
    rows = [Row(row.number, row.cells.copy()) for row in grid.rows if any(row.cells)]
    for row in rows:
        while not row.cells[-1]:
            row.cells.pop()
    data = [row for row in rows if has_payoff(row)]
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


def has_payoff(row: Row) -> bool:
    return any(map(is_payoff, row.cells))


def any_payoffs(rows: Sequence[Row]) -> bool:
    return any(is_payoff(row.cells[-1]) and len(row.cells) > 2 for row in rows)


def usual_width(rows: Sequence[Row]) -> int:
    widths = Counter(len(row.cells) for row in rows if has_payoff(row))
    return max(widths, key=lambda width: (widths[width], width), default=0)


def is_named_corner(row: Row, rows: Sequence[Row]) -> bool:
    """A header such as "strategy,1,2" says that both sides have labels, numbers or not."""
    fits = row is not rows[-1] and len(row.cells) == len(rows[-1].cells) > 1
    return (
        fits
        and bool(_CORNER_WORD.fullmatch(row.cells[0]))
        and ("\\" in row.cells[0] or not _CORNER_WORD.fullmatch(rows[-1].cells[0]))
        and row.cells[0].lower() != "no"
    )


def text_header(grid: Grid, rows: list[Row], is_told: bool) -> tuple[Row | None, list[Row]]:
    """Skip the titles. Return the row of words that heads the table, if any, and the rest."""
    width = usual_width(rows)
    labelled = is_text(next(row for row in reversed(rows) if has_payoff(row)).cells[0])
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
    heads_header = index + 1 < len(rows) and not has_payoff(rows[index + 1])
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
    if row.cells[0] and below.number == row.number + 1 and has_payoff(below) and is_label:
        raise InputError(
            f"{grid.place(row, 1)} is empty; if {row.cells[0]!r} is a title and not a row's label, "
            f"give {option('labels', 'rows')}"
        )
