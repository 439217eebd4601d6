"""One thread's position and scratch space, in one record so that a call passes one pointer.

Each side sees the grid as its own matrix game: it mixes over its *choices* (columns for player
one, rows for player two) and must do well on every *line* (the opponent's choices).
A square is `8 * row + column`, and a move is `square + 64 * amount`.
"""

from collections.abc import Callable
from typing import Any, TypeAlias, cast

import numpy as np

from matrixgames._runtime.jit import kernel
from matrixgames._runtime.vectors import load, multiply_add, store

Worker: TypeAlias = Any

SIDE = 6
LANES = 8
SQUARES = SIDE * SIDE
MAX_MOVES = SQUARES * 64
KEY_WORDS = 5
CLOSED = 127  # in `grid`: a square that a player who moves alone has decided to leave empty
NO_MOVE = 0

# The move-ordering network's sizes.
UNITS = 32
LINE_FEATURES = 9
WEIGHT_ROWS = 528

_FRAME = np.dtype(
    [
        ("certificate", "f8", (2, LANES)),
        ("key", "i8", (KEY_WORDS,)),
        ("hash", "i8"),
        ("rank", "i8", (2, LANES)),  # where each row and each column stands in the key
        ("lower", "f8"),
        ("upper", "f8"),
        ("best", "i8"),
        ("killer", "i8"),
        ("count", "i8"),  # of rated moves
        ("merits", "f4", (MAX_MOVES,)),
        ("moves", "i2", (MAX_MOVES,)),
    ],
    align=True,
)

# Vectors come first, so that they stay aligned.
WORKER = np.dtype(
    [
        ("board", "f8", (2, LANES, LANES)),  # [side, line, choice]: that side's winnings
        ("vacant", "f8", (2, LANES, LANES)),  # the same layout: 1 on an empty square
        ("unit", "f8", (LANES, LANES)),
        ("is_choice", "f8", (2, LANES)),
        ("certificate", "f8", (2, LANES)),  # the mix that last won for each side
        ("mix", "f8", (2, LANES)),  # the latest equilibrium
        ("tableau", "f8", (LANES, LANES)),
        ("features", "f8", (2, LINE_FEATURES, LANES)),
        ("counts", "f8", (2, LANES)),
        ("weights", "f4", (WEIGHT_ROWS, UNITS)),
        ("first_layer", "f4", (2 * LANES + 2, UNITS)),
        ("second_layer", "f4", (2 * LANES + 2, UNITS)),
        ("pushes", "f4", (2 * LANES, UNITS)),
        ("square_layer", "f4", (SIDE * LANES, UNITS)),
        ("logits", "f4", (SIDE * LANES, UNITS)),
        ("context", "f4", (8,)),
        ("basic", "i8", (LANES,)),
        ("nonbasic", "i8", (LANES,)),
        ("signature", "i8", (4, LANES)),
        ("grid", "i8", (SIDE * LANES,)),
        ("choices", "i8", (2,)),
        ("hands", "i8", (2,)),
        ("goal", "f8", (2,)),  # a side wins the test if its own score reaches its goal
        ("vacancies", "i8"),  # one bit for each empty square
        ("empties", "i8"),
        ("root", "i8"),  # `empties` at the root
        ("horizon", "i8"),  # `empties` at which to estimate; 0 plays to the end
        ("token_scale", "f8"),
        ("noise", "f8"),
        ("random", "i8"),
        ("nodes", "i8"),
        ("node_limit", "i8"),
        ("stopped", "i8"),
        ("signals", "i8"),  # address of the stop flag, followed by the marks on busy moves
        ("has_company", "i8"),
        ("table", "i8"),  # address
        ("buckets", "i8"),
        ("key_words", "i8"),
        ("filled", "i8"),
        ("frames", _FRAME, (SQUARES + 1,)),  # by `empties`
    ],
    align=True,
)

# Kernels that only kernels call: no wrappers and no reference counts, so they compile faster.
inner = kernel(_nrt=False, no_cpython_wrapper=True, no_cfunc_wrapper=True)
entry_point = kernel(_nrt=False, no_cfunc_wrapper=True)
# A literal or a narrow integer as an argument would compile another copy of the callee.
int64 = cast(Callable[[Any], int], np.int64)


@inner
def _toggle(worker: Worker, square: int, tokens: int, step: int) -> None:
    """Fill a square with signed `tokens` (step 1), or empty it again (step -1)."""
    row, column = square >> 3, square & 7
    across, down = load(worker.unit, column), load(worker.unit, row)
    change = tokens * step
    store(worker.board, multiply_add(across, change, load(worker.board, 0, row)), 0, row)
    store(worker.board, multiply_add(down, -change, load(worker.board, 1, column)), 1, column)
    store(worker.vacant, multiply_add(across, -step, load(worker.vacant, 0, row)), 0, row)
    store(worker.vacant, multiply_add(down, -step, load(worker.vacant, 1, column)), 1, column)
    worker.grid[square] += (tokens if tokens else CLOSED) * step
    worker.hands[int(tokens < 0)] -= abs(tokens) * step
    worker.vacancies ^= 1 << square
    worker.empties -= step


@inner
def make_move(worker: Worker, mover: int, move: int) -> None:
    _toggle(worker, move & 63, (1 - 2 * mover) * (move >> 6), int64(1))


@inner
def undo_move(worker: Worker, mover: int, move: int) -> None:
    _toggle(worker, move & 63, (1 - 2 * mover) * (move >> 6), int64(-1))


@inner
def set_position(worker: Worker, cells: Any, first_tokens: int, second_tokens: int) -> None:
    """Lay out `cells`, a matrix of signed tokens, for a game with these starting hands."""
    rows, columns = cells.shape
    worker.choices[0], worker.choices[1] = columns, rows
    worker.hands[0], worker.hands[1] = first_tokens, second_tokens
    worker.token_scale = 20 / max(20, first_tokens, second_tokens)
    worker.empties = rows * columns
    worker.vacancies = 0
    for row in range(LANES):
        worker.is_choice[0, row], worker.is_choice[1, row] = row < columns, row < rows
        for column in range(LANES):
            on_grid = row < rows and column < columns
            worker.unit[row, column] = row == column
            worker.board[0, row, column] = worker.board[1, column, row] = 0
            worker.vacant[0, row, column] = worker.vacant[1, column, row] = on_grid
            if on_grid:
                worker.grid[8 * row + column] = 0
                worker.vacancies |= 1 << 8 * row + column
    for row in range(rows):
        for column in range(columns):
            if cells[row, column]:
                _toggle(worker, 8 * row + column, int64(cells[row, column]), int64(1))
    worker.root = worker.empties
