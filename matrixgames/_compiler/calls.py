"""Calls: binding arguments, and making objects. `dispatch` finds what a dynamic call means."""

import enum
import functools
import inspect
from collections.abc import Hashable, Sequence
from types import FunctionType, MethodType
from typing import Any

import numpy as np

from matrixgames._compiler import values
from matrixgames._compiler.classes import (
    MISSING,
    Class,
    is_foreign,
    is_library,
    is_named_tuple,
    is_record,
    stored_names,
)
from matrixgames._compiler.emitter import NEEDS_SPELLING, NUMPY, Emitter, UnsupportedError, Value
from matrixgames._compiler.library import sequences, texts
from matrixgames._compiler.library.registry import FUNCTIONS, TAKE_NAMES
from matrixgames._compiler.operands import (
    Closure,
    ClosureDefault,
    Known,
    Operand,
    Routine,
    Slice,
    Worklist,
)
from matrixgames._compiler.primitives import Primitive
from matrixgames._compiler.symbols import odd_member

_CACHED: Any = type(functools.cache(len))
_ADVICE = {
    "random": "rules hold no randomness: list each outcome with its probability",
    "print": "rules cannot print: remove it",
    **dict.fromkeys(["repr", "format"], "use str(), or an f-string without a format"),
    "numpy": "use lists and loops, or compute the table once in __init__",
    "copy": "copy with list(...), or with a comprehension",
}
_USUAL_ADVICE = "write it out in plain Python, or compute it once in __init__"


def unwrapped(function: Any) -> Any:
    """Machine code needs no cache."""
    return function.__wrapped__ if isinstance(function, _CACHED) else function


class Calls:
    def __init__(self, work: Worklist, emit: Emitter) -> None:
        self.work, self.emit = work, emit

    def value(self, operand: Operand) -> Value:
        if isinstance(operand, Value):
            return operand
        if isinstance(operand, Known):
            return self.constant(operand.thing)
        if isinstance(operand, Closure):
            return Value(self.work.symbols.function_key(operand.routine), operand.address)
        if isinstance(operand, Slice):
            raise UnsupportedError("a slice along several axes cannot be compiled; use a loop")
        raise UnsupportedError("this cannot be compiled as a value; call it where it stands")

    def constant(self, thing: Any) -> Value:
        emit, constants = self.emit, self.work.constants
        if (cell := self.work.symbols.immediate(thing)) is not None:
            if cell[0] == values.OPAQUE:
                raise UnsupportedError(f"the number {thing} does not fit in 64 bits")
            return Value(*cell)
        # A method is bound anew each time that it is read.
        key = (id(thing.__self__), thing.__func__) if isinstance(thing, MethodType) else id(thing)
        place, _ = constants.setdefault(key, (len(constants), thing))
        loaded = emit.load(emit.cell(emit.read_context(values.CONSTANTS), place))
        if type(thing) in (tuple, str):
            own = self.work.symbols.classes.of(type(thing))
            return Value(own.key | (len(thing) << values.LENGTH_SHIFT), loaded.payload)
        if isinstance(thing, enum.Enum):
            raise UnsupportedError(odd_member(thing))
        return self.usable(loaded, f"a {type(thing).__name__}")

    def usable(self, value: Value, name: str) -> Value:
        self.emit.require(
            self.emit.test("ne", value.tag, values.OPAQUE),
            f"{name} has no machine form; use numbers within 64 bits, tuples, lists, dicts, sets, "
            "your own classes, or arrays whose dtype is int64 or float64",
        )
        return value

    def known(self, callee: Any, arguments: Sequence[Value], names: tuple[str, ...] = ()) -> Value:
        """The last of the arguments go by `names`."""
        if callee is np.int64 or callee is np.float64:
            self.work.symbols.lookalikes.add(NUMPY)
        callee = self.substitute(callee, 0 if names else len(arguments))
        is_for_text = getattr(callee, "__module__", None) == texts.__name__
        if is_for_text and not self.work.symbols.spells_text:
            raise UnsupportedError(NEEDS_SPELLING)
        if isinstance(callee, Primitive):
            return callee.write(self.emit, *arguments)
        if isinstance(callee, enum.EnumType) and len(arguments) == 1:
            members: list[Any] = list(callee)
            pairs = self.work.enum_tables.setdefault(callee, tuple((m.value, m) for m in members))
            return self.known(sequences.member_with, [self.constant(pairs), *arguments])
        if isinstance(callee, MethodType):
            return self.known(callee.__func__, [self.constant(callee.__self__), *arguments], names)
        if isinstance(callee, FunctionType) and not is_foreign(callee):
            return self.routine(self.work.routine(callee), 0, arguments, names)
        if (
            isinstance(callee, type)
            and not is_foreign(callee)
            and not issubclass(callee, enum.Enum)
        ):
            return self._construct(self.work.symbols.classes.of(callee), callee, arguments, names)
        name = getattr(callee, "__name__", type(callee).__name__)
        owner = type(getattr(callee, "__self__", None)).__module__
        home = {name, owner, *str(getattr(callee, "__module__", "")).split(".")}
        advice = next((_ADVICE[word] for word in _ADVICE if word in home), _USUAL_ADVICE)
        raise UnsupportedError(f"`{name}` cannot be compiled; {advice}")

    @staticmethod
    def substitute(callee: Any, count: int) -> Any:
        callee = unwrapped(callee)
        if not isinstance(callee, Hashable) or isinstance(callee, MethodType):
            return callee
        return FUNCTIONS.get((callee, count)) or FUNCTIONS.get(callee, callee)

    def routine(
        self, routine: Routine, closure: Any, arguments: Sequence[Value], names: tuple[str, ...]
    ) -> Value:
        name = routine.code.co_name.strip("_")
        if names and not _may_name(routine, names):
            raise UnsupportedError(f"`{name}` is compiled without these names; leave them out")
        bound = _bind(name, routine.signature, arguments, names)
        listed, rest = [], []
        for parameter in routine.signature.parameters.values():
            given = bound[parameter.name]
            if parameter.kind is parameter.VAR_KEYWORD:
                raise UnsupportedError("** cannot be compiled; name the arguments")
            if parameter.kind is parameter.VAR_POSITIONAL:
                rest = [self.emit.cells(given)]
            elif isinstance(given, ClosureDefault):
                listed.append(self.emit.load(self.emit.cell(closure, given.place)))
            else:
                listed.append(given if isinstance(given, Value) else self.constant(given))
        return self.emit.call(routine.name, listed + rest, closure)

    def _construct(
        self, own: Class, kind: type, arguments: Sequence[Value], names: tuple[str, ...]
    ) -> Value:
        if issubclass(kind, sequences.Record):
            (cells,) = arguments
            return Value(self.emit.with_length(own.key, self.emit.length(cells)), cells.payload)
        if isinstance(own.member("__new__"), staticmethod) and not _has_plain_new(kind):
            raise UnsupportedError(f"{kind.__name__}.__new__ cannot be compiled; use a function")
        if is_named_tuple(kind) or is_record(kind):
            bound = _bind(kind.__name__, inspect.signature(kind), arguments, names)
            fields = [bound[name] for name in own.fields]
            items = [each if isinstance(each, Value) else self.constant(each) for each in fields]
            return self.emit.cells(items, own.key)
        if issubclass(kind, tuple) or getattr(
            getattr(kind, "__dataclass_params__", None), "frozen", False
        ):
            raise UnsupportedError(
                f"making a {kind.__name__} cannot be compiled; use a plain named tuple, or a "
                "frozen dataclass without __post_init__"
            )
        if own.member("__setattr__") is not MISSING:
            raise UnsupportedError(f"{kind.__name__}.__setattr__ cannot be compiled; use a method")
        if not is_library(kind):
            own.fields += [name for name in stored_names(own) if name not in own.fields]

        def blank(emit: Emitter) -> Value:
            return emit.cells([Value(values.OPAQUE, 0)] * max(len(own.fields), 1))

        address = self.emit.call(self.work.dispatcher(("blank", own.key), 0, blank), []).payload
        made = Value(own.key, address)
        if (initialise := own.member("__init__")) is not MISSING:
            self.known(initialise, [made, *arguments], names)
        return made

    def is_instance(self, value: Value, kinds: Any) -> Value:
        listed = kinds if isinstance(kinds, tuple) else getattr(kinds, "__args__", (kinds,))
        if not all(isinstance(kind, type) and not _loses_its_class(kind) for kind in listed):
            raise UnsupportedError(
                "isinstance is not compiled for enums, or your own classes of numbers; use =="
            )
        if self.emit.place:
            is_unknown = self.emit.is_among(value, values.FUNCTION, values.OPAQUE)
            self.emit.require(
                self.emit.negation(is_unknown), "isinstance cannot be compiled for such a value"
            )
        if bool in listed and not issubclass(int, listed):  # see `Operators.identity`
            is_bit = self.emit.both(
                self.emit.test("eq", value.tag, values.INT), self.emit.test("ule", value.payload, 1)
            )
            self.emit.require(
                self.emit.negation(is_bit), "compiled rules do not tell 0 and 1 from bools"
            )
        if any(issubclass(kind, int | np.generic) for kind in listed):
            is_number = self.emit.is_among(value, values.INT, values.BOOL, values.FLOAT)
            self.emit.refuse_beside(NUMPY, is_number, "isinstance differs for NumPy's numbers")

        def body(emit: Emitter) -> Value:
            given, found = emit.parameters[0], Value(values.BOOL, 1)
            paths = {
                own.key: lambda: found
                for own in self.work.symbols.classes.by_key.values()
                if issubclass(own.python, listed)
            }
            atoms: Any = {
                number: functools.partial(emit.boolean, isinstance(atom, listed))
                for atom, number in self.work.symbols.atoms.items()
                if type(atom) is not str
            }
            as_text = functools.partial(emit.boolean, issubclass(str, listed))
            paths[values.ATOM] = lambda: emit.cases(given.payload, atoms, as_text)
            return emit.cases(emit.class_key(given), paths, lambda: Value(values.BOOL, 0))

        name = self.work.dispatcher(("isinstance", listed), 1, body)
        return Value(values.BOOL, self.emit.call(name, [value]).payload)


def _loses_its_class(kind: type) -> bool:
    return issubclass(kind, enum.Enum) or (issubclass(kind, int | float) and not is_foreign(kind))


def _may_name(routine: Routine, names: tuple[str, ...]) -> bool:
    """Python's own functions take most arguments by position alone."""
    code = routine.code
    is_ours = str(routine.namespace.get("__package__")) == sequences.__package__
    return (
        not is_ours or code in TAKE_NAMES or not {*names} & {*code.co_varnames[: code.co_argcount]}
    )


def _has_plain_new(kind: type) -> bool:
    return "_fields" in next(vars(base) for base in kind.__mro__ if "__new__" in vars(base))


def _bind(
    name: str, signature: inspect.Signature, arguments: Sequence[Value], names: tuple[str, ...]
) -> dict[str, Any]:
    split = len(arguments) - len(names)
    try:
        bound = signature.bind(
            *arguments[:split], **dict(zip(names, arguments[split:], strict=True))
        )
    except TypeError as error:
        raise UnsupportedError(
            f"`{name}` cannot be compiled with these arguments: {error}"
        ) from None
    bound.apply_defaults()
    return bound.arguments
