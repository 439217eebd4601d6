"""The classes that a program meets, and how each lays out its values."""

import dataclasses
import dis
import enum
import functools
import inspect
import sys
from dataclasses import dataclass, field
from fractions import Fraction
from types import FunctionType, GeneratorType, NoneType
from typing import Any

from matrixgames._compiler import values
from matrixgames._compiler.library import (
    arrays,
    iteration,
    lists,
    mappings,
    numbers,
    ratios,
    sequences,
    sets,
    texts,
)
from matrixgames._compiler.library.registry import CLASSES
from matrixgames._compiler.values import CLASS_SHIFT, OBJECT, RECORD, TUPLE

LIBRARY = (arrays, iteration, lists, mappings, numbers, ratios, sequences, sets, texts)
LIBRARY_NAMES = {
    name for kind in CLASSES.values() for name in dir(kind) if not name.startswith("__")
}
MISSING: Any = object()
_NO_OPERATORS = {
    *("__new__", "__new_member__", "__init__", "__annotate_func__"),
    *("__str__", "__repr__", "__format__"),
}
_FOREIGN = {*sys.stdlib_module_names, "numpy", "scipy", "pandas", "numba"} - {"__main__"}
_PRIMARY: dict[type, int] = {
    **{int: values.INT, bool: values.BOOL, float: values.FLOAT, NoneType: values.ATOM},
    **{tuple: TUPLE, list: values.LIST, range: values.RANGE, GeneratorType: values.GENERATOR},
}


def is_foreign(thing: Any) -> bool:
    """Is it part of Python or of a large library? A user's `code.py` or `this.py` is not."""
    package = (getattr(thing, "__module__", None) or "").partition(".")[0]
    home = getattr(sys.modules.get(package), "__file__", None)
    if package == "builtins" and isinstance(thing, FunctionType):  # made by exec
        return False
    if package == "builtins" and isinstance(thing, type):
        return not any(isinstance(member, FunctionType) for member in vars(thing).values())
    is_installed = home is None or home.startswith((sys.prefix, sys.base_prefix))
    return package in _FOREIGN and package in sys.modules and is_installed


def is_record(kind: type) -> bool:
    """A frozen dataclass that is nothing but its fields."""
    if not dataclasses.is_dataclass(kind) or hasattr(kind, "__post_init__"):
        return False
    settings: Any = vars(kind).get("__dataclass_params__")
    is_plain = settings and settings.frozen and settings.eq and settings.init
    members = [inspect.getattr_static(kind, name, None) for name in dir(kind)]
    return (
        bool(is_plain)
        and _is_generated(kind.__eq__)
        and all(each.init and each.compare for each in dataclasses.fields(kind))
        and not any(isinstance(member, functools.cached_property) for member in members)
    )


def is_named_tuple(kind: type) -> bool:
    if not (issubclass(kind, tuple) and hasattr(kind, "_fields")) or issubclass(kind, enum.Enum):
        return False
    names = ("__getitem__", "__iter__", "__eq__", "__ne__")
    return all(getattr(kind, name) is getattr(tuple, name) for name in names)


def is_plain_number(kind: type) -> bool:
    """Does this subclass of `int` or `float` compute as they do?"""
    written = {
        name
        for base in kind.__mro__
        for name, member in vars(base).items()
        if isinstance(member, FunctionType) and not is_foreign(member)
    }
    has_operators = any(name.startswith("__") for name in written - _NO_OPERATORS)
    members: Any = kind if issubclass(kind, enum.Enum) else ()
    return not has_operators and all(member.value == member for member in members)


def is_plain_enum(kind: type[enum.Enum]) -> bool:
    """Are its members true and equal to themselves alone, or else just as their text?"""
    owners = {
        next((base for base in kind.__mro__ if name in vars(base)), object)
        for name in (
            "__ne__",
            "__bool__",
            "__len__",
            *["__eq__"] * (not (compared_fields(kind) and _is_generated(kind.__eq__))),
        )
    }
    return owners <= {object, str} and kind.__hash__ is not None and len(set(kind)) == len(kind)


def compared_fields(kind: type) -> list[str] | None:
    """Of a dataclass that compares by its fields."""
    if not dataclasses.is_dataclass(kind) or not kind.__dataclass_params__.eq:  # type: ignore[attr-defined]
        return None
    return [each.name for each in dataclasses.fields(kind) if each.compare]


@dataclass
class Class:
    key: int
    python: type
    """What `isinstance` sees."""
    lineage: tuple[type, ...]
    """Where methods are sought."""
    fields: list[str] = field(default_factory=list)
    """One cell each. An object gains a field when the program turns out to read it."""

    @property
    def is_atom(self) -> bool:
        return self.key & values.KIND_MASK == values.ATOM

    def hides(self, name: str) -> bool:
        """Is the attribute the library's alone? `value` serves an IntEnum."""
        is_ours = any(is_library(base) and name in vars(base) for base in self.lineage)
        return is_ours and not hasattr(self.python, name) and (self.python, name) != (int, "value")

    def has_own_equality(self) -> bool:
        """May it equal, or be compared item by item with, a value of another class?"""
        written = [self.member(name) for name in ("__eq__", "__ne__")]
        is_users = any(each is not MISSING and not is_library(each) for each in written)
        return is_users or self.lineage[0] in (arrays.Array, numbers.Digits)

    def member(self, name: str, after: type | None = None) -> Any:
        start = self.lineage.index(after) + 1 if after in self.lineage else 0
        for base in self.lineage[start:] if after is None or start else ():
            member = vars(base).get(name, MISSING)
            if member is not MISSING and not _is_generated(member):
                return member
        return MISSING


def _is_generated(member: Any) -> bool:
    """By `namedtuple` or `dataclass`. The library has its own."""
    code = getattr(member, "__code__", None)
    if code is None:
        return False
    is_dataclass_method = code.co_qualname.startswith("__create_fn__")
    return (
        is_foreign(member)
        or (is_dataclass_method and code.co_name != "__init__")
        or code.co_qualname.startswith("namedtuple.")
    )


class Classes:
    def __init__(self) -> None:
        self.by_key = {
            key: Class(key, kind, CLASSES[kind].__mro__[:-1], _slots(CLASSES[kind]))
            for kind, key in _PRIMARY.items()
        }
        self._by_type = {each.python: each for each in self.by_key.values()}
        self._by_type[CLASSES[list]] = self._by_type[list]

    def of(self, kind: type) -> Class:
        if kind not in self._by_type:
            methods = CLASSES.get(kind, kind)
            self._by_type[kind] = self._by_type.get(methods) or self._new(methods)
            self._by_type[methods] = self._by_type[kind]
        return self._by_type[kind]

    def _new(self, kind: type) -> Class:
        lineage = tuple(base for base in kind.__mro__ if not is_foreign(base))
        python = next((original for original, own in CLASSES.items() if own is kind), kind)
        number = len(self.by_key) << CLASS_SHIFT
        if issubclass(kind, enum.Enum):
            new = Class(values.ATOM | number, kind, (sequences.Atom,))
        elif issubclass(kind, tuple):
            lineage += sequences.Tuple.__mro__[:-1]
            new = Class(TUPLE | number, kind, lineage, list(getattr(kind, "_fields", ())))
        elif issubclass(kind, sequences.Record):
            new = Class(RECORD | number, python, lineage)
        elif is_record(kind):
            names = [each.name for each in dataclasses.fields(kind)]  # type: ignore[arg-type]
            new = Class(RECORD | number, kind, (*lineage, sequences.Record), names)
        else:
            key = values.FRACTION if python is Fraction else OBJECT | number
            new = Class(key, python, lineage, _slots(kind) if is_library(kind) else [])
        self.by_key[new.key] = new
        return new


def is_library(thing: Any) -> bool:
    return getattr(thing, "__module__", None) in {module.__name__ for module in LIBRARY}


def _slots(kind: type) -> list[str]:
    return [name for base in reversed(kind.__mro__) for name in vars(base).get("__slots__", ())]


def stored_names(kind: Class) -> list[str]:
    """The attributes that the class's methods assign."""
    members = (member for base in kind.lineage for member in vars(base).values())
    functions = [member for member in members if isinstance(member, FunctionType)]
    steps = (step for function in functions for step in dis.get_instructions(function))
    names = dict.fromkeys(step.argval for step in steps if step.opname == "STORE_ATTR")
    return [name for name in names if not isinstance(kind.member(name), property)]
