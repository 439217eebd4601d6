"""What one program makes of Python's values: the numbers of its classes, atoms and functions."""

import ctypes
import enum
import inspect
import numbers
import struct
import threading
from collections.abc import Callable, Hashable, Sequence
from fractions import Fraction
from types import MethodType
from typing import Any, NamedTuple

import numpy as np

from matrixgames import lp
from matrixgames._compiler import values
from matrixgames._compiler.classes import (
    Classes,
    is_named_tuple,
    is_plain_enum,
    is_plain_number,
    is_record,
)
from matrixgames._compiler.emitter import INT_ENUMS, NUMPY, ODD_ENUMS
from matrixgames._compiler.values import ATOM, CLASS_SHIFT, LENGTH_SHIFT, OPAQUE

Cell = tuple[int, int]
_NUMBERING = threading.Lock()


class Bound(NamedTuple):
    """A method as a value. Its payload points to the receiver."""

    function: Any


def _is_odd(member: Any) -> bool:
    """Does it differ from its number in `~`, or as text?"""
    return isinstance(member, enum.Flag) or not str(member) == f"{member}" == str(int(member))


def odd_member(member: enum.Enum) -> str:
    """Why it has no machine form."""
    fault = "has operators of its own"
    if isinstance(member, str) and is_plain_enum(type(member)):
        fault = "is of text, in rules that take text apart or build it"
    return f"the enum {type(member).__name__} {fault}; use a plain Enum or IntEnum"


class Symbols:
    """Text is an atom, which is quick to compare and small to keep, unless `spells_text`."""

    def __init__(self, spells_text: bool = False) -> None:
        self.classes, self.spells_text = Classes(), spells_text
        self.atoms: dict[Hashable, int] = {None: values.NONE, "": values.EMPTY_TEXT}
        self.functions: dict[Any, int] = {}
        """The keys of those that are passed around as values."""
        self.attributes: dict[str, None] = {}
        """The names that the program reads. No others are laid out."""
        self.lookalikes: set[str] = set()
        self._verdicts: dict[tuple[object, type], bool] = {}

    def function_key(self, function: Any) -> int:
        key = values.FUNCTION | (len(self.functions) << CLASS_SHIFT)
        return self.functions.setdefault(function, key)

    def _is(self, test: Callable[[Any], bool], kind: type) -> bool:
        if (test, kind) not in self._verdicts:
            self._verdicts[test, kind] = test(kind)
        return self._verdicts[test, kind]

    def is_whole(self, thing: object) -> bool:
        if type(thing) is int or isinstance(thing, np.integer | np.bool_):
            return True
        return isinstance(thing, int) and self._is(is_plain_number, type(thing))

    def is_atom(self, thing: object) -> bool:
        if isinstance(thing, str) and self.spells_text:
            return False
        if isinstance(thing, enum.Enum):
            return self._is(is_plain_enum, type(thing))
        return thing is None or type(thing) in (str, np.str_)

    def atom_key(self, atom: object) -> int:
        is_text_member = isinstance(atom, str) and isinstance(atom, enum.Enum)
        return self.classes.of(type(atom)).key if is_text_member else ATOM

    def atom_number(self, atom: Hashable) -> int:
        if atom not in self.atoms:
            with _NUMBERING:
                for each in [*type(atom), atom] if isinstance(atom, enum.Enum) else [atom]:
                    plain = str.__str__(each) if isinstance(each, str) else each
                    self.atoms.setdefault(plain, len(self.atoms))
        return self.atoms[atom]

    def enum_members(self, key: int) -> dict[int, Any]:
        """Those with this key, by their numbers."""
        atoms: Any = list(self.atoms) if key == ATOM else self.classes.by_key[key].python
        return {self.atom_number(atom): atom for atom in atoms if isinstance(atom, enum.Enum)}

    def immediate(self, thing: Any) -> Cell | None:
        """The cell of a value that points to nothing."""
        if isinstance(thing, bool):
            return values.BOOL, int(thing)
        if isinstance(thing, np.generic):
            self.lookalikes.add(NUMPY)
        if isinstance(thing, int | np.int64) and self.is_whole(thing):
            if type(thing) not in (int, np.int64):
                self.lookalikes |= {INT_ENUMS, ODD_ENUMS} if _is_odd(thing) else {INT_ENUMS}
            return (values.INT, int(thing)) if -(2**63) <= thing < 2**63 else (OPAQUE, 0)
        if isinstance(thing, float) and self._is(is_plain_number, type(thing)):
            return values.FLOAT, struct.unpack("q", struct.pack("d", thing))[0]
        if self.is_atom(thing):
            return self.atom_key(thing), self.atom_number(thing)
        if isinstance(thing, range) and abs(thing.step) < 2**15 and not thing[2**31 - 1 :]:
            step = (thing.step & 0xFFFF) << values.STEP_SHIFT
            return values.RANGE | step | (len(thing) << LENGTH_SHIFT), thing.start
        if isinstance(thing, enum.EnumType):
            return None
        is_routine = inspect.isroutine(thing) and not isinstance(thing, MethodType)
        if is_routine or isinstance(thing, type) or thing is lp.value:
            return self.function_key(thing), 0
        return None

    def parts(self, thing: Any) -> Sequence[Any] | None:
        """What the cells of a tuple or a record hold; None for anything else."""
        kind = type(thing)
        if kind is tuple or self._is(is_named_tuple, kind):
            return thing  # type: ignore[no-any-return]
        if kind is str:
            return list(map(ord, thing)) if self.spells_text else None
        if kind is frozenset:
            try:
                return sorted(thing, key=self._rank)
            except TypeError:
                return None
        if self._is(is_record, kind) and not isinstance(thing, enum.Enum):
            return [getattr(thing, name) for name in self.classes.of(kind).fields]
        return None

    def _rank(self, member: Any) -> tuple[int, Any]:
        """A frozenset's members stand in this order, as in `library.sets`."""
        if isinstance(member, numbers.Real):
            return values.INT, member
        if self.is_atom(member):
            return ATOM, self.atom_number(member)
        if (parts := self.parts(member)) is None:
            raise TypeError
        key = values.TUPLE if isinstance(member, tuple) else self.classes.of(type(member)).key
        return key, list(map(self._rank, parts))

    def assemble(self, tag: int, parts: list[Any]) -> Any:
        """The tuple or the record with this tag."""
        own = self.classes.by_key[tag & values.KEY_MASK]
        if tag & values.KIND_MASK == values.TUPLE:
            return tuple.__new__(own.python, parts)
        if own.python is str:
            return "".join(map(chr, parts))
        if own.python is frozenset:
            return frozenset(parts)
        return own.python(**dict(zip(own.fields, parts, strict=True)))

    def decode(self, tag: int, payload: int) -> Any:
        """Of numbers, atoms, tuples, lists and records; anything else equals nothing."""
        kind, length = tag & values.KIND_MASK, tag >> LENGTH_SHIFT
        if kind <= values.BOOL:
            return bool(payload) if kind else payload
        if kind == values.FLOAT:
            return struct.unpack("d", struct.pack("q", payload))[0]
        if kind == ATOM:
            return list(self.atoms)[payload] if tag == ATOM else self.enum_members(tag)[payload]
        if kind == values.LIST:
            return list(self._decode_cells(payload, 1)[0])
        if tag == values.FRACTION:
            return Fraction(*self._decode_cells(payload, 2))
        if kind not in (values.TUPLE, values.RECORD):
            return object()
        return self.assemble(tag, self._decode_cells(payload, length))

    def _decode_cells(self, address: int, count: int) -> list[Any]:
        words = (ctypes.c_int64 * (2 * count)).from_address(address)[:] if count else []
        return list(map(self.decode, words[::2], words[1::2]))
