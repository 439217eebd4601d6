"""The kernel behind `lp.value` in compiled code, and the tables in which it remembers values.

There is a table for each size of slot, a power of two. A slot holds the whole matrix, so a hit is
never wrong, and has a lock, so threads can share it. Pages that stay unused cost no memory.
"""

import _thread
import ctypes
import math
from contextlib import suppress

import numpy as np
from numba import carray, types
from numba.extending import register_jitable
from numpy.typing import NDArray

from matrixgames._runtime.atomics import atomic_load, atomic_store, try_lock
from matrixgames._runtime.hashing import mix_in, spread
from matrixgames._runtime.intrinsics import (
    bit_length,
    bits_to_float,
    float_to_bits,
)
from matrixgames._runtime.jit import kernel
from matrixgames._runtime.raw import call_for_float, pointer
from matrixgames._simplex.compiled import solve_small
from matrixgames._simplex.simplest import simplest
from matrixgames.lp._solve import ONE_CALL_CELLS
from matrixgames.lp._value import plain

# The memory's first words, and those of a slot.
_KERNEL, _IN_PYTHON, _TABLES = 0, 1, 8
_LOCK, _SHAPE, _VALUE, _PAYOFFS = range(4)

_TABLE_BITS = 20
_LEAST_SLOT_BITS, _MOST_SLOT_BITS = 3, 8

_word = types.int64
register_jitable(simplest)


@kernel
def _remembered_value(memory: int, payoffs: int, m: int, n: int) -> float:
    """`payoffs` is the address of m × n floats. NaN if they are no game."""
    cells = m * n
    slot_bits = bit_length(_PAYOFFS + cells - 1)
    if not _LEAST_SLOT_BITS <= slot_bits <= _MOST_SLOT_BITS:
        return _solved(memory, payoffs, m, n)
    key = shape = (m << 32) | n
    for k in range(cells):
        key = mix_in(key, atomic_load(payoffs, k))
    place = spread(key, _TABLE_BITS - slot_bits) << slot_bits
    slot = memory + 8 * (_TABLES + ((slot_bits - _LEAST_SLOT_BITS) << _TABLE_BITS) + place)
    if not try_lock(slot, _LOCK):
        return _solved(memory, payoffs, m, n)
    difference = atomic_load(slot, _SHAPE) ^ shape
    for k in range(cells):
        difference |= atomic_load(slot, _PAYOFFS + k) ^ atomic_load(payoffs, k)
    found = bits_to_float(atomic_load(slot, _VALUE))
    if difference or found != found:
        found = _solved(memory, payoffs, m, n)
        atomic_store(slot, _SHAPE, shape)
        atomic_store(slot, _VALUE, float_to_bits(found))
        for k in range(cells):
            atomic_store(slot, _PAYOFFS + k, atomic_load(payoffs, k))
    atomic_store(slot, _LOCK, 0)
    return found


@kernel
def _solved(memory: int, payoffs: int, m: int, n: int) -> float:
    if 0 < m * n <= ONE_CALL_CELLS:
        both = np.empty(m + n)
        value, gap = solve_small(carray(pointer(payoffs), (m, n), np.float64), both[:m], both[m:])
        if gap >= 0.0:
            return simplest(value, gap)
    return call_for_float(atomic_load(memory, _IN_PYTHON), payoffs, m, n)


@ctypes.CFUNCTYPE(ctypes.c_double, *[ctypes.c_int64] * 3)  # type: ignore[untyped-decorator]
def _in_python(payoffs: int, m: int, n: int) -> float:
    """For the few games that need a repair. No exception can pass through the kernel."""
    try:
        with suppress(Exception):
            return plain.value(np.frombuffer(ctypes.string_at(payoffs, 8 * m * n)).reshape(m, n))
    except KeyboardInterrupt:
        _thread.interrupt_main()
    return math.nan


def _new_memory() -> NDArray[np.int64]:
    memory = np.zeros(_TABLES + ((_MOST_SLOT_BITS - _LEAST_SLOT_BITS + 1) << _TABLE_BITS), np.int64)
    machine_code = _remembered_value.get_compile_result(types.float64(*[_word] * 4))  # type: ignore[attr-defined]
    memory[_KERNEL] = types.CompileResultWAP(machine_code).address
    memory[_IN_PYTHON] = ctypes.cast(_in_python, ctypes.c_void_p).value or 0
    return memory


_memory = _new_memory()
ADDRESS = _memory.ctypes.data
