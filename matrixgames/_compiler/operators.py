"""Python's operators: in line for whole numbers and tuples, and otherwise by the value's class."""

from collections.abc import Callable
from typing import TypeAlias

from matrixgames._compiler.emitter import NUMPY, ODD_ENUMS, UNSET, Emitter, Flag, Value, Word
from matrixgames._compiler.values import (
    ATOM,
    BOOL,
    EXHAUSTED,
    FLOAT,
    GENERATOR,
    INT,
    LENGTH_SHIFT,
    LIST,
    OBJECT,
    OPAQUE,
    RANGE,
    RECORD,
    STEP_SHIFT,
    TUPLE,
)

Send: TypeAlias = Callable[..., Value]
"""`send(name, receiver, *arguments)` calls a method of whatever class the receiver has."""

OUTGROWS = "a whole number outgrows 64 bits; keep it within ±2**63, or spread it over two numbers"
NO_IDENTITY = "`is` cannot be compiled for numbers, IntEnums, tuples and text; write =="
BY_ZERO = "this divides by zero"
_METHODS = {
    **{"+": "add", "-": "sub", "*": "mul", "/": "truediv", "//": "floordiv", "%": "mod"},
    **{"**": "pow", "<<": "lshift", ">>": "rshift", "&": "and", "|": "or", "^": "xor"},
    "@": "matmul",
}
_NO_MACHINE_FORM = "what is compared has no machine form; use plain numbers, text and tuples"
_COMPARISONS = {
    **{"==": ("eq", "eq"), "<": ("lt", "slt"), "<=": ("le", "sle")},
    **{">": ("gt", "sgt"), ">=": ("ge", "sge")},
}
_ONE_LONGER = 1 << LENGTH_SHIFT


class Operators:
    def __init__(self, emit: Emitter, send: Send) -> None:
        self._emit, self._send = emit, send

    def binary(self, symbol: str, left: Value, right: Value) -> Value:
        emit, name = self._emit, _METHODS[symbol.removesuffix("=")]
        method = f"__{'i' * symbol.endswith('=')}{name}__"
        whole = emit.both(emit.is_whole(left), emit.is_whole(right))
        return emit.either(
            whole if name not in ("truediv", "pow", "matmul") else False,
            lambda: self._on_whole_numbers(name, left, right),
            lambda: self._send(method, left, right),
        )

    def _on_whole_numbers(self, name: str, left: Value, right: Value) -> Value:
        emit, a, b = self._emit, left.payload, right.payload
        if name in ("and", "or", "xor"):  # two bools give a bool
            tag = INT if INT in (left.tag, right.tag) else emit.word("and", left.tag, right.tag)
            return Value(tag, emit.word(name, a, b))
        are_bools = emit.both(emit.test("eq", left.tag, BOOL), emit.test("eq", right.tag, BOOL))
        emit.refuse_beside(NUMPY, are_bools, "NumPy's bools count otherwise; put int() round one")
        if name in ("lshift", "rshift"):
            return Value(INT, self._shift(name, a, b))
        if name in ("floordiv", "mod"):
            return Value(INT, self._divide(name, a, b))
        pair = emit.intrinsic(
            "{i64, i1}", f"llvm.s{name}.with.overflow.i64", ("i64", a), ("i64", b)
        )
        emit.require(emit.negation(emit.compute(f"extractvalue {{i64, i1}} {pair}, 1")), OUTGROWS)
        return Value(INT, emit.compute(f"extractvalue {{i64, i1}} {pair}, 0"))

    def _shift(self, name: str, number: Word, count: Word) -> Word:
        emit = self._emit
        emit.require(emit.test("sge", count, 0), "this shifts by a negative count")
        capped = emit.select(emit.test("ule", count, 63), count, 63)
        if name == "rshift":
            return emit.word("ashr", number, capped)
        shifted = emit.word("shl", number, capped)
        emit.require(emit.test("eq", emit.word("ashr", shifted, capped), number), OUTGROWS)
        emit.require(emit.test("ne", shifted, -(2**63)), OUTGROWS)
        return shifted

    def _divide(self, name: str, number: Word, divisor: Word) -> Word:
        """The processor rounds toward zero, and Python downward."""
        emit = self._emit
        emit.require(emit.test("ne", divisor, 0), BY_ZERO)
        emit.require(emit.test("ne", number, -(2**63)), OUTGROWS)
        rest = emit.word("srem", number, divisor)
        signs_differ = emit.test("slt", emit.word("xor", rest, divisor), 0)
        rounded_up = emit.both(emit.test("ne", rest, 0), signs_differ)
        if name == "mod":
            return emit.word("add", rest, emit.select(rounded_up, divisor, 0))
        return emit.word("sub", emit.word("sdiv", number, divisor), emit.select(rounded_up, 1, 0))

    def unary(self, name: str, value: Value) -> Value:
        """`neg`, `pos` or `invert`."""
        symbol, number = {"neg": ("*", -1), "pos": ("*", 1), "invert": ("^", -1)}[name]
        if name == "invert":  # it negates a NumPy bool, which here is one of Python's
            self._emit.require(
                self._emit.test("ne", value.tag, BOOL), "for a bool, write `not`, not `~`"
            )
            self._emit.refuse_beside(ODD_ENUMS, True, "`~` differs for flags; use plain numbers")
        return self._emit.either(
            self._emit.is_whole(value),
            lambda: self.binary(symbol, Value(INT, value.payload), Value(INT, number)),
            lambda: self._send(f"__{name}__", value),
        )

    def compare(self, symbol: str, left: Value, right: Value) -> Flag:
        emit = self._emit
        if symbol == "!=":
            return emit.negation(self.compare("==", left, right))
        name, relation = _COMPARISONS[symbol]

        def by_class() -> Value:
            emit.require(emit.test("ne", right.tag, OPAQUE), _NO_MACHINE_FORM)
            return emit.boolean(self.truth(self._send(f"__{name}__", left, right)))

        if symbol == "==" and emit.is_kind(left, ATOM) is True:
            left, right = right, left
        if symbol == "==" and emit.is_kind(right, ATOM) is True:
            is_usual = emit.negation(emit.is_among(left, OBJECT, OPAQUE))
            same = emit.both(emit.is_kind(left, ATOM), emit.test("eq", left.payload, right.payload))
            return self.truth(emit.either(is_usual, lambda: emit.boolean(same), by_class))
        holds = emit.either(
            emit.both(emit.is_whole(left), emit.is_whole(right)),
            lambda: emit.boolean(emit.test(relation, left.payload, right.payload)),
            by_class,
        )
        return self.truth(holds)

    def identity(self, one: Value, other: Value) -> Flag:
        """For `is`. Values that are copied freely have none, nor have an IntEnum's members."""
        emit = self._emit
        for each in (one, other) if emit.place else ():
            emit.require(emit.negation(emit.identical(each, UNSET)), "a variable is not set")
        if emit.place and ATOM not in (one.tag, other.tag):
            alike = emit.test("eq", one.tag, other.tag)
            is_copied = emit.is_among(one, INT, FLOAT, TUPLE, RECORD, RANGE, OPAQUE)
            emit.require(emit.negation(emit.both(alike, is_copied)), NO_IDENTITY)
            # In a state, True is packed as 1 where other states have numbers.
            are_whole = emit.both(emit.is_whole(one), emit.is_whole(other))
            are_equal = emit.both(are_whole, emit.test("eq", one.payload, other.payload))
            emit.require(emit.negation(emit.both(are_equal, emit.negation(alike))), NO_IDENTITY)
            are_bools = emit.both(alike, emit.test("eq", one.tag, BOOL))
            emit.refuse_beside(NUMPY, are_bools, "`is` differs for NumPy's bools; write ==")
        return emit.identical(one, other)

    def truth(self, value: Value) -> Flag:
        emit = self._emit
        number = emit.either(
            emit.is_whole(value),
            lambda: Value(BOOL, value.payload),
            lambda: Value(BOOL, self._send("__bool__", value).payload),
        ).payload
        return emit.negation(emit.test("eq", number, 0))

    def item(self, sequence: Value, index: Value) -> Value:
        emit = self._emit
        items = self._items_if_list(sequence)

        def of_tuple() -> Value:
            length = emit.length(items)
            from_end = emit.select(emit.test("slt", index.payload, 0), length, 0)
            place = emit.word("add", index.payload, from_end)
            emit.require(emit.test("ult", place, length), "an index is out of range")
            return emit.load(emit.cell(items.payload, place))

        is_usual = emit.both(emit.is_kind(items, TUPLE), emit.is_whole(index))
        return emit.either(is_usual, of_tuple, lambda: self._send("__getitem__", sequence, index))

    def _items_if_list(self, value: Value) -> Value:
        emit = self._emit
        is_other = emit.negation(emit.is_kind(value, LIST))
        return emit.either(is_other, lambda: value, lambda: emit.load(emit.cell(value.payload)))

    def iterable(self, value: Value) -> Value:
        """A tuple, a list, a range or a generator."""
        emit = self._emit
        is_one = emit.is_among(value, TUPLE, LIST, RANGE, GENERATOR)
        return emit.either(is_one, lambda: value, lambda: self._send("__iter__", value))

    def advance(self, cursor: str, exhausted: str, resume: Callable[[Value], Value]) -> Value:
        """The next item, or a jump. The cell `cursor` holds what is left of an iterable."""
        emit = self._emit
        left = emit.load(cursor)

        def go_on_if(flag: Flag) -> None:
            more = emit.new_label()
            emit.branch(flag, more, exhausted)
            emit.begin(more)

        def shorten(stride: Word) -> None:
            go_on_if(emit.test("ne", emit.length(left), 0))
            shorter = emit.word("sub", left.tag, _ONE_LONGER)
            emit.store(cursor, Value(shorter, emit.word("add", left.payload, stride)))

        def of_tuple() -> Value:
            shorten(16)
            return emit.load(emit.cell(left.payload))

        def of_range() -> Value:
            shorten(range_step(emit, left))
            return Value(INT, left.payload)

        def of_list() -> Value:
            """A list may grow meanwhile, so its cursor counts up."""
            items, done = emit.load(emit.cell(left.payload)), emit.length(left)
            go_on_if(emit.test("ult", done, emit.length(items)))
            emit.store(cursor, Value(emit.word("add", left.tag, _ONE_LONGER), left.payload))
            return emit.load(emit.cell(items.payload, done))

        def of_generator() -> Value:
            item = resume(left)
            go_on_if(emit.test("ne", item.tag, EXHAUSTED))
            return item

        paths = {TUPLE: of_tuple, RANGE: of_range, LIST: of_list}
        return emit.cases(emit.kind(left), paths, of_generator)


def range_step(emit: Emitter, value: Value) -> Word:
    return emit.word("ashr", emit.word("shl", value.tag, 64 - LENGTH_SHIFT), 64 - STEP_SHIFT)
