"""One Gauss-Seidel pass over blocks of Ur positions. The mathematics is all in `update.py`.

This file only hides the wait for memory. The moves of the next pair of blocks are listed early,
and the blocks that they lead to are prefetched one at a time, between the steps of this update.
"""

import numpy as np
from numpy.typing import NDArray

from matrixgames._runtime.arrays import Floats
from matrixgames._runtime.intrinsics import prefetch
from matrixgames._runtime.jit import kernel
from matrixgames._runtime.vectors import LINE
from matrixgames._tables.kernels import OPTIONS
from matrixgames._ur.update import (
    Blocks,
    Board,
    Moves,
    Schedule,
    Side,
    block_start,
    clear,
    head_count,
    list_moves,
    play,
    update_wave,
)


@kernel(**OPTIONS, forceinline=True)
def _prefetch_block(values: Floats, start: int, size: int) -> None:
    end = start + size
    while start < end:
        prefetch(values, start)
        start += LINE
    prefetch(values, end - 1)


@kernel(**OPTIONS, forceinline=True)
def _prefetch_next(values: Floats, moves: Moves, count: int, fetched: int) -> int:
    if fetched < count:
        _prefetch_block(values, moves[fetched].start, moves[fetched].size)
        fetched += 1
    return fetched


@kernel(**OPTIONS)
def sweep(
    values: Floats,
    scratch: Floats,
    move_lists: Moves,
    board: Board,
    schedule: Schedule,
    stage_start: int,
    offs: tuple[int, int],
    tails: NDArray[np.int64],
    shifts: tuple[int, int],
    margin: float,
) -> tuple[float, float]:
    """A `Task`. Each round lists the moves of one pair of tails and updates the pair before it."""
    chances = board.chances[1], board.chances[2], board.chances[3], board.chances[4]
    changes, count, blocks = (0.0, 0.0), 0, Blocks(0, 0, 0, 0)
    for pair in range(len(tails) + 1):
        ahead = min(pair, len(tails) - 1)
        first = Side(tails[ahead, 0], offs[0], shifts[0])
        second = Side(tails[ahead, 1], offs[1], shifts[1])
        moves, coming = move_lists[pair % 2], move_lists[1 - pair % 2]
        coming_count, fetched = list_moves(coming, board, schedule, stage_start, first, second), 0

        rows, columns = blocks.rows, blocks.columns
        clear(scratch, board, rows, columns)
        for number in range(count):
            move = moves[np.uint64(number)]
            play(values, scratch, board, schedule, move, rows if move.side else columns)
            fetched = _prefetch_next(values, coming, coming_count, fetched)
        for wave in range(schedule.spans[rows, columns, 0], schedule.spans[rows, columns, 1]):
            fetched = _prefetch_next(values, coming, coming_count, fetched)
            changes = update_wave(values, scratch, chances, schedule, wave, blocks, margin, changes)
        while fetched < coming_count:
            fetched = _prefetch_next(values, coming, coming_count, fetched)

        count, rows, columns = coming_count, head_count(board, first), head_count(board, second)
        if margin < 0 and first.tail == second.tail and first.off == second.off:
            count = rows = columns = 0
        first_start = block_start(board, first, second, stage_start)
        blocks = Blocks(first_start, block_start(board, second, first, stage_start), rows, columns)
        _prefetch_block(values, blocks.first, rows * columns)
        _prefetch_block(values, blocks.second, rows * columns)
    return -changes[0], changes[1]
