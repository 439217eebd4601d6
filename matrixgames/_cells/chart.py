"""Charts: tables with the same names on both sides, whose cells say how each pair fared."""

import math
import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from matrixgames._cells.grid import Row
from matrixgames._cells.options import MAX_CELLS
from matrixgames._cells.spelling import is_payoff, is_record, is_text

_TITLE_LINES, _LEADING_COLUMNS, _SAMPLE = 50, 5, 20
_MOST_LINES = 2 * math.isqrt(MAX_CELLS)
_VERSUS = re.compile(r"^(?:vs?\.?|versus|against)[ _]+")
_NO_RESULT = re.compile(
    r"[-–—−‐·•*×✕✗xX/\\=.…?_■█#]*|n/?a|nan|<na>|null|none|nil|tbd|mirror|self|#\S+", re.IGNORECASE
)


class Chart(NamedTuple):
    header: Row
    label_column: int
    rows: dict[str, Row]
    """By the key of each name that stands on both sides."""
    columns: dict[str, int]

    def cell(self, row: str, column: str) -> str:
        return cell_at(self.rows[row], self.columns[column])


def name_key(name: str) -> str:
    """What two spellings of one name share: "vs. Owl" is "owl"."""
    return _VERSUS.sub("", " ".join(unicodedata.normalize("NFKC", name).casefold().split()))


def cell_at(row: Row, index: int) -> str:
    return row.cells[index] if index < len(row.cells) else ""


def is_no_result(cell: str) -> bool:
    """Is it blank, or a mark such as a dash that stands for a blank?"""
    return bool(_NO_RESULT.fullmatch(cell))


def find_chart(rows: Sequence[Row], least: int = 2) -> Chart | None:
    """The first header that repeats at least `least` of the names in a column below it."""
    rows = rows[:_MOST_LINES]
    keys = [[name_key(cell_at(row, column)) for row in rows] for column in range(_LEADING_COLUMNS)]
    for index, header in enumerate(rows[:_TITLE_LINES]):
        leading = min(_LEADING_COLUMNS, len(header.cells))
        if keys[0][index] in keys[0][index + 1 :] and all(map(is_text, header.cells)):
            header, leading = Row(header.number, ["", *header.cells]), 1  # it has no corner cell
        found: list[Chart] = []
        for column in range(leading):
            if is_payoff(header.cells[column]):
                break
            across = {name_key(c): at for at, c in enumerate(header.cells) if c and at > column}
            below = zip(keys[column][index + 1 :], rows[index + 1 :], strict=True)
            down = {key: row for key, row in below if key in across}
            chart = Chart(header, column, down, {key: across[key] for key in down})
            lines = sum(key in down for key in keys[column][index + 1 :])
            if least <= len(down) >= lines / 2 and _holds_results(chart):
                found.append(chart)
        if found:
            return max(found, key=lambda chart: len(chart.rows))
        if any(map(is_payoff, header.cells[:1])) and len(header.cells) > 2:
            return None
    return None


def _holds_results(chart: Chart) -> bool:
    """In a log, names stand under names. Within a chart, so do records and dashes."""
    names = list(chart.rows)[:_SAMPLE]
    cells = [chart.cell(row, column) for row in names for column in names]
    if chart.label_column and all(is_record(n) or not n.strip("-–—") for n in names):
        return False
    words = [
        cell for cell in cells if is_text(cell) and not (is_record(cell) or is_no_result(cell))
    ]
    is_log = any(name_key(word) in chart.rows or word[0].isalpha() for word in words)
    return not is_log or 2 * len(words) < len(cells)
