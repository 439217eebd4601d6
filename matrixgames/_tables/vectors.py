"""Vector instructions for the kernels, whose rows are too short for the compiler's own loops.

LLVM maps them onto whatever the processor has. They check no bounds.
"""

from collections.abc import Callable
from typing import Any, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray

LANES = 8

# No reference counts, which threads would fight over; no licence to reorder sums, which would
# void the bound on rounding.
OPTIONS: dict[str, Any] = {"_nrt": False, "fastmath": {"nnan", "nsz", "contract"}}

_VECTOR = ir.VectorType(ir.DoubleType(), LANES)


def _instruction(definition: Callable[..., Any]) -> Callable[..., Any]:
    return cast(Callable[..., Any], intrinsic(definition))


def _address(context: Any, builder: Any, array_type: Any, array: Any, index: Any) -> Any:
    data = context.make_array(array_type)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [index]), _VECTOR.as_pointer())


@_instruction
def keep_lower(typing: Any, target: Any, at: Any, source: Any, start: Any) -> Any:
    """target[at : at + LANES] = minimum(target[at : at + LANES], source[start : start + LANES])"""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        place = _address(context, builder, target, *arguments[:2])
        old = builder.load(place, align=8)
        new = builder.load(_address(context, builder, source, *arguments[2:]), align=8)
        builder.store(builder.select(builder.fcmp_ordered("<", old, new), old, new), place, align=8)

    return types.void(target, types.intp, source, types.intp), emit


@_instruction
def prefetch(typing: Any, array: Any, index: Any) -> Any:
    """Start fetching array[index] into the cache."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = builder.bitcast(_address(context, builder, array, *arguments), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, *map(cgutils.int32_t, (0, 3, 1))])  # read, keep, data

    return types.void(array, types.intp), emit


@_instruction
def count_bits(typing: Any, number: Any) -> Any:
    return types.intp(types.intp), lambda context, builder, _, given: builder.ctpop(given[0])


@_instruction
def lowest_bit(typing: Any, number: Any) -> Any:
    """The place of the lowest bit that is set."""
    return types.intp(types.intp), lambda _, builder, __, given: builder.cttz(
        given[0], cgutils.true_bit
    )


@_instruction
def highest_bit(typing: Any, number: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.sub(cgutils.intp_t(63), builder.ctlz(arguments[0], cgutils.true_bit))

    return types.intp(types.intp), emit


def aligned(size: int) -> NDArray[np.float64]:
    """Scratch space that begins on a cache line."""
    space = np.zeros(size + LANES)
    return space[-space.ctypes.data // 8 % LANES :][:size]
