"""Lists."""

from typing import Any

from matrixgames._compiler.library.numbers import unequal, whole
from matrixgames._compiler.library.registry import inlined, stands_for
from matrixgames._compiler.library.sequences import (
    Searchable,
    cells_of,
    joined,
    places,
    precedes,
    repeated,
    same_kind,
)
from matrixgames._compiler.primitives import (
    blank_tuple,
    kind_of,
    length_of,
    payload,
    put,
    will_change,
    window,
)
from matrixgames._compiler.values import BOOL, LIST, OBJECT, RECORD, TUPLE


@stands_for(list)
class List(Searchable):
    __slots__ = ("cells", "capacity")  # noqa: RUF023 (the operators rely on the order)

    def _hold(self, cells: Any) -> None:
        self.cells, self.capacity = cells, length_of(cells)

    __init__ = _hold

    def __len__(self) -> Any:
        return length_of(self.cells)

    def __add__(self, other: Any) -> Any:
        return List(joined(self.cells, same_kind(self, other)))

    def __iadd__(self, other: Any) -> Any:
        self.extend(other)
        return self

    def __mul__(self, times: Any) -> Any:
        return List(repeated(self.cells, times))

    __rmul__ = __mul__

    def __imul__(self, times: Any) -> Any:
        self._hold(repeated(self.cells, times))
        return self

    def __eq__(self, other: Any) -> Any:
        return self.cells == other.cells if kind_of(other) == LIST else unequal(other, self)

    def __lt__(self, other: Any) -> Any:
        return precedes(self.cells, same_kind(self, other), False)

    def __le__(self, other: Any) -> Any:
        return precedes(self.cells, same_kind(self, other), True)

    def sliced(self, start: Any, stop: Any, step: Any) -> Any:
        return list(self.cells.sliced(start, stop, step))

    def set_slice(self: Any, start: Any, stop: Any, step: Any, items: Any) -> None:
        if step is not None:
            raise ValueError("assigning to a slice with a step cannot be compiled; use a loop")
        taken = places(len(self), start, stop, None)
        after = self.cells[payload(taken) + length_of(taken) :]
        self._hold(joined(joined(self.cells[: payload(taken)], cells_of(items)), after))

    def _place(self, index: Any) -> Any:
        length = length_of(will_change(self).cells)
        if not -length <= whole(index) < length:
            raise IndexError("an index is out of range")
        return payload(index) + length if payload(index) < 0 else payload(index)

    def __setitem__(self, index: Any, item: Any) -> None:
        put(self.cells, self._place(index), item)

    @inlined
    def append(self, item: Any) -> None:
        length = length_of(self.cells)
        cells = self._grown() if length == payload(self.capacity) else self.cells
        self.cells = window(cells, 0, length + 1)
        put(cells, length, item)

    def _grown(self) -> Any:
        old = window(self.cells, 0, length_of(self.cells))
        self.capacity = 2 * length_of(old) + 8
        cells = blank_tuple(self.capacity)
        for place in range(length_of(old)):
            put(cells, place, old[place])
        return cells

    def extend(self, items: Any) -> None:
        for item in items.cells if kind_of(items) == LIST else items:
            self.append(item)

    def insert(self: Any, index: Any, item: Any) -> None:
        self[index : whole(index)] = (item,)

    def pop(self, index: Any = -1) -> Any:
        cells, start = self.cells, self._place(index)
        item = cells[start]
        for place in range(start + 1, length_of(cells)):
            put(cells, place - 1, cells[place])
        self.cells = window(cells, 0, length_of(cells) - 1)
        return item

    def __delitem__(self, index: Any) -> None:
        self.pop(index)

    def remove(self, item: Any) -> None:
        self.pop(self.index(item))

    def clear(self) -> None:
        self.cells = window(self.cells, 0, 0)

    def copy(self) -> Any:
        return List(joined(self.cells, ()))

    def reverse(self: Any) -> None:
        self._hold(self.cells[::-1])

    def sort(self, *, key: Any = None, reverse: Any = False) -> None:
        """By insertion, which is stable, and quickest for the short lists of a game's rules."""
        cells = will_change(self).cells
        keys = cells if key is None else cells_of([key(item) for item in cells])
        cells, keys = window(cells, 0, length_of(cells)), window(keys, 0, length_of(cells))
        for end in range(1, length_of(cells)):
            item, own, place = cells[end], keys[end], end
            while place and (keys[place - 1] < own if reverse else own < keys[place - 1]):
                put(cells, place, cells[place - 1])
                put(keys, place, keys[place - 1])
                place -= 1
            put(keys, place, own)
            put(cells, place, item)
        for place in range(1, length_of(keys)):  # else the result would depend on the method
            if not has_own_order(keys[place]):
                require_ranked(keys[place - 1], keys[place])


def has_own_order(item: Any) -> Any:
    """Two of a user's class may tie without being equal."""
    return kind_of(item) in (RECORD, OBJECT) and not isinstance(item, (set, frozenset))


@inlined
def require_ranked(one: Any, other: Any) -> None:
    if kind_of(one) + kind_of(other) > BOOL and not (one < other or other < one or one == other):
        raise TypeError(
            "these have no fixed order among them; give a key, such as `sorted` for sets"
        )


@stands_for(list)
def _list(items: Any = ()) -> Any:
    is_shared = kind_of(items) == TUPLE or kind_of(items) == LIST
    return List(joined(cells_of(items), ()) if is_shared else cells_of(items))
