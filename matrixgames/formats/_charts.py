"""Match-up charts as games: splits, records, and diagonals that are blank or in brackets."""

import re
from collections.abc import Callable
from fractions import Fraction
from itertools import combinations, permutations
from math import gcd
from typing import NamedTuple

from matrixgames._cells.chart import Chart, cell_at, find_chart, is_no_result, name_key
from matrixgames._cells.grid import Grid, Labels, Layout, Row
from matrixgames._cells.options import Options, option
from matrixgames._cells.spelling import (
    CellError,
    MachineNumber,
    is_number,
    is_payoff,
    is_text,
    read_payoffs,
    read_record,
)
from matrixgames._runtime.labels import MOST_SHOWN, listing
from matrixgames.errors import InputError
from matrixgames.lp import PayoffMatrix

_SPLIT = re.compile(r"(\d{1,9}(?:[.,]\d{1,9})?)%? ?/ ?(\d{1,9}(?:[.,]\d{1,9})?)%?")
_TOTALS = (0, 1, 10, 100)
_ROUNDING = Fraction(1, 50)
_SAMPLE = 30


class _Pair(NamedTuple):
    """A cell such as 60/40 or 8-2, and its place."""

    row: Row
    column: int
    own: Fraction
    other: Fraction


def plain_chart(grid: Grid, options: Options) -> None:
    """Respell a chart's cells as the numbers that they stand for."""
    chart = _keyed_chart(grid) if grid.labels else find_chart(grid.rows)
    corner = Grid([Row(row.number, row.cells[:_SAMPLE]) for row in grid.rows[:_SAMPLE]])
    if not chart and not _common_total(_pairs(corner, None, _split)):
        return
    if chart and (records := _pairs(grid, chart, read_record)):
        if not any(is_number(chart.cell(a, b)) for a, b in permutations(chart.rows, 2)):
            _respell(grid, chart, records, 1)
    elif (splits := _pairs(grid, chart, _split)) and (scale := _scale(grid, chart, splits)):
        _respell(grid, chart, splits, scale)
    if chart:
        _settle_diagonal(grid, chart, options)


def plain_diagonal(layout: Layout, options: Options) -> None:
    """Brackets mark the diagonal of a square whose labels differ or are missing, too."""
    rows = {str(index): row for index, row in enumerate(layout.rows)}
    chart = Chart(Row(0, []), -1, rows, {name: layout.first + int(name) for name in rows})
    is_square = len(rows) == layout.width - layout.first > 1
    if is_square and all(chart.cell(name, name).startswith("(") for name in rows):
        _settle_diagonal(layout.grid, chart, options)


def _keyed_chart(grid: Grid) -> Chart | None:
    down, across = grid.labels or (None, None)
    columns = {name_key(name): index for index, name in enumerate(across or ())}
    named = zip(map(name_key, down or ()), grid.rows, strict=False)
    rows = {key: row for key, row in named if key in columns}
    return Chart(Row(0, []), -1, rows, {k: columns[k] for k in rows}) if len(rows) > 1 else None


def _put(row: Row, index: int, number: Fraction | int) -> None:
    row.cells.extend([""] * (index + 1 - len(row.cells)))
    row.cells[index] = MachineNumber(number)


def _is_near(number: Fraction | int, total: int) -> bool:
    return total * (1 - _ROUNDING) <= number <= total * (1 + _ROUNDING)


def _split(cell: str) -> tuple[Fraction, Fraction] | None:
    match = _SPLIT.fullmatch(cell)
    return match and (Fraction(match[1].replace(",", ".")), Fraction(match[2].replace(",", ".")))


def _pairs(
    grid: Grid, chart: Chart | None, read: Callable[[str], tuple[Fraction, ...] | None]
) -> list[_Pair]:
    """The cells, labels aside, that `read` takes for two numbers."""
    top, left = (chart.header.number, chart.label_column + 1) if chart else (0, 0)
    rows = [row for row in grid.rows if row.number > top] if top else grid.rows
    if not any(read(cell) for row in rows[:_SAMPLE] for cell in row.cells[left : left + _SAMPLE]):
        return []
    cells = (
        (row, at, read(cell_at(row, at))) for row in rows for at in range(left, len(row.cells))
    )
    return [_Pair(row, at, *parts) for row, at, parts in cells if parts and len(parts) == 2]


def _common_total(splits: list[_Pair]) -> int | None:
    totals = {split.own + split.other for split in splits} - {0}
    return next((t for t in (10, 100) if all(_is_near(total, t) for total in totals)), None)


def _scale(grid: Grid, chart: Chart | None, splits: list[_Pair]) -> int | None:
    """The sum of cells such as 60/40 if they are splits, 1 if records, and None if fractions."""
    parts = {(id(split.row), split.column): (split.own, split.other) for split in splits}
    is_unreduced = any(a % 1 or b % 1 or gcd(int(a), int(b)) != 1 for a, b in parts.values())
    whole = _common_total(splits)
    if chart is None:
        if not whole or not (is_unreduced or whole == 100):
            return None
        numbers = sum(is_payoff(cell) for row in grid.rows for cell in row.cells)
        return whole if len(splits) > 1 and 3 * len(splits) > 2 * numbers else None
    cells = {
        (a, b): parts.get((id(chart.rows[a]), chart.columns[b]))
        for a, b in permutations(chart.rows, 2)
        if not is_no_result(chart.cell(a, b))
    }
    has_no_diagonal = all(is_no_result(chart.cell(name, name)) for name in chart.rows)
    is_most = 2 * sum(map(bool, cells.values())) > len(cells)
    if not is_most or not (is_unreduced or has_no_diagonal or whole == 100):
        return None
    mirrored = sum(cell[::-1] == cells.get((b, a)) for (a, b), cell in cells.items() if cell)
    return whole or (1 if all(cells.values()) and 2 * mirrored > len(cells) else None)


def _respell(grid: Grid, chart: Chart | None, pairs: list[_Pair], scale: int) -> None:
    numbers = [(t, t.own / (t.own + t.other) if scale == 1 else t.own) for t in pairs if any(t[2:])]
    if not numbers:
        return
    shown, number = max(numbers, key=lambda pair: pair[1])
    text = shown.row.cells[shown.column]
    grid.notes.append(f"{text!r} is read as the row's result, {float(number):g}")
    if chart:
        _fill_diagonal(chart, Fraction(scale, 2))
    for pair, number in numbers:
        _put(pair.row, pair.column, number)


def _fill_diagonal(chart: Chart, number: Fraction) -> None:
    for name, row in chart.rows.items():
        _put(row, chart.columns[name], number)


def _settle_diagonal(grid: Grid, chart: Chart, options: Options) -> None:
    """A name against itself is even, if the other pairs show what is even."""
    diagonal = [chart.cell(name, name) for name in chart.rows]
    is_blank = all(is_no_result(cell) and not cell.startswith("#") for cell in diagonal)
    if not is_blank and not all(cell.startswith("(") and is_number(cell) for cell in diagonal):
        return
    texts = {chart.cell(a, b): (a, b) for a, b in permutations(chart.rows, 2)}
    if faults := [text for text in texts if not is_payoff(text)]:
        a, b = texts[faults[0]]
        problem = f"{faults[0][:40]!r}, not a number" if faults[0] else "empty"
        raise InputError(f"{grid.place(chart.rows[a], chart.columns[b])} is {problem}")
    try:
        values = read_payoffs([*texts, *diagonal * (not is_blank)], options.decimal, grid.delimiter)
    except CellError:
        return
    sums = {
        values[chart.cell(a, b)] + values[chart.cell(b, a)] for a, b in combinations(chart.rows, 2)
    }
    even = next((Fraction(t, 2) for t in _TOTALS if all(_is_near(s, t) for s in sums)), None)
    if is_blank and (even is None or not all(map(is_number, texts))):
        name = next(iter(chart.rows))
        raise InputError(
            f"{grid.place(chart.rows[name], chart.columns[name])} is empty, and the other "
            "cells do not show what a name gets against itself; fill in the diagonal"
        )
    if is_blank and even is not None:
        grid.notes.append(f"the empty diagonal is read as an even result, {float(even):g}")
        _fill_diagonal(chart, even)
    elif any("(" in text for text in texts):
        return
    elif even and {-values[cell] for cell in diagonal} == {even} and len(texts) > 1:
        grid.notes.append(f"{diagonal[0]!r} on the diagonal is read as {float(even):g}")
        _fill_diagonal(chart, even)
    else:
        grid.notes.append(f"{diagonal[0]!r} on the diagonal is read as negative, as in accounts")


def looks_like_results(grid: Grid) -> bool:
    """Of a grid that is no game: is it a chart, or a log with two columns of names?"""
    last = next((row.cells for row in reversed(grid.rows) if any(row.cells)), [])
    lines = [" ".join(row.cells) for row in grid.rows[:_SAMPLE]]
    is_headed = any(re.search(r"(?i)winner|wins|result", line) for line in lines)
    is_log = is_headed or (len(grid.rows) > 3 and sum(map(is_text, last[:_SAMPLE])) > 1)
    return is_log or bool(_keyed_chart(grid) if grid.labels else find_chart(grid.rows))


def is_chart(matrix: PayoffMatrix) -> bool:
    """Has it the same names on both sides, and an even result for each against itself?"""
    down, across = (
        {name_key(label): index for index, label in enumerate(labels or ())}
        for labels in (matrix.row_labels, matrix.column_labels)
    )
    own = {matrix.entries[index, across[key]] for key, index in down.items() if key in across}
    return len(down.keys() & across.keys()) > 1 and len(own) == 1 and 2 * own.pop() in _TOTALS


def odd_actions(row_labels: Labels, column_labels: Labels) -> list[str]:
    """Notes on the labels that only one side has, where the other side is all shared."""
    sides = [
        {name_key(label): label for label in side or ()} for side in (row_labels, column_labels)
    ]
    shared = sides[0].keys() & sides[1].keys()
    if len(shared) < 2 or len(shared) < min(map(len, sides)) - 2:
        return []
    notes = []
    for side, other, labels in (("row", "column", sides[0]), ("column", "row", sides[1])):
        if odd := [label for key, label in labels.items() if key not in shared]:
            names = listing([*map(repr, odd[:MOST_SHOWN])], len(odd))
            notes.append(
                f"no {other} matches the {side}{'s' * (len(odd) > 1)} {names}, played here like "
                f"any action; to leave one out, give {option('ignore', odd[0])}"
            )
    return notes
