"""Translating a function's control flow. `variables` and its heirs add the other bytecodes."""

import inspect
import sys
from collections.abc import Callable
from itertools import islice

from matrixgames._compiler import values
from matrixgames._compiler.dispatch import Dispatch
from matrixgames._compiler.emitter import UNSET, Emitter, Flag, Place, UnsupportedError, Value
from matrixgames._compiler.instructions import Instruction, instructions
from matrixgames._compiler.library.iteration import in_any_order
from matrixgames._compiler.operands import NULL, Closure, Cursor, Known, Operand, Routine, Worklist
from matrixgames._compiler.operators import Operators

_DEEPEST_CALL = 3000
_NONE = Value(values.ATOM, values.NONE)
_BLIND_TO_ORDER = (any, all, sum, min, max, sorted, set, frozenset)
_TOO_MANY_CALLS = "there are too many calls, as machine code has no cache; fill a table in __init__"
ADVICE = {
    "FORMAT_WITH_SPEC": "an f-string is compiled without formats and `!r`; use str() and +",
    "STORE_GLOBAL": "compiled rules change no global; keep what changes in the state",
    "IMPORT_NAME": "an import cannot be compiled; move it to the top of the file",
    "PUSH_EXC_INFO": "`try` and `with` cannot be compiled; test the condition with `if`",
    "DICT_MERGE": "** cannot be compiled; name the arguments",
    "MATCH_CLASS": "a class pattern cannot be compiled; use `if`",
    "RAISE_VARARGS": "this raises an error",
}


class Flow:
    """The stack exists only while translating. A method `NAME` translates each bytecode `NAME`.

    Variables are cells: LLVM's own in a function, and in a generator those of its frame, whose
    first cell holds where to resume and the closure.
    """

    def __init__(self, work: Worklist, emit: Emitter, routine: Routine) -> None:
        self.work, self.emit, self.routine = work, emit, routine
        self.calls = Dispatch(work, emit)
        self.operators = Operators(emit, self.calls.send)
        self.stack: list[Operand] = []
        code = routine.code
        self.is_generator = bool(code.co_flags & inspect.CO_GENERATOR)
        is_ours = str(routine.namespace.get("__name__")).startswith("matrixgames._")
        self._is_users = not (is_ours or code.co_qualname.startswith("__create_fn__"))
        self._steps = instructions(code)
        self._targets = {step.meaning for step in self._steps if step.is_jump}
        self._arrivals: dict[int, list[tuple[str, list[Operand]]]] = {}
        self._started: dict[int, tuple[str, list[Operand]]] = {}
        self._resumptions: dict[int, str] = {}
        self._is_over, self._place = False, 0
        self.cell_count = 1
        self._first_free = len({*code.co_varnames, *code.co_cellvars})
        self._variables = [
            self._new_cell() for _ in range(self._first_free + len(code.co_freevars))
        ]

    def _new_cell(self) -> str:
        self.cell_count += 1
        if self.is_generator:
            return self.emit.cell("%closure", self.cell_count - 1, in_prologue=True)
        return self.emit.compute("alloca {i64, i64}", in_prologue=True)

    def translate(self) -> None:
        emit, entry, body = self.emit, self.emit.new_label(), self.emit.new_label()
        self._locate(self._steps[0])
        if self._is_users:
            emit.require(emit.test("ule", "%depth", _DEEPEST_CALL), "the recursion is too deep")
            self._count_step(_TOO_MANY_CALLS)
        emit.jump(entry if self.is_generator else body)
        emit.begin(body)
        count = len(self.routine.signature.parameters)
        for place, cell in enumerate(self._variables[: self._first_free]):
            if place >= count or not self.is_generator:
                emit.store(cell, emit.parameters[place] if place < count else UNSET)
        handlers = [step for step in self._steps if step.name == "PUSH_EXC_INFO"]
        self._run_block([*handlers[-1:], *self._steps] if handlers else self._steps, 0)
        while self._arrivals:
            self._start_block(start := min(self._arrivals))
            self._run_block(self._steps, start)
        if self.is_generator:
            finished = emit.new_label()
            emit.begin(entry)
            emit.switch(
                emit.load(emit.cell("%closure")).tag, {0: body} | self._resumptions, finished
            )
            emit.begin(finished)
            emit.finish(Value(values.EXHAUSTED, 0))

    def _count_step(self, reason: str) -> None:
        """Calls and rounds of loops are rationed, so that Ctrl-C is always heard."""
        emit = self.emit
        left = emit.word("sub", emit.read_context(values.LOOPS_LEFT), 1)
        emit.do(f"store i64 {left}, ptr {emit.context(values.LOOPS_LEFT)}")
        emit.require(emit.test("sgt", left, 0), reason)

    def _locate(self, step: Instruction) -> None:
        code = self.routine.code
        name = code.co_qualname.split(".<locals>.<")[0].rpartition("<locals>.")[2]
        self.emit.place = Place(name, code.co_filename, step.line) if self._is_users else None

    def _run_block(self, steps: list[Instruction], start: int) -> None:
        self._is_over = False
        for place in range(start, len(steps)):
            self._place, step = place, steps[place]
            self._locate(step)
            try:
                if place != start and place in self._targets:
                    self._go_to(place)
                    return
                if not hasattr(self, step.name):
                    unknown = (
                        f"this construct ({step.name}) cannot be compiled; write it more plainly"
                    )
                    raise UnsupportedError(ADVICE.get(step.name, unknown))
                getattr(self, step.name)(step)
            except UnsupportedError as error:
                self.emit.fault(str(error))
                return
            if self._is_over:
                return

    def _go_to(self, place: int) -> None:
        emit = self.emit
        if place not in self._started:
            self._arrivals.setdefault(place, []).append((label := emit.new_label(), self.stack[:]))
        else:
            label, stack = self._started[place]
            if any(a is not b for a, b in zip(stack, self.stack, strict=True)):
                raise UnsupportedError("this loop cannot be compiled; write it more plainly")
            if self._is_users:
                self._count_step("this loop does not end within 67 million rounds")
        emit.jump(label)

    def _start_block(self, place: int) -> None:
        """Join the stacks of the jumps to here. Where they differ, they become values."""
        emit, arrivals, meeting = self.emit, self._arrivals.pop(place), self.emit.new_label()
        self.stack = arrivals[0][1][:]
        differing = [
            n
            for n, own in enumerate(self.stack)
            if any(other[n] is not own for _, other in arrivals)
        ]
        brought = []
        for label, stack in arrivals:
            emit.begin(label)
            own = [self._value_or_fault(stack[n]) for n in differing]
            brought.append((emit.label, own))
            emit.jump(meeting)
        emit.begin(meeting)
        for column, n in enumerate(differing):
            self.stack[n] = emit.merge([(label, own[column]) for label, own in brought])
        if self._steps[place].name == "FOR_ITER" and not isinstance(self.stack[-1], Cursor):
            self._push_cursor(self._value_or_fault(self.stack.pop()))
        self._started[place] = (label := emit.new_label()), self.stack[:]
        emit.jump(label)
        emit.begin(label)

    def _value_or_fault(self, operand: Operand) -> Value:
        try:
            return self.calls.value(operand)
        except UnsupportedError as error:
            return self.emit.fault(str(error))

    def _push_cursor(self, iterable: Value) -> None:
        self.stack.append(cursor := Cursor(self._new_cell()))
        self.emit.store(cursor.cell, iterable)

    def pop(self) -> Value:
        return self.calls.value(self.stack.pop())

    def pop_operands(self, count: int) -> list[Operand]:
        return [self.stack.pop() for _ in range(count)][::-1]

    def pop_values(self, count: int) -> list[Value]:
        return [self.calls.value(operand) for operand in self.pop_operands(count)]

    def _fork(self, target: int, stack: list[Operand], write: Callable[[str], object]) -> None:
        """`write(label)` goes on, or jumps to the label, which leads to `target` with `stack`."""
        emit, label, onward = self.emit, self.emit.new_label(), self.emit.new_label()
        write(label)
        emit.jump(onward)
        emit.begin(label)
        own, self.stack = self.stack, stack
        self._go_to(target)
        self.stack = own
        emit.begin(onward)

    def _jump_if(self, flag: Flag, step: Instruction, kept: list[Operand] | None = None) -> None:
        def branch(label: str) -> None:
            self.emit.branch(flag, label, onward := self.emit.new_label())
            self.emit.begin(onward)

        if flag is True:
            self.stack += kept or []
            self.JUMP(step)
        elif flag:
            self._fork(step.meaning, self.stack + (kept or []), branch)

    def JUMP(self, step: Instruction) -> None:
        self._go_to(step.meaning)
        self._is_over = True

    def POP_JUMP_IF_TRUE(self, step: Instruction) -> None:
        self._jump_if(self.operators.truth(self.pop()), step)

    def POP_JUMP_IF_FALSE(self, step: Instruction) -> None:
        self._jump_if(self.emit.negation(self.operators.truth(self.pop())), step)

    def POP_JUMP_IF_NONE(self, step: Instruction) -> None:
        self._jump_if(self.operators.identity(self.pop(), _NONE), step)

    def POP_JUMP_IF_NOT_NONE(self, step: Instruction) -> None:
        self._jump_if(self.emit.negation(self.operators.identity(self.pop(), _NONE)), step)

    def JUMP_IF_TRUE_OR_POP(self, step: Instruction) -> None:
        self._jump_if(self.operators.truth(value := self.pop()), step, [value])

    def JUMP_IF_FALSE_OR_POP(self, step: Instruction) -> None:
        self._jump_if(self.emit.negation(self.operators.truth(value := self.pop())), step, [value])

    def GET_ITER(self, _: Instruction) -> None:
        self._disregard_order()
        self.stack.append(self.operators.iterable(self.pop()))

    def _disregard_order(self) -> None:
        """In `any(... for member in members)` and the like, a set's order does not matter."""
        ahead = (step for step in self._steps[self._place :] if step.name != "GET_ITER")
        if [step[:2] for step in islice(ahead, 2)] != [("CALL", 0), ("CALL", 1)]:
            return
        match [operand for operand in self.stack if operand is not NULL][-3:]:
            case [Known(user), Closure(routine), _] if routine.code.co_name == "<genexpr>":
                assigns = any(
                    step.name == "STORE_DEREF" and step.meaning in routine.code.co_freevars
                    for step in instructions(routine.code)
                )
                if self._is_users and not assigns and any(user is each for each in _BLIND_TO_ORDER):
                    self.stack.append(self.calls.known(in_any_order, [self.pop()]))

    def GET_YIELD_FROM_ITER(self, _: Instruction) -> None:
        self._push_cursor(self.operators.iterable(self.pop()))

    def FOR_ITER(self, step: Instruction) -> None:
        if not isinstance(self.stack[-1], Cursor):  # a loop whose body never comes round
            self._push_cursor(self.pop())
        is_popped = sys.version_info < (3, 12)
        self._advance(step, self.stack[:-1] if is_popped else [*self.stack, Known(None)])

    def SEND(self, step: Instruction) -> None:
        """Of `yield from`, which here is a loop."""
        self._sent = self.stack.pop()
        is_popped = sys.version_info < (3, 12)
        self._advance(step, [*(self.stack[:-1] if is_popped else self.stack), Known(None)])

    def _advance(self, step: Instruction, stack_when_exhausted: list[Operand]) -> None:
        cursor = self.stack[-1]
        assert isinstance(cursor, Cursor)

        def advance(exhausted: str) -> None:
            self.stack.append(self.operators.advance(cursor.cell, exhausted, self.calls.resume))

        self._fork(step.meaning, stack_when_exhausted, advance)

    def RETURN_GENERATOR(self, _: Instruction) -> None:
        self.stack.append(Known(None))

    def YIELD_VALUE(self, _: Instruction) -> None:
        value, point = self.pop(), len(self._resumptions) + 1
        if not all(isinstance(operand, Cursor | Known) for operand in self.stack):
            raise UnsupportedError("`yield` is compiled only as a statement of its own")
        self._suspend(point, value)
        self._resumptions[point] = self.emit.new_label()
        self.emit.begin(self._resumptions[point])
        self.stack.append(self._sent)

    _sent: Operand = Known(None)

    def _suspend(self, point: int, value: Value) -> None:
        self.emit.do(f"store i64 {point}, ptr {self.emit.cell('%closure')}")
        self.emit.finish(value)

    def RETURN_VALUE(self, _: Instruction) -> None:
        if self.is_generator:
            if not (isinstance(result := self.stack.pop(), Known) and result.thing is None):
                raise UnsupportedError("a compiled generator returns no value; yield it")
            self._suspend(-1, Value(values.EXHAUSTED, 0))
        else:
            self.emit.finish(self.pop())
        self._is_over = True
