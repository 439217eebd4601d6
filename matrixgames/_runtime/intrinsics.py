"""Single machine instructions that Numba lacks. Outside kernels, each is its plain Python."""

import struct
from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, type_callable

Function = TypeVar("Function", bound=Callable[..., Any])
Emitter: TypeAlias = Callable[..., Any]

WORD, POINTER = ir.IntType(64), ir.PointerType()


def instruction(signature: Any, emit: Emitter) -> Callable[[Function], Function]:
    """In kernels, the decorated function is the code of `emit(builder, *arguments)`."""

    def register(plain: Function) -> Function:
        def typer(*given: Any) -> Any:
            return signature

        typer.__wrapped__ = plain  # type: ignore[attr-defined]  # Numba reads its parameters
        type_callable(plain)(lambda _: typer)
        lower_builtin(plain, *signature.args)(lambda _, builder, __, given: emit(builder, *given))
        return plain

    return register


def append(builder: Any, kind: Any, *operands: Any) -> Any:
    """Add an instruction that llvmlite's builder makes only for typed pointers."""
    made = kind(builder.block, *operands)
    builder._insert(made)
    return made


def element_pointer(context: Any, builder: Any, kind: Any, array: Any, index: Any) -> Any:
    """An opaque pointer to the element at a flat index of a contiguous array."""
    data = context.make_array(kind)(context, builder, array).data
    start = append(builder, ir.CastInstr, "bitcast", data, POINTER)
    element = context.get_data_type(kind.dtype)
    return builder.gep(start, [index], inbounds=True, source_etype=element)


def emit_prefetch(builder: Any, pointer: Any) -> None:
    kind = ir.FunctionType(ir.VoidType(), [POINTER, *[cgutils.int32_t] * 3])
    function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    builder.call(function, [pointer, *map(cgutils.int32_t, (0, 3, 1))])  # read, keep, data


_int, _float = types.int64, types.float64


@instruction(_int(_int), lambda builder, word: builder.ctpop(word))
def count_bits(word: int) -> int:
    return (int(word) % 2**64).bit_count()


@instruction(_int(_int), lambda b, word: b.sub(WORD(64), b.ctlz(word, cgutils.false_bit)))
def bit_length(word: int) -> int:
    return (int(word) % 2**64).bit_length()


@instruction(_int(_int), lambda b, word: b.sub(WORD(63), b.ctlz(word, cgutils.true_bit)))
def highest_bit(word: int) -> int:
    """The place of the highest bit that is set. There must be one."""
    return bit_length(word) - 1


@instruction(_int(_int), lambda builder, word: builder.cttz(word, cgutils.false_bit))
def lowest_bit(word: int) -> int:
    """The place of the lowest bit that is set, or 64."""
    return highest_bit(int(word) & -int(word)) if word else 64


@instruction(_int(_float), lambda builder, number: builder.bitcast(number, WORD))
def float_to_bits(number: float) -> int:
    return int(struct.unpack("q", struct.pack("d", number))[0])


@instruction(_float(_int), lambda builder, word: builder.bitcast(word, ir.DoubleType()))
def bits_to_float(word: int) -> float:
    return float(struct.unpack("d", struct.pack("q", word))[0])


def prefetch(array: Any, index: int) -> None:
    """Start fetching `array.flat[index]` into the cache."""


type_callable(prefetch)(lambda _: lambda array, index: types.none(array, types.intp))


@lower_builtin(prefetch, types.Array, types.intp)  # type: ignore[untyped-decorator]
def _emit_prefetch(context: Any, builder: Any, signature: Any, given: Any) -> None:
    emit_prefetch(builder, element_pointer(context, builder, signature.args[0], *given))
