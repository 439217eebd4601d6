"""Attributes, methods and functions that are known only at run time.

Each becomes a *dispatcher*: a function that switches on the value's key, with a case for every
class in the program. Where the class is plain from the caller, LLVM removes the switch.
"""

import functools
import inspect
from collections.abc import Callable, Hashable, Sequence
from functools import partial
from types import DynamicClassAttribute, FunctionType
from typing import Any

from matrixgames._compiler import values
from matrixgames._compiler.calls import Calls, unwrapped
from matrixgames._compiler.classes import (
    LIBRARY_NAMES,
    MISSING,
    Class,
    compared_fields,
    is_foreign,
    is_library,
)
from matrixgames._compiler.emitter import NEEDS_SPELLING, Emitter, UnsupportedError, Value
from matrixgames._compiler.operands import Known, Routine
from matrixgames._compiler.symbols import Bound

Path = Callable[[], Value]
_SIZED = (values.TUPLE, values.RECORD, values.RANGE)
_MIRRORED = {"__gt__": "__lt__", "__ge__": "__le__"}
_REPLACERS = {values.TUPLE: "_replace", values.RECORD: "__replace__"}
_OPERATIONS = {
    "__getitem__": "indexing",
    "sliced": "slicing",
    "__setitem__": "assigning to an item",
    "set_slice": "assigning to a slice",
    "__iter__": "looping",
    "__contains__": "`in`",
    "compared": "comparing",
}


class Dispatch(Calls):
    def _by_class(
        self,
        key: Hashable,
        arguments: Sequence[Value],
        case: "Callable[[Dispatch, Class, list[Value]], Path | None]",
        name: str,
    ) -> Value:
        """`case` gives the path for one class of the first argument, if that class has one."""
        is_guarded = bool(self.emit.place) and name in LIBRARY_NAMES and name not in _OPERATIONS

        def body(emit: Emitter) -> Value:
            inner, (receiver, *others) = Dispatch(self.work, emit), emit.parameters
            paths: dict[int, Path] = {}
            for own in list(self.work.symbols.classes.by_key.values()):
                is_sized = own.key & values.KIND_MASK in _SIZED
                is_plain = not is_sized and own.key != values.GENERATOR
                typed = Value(own.key, receiver.payload) if is_plain else receiver
                is_hidden = is_guarded and own.hides(name)
                if not is_hidden and (path := case(inner, own, [typed, *others])):
                    paths[own.key] = path
                elif own.is_atom:
                    paths[own.key] = partial(emit.fault, self._atom_refusal(name))
            return emit.cases(emit.class_key(receiver), paths, lambda: emit.fault(_refusal(name)))

        return self.emit.call(
            self.work.dispatcher((key, is_guarded), len(arguments), body), arguments
        )

    def _atom_refusal(self, name: str) -> str:
        if self.work.symbols.spells_text:
            return f"{_operation(name)} cannot be compiled for None or a member of an enum"
        return NEEDS_SPELLING

    def attribute(self, name: str, receiver: Value, after: type | None = None) -> Value:
        self.work.symbols.attributes[name] = None

        def case(inner: Dispatch, own: Class, arguments: list[Value]) -> Path | None:
            return inner._attribute_of(own, name, arguments[0], after)

        return self._by_class(("attribute", name, after), [receiver], case, name)

    def _attribute_of(
        self, own: Class, name: str, receiver: Value, after: type | None
    ) -> Path | None:
        emit = self.emit
        if own.is_atom:
            return self._of_enum_members(own, receiver, name, self.value)
        if name in own.fields:
            cell = partial(emit.cell, receiver.payload, own.fields.index(name))
            is_object = own.key & values.KIND_MASK == values.OBJECT
            check = partial(self.usable, name=f"`{name}`") if is_object else lambda value: value
            return lambda: check(emit.load(cell()))
        member = self._member(own, name, after)
        if isinstance(member, property | functools.cached_property):
            getter = member.fget if isinstance(member, property) else member.func
            return lambda: self.known(getter, [receiver])
        if isinstance(member, FunctionType):
            key = partial(self.work.symbols.function_key, Bound(member))
            return lambda: Value(key(), emit.cells([receiver]).payload)
        if isinstance(member, staticmethod | classmethod):
            member = member.__get__(None, own.python)
        elif hasattr(type(member), "__get__"):
            return None
        return None if member is MISSING else lambda: self.constant(member)

    def _member(self, own: Class, name: str, after: type | None) -> Any:
        member = own.member(name, after)
        if member is not MISSING:
            self.work.reads.append((partial(own.member, name, after), member))
        return unwrapped(member)

    def set_attribute(self, name: str, receiver: Value, value: Value) -> None:
        self.work.symbols.attributes[name] = None

        def case(inner: Dispatch, own: Class, arguments: list[Value]) -> Path | None:
            def store() -> Value:
                inner.emit.require_temporary(arguments[0])
                inner.emit.store(
                    inner.emit.cell(arguments[0].payload, own.fields.index(name)), arguments[1]
                )
                return Value(values.INT, 0)

            return (
                store if name in own.fields and own.key & values.KIND_MASK not in _SIZED else None
            )

        self._by_class(("set", name), [receiver, value], case, "set " + name)

    def send(
        self, name: str, *arguments: Value, names: tuple[str, ...] = (), after: type | None = None
    ) -> Value:
        """Call a method of the first argument."""
        self.work.symbols.attributes[name] = None

        def case(inner: Dispatch, own: Class, given: list[Value]) -> Path | None:
            path = inner._method_of(own, name, given, names, after)
            return inner._or_reflected(own, name, given, path) if path and not after else path

        return self._by_class(("method", name, len(arguments), names, after), arguments, case, name)

    def _or_reflected(self, own: Class, name: str, given: list[Value], path: Path) -> Path:
        """An operator may be left to its second value: `1 == card`, or a subclass's `__radd__`."""
        reflected = name if name == "__eq__" else "__r" + name[2:].removeprefix("i")

        def comes_first(other: Class) -> bool:
            is_heir = other is not own and issubclass(other.python, own.python)
            if name == "__eq__":
                return other.has_own_equality() and (is_heir or not own.has_own_equality())
            return is_heir and other.member(reflected) not in (MISSING, own.member(reflected))

        classes = self.work.symbols.classes.by_key.values() if name.startswith("__") else ()
        paths: dict[int, Path] = {
            other.key: partial(self.send, reflected, *given[::-1])
            for other in classes
            if comes_first(other)
        }
        return (lambda: self.emit.cases(self.emit.key(given[1]), paths, path)) if paths else path

    def _method_of(
        self, own: Class, name: str, given: list[Value], names: tuple[str, ...], after: type | None
    ) -> Path | None:
        emit, member = self.emit, self._member(own, name, after)
        if own.is_atom and not name.startswith("__"):
            return self._of_enum_members(
                own,
                given[0],
                name,
                lambda f: (
                    self.known(f.thing, given[1:], names)
                    if isinstance(f, Known)
                    else self.call_value(f, given[1:], names)
                ),
            )
        if name == "__eq__" and own.member("__ne__") is not MISSING:
            return partial(emit.fault, "`__ne__` cannot be compiled; leave it to follow `__eq__`")
        if own.fields and name == _REPLACERS.get(own.key & values.KIND_MASK):
            return lambda: self._replaced(own, given, names)
        if name in own.fields or isinstance(member, property | functools.cached_property):
            fetch: Any = self._attribute_of(own, name, given[0], after)
            return lambda: self.call_value(fetch(), given[1:], names)
        if isinstance(member, FunctionType):
            return lambda: self.known(member, given, names)
        if isinstance(member, staticmethod | classmethod):
            member = member.__get__(None, own.python)
        if member is not MISSING and member is not None:
            return lambda: self.known(member, given[1:], names)
        # What Python does for a class without the method.
        if name in _MIRRORED:
            if issubclass(own.python, tuple) and not is_library(own.member(_MIRRORED[name])):
                return None  # Python would take the plain tuple's
            return lambda: self.send(_MIRRORED[name], given[1], given[0])
        if name == "__eq__" and compared_fields(own.python) is not None:
            return lambda: self._fields_equal(own, *given)
        if name == "__eq__":
            return lambda: emit.boolean(emit.identical(given[0], self.usable(given[1], "this")))
        if name == "__bool__":
            return self._method_of(own, "__len__", given, (), None) or (
                lambda: Value(values.BOOL, 1)
            )
        if name.startswith("__i") and name not in ("__iter__", "__int__", "__invert__", "__init__"):
            return self._method_of(own, name.replace("i", "", 1), given, names, None)
        return None

    def _fields_equal(self, own: Class, one: Value, other: Value) -> Value:
        emit, names = self.emit, compared_fields(own.python) or ()

        def compare() -> Value:
            rows = [
                emit.cells([self.attribute(name, each) for name in names]) for each in (one, other)
            ]
            return self.send("__eq__", *rows)

        return emit.either(
            emit.test("eq", one.tag, other.tag), compare, lambda: emit.boolean(False)
        )

    def _of_enum_members(
        self, own: Class, receiver: Value, name: str, use: Callable[[Known | Value], Value]
    ) -> Path | None:
        """A case for each member that has the attribute."""

        def path(member: Any) -> Value:
            found = inspect.getattr_static(member, name)
            if (
                isinstance(found, property | DynamicClassAttribute)
                and found.fget
                and not is_foreign(found.fget)
            ):
                return use(self.known(found.fget, [self.constant(member)]))
            return use(Known(getattr(member, name)))

        paths: dict[int, Path] = {
            number: partial(path, member)
            for number, member in self.work.symbols.enum_members(own.key).items()
            if not name.startswith("__")
            and inspect.getattr_static(member, name, MISSING) is not MISSING
        }
        refuse = partial(self.emit.fault, self._atom_refusal(name))
        return partial(self.emit.cases, receiver.payload, paths, refuse) if paths else None

    def _replaced(self, own: Class, given: list[Value], names: tuple[str, ...]) -> Value:
        if len(given) != 1 + len(names) or not set(names) <= set(own.fields):
            raise UnsupportedError("there is no such field")
        emit, record, changes = self.emit, given[0], dict(zip(names, given[1:], strict=True))
        fields = [
            changes.get(name) or emit.load(emit.cell(record.payload, place))
            for place, name in enumerate(own.fields)
        ]
        return emit.cells(fields, own.key)

    def call_value(
        self, callee: Value, arguments: Sequence[Value], names: tuple[str, ...]
    ) -> Value:
        def body(emit: Emitter) -> Value:
            inner, (function, *given) = Dispatch(self.work, emit), emit.parameters

            def call(target: Any) -> Value:
                if isinstance(target, Routine):
                    return inner.routine(target, function.payload, given, names)
                if isinstance(target, Bound):
                    receiver = emit.load(emit.cell(function.payload))
                    return inner.known(target.function, [receiver, *given], names)
                return inner.known(target, given, names)

            targets = list(self.work.symbols.functions.items())
            paths: dict[int, Path] = {key: partial(call, target) for target, key in targets}
            return emit.cases(function.tag, paths, lambda: emit.fault("this is not a function"))

        name = self.work.dispatcher(("call", len(arguments), names), 1 + len(arguments), body)
        return self.emit.call(name, [callee, *arguments])

    def resume(self, generator: Value) -> Value:
        def body(emit: Emitter) -> Value:
            tag, frame = emit.parameters[0]
            generators = self.work.generators.items()
            paths: dict[int, Path] = {
                key: partial(emit.call, name, [], frame) for key, name in generators
            }
            return emit.cases(tag, paths, lambda: emit.fault(_refusal("__iter__")))

        return self.emit.call(self.work.dispatcher("resume", 1, body), [generator])


def _operation(name: str) -> str:
    return _OPERATIONS.get(name) or (
        f"this operation ({name.strip('_')})" if name.startswith("__") else f"`.{name}`"
    )


def _refusal(name: str) -> str:
    if name.startswith("set "):
        return f"this changes the game's `{name[4:]}`; keep what changes in the state"
    return f"{_operation(name)} cannot be compiled for such a value; write it with loops over lists"
