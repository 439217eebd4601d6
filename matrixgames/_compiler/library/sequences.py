"""Tuples, ranges, frozen dataclasses and atoms."""

import enum
from collections.abc import Iterator
from types import GeneratorType
from typing import Any

from matrixgames._compiler.library.numbers import is_sequence, unequal, whole
from matrixgames._compiler.library.registry import inlined, stands_for
from matrixgames._compiler.primitives import (
    blank_tuple,
    key_of,
    kind_of,
    length_of,
    new_range,
    payload,
    put,
    same_class,
    step_of,
    window,
    wrapping_product,
)
from matrixgames._compiler.values import ATOM, EMPTY_TEXT, LIST, RANGE, TUPLE

_Sentinel = enum.Enum("_Sentinel", "NOT_GIVEN EXHAUSTED")
NOT_GIVEN: Any = _Sentinel.NOT_GIVEN
EXHAUSTED: Any = _Sentinel.EXHAUSTED


@inlined
def cells_of(items: Any) -> Any:
    """Any iterable as a plain tuple, which may share a list's cells."""
    if kind_of(items) == TUPLE:
        return window(items, 0, length_of(items))
    if kind_of(items) == LIST:
        return items.cells
    return _collected(items)


def _collected(items: Any) -> Any:
    return [item for item in items].cells  # type: ignore[attr-defined]  # noqa: C416


def joined(first: Any, second: Any) -> Any:
    """Of two tuples, in new cells."""
    cells, place = blank_tuple(length_of(first) + length_of(second)), 0
    for part in (first, second):
        for item in window(part, 0, length_of(part)):
            put(cells, place, item)
            place += 1
    return cells


def repeated(items: Any, times: Any) -> Any:
    cells, place = blank_tuple(length_of(items) * max(whole(times), 0)), 0
    for _ in range(times):
        for item in items:
            put(cells, place, item)
            place += 1
    return cells


def _bound(given: Any, default: int, length: int, lowest: int) -> Any:
    if given is None:
        return default
    place = whole(given)
    return max(place + length, lowest) if place < 0 else min(place, length + lowest)


def places(length: int, start: Any, stop: Any, step: Any) -> Any:
    """The range of places that a slice takes."""
    if step is None or step > 0:
        stride = 1 if step is None else step
        return range(_bound(start, 0, length, 0), _bound(stop, length, length, 0), stride)
    return range(_bound(start, length - 1, length, -1), _bound(stop, -1, length, -1), step)


def _first_difference(one: Any, other: Any) -> Any:
    shared = min(length_of(one), length_of(other))
    for place in range(shared):
        if one[place] != other[place]:
            return place
    return shared


def precedes(one: Any, other: Any, or_equal: bool) -> Any:
    place = _first_difference(one, other)
    if place < length_of(one) and place < length_of(other):
        return one[place] < other[place]
    return length_of(one) < length_of(other) + or_equal


class Searchable:
    def __contains__(self: Any, wanted: Any) -> bool:
        for item in self:  # noqa: SIM110
            if item == wanted:
                return True
        return False

    def count(self: Any, wanted: Any) -> int:
        count = 0
        for item in self:
            count += item == wanted
        return count

    def index(self: Any, wanted: Any, start: int = 0) -> Any:
        for place in places(len(self), whole(start), None, None):
            if self[place] == wanted:
                return place
        raise ValueError("the item is not there")


def same_kind(one: Any, other: Any) -> Any:
    if kind_of(one) != kind_of(other):
        raise TypeError("a tuple goes with a tuple, and a list with a list")
    return cells_of(other)


@stands_for(tuple)
class Tuple(Searchable):
    def __len__(self) -> Any:
        return length_of(self)

    def __add__(self, other: Any) -> Any:
        return joined(self, same_kind(self, other))

    def __mul__(self, times: Any) -> Any:
        return repeated(self, times)

    __rmul__ = __mul__

    def __eq__(self, other: Any) -> Any:
        if kind_of(other) != TUPLE:
            return unequal(other, self)
        length = length_of(self)
        return length == length_of(other) and _first_difference(self, other) == length

    def __lt__(self, other: Any) -> Any:
        return precedes(self, same_kind(self, other), False)

    def __le__(self, other: Any) -> Any:
        return precedes(self, same_kind(self, other), True)

    def __hash__(self: Any) -> Any:
        mixed = 0
        for item in self:
            mixed = wrapping_product(mixed ^ item.__hash__(), 0x2545F4914F6CDD1D)
            mixed ^= mixed >> 29
        return mixed

    def sliced(self: Any, start: Any, stop: Any, step: Any) -> Any:
        taken = places(length_of(self), start, stop, step)
        if step is None:
            return window(self, payload(taken), length_of(taken))
        return cells_of([self[place] for place in taken])


class Record:
    """Calling a subclass of the library's gives a tuple's cells that class."""

    def __init__(self, cells: Any) -> None: ...

    def __eq__(self, other: Any) -> Any:
        return same_class(self, other) and _fields(self) == _fields(other)

    def __hash__(self) -> Any:
        return _fields(self).__hash__()


def _fields(record: Any) -> Any:
    return window(record, 0, length_of(record))


@stands_for(range)
class Range(Searchable):
    def index(self, wanted: Any) -> Any:  # type: ignore[override]
        return cells_of(self).index(wanted)

    def __len__(self) -> Any:
        return length_of(self)

    def __eq__(self, other: Any) -> Any:
        return (
            cells_of(self) == cells_of(other) if kind_of(other) == RANGE else unequal(other, self)
        )

    def __getitem__(self, index: Any) -> Any:
        length = length_of(self)
        if not -length <= whole(index) < length:
            raise IndexError("an index is out of range")
        return payload(self) + (index % length) * step_of(self)

    def sliced(self, start: Any, stop: Any, step: Any) -> Any:
        taken = places(length_of(self), start, stop, step)
        first = payload(self) + payload(taken) * step_of(self)
        return new_range(first, length_of(taken), step_of(self) * step_of(taken))


@stands_for(GeneratorType)
class Generator:
    __contains__ = Searchable.__contains__


@stands_for(type(None))
class Atom:
    def __eq__(self, other: Any) -> Any:
        return kind_of(other) == ATOM and payload(self) == payload(other)

    def __bool__(self) -> Any:
        return payload(self) > EMPTY_TEXT

    def __hash__(self) -> Any:
        return payload(self)


def backwards(items: Any) -> Any:
    return reversed(cells_of(items))


@stands_for(enum.EnumType)
class Members:
    """An enum itself."""

    __slots__ = ("listed",)
    listed: Any
    __reversed__ = backwards

    def __iter__(self) -> Any:
        return self.listed

    def __len__(self) -> int:
        return len(self.listed)

    def __contains__(self, wanted: Any) -> bool:
        if wanted not in self.listed:
            raise TypeError("`in` an enum differs between Pythons; look in a tuple of its members")
        return True


@stands_for(range)
@inlined
def _range(start: Any, stop: Any = NOT_GIVEN, step: Any = 1) -> Any:
    first, end = (0, whole(start)) if stop is NOT_GIVEN else (whole(start), whole(stop))
    length = end - first if whole(step) == 1 else -((first - end) // payload(step))
    return new_range(first, length if length > 0 else 0, step)


@stands_for(tuple)
def _tuple(items: Any = ()) -> Any:
    return joined(items.cells, ()) if kind_of(items) == LIST else cells_of(items)


@stands_for(len)
def _length(items: Any) -> Any:
    return whole(items.__len__())


@stands_for(reversed)
def _reversed(items: Any) -> Any:
    return _down_from(len(items), items) if is_sequence(items) else items.__reversed__()


def _down_from(end: int, items: Any) -> Iterator[Any]:
    for place in range(end - 1, -1, -1):
        if place >= len(items):
            return
        yield items[place]


def starred(items: Any, before: int, after: int) -> Any:
    """For `a, *rest, b = items`."""
    cells = cells_of(items)
    end = length_of(cells) - after
    if end < before:
        raise ValueError("there are too few values to unpack")
    return joined(joined(cells[:before], (list(cells[before:end]),)), cells[end:])


def member_with(pairs: Any, wanted: Any) -> Any:
    """For calling an enum."""
    for value, member in pairs:
        if member == wanted or value == wanted:
            return member
    raise ValueError("no member has this value")


def is_plain_text(value: Any) -> Any:
    return key_of(value) == ATOM and isinstance(value, str)


@inlined
def require_text(value: Any) -> None:
    if not isinstance(value, str):
        raise TypeError("text is needed here")
