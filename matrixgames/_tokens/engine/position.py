"""Making and undoing moves. A square is `8 * row + column`, and a move `square + PILE * amount`."""

from typing import Any

from matrixgames._runtime.vectors import load, multiply_add, store
from matrixgames._tokens.engine.worker import LANES, Worker, inner, int64

PILE = 64
NO_MOVE = 0
CLOSING = 1 << 13  # added to a square: the move that leaves it empty for good
PASSING = 1 << 14
CLOSED = 127  # such a square among the cells, and in a key


@inner
def pile_of(move: int) -> int:
    return (move % CLOSING) // PILE


@inner
def placing(square: int, amount: int) -> int:
    return square + (PILE * amount if amount else CLOSING)


@inner
def in_hand(worker: Worker, side: int) -> int:
    """The side's tokens, or 0 if it is out."""
    hand: int = worker.hands[side]
    return hand if hand >= worker.least else 0


@inner
def largest_pile(worker: Worker, side: int) -> int:
    return min(in_hand(worker, side), worker.max_pile)


@inner
def is_over(worker: Worker) -> bool:
    all_out = not in_hand(worker, int64(0)) and not in_hand(worker, int64(1))
    return bool(worker.empties == 0 or all_out or worker.passes[worker.empties] == 2)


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
    worker.hands[int(tokens < 0)] -= abs(tokens) * step
    worker.vacancies ^= 1 << square
    worker.empties -= step
    worker.level = 2 * worker.empties - worker.passes[worker.empties]


@inner
def _play(worker: Worker, mover: int, move: int, step: int) -> None:
    if move == PASSING:
        worker.passes[worker.empties] += step
        worker.level -= step
    else:
        _toggle(worker, move % PILE, (1 - 2 * mover) * pile_of(move), step)


@inner
def make_move(worker: Worker, mover: int, move: int) -> None:
    _play(worker, mover, move, int64(1))


@inner
def undo_move(worker: Worker, mover: int, move: int) -> None:
    _play(worker, mover, move, int64(-1))


@inner
def set_position(
    worker: Worker, cells: Any, first_tokens: int, second_tokens: int, passes: int
) -> None:
    """Lay out `cells`, a matrix of signed tokens or CLOSED. The tokens count those on it too."""
    rows, columns = cells.shape
    worker.choices[0], worker.choices[1] = columns, rows
    worker.hands[0], worker.hands[1] = first_tokens, second_tokens
    worker.token_scale = 20 / max(20, first_tokens, second_tokens)
    worker.empties = rows * columns
    worker.vacancies = 0
    for row in range(LANES):
        worker.is_choice[0, row], worker.is_choice[1, row] = row < columns, row < rows
        worker.lane_numbers[row] = row
        for column in range(LANES):
            on_grid = row < rows and column < columns
            worker.unit[row, column] = row == column
            worker.board[0, row, column] = worker.board[1, column, row] = 0
            worker.vacant[0, row, column] = worker.vacant[1, column, row] = on_grid
            if on_grid:
                worker.vacancies |= 1 << (8 * row + column)
    for empties in range(worker.empties + 1):
        worker.passes[empties] = 0
    for row in range(rows):
        for column in range(columns):
            cell = int64(cells[row, column])
            if cell:
                _toggle(worker, 8 * row + column, 0 if cell == CLOSED else cell, int64(1))
    worker.passes[worker.empties] = passes if worker.empties else 0
    worker.root = worker.level = 2 * worker.empties - worker.passes[worker.empties]
