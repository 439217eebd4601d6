"""Which moves a node tries, and in what order."""

import numpy as np

from matrixgames._runtime.intrinsics import lowest_bit
from matrixgames._tokens.engine.guarantee import by_copying
from matrixgames._tokens.engine.network import amount_output, rate_moves
from matrixgames._tokens.engine.position import (
    PASSING,
    PILE,
    in_hand,
    largest_pile,
    pile_of,
    placing,
)
from matrixgames._tokens.engine.scores import FULL_WIDTH
from matrixgames._tokens.engine.table import scramble
from matrixgames._tokens.engine.worker import Frame, Worker, inner

RATED, UNRATED, ALONE = range(3)  # `Frame.ordering`
RATED_FROM = 4  # empty squares; with fewer, the network costs more than it saves

_ROW = 0xFF
_COLUMN = 0x010101010101
_FIRST = 1e9
# The network rates neither: these are set against a pile of one, and against the best pile.
_CLOSING_PENALTY = 2.0
_PASSING_PENALTY = 1.0


@inner
def list_moves(worker: Worker, frame: Frame, mover: int) -> None:
    """Ready the frame for `next_move`."""
    if frame.ordering == RATED:
        frame.count = list_rated_moves(worker, frame, mover)
    elif frame.ordering == ALONE:
        frame.count = _list_lone_piles(worker, frame, mover)
    else:
        frame.count = _list_last_moves(worker, frame, mover)
    is_beam = frame.ordering == RATED and worker.width != FULL_WIDTH
    frame.to_try = min(frame.count, worker.width) if is_beam else frame.count
    frame.picked = frame.deferred = 0


@inner
def _distinct_squares(worker: Worker) -> int:
    """The empty squares, less those in a second untouched row or column: they repeat the first."""
    squares = worker.vacancies
    columns, rows = worker.choices[0], worker.choices[1]
    for axis in range(2):
        mask = (_COLUMN & ((1 << (8 * rows)) - 1)) if axis else (_ROW >> (8 - columns))
        seen = False
        for _ in range(columns if axis else rows):
            if (worker.vacancies & mask) == mask:
                squares &= ~mask if seen else -1
                seen = True
            mask <<= 1 if axis else 8
    return int(squares)


@inner
def _may_pass(worker: Worker, mover: int) -> bool:
    """A lone player's pass is left out: it ends placing, and more of one's tokens never hurt."""
    return worker.passing != 0 and in_hand(worker, 1 - mover) > 0


@inner
def list_rated_moves(worker: Worker, frame: Frame, mover: int) -> int:
    """Every move that may matter, with its rating. Returns their number."""
    rate_moves(worker, mover, frame.estimate)
    most, squares, count = largest_pile(worker, mover), _distinct_squares(worker), 0
    while squares:
        square = lowest_bit(squares)
        squares &= squares - 1
        for amount in range(worker.min_pile, most + 1):
            move = placing(square, amount)
            rating = worker.logits[square, amount_output(worker, amount)]
            rating += _FIRST * (move == frame.best) - _CLOSING_PENALTY * (amount == 0)
            frame.moves[count], frame.ratings[count] = move, rating
            count += 1
    if _may_pass(worker, mover):
        wins = frame.best == PASSING or by_copying(worker, mover) >= worker.goal[mover]
        best = -_FIRST
        for index in range(count):
            best = max(best, frame.ratings[index]) if frame.moves[index] != frame.best else best
        frame.moves[count] = PASSING
        frame.ratings[count] = 2 * _FIRST if wins else best - _PASSING_PENALTY
        count += 1
    if worker.noise:
        # Gumbel noise, so that sorting draws the moves from the network's own distribution.
        for index in range(count):
            worker.random += 1
            uniform = (((scramble(worker.random) >> 40) & 0xFFFFFF) + 0.5) / 0x1000000
            frame.ratings[index] -= worker.noise * np.log(-np.log(uniform))
    return count


@inner
def select_next_best(frame: Frame, index: int) -> None:
    """One step of a selection sort."""
    best, highest = index, frame.ratings[index]
    for other in range(index + 1, frame.count):
        if frame.ratings[other] > highest:
            best, highest = other, frame.ratings[other]
    frame.moves[index], frame.moves[best] = frame.moves[best], frame.moves[index]
    frame.ratings[best] = frame.ratings[index]
    frame.ratings[index] = highest


@inner
def _list_last_moves(worker: Worker, frame: Frame, mover: int) -> int:
    """The killer, then the rest.

    A last pile is as large as may be. With two squares left it is the last, if the other is still
    in: they do no worse by filling the final square than by leaving it.
    """
    most, squares, count = largest_pile(worker, mover), worker.vacancies, 0
    is_last = worker.empties == 1 or (worker.empties == 2 and in_hand(worker, 1 - mover) > 0)
    killer = frame.killer % PILE
    while squares:
        square = killer if (squares >> killer) & 1 else lowest_bit(squares)
        squares ^= 1 << square
        amount = most if is_last else max(worker.least, min(pile_of(frame.killer), most - 1))
        for _ in range(1 if is_last else most + 1 - worker.min_pile):
            frame.moves[count] = placing(square, amount)
            amount = amount + 1 if amount < most else worker.min_pile
            count += 1
    if _may_pass(worker, mover):
        frame.moves[count] = PASSING
        count += 1
    return count


@inner
def _list_lone_piles(worker: Worker, frame: Frame, mover: int) -> int:
    """For a player who moves alone, order is nothing: settle one square, with a pile or none.

    The rules may force more piles on them afterwards, but those never hurt.
    """
    most, chosen = largest_pile(worker, mover), weightiest_square(worker)
    amount = min(max((worker.hands[mover] + 2) // 3, worker.least), most)
    count = most + 2 - worker.least
    for index in range(count):
        frame.moves[index] = placing(chosen, amount)
        amount = max(amount + 1, worker.least) if amount < most else 0
    return count


@inner
def weightiest_square(worker: Worker) -> int:
    """The empty square that counts most in the latest equilibrium."""
    squares, chosen, heaviest = worker.vacancies, 0, -1.0
    while squares:
        square = lowest_bit(squares)
        squares &= squares - 1
        weight = (worker.mix[0, square & 7] + 1) * (worker.mix[1, square >> 3] + 1)
        if weight > heaviest:
            chosen, heaviest = square, weight
    return chosen
