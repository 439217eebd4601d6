"""Simple plans: the most that `guarantee` proves with the estimate's mix, or any even one."""

from typing import Any

import numpy as np

from matrixgames._runtime.intrinsics import lowest_bit
from matrixgames._tokens.engine.guarantee import estimate, guarantee
from matrixgames._tokens.engine.position import (
    NO_MOVE,
    in_hand,
    largest_pile,
    make_move,
    placing,
    set_position,
    undo_move,
)
from matrixgames._tokens.engine.scores import UNBOUNDED
from matrixgames._tokens.engine.worker import LANES, Worker, entry_point, inner, int64


@inner
def best_plan(worker: Worker, side: int, mover: int) -> float:
    """A lower bound on `side`'s own score. Its mix becomes the killer."""
    goal, best = worker.goal[side], -UNBOUNDED
    estimate(worker)
    for subset in range(1 << worker.choices[side]):
        for choice in range(LANES if subset else 0):
            worker.mix[side, choice] = (subset >> choice) & 1
        while True:
            worker.goal[side] = max(np.nextafter(best, np.inf), best + 1e-100)
            bound = guarantee(worker, side, mover, worker.mix)
            if bound < worker.goal[side]:
                break
            best = bound
            for choice in range(LANES):
                worker.killer_mix[side, choice] = worker.mix[side, choice]
    worker.goal[side] = goal
    return best


@inner
def _first_move(worker: Worker, mover: int, bound: float) -> int:
    """A move after which the killer mix still secures `bound`."""
    worker.goal[mover], squares = bound, worker.vacancies
    following = 1 - mover if in_hand(worker, 1 - mover) else mover
    while squares:
        square = lowest_bit(squares)
        squares &= squares - 1
        for amount in range(worker.least, largest_pile(worker, mover) + 1):
            move = placing(square, amount)
            make_move(worker, mover, move)
            secured = guarantee(worker, mover, following, worker.killer_mix)
            undo_move(worker, mover, move)
            if secured >= bound:
                return move
    return NO_MOVE


@entry_point
def run_plans(
    workers: Any, cells: Any, tokens: tuple[int, int], mover: int, passes: int
) -> tuple[float, float, int]:
    """A lower and an upper bound, and a move that holds the mover's, if one is found."""
    worker = workers[0]
    set_position(worker, cells, tokens[0], tokens[1], passes)
    first, second = best_plan(worker, int64(0), mover), best_plan(worker, int64(1), mover)
    return first, -second, _first_move(worker, mover, second if mover else first)
