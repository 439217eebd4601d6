"""Reading a request's fields, with errors that say which input on the page is at fault."""

import re
import reprlib
import unicodedata
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from matrixgames._runtime.checks import whole_number
from matrixgames.errors import InputError, TooLargeError

_WHOLE = re.compile(r"[+-]?[0-9]{1,12}")


class FieldError(InputError):
    def __init__(self, field: str, message: str, **details: object) -> None:
        super().__init__(message)
        self.details = {"field": field, **details}


@contextmanager
def blame(field: str) -> Iterator[None]:
    """Bad input met in this block is shown beside `field`."""
    try:
        yield
    except FieldError:
        raise
    except InputError as error:
        raise FieldError(field, str(error)) from None


class Fields:
    """Numbers may come as they were typed."""

    def __init__(self, given: Mapping[str, Any]) -> None:
        self._given = given

    def has(self, name: str) -> bool:
        return self._given.get(name) not in (None, "")

    def flag(self, name: str) -> bool:
        return self._given.get(name) is True

    def text(self, name: str) -> str:
        given = self._given.get(name, "")
        if not isinstance(given, str):
            raise FieldError(name, f"{name} must be text")
        return given

    def choice(self, name: str, choices: Collection[str]) -> str:
        if (given := self.text(name)) not in choices:
            known = ", ".join(choices)
            raise FieldError(name, f"{name} must be one of {known}, not {reprlib.repr(given)}")
        return given

    def whole(self, name: str, *, least: int = 0, most: int, called: str = "") -> int:
        with blame(name):
            return whole_number(
                called or name, _typed(self._given.get(name, "")), least=least, most=most
            )

    def wholes(self, name: str, *, most: int, longest: int, called: str) -> list[int]:
        """Positive numbers, set apart by spaces or commas."""
        parts = re.findall(r"[^\s,;]+", self.text(name))
        with blame(name):
            _check_length(f"{called}s", parts, longest)
            return [whole_number(f"a {called}", _typed(part), least=1, most=most) for part in parts]

    def texts(self, name: str, *, longest: int, called: str = "") -> list[str]:
        with blame(name):
            return _texts(called or name, self._given.get(name, []), longest)

    def lists(self, name: str, *, most: int, longest: int) -> list[list[str]]:
        given = self._given.get(name, [])
        with blame(name):
            if not isinstance(given, list):
                raise InputError(f"{name} must be a list of lists")
            _check_length(name, given, most)
            return [_texts(f"entries of {name}", each, longest) for each in given]

    def table(self, name: str, *, longest: int) -> list[list[str]]:
        rows = self._given.get(name)
        with blame(name):
            if not isinstance(rows, list) or not rows:
                raise InputError(f"{name} must be a list of rows")
            _check_length("rows", rows, longest)
            table = [_texts("columns", row, longest) for row in rows]
            if len(set(map(len, table))) > 1 or not table[0]:
                raise InputError("the rows must be equally long, and not empty")
        return table


def _typed(given: object) -> object:
    text = unicodedata.normalize("NFKC", given).strip() if isinstance(given, str) else ""
    return int(text) if _WHOLE.fullmatch(text) else given


def _texts(name: str, given: object, longest: int) -> list[str]:
    if not isinstance(given, list) or not all(isinstance(item, str) for item in given):
        raise InputError(f"{name} must be a list of texts")
    _check_length(name, given, longest)
    return given


def _check_length(name: str, items: Collection[object], longest: int) -> None:
    if len(items) > longest:
        raise TooLargeError(f"the page takes at most {longest:,} {name}, not {len(items):,}")
