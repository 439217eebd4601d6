"""JSON tables, and bracketed matrices that are nearly JSON."""

import json
import re
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from typing import Any

from matrixgames._cells.grid import Grid, Row
from matrixgames._cells.notation import bracketed_rows
from matrixgames._cells.options import Options, check_cell_count, check_table_fits
from matrixgames._cells.spelling import MachineNumber, is_payoff, is_text
from matrixgames.errors import InputError

FORMAT_NAME, VERSION = "matrixgames-payoffs", 1

_PYTHON_SPELLING = re.compile(
    r""""(?:[^"\\\n]|\\.)*+"|'((?:[^'\\\n]|\\.)*+)'|None|nan|,(?=\s*+[\]}])"""
)
_TABLE_KEYS = ("payoffs", "matrix", "data")
_LABEL_KEYS = (("row_labels", "rows", "index"), ("column_labels", "columns"))


def json_grid(text: str, options: Options) -> Grid:
    # A string or a pair may hold commas of its own, and some are between numbers that are labels.
    commas = text.count(",")
    between_cells = (commas - sum(map(text.count, "\"']"))) * 99 // 100
    check_table_fits(max(commas // 2, between_cells))
    try:
        document = _loaded(text)
    except RecursionError:
        raise InputError("the JSON is nested too deeply to be a table") from None
    except json.JSONDecodeError as error:
        document = bracketed_rows(text) or _from_python(text)
        if document is None:
            where = f"line {error.lineno}, column {error.colno}"
            raise InputError(f"{where}: not valid JSON ({error.msg})") from None
    labels: list[Any] = [None, None]
    if isinstance(document, dict) and _is_nested(document):
        return _from_nested(document, text)
    if isinstance(document, dict):
        labels = [_first_of(document, keys) for keys in _LABEL_KEYS]
        document = _table_of(document)
    if not isinstance(document, list) or not document:
        raise InputError("the JSON must hold a list of rows, each a list of payoffs")
    if all(isinstance(row, dict) for row in document):
        return _from_records(document, options)
    grid = _grid(document, 1)
    has_words = any(map(is_text, grid.rows[0].cells))
    if labels == [None, None] and (has_words or options.labels != "auto"):
        return grid
    return replace(grid, delimiter=",", labels=(_names(labels[0]), _names(labels[1])))


def _loaded(text: str) -> Any:
    return json.loads(
        text,
        parse_int=MachineNumber,
        parse_float=MachineNumber,
        parse_constant=str,
        object_pairs_hook=_without_repeats,
    )


def _from_python(text: str) -> Any:
    """Python's spelling of the same, with single quotes and commas at the ends."""

    def respelled(match: re.Match[str]) -> str:
        if match[1] is not None:
            return json.dumps(match[1].replace("\\'", "'"))
        return {"None": "null", "nan": "NaN", ",": ""}.get(match[0], match[0])

    with suppress(json.JSONDecodeError, RecursionError):
        return _loaded(_PYTHON_SPELLING.sub(respelled, text))
    return None


def _is_nested(document: dict[str, Any]) -> bool:
    """Is each member a line of the table, under its label?"""
    if document.get("format") == FORMAT_NAME or _first_of(document, _TABLE_KEYS) is not None:
        return False
    lines = document.values()
    return (
        set(map(type, lines)) in ({dict}, {list})
        and any(lines)
        and not any(
            isinstance(cell, dict)
            for line in lines
            if isinstance(line, dict)
            for cell in line.values()
        )
    )


def _from_nested(lines: dict[str, Any], text: str) -> Grid:
    keys = None
    rows = list(lines.values())
    if isinstance(rows[0], dict):
        keys = list(dict.fromkeys(key for row in rows for key in row))
        check_cell_count(len(keys) * len(rows))
        rows = [[row.get(key) for key in keys] for row in rows]
    return replace(
        _grid(rows, 1),
        delimiter=",",
        labels=(list(lines), keys),
        is_keyed=True,
        # By default pandas puts the columns outside, and it sets no space after a colon.
        may_be_by_columns=keys is None or '":{' in text,
    )


def _from_records(records: list[dict[str, Any]], options: Options) -> Grid:
    keys = list(dict.fromkeys(key for record in records for key in record))
    check_cell_count(len(keys) * len(records))
    grid = _grid([keys, *([record.get(key) for key in keys] for record in records)], 0)
    if any(map(is_payoff, keys)):  # keys are labels, even where they look like payoffs
        are_named = keys[0] in ("", "index") or is_text(grid.rows[1].cells[0])
        both = are_named if options.labels == "auto" else options.labels in ("rows", "both")
        grid.choice = "both" if both else "columns"
    return grid


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if len(members) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise InputError(f"an object in the JSON has the key {key!r} more than once")
    return members


def _first_of(document: dict[str, Any], keys: tuple[str, ...]) -> Any:
    return next((document[key] for key in keys if isinstance(document.get(key), list)), None)


def _table_of(document: dict[str, Any]) -> Any:
    version = document.get("version")
    if document.get("format") == FORMAT_NAME and version not in (f"{VERSION}", f"{VERSION}.0"):
        raise InputError(f"the file is of version {version}, and this release reads {VERSION}")
    table = _first_of(document, _TABLE_KEYS)
    if table is None:
        raise InputError('the JSON has no list of rows under "payoffs"')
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
