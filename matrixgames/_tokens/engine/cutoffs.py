"""The ways in which a node is decided without searching its moves, cheapest first."""

from matrixgames._runtime.vectors import load, store
from matrixgames._tokens.engine.alone import solve_alone, suits_boxes
from matrixgames._tokens.engine.guarantee import by_copying, by_mixes, estimate
from matrixgames._tokens.engine.ordering import ALONE, RATED, RATED_FROM, UNRATED, select_next_best
from matrixgames._tokens.engine.position import NO_MOVE, PASSING, in_hand, make_move, undo_move
from matrixgames._tokens.engine.scores import FULL_WIDTH, UNBOUNDED, UNDECIDED
from matrixgames._tokens.engine.table import TABLED_FROM, probe, remember
from matrixgames._tokens.engine.worker import Frame, Worker, inner, int64

_CHILDREN_PROBED_FROM = 9  # empty squares; with fewer it costs more than it saves
_CHILDREN_PROBED = 30
_MOST_SHARED_OUT = 8  # a beam search estimates a lone player's spread over more squares


@inner
def cut_off(worker: Worker, frame: Frame, mover: int) -> float:
    """A score that decides the test, from a killer mix, the table, the estimate's mixes or boxes.

    Failing that, the frame has the table's move, the estimate, and the ordering to use.
    """
    empties, is_root = worker.empties, worker.level == worker.root
    may_prune = not is_root and (not worker.horizon or worker.evaluates != 0)
    if may_prune:
        score = by_mixes(worker, mover, worker.killer_mix)
        if score == UNDECIDED and empties >= RATED_FROM:
            score = by_mixes(worker, mover, frame.killer_mix)
        if score != UNDECIDED:
            return score
    if (worker.passing or worker.min_pile == 0) and not worker.horizon:  # where moves can be free
        bound = by_copying(worker, 1 - mover)
        if bound >= worker.goal[1 - mover]:
            return bound if mover else -bound

    frame.lower, frame.upper, frame.best = -UNBOUNDED, UNBOUNDED, NO_MOVE
    if empties >= TABLED_FROM:
        probe(worker, frame, mover)
        if not is_root and frame.lower >= worker.goal[0]:
            return frame.lower
        if not is_root and frame.upper < worker.goal[0]:
            return frame.upper

    is_alone = may_prune and not in_hand(worker, 1 - mover)
    frame.ordering = ALONE if is_alone else RATED if empties >= RATED_FROM else UNRATED
    if frame.ordering == UNRATED:
        return UNDECIDED
    frame.estimate = estimate(worker)
    score = by_mixes(worker, mover, worker.mix) if may_prune else UNDECIDED
    if score != UNDECIDED:
        winner = int(score < worker.goal[0])
        store(frame.killer_mix, load(worker.mix, winner), winner)
    elif is_alone and worker.width != FULL_WIDTH and empties > _MOST_SHARED_OUT:
        return frame.estimate
    elif not worker.horizon and not in_hand(worker, 1 - mover) and suits_boxes(worker, mover):
        start = worker.nodes
        score = solve_alone(worker, mover)
        frame.best = worker.lone_move
        if empties >= TABLED_FROM and not worker.stopped:
            remember(worker, frame, score, int64(NO_MOVE), worker.nodes - start)
    return score


@inner
def enhanced_transposition_cutoff(worker: Worker, frame: Frame, mover: int) -> float:
    """The bound of a likely move that the table already knows to win the test, if one does."""
    pays = worker.empties >= _CHILDREN_PROBED_FROM and worker.width == FULL_WIDTH
    if not pays or worker.level == worker.root or frame.ordering != RATED:
        return UNDECIDED
    child, sign = worker.frames[2 * (worker.empties - 1)], 1 - 2 * mover
    for index in range(min(frame.count, _CHILDREN_PROBED)):
        select_next_best(frame, index)
        move = int64(frame.moves[index])
        if move == PASSING:
            continue
        make_move(worker, mover, move)
        child.lower, child.upper = -UNBOUNDED, UNBOUNDED
        probe(worker, child, 1 - mover)
        undo_move(worker, mover, move)
        score = child.upper if mover else child.lower
        if sign * score >= worker.goal[mover]:
            remember(worker, frame, score, move, int64(1))
            return score
    return UNDECIDED
