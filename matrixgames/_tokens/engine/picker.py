"""Handing out a node's moves one at a time, shared among threads by simplified ABDADA.

Threads search the same root and share the table. A thread defers a move that another is busy with,
and mostly finds it answered when it returns to it.
"""

from matrixgames._runtime.atomics import atomic_load, atomic_store
from matrixgames._tokens.engine.ordering import RATED, select_next_best
from matrixgames._tokens.engine.position import NO_MOVE
from matrixgames._tokens.engine.table import scramble
from matrixgames._tokens.engine.worker import Frame, Worker, inner, int64

STOP = 0  # among the signals; the marks on busy moves follow
_BUSY, _BUSY_SLOTS = 8, 4096
SIGNAL_WORDS = _BUSY + _BUSY_SLOTS

_SHARED_FROM = 7  # empty squares
_ALL_SORTED_FROM = 9  # with fewer, only the first moves are sorted
_MOVES_SORTED = 40


@inner
def count_node(worker: Worker) -> bool:
    """Whether the search may go on."""
    worker.nodes += 1
    if worker.nodes > worker.node_limit or atomic_load(worker.signals, STOP):
        worker.stopped = True
    return not worker.stopped


@inner
def _is_shared(worker: Worker, frame: Frame) -> bool:
    return worker.parallel != 0 and frame.ordering == RATED and worker.empties >= _SHARED_FROM


@inner
def next_move(worker: Worker, frame: Frame) -> int:
    """The best move not yet tried, then those that were deferred, then NO_MOVE."""
    while frame.picked < frame.to_try + frame.deferred:
        index = frame.picked
        frame.picked += 1
        is_new = index < frame.to_try
        is_sorted = index < _MOVES_SORTED or worker.empties >= _ALL_SORTED_FROM
        if is_new and is_sorted and frame.ordering == RATED:
            select_next_best(frame, index)
        move = int64(frame.moves[index if is_new else index - frame.to_try])
        if not _is_shared(worker, frame):
            return move
        mark = scramble(frame.hash + move) | 1
        frame.busy_slot = _BUSY + (mark >> 40) % _BUSY_SLOTS
        if is_new and index > 0 and atomic_load(worker.signals, frame.busy_slot) == mark:
            frame.moves[frame.deferred] = move
            frame.deferred += 1
        else:
            atomic_store(worker.signals, frame.busy_slot, mark)
            return move
    return NO_MOVE


@inner
def finish_move(worker: Worker, frame: Frame) -> None:
    if _is_shared(worker, frame):
        atomic_store(worker.signals, frame.busy_slot, 0)
