"""One Gauss-Seidel pass over tiles of Ludo positions (see `layout.py` for the matrices).

A *group* is a few arrangements with one home and one distance, so none leads to another. A tile
sets a group of the first side against a group of the second, with either side to roll. Opponents
never block, so one move serves a whole row of the tile, as a run of vector minima.
"""

from typing import NamedTuple

import numpy as np
from numpy import uint64 as unsigned  # spares an index the test for a negative number
from numpy.typing import NDArray

from matrixgames._boards.ludo_track import SIX
from matrixgames._runtime.arrays import Floats
from matrixgames._runtime.intrinsics import lowest_bit
from matrixgames._runtime.jit import kernel
from matrixgames._runtime.lines import keep_lower, load_line
from matrixgames._runtime.vectors import LINE
from matrixgames._tables.kernels import OPTIONS

GROUP = 64  # the most arrangements in a group
# The scratch space: each side's sums over the rolls that move, then one row.
BEST = 2 * GROUP * GROUP
SCRATCH = BEST + GROUP
UNUSED = 1.0  # in an entry with two pegs on one square: worse for the mover than any real advantage


class Rules(NamedTuple):
    """Arrangements are numbered through all the homes."""

    homes: NDArray[np.int64]  # by arrangement
    ranks: NDArray[np.int64]
    squares: NDArray[np.int64]  # by arrangement and side: a bit for each square of the track
    passes: NDArray[np.float64]  # by arrangement: the chance that the turn ends without a move
    divisors: NDArray[np.float64]  # by arrangement: 5 if a six is only rolled again, else 6
    move_starts: NDArray[np.uint32]  # by arrangement * 6 + roll - 1
    moves: NDArray[np.uint32]  # the arrangement after, and the opponent's step for the square
    losing: NDArray[np.uint32]  # by arrangement and step: its rank without a peg on that step
    groups: NDArray[np.int64]  # the first arrangement of each, and an end
    holders: NDArray[np.int64]  # by group and step: a bit for each member with a peg there
    sizes: NDArray[np.int64]  # by home
    starts: NDArray[np.int64]


class Side(NamedTuple):
    group: int
    first: int
    size: int
    shift: int  # from a position of this stage, this side to roll, to the value to use for it


@kernel(**OPTIONS, forceinline=True)
def _row(rules: Rules, stage_start: int, waiting: int, rolling_home: int, shift: int) -> int:
    start = rules.starts[unsigned(rules.homes[unsigned(waiting)]), unsigned(rolling_home)]
    start += shift if start >= stage_start else 0
    return int(start + rules.ranks[unsigned(waiting)] * rules.sizes[unsigned(rolling_home)])


@kernel(**OPTIONS, forceinline=True)
def _add_turns(
    values: Floats, scratch: Floats, sums: int, rules: Rules, stage: int, own: Side, other: Side
) -> None:
    """Sum the mover's best advantages over the rolls 1 to 5, after which the other side rolls."""
    home, column = rules.homes[other.first], rules.ranks[other.first]
    for member in range(own.size):
        total = sums + member * GROUP
        for n in range(other.size):
            scratch[unsigned(total + n)] = 0.0
        for roll in range(SIX - 1):
            slot = unsigned((own.first + member) * SIX + roll)
            begin, end = rules.move_starts[slot], rules.move_starts[slot + unsigned(1)]
            if begin == end:
                continue
            for n in range(GROUP):
                scratch[unsigned(BEST + n)] = UNUSED
            for move in range(begin, end):
                after, square = rules.moves[unsigned(move), 0], rules.moves[unsigned(move), 1]
                row = _row(rules, stage, after, home, other.shift)
                for n in range(0, other.size, LINE):
                    keep_lower(scratch, BEST + n, load_line(values, row + column + n))
                victims = rules.holders[unsigned(other.group), square]
                while victims:
                    n = lowest_bit(victims)
                    victims &= victims - 1
                    advantage = values[
                        unsigned(row + rules.losing[unsigned(other.first + n), square])
                    ]
                    scratch[unsigned(BEST + n)] = min(scratch[unsigned(BEST + n)], advantage)
            for n in range(other.size):
                scratch[unsigned(total + n)] -= scratch[unsigned(BEST + n)]


@kernel(**OPTIONS, forceinline=True)
def _add_sixes(
    values: Floats, scratch: Floats, sums: int, rules: Rules, stage: int, own: Side, other: Side
) -> None:
    """Add the best advantage after a six, when the same side rolls again."""
    other_home, row = rules.homes[other.first], rules.ranks[other.first]
    for member in range(own.size):
        slot = unsigned((own.first + member) * SIX + SIX - 1)
        begin, end = rules.move_starts[slot], rules.move_starts[slot + unsigned(1)]
        if begin == end:
            continue
        for n in range(GROUP):
            scratch[unsigned(BEST + n)] = -UNUSED
        for move in range(begin, end):
            after, square = rules.moves[unsigned(move), 0], rules.moves[unsigned(move), 1]
            start = rules.starts[unsigned(other_home), unsigned(rules.homes[after])]
            start += rules.ranks[after] + (own.shift if start >= stage else 0)
            stride = rules.sizes[unsigned(rules.homes[after])]
            victims = rules.holders[unsigned(other.group), square]
            for n in range(other.size):
                rank = row + n
                if (victims >> n) & 1:
                    rank = rules.losing[unsigned(other.first + n), square]
                advantage = values[unsigned(start + rank * stride)]
                scratch[unsigned(BEST + n)] = max(scratch[unsigned(BEST + n)], advantage)
        for n in range(other.size):
            scratch[unsigned(sums + member * GROUP + n)] += scratch[unsigned(BEST + n)]


@kernel(**OPTIONS, forceinline=True)
def _side(rules: Rules, group: int, shift: int) -> Side:
    return Side(group, rules.groups[group], rules.groups[group + 1] - rules.groups[group], shift)


@kernel(**OPTIONS)
def sweep(
    values: Floats,
    scratch: Floats,
    rules: Rules,
    stage_start: int,
    tiles: NDArray[np.int64],
    shifts: tuple[int, int],
    margin: float,
    overshoot: float,
) -> tuple[float, float]:
    fall = rise = 0.0
    for tile in range(len(tiles)):
        first, second = (
            _side(rules, tiles[tile, 0], shifts[0]),
            _side(rules, tiles[tile, 1], shifts[1]),
        )
        if margin < 0 and first.group == second.group:
            continue
        for side in range(2):
            own, other = (second, first) if side else (first, second)
            _add_turns(values, scratch, side * GROUP * GROUP, rules, stage_start, own, other)
            _add_sixes(values, scratch, side * GROUP * GROUP, rules, stage_start, own, other)
        first_home, second_home = rules.homes[first.first], rules.homes[second.first]
        x_start = _row(rules, stage_start, second.first, first_home, first.shift)
        x_stride = rules.sizes[first_home]
        for i in range(first.size):
            a = unsigned(first.first + i)
            y_start = _row(rules, stage_start, first.first + i, second_home, second.shift)
            y_start += rules.ranks[second.first]
            for j in range(second.size):
                b = unsigned(second.first + j)
                x_at = unsigned(x_start + j * x_stride + rules.ranks[a])
                y_at = unsigned(y_start + j)
                if rules.squares[a, 0] & rules.squares[b, 1]:
                    values[x_at] = values[y_at] = UNUSED
                    continue
                first_moves = scratch[unsigned(i * GROUP + j)] / rules.divisors[a] - margin
                second_sum = scratch[unsigned((GROUP + j) * GROUP + i)]
                second_moves = second_sum / rules.divisors[b] + margin
                # Each side passes to the other: two equations in two unknowns.
                x = first_moves - rules.passes[a] * second_moves
                x /= 1 - rules.passes[a] * rules.passes[b]
                y = second_moves - rules.passes[b] * x
                x_change, y_change = x - values[x_at], values[y_at] - y
                fall = min(fall, min(x_change, y_change))
                rise = max(rise, max(x_change, y_change))
                values[x_at], values[y_at] = x + overshoot * x_change, y - overshoot * y_change
    return -fall, rise
