"""Python values to cells, and back."""

import ctypes
import enum
import functools
import inspect
import numbers
import struct
from collections import Counter, defaultdict
from collections.abc import Hashable
from fractions import Fraction
from types import MappingProxyType, MethodType, ModuleType
from typing import Any, NamedTuple

import numpy as np

from matrixgames import lp
from matrixgames._compiler import values
from matrixgames._compiler.classes import (
    Classes,
    is_atom,
    is_foreign,
    is_named_tuple,
    is_record,
)
from matrixgames._compiler.library.mappings import slot_count
from matrixgames._compiler.values import ATOM, CELL_BYTES, CLASS_SHIFT, LENGTH_SHIFT, OPAQUE

Cell = tuple[int, int]
_TABLES = (dict, defaultdict, Counter, MappingProxyType, set, frozenset)


class Bound(NamedTuple):
    """A method as a value. Its payload points to the receiver."""

    function: Any


class Symbols:
    """The numbers that one program gives to classes, atoms and functions."""

    def __init__(self) -> None:
        self.classes = Classes()
        self.atoms: dict[Hashable, int] = {None: values.NONE, "": values.EMPTY_TEXT}
        self.functions: dict[Any, int] = {}
        """The keys of those that are passed around as values."""
        self.attributes: dict[str, None] = {}
        """The names that the program reads. No others are laid out."""

    def function_key(self, function: Any) -> int:
        key = values.FUNCTION | (len(self.functions) << CLASS_SHIFT)
        return self.functions.setdefault(function, key)

    def immediate(self, thing: Any) -> Cell | None:
        """The cell of a value that points to nothing."""
        if isinstance(thing, bool):
            return values.BOOL, int(thing)
        if isinstance(thing, int | np.int64):
            return (values.INT, int(thing)) if -(2**63) <= thing < 2**63 else (OPAQUE, 0)
        if isinstance(thing, float):
            return values.FLOAT, struct.unpack("q", struct.pack("d", thing))[0]
        if is_atom(thing):
            for member in type(thing) if isinstance(thing, enum.Enum) else ():
                self.atoms.setdefault(member, len(self.atoms))
            return ATOM, self.atoms.setdefault(thing, len(self.atoms))
        if isinstance(thing, range) and abs(thing.step) < 2**15 and not thing[2**31 - 1 :]:
            step = (thing.step & 0xFFFF) << values.STEP_SHIFT
            return values.RANGE | step | (len(thing) << LENGTH_SHIFT), thing.start
        if isinstance(thing, enum.EnumType):
            return None
        is_routine = inspect.isroutine(thing) and not isinstance(thing, MethodType)
        if is_routine or isinstance(thing, type) or thing is lp.value:
            return self.function_key(thing), 0
        return None

    def decode(self, tag: int, payload: int) -> Any:
        """Of numbers, atoms, tuples, lists and records; anything else equals nothing."""
        kind, length = tag & values.KIND_MASK, tag >> LENGTH_SHIFT
        if kind <= values.BOOL:
            return bool(payload) if kind else payload
        if kind == values.FLOAT:
            return struct.unpack("d", struct.pack("q", payload))[0]
        if kind == ATOM:
            return list(self.atoms)[payload]
        if kind == values.LIST:
            return list(self._decode_cells(payload, 1)[0])
        if tag == values.FRACTION:
            return Fraction(*self._decode_cells(payload, 2))
        if kind not in (values.TUPLE, values.RECORD):
            return object()
        return self.assemble(tag, self._decode_cells(payload, length))

    def assemble(self, tag: int, items: list[Any]) -> Any:
        """The tuple or the record with this tag."""
        own = self.classes.by_key[tag & values.KEY_MASK]
        if tag & values.KIND_MASK == values.RECORD:
            return own.python(**dict(zip(own.fields, items, strict=True)))
        return tuple.__new__(own.python, items)

    def _decode_cells(self, address: int, count: int) -> list[Any]:
        words = (ctypes.c_int64 * (2 * count)).from_address(address)[:] if count else []
        return list(map(self.decode, words[::2], words[1::2]))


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
        if kind is tuple or is_named_tuple(kind):
            return class_of(kind).key, thing
        if isinstance(thing, enum.EnumType):
            return values.TUPLE, list(thing)
        if kind is list:
            return values.LIST, (tuple(thing), len(thing))
        if kind is Fraction:
            return class_of(kind).key, thing.as_integer_ratio()
        if kind is MethodType:
            return self._symbols.function_key(Bound(thing.__func__)), (thing.__self__,)
        if kind in _TABLES:
            is_set = kind in (set, frozenset)
            entries = [None] * len(thing) if is_set else list(thing.values())
            slots = (-1,) * slot_count(len(thing))
            parts = (
                list(thing),
                slots,
                entries,
                True if is_set else getattr(thing, "default_factory", None),
            )
            return class_of(dict if kind is MappingProxyType else kind).key, parts
        if kind is np.ndarray and thing.ndim and thing.dtype in (np.int64, np.float64):
            strides = tuple(int(np.prod(thing.shape[axis + 1 :])) for axis in range(thing.ndim))
            items = tuple(thing.ravel().tolist())
            return class_of(kind).key, (items, 0, thing.shape, strides, thing.dtype == np.float64)
        is_container = isinstance(
            thing, tuple | list | dict | set | frozenset | numbers.Number | enum.Enum
        )
        if is_foreign(kind) or is_container or isinstance(thing, ModuleType):
            return OPAQUE, ()
        own = class_of(kind)
        if not is_record(kind):
            wanted = (name for name in self._symbols.attributes if name not in own.fields)
            own.fields += [name for name in wanted if _is_own_attribute(thing, name)]
        return own.key, [getattr(thing, name, NotImplemented) for name in own.fields]


def _is_own_attribute(thing: object, name: str) -> bool:
    member = inspect.getattr_static(type(thing), name, None)
    is_stored = isinstance(member, functools.cached_property) or inspect.ismemberdescriptor(member)
    return is_stored or name in getattr(thing, "__dict__", ())
