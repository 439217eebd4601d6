"""Translating the bytecodes that compute. `functions` adds the last ones."""

from collections.abc import Sequence
from functools import partial
from types import ModuleType
from typing import Any

from matrixgames._compiler import values
from matrixgames._compiler.emitter import UnsupportedError, Value
from matrixgames._compiler.instructions import Instruction
from matrixgames._compiler.library import numbers, sequences, sets, texts
from matrixgames._compiler.operands import NULL, Known, Method, Operand, Slice, Super
from matrixgames._compiler.operators import NO_IDENTITY
from matrixgames._compiler.variables import Variables

_MOST_UNROLLED = 8


class Expressions(Variables):
    def _push(self, operand: Operand) -> None:
        self.stack.append(operand)

    def _library(self, function: Any, *arguments: Value) -> Value:
        return self.calls.known(function, arguments)

    def POP_TOP(self, _: Instruction) -> None:
        self.stack.pop()

    def PUSH_NULL(self, _: Instruction) -> None:
        self._push(NULL)

    def COPY(self, step: Instruction) -> None:
        self._push(self.stack[-step.number])

    def SWAP(self, step: Instruction) -> None:
        self.stack[-1], self.stack[-step.number] = self.stack[-step.number], self.stack[-1]

    def LOAD_CONST(self, step: Instruction) -> None:
        thing = step.meaning
        if isinstance(thing, slice):
            self._push(
                Slice([self.calls.constant(b) for b in (thing.start, thing.stop, thing.step)])
            )
        else:
            self._push(Known(thing))

    # Attributes.

    def _known_attribute(self, owner: Operand, name: str) -> Known | None:
        if not isinstance(owner, Known):
            return None
        thing = owner.thing
        if not isinstance(thing, ModuleType | type) and self.work.symbols.immediate(thing) is None:
            return None
        if not hasattr(thing, name):
            raise UnsupportedError(f"there is no attribute `{name}`")
        if isinstance(thing, int | float | range | str) and callable(getattr(thing, name)):
            return None
        return self.work.read(lambda: getattr(thing, name))

    def LOAD_ATTR(self, step: Instruction) -> None:
        owner, name = self.stack.pop(), step.meaning
        if isinstance(owner, Super):
            self._push(self.calls.attribute(name, owner.receiver, owner.after))
        else:
            known = self._known_attribute(owner, name)
            self._push(known or self.calls.attribute(name, self.calls.value(owner)))

    def LOAD_METHOD(self, step: Instruction) -> None:
        owner, name = self.stack.pop(), step.meaning
        if isinstance(owner, Super):
            self._push(Method(name, owner.receiver, owner.after))
        else:
            self._push(self._known_attribute(owner, name) or Method(name, self.calls.value(owner)))
        self._push(NULL)

    def LOAD_SUPER_ATTR(self, step: Instruction) -> None:
        _, *arguments = self.pop_operands(3)
        self._push(self._super(arguments))
        (self.LOAD_METHOD if step.number & 1 else self.LOAD_ATTR)(step)

    def _super(self, arguments: Sequence[Operand]) -> Super:
        if not arguments:
            return Super(self.routine.constant_cells["__class__"].cell_contents, self.receiver())
        if not isinstance(arguments[0], Known):
            raise UnsupportedError("write super() without arguments")
        return Super(arguments[0].thing, self.calls.value(arguments[1]))

    def STORE_ATTR(self, step: Instruction) -> None:
        self.calls.set_attribute(step.meaning, self.pop(), self.pop())

    # Operators.

    def BINARY_OP(self, step: Instruction) -> None:
        self._push(self.operators.binary(step.meaning, *self.pop_values(2)))

    def UNARY_NEGATIVE(self, _: Instruction) -> None:
        self._push(self.operators.unary("neg", self.pop()))

    def UNARY_POSITIVE(self, _: Instruction) -> None:
        self._push(self.operators.unary("pos", self.pop()))

    def UNARY_INVERT(self, _: Instruction) -> None:
        self._push(self.operators.unary("invert", self.pop()))

    def TO_BOOL(self, _: Instruction) -> None:
        self._push_flag(self.operators.truth(self.pop()))

    def UNARY_NOT(self, _: Instruction) -> None:
        self._push_flag(self.operators.truth(self.pop()), negated=True)

    def _push_flag(self, flag: Any, *, negated: object = False) -> None:
        self._push(self.emit.boolean(self.emit.negation(flag) if negated else flag))

    def COMPARE_OP(self, step: Instruction) -> None:
        self._push_flag(self.operators.compare(step.meaning, *self.pop_values(2)))

    def IS_OP(self, step: Instruction) -> None:
        one, other = self.pop_operands(2)
        if isinstance(one, Known) and isinstance(other, Known):
            self._push_flag(one.thing is other.thing, negated=step.number)
            return
        emit, left, right = self.emit, self.calls.value(one), self.calls.value(other)
        same = self.operators.identity(left, right)
        known = [each.thing for each in (one, other) if isinstance(each, Known)]
        if emit.place and all(type(thing) is str for thing in known):
            is_text = self.operators.truth(self._library(sequences.is_plain_text, left))
            emit.require(emit.negation(emit.both(same, is_text)), NO_IDENTITY)
        self._push_flag(same, negated=step.number)

    def _is_text_atom(self, operand: Operand) -> bool:
        """Indexing such a constant, or looking in it, needs no spelling."""
        is_text = isinstance(operand, Known) and type(operand.thing) is str
        return is_text and not self.work.symbols.spells_text

    def CONTAINS_OP(self, step: Instruction) -> None:
        emit, container, wanted = self.emit, self.stack.pop(), self.pop()
        items: Any = container.thing if isinstance(container, Known) else None
        if self._is_text_atom(container) and len(items) <= _MOST_UNROLLED:
            self._library(sequences.require_text, wanted)
            ends = range(len(items) + 1)
            container = Known(items := tuple({items[a:b]: None for a in ends for b in ends}))
        if type(items) in (tuple, frozenset) and len(items) <= _MOST_UNROLLED:
            if type(items) is frozenset:
                wanted = self._library(sets.as_member, wanted)
            absent: Any = True
            for item in items:
                absent = emit.both(
                    absent, self.operators.compare("!=", wanted, self.calls.constant(item))
                )
            self._push_flag(absent, negated=not step.number)
        else:
            found = self.calls.send("__contains__", self.calls.value(container), wanted)
            self._push_flag(self.operators.truth(found), negated=step.number)

    # Containers.

    def BUILD_SLICE(self, step: Instruction) -> None:
        self._push(Slice([*self.pop_values(step.number), self.calls.constant(None)][:3]))

    def BINARY_SUBSCR(self, _: Instruction) -> None:
        index, owner = self.stack.pop(), self.stack.pop()
        if isinstance(owner, Known) and self._is_text_atom(owner) and not isinstance(index, Slice):
            owner = Known(tuple(owner.thing))
        container = self.calls.value(owner)
        if isinstance(index, Slice):
            self._push(self.calls.send("sliced", container, *index.bounds))
        else:
            self._push(self.operators.item(container, self.calls.value(index)))

    def STORE_SUBSCR(self, _: Instruction) -> None:
        index, container, item = self.stack.pop(), self.pop(), self.pop()
        if isinstance(index, Slice):
            self.calls.send("set_slice", container, *index.bounds, item)
        else:
            self.calls.send("__setitem__", container, self.calls.value(index), item)

    def DELETE_SUBSCR(self, _: Instruction) -> None:
        self.calls.send("__delitem__", *self.pop_values(2))

    def BUILD_TUPLE(self, step: Instruction) -> None:
        items = self.pop_operands(step.number)
        if all(isinstance(item, Known) for item in items):
            self._push(Known(tuple(item.thing for item in items)))  # type: ignore[union-attr]
        else:
            self._push(self.emit.cells([self.calls.value(item) for item in items]))

    def BUILD_LIST(self, step: Instruction) -> None:
        cells = self.emit.cells(self.pop_values(step.number))
        header = self.emit.cells([cells, Value(values.INT, step.number)])
        self._push(Value(values.LIST, header.payload))

    def FORMAT_SIMPLE(self, _: Instruction) -> None:
        self._push(self._library(str, self.pop()))

    def BUILD_STRING(self, step: Instruction) -> None:
        self._push(self._library(texts.concatenated, self.emit.cells(self.pop_values(step.number))))

    def BUILD_SET(self, step: Instruction) -> None:
        self._push(self._library(set, self.emit.cells(self.pop_values(step.number))))

    def BUILD_MAP(self, step: Instruction) -> None:
        items = self.pop_values(2 * step.number)
        pairs = [self.emit.cells(items[n : n + 2]) for n in range(0, len(items), 2)]
        self._push(self._library(dict, self.emit.cells(pairs)))

    def BUILD_CONST_KEY_MAP(self, step: Instruction) -> None:
        keys, entries = self.pop(), self.emit.cells(self.pop_values(step.number))
        self._push(self._library(dict, self._library(zip, keys, entries)))

    def _add_to(self, step: Instruction, method: str, count: int = 1) -> None:
        items = self.pop_values(count)
        self.calls.send(method, self.calls.value(self.stack[-step.number]), *items)

    def LIST_APPEND(self, step: Instruction) -> None:
        self._add_to(step, "append")

    def LIST_EXTEND(self, step: Instruction) -> None:
        self._add_to(step, "extend")

    def SET_ADD(self, step: Instruction) -> None:
        self._add_to(step, "add")

    def SET_UPDATE(self, step: Instruction) -> None:
        self._add_to(step, "update")

    def DICT_UPDATE(self, step: Instruction) -> None:
        self._push(self.calls.send("items", self.pop()))
        self._add_to(step, "update")

    def MAP_ADD(self, step: Instruction) -> None:
        self._add_to(step, "__setitem__", 2)

    def LIST_TO_TUPLE(self, _: Instruction) -> None:
        self._push(self._cells(self.pop()))

    def _cells(self, items: Value) -> Value:
        is_tuple = self.emit.is_kind(items, values.TUPLE)
        return self.emit.either(
            is_tuple, lambda: items, partial(self._library, sequences.cells_of, items)
        )

    def _items(self, cells: Value, count: int) -> list[Value]:
        return [self.emit.load(self.emit.cell(cells.payload, place)) for place in range(count)]

    def UNPACK_SEQUENCE(self, step: Instruction) -> None:
        cells = self._cells(self.pop())
        fits = self.emit.test("eq", self.emit.length(cells), step.number)
        self.emit.require(fits, "there are too many or too few values to unpack")
        self.stack += reversed(self._items(cells, step.number))

    def UNPACK_EX(self, step: Instruction) -> None:
        after, before = divmod(step.number, 256)
        counts = (Value(values.INT, count) for count in (before, after))
        cells = self._library(sequences.starred, self.pop(), *counts)
        self.stack += reversed(self._items(cells, before + 1 + after))

    def MATCH_SEQUENCE(self, _: Instruction) -> None:
        self._push(self._library(numbers.is_sequence, self.calls.value(self.stack[-1])))

    def GET_LEN(self, _: Instruction) -> None:
        self._push(self._library(len, self.calls.value(self.stack[-1])))
