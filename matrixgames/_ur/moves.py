"""Listing, once for each stage, the moves that lead from one block of Ur positions to another.

See `_boards/ur_index.py` for heads, tails and blocks. A move that changes a tail serves all the
positions of a block at once. A *pair* is a block and its mirror: the same tails, with the other
side to roll.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy import uint64 as unsigned  # spares an index the test for a negative number
from numpy.typing import NDArray

from matrixgames._boards.ur_rule_sets import HEAD
from matrixgames._runtime.intrinsics import count_bits, lowest_bit
from matrixgames._runtime.jit import kernel
from matrixgames._tables.kernels import OPTIONS
from matrixgames._ur.heads import KINDS, ROLLS, SERVED, UNLINKED

MOVE = np.dtype(
    [
        ("start", np.int64),  # these three are of the block that the move reaches
        ("size", np.uint16),
        ("width", np.uint8),
        ("side", np.uint8),
        ("kind", np.uint8),  # see `heads.py`
        ("again", np.bool_),
    ]
)
PAIR = np.dtype(
    [
        ("starts", np.int64, 2),  # by side: of the block in which it rolls
        ("heads", np.int64, 2),  # how many it can have
        ("stuck", np.int64, 2),  # a bit for each throw that has no move
        ("first_move", np.int64),
        ("move_count", np.int64),
    ]
)
Records = NDArray[Any]


class Board(NamedTuple):
    """The rules and the index. Steps are numbered by their bit in the tail."""

    length: int
    rosettes: int
    protected: int
    capture_rolls_again: bool
    facing: NDArray[np.int64]  # by step: the opponent's bit for that square, or 0
    chances: tuple[float, ...]  # by roll
    own_codes: NDArray[np.int32]
    other_codes: NDArray[np.int32]
    ranks: NDArray[np.int32]
    heads: NDArray[np.int64]
    starts: NDArray[np.int64]


class Side(NamedTuple):
    tail: int
    off: int


@kernel(**OPTIONS, forceinline=True)
def _head_count(board: Board, side: Side) -> int:
    return int(board.heads[unsigned(side.off), count_bits(side.tail)])


@kernel(**OPTIONS, forceinline=True)
def _block_start(board: Board, own: Side, other: Side) -> int:
    counts = count_bits(own.tail), count_bits(other.tail)
    code = board.own_codes[unsigned(own.tail)] + board.other_codes[unsigned(other.tail)]
    size = _head_count(board, own) * _head_count(board, other)
    start = board.starts[unsigned(own.off), unsigned(other.off), counts[0], counts[1]]
    return int(start + board.ranks[unsigned(code)] * size)


@kernel(**OPTIONS, forceinline=True)
def _add_moves(
    moves: Records, count: int, board: Board, side: int, own: Side, other: Side
) -> tuple[int, int]:
    """The new count of moves, and the throws that are stuck."""
    heads = _head_count(board, own)
    stuck = UNLINKED[heads]
    for kind in range(KINDS):
        roll = kind + 1 if kind < ROLLS else HEAD  # far enough back to leave the tail
        targets = own.tail << roll if kind < ROLLS else 1 << (kind - ROLLS)
        targets &= ~own.tail & ((2 << board.length) - 1)
        while targets and SERVED[heads, kind]:
            bit = targets & -targets
            targets ^= bit
            captured = other.tail & board.facing[unsigned(lowest_bit(bit))]
            if captured and bit & board.protected:
                continue
            stuck &= ~SERVED[heads, kind]
            tail = (own.tail | bit) & ~(bit >> roll) & ~(1 << board.length)
            mover = Side(tail, own.off + (bit >> board.length))
            victim = Side(other.tail ^ captured, other.off)
            move = moves[unsigned(count)]
            move.side, move.kind = side, kind
            move.again = bit & board.rosettes != 0 or (captured != 0 and board.capture_rolls_again)
            to_roll, waiting = (mover, victim) if move.again else (victim, mover)
            move.start = _block_start(board, to_roll, waiting)
            move.width = _head_count(board, to_roll)
            move.size = move.width * _head_count(board, waiting)
            count += 1
    return count, stuck


@kernel(**OPTIONS)
def list_moves(
    pairs: Records, moves: Records, board: Board, offs: tuple[int, int], tails: NDArray[np.int64]
) -> int:
    """Describe the pair of each two tails. The result is the number of moves."""
    count = 0
    for number in range(len(tails)):
        pair = pairs[number]
        pair.first_move = count
        for side in range(2):
            own = Side(tails[number, side], offs[side])
            other = Side(tails[number, 1 - side], offs[1 - side])
            pair.starts[side] = _block_start(board, own, other)
            pair.heads[side] = _head_count(board, own)
            count, pair.stuck[side] = _add_moves(moves, count, board, side, own, other)
        pair.move_count = count - pair.first_move
    return count
