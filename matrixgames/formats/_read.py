"""One reader for every kind of payoff file. The content says which kind, not the name."""

import re
from collections.abc import Collection

from matrixgames._cells.doubts import check_no_summaries, check_orientation
from matrixgames._cells.extras import with_last_column_first, without_extras
from matrixgames._cells.grid import Grid
from matrixgames._cells.layout import locate
from matrixgames._cells.lists import listed_cells, pivot
from matrixgames._cells.load import read_file, text_grid, unpack, without_comments
from matrixgames._cells.options import LabelChoice, Options, check_content, check_size
from matrixgames._runtime.files import PathLike
from matrixgames.errors import InputError
from matrixgames.formats._charts import (
    is_chart,
    looks_like_results,
    odd_actions,
    plain_chart,
    plain_diagonal,
)
from matrixgames.formats._nfg import read_nfg
from matrixgames.formats._npy import read_npy
from matrixgames.lp import PayoffMatrix

_RATE = "if these are match results, matrixgames rate pools and ranks them"


def read(
    path: PathLike,
    *,
    labels: LabelChoice = "auto",
    decimal: str | None = None,
    delimiter: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    ignore: Collection[str] = (),
    by: str | None = None,
) -> PayoffMatrix:
    """The payoff table in a file, with every number exact. The options settle what is ambiguous.

    `labels` says which actions have labels: "none", "rows", "columns" or "both". `ignore` lists
    the labels of rows and columns to leave out. With `by="columns"`, each line of the file is a
    column of the game. The matrix's `notes` say what looks odd or was respelled.
    """
    options = Options(labels, decimal, delimiter, encoding, sheet, ignore, by)
    return read_file(path, lambda data: _parse(data, options))


def parse(
    content: str | bytes,
    *,
    labels: LabelChoice = "auto",
    decimal: str | None = None,
    delimiter: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    ignore: Collection[str] = (),
    by: str | None = None,
) -> PayoffMatrix:
    """Like `read`, for pasted text or for the bytes of a file."""
    check_content(content)
    options = Options(labels, decimal, delimiter, encoding, sheet, ignore, by)
    return _parse(content, options)


def _parse(content: str | bytes, options: Options) -> PayoffMatrix:
    found = _matrix_or_grid(content, options)
    if isinstance(found, PayoffMatrix) and options.ignore:
        raise InputError("--ignore (ignore=...) does not apply to .npy and .nfg files")
    try:
        matrix = found if isinstance(found, PayoffMatrix) else _from_grid(found, options)
    except InputError as error:
        if isinstance(found, Grid) and looks_like_results(found):
            raise type(error)(f"{error}; {_RATE}") from None
        raise
    if options.by == "columns":
        matrix = PayoffMatrix(
            matrix.entries.T, row_labels=matrix.column_labels, column_labels=matrix.row_labels
        )
    if isinstance(found, Grid):
        notes = found.notes + odd_actions(matrix.row_labels, matrix.column_labels)
        vars(matrix)["notes"] = tuple(dict.fromkeys(notes + [_RATE] * is_chart(matrix)))
    return matrix


def _matrix_or_grid(content: str | bytes, options: Options) -> PayoffMatrix | Grid:
    check_size(len(content))
    if isinstance(content, bytes) and content.startswith(b"\x93NUMPY"):
        if options.labels not in ("auto", "none"):
            raise InputError("an .npy file holds payoffs alone; leave out --labels (labels=...)")
        return read_npy(content)
    unpacked = unpack(content, options)
    if isinstance(unpacked, Grid):
        return unpacked
    if re.match(r"\s*NFG\s+\d+\s+[A-Z]\s", bare := without_comments(unpacked)):
        return read_nfg(bare)
    return text_grid(unpacked, options)


def _from_grid(grid: Grid, options: Options) -> PayoffMatrix:
    check_orientation(grid, options)
    is_free = options.labels == "auto" and not (grid.labels or grid.choice)
    if is_free and (lines := listed_cells(grid)):
        grid.notes.append("each line is read as one cell: its row, its column and its payoff")
        grid = pivot(grid, lines)
    else:
        grid = with_last_column_first(grid, options)
    plain_chart(grid, options)
    layout = without_extras(locate(grid, options), options.ignore)
    plain_diagonal(layout, options)
    matrix = PayoffMatrix(
        layout.numbers(options.decimal),
        row_labels=layout.row_labels,
        column_labels=layout.column_labels,
    )
    if is_free:
        check_no_summaries(matrix.entries, matrix.row_labels, matrix.column_labels)
    return matrix
