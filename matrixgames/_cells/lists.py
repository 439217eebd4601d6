"""Tables that are saved one cell a line: a row's name, a column's name and a number."""

import re

from matrixgames._cells.grid import Grid, Row
from matrixgames._cells.options import check_cell_count, check_word_count
from matrixgames._cells.spelling import MachineNumber, is_number, is_payoff, is_text
from matrixgames.errors import InputError

_QUOTED = r"""'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+\""""
_ATOM = re.compile(rf"""{_QUOTED}|[^\s,:()'"][^,()\n}}]*+""")
_INSIDE = rf"""(?:{_QUOTED}|[^()'"\n])"""
_TUPLE = re.compile(rf"\((?:{_INSIDE}|\({_INSIDE}*+\))++\)(?: *+:[^,()\n}}]++)?")
_OPENING = r"\s*+(?:\w++ *+= *+)?[\[{]?\s*+"
_FIRST_TUPLE = re.compile(rf"{_OPENING}({_TUPLE.pattern})")
_TUPLES = re.compile(rf"{_OPENING}(?:{_TUPLE.pattern}(?: *+[,\n]\s*+)?)++[\]}}]?\s*+")
_NUMBER_HEADING = re.compile(r"payoffs?|values?|utility|gain|score", re.IGNORECASE)


def tuple_grid(text: str) -> Grid | None:
    """Python's `("up", "left", 3)` or `("up", "left"): 3`, a row each, unless all are pairs."""
    first = _FIRST_TUPLE.match(text)
    if not first:
        return None
    check_word_count(first[1])
    top = _atoms(first[1])
    are_numbers = len(top) > 2 and ", " in text.partition(")")[0]  # unlike (1,200) or (3, -3)
    if not (are_numbers or (len(top) > 1 and any(map(is_text, top)))):
        return None
    if not _TUPLES.fullmatch(text):
        return None
    tuples = _TUPLE.findall(text)
    check_cell_count(len(top) * len(tuples))
    rows = [Row(number, _atoms(found)) for number, found in enumerate(tuples, 1)]
    return Grid(rows, ",", line_word="tuple")


def _atoms(text: str) -> list[str]:
    return [_atom(atom.strip()) for atom in _ATOM.findall(text)]


def _atom(text: str) -> str:
    if text[0] in "'\"":
        return re.sub(r"\\(.)", r"\1", text[1:-1])
    return MachineNumber(text) if re.fullmatch(r"-?[\d.]+", text) else text


def listed_cells(grid: Grid) -> list[Row] | None:
    """The lines of such a list, each as three cells, if the grid is one."""
    filled = [row for row in grid.rows if any(row.cells)]
    if not filled or not _three(filled[-1].cells, grid.delimiter):
        return None
    rows = [Row(row.number, _three(row.cells, grid.delimiter)) for row in filled]
    start = next((i for i, row in enumerate(rows[:50]) if row.cells and is_payoff(row.cells[2])), 0)
    heading, lines = rows[start - 1].cells if start else [], rows[start:]
    if len(lines) < 2 or not all(line.cells for line in lines):
        return None
    if any(is_number(cell) for row in rows[:start] for cell in row.cells):
        return None
    firsts, seconds = ({line.cells[side] for line in lines} for side in (0, 1))
    is_full = len(firsts) * len(seconds) == len(lines) and min(len(firsts), len(seconds)) > 1
    if grid.delimiter == " ":  # where two words may be one label
        is_named = is_full or (len(firsts) < len(lines) and bool(firsts & seconds))
    else:
        is_named = len(firsts) < len(lines) or bool(firsts & seconds)
    is_headed = bool(heading and _NUMBER_HEADING.fullmatch(heading[2])) and len(firsts) < len(lines)
    if is_headed or (is_named and all(map(is_text, seconds))):
        return lines
    if is_full and len({tuple(line.cells[:2]) for line in lines}) == len(lines):
        grid.notes.append("if each line is one cell, add the header row,column,payoff")
    return None


def _three(cells: list[str], delimiter: str) -> list[str]:
    """The row's three cells; none if it has more or fewer."""
    if len(cells) > 20:
        return []
    cells = [cell for cell in cells if cell]
    if delimiter == " " and len(cells) == 2:
        cells = [*cells[0].split(), cells[1]]
    return cells if len(cells) == 3 else []


def pivot(grid: Grid, lines: list[Row]) -> Grid:
    """The table that the lines list, in their order. A cell that none gives is left empty."""
    rows, columns = (list(dict.fromkeys(line.cells[side] for line in lines)) for side in (0, 1))
    check_cell_count(len(rows) * len(columns))
    given: dict[tuple[str, str], Row] = {}
    for line in lines:
        row, column, _ = line.cells
        if (earlier := given.setdefault((row, column), line)) is not line:
            raise InputError(
                f"{grid.line(line)} gives the cell of {row!r} and {column!r} again, "
                f"after {grid.line(earlier)}"
            )
    cells = [[given[r, c].cells[2] if (r, c) in given else "" for c in columns] for r in rows]
    table = [Row(number, line) for number, line in enumerate(cells, 1)]
    return Grid(table, grid.delimiter, labels=(rows, columns), is_keyed=True, notes=grid.notes)
