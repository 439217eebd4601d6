"""The ways in which a node is decided without searching its moves, cheapest first."""

from matrixgames._runtime.vectors import load, store
from matrixgames._tokens.engine.alone import solve_alone, suits_boxes
from matrixgames._tokens.engine.guarantee import by_copying, by_mixes, estimate
from matrixgames._tokens.engine.ordering import ALONE, RATED, RATED_FROM, UNRATED, select_next_best
from matrixgames._tokens.engine.position import NO_MOVE, in_hand, make_move, undo_move
from matrixgames._tokens.engine.scores import FULL_WIDTH, UNDECIDED
from matrixgames._tokens.engine.table import TABLED_FROM, announce, probe, remember
from matrixgames._tokens.engine.worker import Frame, Worker, inner, int64

# With fewer empty squares, or fewer tokens in the hands, looking children up does not pay.
_CHILDREN_PROBED_FROM, _TOKENS_TO_PROBE_CHILDREN = 9, 6
_CHILDREN_PROBED = 10
_MOST_SHARED_OUT = 8  # a beam search estimates a lone player's spread over more squares


@inner
def cut_off(worker: Worker, frame: Frame, mover: int) -> float:
    """A score that decides the test, from a killer mix, the estimate's mixes, the table or boxes.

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

    is_alone = may_prune and not in_hand(worker, 1 - mover)
    frame.ordering = ALONE if is_alone else RATED if empties >= RATED_FROM else UNRATED
    frame.best = NO_MOVE
    if frame.ordering == UNRATED:
        return UNDECIDED
    if empties >= TABLED_FROM:
        announce(worker, frame, mover)
    frame.estimate = estimate(worker)
    score = by_mixes(worker, mover, worker.mix) if may_prune else UNDECIDED
    if score != UNDECIDED:
        winner = int(score < worker.goal[0])
        store(frame.killer_mix, load(worker.mix, winner), winner)
        return score
    if empties >= TABLED_FROM:
        probe(worker, frame)
        if not is_root and frame.lower >= worker.goal[0]:
            return frame.lower
        if not is_root and frame.upper < worker.goal[0]:
            return frame.upper

    if is_alone and worker.width != FULL_WIDTH and empties > _MOST_SHARED_OUT:
        return frame.estimate
    if not worker.horizon and not in_hand(worker, 1 - mover) and suits_boxes(worker, mover):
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
    pays &= worker.hands[0] + worker.hands[1] >= _TOKENS_TO_PROBE_CHILDREN
    if not pays or worker.level == worker.root or frame.ordering != RATED:
        return UNDECIDED
    count, sign = min(frame.count, _CHILDREN_PROBED), 1 - 2 * mover
    for index in range(count):  # the frames of the last levels are free, and hold the keys
        select_next_best(frame, index)
        move = int64(frame.moves[index])
        make_move(worker, mover, move)
        announce(worker, worker.frames[index], 1 - mover)
        undo_move(worker, mover, move)
    for index in range(count):
        child = worker.frames[index]
        probe(worker, child)
        score = child.upper if mover else child.lower
        if sign * score >= worker.goal[mover]:
            remember(worker, frame, score, int64(frame.moves[index]), int64(1))
            return score
    return UNDECIDED
