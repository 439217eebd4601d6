"""Numbers and tables as text and as HTML. Labels stay text in both."""

import html
import reprlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, is_dataclass
from decimal import ROUND_CEILING, Context, Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any, SupportsFloat

_ROMAN_DIGITS = (
    *((1000, "M"), (900, "CM"), (500, "D"), (400, "CD"), (100, "C"), (90, "XC")),
    *((50, "L"), (40, "XL"), (10, "X"), (9, "IX"), (5, "V"), (4, "IV"), (1, "I")),
)

_names = reprlib.Repr()
_names.maxother = _names.maxstring = 200
_names.maxtuple = _names.maxlist = 16


def named(thing: object) -> str:
    """A state or a move in a message."""
    return _names.repr(thing)


def row_name(index: int) -> str:
    """A, B, ... Z, AA, AB, ..."""
    rest, letter = divmod(index, 26)
    return (row_name(rest - 1) if rest else "") + chr(ord("A") + letter)


@lru_cache(maxsize=64)
def column_name(index: int) -> str:
    """I, II, III, ... and plain numbers where Roman numerals end."""
    number, name = index + 1, ""
    if number >= 4000:
        return str(number)
    for worth, digits in _ROMAN_DIGITS:
        count, number = divmod(number, worth)
        name += digits * count
    return name


def cell_text(cell: object) -> str:
    """Floats to ten digits, Fractions whole, and no control character for a terminal to obey."""
    if isinstance(cell, float):
        return f"{cell + 0.0:.10g}"
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in _in_full(cell, str))


def _in_full(thing: Any, show: Callable[[object], str]) -> str:
    """`show` is `str` or `repr`, which refuse a whole number of over 4,300 digits."""
    try:
        return show(thing)
    except ValueError:
        if isinstance(thing, int | Fraction):
            top, bottom = map(Decimal, thing.as_integer_ratio())
            if show is repr and isinstance(thing, Fraction):
                return f"Fraction({top}, {bottom})"
            return f"{top}" if bottom == 1 else f"{top}/{bottom}"
        if isinstance(thing, Mapping):
            pairs = (f"{key!r}: {_in_full(part, repr)}" for key, part in thing.items())
            return f"{{{', '.join(pairs)}}}"
        if not isinstance(thing, Iterable):
            raise
        parts = ", ".join(_in_full(part, repr) for part in thing)
        return f"({parts})" if isinstance(thing, tuple) else f"[{parts}]"


def _dataclass_repr(result: Any) -> str:
    if not is_dataclass(result):
        return object.__repr__(result)
    shown = (field.name for field in fields(result) if field.repr)
    parts = (f"{name}={_in_full(getattr(result, name), repr)}" for name in shown)
    return f"{type(result).__qualname__}({', '.join(parts)})"


def bound_text(bound: SupportsFloat) -> str:
    """Two digits, rounded up, so that what is shown is a bound too."""
    rounded = Context(prec=2, rounding=ROUND_CEILING).create_decimal(repr(float(bound)))
    return f"{float(rounded):.2g}"


@dataclass(frozen=True)
class Table:
    rows: Sequence[Sequence[object]]
    header: Sequence[object] = ()
    title: str = ""
    flush_left: bool = False
    """Align every column on the left, as suits text; by default only the first is."""

    def _cells(self) -> list[list[str]]:
        lines = [self.header, *self.rows] if self.header else self.rows
        return [[cell_text(cell) for cell in line] for line in lines]

    def __str__(self) -> str:
        from rich.cells import cell_len

        cells = self._cells()
        widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
        lines = [cell_text(self.title)] if self.title else []
        for line in cells:
            pads = [" " * (width - cell_len(c)) for c, width in zip(line, widths, strict=True)]
            padded = zip(pads[1:], line[1:], strict=True)
            rest = [cell + pad if self.flush_left else pad + cell for pad, cell in padded]
            lines.append("  ".join([line[0] + pads[0], *rest]).rstrip())
        return "\n".join(lines)

    def html(self) -> str:
        parts = [f"<caption>{html.escape(self.title)}</caption>"] if self.title else []
        for index, line in enumerate(self._cells()):
            tag = "th" if self.header and index == 0 else "td"
            parts += ["<tr>", *(f"<{tag}>{html.escape(c)}</{tag}>" for c in line), "</tr>"]
        # The classes keep a notebook from reading dollar signs in labels as mathematics.
        return f'<table class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</table>'


class Displayed:
    """A result that prints as tables, in a terminal and in a notebook."""

    __slots__ = ()

    def __init_subclass__(cls) -> None:
        """`dataclass` keeps a `__repr__` that it finds in the class itself."""
        super().__init_subclass__()
        if cls.__repr__ in (object.__repr__, _dataclass_repr):
            cls.__repr__ = _dataclass_repr  # type: ignore[method-assign]

    def _tables(self) -> Iterable[Table]:
        raise NotImplementedError

    def __str__(self) -> str:
        return "\n\n".join(str(table) for table in self._tables())

    def _repr_html_(self) -> str:
        return "".join(table.html() for table in self._tables())
