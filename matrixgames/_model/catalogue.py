"""Giving each distinct value that a kernel meets a code: probabilities, moves, information sets.

A value is kept as its cells in prefix order. Those that Python finds equal get one code, except
that a float and a fraction stay apart unless they are whole.
"""

import ctypes
import weakref
from collections.abc import Iterator
from fractions import Fraction
from typing import TYPE_CHECKING, Any

import numpy as np

from matrixgames._compiler import values
from matrixgames._compiler.values import (
    ATOM,
    BOOL,
    CELL_BYTES,
    FLOAT,
    FRACTION,
    INT,
    KEY_MASK,
    KIND_MASK,
    LENGTH_SHIFT,
    RECORD,
    TUPLE,
)
from matrixgames._model import context, native
from matrixgames._model.native import Value
from matrixgames._runtime.hashing import mix_in, spread
from matrixgames._runtime.jit import kernel
from matrixgames._runtime.raw import free, load, resize, store, word_kernel

if TYPE_CHECKING:  # so that an edit to the compiler leaves these kernels cached
    from matrixgames._model.machine import Machine

# A catalogue's words. The slots hold one more than a code; a code's cells end at `ENDS[code]`.
_COUNT, _SLOT_COUNT, _WORD_ROOM, _SLOTS, _ENDS, _WORDS, _RECENT = range(7)
# From `_RECENT` on are rows for the numbers met of late: two words of each, and its code plus one.
_RECENT_BITS = 6


class ValueCatalogue:
    """For one thread."""

    def __init__(self, machine: "Machine") -> None:
        self._symbols, self._header = (
            machine.symbols,
            np.zeros(_RECENT + 3 * 2**_RECENT_BITS, np.int64),
        )
        self.address = self._header.ctypes.data
        weakref.finalize(self, _discard, self._header).atexit = False

    def __len__(self) -> int:
        return int(self._header[_COUNT])

    def __getitem__(self, code: int) -> Any:
        if not 0 <= code < len(self):
            raise IndexError(code)
        start, end = _words_at(self._header[_ENDS] + 8 * code, 2)
        return self._read(iter(_words_at(self._header[_WORDS] + 8 * start, end - start)))

    def _read(self, words: Iterator[int]) -> Any:
        tag, payload = next(words), next(words)
        if tag == FRACTION:
            return Fraction(self._read(words), self._read(words))
        if tag & KIND_MASK in (TUPLE, RECORD):
            return self._symbols.assemble(
                tag, [self._read(words) for _ in range(tag >> LENGTH_SHIFT)]
            )
        return self._symbols.decode(tag, payload)


def _words_at(address: int, count: int) -> list[int]:
    return (ctypes.c_int64 * count).from_address(int(address))[:]


@kernel
def _discard(header: Any) -> None:
    for part in (_SLOTS, _ENDS, _WORDS):
        free(header[part])


@word_kernel
def _simplest(value: Value) -> Value:
    """A list as a tuple, and a whole float or fraction as an int."""
    size = native.as_float(value)
    if value[0] == FLOAT and abs(size) < 2.0**53 and size == int(size):
        return INT, int(size)
    if value[0] == FRACTION and native.item(value, 1)[1] == 1:
        return native.item(value, 0)
    return native.as_tuple(value)


@word_kernel
def _flatten(given: Value, cell: int, ceiling: int) -> int:
    """Write the value from `cell` on. Gives the address after, or 0 if it has no such form."""
    tag, payload = value = given if given[0] <= BOOL else _simplest(given)
    if cell + CELL_BYTES > ceiling or (tag & KIND_MASK > RECORD and tag != FRACTION):
        return 0
    store(cell, 0, tag)
    store(cell, 1, payload if tag & KIND_MASK <= ATOM else 0)
    after = cell + CELL_BYTES
    for index in range(2 if tag == FRACTION else native.length(value)):
        after = _flatten(native.item(value, index), after, ceiling)
        if after == 0:
            return 0
    return after


@word_kernel
def _plain(words: int, index: int) -> int:
    """A word of a flat value, with bools as numbers, and atoms and tuples without their class."""
    word = load(words, index)
    if index & 1:
        return word
    kind = word & KIND_MASK
    return INT if kind == BOOL else (word & ~KEY_MASK) | kind if ATOM <= kind <= TUPLE else word


@word_kernel
def _slot_of(catalogue: int, words: int, count: int) -> int:
    mixed, mask, slots = 0, load(catalogue, _SLOT_COUNT) - 1, load(catalogue, _SLOTS)
    for index in range(count):
        mixed = mix_in(mixed, _plain(words, index))
    slot = spread(mixed, 32) & mask
    while load(slots, slot):
        code = load(slots, slot) - 1
        start, end = load(load(catalogue, _ENDS), code), load(load(catalogue, _ENDS), code + 1)
        kept, matched = load(catalogue, _WORDS) + 8 * start, 0
        while matched < min(count, end - start) and _plain(kept, matched) == _plain(words, matched):
            matched += 1
        if matched == count:
            break
        slot = (slot + 1) & mask
    return slot


@word_kernel
def _enlarge(catalogue: int, part: int, count: int) -> bool:
    address = resize(load(catalogue, part), count)
    if address:
        store(catalogue, part, address)
    return address != 0


@word_kernel
def _double_slots(catalogue: int) -> bool:
    size = max(2 * load(catalogue, _SLOT_COUNT), 64)
    if not (_enlarge(catalogue, _SLOTS, size) and _enlarge(catalogue, _ENDS, size // 2 + 1)):
        return False
    slots, ends = load(catalogue, _SLOTS), load(catalogue, _ENDS)
    store(catalogue, _SLOT_COUNT, size)
    store(ends, 0, 0)
    for slot in range(size):
        store(slots, slot, 0)
    for code in range(load(catalogue, _COUNT)):
        start, end = load(ends, code), load(ends, code + 1)
        store(
            slots, _slot_of(catalogue, load(catalogue, _WORDS) + 8 * start, end - start), code + 1
        )
    return True


@word_kernel
def _look_up(catalogue: int, ctx: int, value: Value) -> int:
    flat, known = native.mark(ctx), load(catalogue, _COUNT)
    count = (_flatten(value, flat, load(ctx, values.CEILING)) - flat) // 8
    if count < 0 or (2 * known == load(catalogue, _SLOT_COUNT) and not _double_slots(catalogue)):
        return native.fail(ctx, context.CATALOGUE, value, value)[1]
    slot = _slot_of(catalogue, flat, count)
    if load(load(catalogue, _SLOTS), slot):
        return load(load(catalogue, _SLOTS), slot) - 1
    start = load(load(catalogue, _ENDS), known)
    if start + count > load(catalogue, _WORD_ROOM):
        if not _enlarge(catalogue, _WORDS, 2 * (start + count)):
            return native.fail(ctx, context.CATALOGUE, value, value)[1]
        store(catalogue, _WORD_ROOM, 2 * (start + count))
    for index in range(count):
        store(load(catalogue, _WORDS), start + index, load(flat, index))
    store(load(catalogue, _ENDS), known + 1, start + count)
    store(load(catalogue, _SLOTS), slot, known + 1)
    store(catalogue, _COUNT, known + 1)
    return known


@word_kernel
def code_of(catalogue: int, ctx: int, value: Value) -> int:
    """Codes count up from 0, in the order in which values first come."""
    first, second = value
    if first == FRACTION:
        first, second = -native.item(value, 1)[1], native.item(value, 0)[1]
    elif first > ATOM:
        return _look_up(catalogue, ctx, value)
    row = catalogue + 8 * (_RECENT + 3 * spread(first * 31 + second, _RECENT_BITS))
    if load(row, 2) == 0 or load(row, 0) != first or load(row, 1) != second:
        store(row, 0, first)
        store(row, 1, second)
        store(row, 2, _look_up(catalogue, ctx, value) + 1)
    return load(row, 2) - 1
