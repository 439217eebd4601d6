"""Dicts and counters."""

from collections import Counter, defaultdict
from typing import Any

from matrixgames._compiler.library.iteration import NOT_GIVEN
from matrixgames._compiler.library.registry import stands_for
from matrixgames._compiler.primitives import put

MOST_UNINDEXED = 8


def slot_count(size: int) -> int:
    return 0 if size <= MOST_UNINDEXED else 4 << size.bit_length()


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
            default = self.entries.pop(place)
            self._rebuild()
        if default is NOT_GIVEN:
            raise KeyError("the key is missing")
        return default

    def __contains__(self, key: Any) -> Any:
        return self.find(key) >= 0

    def __len__(self) -> int:
        return len(self.members)


class View:
    __slots__ = ("viewed",)

    def __init__(self, viewed: Any) -> None:
        self.viewed = viewed

    def __iter__(self) -> Any:
        return self.viewed

    def __len__(self) -> int:
        return len(self.viewed)

    def __contains__(self, item: Any) -> bool:
        return item in self.viewed

    def __eq__(self, other: Any) -> Any:
        raise TypeError("comparing a dict's keys or items cannot be compiled; make a set of them")


@stands_for(dict, defaultdict)
class Dict(HashTable):
    __slots__ = ()
    __setitem__, __delitem__, pop = HashTable.store, HashTable.take, HashTable.take

    def __getitem__(self, key: Any) -> Any:
        if (place := self.find(key)) >= 0:
            return self.entries[place]
        if self.factory is None:
            raise KeyError("the key is missing")
        return self.setdefault(key, self.factory())

    def get(self, key: Any, default: Any = None) -> Any:
        return self.entries[place] if (place := self.find(key)) >= 0 else default

    def setdefault(self, key: Any, default: Any = None) -> Any:
        if key not in self:
            self.store(key, default)
        return self.get(key)

    def __iter__(self) -> Any:
        return self.members

    def keys(self) -> Any:
        return View(self.members)

    def values(self) -> Any:
        return View(self.entries)

    def items(self) -> Any:
        return View([(self.members[place], self.entries[place]) for place in range(len(self))])

    def update(self, other: Any) -> None:
        for key, entry in other.items() if isinstance(other, dict) else other:
            self.store(key, entry)

    def copy(self) -> Any:
        twin = Dict(self.factory)
        twin.update(self)
        return twin

    def __eq__(self, other: Any) -> Any:
        raise TypeError("comparing dicts cannot be compiled; compare their sorted items")


@stands_for(Counter)
class Tally(Dict):
    __slots__ = ()

    def __getitem__(self, key: Any) -> Any:
        return self.get(key, 0)

    def __delitem__(self, key: Any) -> None:  # type: ignore[override]
        self.take(key, None)

    def update(self, other: Any) -> None:
        for key in other:
            self.store(key, self.get(key, 0) + (other[key] if isinstance(other, dict) else 1))

    def copy(self) -> Any:
        return Counter(self)

    def most_common(self, n: Any = None) -> Any:
        return sorted(self.items(), key=lambda pair: pair[1], reverse=True)[:n]


@stands_for(dict)
def _dict(items: Any = ()) -> Any:
    table = Dict()
    table.update(items)
    return table


@stands_for(defaultdict)
def _default_dict(factory: Any) -> Any:
    return Dict(factory)


@stands_for(Counter)
def _counter(items: Any = ()) -> Any:
    tally = Tally()
    tally.update(items)
    return tally


def index_constants(tables: Any, _: Any) -> None:
    """Constants are laid out with empty slots."""
    for table in tables:
        table.index_members(0)
