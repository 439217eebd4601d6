"""Reading pasted text or an opened file, with the page's names for the reader's options."""

import base64
import re
from collections.abc import Callable
from typing import Any, TypeVar

from matrixgames.errors import InputError
from matrixgames.explorer._fields import FieldError, Fields

Table = TypeVar("Table")

_OPTIONS = ("decimal", "delimiter", "encoding", "sheet", "ignore")
_LISTS = ("ignore", "columns")


def reading_options(fields: Fields, *own: str) -> dict[str, Any]:
    """Those that are set, of the options of every reader and this one's `own`."""
    options: dict[str, Any] = {n: fields.text(n) for n in (*_OPTIONS, *own) if fields.has(n)}
    for name in options.keys() & _LISTS:
        options[name] = [item.strip() for item in options[name].split(",")]
    return options


def read_source(fields: Fields, parse: Callable[..., Table], **options: Any) -> Table:
    """Of the `text`, or the `file` in base 64."""
    try:
        return parse(_content(fields), **options)
    except InputError as error:
        raise FieldError("source", for_the_page(str(error))) from None


def _content(fields: Fields) -> str | bytes:
    if not fields.has("file"):
        return fields.text("text")
    try:
        return base64.b64decode(fields.text("file"), validate=True)
    except ValueError:
        raise InputError("the file did not arrive whole; open it again") from None


def for_the_page(message: str) -> str:
    """A reader names its options for a shell and for Python, as in --by rows (by='rows')."""

    def restate(match: re.Match[str]) -> str:
        return f"the option “{match[1].title()}{':' + match[2] if match[2] else ''}”"

    return re.sub(r"--([a-z]+)( [^(\n]+?)? \(\1=.*?\)", restate, message)
