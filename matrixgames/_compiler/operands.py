"""What the translator's stack holds beside values, and the functions that it has yet to write."""

import inspect
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from types import CellType, CodeType, FunctionType
from typing import Any, TypeAlias

from matrixgames._compiler.emitter import Emitter, Value, Word
from matrixgames._compiler.symbols import Symbols


@dataclass(frozen=True, eq=False)
class Routine:
    """A function's code, to be compiled once."""

    name: str
    code: CodeType
    namespace: dict[str, Any]
    constant_cells: dict[str, CellType]
    """The free variables that were set before compiling. The others come in its closure."""
    signature: inspect.Signature


@dataclass(frozen=True, eq=False)
class Known:
    """A constant. It gets a machine form only if it is used as a value."""

    thing: Any


@dataclass(frozen=True, eq=False)
class Closure:
    """A function made at run time. `address` points to its free variables, then its defaults."""

    routine: Routine
    address: Word


@dataclass(frozen=True)
class ClosureDefault:
    place: int


@dataclass(frozen=True, eq=False)
class Super:
    after: type
    receiver: Value


@dataclass(frozen=True, eq=False)
class Method:
    name: str
    receiver: Value
    after: type | None = None


@dataclass(frozen=True, eq=False)
class Slice:
    bounds: Sequence[Value]


@dataclass(frozen=True, eq=False)
class Cursor:
    """A loop's iterator, which lives in this cell."""

    cell: str


Operand: TypeAlias = Value | Known | Closure | Super | Method | Slice | Cursor
NULL = Known(object())
"""What the interpreter pushes beside a function that is not a method."""


@dataclass
class Worklist:
    """All that the code written so far refers to."""

    symbols: Symbols = field(default_factory=Symbols)
    routines: dict[Hashable, Routine] = field(default_factory=dict)
    generators: dict[int, str] = field(default_factory=dict)
    """The function that resumes each kind of generator, by its key."""
    dispatchers: dict[Hashable, tuple[str, int, Callable[[Emitter], Value]]] = field(
        default_factory=dict
    )
    """Functions that depend on all the classes, and so are written last: name, arity and body."""
    constants: dict[Hashable, tuple[int, Any]] = field(default_factory=dict)
    """By their identity: the place in the context's table, and the constant."""
    enum_tables: dict[type, tuple[Any, ...]] = field(default_factory=dict)
    reads: list[tuple[Callable[[], Any], Any]] = field(default_factory=list)
    """How to read each global that the code relies on, and what it was."""

    def read(self, fetch: Callable[[], Any]) -> Known:
        self.reads.append((fetch, fetch()))
        return Known(self.reads[-1][1])

    def routine(self, function: FunctionType) -> Routine:
        if function not in self.routines:
            code = function.__code__
            cells = dict(zip(code.co_freevars, function.__closure__ or (), strict=True))
            self._add(function, function, cells)
            self.read(lambda: function.__code__)
        return self.routines[function]

    def nested_routine(self, parent: Routine, code: CodeType, default_count: int) -> Routine:
        if (key := (parent, id(code))) not in self.routines:
            free = code.co_freevars
            defaults = tuple(ClosureDefault(len(free) + n) for n in range(default_count))
            model = FunctionType(
                code, parent.namespace, None, defaults, tuple(CellType() for _ in free)
            )
            self._add(key, model, {n: c for n, c in parent.constant_cells.items() if n in free})
        return self.routines[key]

    def _add(self, key: Hashable, function: FunctionType, cells: dict[str, CellType]) -> None:
        signature = inspect.signature(function, follow_wrapped=False)
        name = (
            f"f{len(self.routines)}.{''.join(filter(str.isascii, function.__name__.strip('<>')))}"
        )
        self.routines[key] = Routine(
            name, function.__code__, function.__globals__, cells, signature
        )

    def dispatcher(self, key: Hashable, count: int, body: Callable[[Emitter], Value]) -> str:
        return self.dispatchers.setdefault(key, (f"d{len(self.dispatchers)}", count, body))[0]
