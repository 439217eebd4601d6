"""Which winning move has the cheapest proof: what the move-ordering network learns to predict."""

from typing import Any

from matrixgames._runtime.vectors import load, store
from matrixgames._tokens.engine.alphabeta import begin_test, search
from matrixgames._tokens.engine.guarantee import estimate
from matrixgames._tokens.engine.ordering import list_rated_moves, select_next_best
from matrixgames._tokens.engine.position import NO_MOVE, make_move, set_position, undo_move
from matrixgames._tokens.engine.scores import FULL_WIDTH
from matrixgames._tokens.engine.worker import (
    entry_point,
    int64,
)


@entry_point
def relabel(workers: Any, buckets: Any, samples: Any, candidates: int, most_nodes: int) -> None:
    """Give each sample the cheapest winner among a few drawn moves, where one is cheap enough."""
    worker = workers[0]
    worker.width, worker.horizon = FULL_WIDTH, 0
    for index in range(len(samples)):
        sample = samples[index]
        mover = int64(sample.mover)
        cells = sample.cells[: sample.shape[0], : sample.shape[1]]
        set_position(worker, cells, sample.tokens[0], sample.tokens[1], int64(0))
        begin_test(worker, sample.threshold, most_nodes)
        frame, sign, cheapest = worker.frames[worker.level], 1 - 2 * mover, most_nodes
        frame.best, worker.noise = NO_MOVE, 1.5
        frame.estimate = estimate(worker)
        frame.count = list_rated_moves(worker, frame, mover)
        worker.noise = 0
        mixes = load(worker.mix, 0), load(worker.mix, 1)
        for rank in range(min(frame.count, candidates)):
            select_next_best(frame, rank)
            move = int64(frame.moves[rank])
            for word in range(len(buckets)):  # no move may profit from another's search
                buckets[word] = 0
            store(worker.killer_mix, mixes[0], 0)
            store(worker.killer_mix, mixes[1], 1)
            worker.nodes, worker.node_limit, worker.stopped = 0, cheapest - 1, False
            make_move(worker, mover, move)
            score = sign * search(worker, 1 - mover)
            undo_move(worker, mover, move)
            if not worker.stopped and score >= worker.goal[mover]:
                sample.move, cheapest = move, worker.nodes
            elif worker.stopped and cheapest == most_nodes:
                break
