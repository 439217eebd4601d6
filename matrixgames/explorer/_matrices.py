"""Matrix games for the page: reading a pasted table or a file, and working it."""

import math
import re
from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import chain

from matrixgames import formats, lp
from matrixgames._cells.spelling import CellError, read_payoffs
from matrixgames._runtime.labels import COLUMN, MOST_SHOWN, ROW, action_name
from matrixgames._runtime.numbers import Rational, spell
from matrixgames.errors import TooLargeError
from matrixgames.explorer._fields import FieldError, Fields, blame
from matrixgames.explorer._numbers import shown
from matrixgames.explorer._sources import for_the_page, read_source, reading_options
from matrixgames.explorer._work import Channel, Document

MAX_DIGITS = 300  # of a payoff, once all are over one denominator
MAX_TOTAL_DIGITS = 40_000  # the same, times the number of payoffs

_PLAIN = re.compile(r"[-−+]?[0-9]+([./][0-9]+)?")
_ELSEWHERE = "solve it with the command matrixgames solve"


def read(fields: Fields, channel: Channel) -> Document:
    """Pasted `text`, or a `file` in base 64, as cells to edit."""
    options = reading_options(fields, "labels", "by")
    matrix = read_source(fields, formats.parse, **options)
    if max(matrix.shape) > MOST_SHOWN:
        size = "{:,} × {:,}".format(*matrix.shape)
        raise FieldError(
            "source",
            f"the page takes up to {MOST_SHOWN} × {MOST_SHOWN}, and this is {size}; {_ELSEWHERE}",
        )
    payoffs = matrix.to_fractions()
    with blame("source"):
        _check_digits(payoffs)
    return {
        "cells": [[spell(payoff) for payoff in row] for row in payoffs],
        "rows": matrix.row_labels or [],
        "columns": matrix.column_labels or [],
        "notes": list(map(for_the_page, matrix.notes)),
    }


def solve(fields: Fields, channel: Channel) -> Document:
    cells = fields.table("cells", longest=MOST_SHOWN)
    rows = _labels(fields, "rows", ROW, len(cells))
    columns = _labels(fields, "columns", COLUMN, len(cells[0]))
    payoffs = _payoffs(cells, rows, columns)
    with blame("cells"):
        _check_digits(payoffs)
    worked = lp.explain(lp.PayoffMatrix(payoffs, row_labels=rows, column_labels=columns))
    exact = not fields.flag("decimals")
    restate = str if exact else _in_decimals([*rows, *columns])
    return {
        "rows": rows,
        "columns": columns,
        "value": shown(worked.solution.value),
        "maximin": shown(worked.maximin.value),
        "minimax": shown(worked.minimax.value),
        "row_strategy": list(map(shown, worked.solution.row_strategy)),
        "column_strategy": list(map(shown, worked.solution.column_strategy)),
        "several": not worked.optimal_strategies.unique,
        "as_read": _as_read(cells, payoffs),
        "saddles": worked.saddle_points,
        "dominated": [
            {"player": gone.player, "index": gone.index, "strict": gone.strict}
            for gone in worked.dominance.removals
        ],
        "steps": [
            {
                "title": step.title,
                "lines": list(map(restate, step.lines)),
                "table": [list(map(restate, line)) for line in step.table],
            }
            for step in worked.steps
        ],
        "python": _python(payoffs, rows, columns, exact),
    }


def _labels(fields: Fields, name: str, player: int, count: int) -> list[str]:
    given = [*fields.texts(name, longest=count), *[""] * count]
    return [given[index].strip() or action_name(None, player, index) for index in range(count)]


def _payoffs(cells: list[list[str]], rows: list[str], columns: list[str]) -> list[list[Rational]]:
    cells = [[cell.strip() for cell in row] for row in cells]

    def at_fault(text: str, problem: object) -> FieldError:
        i, j = next((i, row.index(text)) for i, row in enumerate(cells) if text in row)
        return FieldError(f"cell-{i}-{j}", f"row {rows[i]}, column {columns[j]} {problem}")

    texts = dict.fromkeys(cell for row in cells for cell in row)
    if "" in texts:
        raise at_fault("", "is empty")
    try:
        values = read_payoffs(texts, None if "," in "".join(texts) else ".", "\t")
    except CellError as error:
        problem = re.sub(r"; [^;]*--decimal.*", "; write it without a comma", str(error.problem))
        raise at_fault(error.text, problem) from None
    return [[values[cell] for cell in row] for row in cells]


def _as_read(cells: list[list[str]], payoffs: list[list[Rational]]) -> list[Document]:
    """The number that each text stands for, unless that is plain to see."""
    read = dict(zip(map(str.strip, chain(*cells)), chain(*payoffs), strict=True))
    return [
        {"text": text, "number": spell(payoff)}
        for text, payoff in read.items()
        if not (_PLAIN.fullmatch(text) and Fraction(text.replace("−", "-")) == payoff)
    ]


def _check_digits(payoffs: Sequence[Sequence[Rational]]) -> None:
    """Exact work cannot be cancelled, so its size is capped instead."""
    cells = [payoff for row in payoffs for payoff in row]
    most = min(MAX_DIGITS, MAX_TOTAL_DIGITS // len(cells))
    largest, scale = max(1, max(cells), -min(cells)), 1
    for payoff in cells:
        scale = math.lcm(scale, payoff.denominator)
        if largest * scale >= 10**most:
            raise TooLargeError(
                f"over one denominator these payoffs have more than {most} digits, "
                f"which is too many for the page; {_ELSEWHERE}"
            )


def _in_decimals(labels: Sequence[str]) -> Callable[[str], str]:
    """Rewrites the fractions in a text, but none that is part of a label."""
    kept = sorted((label for label in labels if "/" in label), key=len, reverse=True)
    pattern = re.compile("|".join([*map(re.escape, kept), r"(-?[0-9]+/[1-9][0-9]*)"]))

    def restate(match: re.Match[str]) -> str:
        if not match[1]:
            return match[0]
        text = f"{float(Fraction(match[1])):.6g}"
        return text if Fraction(text) == Fraction(match[1]) else f"≈{text}"

    return lambda text: pattern.sub(restate, text)


def _python(payoffs: list[list[Rational]], rows: list[str], columns: list[str], exact: bool) -> str:
    def literal(payoff: Rational) -> str:
        return str(payoff) if payoff.denominator == 1 else f'"{spell(payoff)}"'

    lines = [
        "from matrixgames import lp",
        "",
        "game = lp.PayoffMatrix(",
        "    [",
        *(f"        [{', '.join(map(literal, row))}]," for row in payoffs),
        "    ],",
        f"    row_labels={rows!r},",
        f"    column_labels={columns!r},",
        ")",
        f"print(lp.solve(game{', exact=True' * exact}))",
        "print(lp.explain(game))",
    ]
    return "\n".join(lines) + "\n"
