"""The few operations in which the library is written. None checks its arguments' kinds."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from matrixgames._compiler import values
from matrixgames._compiler.emitter import INT_ENUMS, NUMPY, ODD_ENUMS, Emitter, Value, Word
from matrixgames._compiler.operators import OUTGROWS, range_step
from matrixgames._compiler.values import FLOAT, INT, RANGE, TUPLE


@dataclass(frozen=True, eq=False)
class Primitive:
    """The library calls it with values, and `write` gets the emitter before them."""

    write: Callable[..., Value]


def primitive(write: Callable[..., Value]) -> Any:
    return Primitive(write)


@primitive
def payload(_: Emitter, value: Value) -> Value:
    return Value(INT, value.payload)


@primitive
def kind_of(emit: Emitter, value: Value) -> Value:
    return Value(INT, emit.kind(value))


@primitive
def key_of(emit: Emitter, value: Value) -> Value:
    return Value(INT, emit.key(value))


def _has_met(lookalikes: str) -> Any:
    return Primitive(lambda emit: emit.boolean(emit.has_met(lookalikes)))


has_numpy, has_int_enums, has_odd_enums = map(_has_met, (NUMPY, INT_ENUMS, ODD_ENUMS))


@primitive
def is_temporary(emit: Emitter, value: Value) -> Value:
    return emit.boolean(emit.is_temporary(value))


@primitive
def same_class(emit: Emitter, one: Value, other: Value) -> Value:
    return emit.boolean(emit.test("eq", emit.key(one), emit.key(other)))


@primitive
def length_of(emit: Emitter, value: Value) -> Value:
    return Value(INT, emit.length(value))


@primitive
def blank_tuple(emit: Emitter, length: Value) -> Value:
    """Its cells must be filled before they are read."""
    emit.require(emit.test("ult", length.payload, 2**31), "this list or tuple is too long")
    return Value(emit.with_length(TUPLE, length.payload), emit.allocate(length.payload))


@primitive
def put(emit: Emitter, cells: Value, index: Value, item: Value) -> Value:
    emit.store(emit.cell(cells.payload, index.payload), item)
    return item


@primitive
def window(emit: Emitter, cells: Value, start: Value, length: Value) -> Value:
    """A plain tuple that shares the cells."""
    address = emit.word("add", cells.payload, emit.word("mul", start.payload, values.CELL_BYTES))
    return Value(emit.with_length(TUPLE, length.payload), address)


@primitive
def will_change(emit: Emitter, value: Value) -> Value:
    emit.require_temporary(value)
    return value


@primitive
def new_range(emit: Emitter, first: Value, length: Value, step: Value) -> Value:
    steps = emit.test("ult", emit.word("add", step.payload, 2**15), 2**16)
    fits = emit.both(steps, emit.test("ult", length.payload, 2**31))
    emit.require(fits, "a range has under 2**31 items and a step within ±32,767; use a while loop")
    step_bits = emit.word("shl", emit.word("and", step.payload, 0xFFFF), values.STEP_SHIFT)
    return Value(emit.with_length(emit.word("or", step_bits, RANGE), length.payload), first.payload)


@primitive
def step_of(emit: Emitter, value: Value) -> Value:
    return Value(INT, range_step(emit, value))


@primitive
def count_ones(emit: Emitter, number: Value) -> Value:
    return Value(INT, emit.intrinsic("i64", "llvm.ctpop.i64", ("i64", number.payload)))


@primitive
def leading_zeros(emit: Emitter, number: Value) -> Value:
    return Value(INT, emit.intrinsic("i64", "llvm.ctlz.i64", ("i64", number.payload), ("i1", 0)))


@primitive
def wrapping_product(emit: Emitter, one: Value, other: Value) -> Value:
    return Value(INT, emit.word("mul", one.payload, other.payload))


def _double(emit: Emitter, number: Value) -> str:
    """Of a float, or of a whole number that a float holds exactly."""
    is_float = emit.test("eq", number.tag, FLOAT)
    whole = emit.select(is_float, 0, number.payload)
    is_exact = emit.test("ule", emit.word("add", whole, 2**53), 2**54)
    emit.require(is_exact, "a whole number beyond 2**53 meets a float or `/`; use `//`")
    converted = _float(emit, emit.compute(f"sitofp i64 {whole} to double")).payload
    return emit.compute(f"bitcast i64 {emit.select(is_float, number.payload, converted)} to double")


def _float(emit: Emitter, double: Word) -> Value:
    return Value(FLOAT, emit.compute(f"bitcast double {double} to i64"))


@primitive
def to_float(emit: Emitter, number: Value) -> Value:
    return _float(emit, _double(emit, number))


@primitive
def truncated(emit: Emitter, number: Value) -> Value:
    double = _double(emit, number)
    size = emit.intrinsic("double", "llvm.fabs.f64", ("double", double))
    emit.require(emit.compute(f"fcmp olt double {size}, {2**63}.0"), OUTGROWS)
    return Value(INT, emit.compute(f"fptosi double {double} to i64"))


def _on_floats(instruction: str) -> Any:
    def write(emit: Emitter, one: Value, other: Value) -> Value:
        result = emit.compute(f"{instruction} double {_double(emit, one)}, {_double(emit, other)}")
        return emit.boolean(result) if instruction.startswith("fcmp") else _float(emit, result)

    return Primitive(write)


def _float_function(name: str) -> Any:
    def write(emit: Emitter, *numbers: Value) -> Value:
        doubles = [("double", _double(emit, number)) for number in numbers]
        return _float(emit, emit.intrinsic("double", f"llvm.{name}.f64", *doubles))

    return Primitive(write)


float_sum, float_difference = _on_floats("fadd"), _on_floats("fsub")
float_product, float_quotient = _on_floats("fmul"), _on_floats("fdiv")
float_equal, float_less = _on_floats("fcmp oeq"), _on_floats("fcmp olt")
float_floor, float_nearest = _float_function("floor"), _float_function("rint")
float_size, float_root = _float_function("fabs"), _float_function("sqrt")
float_tanh = _float_function("tanh")
float_power, float_exp, float_log = (_float_function(name) for name in ("pow", "exp", "log"))


@primitive
def solve_matrix(emit: Emitter, floats: Value, rows: Value, columns: Value) -> Value:
    """The value of a matrix game, by the context's solver; NaN if that fails."""
    solver = emit.compute(f"inttoptr i64 {emit.read_context(values.MATRIX_SOLVER)} to ptr")
    arguments = ", ".join(f"i64 {value.payload}" for value in (floats, rows, columns))
    return _float(emit, emit.compute(f"call double {solver}({arguments})"))
