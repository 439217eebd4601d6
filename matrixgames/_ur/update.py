"""The Bellman update of a pair of blocks (see `moves.py`), in scratch space.

`play` offers each move that leaves the pair to a row of positions at a time. `solve_row` then
solves the positions with one head of the first side, after those with its more advanced heads.
Moves are compared by the opponent's advantage after them, so the least is the best.
"""

from typing import Any, TypeAlias

from numpy import uint64 as unsigned  # spares an index the test for a negative number

from matrixgames._runtime.arrays import Floats
from matrixgames._runtime.intrinsics import lowest_bit
from matrixgames._runtime.jit import kernel
from matrixgames._runtime.lines import keep_lower, line_of, load_line, store_line, transpose
from matrixgames._runtime.vectors import LINE, multiply_add, smaller
from matrixgames._tables.kernels import OPTIONS
from matrixgames._ur.heads import AFTER, AGAIN, CHOICES, LINKS, NO_LINK, ROLLS, SERVED, WIDTH

PLANE = WIDTH * WIDTH
# The scratch space, in rows of WIDTH. A side's plane has a row for each of its heads.
BEST = 0  # a plane for each side and roll, so a row for each throw: the best move so far
FIRST_LINKED = 2 * ROLLS * PLANE  # a row for each link of the first side: what its move gives
SECOND_LINKED = FIRST_LINKED + (NO_LINK + 1) * WIDTH  # the same for the second, in the row in hand
STAY = SECOND_LINKED + NO_LINK  # a row for each side: by head, the chance of having to pass
MOVED, SCALE, OFFSET = (STAY + row * WIDTH for row in (2, 3, 4))  # see `solve_row`
COPY = OFFSET + WIDTH  # a block
SCRATCH = COPY + PLANE + WIDTH
NO_MOVE = 1.0  # worse than any advantage

Chances: TypeAlias = tuple[float, ...]  # by roll


@kernel(**OPTIONS, forceinline=True)
def _fill_rows(scratch: Floats, start: int, rows: int, number: float) -> None:
    for row in range(rows):
        for column in range(0, WIDTH, LINE):
            store_line(scratch, start + row * WIDTH + column, line_of(number))


@kernel(**OPTIONS, forceinline=True)
def clear(scratch: Floats, chances: Chances, side: int, heads: int, stuck: int) -> None:
    """Begin a side's turn. A throw that is stuck adds nothing but its chance of passing."""
    best, stay = BEST + side * ROLLS * PLANE, STAY + side * WIDTH
    for roll in range(ROLLS):
        _fill_rows(scratch, best + roll * PLANE, heads, NO_MOVE)
    _fill_rows(scratch, FIRST_LINKED + NO_LINK * WIDTH, 1, NO_MOVE)
    _fill_rows(scratch, SECOND_LINKED, NO_LINK // WIDTH, NO_MOVE)
    _fill_rows(scratch, stay, 1, chances[0])
    while stuck:
        throw = lowest_bit(stuck)
        stuck ^= 1 << throw
        scratch[unsigned(stay + throw % WIDTH)] += chances[1 + throw // WIDTH]
        _fill_rows(scratch, best + throw * WIDTH, 1, 0.0)


@kernel(**OPTIONS, forceinline=True)
def _copy_transposed(
    source: Floats, start: int, width: int, scratch: Floats, stride: int, rows: int, columns: int
) -> None:
    """Make the source's columns the rows of COPY, which are `stride` apart."""
    for column in range((columns - 1) & LINE, -1, -LINE):  # a line may run into the next row
        for row in range(0, rows, LINE):
            square = start + column * width + row, width
            transpose(source, square, scratch, (COPY + row * stride + column, stride))


@kernel(**OPTIONS, forceinline=True)
def play(values: Floats, scratch: Floats, pair: Any, move: Any, start: int) -> None:
    """Offer a move, whose block is at `start`, to each throw that can make it."""
    throws, columns = SERVED[unsigned(pair.heads[move.side]), move.kind], pair.heads[move.side ^ 1]
    source, stride, sign = values, int(move.width), 1.0
    if move.again:  # the block is the mover's own
        _copy_transposed(values, start, stride, scratch, WIDTH, stride, columns)
        source, start, stride, sign = scratch, COPY, WIDTH, -1.0
    best, heads_after = BEST + move.side * ROLLS * PLANE, AFTER[move.kind]
    while throws:
        throw = lowest_bit(throws)
        throws ^= 1 << throw
        at, origin = best + throw * WIDTH, start + heads_after[unsigned(throw)] * stride
        keep_lower(scratch, at, sign * load_line(source, origin))
        if columns > LINE:
            keep_lower(scratch, at + LINE, sign * load_line(source, origin + LINE))


@kernel(**OPTIONS, forceinline=True)
def _solve_position(
    scratch: Floats, chances: Chances, row: int, column: int, margin: float
) -> None:
    """Compiled for each column apart, so that its links become constants."""
    moved = margin
    for roll in range(ROLLS - 1, -1, -1):  # the lowest roll waits for the position before
        best = scratch[unsigned(BEST + (ROLLS + roll) * PLANE + column * WIDTH + row)]
        for choice in range(CHOICES):
            link = LINKS[WIDTH, column, roll, choice]
            if link != NO_LINK:
                best = min(best, scratch[unsigned(SECOND_LINKED + link)])
        moved -= chances[roll + 1] * best
    y = moved * scratch[unsigned(SCALE + column)] + scratch[unsigned(OFFSET + column)]
    x = scratch[unsigned(MOVED + column)] - scratch[unsigned(STAY + row)] * y
    scratch[unsigned(SECOND_LINKED + column)] = x
    scratch[unsigned(SECOND_LINKED + AGAIN + column)] = -y


@kernel(**OPTIONS, forceinline=True)
def solve_row(
    scratch: Floats, chances: Chances, rows: int, columns: int, row: int, margin: float
) -> None:
    """The advantages x of the first side and y of the second, each of which passes to the other.

    With m what the rolls that move are worth and s the chance of the others, x = m₁ - s₁·y and
    y = m₂ - s₂·x. So y = m₂·SCALE + OFFSET. Only m₂ depends on other positions of the row.
    """
    links = LINKS[unsigned(rows), unsigned(row)]
    for column in range(0, columns, LINE):
        moved = line_of(-margin)
        for roll in range(ROLLS - 1, -1, -1):
            best = load_line(scratch, BEST + roll * PLANE + row * WIDTH + column)
            for choice in range(CHOICES):
                linked = FIRST_LINKED + links[roll, choice] * WIDTH
                best = smaller(best, load_line(scratch, linked + column))
            moved = multiply_add(best, -chances[roll + 1], moved)
        second_stays = load_line(scratch, STAY + WIDTH + column)
        scale = 1 / (1 - second_stays * scratch[unsigned(STAY + row)])
        store_line(scratch, MOVED + column, moved)
        store_line(scratch, SCALE + column, scale)
        store_line(scratch, OFFSET + column, (0 - scale * second_stays) * moved)
    # A loop for each number of pieces in the second side's head, short enough to be unrolled.
    if columns > 15:
        _solve_position(scratch, chances, row, 15, margin)
    if columns > 11:
        for column in range(14, 10, -1):
            _solve_position(scratch, chances, row, column, margin)
    if columns > 5:
        for column in range(10, 4, -1):
            _solve_position(scratch, chances, row, column, margin)
    if columns > 1:
        for column in range(4, 0, -1):
            _solve_position(scratch, chances, row, column, margin)
    _solve_position(scratch, chances, row, 0, margin)
    for column in range(0, columns, LINE):
        x = load_line(scratch, SECOND_LINKED + column)
        minus_y = load_line(scratch, SECOND_LINKED + AGAIN + column)
        store_line(scratch, FIRST_LINKED + row * WIDTH + column, 0 - minus_y)
        store_line(scratch, FIRST_LINKED + (AGAIN + row) * WIDTH + column, 0 - x)


@kernel(**OPTIONS, forceinline=True)
def copy_negated_block(scratch: Floats, side: int, rows: int, columns: int) -> None:
    """Lay out a side's solved advantages in COPY as the table has them, but negated."""
    if side == 0:
        _copy_transposed(scratch, FIRST_LINKED + AGAIN * WIDTH, WIDTH, scratch, rows, columns, rows)
        return
    for row in range(rows):
        for column in range(0, WIDTH, LINE):  # a line may run into the next row
            advantages = load_line(scratch, FIRST_LINKED + row * WIDTH + column)
            store_line(scratch, COPY + row * columns + column, 0 - advantages)
