"""One Gauss-Seidel pass over pairs of blocks of Ur positions.

This file finds the blocks in the table, and hides the wait for them. The mathematics is in
`update.py`.
"""

from typing import Any

from numpy import uint64 as unsigned  # spares an index the test for a negative number

from matrixgames._runtime.arrays import Floats
from matrixgames._runtime.intrinsics import prefetch
from matrixgames._runtime.jit import kernel
from matrixgames._runtime.lines import line_of, load_line, store_line
from matrixgames._runtime.vectors import LINE, greatest, larger, least, multiply_add, smaller
from matrixgames._tables.kernels import OPTIONS
from matrixgames._ur.moves import Records
from matrixgames._ur.update import COPY, Chances, clear, copy_negated_block, play, solve_row

AHEAD = 12  # how many moves early a block is prefetched


@kernel(**OPTIONS, forceinline=True)
def _reached(move: Any, stage_start: int, shifts: tuple[int, int]) -> int:
    shift = shifts[0] if move.side != move.again else shifts[1]
    return int(move.start + shift if move.start >= stage_start else move.start)


@kernel(**OPTIONS, forceinline=True)
def _prefetch(values: Floats, start: int, size: int) -> None:
    end = start + size + LINE - 1
    while start < end:
        prefetch(values, start)
        start += LINE


@kernel(**OPTIONS, forceinline=True)
def _write(
    values: Floats, scratch: Floats, start: int, size: int, overshoot: float
) -> tuple[float, float]:
    """Replace a block by the negated COPY. The largest fall of an entry, and the largest rise."""
    lowest = highest = line_of(0.0)
    for cell in range(0, size - LINE + 1, LINE):
        new = 0 - load_line(scratch, COPY + cell)
        changes = new - load_line(values, start + cell)
        store_line(values, start + cell, multiply_add(changes, overshoot, new))
        lowest, highest = smaller(lowest, changes), larger(highest, changes)
    low, high = least(lowest), greatest(highest)
    for cell in range(size - size % LINE, size):  # what follows may be another thread's
        value = -scratch[unsigned(COPY + cell)]
        change = value - values[unsigned(start + cell)]
        values[unsigned(start + cell)] = value + overshoot * change
        low, high = min(low, change), max(high, change)
    return -low, high


@kernel(**OPTIONS)
def sweep(
    values: Floats,
    scratch: Floats,
    chances: Chances,
    pairs: Records,
    moves: Records,
    stage_start: int,
    shifts: tuple[int, int],
    margin: float,
    overshoot: float,
) -> tuple[float, float]:
    """The work of a `Task`."""
    against = in_favour = 0.0
    for pair in pairs:
        if margin < 0 and pair.starts[0] == pair.starts[1]:
            continue
        rows, columns = pair.heads[0], pair.heads[1]
        for side in range(2):
            _prefetch(values, pair.starts[side] + shifts[side], rows * columns)
            clear(scratch, chances, side, pair.heads[side], pair.stuck[side])
        for number in range(pair.first_move, pair.first_move + pair.move_count):
            coming = moves[unsigned(min(number + AHEAD, len(moves) - 1))]
            _prefetch(values, _reached(coming, stage_start, shifts), coming.size)
            move = moves[unsigned(number)]
            play(values, scratch, pair, move, _reached(move, stage_start, shifts))
        for row in range(rows - 1, -1, -1):
            solve_row(scratch, chances, rows, columns, row, margin)
        for side in range(2):
            copy_negated_block(scratch, side, rows, columns)
            start = pair.starts[side] + shifts[side]
            fall, rise = _write(values, scratch, start, rows * columns, overshoot)
            against = max(against, rise if side else fall)
            in_favour = max(in_favour, fall if side else rise)
    return against, in_favour
