"""A position's key: the whole grid, a byte a square, with its rows and columns sorted.

Any order of the lines gives a true key. A good one gives the same key to every grid that differs
only in that order, so lines are sorted by signatures that no permutation changes. Lines with equal
signatures keep their order, so a position may, rarely, have two keys.
"""

from typing import Any

from matrixgames._runtime.vectors import (
    Vector,
    load,
    multiply_add,
    store,
    where_positive,
    zeros_like,
)
from matrixgames._tokens.engine.position import CLOSED, NO_MOVE, PASSING, PILE, set_position
from matrixgames._tokens.engine.worker import LANES, Frame, Worker, entry_point, inner, int64

ROWS, COLUMNS = range(2)  # the axes: `worker.board[axis]` has a vector for each such line


@inner
def _bytes(worker: Worker, axis: int, line: int) -> Vector:
    """A line's squares as the key has them: 0 if empty, else signed tokens or CLOSED."""
    tokens = load(worker.board, axis, line) * (1 - 2 * axis)
    no_tokens = (1.0 - load(worker.vacant, axis, line)) * CLOSED
    return where_positive(tokens, tokens, where_positive(0.0 - tokens, tokens + 256, no_tokens))


@inner
def _mark(squares: Vector) -> Vector:
    return squares * multiply_add(squares, squares + 61, 1009)


@inner
def make_key(worker: Worker, frame: Frame) -> None:
    """A signature sums a line's squares, each weighted by the marks of the line that crosses it."""
    for axis in range(2):
        sums = zeros_like(load(worker.unit, 0))
        for crossing in range(worker.choices[axis]):
            squares = _bytes(worker, 1 - axis, crossing)
            store(worker.squares, squares, 1 - axis, crossing)
            sums = sums + _mark(squares)
        store(worker.marks, sums, axis)
    for axis in range(2):
        signatures = load(worker.lane_numbers)  # below the rest, and exact: no two are equal
        for crossing in range(worker.choices[axis]):
            squares = load(worker.squares, 1 - axis, crossing)
            weight = LANES * (worker.marks[1 - axis, crossing] + 1)
            signatures = multiply_add(squares * (squares + 7), weight, signatures)
        store(worker.signatures, signatures)
        ranks = zeros_like(signatures)
        for other in range(worker.choices[1 - axis]):
            ranks = ranks + where_positive(signatures - worker.signatures[other], 1.0, 0.0)
        store(frame.rank, ranks, axis)
    _pack(worker, frame)


@inner
def _pack(worker: Worker, frame: Frame) -> None:
    columns, rows = worker.choices[0], worker.choices[1]
    packed = zeros_like(load(worker.unit, 0))  # a row in each lane: 48 bits at most, so exact
    for column in range(columns):
        place_value = 1 << (8 * int(frame.rank[COLUMNS, column]))
        packed = multiply_add(load(worker.squares, COLUMNS, column), place_value, packed)
    store(worker.signatures, packed)
    for word in range(len(frame.key)):
        frame.key[word] = 0
    for row in range(rows):
        bits, start = int(worker.signatures[row]), 8 * columns * int(frame.rank[ROWS, row])
        frame.key[start >> 6] |= bits << (start & 63)
        frame.key[(start >> 6) + 1] |= bits >> 1 >> (63 - (start & 63))


@inner
def move_in_key(frame: Frame, move: int) -> int:
    if move in (NO_MOVE, PASSING):
        return move
    row, column = frame.rank[ROWS, (move >> 3) & 7], frame.rank[COLUMNS, move & 7]
    return move - move % PILE + int(8 * row + column)


@inner
def move_on_grid(worker: Worker, frame: Frame, move: int) -> int:
    """The inverse of `move_in_key`."""
    if move in (NO_MOVE, PASSING):
        return move
    square = 0
    for row in range(worker.choices[1]):
        square += 8 * row * (frame.rank[ROWS, row] == ((move >> 3) & 7))
    for column in range(worker.choices[0]):
        square += column * (frame.rank[COLUMNS, column] == (move & 7))
    return move - move % PILE + square


@entry_point
def sort_lines(workers: Any, grids: Any, keys: Any, moves: Any) -> None:
    """Give each grid its key, and put its move in that key's terms."""
    worker = workers[0]
    frame = worker.frames[0]
    for index in range(len(grids)):
        set_position(worker, grids[index], int64(0), int64(0), int64(0))
        make_key(worker, frame)
        moves[index] = move_in_key(frame, moves[index])
        for word in range(keys.shape[1]):
            keys[index, word] = frame.key[word]
