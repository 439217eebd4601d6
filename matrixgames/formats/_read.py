"""One reader for every kind of payoff file. The content says which kind, not the name."""

import os
import re
from pathlib import Path

from matrixgames._runtime.files import PathLike
from matrixgames.errors import InputError, TooLargeError
from matrixgames.formats._binary import read_npy, read_workbook
from matrixgames.formats._json import read_json
from matrixgames.formats._layout import interpret
from matrixgames.formats._nfg import read_nfg
from matrixgames.formats._notation import as_brackets, latex_grid
from matrixgames.formats._options import MAX_BYTES, LabelChoice, Options
from matrixgames.formats._text import decode, split, tidy
from matrixgames.lp import PayoffMatrix

_REFUSED = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Excel file; save it as .xlsx or .csv",
    b"\x1f\x8b": "a compressed file; unpack it first",
    b"%PDF": "a PDF file; copy the table into a text file",
    b"{\\rtf": "rich text; save it as plain text",
    b"MATLAB 5.0": "a MATLAB file; load it with scipy.io.loadmat, or save it as .csv",
}
_REFUSED_TEXT = {
    "EFG ": "a Gambit game tree; export its strategic form as .nfg",
    "%%MatrixMarket": "a Matrix Market file; load it with scipy.io.mmread and give it to lp.solve",
}
_LEADING_COMMENTS = re.compile(r"\A(?:\s*+(?:#|//).*+\n)*+")
_JSON_START = re.compile(r'\s*(?:\[\s*[\[{\]"]|\{\s*["}]|\[[^\[\]]*+\];?\s*\Z)')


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
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"path must name a file, not be a {type(path).__name__}; see parse")
    options = Options(
        labels=labels, decimal=decimal, delimiter=delimiter, encoding=encoding, sheet=sheet
    )
    try:
        with Path(path).expanduser().open("rb") as file:
            size = os.fstat(file.fileno()).st_size
            data = b"" if size > MAX_BYTES else file.read(size or MAX_BYTES + 1)
    except (OSError, ValueError, RuntimeError) as error:
        raise InputError(f"cannot read {path}: {getattr(error, 'strerror', error)}") from None
    try:
        _check_size(size)
        return _parse(data, options)
    except InputError as error:
        raise type(error)(f"{path}: {error}") from None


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


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise TooLargeError(f"a payoff file can be at most {MAX_BYTES // 2**20} MB")


def _parse(content: str | bytes, options: Options) -> PayoffMatrix:
    _check_size(len(content))
    if isinstance(content, bytes):
        if content.startswith(b"\x93NUMPY"):
            if options.labels not in ("auto", "none"):
                raise InputError(
                    "an .npy file holds payoffs alone; leave out --labels (labels=...)"
                )
            return read_npy(content)
        if content.startswith(b"PK\x03\x04"):
            return interpret(read_workbook(content, options.sheet), options)
        for start, kind in _REFUSED.items():
            if content.startswith(start):
                raise InputError(f"this is {kind}")
        content = decode(content, options.encoding)
    text = tidy(content)
    for opening, kind in _REFUSED_TEXT.items():
        if text.startswith(opening):
            raise InputError(f"this is {kind}")
    bare = _LEADING_COMMENTS.sub(lambda match: "\n" * match[0].count("\n"), text, count=1)
    if re.match(r"\s*NFG\s+\d+\s+[A-Z]\s", bare):
        return read_nfg(bare)
    bare = bare if options.delimiter else as_brackets(bare)
    if _JSON_START.match(bare):
        return read_json(bare, options)
    return interpret(latex_grid(text) or split(text, options), options)
