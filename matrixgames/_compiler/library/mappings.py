"""Dicts and counters."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from typing import Any

from matrixgames._compiler.library.lists import List
from matrixgames._compiler.library.numbers import whole
from matrixgames._compiler.library.registry import inlined, stands_for, takes_names
from matrixgames._compiler.library.sequences import NOT_GIVEN, backwards
from matrixgames._compiler.primitives import is_temporary, kind_of, length_of, put, window
from matrixgames._compiler.values import ATOM, LIST, OBJECT, RECORD

MOST_UNINDEXED = 8
_KEYS, _VALUES, _ITEMS = range(3)


def slot_count(size: int) -> int:
    return 0 if size <= MOST_UNINDEXED else 4 << size.bit_length()


@inlined
def hashable(key: Any) -> Any:
    if kind_of(key) > ATOM:
        _require_hashable(key)
    return key


def _require_hashable(key: Any) -> None:
    if kind_of(key) <= RECORD:
        for part in window(key, 0, length_of(key)):
            hashable(part)
    elif kind_of(key) in (LIST, OBJECT) and not isinstance(key, Hashable):
        raise TypeError("a key or a set's member is not hashable; use a tuple or a frozenset")


def _watched(table: Any, members: Any, count: int, items: Any) -> Iterator[Any]:
    for place in range(count + 1):
        if table.members is not members or len(members) != count:
            raise RuntimeError(
                "a dict or a set changes size during a loop over it; loop over a copy"
            )
        if place < count:
            yield items[place]


class HashTable:
    """Keys in the order of insertion. A slot holds a key's place, or -1; few keys need none."""

    __slots__ = ("members", "slots", "entries", "factory")  # noqa: RUF023

    def __init__(self, factory: Any = None) -> None:
        self.members: Any = []
        self.entries: Any = []
        self.slots: Any = ()
        self.factory = factory

    def find(self, key: Any) -> Any:
        if self.slots:
            return self.slots[self._slot(key)]
        hashable(key)
        for place in range(len(self.members)):
            if self.members[place] == key:
                return place
        return -1

    def _slot(self, key: Any) -> Any:
        mask = len(self.slots) - 1
        slot = (key,).__hash__() & mask
        while self.slots[slot] >= 0 and self.members[self.slots[slot]] != key:
            slot = (slot + 1) & mask
        return slot

    def index_members(self, start: int) -> None:
        for place in range(start, len(self.members) if self.slots else 0):
            put(self.slots, self._slot(self.members[place]), place)

    def _rebuild(self) -> None:
        self.slots = (-1,) * slot_count(len(self.members))
        self.index_members(0)

    def store(self, key: Any, entry: Any) -> None:
        if (place := self.find(key)) >= 0:
            self.entries[place] = entry
            return
        self.members.append(key)
        self.entries.append(entry)
        if len(self.slots) == slot_count(len(self.members)):
            self.index_members(len(self.members) - 1)
        else:
            self._rebuild()

    def take(self, key: Any, default: Any = NOT_GIVEN) -> Any:
        if (place := self.find(key)) >= 0:
            self.members.pop(place)
            self.members = List(self.members.cells)  # so that `_watched` sees it
            default = self.entries.pop(place)
            self._rebuild()
        if default is NOT_GIVEN:
            raise KeyError("the key is missing")
        return default

    def loop_over(self, items: Any) -> Any:
        """They are as many as the members."""
        return _watched(self, self.members, len(self), items) if is_temporary(self) else items

    def __contains__(self, key: Any) -> Any:
        return self.find(key) >= 0

    def __len__(self) -> int:
        return len(self.members)


class View:
    """A dict's keys, values or items, as they are when it is read."""

    __slots__ = ("_part", "_table")
    __reversed__ = backwards

    def __init__(self, table: Any, part: int) -> None:
        self._table, self._part = table, part

    def __iter__(self) -> Any:
        table = self._table
        if self._part != _ITEMS:
            return table.loop_over(table.members if self._part == _KEYS else table.entries)
        return ((table.members[n], table.entries[n]) for n in table.loop_over(range(len(table))))

    def __len__(self) -> int:
        return len(self._table)

    def __contains__(self, item: Any) -> bool:
        if self._part != _ITEMS:
            return item in (self._table if self._part == _KEYS else self._table.entries)
        is_pair = isinstance(item, tuple) and len(item) == 2
        return is_pair and item[0] in self._table and self._table[item[0]] == item[1]

    def __eq__(self, other: Any) -> Any:
        raise TypeError("comparing a dict's keys or items cannot be compiled; make a set of them")


@stands_for(dict)
class Dict(HashTable):
    __slots__ = ()
    __reversed__ = backwards
    __setitem__, __delitem__, pop = HashTable.store, HashTable.take, HashTable.take

    def __getitem__(self, key: Any) -> Any:
        if (place := self.find(key)) >= 0:
            return self.entries[place]
        return self.__missing__(key)

    def __missing__(self, key: Any) -> Any:
        raise KeyError("the key is missing")

    def get(self, key: Any, default: Any = None) -> Any:
        return self.entries[place] if (place := self.find(key)) >= 0 else default

    def setdefault(self, key: Any, default: Any = None) -> Any:
        if key not in self:
            self.store(key, default)
        return self.get(key)

    def __iter__(self) -> Any:
        return self.loop_over(self.members)

    def keys(self) -> Any:
        return View(self, _KEYS)

    def values(self) -> Any:
        return View(self, _VALUES)

    def items(self) -> Any:
        return View(self, _ITEMS)

    def update(self, other: Any) -> None:
        for key, entry in other.items() if isinstance(other, dict) else other:
            self.store(key, entry)

    def copy(self) -> Any:
        return dict(self)

    def __eq__(self, other: Any) -> Any:
        if isinstance(other, dict):
            raise TypeError("comparing dicts cannot be compiled; compare their sorted items")
        return False


@stands_for(defaultdict)
class DefaultDict(Dict):
    __slots__ = ()

    def __missing__(self, key: Any) -> Any:
        return self.setdefault(key, self.factory())

    def copy(self) -> Any:
        twin = DefaultDict(self.factory)
        twin.update(self)
        return twin


@stands_for(Counter)
class Tally(Dict):
    __slots__ = ()

    def __missing__(self, key: Any) -> Any:
        return 0

    def __delitem__(self, key: Any) -> None:  # type: ignore[override]
        self.take(key, None)

    def update(self, other: Any) -> None:
        if isinstance(other, dict) and not self:
            super().update(other)
            return
        for key in other:
            self.store(key, (other[key] if isinstance(other, dict) else 1) + self.get(key, 0))

    def copy(self) -> Any:
        return Counter(self)

    @takes_names
    def most_common(self, n: Any = None) -> Any:
        ranked = sorted(self.items(), key=lambda pair: pair[1], reverse=True)
        return ranked if n is None else ranked[: max(whole(n), 0)]


@stands_for(dict)
def _dict(items: Any = ()) -> Any:
    table = Dict()
    table.update(items)
    return table


@stands_for(defaultdict)
def _default_dict(factory: Any) -> Any:
    return DefaultDict(factory)


@stands_for(Counter)
def _counter(items: Any = ()) -> Any:
    tally = Tally()
    tally.update(items)
    return tally


def index_constants(tables: Any, _: Any) -> None:
    """Constants are laid out with empty slots."""
    for table in tables:
        table.index_members(0)
