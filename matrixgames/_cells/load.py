"""From a file to its grid of cells. The content says which kind of file it is, not the name."""

import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from matrixgames._cells.delimited import split
from matrixgames._cells.grid import Grid
from matrixgames._cells.json_tables import json_grid
from matrixgames._cells.lists import tuple_grid
from matrixgames._cells.notation import as_brackets, latex_grid
from matrixgames._cells.options import MAX_BYTES, Options, check_size
from matrixgames._cells.text import decode, tidy
from matrixgames._cells.workbook import read_workbook
from matrixgames._runtime.files import PathLike
from matrixgames.errors import InputError

Parsed = TypeVar("Parsed")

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
_JSON_START = re.compile(r"""\s*(?:\[\s*[\[{\]"]|\{\s*["'}]|\[[^\[\]]*+\];?\s*\Z)""")


def read_file(path: PathLike, parse: Callable[[bytes], Parsed]) -> Parsed:
    """`parse` of a file's bytes. Its errors get the file's name."""
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"path must name a file, not be a {type(path).__name__}")
    try:
        with Path(path).expanduser().open("rb") as file:
            size = os.fstat(file.fileno()).st_size
            data = b"" if size > MAX_BYTES else file.read(size or MAX_BYTES + 1)
    except (OSError, ValueError, RuntimeError) as error:
        raise InputError(f"cannot read {path}: {getattr(error, 'strerror', error)}") from None
    try:
        check_size(size)
        return parse(data)
    except InputError as error:
        raise type(error)(f"{path}: {error}") from None


def unpack(content: str | bytes, options: Options) -> Grid | str:
    """A workbook's cells, or any other file's text."""
    check_size(len(content))
    if isinstance(content, bytes):
        if content.startswith(b"PK\x03\x04"):
            return read_workbook(content, options.sheet)
        for start, kind in _REFUSED.items():
            if content.startswith(start):
                raise InputError(f"this is {kind}")
        content = decode(content, options.encoding)
    return tidy(content)


def without_comments(text: str) -> str:
    """Without the comments that open it; the line numbers stay."""
    return _LEADING_COMMENTS.sub(lambda match: "\n" * match[0].count("\n"), text, count=1)


def text_grid(text: str, options: Options) -> Grid:
    for opening, kind in _REFUSED_TEXT.items():
        if text.startswith(opening):
            raise InputError(f"this is {kind}")
    bare = without_comments(text)
    bare = bare if options.delimiter else as_brackets(bare)
    if not options.delimiter and (tuples := tuple_grid(bare)):
        return tuples
    if _JSON_START.match(bare):
        return json_grid(bare, options)
    return latex_grid(text) or split(text, options)
