"""Match-up charts as games: splits, records, and diagonals that are blank or in brackets."""

import re
from fractions import Fraction
from itertools import combinations
from math import gcd

from matrixgames._cells.chart import Chart, find_chart, is_no_result, name_key
from matrixgames._cells.grid import Grid, Labels, Row
from matrixgames._cells.options import Options, option
from matrixgames._cells.spelling import (
    CellError,
    MachineNumber,
    is_number,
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


def plain_chart(grid: Grid, options: Options) -> None:
    """Respell a chart's cells as the numbers that they stand for."""
    chart = _keyed_chart(grid) if grid.labels else find_chart(grid.rows)
    if chart:
        _respell_results(grid, chart)
        _settle_diagonal(grid, chart, options)
    else:
        _respell_lone_splits(grid)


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


def _respell_results(grid: Grid, chart: Chart) -> None:
    names = list(chart.rows)
    sample = [chart.cell(row, column) for row in names[:_SAMPLE] for column in names[:_SAMPLE]]
    if not any(_split(cell) or read_record(cell) for cell in sample):
        return
    cells = {(row, column): chart.cell(row, column) for row in names for column in names}
    splits = {pair: split for pair, cell in cells.items() if (split := _split(cell))}
    records = {pair: record for pair, cell in cells.items() if (record := read_record(cell))}
    played = [pair for pair, cell in cells.items() if pair[0] != pair[1] and not is_no_result(cell)]
    scale = Fraction(1)
    if 2 * sum(pair in splits for pair in played) > len(played) and _are_splits(splits, cells):
        totals = {a + b for a, b in splits.values()} - {0}
        if totals == {10} or all(_is_near(total, 100) for total in totals):
            scale = Fraction(10 if totals == {10} else 100)
        elif not all(pair in splits for pair in played):
            return
        numbers = {p: a / (a + b) if scale == 1 else a for p, (a, b) in splits.items() if a + b}
    elif all(len(records.get(pair, ())) == 2 for pair in played):
        numbers = {pair: r[0] / sum(r) for pair, r in records.items() if sum(r)}
    else:
        return
    if numbers:
        pair = max(numbers, key=numbers.__getitem__)
        grid.notes.append(f"{cells[pair]!r} is read as the row's result, {float(numbers[pair]):g}")
        for (row, column), number in ({(n, n): scale / 2 for n in names} | numbers).items():
            _put(chart.rows[row], chart.columns[column], number)


def _are_splits(
    splits: dict[tuple[str, str], tuple[Fraction, Fraction]], cells: dict[tuple[str, str], str]
) -> bool:
    """Are cells such as 60/40 each side's part, rather than fractions?"""
    totals = {a + b for a, b in splits.values()}
    if all(_is_near(total, 100) for total in totals) and len(splits) > 1:
        return True
    mirrored = sum(splits.get(pair[::-1]) == split[::-1] for pair, split in splits.items())
    is_unreduced = any(a % 1 or b % 1 or gcd(int(a), int(b)) != 1 for a, b in splits.values())
    has_no_diagonal = all(is_no_result(cell) for (r, c), cell in cells.items() if r == c)
    return (is_unreduced or has_no_diagonal) and (totals == {10} or 2 * mirrored > len(splits))


def _respell_lone_splits(grid: Grid) -> None:
    """Whatever the labels are, cells that all add up to 100 are no fractions."""
    found = []
    for row in grid.rows:
        for index, cell in enumerate(row.cells):
            if (split := _split(cell)) and sum(split) == 100:
                found.append((row, index, split[0]))
            elif is_number(cell) and (split or (index and row is not grid.rows[0])):
                return
    if len(found) > 1:
        row, index, number = found[0]
        grid.notes.append(f"{row.cells[index]!r} is read as the row's result, {float(number):g}")
        for row, index, number in found:
            _put(row, index, number)


def _settle_diagonal(grid: Grid, chart: Chart, options: Options) -> None:
    """A name against itself is even, if the other pairs show what is even."""
    blank = [name for name in chart.rows if is_no_result(chart.cell(name, name))]
    bracketed = [name for name in chart.rows if re.fullmatch(r"\(.+\)", chart.cell(name, name))]
    if not blank and len(bracketed) < len(chart.rows):
        return
    pairs = [(chart.cell(a, b), chart.cell(b, a)) for a, b in combinations(chart.rows, 2)]
    texts = dict.fromkeys(cell for pair in pairs for cell in pair)
    diagonal = [chart.cell(name, name) for name in chart.rows if name not in blank]
    if not all(map(is_number, [*texts, *diagonal])):
        return
    try:
        values = read_payoffs([*texts, *diagonal], options.decimal, grid.delimiter)
    except CellError:
        return
    sums = {values[one] + values[other] for one, other in pairs}
    even = next((Fraction(t, 2) for t in _TOTALS if all(_is_near(s, t) for s in sums)), None)
    if blank and even is None:
        raise InputError(
            f"{grid.place(chart.rows[blank[0]], chart.columns[blank[0]])} is empty, and the other "
            "cells do not show what a name gets against itself; fill in the diagonal"
        )
    if blank and even is not None and all(values[cell] == even for cell in diagonal):
        grid.notes.append(f"the empty diagonal is read as an even result, {float(even):g}")
    elif blank or any("(" in text for text in texts):
        return
    elif even and sums and {abs(values[cell]) for cell in diagonal} == {even} and len(texts) > 1:
        grid.notes.append(f"{diagonal[0]!r} on the diagonal is read as {float(even):g}")
    else:
        grid.notes.append(f"{diagonal[0]!r} on the diagonal is read as negative, as in accounts")
        return
    for name, row in chart.rows.items():
        _put(row, chart.columns[name], even)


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
