"""The built-in functions that take iterables, and those of `itertools` that rules use."""

import functools
import itertools
import math
import sys
from collections.abc import Iterator
from typing import Any

from matrixgames._compiler.library.lists import has_own_order, require_ranked
from matrixgames._compiler.library.numbers import whole
from matrixgames._compiler.library.registry import inlined, stands_for, takes_names
from matrixgames._compiler.library.sequences import EXHAUSTED, NOT_GIVEN, cells_of
from matrixgames._compiler.primitives import blank_tuple, kind_of, put
from matrixgames._compiler.values import FLOAT, GENERATOR, LIST, OBJECT, RECORD, TUPLE

_SUM_IS_COMPENSATED = sys.version_info >= (3, 12)
_WHOLE_NUMBERS_TOO = sys.version_info >= (3, 14)


@inlined
def in_any_order(items: Any) -> Any:
    """For a result that does not depend on the order, which a set does not have."""
    is_set = kind_of(items) in (OBJECT, RECORD) and isinstance(items, (set, frozenset))
    return items.members if is_set else items


@stands_for(any)
@inlined
def _any(items: Any) -> bool:
    for item in in_any_order(items):  # noqa: SIM110
        if item:
            return True
    return False


@stands_for(all)
@inlined
def _all(items: Any) -> bool:
    for item in in_any_order(items):  # noqa: SIM110
        if not item:
            return False
    return True


@stands_for(sum)
@inlined
@takes_names
def _sum(items: Any, /, start: Any = 0) -> Any:
    """Newer Pythons add floats with Neumaier's compensation."""
    if kind_of(start) > FLOAT and isinstance(start, str):
        raise TypeError("sum takes no text; use join")
    total, lost = start, 0.0
    for item in in_any_order(items) if kind_of(start) <= FLOAT else items:
        following = total + item
        is_tracked = kind_of(item) == FLOAT or (_WHOLE_NUMBERS_TOO and kind_of(item) < FLOAT)
        if _SUM_IS_COMPENSATED and kind_of(total) == FLOAT and is_tracked:
            large, small = (total, item) if abs(total) >= abs(item) else (item, total)
            lost += (large - following) + small
        total = following
    return total + lost if _SUM_IS_COMPENSATED and lost and abs(lost) < math.inf else total


@stands_for(math.prod)
def _product(items: Any, *, start: Any = 1) -> Any:
    for item in items:
        start = start * item
    return start


def _extreme(arguments: Any, key: Any, default: Any, greatest: bool) -> Any:
    if len(arguments) != 1 and default is not NOT_GIVEN:
        raise TypeError("a default goes with one iterable")
    items = arguments[0] if len(arguments) == 1 else arguments
    best, best_key, is_first = default, default, True
    for item in in_any_order(items) if key is None else items:
        own = item if key is None else key(item)
        if key is None and not is_first and kind_of(items) not in (TUPLE, LIST):
            require_ranked(own, best_key)
        if is_first or (own > best_key if greatest else own < best_key):
            best, best_key, is_first = item, own, False
    if best is NOT_GIVEN:
        raise ValueError("min or max gets nothing to choose from")
    return best


@stands_for(min)
def _min(*arguments: Any, key: Any = None, default: Any = NOT_GIVEN) -> Any:
    return _extreme(arguments, key, default, False)


@stands_for(max)
def _max(*arguments: Any, key: Any = None, default: Any = NOT_GIVEN) -> Any:
    return _extreme(arguments, key, default, True)


@stands_for((min, 2))
def _lesser(one: Any, other: Any) -> Any:
    return other if other < one else one


@stands_for((max, 2))
def _greater(one: Any, other: Any) -> Any:
    return other if other > one else one


@stands_for(sorted)
def _sorted(items: Any, *, key: Any = None, reverse: Any = False) -> Any:
    listed = list(in_any_order(items) if key is None else items)
    listed.sort(key=key, reverse=reverse)
    if key is None and kind_of(items) not in (TUPLE, LIST):
        for place in range(1, len(listed)):
            if has_own_order(listed[place]):  # they may have come from a set
                require_ranked(listed[place - 1], listed[place])
    return listed


@stands_for(iter)
def _iterator(items: Any) -> Iterator[Any]:
    return (item for item in items)


@stands_for(next)
def _next(items: Any, default: Any = NOT_GIVEN) -> Any:
    if kind_of(items) != GENERATOR:
        raise TypeError("next takes an iterator")
    for item in items:
        return item
    if default is NOT_GIVEN:
        raise StopIteration("next finds no item")
    return default


@stands_for(enumerate)
@takes_names
def _enumerate(iterable: Any, start: Any = 0) -> Iterator[Any]:
    start = whole(start)
    for item in iterable:
        yield start, item
        start += 1


@stands_for(zip)
def _zip(*iterables: Any, strict: Any = False) -> Iterator[Any]:
    iterators = [iter(items) for items in iterables]
    while iterators:
        row = blank_tuple(len(iterators))
        for place in range(len(iterators)):
            if put(row, place, next(iterators[place], EXHAUSTED)) is EXHAUSTED:
                if strict and (place or any(True for others in iterators for _ in others)):
                    raise ValueError("zip's arguments differ in length")
                return
        yield row


@stands_for(map)
def _map(function: Any, items: Any, others: Any = NOT_GIVEN) -> Iterator[Any]:
    if others is NOT_GIVEN:
        for item in items:
            yield function(item)
    else:
        for item, other in zip(items, others, strict=False):
            yield function(item, other)


@stands_for(filter)
def _filter(function: Any, items: Any) -> Iterator[Any]:
    for item in items:
        if item if function is None else function(item):
            yield item


@stands_for(functools.reduce)
def _reduce(function: Any, items: Any, initial: Any = NOT_GIVEN) -> Any:
    for item in items:
        initial = item if initial is NOT_GIVEN else function(initial, item)
    if initial is NOT_GIVEN:
        raise TypeError("reduce gets nothing")
    return initial


@stands_for(itertools.chain)
def _chain(*iterables: Any) -> Iterator[Any]:
    for items in iterables:
        yield from items


@stands_for(itertools.pairwise)
def _pairwise(items: Any) -> Any:
    cells = tuple(items)
    return zip(cells, cells[1:], strict=False)  # noqa: RUF007


def _count(number: Any) -> Any:
    if whole(number) < 0:
        raise ValueError("the number is negative")
    return number


@stands_for(itertools.product)
def _cartesian(*iterables: Any, repeat: int = 1) -> Any:
    rows: Any = [()]
    for cells in [cells_of(items) for items in iterables] * _count(repeat):
        rows = [row + (item,) for row in rows for item in cells]  # noqa: RUF005
    return iter(rows)


def _choose(cells: Any, count: int, skip: int, chosen: Any, rows: Any) -> None:
    """In order, and with `skip` 1 no place twice."""
    if count == 0:
        rows.append(chosen)
        return
    for place in range(len(cells) - skip * (count - 1)):
        _choose(cells[place + skip :], count - 1, skip, chosen + cells[place : place + 1], rows)


@stands_for(itertools.combinations)
@takes_names
def _combinations(iterable: Any, r: int) -> Any:
    rows: Any = []
    _choose(tuple(iterable), _count(r), 1, (), rows)
    return iter(rows)


@stands_for(itertools.combinations_with_replacement)
@takes_names
def _multisets(iterable: Any, r: int) -> Any:
    rows: Any = []
    _choose(tuple(iterable), _count(r), 0, (), rows)
    return iter(rows)


@stands_for(itertools.permutations)
@takes_names
def _permutations(iterable: Any, r: Any = None) -> Any:
    cells = tuple(iterable)
    rows: Any = [()]
    for _ in range(len(cells) if r is None else _count(r)):
        rows = [(*row, place) for row in rows for place in range(len(cells)) if place not in row]
    return iter([tuple([cells[place] for place in row]) for row in rows])
