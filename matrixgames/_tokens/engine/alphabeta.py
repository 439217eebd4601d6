"""Null-window alpha-beta, failing soft: is the first player's score at least `worker.goal[0]`?"""

from typing import Any

import numpy as np

from matrixgames._runtime.atomics import atomic_store
from matrixgames._runtime.intrinsics import lowest_bit
from matrixgames._runtime.vectors import load, store
from matrixgames._tokens.engine.cutoffs import cut_off, enhanced_transposition_cutoff
from matrixgames._tokens.engine.evaluation import evaluate
from matrixgames._tokens.engine.guarantee import estimate, score_leaf
from matrixgames._tokens.engine.ordering import ALONE, list_moves
from matrixgames._tokens.engine.picker import STOP, count_node, finish_move, next_move
from matrixgames._tokens.engine.position import (
    NO_MOVE,
    PILE,
    in_hand,
    is_over,
    largest_pile,
    make_move,
    set_position,
    undo_move,
)
from matrixgames._tokens.engine.scores import UNBOUNDED, UNDECIDED
from matrixgames._tokens.engine.table import TABLED_FROM, remember
from matrixgames._tokens.engine.worker import Worker, entry_point, inner, int64


@inner
def search(worker: Worker, mover: int) -> float:
    """A score that reaches the goal is a lower bound; one that does not is an upper bound.

    That holds at full width with no horizon; otherwise scores are estimates, which the table keeps
    apart. Once `worker.stopped` is set, scores mean nothing and none is stored. If the root's mover
    wins, its frame has the move.
    """
    if not count_node(worker):
        return 0.0
    if not in_hand(worker, mover):
        mover = 1 - mover
    frame = worker.frames[worker.level]
    score = _leaf_score(worker, mover)
    if score == UNDECIDED:
        score = cut_off(worker, frame, mover)
    if score == UNDECIDED:
        list_moves(worker, frame, mover)
        score = enhanced_transposition_cutoff(worker, frame, mover)
    if score != UNDECIDED:
        return score

    sign, best, start, winning_move = 1 - 2 * mover, -UNBOUNDED, worker.nodes, NO_MOVE
    while best < worker.goal[mover]:
        move = next_move(worker, frame)
        if move == NO_MOVE:
            break
        make_move(worker, mover, move)
        best = max(best, sign * search(worker, 1 - mover))
        undo_move(worker, mover, move)
        finish_move(worker, frame)
        if worker.stopped:
            return 0.0
        if best >= worker.goal[mover] and frame.ordering != ALONE:
            frame.best = frame.killer = winning_move = move
    if worker.empties >= TABLED_FROM:
        remember(worker, frame, sign * best, winning_move, worker.nodes - start)
    return sign * best


@inner
def _leaf_score(worker: Worker, mover: int) -> float:
    """The score where placing is over, at the horizon, or with one square left to fill."""
    if is_over(worker):
        return score_leaf(worker)
    at_horizon = worker.empties <= worker.horizon
    if worker.evaluates and (at_horizon or not in_hand(worker, 1 - mover)):
        return evaluate(worker, mover)
    if at_horizon:
        return estimate(worker)
    if worker.empties > 1 or worker.level == worker.root:
        return UNDECIDED
    move = lowest_bit(worker.vacancies) + PILE * largest_pile(worker, mover)
    make_move(worker, mover, move)
    score = score_leaf(worker)
    undo_move(worker, mover, move)
    return score


@inner
def _search_given(worker: Worker, mover: int) -> float:
    """Try the root's given moves in turn, and leave the number finished in its `picked`.

    Each may take `node_limit` nodes, and none is begun once they have taken that many in all.
    """
    frame, sign, best = worker.frames[worker.root], 1 - 2 * mover, -UNBOUNDED
    allowance, frame.picked = worker.node_limit, 0
    while frame.picked < worker.given and best < worker.goal[mover] and worker.nodes < allowance:
        move = int64(frame.moves[frame.picked])
        worker.node_limit = worker.nodes + allowance
        make_move(worker, mover, move)
        score = sign * search(worker, 1 - mover)
        undo_move(worker, mover, move)
        if worker.stopped:
            break
        best = max(best, score)
        frame.picked += 1
    return sign * best


@inner
def begin_test(worker: Worker, threshold: float, node_limit: int) -> None:
    worker.goal[0], worker.goal[1] = threshold, np.nextafter(-threshold, np.inf)
    worker.nodes, worker.node_limit, worker.stopped = 0, node_limit, False
    for side in range(2):
        store(worker.killer_mix, load(worker.is_choice, side), side)
        for level in range(0, 2 * worker.empties + 1, 1 if worker.passing else 2):
            store(worker.frames[level].killer_mix, load(worker.is_choice, side), side)
            worker.frames[level].killer = NO_MOVE


@entry_point
def run_test(
    workers: Any,
    cells: Any,
    tokens: tuple[int, int],
    mover: int,
    passes: int,
    threshold: float,
    width: int,
    horizon: int,
    node_limit: int,
) -> tuple[bool, float, int, int]:
    """Search from the root: whether it finished, the score, the mover's winning move, the nodes."""
    worker = workers[0]
    set_position(worker, cells, tokens[0], tokens[1], passes)
    worker.width, worker.horizon, worker.frames[worker.root].best = width, horizon, NO_MOVE
    begin_test(worker, threshold, node_limit)
    score = _search_given(worker, mover) if worker.given else search(worker, mover)
    if not worker.stopped:
        atomic_store(worker.signals, STOP, 1)
    nodes = min(worker.nodes, worker.node_limit)
    return not worker.stopped, score, worker.frames[worker.root].best, nodes
