"""A chart: a row and a column for each name, and perhaps tallies beside them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from matrixgames._cells.chart import Chart, cell_at, is_no_result, name_key
from matrixgames._cells.grid import Row
from matrixgames._cells.options import option
from matrixgames._cells.spelling import SheetDate, is_number, is_text
from matrixgames._runtime.display import row_name
from matrixgames.errors import InputError
from matrixgames.matchups._tally import MOST_EXTRAS, Reading, Tally, check_name_count, some
from matrixgames.matchups._values import Entry, is_result, read_numbers

_TALLY = re.compile(
    r"\b(?:w[io]ns?|los[st]|losses|draws?|drawn|ties?|totals?|sum|mean|average|avg|overall|games"
    r"|matches|played|count|(?:win|play|pick)?rate|share|usage|popularity|frequency|meta|field|rank"
    r"|place|pos|tier|elo|rating|score|points|pts|record|notes?|comments?|min|max|wr|all|unnamed)\b"
    r"|^[wldn#]$|%",
    re.IGNORECASE,
)
_MARGIN = re.compile(r"(?:grand )?totals?|sum|mean|average|avg\.?|overall|all")


@dataclass
class Sides:
    """Each name's row and column. A name may lack one of the two."""

    rows: dict[str, Row]
    columns: dict[str, int]

    def entries(self) -> tuple[list[Entry], list[str]]:
        """The cells that hold something: those off the diagonal, and those on it."""
        entries, own = [], []
        for first, row in self.rows.items():
            for second, column in self.columns.items():
                cell = cell_at(row, column)
                if isinstance(cell, SheetDate):
                    raise InputError(
                        f"the result of {first!r} against {second!r} is the date {cell}, which is "
                        "what a spreadsheet makes of a typed record; enter it as '8-2"
                    )
                if is_no_result(cell):
                    continue
                if first == second:
                    own.append(cell.strip("()[] "))
                else:
                    entries.append(Entry(first, second, cell))
        return entries, own


def named_sides(chart: Chart, rows: Sequence[Row], reading: Reading, tally: Tally) -> Sides:
    """Match rows with columns by name, and sort out the lines that only one side has."""
    header, at = chart.header, chart.label_column
    if _MARGIN.fullmatch(last := list(chart.rows)[-1]) and len(chart.rows) > 2:
        del chart.rows[last], chart.columns[last]
    below = [row for row in rows if row.number > header.number and any(row.cells[at:])]
    body = [r for r in below if any(r.cells[at + 1 :]) or _is_heading(cell_at(r, at), header)]
    _check_fits(header, body, at)
    across = {index: cell for index, cell in enumerate(header.cells) if cell and index > at}
    down = {index: cell_at(row, at) for index, row in enumerate(body)}
    _check_distinct(across, down, chart)
    unmatched = [
        {index: label for index, label in side.items() if name_key(label) not in chart.rows}
        for side in (down, across)
    ]
    names = {name_key(label): label for label in down.values()}
    if all(map(is_number, chart.rows)):
        names |= _names_beside_numbers(chart, unmatched[1])
    sides = Sides(
        {names[name_key(label)]: body[i] for i, label in down.items() if i not in unmatched[0]},
        {names[key]: index for key, index in chart.columns.items()},
    )
    left_out = [label for label in header.cells[:at] if label]
    steps = _ends_of_staircase(list(down.values()), list(across.values()), chart)
    for index, label in list(unmatched[0].items()):
        if label not in steps and _is_extra(
            label, [cell_at(body[index], j) for j in chart.columns.values()], reading
        ):
            left_out.append(label or f"line {body[index].number}")
            del unmatched[0][index], down[index]
    for index, label in list(unmatched[1].items()):
        if label not in steps and _is_extra(
            label, [cell_at(row, index) for row in chart.rows.values()], reading
        ):
            left_out.append(label)
            del unmatched[1][index], across[index]
    for i, j in zip(down, across, strict=False):
        if i in unmatched[0] and j in unmatched[1] and len(down) == len(across):
            tally.notes.append(f"By its position, the column {across[j]!r} is {down[i]!r}.")
            sides.rows[down[i]], sides.columns[down[i]] = body[i], j
            del unmatched[0][i], unmatched[1][j]
    left_out += _add_one_sided(sides, body, unmatched, reading, tally)
    if left_out:
        tally.notes.append(f"Left out: {some(list(dict.fromkeys(left_out)))}.")
    sides.rows = dict(sorted(sides.rows.items(), key=lambda item: item[1].number))
    return sides


def _ends_of_staircase(down: list[str], across: list[str], chart: Chart) -> set[str]:
    """A triangle may leave out its empty row and column, as in rows A, B and columns B, C."""
    shared = len(chart.rows)
    for longer, other in ((down, across), (across, down)):
        is_shifted = [*map(name_key, longer[1 : shared + 1])] == [*map(name_key, other[:shared])]
        if is_shifted and other[shared:] and name_key(longer[0]) not in chart.rows:
            return (
                {longer[0], other[shared]}
                if not (longer[0][1:] and _TALLY.search(longer[0]))
                else set()
            )
    return set()


def _is_heading(label: str, header: Row) -> bool:
    return bool(label) and name_key(label) in map(name_key, header.cells)


def _check_fits(header: Row, body: list[Row], at: int) -> None:
    check_name_count(min(len(body), len(header.cells)), MOST_EXTRAS)
    width = max(index for index, cell in enumerate(header.cells) if cell) + 1
    for row in body:
        if cell_at(row, at) and (extra := next(filter(is_result, row.cells[width:]), None)):
            raise InputError(f"the row {row.cells[at]!r} has a cell, {extra!r}, under no heading")


def _check_distinct(across: dict[int, str], down: dict[int, str], chart: Chart) -> None:
    for side, labels in (("columns", across), ("rows", down)):
        for key, count in Counter(map(name_key, labels.values())).items():
            if count > 1 and key in chart.rows:
                label = next(label for label in labels.values() if name_key(label) == key)
                raise InputError(
                    f"{count} {side} have the name {label!r}; keep one chart in a file"
                )


def _names_beside_numbers(chart: Chart, unmatched: dict[int, str]) -> dict[str, str]:
    """A tournament's cross table numbers its columns, and names the players only once."""
    for column in (chart.label_column + 1, chart.label_column - 1):
        names = {key: cell_at(row, column) for key, row in chart.rows.items()}
        is_free = column >= 0 and column not in chart.columns.values()
        if is_free and len(set(filter(_is_name, names.values()))) == len(names):
            unmatched.pop(column, None)
            return names
    return {}


def _is_name(cell: str) -> bool:
    """Not a result. A letter such as X may be either a name or a blank."""
    return is_text(cell) and not is_result(cell) and (cell.isalpha() or not is_no_result(cell))


def _is_extra(label: str, cells: list[str], reading: Reading) -> bool:
    is_worded = any(not is_result(cell) and not is_no_result(cell) for cell in cells)
    return (
        not label
        or label in reading.ignore
        or is_worded
        or bool(_TALLY.search(label.replace("_", " ")))
    )


def _add_one_sided(
    sides: Sides, body: list[Row], unmatched: list[dict[int, str]], reading: Reading, tally: Tally
) -> list[str]:
    """Add the names that have only a row or only a column; return the columns that are no names."""
    if not any(unmatched):
        return []
    entries, _ = sides.entries()
    pairs = {entry[:2] for entry in entries}
    is_triangle = not any(pair[::-1] in pairs for pair in pairs)
    left_out = []
    for index, label in unmatched[1].items():
        cells = [cell_at(row, index) for row in sides.rows.values()]
        if not is_triangle and _are_like(cells, [entry.text for entry in entries], reading):
            raise InputError(
                f"the column {label!r} has no row, and may be a name or a tally; add a row for it, "
                f"which may be empty, or give {option('ignore', label)}"
            )
        if is_triangle:
            sides.columns[label] = index
        else:
            left_out.append(label)
    sides.rows |= {label: body[index] for index, label in unmatched[0].items()}
    if lone := [*unmatched[0].values(), *(unmatched[1].values() if is_triangle else ())]:
        tally.notes.append(f"Rated, though only on one side of the chart: {some(lone)}.")
    return left_out


def _are_like(cells: list[str], results: list[str], reading: Reading) -> bool:
    """Are the cells spelled like the results, and within their range?"""
    cells = [cell for cell in cells if not is_no_result(cell)]
    if not cells or not all(map(is_number, results)):
        return bool(cells) and not any(map(is_number, cells))
    if not all(map(is_number, cells)):
        return False
    values = read_numbers({*cells, *results}, reading, ",")
    low, high = min(map(values.__getitem__, results)), max(map(values.__getitem__, results))
    return all(low <= values[cell] <= high for cell in cells)


def placed_sides(rows: Sequence[Row], reading: Reading, tally: Tally) -> Sides:
    """A square of results whose columns are in the order of its rows."""
    start = next((i for i, row in enumerate(rows) if any(map(is_result, row.cells))), len(rows))
    while start and (above := rows[start - 1].cells)[1:] and all(map(is_no_result, above[1:])):
        start -= 1
    body = [row for row in rows[start:] if any(map(is_result, row.cells)) or len(row.cells) > 1]
    if not body:
        raise InputError("it holds neither a chart nor a log of results" if rows else "it is empty")
    header = rows[start - 1].cells if start else []
    is_numbered = [cell for cell in body[0].cells[1:] if cell] == [
        str(number) for number in range(1, len(body))
    ]
    if is_numbered and len(body) > 2 and not is_result(body[0].cells[0]):
        header, body = body[0].cells, body[1:]
    has_labels = sum(_is_name(row.cells[0]) and not is_no_result(row.cells[0]) for row in body) > 1
    columns = list(range(has_labels, max(len(row.cells) for row in body)))
    while len(columns) > len(body) and not any(cell_at(row, columns[-1]) for row in body):
        columns.pop()
    headings = dict(
        zip(
            columns,
            header[-len(columns) :] if len(header) <= len(columns) else header[has_labels:],
            strict=False,
        )
    )
    extras = [j for j in columns[len(body) :] if _is_extra(headings.get(j, "?"), [], reading)]
    columns = [j for j in columns if j not in extras]
    if len(columns) != len(body) or len(body) < 2:
        raise InputError(
            f"this is no log with two columns of names, and as a chart it has {len(body):,} rows "
            f"but {len(columns):,} columns; name a log's columns with --columns (columns=...), or "
            "give a game between two different sides to matrixgames solve"
        )
    check_name_count(len(body), len(reading.ignore))
    if has_labels:
        names = [row.cells[0] for row in body]
    elif len(headings) >= len(body):
        names = [headings[j] for j in columns]
    else:
        names = [row_name(index) for index in range(len(body))]
    if len(set(map(name_key, names))) < len(names):
        raise InputError("two rows of the chart have the same name")
    sides = Sides(dict(zip(names, body, strict=True)), dict(zip(names, columns, strict=True)))
    if len(set(sides.entries()[1])) > 1 and all(map(is_number, sides.entries()[1])):
        raise InputError(
            "no column has the name of a row, and the diagonal is uneven; give a game between two "
            "different sides to matrixgames solve"
        )
    tally.notes.append("The columns are matched with the rows by position, not by name.")
    if extras:
        tally.notes.append(f"Left out: {some([headings[j] for j in extras])}.")
    return sides


def without_blank_zeros(entries: list[Entry], names: list[str], tally: Tally) -> list[Entry]:
    """A triangle that is all zeros stands for one that is not given."""
    place = {name: index for index, name in enumerate(names)}
    for is_upper in (False, True):
        triangle = [e for e in entries if (place[e.first] < place[e.second]) == is_upper]
        are_zeros = all(re.fullmatch(r"0(?:[.,]0*)?%?", entry.text) for entry in triangle)
        rest = [e for e in entries if (place[e.first] < place[e.second]) != is_upper]
        if len(triangle) > 2 and are_zeros and len({entry.text for entry in rest}) > 1:
            tally.notes.append(
                f"The triangle of zeros is read as blank; if not, give {option('kind', 'wins')}."
            )
            return rest
    return entries
