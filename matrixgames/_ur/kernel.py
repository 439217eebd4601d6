"""One Gauss-Seidel pass over blocks of Ur positions (see `games._ur_index` for the blocks).

A block is updated together with its twin, the same lanes with the other side to roll. A move that
changes a lane serves all the block's positions at once, a row of vector minima at a time. Moves
within the head stay in the two blocks, and run from a schedule that puts successors first.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy import uint64 as unsigned  # spares an index the test for a negative number
from numpy.typing import NDArray

from matrixgames._runtime.intrinsics import count_bits, lowest_bit, prefetch
from matrixgames._runtime.jit import kernel
from matrixgames._runtime.vectors import LINE, keep_lower
from matrixgames._tables.kernels import OPTIONS
from matrixgames._tables.layout import Floats
from matrixgames.games._ur_boards import HEAD

ROLLS = 4
WIDTH = 1 << HEAD
PLANE = WIDTH * WIDTH
# The scratch space, in planes with a row for each head of the side concerned.
BEST = 0  # by side and roll: the opponent's edge after the best move so far
SOLVED = 2 * ROLLS * PLANE  # the edges of the first side and the second, then both negated
STAY = SOLVED + 4 * PLANE  # by side and head: the chance of having to pass
SCRATCH = STAY + 2 * WIDTH

# A move that leaves the block, or with `start` STUCK the heads that have no move for a roll.
MOVE = np.dtype(
    [(field, np.int64) for field in ("side", "roll", "rows", "step", "start", "stride", "size")]
    + [("again", np.int64)]
)
Moves = NDArray[Any]
STUCK = -1
MOST_MOVES = 2 * ROLLS * 18


class Board(NamedTuple):
    """The rules and the index. Steps are numbered by their bit in the lane."""

    length: int
    rosettes: int
    protected: int
    capture_rolls_again: bool
    facing: NDArray[np.int64]  # by step: the opponent's bit for that square, or 0
    chances: Floats  # by roll
    own_codes: NDArray[np.int32]
    other_codes: NDArray[np.int32]
    ranks: NDArray[np.int32]
    heads: NDArray[np.int64]
    starts: NDArray[np.int64]


class Schedule(NamedTuple):
    """What happens in the heads. A block's shape is the two sides' numbers of heads."""

    leaving: NDArray[np.int64]  # by head step and head: the head without that piece
    holding: NDArray[np.int64]  # by head step: a bit for each head with a piece there
    movable: NDArray[np.int64]  # by number of heads and roll: a bit for each head with a move
    spans: NDArray[np.int64]  # by shape: its first and last wave
    waves: NDArray[np.uint32]  # where each wave's cells and links begin
    cells: NDArray[np.uint8]  # pairs of heads; those of a wave do not lead to each other
    links: NDArray[np.uint16]  # a place in BEST, and the place in SOLVED that its move reaches


class Side(NamedTuple):
    lane: int
    off: int
    shift: int  # from a position of this stage, this side to roll, to the value to use for it


@kernel(**OPTIONS, forceinline=True)
def _block(board: Board, own: Side, other: Side, stage_start: int) -> int:
    counts = count_bits(own.lane), count_bits(other.lane)
    code = board.own_codes[unsigned(own.lane)] + board.other_codes[unsigned(other.lane)]
    size = board.heads[own.off, counts[0]] * board.heads[other.off, counts[1]]
    start = board.starts[own.off, other.off, counts[0], counts[1]]
    start += board.ranks[unsigned(code)] * size
    return int(start + own.shift if start >= stage_start else start)


@kernel(**OPTIONS, forceinline=True)
def _heads(board: Board, side: Side) -> int:
    return int(board.heads[side.off, count_bits(side.lane)])


@kernel(**OPTIONS, forceinline=True)
def _list_moves(
    moves: Moves, board: Board, schedule: Schedule, stage_start: int, first: Side, second: Side
) -> int:
    count = 0
    for side in range(2):
        own, other = (second, first) if side else (first, second)
        heads = _heads(board, own)
        every_row = (1 << heads) - 1
        for roll in range(1, ROLLS + 1):
            movable = schedule.movable[heads, roll]
            sources = own.lane << HEAD | WIDTH - 1
            targets = sources << roll >> HEAD & ~own.lane & (2 << board.length) - 1
            while targets:
                bit, target = targets & -targets, lowest_bit(targets)
                targets ^= bit
                step = min(target + HEAD - roll, HEAD)
                rows = every_row & schedule.holding[unsigned(step)]
                captured = other.lane & board.facing[unsigned(target)]
                if not rows or (captured and bit & board.protected):
                    continue
                movable |= rows
                lane = (own.lane | bit) & ~(bit >> roll) & ~(1 << board.length)
                mover = Side(lane, own.off + (bit >> board.length), own.shift)
                victim = Side(other.lane ^ captured, other.off, other.shift)
                again = bit & board.rosettes or (captured and board.capture_rolls_again)
                to_roll, waiting = (mover, victim) if again else (victim, mover)
                move = moves[unsigned(count)]
                move.side, move.roll, move.rows, move.step = side, roll, rows, step
                move.again = again
                move.start = _block(board, to_roll, waiting, stage_start)
                move.stride = _heads(board, to_roll)
                move.size = move.stride * _heads(board, waiting)
                count += 1
            if every_row & ~movable:
                move = moves[unsigned(count)]
                move.side, move.roll, move.rows = side, roll, every_row & ~movable
                move.start, move.size = STUCK, 0
                count += 1
    return count


@kernel(**OPTIONS, forceinline=True)
def _fetch(values: Floats, start: int, size: int) -> None:
    end = start + size
    while start < end:
        prefetch(values, start)
        start += LINE
    prefetch(values, end - 1)


@kernel(**OPTIONS, forceinline=True)
def _play(
    values: Floats, scratch: Floats, board: Board, schedule: Schedule, move: Any, columns: int
) -> None:
    rows, start, stride = move.rows, move.start, move.stride
    best = BEST + (move.side * ROLLS + move.roll - 1) * PLANE
    if start == STUCK:
        while rows:
            row = lowest_bit(rows)
            rows &= rows - 1
            scratch[unsigned(STAY + move.side * WIDTH + row)] += board.chances[unsigned(move.roll)]
            for column in range(WIDTH):
                scratch[unsigned(best + row * WIDTH + column)] = 0.0
        return
    rows_after = schedule.leaving[unsigned(move.step)]
    if move.again:
        while rows:
            row = lowest_bit(rows)
            rows &= rows - 1
            at, origin = best + row * WIDTH, start + rows_after[unsigned(row)]
            for column in range(columns):
                edge = -values[unsigned(origin + column * stride)]
                scratch[unsigned(at + column)] = min(scratch[unsigned(at + column)], edge)
    else:
        while rows:
            row = lowest_bit(rows)
            rows &= rows - 1
            at, origin = best + row * WIDTH, start + rows_after[unsigned(row)] * stride
            keep_lower(scratch, at, values, origin)
            if columns > LINE:
                keep_lower(scratch, at + LINE, values, origin + LINE)


@kernel(**OPTIONS, forceinline=True)
def _expected(scratch: Floats, chances: tuple[float, ...], best: int) -> float:
    total = 0.0
    for roll in range(ROLLS):
        total -= chances[roll] * scratch[unsigned(best + roll * PLANE)]
    return total


@kernel(**OPTIONS, forceinline=True)
def _clear(scratch: Floats, board: Board, rows: int, columns: int) -> None:
    for side in range(2):
        for row in range(WIDTH):
            scratch[unsigned(STAY + side * WIDTH + row)] = board.chances[0]
        for roll in range(ROLLS):
            plane = BEST + (side * ROLLS + roll) * PLANE
            for row in range(columns if side else rows):
                for column in range(WIDTH):
                    scratch[unsigned(plane + row * WIDTH + column)] = 1.0


@kernel(**OPTIONS, forceinline=True)
def _solve_twins(
    scratch: Floats, chances: tuple[float, ...], row: int, column: int, margin: float
) -> tuple[float, float]:
    """Each side passes to the other: two equations in two unknowns."""
    place = row * WIDTH + column
    first_moves = _expected(scratch, chances, BEST + place) - margin
    second_moves = _expected(scratch, chances, BEST + ROLLS * PLANE + column * WIDTH + row) + margin
    first_stays = scratch[unsigned(STAY + row)]
    second_stays = scratch[unsigned(STAY + WIDTH + column)]
    x = (first_moves - first_stays * second_moves) / (1 - first_stays * second_stays)
    y = second_moves - second_stays * x
    scratch[unsigned(SOLVED + place)] = x
    scratch[unsigned(SOLVED + PLANE + place)] = y
    scratch[unsigned(SOLVED + 2 * PLANE + place)] = -x
    scratch[unsigned(SOLVED + 3 * PLANE + place)] = -y
    return x, y


@kernel(**OPTIONS)
def sweep(
    values: Floats,
    scratch: Floats,
    move_lists: Moves,
    board: Board,
    schedule: Schedule,
    stage_start: int,
    offs: tuple[int, int],
    lanes: NDArray[np.int64],
    shifts: tuple[int, int],
    margin: float,
) -> tuple[float, float]:
    """Each round lists the moves of one pair of lanes and updates the pair before it.

    That leaves time to fetch the blocks that the moves lead to, a few at a time.
    """
    chances = board.chances[1], board.chances[2], board.chances[3], board.chances[4]
    fall = rise = 0.0
    count = rows = columns = first_block = second_block = 0
    for pair in range(len(lanes) + 1):
        ahead = min(pair, len(lanes) - 1)
        first = Side(lanes[ahead, 0], offs[0], shifts[0])
        second = Side(lanes[ahead, 1], offs[1], shifts[1])
        moves, coming = move_lists[pair & 1], move_lists[~pair & 1]
        coming_count = _list_moves(coming, board, schedule, stage_start, first, second)
        fetched = 0
        _clear(scratch, board, rows, columns)
        for number in range(count):
            move = moves[unsigned(number)]
            _play(values, scratch, board, schedule, move, rows if move.side else columns)
            if fetched < coming_count:
                _fetch(values, coming[fetched].start, coming[fetched].size)
                fetched += 1
        for wave in range(schedule.spans[rows, columns, 0], schedule.spans[rows, columns, 1]):
            if fetched < coming_count:
                _fetch(values, coming[fetched].start, coming[fetched].size)
                fetched += 1
            for cell in range(schedule.waves[wave, 0], schedule.waves[wave + 1, 0]):
                row, column = schedule.cells[unsigned(cell), 0], schedule.cells[unsigned(cell), 1]
                x, y = _solve_twins(scratch, chances, row, column, margin)
                x_at = unsigned(first_block + column * rows + row)
                y_at = unsigned(second_block + row * columns + column)
                x_change, y_change = x - values[x_at], values[y_at] - y
                fall = min(fall, min(x_change, y_change))
                rise = max(rise, max(x_change, y_change))
                values[x_at], values[y_at] = x, y
            for link in range(schedule.waves[wave, 1], schedule.waves[wave + 1, 1]):
                best, reached = schedule.links[unsigned(link), 0], schedule.links[unsigned(link), 1]
                scratch[best] = min(scratch[best], scratch[reached])
        for number in range(fetched, coming_count):
            _fetch(values, coming[number].start, coming[number].size)
        count, rows, columns = coming_count, _heads(board, first), _heads(board, second)
        if margin < 0 and first.lane == second.lane and first.off == second.off:
            count = rows = columns = 0
        first_block = _block(board, first, second, stage_start)
        second_block = _block(board, second, first, stage_start)
        _fetch(values, first_block, rows * columns)
        _fetch(values, second_block, rows * columns)
    return -fall, rise
