"""Payoff tables as CSV, JSON, Gambit's .nfg and LaTeX. Numbers stay exact and labels stay text."""

import json
from collections.abc import Callable
from fractions import Fraction
from itertools import chain
from pathlib import Path

from matrixgames._cells.gambit import SafeLabels
from matrixgames._cells.json_tables import FORMAT_NAME, VERSION
from matrixgames._runtime.arrays import TableLike, dense, rational_rows
from matrixgames._runtime.display import cell_text
from matrixgames._runtime.files import PathLike, no_formula, write_text
from matrixgames._runtime.labels import COLUMN, ROW, action_name
from matrixgames._runtime.latex import latex_number, latex_text
from matrixgames._runtime.numbers import Rational, spell
from matrixgames.errors import InputError
from matrixgames.lp import PayoffMatrix

Rows = list[list[Rational]]


def write(payoffs: TableLike, path: PathLike) -> None:
    """Save a table in the format that the name ends in: .csv, .json, .nfg or .tex."""
    text = render(payoffs, _format_of(path))
    # Excel takes a CSV file for UTF-8 only if it starts with a byte-order mark.
    write_text(path, "\ufeff" + text if _format_of(path) == "csv" and not text.isascii() else text)


def render(payoffs: TableLike, format: str) -> str:
    """A table as text: `format` is "csv", "json", "nfg" or "latex"."""
    if format not in _WRITERS:
        raise InputError(f"format must be one of {', '.join(_WRITERS)}, not {format!r}")
    matrix = PayoffMatrix(payoffs)
    return "\n".join(_WRITERS[format](matrix, rational_rows(dense(matrix.entries)))) + "\n"


def _format_of(path: PathLike) -> str:
    extension = Path(path).suffix.lower()
    if extension not in (".csv", ".json", ".nfg", ".tex"):
        raise InputError(
            f"cannot save a table as {path}: end the name in .csv, .json, .nfg or .tex"
        )
    return "latex" if extension == ".tex" else extension[1:]


def _names(matrix: PayoffMatrix, player: int) -> list[str]:
    labels = matrix.column_labels if player else matrix.row_labels
    return [action_name(labels, player, index) for index in range(matrix.shape[player])]


def _csv(matrix: PayoffMatrix, rows: Rows) -> list[str]:
    lines = [",".join(map(spell, row)) for row in rows]
    # Bare rows that count 0, 1, 2 would be taken for labels by whoever reads them.
    counts = any(line == list(range(len(line))) for line in (rows[0], [row[0] for row in rows]))
    if not (matrix.row_labels or matrix.column_labels or counts):
        return lines
    header = ",".join(["row\\column", *map(_csv_label, _names(matrix, COLUMN))])
    labels = map(_csv_label, _names(matrix, ROW))
    return [header, *(f"{label},{line}" for label, line in zip(labels, lines, strict=True))]


def _csv_label(label: str) -> str:
    label = "".join(
        mark if mark == "\n" or mark.isspace() else cell_text(mark) for mark in label
    ).strip()
    return '"' + no_formula(label).replace('"', '""') + '"'


def _json(matrix: PayoffMatrix, rows: Rows) -> list[str]:
    def number(payoff: Rational) -> str:
        """A string where a reader that parses JSON numbers as floats would round it."""
        text = spell(payoff)
        is_safe = (
            "/" not in text and -(2**53) < payoff < 2**53 and Fraction(repr(float(text))) == payoff
        )
        return text if is_safe else f'"{text}"'

    fields = {"format": FORMAT_NAME, "version": VERSION}
    fields |= {"row_labels": matrix.row_labels, "column_labels": matrix.column_labels}
    body = ",\n".join(f"    [{', '.join(map(number, row))}]" for row in rows)
    head = [f'  "{key}": {json.dumps(value)},' for key, value in fields.items()]
    return ["{", *head, '  "payoffs": [', body, "  ]", "}"]


def _nfg(matrix: PayoffMatrix, rows: Rows) -> list[str]:
    sides, comment = "{} {}".format(*matrix.shape), ""
    if matrix.row_labels or matrix.column_labels:
        names = _names(matrix, ROW), _names(matrix, COLUMN)
        labels = SafeLabels(chain(*names))
        sides = " ".join("{ " + " ".join(map(labels.quoted, side)) + " }" for side in names)
        comment = labels.comment()
    columns = ("  ".join(f"{p} {-p}" for p in column) for column in zip(*rows, strict=True))
    return [f'NFG 1 R "" {{ "Row" "Column" }} {{ {sides} }}', comment, *columns]


def _latex(matrix: PayoffMatrix, rows: Rows) -> list[str]:
    row_names, column_names = ([*map(latex_text, _names(matrix, side))] for side in (ROW, COLUMN))
    payoffs = ([f"${latex_number(payoff)}$" for payoff in row] for row in rows)
    body = ([name, *row] for name, row in zip(row_names, payoffs, strict=True))
    return [
        rf"\begin{{tabular}}{{l|{'r' * len(column_names)}}}",
        " & ".join(["", *column_names]) + r" \\ \hline",
        *(" & ".join(line) + r" \\" for line in body),
        r"\end{tabular}",
    ]


_WRITERS: dict[str, Callable[[PayoffMatrix, Rows], list[str]]] = {
    "csv": _csv,
    "json": _json,
    "nfg": _nfg,
    "latex": _latex,
}
