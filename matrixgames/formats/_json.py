"""JSON tables, and bracketed matrices as Python, NumPy and MATLAB print them."""

import json
import re
from dataclasses import replace
from typing import Any

from matrixgames.errors import InputError
from matrixgames.formats._grid import Grid, Row
from matrixgames.formats._layout import interpret
from matrixgames.formats._options import Options, check_cell_count
from matrixgames.formats._spelling import MachineNumber, is_text
from matrixgames.lp import PayoffMatrix

FORMAT_NAME, VERSION = "matrixgames-payoffs", 1

_TABLE_KEYS = ("payoffs", "matrix", "data")
_LABEL_KEYS = (("row_labels", "rows", "index"), ("column_labels", "columns"))


def read_json(text: str, options: Options) -> PayoffMatrix:
    check_cell_count(text.count(",") // 2)
    try:
        document = json.loads(
            text, parse_int=MachineNumber, parse_float=MachineNumber, parse_constant=str
        )
    except RecursionError:
        raise InputError("the JSON is nested too deeply to be a table") from None
    except json.JSONDecodeError as error:
        document = _bracketed_rows(text)
        if document is None:
            where = f"line {error.lineno}, column {error.colno}"
            raise InputError(f"{where}: not valid JSON ({error.msg})") from None
    labels: list[Any] = [None, None]
    if isinstance(document, dict):
        labels = [_first_of(document, keys) for keys in _LABEL_KEYS]
        document = _table_of(document)
    if not isinstance(document, list) or not document:
        raise InputError("the JSON must hold a list of rows, each a list of payoffs")
    if all(isinstance(row, dict) for row in document):
        keys = list(dict.fromkeys(key for row in document for key in row))
        check_cell_count(len(keys) * len(document))
        return interpret(
            _grid([keys, *([row.get(k) for k in keys] for row in document)], 0), options
        )
    grid = _grid(document, 1)
    has_words = any(map(is_text, grid.rows[0].cells))
    if labels == [None, None] and (has_words or options.labels != "auto"):
        return interpret(grid, options)
    width = max(len(row.cells) for row in grid.rows)
    payoffs = replace(grid, delimiter=",").payoffs(grid.rows, 0, width, options.decimal)
    return PayoffMatrix(payoffs, row_labels=_names(labels[0]), column_labels=_names(labels[1]))


def _first_of(document: dict[str, Any], keys: tuple[str, ...]) -> Any:
    return next((document[key] for key in keys if isinstance(document.get(key), list)), None)


def _table_of(document: dict[str, Any]) -> Any:
    version = document.get("version")
    if document.get("format") == FORMAT_NAME and version not in (f"{VERSION}", f"{VERSION}.0"):
        raise InputError(f"the file is of version {version}, and this release reads {VERSION}")
    table = _first_of(document, _TABLE_KEYS)
    if table is None:
        raise InputError(
            'the JSON has no list of rows under "payoffs". Its keys could name rows or columns; '
            'from pandas, save with orient="split"'
        )
    return table


def _names(labels: list[Any] | None) -> list[str] | None:
    return None if labels is None else [_cell_text(label) for label in labels]


def _grid(rows: list[Any], start: int) -> Grid:
    grid = Grid([], line_word="row")
    for number, row in enumerate(rows, start):
        if not isinstance(row, list) or not row:
            raise InputError(f"row {number} of the JSON is not a list of payoffs")
        grid.rows.append(Row(number, [_cell_text(cell) for cell in row]))
    check_cell_count(sum(map(len, rows)))
    return grid


def _cell_text(cell: Any) -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, list) and all(isinstance(part, str) for part in cell):
        return f"[{', '.join(cell)}]"
    if isinstance(cell, bool):
        return MachineNumber(int(cell))
    return "" if cell is None else "a nested value"


def _bracketed_rows(text: str) -> list[list[str]] | None:
    """[[1/2, 3], [4, 5],] or [[1. 2.] [3. 4.]] or [1 2; 3 4]."""
    text = text.strip().rstrip(";")
    if not re.fullmatch(r"\[[\d\s\[\],;./eE+−-]*\]", text):
        return None
    inside = text[1:-1]
    row = r"\[([^\[\];]*+)\]"
    if "[" not in inside and "]" not in inside:
        lines = [line for line in re.split(r"[;\n]", inside) if line.strip()]
    elif re.fullmatch(rf"\s*+(?:{row}\s*+,?\s*+)*+", inside):
        lines = re.findall(row, inside)
    else:
        return None
    rows = (
        re.split(r" ?, ?| ", " ".join(line.split()).removesuffix(",").strip()) for line in lines
    )
    return [[MachineNumber(cell) for cell in cells] for cells in rows]
