"""An engine that does part of a test, and trades proofs with engines in other processes.

Moves are the kernels' integers here, and entries are rows that only a table reads.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from matrixgames._runtime.budget import Budget
from matrixgames._token_board.state import TokenMove, TokenState, empty_squares
from matrixgames._tokens.engine.alphabeta import run_test
from matrixgames._tokens.engine.engine import Engine, pack_move, unpack_move
from matrixgames._tokens.engine.picker import STOP
from matrixgames._tokens.engine.position import set_position
from matrixgames._tokens.engine.scores import FULL_WIDTH, UNBOUNDED
from matrixgames._tokens.engine.storage import Entries
from matrixgames._tokens.engine.table import FACTS, TABLED_FROM, WORK_SHIFT, announce, remember
from matrixgames._tokens.engine.worker import entry_point

_LOG_ENTRIES = 1 << 17
_WORTH_KEEPING = 1 << 20  # nodes: the table drops cheaper entries first


class Attempt(NamedTuple):
    finished: int
    """How many of the moves have their verdict. Only the last of those can have won."""
    score: float
    """The best of their scores, for the mover."""
    is_stuck: bool
    """Whether the next move was begun, and needs more nodes."""
    nodes: int


def costly(entries: Entries, least_work: int) -> Entries:
    """Those that each took at least 2^least_work nodes."""
    chosen: Entries = entries[entries[:, FACTS] >> WORK_SHIFT > least_work]
    return chosen


@entry_point
def _store_verdict(
    workers: Any,
    cells: Any,
    tokens: tuple[int, int],
    mover: int,
    passes: int,
    threshold: float,
    score: float,
    move: int,
    nodes: int,
) -> None:
    worker = workers[0]
    set_position(worker, cells, tokens[0], tokens[1], passes)
    worker.width, worker.horizon, worker.goal[0] = FULL_WIDTH, 0, threshold
    frame = worker.frames[worker.root]
    announce(worker, frame, mover)
    remember(worker, frame, score, move, nodes)


class SharingEngine(Engine):
    _log: Entries | None = None

    def start_log(self, least_nodes: int) -> None:
        """From now on, keep a copy of each new proof that took this many nodes."""
        if self._log is None:
            self._log = np.empty((_LOG_ENTRIES, self.table.entry_words), np.int64)
        worker = self.workers[0]
        worker["log"], worker["log_room"] = self._log.ctypes.data, len(self._log)
        worker["logged_from"] = least_nodes

    def end_log(self) -> Entries:
        assert self._log is not None
        room, self.workers[0]["log_room"] = int(self.workers[0]["log_room"][0]), 0
        return self._log[: len(self._log) - room].copy()

    def try_moves(
        self, state: TokenState, threshold: float, moves: Sequence[int], nodes: int
    ) -> Attempt:
        """Try moves until one wins the test, one takes over `nodes`, or all so far have."""
        self._make_room(Budget(), nodes // 4)
        frames = self.workers[0]["frames"][0]
        root = 2 * empty_squares(state) - state.passed
        frames["moves"][root, : len(moves)] = moves
        finished, score, _, spent = self._run(state, threshold, nodes, given=len(moves))
        return Attempt(int(frames["picked"][root]), score + 0.0, not finished, spent)

    def moves_to_try(self, state: TokenState, threshold: float) -> list[int]:
        """All that a test must try, in its order. Empty if the position cannot be split."""
        empties = empty_squares(state)
        if empties <= TABLED_FROM or not self._rules.is_in(min(state.hands)):
            return []
        if self._run(state, threshold, 1)[0]:  # decided with no move tried
            return []
        frame = self.workers[0]["frames"][0, 2 * empties - state.passed]
        order = np.argsort(-frame["ratings"][: frame["count"]], kind="stable")
        moves: list[int] = frame["moves"][order].tolist()
        return moves

    def store(
        self, state: TokenState, threshold: float, score: float, move: int, nodes: int
    ) -> None:
        """Enter the result of a test that was put together from parts. `move` is 0 if none won."""
        _store_verdict(self.workers[0], *self._position(state), threshold, score, move, nodes)
        self._check_faults()

    def likeliest_moves(self, state: TokenState, threshold: float) -> list[TokenMove]:
        return [unpack_move(move) for move in self.moves_to_try(state, threshold)]

    def suggest(self, state: TokenState, move: TokenMove) -> None:
        """Have the next test of this position try the move first."""
        self.store(state, -UNBOUNDED, -UNBOUNDED, pack_move(move), _WORTH_KEEPING)

    def _run(
        self, state: TokenState, threshold: float, nodes: int, given: int = 0
    ) -> tuple[bool, float, int, int]:
        worker, position = self.workers[0], self._position(state)
        self._signals[STOP], worker["given"] = 0, given
        try:
            run = run_test(worker, *position, threshold, FULL_WIDTH, 0, nodes)
        finally:
            worker["given"] = 0
        self._check_faults()
        return run
