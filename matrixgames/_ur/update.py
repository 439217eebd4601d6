"""The Bellman update of a block of Ur positions (see `_boards/ur_index.py` for the blocks).

A block is updated together with its mirror, the same tails with the other side to roll. A move that
changes a tail serves all the block's positions at once, a row of vector minima at a time. Moves
within the head stay in the two blocks, and run from a schedule that puts successors first.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy import uint64 as unsigned  # spares an index the test for a negative number
from numpy.typing import NDArray

from matrixgames._boards.ur_rule_sets import HEAD
from matrixgames._runtime.arrays import Floats
from matrixgames._runtime.intrinsics import count_bits, lowest_bit
from matrixgames._runtime.jit import kernel
from matrixgames._runtime.vectors import LINE, keep_lower
from matrixgames._tables.kernels import OPTIONS

ROLLS = 4
WIDTH = 1 << HEAD
PLANE = WIDTH * WIDTH
# The scratch space, in ptails with a row for each head of the side concerned.
BEST = 0  # by side and roll: the opponent's advantage after the best move so far
SOLVED = 2 * ROLLS * PLANE  # the advantages of the first side and the second, then both negated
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
    """The rules and the index. Steps are numbered by their bit in the tail."""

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
    tail: int
    off: int
    shift: int  # from a position of this stage, this side to roll, to the value to use for it


class Blocks(NamedTuple):
    """Where a block and its mirror start, and the numbers of heads of the first side and second."""

    first: int
    second: int
    rows: int
    columns: int


@kernel(**OPTIONS, forceinline=True)
def block_start(board: Board, own: Side, other: Side, stage_start: int) -> int:
    counts = count_bits(own.tail), count_bits(other.tail)
    code = board.own_codes[unsigned(own.tail)] + board.other_codes[unsigned(other.tail)]
    size = board.heads[own.off, counts[0]] * board.heads[other.off, counts[1]]
    start = board.starts[own.off, other.off, counts[0], counts[1]]
    start += board.ranks[unsigned(code)] * size
    return int(start + own.shift if start >= stage_start else start)


@kernel(**OPTIONS, forceinline=True)
def head_count(board: Board, side: Side) -> int:
    return int(board.heads[side.off, count_bits(side.tail)])


@kernel(**OPTIONS, forceinline=True)
def list_moves(
    moves: Moves, board: Board, schedule: Schedule, stage_start: int, first: Side, second: Side
) -> int:
    count = 0
    for side in range(2):
        own, other = (second, first) if side else (first, second)
        heads = head_count(board, own)
        every_row = (1 << heads) - 1
        for roll in range(1, ROLLS + 1):
            movable = schedule.movable[heads, roll]
            sources = (own.tail << HEAD) | (WIDTH - 1)
            targets = ((sources << roll) >> HEAD) & ~own.tail & ((2 << board.length) - 1)
            while targets:
                bit, target = targets & -targets, lowest_bit(targets)
                targets ^= bit
                step = min(target + HEAD - roll, HEAD)
                rows = every_row & schedule.holding[unsigned(step)]
                captured = other.tail & board.facing[unsigned(target)]
                if not rows or (captured and bit & board.protected):
                    continue
                movable |= rows
                tail = (own.tail | bit) & ~(bit >> roll) & ~(1 << board.length)
                mover = Side(tail, own.off + (bit >> board.length), own.shift)
                victim = Side(other.tail ^ captured, other.off, other.shift)
                again = bit & board.rosettes or (captured and board.capture_rolls_again)
                to_roll, waiting = (mover, victim) if again else (victim, mover)
                move = moves[unsigned(count)]
                move.side, move.roll, move.rows, move.step = side, roll, rows, step
                move.again = again
                move.start = block_start(board, to_roll, waiting, stage_start)
                move.stride = head_count(board, to_roll)
                move.size = move.stride * head_count(board, waiting)
                count += 1
            if every_row & ~movable:
                move = moves[unsigned(count)]
                move.side, move.roll, move.rows = side, roll, every_row & ~movable
                move.start, move.size = STUCK, 0
                count += 1
    return count


@kernel(**OPTIONS, forceinline=True)
def play(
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
                advantage = -values[unsigned(origin + column * stride)]
                scratch[unsigned(at + column)] = min(scratch[unsigned(at + column)], advantage)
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
def clear(scratch: Floats, board: Board, rows: int, columns: int) -> None:
    for side in range(2):
        for row in range(WIDTH):
            scratch[unsigned(STAY + side * WIDTH + row)] = board.chances[0]
        for roll in range(ROLLS):
            ptail = BEST + (side * ROLLS + roll) * PLANE
            for row in range(columns if side else rows):
                for column in range(WIDTH):
                    scratch[unsigned(ptail + row * WIDTH + column)] = 1.0


@kernel(**OPTIONS, forceinline=True)
def _solve_mirrors(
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


@kernel(**OPTIONS, forceinline=True)
def update_wave(
    values: Floats,
    scratch: Floats,
    chances: tuple[float, ...],
    schedule: Schedule,
    wave: int,
    blocks: Blocks,
    margin: float,
    changes: tuple[float, float],
) -> tuple[float, float]:
    """Solve a wave's positions, and offer them to the moves within the head that reach them.

    `changes`, and the result, are the least and the greatest change in the first side's favour.
    """
    least, greatest = changes
    for cell in range(schedule.waves[wave, 0], schedule.waves[wave + 1, 0]):
        row, column = schedule.cells[unsigned(cell), 0], schedule.cells[unsigned(cell), 1]
        x, y = _solve_mirrors(scratch, chances, row, column, margin)
        x_at = unsigned(blocks.first + column * blocks.rows + row)
        y_at = unsigned(blocks.second + row * blocks.columns + column)
        x_change, y_change = x - values[x_at], values[y_at] - y
        least = min(least, min(x_change, y_change))
        greatest = max(greatest, max(x_change, y_change))
        values[x_at], values[y_at] = x, y
    for link in range(schedule.waves[wave, 1], schedule.waves[wave + 1, 1]):
        best, reached = schedule.links[unsigned(link), 0], schedule.links[unsigned(link), 1]
        scratch[best] = min(scratch[best], scratch[reached])
    return least, greatest
