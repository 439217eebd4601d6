"""Sets and frozensets. Python's order of their members is known only for constants."""

from fractions import Fraction
from typing import Any

from matrixgames._compiler.library.iteration import in_any_order
from matrixgames._compiler.library.mappings import HashTable, View
from matrixgames._compiler.library.registry import stands_for
from matrixgames._compiler.library.sequences import Record, cells_of, joined
from matrixgames._compiler.primitives import (
    blank_tuple,
    is_temporary,
    key_of,
    kind_of,
    length_of,
    payload,
    put,
    window,
)
from matrixgames._compiler.values import ATOM, BOOL, FLOAT, INT, RECORD, TUPLE


def _refuse_loop() -> Any:
    raise TypeError("a set has no fixed order; loop over sorted(...) of it")


class AnySet:
    """A subclass has `members`, and `alike`, which makes another of its kind."""

    __slots__ = ()

    def copy(self: Any) -> Any:
        return self.alike(self.members)

    def __or__(self: Any, other: Any) -> Any:
        return self.alike(joined(cells_of(self.members), cells_of(in_any_order(other))))

    def __and__(self: Any, other: Any) -> Any:
        return self.alike([member for member in in_any_order(other) if member in self])

    def __sub__(self: Any, other: Any) -> Any:
        return self.alike([member for member in self.members if member not in other])

    def __xor__(self: Any, other: Any) -> Any:
        return (self | other) - (self & other)

    def union(self: Any, *others: Any) -> Any:
        return self | [member for other in others for member in in_any_order(other)]

    intersection = __and__

    def difference(self: Any, other: Any) -> Any:
        return self - self.alike(other)

    def symmetric_difference(self: Any, other: Any) -> Any:
        return self ^ self.alike(other)

    def __le__(self: Any, other: Any) -> bool:
        for member in self.members:  # noqa: SIM110
            if member not in other:
                return False
        return True

    def __lt__(self: Any, other: Any) -> Any:
        return len(self) < len(other) and self <= other

    def issubset(self: Any, other: Any) -> Any:
        return self <= self.alike(other)

    def issuperset(self: Any, other: Any) -> bool:
        return all(member in self for member in in_any_order(other))

    def isdisjoint(self: Any, other: Any) -> bool:
        return not any(member in self for member in in_any_order(other))

    def __eq__(self: Any, other: Any) -> Any:
        if isinstance(other, View):
            return other == self
        return isinstance(other, (set, frozenset)) and len(self) == len(other) and self <= other


@stands_for(set)
class Set(AnySet, HashTable):
    """In place of a factory it holds whether `members` is in Python's order: True for a constant,
    False once something has been removed, and otherwise None."""

    __slots__ = ()

    def alike(self, members: Any) -> Any:
        return set(members)

    def add(self, member: Any) -> None:
        self.store(member, None)

    def update(self, members: Any) -> Any:
        for member in in_any_order(members):
            self.add(member)

    def discard(self, member: Any) -> None:
        self.take(member, None)
        self.factory = False

    def remove(self, member: Any) -> None:
        self.take(member)
        self.factory = False

    def __iter__(self) -> Any:
        """Python's order follows its hash table, where 0 to 7 are the only keys that never move."""
        if self.factory or len(self) < 2:
            return self.members
        for member in self.members:
            if self.factory is False or not (isinstance(member, int) and 0 <= member < 8):
                _refuse_loop()
        return sorted(self.members)

    def __ior__(self, other: Any) -> Any:
        self.update(other)
        return self

    def __isub__(self, other: Any) -> Any:
        for member in tuple(in_any_order(other)):
            self.discard(member)
        return self

    def __iand__(self, other: Any) -> Any:
        return self.__isub__(self - other)

    def __ixor__(self, other: Any) -> Any:
        shared = self & other
        return self.__ior__(other).__isub__(shared)


@stands_for(frozenset)
class FrozenSet(AnySet, Record):
    """A record of its members in `_order`, so that equal sets have equal cells, as states must.

    A constant has one more cell, after those: the members in Python's order.
    """

    __hash__ = Record.__hash__

    @property
    def members(self) -> Any:
        return window(self, 0, length_of(self))

    def alike(self, members: Any) -> Any:
        return frozenset(members)

    def __len__(self) -> Any:
        return length_of(self)

    def __contains__(self, member: Any) -> Any:
        return _place(self.members, member) < 0

    def __iter__(self) -> Any:
        if length_of(self) < 2:
            return self.members
        return _refuse_loop() if is_temporary(self) else window(self, length_of(self), 1)[0]


def _rank(value: Any) -> Any:
    if kind_of(value) <= FLOAT or isinstance(value, Fraction):
        return INT
    if kind_of(value) > RECORD:
        raise TypeError("a compiled frozenset holds numbers, text, enums, tuples and the like")
    return TUPLE if kind_of(value) == TUPLE else key_of(value)


def _order(one: Any, other: Any) -> Any:
    """A number with the sign of `one - other`, in the order of `Symbols.parts`."""
    if kind_of(one) <= BOOL and kind_of(other) <= BOOL:
        return (payload(one) > payload(other)) - (payload(one) < payload(other))
    rank = _rank(one)
    if rank != _rank(other):
        return rank - _rank(other)
    if rank == INT:
        return 0 if one == other else -1 if one < other else 1
    if rank == ATOM:
        return payload(one) - payload(other)
    shared = min(length_of(one), length_of(other))
    for place in range(shared):
        if sign := _order(window(one, 0, shared)[place], window(other, 0, shared)[place]):
            return sign
    return length_of(one) - length_of(other)


def _place(members: Any, new: Any) -> Any:
    """Where it belongs among them, or -1 if it is there already."""
    low, high = 0, length_of(members)
    while low < high:
        middle = (low + high) >> 1
        if (sign := _order(new, members[middle])) == 0:
            return -1
        low, high = (middle + 1, high) if sign > 0 else (low, middle)
    return low


@stands_for(frozenset)
def _frozen_set(items: Any = ()) -> Any:
    given = cells_of(in_any_order(items))
    cells, count = blank_tuple(length_of(given)), 0
    for member in given:
        is_last = count == 0 or _order(member, cells[count - 1]) > 0
        if (place := count if is_last else _place(window(cells, 0, count), member)) >= 0:
            for later in range(count, place, -1):
                put(cells, later, cells[later - 1])
            put(cells, place, member)
            count += 1
    return FrozenSet(window(cells, 0, count))


@stands_for(set)
def _set(members: Any = ()) -> Any:
    table = Set()
    table.update(members)
    return table
