"""Arrays of float vectors, and comparisons lane by lane: enough to write vector code as if it
were for one number. Vectors here also take `abs`, `max` and `min`. For kernels only.
"""

import operator
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core.imputils import impl_ret_borrowed
from numba.extending import intrinsic, lower_builtin, overload, register_jitable, type_callable

from matrixgames._runtime.vectors import (
    LINE,
    VectorType,
    _call,
    _on_vectors,
    _unary,
    _vector_among,
    larger,
    smaller,
)

LANES = 16

_FLOATS, _MASK = VectorType(types.float64, LANES), VectorType(types.boolean, LANES)
_PAIRS = (VectorType, VectorType), (VectorType, types.Number), (types.Number, VectorType)


def _spread(context: Any, builder: Any, value: Any, kind: Any) -> Any:
    """A number in every lane; a vector stays as it is."""
    first = _on_vectors(lambda _, vector, __: vector)
    return first(context, builder, _FLOATS(kind, _FLOATS), (value, None))


def _type_repeated(_: Any, number: Any) -> Any:
    return _FLOATS(number), lambda context, builder, _, values: _spread(
        context, builder, values[0], number
    )


def _type_where(_: Any, mask: Any, chosen: Any, other: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pairs = zip(values[1:], (chosen, other), strict=True)
        return builder.select(values[0], *(_spread(context, builder, *pair) for pair in pairs))

    return _FLOATS(mask, chosen, other), emit


def _type_as_vectors(_: Any, floats: Any) -> Any:
    kind = types.Array(_FLOATS, floats.ndim - 1, "C", aligned=False)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        source = context.make_array(floats)(context, builder, values[0])
        view = context.make_array(kind)(context, builder)
        shape, strides = (
            [builder.extract_value(field, axis) for axis in range(kind.ndim)]
            for field in (source.shape, source.strides)
        )
        data = builder.bitcast(source.data, view.data.type)
        context.populate_array(
            view,
            data=data,
            shape=shape,
            strides=strides,
            itemsize=8 * LANES,
            meminfo=source.meminfo,
        )
        return impl_ret_borrowed(context, builder, kind, view._getvalue())

    return kind(floats), emit


def _emit_anywhere(builder: Any, mask: Any) -> Any:
    bits = builder.bitcast(mask, ir.IntType(LANES))
    return builder.icmp_unsigned("!=", bits, bits.type(0))


repeated = intrinsic(_type_repeated)
where = intrinsic(_type_where)
anywhere = _unary(_emit_anywhere, lambda _: types.boolean)
_as_vectors = intrinsic(_type_as_vectors)
_magnitude = _unary(lambda builder, a: _call(builder, "fabs", a.type, a))


@register_jitable  # type: ignore[untyped-decorator]
def new_vectors(shape: tuple[int, ...]) -> tuple[Any, Any]:
    """An array of zero vectors, and the same memory as floats, with a last axis for the lanes."""
    size = LANES
    for length in shape:
        size *= length
    space = np.zeros(size + LINE)
    first = LINE - np.int64(space.ctypes.data) // 8 % LINE
    floats = space[first : first + size].reshape((*shape, LANES))
    return _as_vectors(floats), floats


for _operator, _sign in (
    (operator.lt, "<"),
    (operator.le, "<="),
    (operator.eq, "=="),
    (operator.ge, ">="),
    (operator.gt, ">"),
):
    type_callable(_operator)(lambda _: lambda a, b: _vector_among(a, b) and _MASK)
    for _kinds in _PAIRS:
        lower_builtin(_operator, *_kinds)(
            _on_vectors(lambda builder, a, b, sign=_sign: builder.fcmp_ordered(sign, a, b))
        )
for _operator, _emit in (operator.and_, ir.IRBuilder.and_), (operator.or_, ir.IRBuilder.or_):
    type_callable(_operator)(lambda _: lambda a, b: _vector_among(a, b))
    lower_builtin(_operator, VectorType, VectorType)(_on_vectors(_emit))

overload(abs)(lambda a: _vector_among(a) and (lambda a: _magnitude(a)))
overload(max)(lambda a, b: _vector_among(a, b) and (lambda a, b: larger(a, b)))
overload(min)(lambda a, b: _vector_among(a, b) and (lambda a, b: smaller(a, b)))
