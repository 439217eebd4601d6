"""Which moves a node tries, and in what order."""

import numpy as np

from matrixgames._runtime.intrinsics import lowest_bit
from matrixgames._tokens.engine.guarantee import by_copying, by_mixes, estimate
from matrixgames._tokens.engine.network import amount_output, rate_moves, value_output
from matrixgames._tokens.engine.position import (
    PASSING,
    PILE,
    in_hand,
    largest_pile,
    make_move,
    pile_of,
    placing,
    undo_move,
)
from matrixgames._tokens.engine.scores import FULL_WIDTH, UNDECIDED
from matrixgames._tokens.engine.table import scramble
from matrixgames._tokens.engine.worker import Frame, Worker, inner, int64

RATED, UNRATED, ALONE = range(3)  # `Frame.ordering`
RATED_FROM = 4  # empty squares; with fewer, the network costs more than it saves

_ROW = 0xFF
_COLUMN = 0x010101010101
_FIRST = 1e9
_LOOKS_AHEAD_FROM = 7  # empty squares
_LOOKED_AT = 1000.0  # added to those moves' ratings, so that they stay first
_EASE_WEIGHT = 4.0
_SURE = 10.0  # the ease of a test that a mix decides
# For moves that the weights do not rate: set against a pile of one, and against the best pile.
_CLOSING_PENALTY = 2.0
_PASSING_PENALTY = 1.0


@inner
def list_moves(worker: Worker, frame: Frame, mover: int) -> None:
    """Ready the frame for `next_move`."""
    if frame.ordering == RATED:
        frame.count = list_rated_moves(worker, frame, mover)
        if worker.knows_closing and worker.empties >= _LOOKS_AHEAD_FROM and not frame.best:
            _look_ahead(worker, frame, mover)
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
    penalty = 0.0 if worker.knows_closing else _CLOSING_PENALTY
    while squares:
        square = lowest_bit(squares)
        squares &= squares - 1
        for amount in range(worker.min_pile, most + 1):
            move = placing(square, amount)
            rating = worker.logits[square, amount_output(worker, amount)]
            rating += _FIRST * (move == frame.best) - penalty * (amount == 0)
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
def _look_ahead(worker: Worker, frame: Frame, mover: int) -> None:
    """Rate the likeliest moves again, by how easily the network thinks that each wins the test."""
    count = min(frame.count, 6 + 4 * (worker.empties - _LOOKS_AHEAD_FROM))
    for index in range(count):
        select_next_best(frame, index)
    for index in range(count):
        move = int64(frame.moves[index])
        make_move(worker, mover, move)
        frame.ratings[index] += _LOOKED_AT + _EASE_WEIGHT * _ease(worker, mover)
        undo_move(worker, mover, move)


@inner
def _ease(worker: Worker, side: int) -> float:
    """For the side that has just moved: positive if it should win the test, and more if quickly."""
    if not in_hand(worker, 1 - side):
        return 0.0
    value = estimate(worker)
    score = by_mixes(worker, 1 - side, worker.mix)
    if score != UNDECIDED:
        return _SURE if (1 - 2 * side) * score >= worker.goal[side] else -_SURE
    rate_moves(worker, 1 - side, value)
    return -value_output(worker)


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
