"""Matrix games for the page: reading a pasted table or a file, and working it."""

import base64
import math
import re
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

from matrixgames import formats, lp
from matrixgames._cells.spelling import CellError, read_payoffs
from matrixgames._runtime.labels import COLUMN, MOST_SHOWN, ROW, action_name
from matrixgames._runtime.numbers import Rational, spell
from matrixgames.errors import InputError, TooLargeError
from matrixgames.explorer._fields import FieldError, Fields, blame
from matrixgames.explorer._numbers import shown
from matrixgames.explorer._work import Channel, Document

MAX_DIGITS = 300  # of a payoff, once all are over one denominator
MAX_TOTAL_DIGITS = 40_000  # the same, times the number of payoffs

_OPTIONS = ("labels", "decimal", "delimiter", "encoding", "sheet")
_OPTION_IN_MESSAGE = re.compile(rf"--({'|'.join(_OPTIONS)})( \S+)?(?: \(\1=.*?\))?")
_ELSEWHERE = "solve it with the command matrixgames solve"


def read(fields: Fields, channel: Channel) -> Document:
    """Pasted `text`, or a `file` in base 64, as cells to edit."""
    options: dict[str, Any] = {name: fields.text(name) for name in _OPTIONS if fields.has(name)}
    try:
        matrix = formats.parse(_content(fields), **options)
    except InputError as error:
        raise FieldError("source", _OPTION_IN_MESSAGE.sub(_option_on_page, str(error))) from None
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
    }


def _content(fields: Fields) -> str | bytes:
    if not fields.has("file"):
        return fields.text("text")
    try:
        return base64.b64decode(fields.text("file"), validate=True)
    except ValueError:
        raise InputError("the file did not arrive whole; open it again") from None


def _option_on_page(match: re.Match[str]) -> str:
    value = match[2] if match[2] and not match[2].startswith(" (") else ""
    return f"the option “{match[1].title()}{value and ':' + value}”"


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
