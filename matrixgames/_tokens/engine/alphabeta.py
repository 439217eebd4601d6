"""The null-window search: is the first player's score at least `worker.goal[0]`?

Threads search the same root and share the table. A thread puts off a move that another is busy
with, and mostly finds it answered when it returns to it.
"""

from typing import Any

import numpy as np

from matrixgames._runtime.atomics import atomic_load, atomic_store
from matrixgames._runtime.intrinsics import lowest_bit
from matrixgames._runtime.vectors import load, store
from matrixgames._tokens.engine.bounds import estimate, guarantee, score_leaf
from matrixgames._tokens.engine.ordering import (
    bring_best_forward,
    list_last_moves,
    list_rated_moves,
    list_shares,
)
from matrixgames._tokens.engine.table import UNBOUNDED, probe, remember, scramble
from matrixgames._tokens.engine.terms import FULL_WIDTH
from matrixgames._tokens.engine.worker import (
    NO_MOVE,
    Worker,
    entry_point,
    inner,
    int64,
    make_move,
    set_position,
    undo_move,
)

STOP = 0  # among the signals; the marks on busy moves follow
_BUSY, _BUSY_SLOTS = 8, 4096
SIGNAL_WORDS = _BUSY + _BUSY_SLOTS
_UNDECIDED = 1000.0

# The fewest empty squares at which each device saves more than it costs.
RATED_FROM = 4
_TABLED_FROM = 5
_SHARED_FROM = 7
_LOOK_AHEAD_FROM = 9
_MOVES_LOOKED_UP = 30
_MOVES_SORTED = 40
_MOST_SHARED_OUT = 8  # a narrow search estimates a lone player's spread over more squares


@inner
def _settle_by_mixes(worker: Worker, mover: int, mixes: np.ndarray) -> float:
    """The bound by which one side's mix decides the test, if either does."""
    for side in range(2):
        bound = guarantee(worker, side, mover, mixes)
        if bound >= worker.goal[side]:
            store(worker.certificate, load(mixes, side), side)
            return -bound if side else bound
    return _UNDECIDED


@inner
def _settle_by_children(worker: Worker, frame: Any, mover: int, count: int, width: int) -> float:
    """The bound of a likely move that the table already knows to win the test, if one does."""
    child, sign = worker.frames[worker.empties - 1], 1 - 2 * mover
    for index in range(min(count, _MOVES_LOOKED_UP)):
        bring_best_forward(frame, index, count)
        move = int64(frame.moves[index])
        make_move(worker, mover, move)
        child.lower, child.upper = -UNBOUNDED, UNBOUNDED
        probe(worker, child, width)
        undo_move(worker, mover, move)
        score = float(child.upper if mover else child.lower)
        if sign * score >= worker.goal[mover]:
            remember(worker, frame, width, score, move, int64(1))
            return score
    return _UNDECIDED


@inner
def _fill_last_square(worker: Worker, mover: int) -> float:
    move = lowest_bit(worker.vacancies) + 64 * worker.hands[mover]
    make_move(worker, mover, move)
    score = score_leaf(worker)
    undo_move(worker, mover, move)
    return score


@inner
def search(worker: Worker, mover: int, width: int) -> float:
    """A score that reaches the goal is a lower bound; one that does not is an upper bound.

    That holds at full width with no horizon; otherwise scores are estimates, which the table keeps
    apart. Once `worker.stopped` is set, scores mean nothing and none is stored. The root is always
    expanded, so that it has a move.
    """
    worker.nodes += 1
    if worker.nodes > worker.node_limit or atomic_load(worker.signals, STOP):
        worker.stopped = True
        return 0.0
    empties, hands = worker.empties, worker.hands
    if empties == 0 or hands[0] + hands[1] == 0:
        return score_leaf(worker)
    if empties <= worker.horizon:
        return estimate(worker)
    if hands[mover] == 0:
        mover = 1 - mover
    frame, is_root = worker.frames[empties], empties == worker.root
    if empties == 1 and not is_root:
        return _fill_last_square(worker, mover)

    may_settle = not is_root and not worker.horizon
    if may_settle:
        score = _settle_by_mixes(worker, mover, worker.certificate)
        if score == _UNDECIDED and empties >= RATED_FROM:
            score = _settle_by_mixes(worker, mover, frame.certificate)
        if score != _UNDECIDED:
            return score

    tabled = empties >= _TABLED_FROM
    frame.lower, frame.upper, frame.best = -UNBOUNDED, UNBOUNDED, NO_MOVE
    if tabled:
        probe(worker, frame, width)
        if not is_root and frame.lower >= worker.goal[0]:
            return float(frame.lower)
        if not is_root and frame.upper < worker.goal[0]:
            return float(frame.upper)

    alone = may_settle and hands[1 - mover] == 0
    rated = empties >= RATED_FROM and not alone
    value = 0.0
    if rated or alone:
        value = estimate(worker)
        score = _settle_by_mixes(worker, mover, worker.mix) if may_settle else _UNDECIDED
        if score != _UNDECIDED:
            winner = int(score < worker.goal[0])
            store(frame.certificate, load(worker.mix, winner), winner)
            return score
        if alone and width != FULL_WIDTH and empties > _MOST_SHARED_OUT:
            return value

    if rated:
        count = list_rated_moves(worker, frame, mover, value)
        if empties >= _LOOK_AHEAD_FROM and width == FULL_WIDTH and not is_root:
            score = _settle_by_children(worker, frame, mover, count, width)
            if score != _UNDECIDED:
                return score
    elif alone:
        count = list_shares(worker, frame, mover)
    else:
        count = list_last_moves(worker, frame, mover)

    sign, best, start = 1 - 2 * mover, -UNBOUNDED, worker.nodes
    shared = worker.has_company and rated and empties >= _SHARED_FROM
    fresh = min(count, width) if rated and width != FULL_WIDTH else count
    index = postponed = slot = 0
    while index < fresh + postponed:
        if rated and index < fresh and (index < _MOVES_SORTED or empties >= _LOOK_AHEAD_FROM):
            bring_best_forward(frame, index, count)
        move = int64(frame.moves[index if index < fresh else index - fresh])
        index += 1
        if shared:
            mark = scramble(frame.hash + move) | 1
            slot = _BUSY + (mark >> 40) % _BUSY_SLOTS
            if 1 < index <= fresh and atomic_load(worker.signals, slot) == mark:
                frame.moves[postponed] = move
                postponed += 1
                continue
            atomic_store(worker.signals, slot, mark)
        make_move(worker, mover, move)
        best = max(best, sign * search(worker, 1 - mover, width))
        undo_move(worker, mover, move)
        if shared:
            atomic_store(worker.signals, slot, 0)
        if worker.stopped:
            return 0.0
        if best >= worker.goal[mover]:
            frame.best = move
            if not alone:
                frame.killer = move
            break
    if tabled:
        move = frame.best if best >= worker.goal[mover] and not alone else NO_MOVE
        remember(worker, frame, width, sign * best, move, worker.nodes - start)
    return sign * best


@inner
def begin_test(worker: Worker, threshold: float, node_limit: int) -> None:
    worker.goal[0], worker.goal[1] = threshold, np.nextafter(-threshold, np.inf)
    worker.nodes, worker.node_limit, worker.stopped = 0, node_limit, False
    for side in range(2):
        store(worker.certificate, load(worker.is_choice, side), side)
        for empties in range(worker.empties + 1):
            store(worker.frames[empties].certificate, load(worker.is_choice, side), side)
            worker.frames[empties].killer = NO_MOVE


@entry_point
def run_test(
    workers: Any,
    cells: Any,
    tokens: tuple[int, int],
    mover: int,
    threshold: float,
    width: int,
    horizon: int,
    node_limit: int,
) -> tuple[bool, float, int, int]:
    """Search from the root: whether it finished, the score, the mover's winning move, the nodes."""
    worker = workers[0]
    set_position(worker, cells, tokens[0], tokens[1])
    worker.horizon, worker.frames[worker.root].best = horizon, NO_MOVE
    begin_test(worker, threshold, node_limit)
    score = search(worker, mover, width)
    if not worker.stopped:
        atomic_store(worker.signals, STOP, 1)
    nodes = min(worker.nodes, node_limit)
    return not worker.stopped, score, worker.frames[worker.root].best, nodes
