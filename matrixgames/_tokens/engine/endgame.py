"""A small position's value and best line in one call, where Python between tests would dominate."""

from typing import Any

from numba import extending

from matrixgames._tokens.engine.alphabeta import begin_test, search
from matrixgames._tokens.engine.position import in_hand, is_over, make_move, set_position
from matrixgames._tokens.engine.scores import (
    FULL_WIDTH,
    STRIDE,
    UNBOUNDED,
    above,
    at_least,
    holding,
)
from matrixgames._tokens.engine.worker import (
    CONTRADICTION,
    Worker,
    entry_point,
    fail,
    inner,
    int64,
)

GAVE_UP = -1
_CLOSE = 0.2

for _threshold in (above, at_least, holding):
    extending.register_jitable(_threshold)


@inner
def _test(worker: Worker, mover: int, threshold: float) -> float:
    """One test, on the same allowance of nodes as those before it."""
    spent = worker.nodes
    begin_test(worker, threshold, worker.node_limit)
    worker.nodes = spent
    return search(worker, mover)


@inner
def exact_score(worker: Worker, mover: int) -> float:
    """Stride away from 0, then bisect; once close, suspect the latest bound at every other test."""
    lower, upper, threshold, tests = -UNBOUNDED, UNBOUNDED, at_least(0.0), 0
    while lower < upper and not worker.stopped:
        score, tests = _test(worker, mover, threshold), tests + 1
        if score >= threshold:
            lower, aim = score, min(score + STRIDE * tests, (score + upper) / 2)
        else:
            upper, aim = score, max(score - STRIDE * tests, (lower + score) / 2)
        if upper - lower < _CLOSE and tests % 2:
            aim = score
        threshold = max(at_least(aim), above(lower))
    if lower > upper and not worker.stopped:
        fail(worker, int64(CONTRADICTION))
    return lower


@entry_point
def run_endgame(
    workers: Any,
    cells: Any,
    tokens: tuple[int, int],
    mover: int,
    passes: int,
    node_limit: int,
    line: Any,
) -> tuple[float, int, int]:
    """The score, the number of best moves put in `line` or else GAVE_UP, and the nodes."""
    worker, length = workers[0], 0
    set_position(worker, cells, tokens[0], tokens[1], passes)
    worker.width, worker.horizon = FULL_WIDTH, 0
    worker.nodes, worker.node_limit, worker.stopped = 0, node_limit, False
    score = exact_score(worker, mover)
    while not is_over(worker) and not worker.stopped:
        if not in_hand(worker, mover):
            mover = 1 - mover
        worker.root = worker.level
        threshold = holding(score, mover)
        if (_test(worker, mover, threshold) < threshold) != mover and not worker.stopped:
            fail(worker, int64(CONTRADICTION))
        if not worker.stopped:
            line[length] = worker.frames[worker.root].best
            make_move(worker, mover, line[length])
            mover, length = 1 - mover, length + 1
    return score, GAVE_UP if worker.stopped else length, worker.nodes
