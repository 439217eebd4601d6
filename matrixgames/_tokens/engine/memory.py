"""Words at raw addresses, for the memory that threads share. Kernels only."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

_WORD = ir.IntType(64)


def _word(builder: Any, address: Any, index: Any) -> Any:
    return builder.gep(builder.inttoptr(address, _WORD.as_pointer()), [index])


def _emit_read(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.load_atomic(_word(builder, *values), "monotonic", 8)


def _emit_write(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    builder.store_atomic(values[2], _word(builder, *values[:2]), "release", 8)
    return context.get_dummy_value()


def _emit_try_lock(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    held = builder.atomic_rmw("xchg", _word(builder, *values), _WORD(1), "acquire")
    return builder.icmp_signed("==", held, _WORD(0))


def _emit_bitcast(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.bitcast(values[0], context.get_value_type(signature.return_type))


def _emit_lowest_bit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.cttz(values[0], ir.IntType(1)(0))


def _emit_bit_length(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.sub(_WORD(64), builder.ctlz(values[0], ir.IntType(1)(0)))


_int, _float = types.int64, types.float64
read = intrinsic(lambda _, address, index: (_int(_int, _int), _emit_read))
write = intrinsic(lambda _, address, index, word: (types.none(_int, _int, _int), _emit_write))
try_lock = intrinsic(lambda _, address, index: (types.boolean(_int, _int), _emit_try_lock))
as_word = intrinsic(lambda _, number: (_int(_float), _emit_bitcast))
as_float = intrinsic(lambda _, word: (_float(_int), _emit_bitcast))
lowest_bit = intrinsic(lambda _, word: (_int(_int), _emit_lowest_bit))
bit_length = intrinsic(lambda _, word: (_int(_int), _emit_bit_length))
