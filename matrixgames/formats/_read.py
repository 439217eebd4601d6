"""One reader for every kind of payoff file. The content says which kind, not the name."""

import re

from matrixgames._cells.doubts import check_no_summaries
from matrixgames._cells.layout import locate
from matrixgames._cells.load import read_file, text_grid, unpack, without_comments
from matrixgames._cells.options import LabelChoice, Options, check_size
from matrixgames._runtime.files import PathLike
from matrixgames.errors import InputError
from matrixgames.formats._nfg import read_nfg
from matrixgames.formats._npy import read_npy
from matrixgames.lp import PayoffMatrix


def read(
    path: PathLike,
    *,
    labels: LabelChoice = "auto",
    decimal: str | None = None,
    delimiter: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> PayoffMatrix:
    """The payoff table in a file, with every number exact. The options settle what is ambiguous.

    `labels` says which actions have labels: "none", "rows", "columns" or "both".
    """
    options = Options(
        labels=labels, decimal=decimal, delimiter=delimiter, encoding=encoding, sheet=sheet
    )
    return read_file(path, lambda data: _parse(data, options))


def parse(
    content: str | bytes,
    *,
    labels: LabelChoice = "auto",
    decimal: str | None = None,
    delimiter: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> PayoffMatrix:
    """Like `read`, for pasted text or for the bytes of a file."""
    if not isinstance(content, str | bytes):
        raise InputError(f"content must be text or bytes, not a {type(content).__name__}")
    options = Options(
        labels=labels, decimal=decimal, delimiter=delimiter, encoding=encoding, sheet=sheet
    )
    return _parse(content, options)


def _parse(content: str | bytes, options: Options) -> PayoffMatrix:
    check_size(len(content))
    if isinstance(content, bytes) and content.startswith(b"\x93NUMPY"):
        if options.labels not in ("auto", "none"):
            raise InputError("an .npy file holds payoffs alone; leave out --labels (labels=...)")
        return read_npy(content)
    grid = unpack(content, options)
    if isinstance(grid, str):
        if re.match(r"\s*NFG\s+\d+\s+[A-Z]\s", bare := without_comments(grid)):
            return read_nfg(bare)
        grid = text_grid(grid, options)
    layout = locate(grid, options)
    matrix = PayoffMatrix(
        layout.numbers(options.decimal),
        row_labels=layout.row_labels,
        column_labels=layout.column_labels,
    )
    if options.labels == "auto" and not (grid.labels or grid.choice):
        check_no_summaries(matrix.entries, matrix.row_labels, matrix.column_labels)
    return matrix
