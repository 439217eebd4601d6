"""Translating the bytecodes that make and call functions."""

import dataclasses
import inspect
import sys
from collections.abc import Sequence
from functools import partial
from types import FunctionType
from typing import Any

from matrixgames._compiler import values
from matrixgames._compiler.emitter import UnsupportedError, Value
from matrixgames._compiler.expressions import Expressions
from matrixgames._compiler.instructions import Instruction
from matrixgames._compiler.operands import NULL, Closure, Known, Method, Operand

_FUNCTION_PARTS = _CLOSURE, _ANNOTATOR, _ANNOTATIONS, _KEYWORD_DEFAULTS, _DEFAULTS = 8, 16, 4, 2, 1
"""The flags of MAKE_FUNCTION, from the top of the stack down."""
_MOST_STARRED = 12


class Translator(Expressions):
    _names: tuple[str, ...] = ()

    def MAKE_FUNCTION(self, step: Instruction) -> None:
        code = self.stack.pop().thing  # type: ignore[union-attr]
        parts = {flag: self.stack.pop() for flag in _FUNCTION_PARTS if step.number & flag}
        if _KEYWORD_DEFAULTS in parts:
            raise UnsupportedError("give an inner function's defaults before the *")
        held: list[list[Value]] = []
        for flag in (_CLOSURE, _DEFAULTS):
            cells = self.calls.value(parts.get(flag, Value(values.TUPLE, 0)))
            held.append(self._items(cells, int(self.emit.length(cells))))
        routine = self.work.nested_routine(self.routine, code, len(held[1]))
        self._push(Closure(routine, self.emit.cells(held[0] + held[1]).payload))

    def KW_NAMES(self, step: Instruction) -> None:
        self._names = step.meaning

    def CALL_KW(self, step: Instruction) -> None:
        self._names = self.stack.pop().thing  # type: ignore[union-attr]
        self.CALL(step)

    def CALL(self, step: Instruction) -> None:
        self._disregard_order()
        names, self._names = self._names, ()
        callee, *arguments = (
            each for each in self.pop_operands(step.number + 2) if each is not NULL
        )
        self._push(self._call(callee, arguments, names))

    def CALL_FUNCTION_EX(self, step: Instruction) -> None:
        """`f(*items)`, with a case for each length."""
        if (step.number & 1 or sys.version_info >= (3, 14)) and self.stack.pop() is not NULL:
            raise UnsupportedError("* beside named arguments cannot be compiled; list them all")
        cells = self._library(tuple, self.pop())
        callee = next(each for each in self.pop_operands(2) if each is not NULL)
        function = self.calls.substitute(callee.thing, 0) if isinstance(callee, Known) else None
        code = function.__code__ if isinstance(function, FunctionType) else None
        if code and code.co_flags & inspect.CO_VARARGS and not code.co_argcount:
            named = [self.calls.constant(each) for each in (function.__kwdefaults__ or {}).values()]  # type: ignore[union-attr]
            self._push(self.emit.call(self.work.routine(function).name, [*named, cells]))  # type: ignore[arg-type]
            return

        def with_length(count: int) -> Value:
            return self.calls.value(self._call(callee, self._items(cells, count), ()))

        paths: Any = {count: partial(with_length, count) for count in range(_MOST_STARRED + 1)}
        too_many = partial(self.emit.fault, f"* passes at most {_MOST_STARRED} arguments")
        self._push(self.emit.cases(self.emit.length(cells), paths, too_many))

    def _call(
        self, callee: Operand, operands: Sequence[Operand], names: tuple[str, ...]
    ) -> Operand:
        thing = callee.thing if isinstance(callee, Known) else None
        last = operands[-1].thing if operands and isinstance(operands[-1], Known) else None
        if thing is super:
            return self._super(operands)
        if thing is isinstance:
            return self.calls.is_instance(self.calls.value(operands[0]), last)
        if isinstance(thing, type) and issubclass(thing, BaseException):
            raise UnsupportedError(
                last if isinstance(last, str) else f"this raises {thing.__name__}"
            )
        arguments = [self.calls.value(operand) for operand in operands]
        if thing is dataclasses.replace:
            return self.calls.send("__replace__", *arguments, names=names)
        if isinstance(callee, Known):
            return self.calls.known(thing, arguments, names)
        if isinstance(callee, Closure):
            return self.calls.routine(callee.routine, callee.address, arguments, names)
        if isinstance(callee, Method):
            given = [callee.receiver, *arguments]
            return self.calls.send(callee.name, *given, names=names, after=callee.after)
        return self.calls.call_value(self.calls.value(callee), arguments, names)
