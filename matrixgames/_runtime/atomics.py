"""64-bit words at raw addresses, for the memory that threads share. Kernels only.

`address` is an array's `ctypes.data`, and `index` counts words from there. No bounds are checked.
"""

from typing import Any

from llvmlite import ir
from numba import types

from matrixgames._runtime.intrinsics import POINTER, WORD, append, emit_prefetch, instruction
from matrixgames._runtime.jit import needs_compiler

_int = types.int64


def word_pointer(builder: Any, address: Any, index: Any) -> Any:
    return builder.gep(builder.inttoptr(address, POINTER), [index], source_etype=WORD)


def _emit_load(builder: Any, address: Any, index: Any) -> Any:
    return builder.load_atomic(word_pointer(builder, address, index), "monotonic", 8, typ=WORD)


def _emit_store(builder: Any, address: Any, index: Any, word: Any) -> None:
    append(builder, ir.StoreAtomicInstr, word, word_pointer(builder, address, index), "release", 8)


def _emit_add(builder: Any, address: Any, index: Any, amount: Any) -> Any:
    return builder.atomic_rmw("add", word_pointer(builder, address, index), amount, "acq_rel")


def _emit_try_lock(builder: Any, address: Any, index: Any) -> Any:
    held = builder.atomic_rmw("xchg", word_pointer(builder, address, index), WORD(1), "acquire")
    return builder.icmp_signed("==", held, WORD(0))


@instruction(_int(_int, _int), _emit_load)
def atomic_load(address: int, index: int) -> int:
    """Never torn, and never hoisted out of a loop. It orders no other read."""
    needs_compiler()


@instruction(types.none(_int, _int, _int), _emit_store)
def atomic_store(address: int, index: int, word: int) -> None:
    """Seen only after every earlier write, so storing 0 releases a lock."""
    needs_compiler()


@instruction(_int(_int, _int, _int), _emit_add)
def atomic_add(address: int, index: int, amount: int) -> int:
    """Gives the word as it was before."""
    needs_compiler()


@instruction(types.boolean(_int, _int), _emit_try_lock)
def try_lock(address: int, index: int) -> bool:
    """Set the word to 1, and say whether it was 0."""
    needs_compiler()


@instruction(types.none(_int, _int), lambda b, *place: emit_prefetch(b, word_pointer(b, *place)))
def prefetch_word(address: int, index: int) -> None:
    needs_compiler()
