"""Payoff tables as CSV, JSON, Gambit's .nfg and LaTeX. Numbers stay exact and labels stay text."""

import json
import re
from collections.abc import Callable, Sequence
from fractions import Fraction
from pathlib import Path

from matrixgames._cells.json_tables import FORMAT_NAME, VERSION
from matrixgames._runtime.arrays import TableLike, dense, rational_rows
from matrixgames._runtime.display import cell_text
from matrixgames._runtime.files import PathLike, write_text
from matrixgames._runtime.labels import COLUMN, ROW, action_name
from matrixgames._runtime.numbers import Rational, spell
from matrixgames.errors import InputError
from matrixgames.lp import PayoffMatrix

Rows = list[list[Rational]]

TABLE_EXTENSIONS = (".csv", ".json", ".nfg", ".tex")

_LATEX_ESCAPES = str.maketrans(
    {mark: "\\" + mark for mark in "&%$#_{}"}
    | {mark: "{" + mark + "}" for mark in "[]*"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
    }
)


def write(payoffs: TableLike, path: PathLike) -> None:
    """Save a table in the format that the name ends in: .csv, .json, .nfg or .tex."""
    text = render(payoffs, format_of(path))
    # Excel takes a CSV file for UTF-8 only if it starts with a byte-order mark.
    write_text(path, "\ufeff" + text if format_of(path) == "csv" and not text.isascii() else text)


def render(payoffs: TableLike, format: str) -> str:
    """A table as text: `format` is "csv", "json", "nfg" or "latex"."""
    if format not in _WRITERS:
        raise InputError(f"format must be one of {', '.join(_WRITERS)}, not {format!r}")
    matrix = PayoffMatrix(payoffs)
    return "\n".join(_WRITERS[format](matrix, rational_rows(dense(matrix.entries)))) + "\n"


def format_of(path: PathLike) -> str:
    extension = Path(path).suffix.lower()
    if extension not in TABLE_EXTENSIONS:
        raise InputError(
            f"cannot save a table as {path}: end the name in .csv, .json, .nfg or .tex"
        )
    return "latex" if extension == ".tex" else extension[1:]


def _names(matrix: PayoffMatrix, player: int) -> list[str]:
    labels = matrix._labels(player)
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
    """Quoted, and behind an apostrophe where a spreadsheet would run it as a formula."""
    label = "".join(
        mark if mark == "\n" or mark.isspace() else cell_text(mark) for mark in label
    ).strip()
    guard = "'" if re.match(r"'*[=+@-]", label) else ""
    return '"' + guard + label.replace('"', '""') + '"'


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
    def quoted(labels: Sequence[str]) -> str:
        escaped = (re.sub(r'(["\\])', r"\\\1", cell_text(label)) for label in labels)
        return "{ " + " ".join(f'"{label}"' for label in escaped) + " }"

    sides = "{} {}".format(*matrix.shape)
    if matrix.row_labels or matrix.column_labels:
        sides = f"{quoted(_names(matrix, ROW))} {quoted(_names(matrix, COLUMN))}"
    columns = ("  ".join(f"{p} {-p}" for p in column) for column in zip(*rows, strict=True))
    return [f'NFG 1 R "" {{ "Row" "Column" }} {{ {sides} }}', "", *columns]


def _latex(matrix: PayoffMatrix, rows: Rows) -> list[str]:
    def number(payoff: Rational) -> str:
        text = re.sub(r"(\d+)/(\d+)", r"\\frac{\1}{\2}", spell(payoff))
        return "$" + re.sub(r"e(-?\d+)", r" \\times 10^{\1}", text) + "$"

    row_names, column_names = (
        [cell_text(name).translate(_LATEX_ESCAPES) for name in _names(matrix, player)]
        for player in (ROW, COLUMN)
    )
    body = ([name, *map(number, row)] for name, row in zip(row_names, rows, strict=True))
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
