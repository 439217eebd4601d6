"""Vectors of `LINE` floats, anywhere in a flat array. For kernels only; nothing is checked."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from matrixgames._runtime.intrinsics import WORD, element_pointer
from matrixgames._runtime.vectors import LINE, VectorType, _call, _on_vectors

_LINE, _index = VectorType(types.float64, LINE), types.intp
_FLOATS = ir.VectorType(ir.DoubleType(), LINE)


def _type_line_of(_: Any, number: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        first = _on_vectors(lambda _, vector, __: vector)
        return first(context, builder, _LINE(number, _LINE), (*given, None))

    return _LINE(number), emit


def _type_load(_: Any, array: Any, start: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        return builder.load(element_pointer(context, builder, array, *given), align=8, typ=_FLOATS)

    return _LINE(array, _index), emit


def _type_store(_: Any, array: Any, start: Any, line: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, given: Any) -> None:
        builder.store(given[2], element_pointer(context, builder, array, *given[:2]), align=8)

    return types.void(array, _index, _LINE), emit


def _type_keep_lower(_: Any, array: Any, start: Any, line: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, given: Any) -> None:
        place = element_pointer(context, builder, array, *given[:2])
        old = builder.load(place, align=8, typ=_FLOATS)
        # A comparison would become a masked store, for which the next load must wait.
        lower = _call(builder, "minnum", _FLOATS, old, given[2], fastmath=("nnan", "nsz"))
        builder.store(lower, place, align=8)

    return types.void(array, _index, _LINE), emit


def _type_transpose(_: Any, source: Any, rows: Any, target: Any, columns: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, given: Any) -> None:
        def places(kind: Any, array: Any, layout: Any) -> list[Any]:
            start, stride = cgutils.unpack_tuple(builder, layout)
            starts = (builder.add(start, builder.mul(stride, WORD(n))) for n in range(LINE))
            return [element_pointer(context, builder, kind, array, start) for start in starts]

        lines = [builder.load(place, align=8, typ=_FLOATS) for place in places(source, *given[:2])]
        for bit in (1, 2, 4):  # exchange this bit of the row's number with that of the column's
            lines = [exchanged(builder, lines, row, bit) for row in range(LINE)]
        for line, place in zip(lines, places(target, *given[2:]), strict=True):
            builder.store(line, place, align=8)

    def exchanged(builder: Any, rows: list[Any], row: int, bit: int) -> Any:
        picks = [(n & ~bit) + (row & bit) + (LINE if n & bit else 0) for n in range(LINE)]
        mask = ir.VectorType(ir.IntType(32), LINE)(picks)
        return builder.shuffle_vector(rows[row & ~bit], rows[row | bit], mask)

    pair = types.UniTuple(_index, 2)
    return types.void(source, pair, target, pair), emit


line_of = intrinsic(_type_line_of)
"""(number): that number in every lane."""
load_line = intrinsic(_type_load)
"""(array, start): array[start:][:LINE]."""
store_line = intrinsic(_type_store)
"""(array, start, line)."""
transpose = intrinsic(_type_transpose)
"""(source, (start, stride), target, (start, stride)): a square of LINE lines, written in order."""
keep_lower = intrinsic(_type_keep_lower)
"""(array, start, line): array[start:][:LINE] = minimum(array[start:][:LINE], line)."""
