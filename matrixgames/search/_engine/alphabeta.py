"""The null-window search: is the first player's score at least `worker.goal[0]`?"""

from typing import Any

import numpy as np

from matrixgames.search._engine.bounds import estimate, guarantee, score_leaf
from matrixgames.search._engine.memory import lowest_bit, read, write
from matrixgames.search._engine.ordering import (
    bring_best_forward,
    list_last_moves,
    list_rated_moves,
    list_shares,
)
from matrixgames.search._engine.table import UNBOUNDED, probe, remember, scramble
from matrixgames.search._engine.vectors import load, store, larger, rounded, total
from matrixgames.search._engine.simplex import solve_grid
from matrixgames.search._engine.worker import (
    FULL_WIDTH,
    NO_MOVE,
    Worker,
    entry_point,
    inner,
    set_position,
    toggle,
)

SIGNAL_WORDS = 8 + 4096
_STOP, _BUSY = 0, 8
_UNDECIDED = 1000.0


@inner
def _settle_by_mixes(worker: Worker, mover: int, mixes: np.ndarray) -> float:
    for side in range(2):
        bound = guarantee(worker, side, mover, mixes)
        if bound >= worker.goal[side]:
            store(worker.certificate, load(mixes, side), side)
            return -bound if side else bound
    return _UNDECIDED


@inner
def refine(worker, side, mover):
    a, b = load(worker.mix, 0), load(worker.mix, 1)
    n = worker.empties
    own, opp = worker.hands[side], worker.hands[1 - side]
    lead = own - worker.tune[10] * opp
    solve_grid(worker, float(n * 2), float(2 * lead * (1 - 2 * side)))
    mix = larger(load(worker.mix, side), 1e-9) * load(worker.is_choice, side)
    store(worker.mix, rounded(mix * (5040 / total(mix))), side)
    bound = guarantee(worker, side, mover, worker.mix)
    if bound >= worker.goal[side]:
        store(worker.certificate, load(worker.mix, side), side)
    store(worker.mix, a, 0)
    store(worker.mix, b, 1)
    return bound


@inner
def search(worker: Worker, mover: int, width: int) -> float:
    """A score that reaches the goal is a lower bound; one that does not is an upper bound."""
    worker.nodes += 1
    if worker.nodes > worker.node_limit or read(worker.signals, _STOP):
        worker.stopped = True
        return 0.0
    empties, hands = worker.empties, worker.hands
    worker.stats[0, empties] += 1
    if empties == 0 or hands[0] + hands[1] == 0:
        return score_leaf(worker)
    if hands[mover] == 0:
        mover = 1 - mover
    sign = 1 - 2 * mover
    is_root = empties == worker.root
    if empties <= worker.horizon:
        return estimate(worker)
    if not is_root:
        if empties == 1:
            square, tokens = lowest_bit(worker.vacancies), sign * hands[mover]
            toggle(worker, square, tokens, np.int64(1))
            score = score_leaf(worker)
            toggle(worker, square, tokens, np.int64(-1))
            return score
        if not worker.horizon:
            score = _settle_by_mixes(worker, mover, worker.certificate)
            if score != _UNDECIDED:
                return score
            if worker.tune[6] and empties >= worker.tune[6]:
                score = _settle_by_mixes(worker, mover, worker.frames[empties].certificate)
                if score != _UNDECIDED:
                    return score
    worker.stats[2, empties] += 1

    frame = worker.frames[empties]
    alone = hands[1 - mover] == 0 and not is_root and not worker.horizon
    tabled = empties >= worker.tune[1] or is_root
    rated = empties >= worker.tune[2] and not alone
    frame.lower, frame.upper, frame.best = -UNBOUNDED, UNBOUNDED, NO_MOVE
    if tabled:
        probe(worker, frame, width)
        if not is_root and frame.lower >= worker.goal[0]:
            return float(frame.lower)
        if not is_root and frame.upper < worker.goal[0]:
            return float(frame.upper)
    start = worker.nodes
    if width == FULL_WIDTH and rated and empties >= worker.tune[3] and frame.best == NO_MOVE:
        search(worker, mover, np.int64(worker.tune[4]))
    if rated or alone:
        value = estimate(worker)
        if not is_root and not worker.horizon:
            score = _settle_by_mixes(worker, mover, worker.mix)
            if score != _UNDECIDED:
                winner = int(score < worker.goal[0])
                store(frame.certificate, load(worker.mix, winner), winner)
                return score
            if worker.tune[8] and empties >= worker.tune[8]:
                side = int(value < worker.goal[0])
                score = refine(worker, side, mover)
                if score >= worker.goal[side]:
                    worker.stats[7, empties] += 1
                    return -score if side else score
        if alone:
            count = list_shares(worker, frame, mover)
        else:
            count = list_rated_moves(worker, frame, mover, value)
    else:
        count = list_last_moves(worker, frame, mover)
    worker.stats[3 + 3 * alone, empties] += 1

    if rated and worker.tune[7] and empties >= worker.tune[7] and not is_root:
        child = worker.frames[empties - 1]
        for index in range(min(count, int(worker.tune[9]))):
            bring_best_forward(frame, index, count)
            move = np.int64(frame.moves[index])
            square, tokens = move & 63, sign * (move >> 6)
            toggle(worker, square, tokens, np.int64(1))
            child.lower, child.upper = -UNBOUNDED, UNBOUNDED
            probe(worker, child, width)
            toggle(worker, square, tokens, np.int64(-1))
            score = -child.upper if mover else child.lower
            if score >= worker.goal[mover]:
                remember(worker, frame, width, sign * score, move, np.int64(1))
                return sign * score
    best = -UNBOUNDED
    index, fresh = 0, count
    if rated and width != FULL_WIDTH:
        fresh = min(count, width)
    postponed = 0
    shared = worker.has_company and empties >= worker.tune[5] and rated
    while index < fresh + postponed:
        if index < fresh:
            if rated:
                bring_best_forward(frame, index, count)
            move = np.int64(frame.moves[index])
        else:
            move = np.int64(frame.moves[index - fresh])
        index += 1
        if shared:
            mark = scramble(frame.hash + move) | 1
            slot = _BUSY + (mark >> 40 & 4095)
            if 1 < index <= fresh and read(worker.signals, slot) == mark:
                frame.moves[postponed] = move
                postponed += 1
                continue
            write(worker.signals, slot, mark)
        square, tokens = move & 63, sign * (move >> 6)
        toggle(worker, square, tokens, np.int64(1))
        score = sign * search(worker, 1 - mover, width)
        toggle(worker, square, tokens, np.int64(-1))
        if shared:
            write(worker.signals, slot, 0)
        if worker.stopped:
            return 0.0
        if score > best:
            best = score
            if score >= worker.goal[mover]:
                frame.best = move
                if not alone:
                    frame.killer = move
                    worker.stats[4, empties] += 1
                    worker.stats[5, empties] += index
                break
    if tabled:
        move = frame.best if best >= worker.goal[mover] and not alone else NO_MOVE
        remember(worker, frame, width, sign * best, move, worker.nodes - start)
    return sign * best


@entry_point
def run_test(
    workers: Any, cells: Any, tokens: tuple[int, int], mover: int, threshold: float, width: int
) -> tuple[float, int]:
    """Search from the root. Returns the bound, and the move if the mover won; see `stopped`."""
    worker = workers[0]
    set_position(worker, cells, tokens[0], tokens[1])
    worker.goal[0], worker.goal[1] = threshold, np.nextafter(-threshold, np.inf)
    worker.stopped = False
    for side in range(2):
        store(worker.certificate, load(worker.is_choice, side), side)
        for e in range(37):
            store(worker.frames[e].certificate, load(worker.is_choice, side), side)
    score = search(worker, mover, width)
    if not worker.stopped:
        write(worker.signals, _STOP, 1)
    return score, worker.frames[worker.root].best
