"""Python values as cells."""

import enum
import functools
import inspect
import numbers
from collections import Counter, defaultdict
from fractions import Fraction
from types import MappingProxyType, MethodType, ModuleType
from typing import Any

import numpy as np

from matrixgames._compiler import values
from matrixgames._compiler.classes import MISSING, is_foreign
from matrixgames._compiler.library.mappings import slot_count
from matrixgames._compiler.symbols import Bound, Cell, Symbols
from matrixgames._compiler.values import CELL_BYTES, LENGTH_SHIFT, OPAQUE

_TABLES = (dict, defaultdict, Counter, MappingProxyType, set)


class Heap:
    """Lays values out as `words`, which are to be copied to the address `base`."""

    def __init__(self, symbols: Symbols, base: int) -> None:
        self._symbols, self._base = symbols, base
        self.words: list[int] = []
        self.tables: list[Cell] = []
        """Dicts and sets, whose slots the program must fill before it runs."""
        self._laid_out: dict[int, tuple[Any, Cell]] = {}

    def encode(self, thing: Any) -> Cell:
        if (cell := self._symbols.immediate(thing)) is not None:
            return cell
        if id(thing) in self._laid_out:
            return self._laid_out[id(thing)][1]
        key, parts = self._parts(thing)
        if key == OPAQUE:
            return OPAQUE, 0
        is_sized = key & values.KIND_MASK in (values.TUPLE, values.RECORD)
        start = len(self.words)
        cell = key | ((len(parts) * is_sized) << LENGTH_SHIFT), self._base + 8 * start
        self._laid_out[id(thing)] = thing, cell
        if type(thing) is frozenset:
            parts = [*parts, tuple(thing)]
        self.words += [0] * (2 * len(parts) or 2)  # an address tells objects apart
        self.words[start : start + 2 * len(parts)] = [w for p in parts for w in self.encode(p)]
        if isinstance(thing, _TABLES):
            self.tables.append(cell)
        return cell

    def add_cells(self, cells: list[Cell]) -> Cell:
        address = self._base + len(self.words) * CELL_BYTES // 2
        self.words += [word for cell in cells for word in cell]
        return values.TUPLE | (len(cells) << LENGTH_SHIFT), address

    def _parts(self, thing: Any) -> tuple[int, Any]:
        """The key, and what goes in the cells. The library's classes name these in their slots."""
        kind, class_of = type(thing), self._symbols.classes.of
        if (parts := self._symbols.parts(thing)) is not None:
            return class_of(kind).key, parts
        if isinstance(thing, enum.EnumType):
            return class_of(enum.EnumType).key, (tuple(thing),)
        if kind is list:
            return values.LIST, (tuple(thing), len(thing))
        if kind is Fraction:
            return class_of(kind).key, thing.as_integer_ratio()
        if kind is MethodType:
            return self._symbols.function_key(Bound(thing.__func__)), (thing.__self__,)
        if kind in _TABLES:
            is_set = kind is set
            entries = [None] * len(thing) if is_set else list(thing.values())
            slots = (-1,) * slot_count(len(thing))
            table = (
                list(thing),
                slots,
                entries,
                True if is_set else getattr(thing, "default_factory", None),
            )
            return class_of(dict if kind is MappingProxyType else kind).key, table
        if kind is np.ndarray and thing.ndim and thing.dtype in (np.int64, np.float64):
            strides = tuple(int(np.prod(thing.shape[axis + 1 :])) for axis in range(thing.ndim))
            items = tuple(thing.ravel().tolist())
            return class_of(kind).key, (items, 0, thing.shape, strides, thing.dtype == np.float64)
        is_container = isinstance(
            thing, tuple | list | dict | set | frozenset | str | numbers.Number | enum.Enum
        )
        if is_foreign(kind) or is_container or isinstance(thing, ModuleType):
            return OPAQUE, ()
        own = class_of(kind)
        if own.member("__getattribute__") is not MISSING:
            return OPAQUE, ()
        wanted = (name for name in self._symbols.attributes if name not in own.fields)
        own.fields += [name for name in wanted if _is_own_attribute(thing, name)]
        return own.key, [getattr(thing, name, NotImplemented) for name in own.fields]


def _is_own_attribute(thing: object, name: str) -> bool:
    member = inspect.getattr_static(type(thing), name, None)
    is_stored = isinstance(member, functools.cached_property) or inspect.ismemberdescriptor(member)
    return is_stored or name in getattr(thing, "__dict__", ())
