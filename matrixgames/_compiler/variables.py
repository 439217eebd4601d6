"""Translating the bytecodes that read and set variables."""

import builtins
import sys

from matrixgames._compiler.emitter import UNSET, UnsupportedError, Value
from matrixgames._compiler.flow import ADVICE, Flow
from matrixgames._compiler.instructions import Instruction
from matrixgames._compiler.operands import NULL, Operand


class Variables(Flow):
    def LOAD_GLOBAL(self, step: Instruction) -> None:
        name, namespace = step.meaning, self.routine.namespace
        if name not in namespace and not hasattr(builtins, name):
            raise UnsupportedError(f"`{name}` is not defined")
        known = self.work.read(lambda: namespace.get(name, getattr(builtins, name, None)))
        called: list[Operand] = [NULL, known] if sys.version_info < (3, 13) else [known, NULL]
        self.stack += called if step.number & 1 else [known]

    def LOAD_FAST(self, step: Instruction) -> None:
        self.stack.append(self.emit.load(self._variables[step.number]))

    def STORE_FAST(self, step: Instruction) -> None:
        self.emit.store(self._variables[step.number], self.pop())

    def MAKE_CELL(self, step: Instruction) -> None:
        cell = self._variables[step.number]
        self.emit.store(cell, self.emit.cells([self.emit.load(cell)]))

    def COPY_FREE_VARS(self, _: Instruction) -> None:
        emit = self.emit
        closure = emit.load(emit.cell("%closure")).payload if self.is_generator else "%closure"
        for place, name in enumerate(self.routine.code.co_freevars):
            is_constant = name in self.routine.constant_cells
            cell = UNSET if is_constant else emit.load(emit.cell(closure, place))
            emit.store(self._variables[self._first_free + place], cell)

    def _shared_cell(self, slot: int) -> str:
        return self.emit.cell(self.emit.load(self._variables[slot]).payload)

    def _is_constant(self, step: Instruction) -> bool:
        return step.number >= self._first_free and step.meaning in self.routine.constant_cells

    def LOAD_DEREF(self, step: Instruction) -> None:
        if not self._is_constant(step):
            self.stack.append(self.emit.load(self._shared_cell(step.number)))
            return
        try:
            self.stack.append(
                self.work.read(lambda: self.routine.constant_cells[step.meaning].cell_contents)
            )
        except ValueError:
            raise UnsupportedError(f"`{step.meaning}` is not set") from None

    def STORE_DEREF(self, step: Instruction) -> None:
        if self._is_constant(step):
            raise UnsupportedError(ADVICE["STORE_GLOBAL"])
        self.emit.store(self._shared_cell(step.number), self.pop())

    def receiver(self) -> Value:
        """The first argument, for `super()`."""
        is_shared = self.routine.code.co_varnames[0] in self.routine.code.co_cellvars
        return self.emit.load(self._shared_cell(0) if is_shared else self._variables[0])
