"""Which moves a node tries, and in what order."""

from typing import Any

import numpy as np

from matrixgames._runtime.intrinsics import lowest_bit
from matrixgames._tokens.engine.network import amount_lane, rate_moves
from matrixgames._tokens.engine.table import scramble
from matrixgames._tokens.engine.worker import Worker, inner

_ROW = 0xFF
_COLUMN = 0x010101010101
_FIRST = 1e9


@inner
def _distinct_squares(worker: Worker) -> int:
    """The empty squares, less those in a second untouched row or column: they repeat the first."""
    squares = worker.vacancies
    columns, rows = worker.choices[0], worker.choices[1]
    for axis in range(2):
        mask = _COLUMN & (1 << 8 * rows) - 1 if axis else _ROW >> 8 - columns
        seen = False
        for _ in range(columns if axis else rows):
            if worker.vacancies & mask == mask:
                squares &= ~mask if seen else -1
                seen = True
            mask <<= 1 if axis else 8
    return int(squares)


@inner
def list_rated_moves(worker: Worker, frame: Any, mover: int, value: float) -> int:
    """Every move that may matter, with its merit. Returns their number."""
    rate_moves(worker, mover, value)
    hand, squares, count = worker.hands[mover], _distinct_squares(worker), 0
    while squares:
        square = lowest_bit(squares)
        squares &= squares - 1
        for amount in range(1, hand + 1):
            move = square + 64 * amount
            merit = worker.logits[square, amount_lane(worker, amount)]
            merit += _FIRST * (move == frame.best)
            frame.moves[count], frame.merits[count] = move, merit
            count += 1
    if worker.noise:
        # Gumbel noise, so that sorting draws the moves from the network's own distribution.
        for index in range(count):
            worker.random += 1
            uniform = ((scramble(worker.random) >> 40 & 0xFFFFFF) + 0.5) / 0x1000000
            frame.merits[index] -= worker.noise * np.log(-np.log(uniform))
    frame.count = count
    return count


@inner
def bring_best_forward(frame: Any, index: int, count: int) -> None:
    best, highest = index, frame.merits[index]
    for other in range(index + 1, count):
        if frame.merits[other] > highest:
            best, highest = other, frame.merits[other]
    frame.moves[index], frame.moves[best] = frame.moves[best], frame.moves[index]
    frame.merits[best] = frame.merits[index]
    frame.merits[index] = highest


@inner
def list_last_moves(worker: Worker, frame: Any, mover: int) -> int:
    """Near the end, where rating costs more than it saves: the killer, then the rest."""
    hand, squares, count = worker.hands[mover], worker.vacancies, 0
    last_turn = worker.empties == 1 or (worker.empties == 2 and worker.hands[1 - mover] > 0)
    killer = frame.killer & 63
    while squares:
        square = killer if squares >> killer & 1 else lowest_bit(squares)
        squares ^= 1 << square
        amount = hand if last_turn else max(1, min(frame.killer >> 6, hand - 1))
        for _ in range(1 if last_turn else hand):  # a last move spends everything
            frame.moves[count] = square + 64 * amount
            amount = amount + 1 if amount < hand else 1
            count += 1
    return count


@inner
def list_shares(worker: Worker, frame: Any, mover: int) -> int:
    """For a player who moves alone, order is nothing: settle one square, with 0 tokens or more."""
    hand, squares = worker.hands[mover], worker.vacancies
    chosen, heaviest = 0, -1.0
    while squares:
        square = lowest_bit(squares)
        squares &= squares - 1
        weight = (worker.mix[0, square & 7] + 1) * (worker.mix[1, square >> 3] + 1)
        if weight > heaviest:
            chosen, heaviest = square, weight
    amount = (hand + 2) // 3
    for index in range(hand + 1):
        frame.moves[index] = chosen + 64 * amount
        amount = amount + 1 if amount < hand else 0
    return int(hand + 1)
