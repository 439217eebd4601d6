"""What a call of `lp.value` compiles to: copy the payoffs into floats, and jump to the kernel.

The kernel's address is fetched when the code first runs. So the caller compiles no simplex method,
and can itself be cached.
"""

# Numba requires an overload and its code to have the same signature, annotations included.
# mypy: allow-untyped-defs, allow-untyped-decorators, allow-untyped-calls

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.errors import TypingError
from numba.core.registry import cpu_target
from numba.extending import intrinsic, overload

from matrixgames._runtime.intrinsics import POINTER, WORD
from matrixgames._runtime.numbers import WHOLE_FLOATS
from matrixgames._runtime.raw import emit_call
from matrixgames.errors import InputError

_KERNEL_MODULE = "matrixgames.lp._value.remembered"
_SEQUENCES = types.BaseTuple, types.List, types.ListType, types.Array
_NUMBERS = types.Integer, types.Float, types.Boolean


def numba_type() -> Any:
    cpu_target.typing_context.refresh()
    return cpu_target.typing_context.resolve_value_type(_value)


def _value(payoffs): ...
def _as_floats(payoffs): ...
def _copy_all(target, start, parts): ...
def _copy(target, index, part): ...


@overload(_value)
def _compile_value(payoffs):
    def code(payoffs):
        found = _call_kernel(_as_floats(payoffs))
        if found != found:
            raise InputError("lp.value needs at least one payoff, and only finite numbers")
        return found

    return code


@overload(_as_floats)
def _compile_as_floats(payoffs):
    def copied(payoffs):
        floats = np.empty((len(payoffs), len(payoffs[0]) if len(payoffs) else 0))
        _copy_all(floats, 0, payoffs)
        return floats

    if not _is_table(payoffs, 2):
        raise TypingError(f"lp.value takes rows of real numbers, not {payoffs}")
    is_ready = isinstance(payoffs, types.Array) and payoffs.dtype == types.float64
    return (lambda payoffs: payoffs) if is_ready and payoffs.layout == "C" else copied


def _is_table(kind, depth):
    if isinstance(kind, types.Array):
        return kind.ndim == depth and isinstance(kind.dtype, _NUMBERS)
    if not depth or not isinstance(kind, _SEQUENCES):
        return not depth and isinstance(kind, _NUMBERS)
    parts = list(kind) if isinstance(kind, types.BaseTuple) else [kind.dtype]
    return bool(parts) and all(_is_table(part, depth - 1) for part in parts)


@overload(_copy_all)
def _compile_copy_all(target, start, parts):
    def in_a_loop(target, start, parts):
        for index in range(len(parts)):
            _copy(target, start + index, parts[index])

    def one_by_one(target, start, parts):
        _copy(target, start, parts[0])
        _copy_all(target, start + 1, parts[1:])

    return one_by_one if isinstance(parts, types.Tuple) else in_a_loop


@overload(_copy)
def _compile_copy(target, index, part):
    is_whole = isinstance(part, types.Integer)

    def row(target, index, part):
        if len(part) != target.shape[1]:
            raise InputError("lp.value was given rows of different lengths")
        _copy_all(target[index], 0, part)

    def number(target, index, part):
        target[index] = part
        if is_whole and abs(target[index]) >= WHOLE_FLOATS:
            raise InputError("in compiled code, lp.value takes whole numbers only below 2**53")

    return row if target.ndim == 2 else number


@intrinsic
def _call_kernel(_, floats):
    def emit(context, builder, signature, given):
        array = context.make_array(floats)(context, builder, given[0])
        memory = _memory_address(context, builder)
        kernel = builder.load(builder.inttoptr(memory, POINTER), typ=WORD)
        shape = cgutils.unpack_tuple(builder, array.shape)
        data = builder.ptrtoint(array.data, WORD)
        return emit_call(builder, kernel, memory, data, *shape, result=ir.DoubleType())

    return types.float64(floats), emit


def _memory_address(context: Any, builder: Any) -> Any:
    """`remembered.ADDRESS`, which the first call takes from Python and keeps in a global."""
    kept = cgutils.add_global_variable(builder.module, WORD, "lp_value_memory")
    kept.linkage, kept.initializer = "internal", WORD(0)
    with cgutils.if_unlikely(builder, builder.icmp_signed("==", builder.load(kept), WORD(0))):
        python = context.get_python_api(builder)
        lock = python.gil_ensure()
        module = python.import_module(context.insert_const_string(builder.module, _KERNEL_MODULE))
        with cgutils.if_unlikely(builder, cgutils.is_null(builder, module)):
            python.gil_release(lock)
            context.call_conv.return_exc(builder)
        address = python.object_getattr_string(module, "ADDRESS")
        builder.store(python.long_as_longlong(address), kept)
        python.decref(address)
        python.decref(module)
        python.gil_release(lock)
    return builder.load(kept)
