"""Text that the rules take apart or build: a record whose cells are the code points."""

from collections.abc import Iterator
from typing import Any

from matrixgames._compiler.library.numbers import whole
from matrixgames._compiler.library.registry import inlined, stands_for, takes_names
from matrixgames._compiler.library.sequences import (
    Record,
    backwards,
    cells_of,
    joined,
    places,
    require_text,
)
from matrixgames._compiler.primitives import (
    has_odd_enums,
    kind_of,
    length_of,
    payload,
    same_class,
    window,
)
from matrixgames._compiler.values import INT

_MINUS, _ZERO, _CAPITAL_A, _SMALL_A = b"-0Aa"
_BLANKS = " \t\n\r\v\f\x1c\x1d\x1e\x1f"


@inlined
def _codes(text: Any) -> Any:
    require_text(text)
    return window(text, 0, length_of(text))


def _ascii(text: Any) -> Any:
    for code in _codes(text):
        if code > 127:
            raise ValueError("this is compiled for ASCII alone; look the letters up in a dict")
    return _codes(text)


def _is_letter(code: Any, first: int) -> Any:
    return first <= code < first + 26


@stands_for(str)
class Text(Record):
    __reversed__ = backwards

    def __len__(self) -> Any:
        return length_of(self)

    @inlined
    def __getitem__(self, index: Any) -> Any:
        place = whole(index) + length_of(self) if payload(index) < 0 else whole(index)
        if not 0 <= place < length_of(self):
            raise IndexError("an index is out of range")
        return Text(window(self, place, 1))

    def __iter__(self) -> Iterator[Any]:
        for place in range(length_of(self)):
            yield Text(window(self, place, 1))

    def sliced(self, start: Any, stop: Any, step: Any) -> Any:
        return Text(_codes(self).sliced(start, stop, step))

    def __add__(self, other: Any) -> Any:
        return Text(joined(self, _codes(other)))

    def __mul__(self, times: Any) -> Any:
        return Text(_codes(self) * times)

    __rmul__ = __mul__

    @inlined
    def _has_at(self, part: Any, start: Any) -> bool:
        own, others = window(self, start, length_of(part)), window(part, 0, length_of(part))
        for place in range(length_of(part)):
            if payload(own[place]) != payload(others[place]):
                return False
        return True

    @inlined
    def __eq__(self, other: Any) -> Any:
        is_as_long = same_class(self, other) and length_of(self) == length_of(other)
        return is_as_long and Text._has_at(self, other, 0)

    __hash__ = Record.__hash__

    def __lt__(self, other: Any) -> Any:
        return _codes(self) < _codes(other)

    def __le__(self, other: Any) -> Any:
        return _codes(self) <= _codes(other)

    def _starts(self, part: Any, start: Any, end: Any) -> Any:
        """The places at which the part would fit between the bounds."""
        taken = places(length_of(self), start, end, None)
        first, stop = payload(taken), length_of(places(length_of(self), None, end, None))
        is_beyond = start is not None and start > length_of(self)
        last = stop - len(_codes(part))
        return range(first, 0 if is_beyond else last + 1)

    def find(self, part: Any, start: Any = None, end: Any = None) -> Any:
        for place in self._starts(part, start, end):
            if Text._has_at(self, part, place):
                return place
        return -1

    def rfind(self, part: Any, start: Any = None, end: Any = None) -> Any:
        for place in self._starts(part, start, end)[::-1]:
            if Text._has_at(self, part, place):
                return place
        return -1

    def index(self, part: Any, start: Any = None, end: Any = None) -> Any:
        if (place := self.find(part, start, end)) < 0:
            raise ValueError("the item is not there")
        return place

    def __contains__(self, part: Any) -> Any:
        return self.find(part) >= 0

    def count(self, part: Any, start: Any = None, end: Any = None) -> Any:
        count = free = 0
        for place in self._starts(part, start, end):
            if place >= free and Text._has_at(self, part, place):
                count, free = count + 1, place + length_of(part)
        return count

    def startswith(self, parts: Any, start: Any = None, end: Any = None) -> bool:
        for part in parts if isinstance(parts, tuple) else (parts,):
            if (starts := self._starts(part, start, end)) and self._has_at(part, starts[0]):
                return True
        return False

    def endswith(self, parts: Any, start: Any = None, end: Any = None) -> bool:
        for part in parts if isinstance(parts, tuple) else (parts,):
            if (starts := self._starts(part, start, end)) and self._has_at(part, starts[-1]):
                return True
        return False

    @takes_names
    def split(self: Any, sep: Any = None, maxsplit: Any = -1) -> Any:
        if whole(maxsplit) < 0 and sep is None:
            spaced = "".join([" " if chr(code) in _BLANKS else chr(code) for code in _ascii(self)])
            return [word for word in spaced.split(" ") if word]
        if sep is None or not _codes(sep):
            raise ValueError("this needs some text to look for")
        pieces: Any = []
        start = 0
        while len(pieces) != maxsplit and (place := self.find(sep, start)) >= 0:
            pieces.append(self[start:place])
            start = place + length_of(sep)
        pieces.append(self[start:])
        return pieces

    def replace(self, old: Any, new: Any, count: Any = -1) -> Any:
        return Text(_codes(new)).join(self.split(Text(_codes(old)), count))

    def join(self, pieces: Any) -> Any:
        codes: Any = []
        between: Any = ()
        for piece in pieces:
            for part in (between, _codes(piece)):
                for code in part:
                    codes.append(code)
            between = _codes(self)
        return Text(codes.cells)

    def lstrip(self: Any, letters: Any = None) -> Any:
        if letters is None:
            return Text(_ascii(self)).lstrip(_BLANKS)
        require_text(letters)
        start = 0
        while start < length_of(self) and self[start] in letters:
            start += 1
        return self[start:]

    def rstrip(self: Any, letters: Any = None) -> Any:
        return self[::-1].lstrip(letters)[::-1]

    def strip(self, letters: Any = None) -> Any:
        return self.lstrip(letters).rstrip(letters)

    def _recased(self, lowers: bool, raises: bool) -> Any:
        steps = [
            (c, lowers * _is_letter(c, _CAPITAL_A) - raises * _is_letter(c, _SMALL_A))
            for c in _ascii(self)
        ]
        return Text(cells_of([code + step * (_SMALL_A - _CAPITAL_A) for code, step in steps]))

    def lower(self) -> Any:
        return self._recased(True, False)

    def upper(self) -> Any:
        return self._recased(False, True)

    def swapcase(self) -> Any:
        return self._recased(True, True)

    def islower(self) -> Any:
        return self == self.lower() != self.upper()

    def isupper(self) -> Any:
        return self == self.upper() != self.lower()

    def isalpha(self) -> Any:
        return bool(self) and all(_is_letter(code, _SMALL_A) for code in _codes(self.lower()))

    def isdigit(self) -> Any:
        return bool(self) and all(0 <= code - _ZERO <= 9 for code in _ascii(self))

    def __int__(self: Any) -> Any:
        sign, digits = (-1, self[1:]) if self[:1] == "-" else (1, self)
        if not digits.isdigit():
            raise ValueError("int() of text is compiled for digits alone, and a minus sign")
        number = 0
        for code in _codes(digits):
            number = 10 * number + code - _ZERO
        return sign * number


@stands_for(str)
def spelled(value: Any = "") -> Any:
    if isinstance(value, str):
        return value
    if kind_of(value) != INT or has_odd_enums():
        raise TypeError("only text and whole numbers can be put into text; use a tuple")
    codes, rest = [_ZERO + abs(value) % 10], abs(value) // 10
    while rest:
        codes.append(_ZERO + rest % 10)
        rest //= 10
    return Text(cells_of(codes + [_MINUS] * (value < 0))[::-1])


def concatenated(pieces: Any) -> Any:
    return "".join(pieces)


@stands_for(chr)
def _letter(code: Any) -> Any:
    if not 0 <= whole(code) <= 0x10FFFF:
        raise ValueError("there is no such character")
    return Text((payload(code),))


@stands_for(ord)
def _code(letter: Any) -> Any:
    (code,) = _codes(letter)
    return code
