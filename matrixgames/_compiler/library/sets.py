"""Sets and frozensets. Python's order of their members is known only for constants."""

from fractions import Fraction
from typing import Any

from matrixgames._compiler.library.iteration import in_any_order
from matrixgames._compiler.library.mappings import HashTable, View, hashable
from matrixgames._compiler.library.registry import inlined, stands_for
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
from matrixgames._compiler.values import ATOM, BOOL, FLOAT, INT, OBJECT, RECORD


@inlined
def as_member(wanted: Any) -> Any:
    """A set is looked up as a frozenset."""
    is_set = kind_of(wanted) == OBJECT and isinstance(wanted, set)
    return frozenset(wanted) if is_set else hashable(wanted)


def _operand(other: Any) -> Any:
    """The methods take any iterable, but the operators do not."""
    if not isinstance(other, (set, frozenset)):
        raise TypeError("a set goes with a set; put set(...) round the other")
    return other


def _refuse_loop() -> Any:
    raise TypeError("a set has no fixed order; loop over sorted(...) of it")


class AnySet:
    """A subclass has `members`, and `alike`, which makes another of its kind."""

    __slots__ = ()

    def copy(self: Any) -> Any:
        return self.alike(self.members)

    def __or__(self: Any, other: Any) -> Any:
        return self.alike(joined(cells_of(self.members), cells_of(_operand(other).members)))

    def __and__(self: Any, other: Any) -> Any:
        """Of two equal members, such as 1 and 1.0, Python takes the smaller set's."""
        fewer, more = (self, other) if len(self) < len(_operand(other)) else (other, self)
        return self.alike([member for member in fewer.members if member in more])

    def __sub__(self: Any, other: Any) -> Any:
        _operand(other)
        return self.alike([member for member in self.members if member not in other])

    def __xor__(self: Any, other: Any) -> Any:
        return (self | other) - (self & other)

    def union(self: Any, *others: Any) -> Any:
        union = self.copy()
        for other in others:
            union = union | self.alike(other)
        return union

    def intersection(self: Any, other: Any) -> Any:
        if isinstance(other, (set, frozenset)):
            return self & other
        return self.alike([member for member in other if hashable(member) in self])

    def difference(self: Any, other: Any) -> Any:
        return self - self.alike(other)

    def symmetric_difference(self: Any, other: Any) -> Any:
        return self ^ self.alike(other)

    def __le__(self: Any, other: Any) -> bool:
        _operand(other)
        for member in self.members:  # noqa: SIM110
            if member not in other:
                return False
        return True

    def __lt__(self: Any, other: Any) -> Any:
        return self <= other and len(self) < len(other)

    def issubset(self: Any, other: Any) -> Any:
        return self <= self.alike(other)

    def issuperset(self: Any, other: Any) -> bool:
        return all(hashable(member) in self for member in in_any_order(other))

    def isdisjoint(self: Any, other: Any) -> bool:
        return not any(hashable(member) in self for member in in_any_order(other))

    def __eq__(self: Any, other: Any) -> Any:
        if isinstance(other, View):
            return other == self
        return isinstance(other, (set, frozenset)) and len(self) == len(other) and self <= other


@stands_for(set)
class Set(AnySet, HashTable):
    """In place of a factory it holds whether `members` is in Python's order: True for a constant,
    False once it, or a set that it stems from, may have lost a member, and otherwise None."""

    __slots__ = ()

    def alike(self, members: Any) -> Any:
        table = Set(None if _is_orderly(self) else False)
        table.update(members)
        return table

    def __contains__(self, member: Any) -> Any:
        return self.find(as_member(member)) >= 0

    def __or__(self, other: Any) -> Any:
        return self.copy().__ior__(other)

    def __xor__(self, other: Any) -> Any:
        return self.copy().__ixor__(other)

    def add(self, member: Any) -> None:
        self.store(member, None)

    def update(self, members: Any) -> Any:
        for member in in_any_order(members):
            self.add(member)
        if isinstance(members, (set, frozenset)) and not _is_orderly(members):
            self.factory = False

    def discard(self, member: Any) -> None:
        self.take(as_member(member), None)
        self.factory = False

    def remove(self, member: Any) -> None:
        self.take(as_member(member))
        self.factory = False

    def __iter__(self) -> Any:
        if self.factory or len(self) < 2:
            return self.loop_over(self.members)
        return self.loop_over(sorted(self.members)) if _is_orderly(self) else _refuse_loop()

    def __ior__(self, other: Any) -> Any:
        self.update(_operand(other))
        return self

    def __isub__(self, other: Any) -> Any:
        for member in tuple(_operand(other).members):
            self.discard(member)
        return self

    def __iand__(self, other: Any) -> Any:
        shared = self & other
        return self.__isub__(self).__ior__(shared)

    def __ixor__(self, other: Any) -> Any:
        shared = self & other
        return self.__ior__(other).__isub__(shared)


def _is_orderly(members: Any) -> Any:
    """Python's order follows its hash table, where 0 to 7 are the only keys that never move."""
    may_have_lost = (
        is_temporary(members) if kind_of(members) == RECORD else members.factory is False
    )
    return not may_have_lost and all(kind_of(n) <= BOOL and 0 <= n < 8 for n in members.members)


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
        return _place(self.members, as_member(member)) < 0

    def __iter__(self) -> Any:
        if length_of(self) < 2:
            return self.members
        return _refuse_loop() if is_temporary(self) else window(self, length_of(self), 1)[0]


def _rank(value: Any) -> Any:
    if kind_of(value) <= FLOAT or isinstance(value, Fraction):
        return INT
    if kind_of(value) > RECORD:
        raise TypeError("a compiled frozenset holds numbers, text, enums, tuples and the like")
    return key_of(value) if kind_of(value) == RECORD else kind_of(value)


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
        hashable(member)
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
