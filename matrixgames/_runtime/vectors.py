"""Short vectors held in registers, which Numba lacks. LLVM maps them onto any processor.

A vector is the last axis of a record's array field: `load(worker.board, side, line)`. Vectors
take + - * / with each other and with numbers. The functions here exist inside kernels only.
"""

import math
import operator
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable
from numpy.typing import NDArray

from matrixgames._runtime.intrinsics import Emitter, element_pointer
from matrixgames._runtime.jit import needs_compiler

Vector: TypeAlias = Any

LINE = 8  # the float64 numbers in a cache line


class VectorType(types.Type):  # type: ignore[misc]
    def __init__(self, element: Any, lanes: int) -> None:
        self.element, self.lanes = element, lanes
        super().__init__(name=f"Vector({element}, {lanes})")


@register_model(VectorType)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: VectorType) -> None:
        element = manager.lookup(kind.element).get_value_type()
        super().__init__(manager, kind, ir.VectorType(element, kind.lanes))


def _address(context: Any, builder: Any, signature: Any, values: Any, first_index: int) -> Any:
    field, offset = signature.args[0], context.get_constant(types.intp, 0)
    indices = zip(values[first_index:], signature.args[first_index:], strict=True)
    for axis, (index, kind) in enumerate(indices):
        stride = context.get_constant(types.intp, math.prod(field.shape[axis + 1 :]))
        position = context.cast(builder, index, kind, types.intp)
        offset = builder.add(offset, builder.mul(position, stride))
    return element_pointer(context, builder, field, values[0], offset)


def load(field: Any, *indices: int) -> Vector:
    needs_compiler()


def store(field: Any, vector: Vector, *indices: int) -> None:
    needs_compiler()


@type_callable(load)  # type: ignore[untyped-decorator]
def _type_load(context: Any) -> Emitter:
    return lambda field, i=None, j=None: VectorType(field.dtype, field.shape[-1])


@type_callable(store)  # type: ignore[untyped-decorator]
def _type_store(context: Any) -> Emitter:
    return lambda field, vector, i=None, j=None: types.none


@lower_builtin(load, types.NestedArray, types.VarArg(types.Any))  # type: ignore[untyped-decorator]
def _emit_load(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    vector = context.get_value_type(signature.return_type)
    return builder.load(_address(context, builder, signature, values, 1), align=4, typ=vector)


@lower_builtin(store, types.NestedArray, types.VarArg(types.Any))  # type: ignore[untyped-decorator]
def _emit_store(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    builder.store(values[1], _address(context, builder, signature, values, 2), align=4)
    return context.get_dummy_value()


def _vector_among(*kinds: Any) -> VectorType | None:
    return next((kind for kind in kinds if isinstance(kind, VectorType)), None)


def _on_vectors(emit: Emitter) -> Emitter:
    """Code generation that first copies each number among the operands into every lane."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector: Any = _vector_among(*signature.args)
        blank = ir.Constant(context.get_value_type(vector), ir.Undefined)
        first_lane = ir.Constant(ir.VectorType(ir.IntType(32), vector.lanes), None)
        operands = []
        for value, kind in zip(values, signature.args, strict=True):
            if kind != vector:
                number = context.cast(builder, value, kind, vector.element)
                seeded = builder.insert_element(blank, number, ir.IntType(32)(0))
                value = builder.shuffle_vector(seeded, blank, first_lane)
            operands.append(value)
        return emit(builder, *operands)

    return generate


def _call(builder: Any, name: str, result: Any, *operands: Any, fastmath: Any = ()) -> Any:
    vector = operands[-1].type
    name = f"llvm.{name}.v{vector.count}{vector.element.intrinsic_name}"
    kind = ir.FunctionType(result, [operand.type for operand in operands])
    function = cgutils.get_or_insert_function(builder.module, kind, name)
    return builder.call(function, operands, fastmath=fastmath)


def _unary(emit: Emitter, result: Callable[[VectorType], Any] = lambda vector: vector) -> Any:
    return intrinsic(lambda _, a: (result(a)(a), _on_vectors(emit)))


def _binary(emit: Emitter) -> Any:
    def typer(_: Any, a: Any, b: Any) -> Any:
        vector: Any = _vector_among(a, b)
        return vector(a, b), _on_vectors(emit)

    return intrinsic(typer)


def _ternary(emit: Emitter) -> Any:
    def typer(_: Any, a: Any, b: Any, c: Any) -> Any:
        vector: Any = _vector_among(a, b, c)
        return vector(a, b, c), _on_vectors(emit)

    return intrinsic(typer)


def _reduction(name: str, *, from_zero: bool = False) -> Any:
    def emit(builder: Any, a: Any) -> Any:
        operands = (a.type.element(-0.0), a) if from_zero else (a,)
        flags = ("reassoc", "nnan", "nsz")
        return _call(builder, f"vector.reduce.{name}", a.type.element, *operands, fastmath=flags)

    return _unary(emit, lambda vector: vector.element)


def _emit_first_lane(builder: Any, a: Any, b: Any) -> Any:
    mask = builder.bitcast(builder.fcmp_ordered("==", a, b), ir.IntType(a.type.count))
    return builder.cttz(builder.zext(mask, ir.IntType(64)), ir.IntType(1)(0))


def _emit_where_positive(builder: Any, test: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", test, test.type(None)), a, b)


for _operator, _emit in (
    (operator.add, ir.IRBuilder.fadd),
    (operator.sub, ir.IRBuilder.fsub),
    (operator.mul, ir.IRBuilder.fmul),
    (operator.truediv, ir.IRBuilder.fdiv),
):
    type_callable(_operator)(lambda _: lambda a, b: _vector_among(a, b))
    for _kinds in (VectorType, VectorType), (VectorType, types.Number), (types.Number, VectorType):
        lower_builtin(_operator, *_kinds)(_on_vectors(_emit))

larger = _binary(lambda ir, a, b: ir.select(ir.fcmp_ordered(">", a, b), a, b))
smaller = _binary(lambda ir, a, b: ir.select(ir.fcmp_ordered("<", a, b), a, b))
multiply_add = _ternary(lambda ir, a, b, c: _call(ir, "fmuladd", a.type, a, b, c))
where_positive = _ternary(_emit_where_positive)
rounded = _unary(lambda ir, a: _call(ir, "rint", a.type, a))
rounded_up = _unary(lambda ir, a: _call(ir, "ceil", a.type, a))
zeros_like = _unary(lambda _, a: a.type(None))
total = _reduction("fadd", from_zero=True)
greatest = _reduction("fmax")
least = _reduction("fmin")
first_lane_equal = intrinsic(lambda _, a, b: (types.int64(a, b), _on_vectors(_emit_first_lane)))


def aligned(size: int) -> NDArray[np.float64]:
    """Scratch space that begins on a cache line. For Python, not kernels."""
    space = np.zeros(size + LINE)
    return space[-space.ctypes.data // 8 % LINE :][:size]
