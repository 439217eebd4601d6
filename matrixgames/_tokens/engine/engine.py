"""Runs the kernels: one test at a time, on several threads, within a budget."""

import threading
from functools import cache, partial
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from matrixgames._runtime.budget import Budget
from matrixgames._runtime.threads import run_threads
from matrixgames._token_board.state import (
    PASS,
    TokenMove,
    TokenState,
    coded_grid,
    is_finished,
)
from matrixgames._token_board.variant import variant_of
from matrixgames._tokens.bounds import Claim, Verdict
from matrixgames._tokens.engine.alphabeta import run_test
from matrixgames._tokens.engine.endgame import GAVE_UP, run_endgame
from matrixgames._tokens.engine.keys import sort_lines
from matrixgames._tokens.engine.picker import SIGNAL_WORDS, STOP
from matrixgames._tokens.engine.plans import run_plans
from matrixgames._tokens.engine.position import CLOSED, CLOSING, PASSING, PILE
from matrixgames._tokens.engine.scores import DEFAULT_MEMORY, FULL_WIDTH, UNBOUNDED
from matrixgames._tokens.engine.storage import Entries, Table, new_worker, shipped_weights
from matrixgames._tokens.engine.table import FACTS, KEY, MOVE_MASK, import_entries
from matrixgames._tokens.engine.worker import CONTRADICTION, SQUARES, UNSOLVED_LEAF
from matrixgames.errors import SolverError
from matrixgames.games import TokenGame

_NODES_BEFORE_THREADS = 10_000  # a few milliseconds, so Ctrl-C need not wait
_ENDGAME_MEMORY = 1 << 15
_SHUFFLE = 0.3  # the noise that a seed adds to the moves' ratings
_FAULTS = {
    CONTRADICTION: "two proofs about one position contradict each other",
    UNSOLVED_LEAF: "the simplex method did not finish on a final grid",
}

_Position: TypeAlias = tuple[NDArray[np.int64], tuple[int, int], int, int]
_Question: TypeAlias = tuple[*_Position, float, int, int]
_Run: TypeAlias = tuple[bool, float, int, int]
Endgame: TypeAlias = tuple[float, tuple[TokenMove, ...]]  # the score and a best line

_this_thread = threading.local()


def pack_move(move: TokenMove) -> int:
    if move.is_pass:
        return PASSING
    return 8 * move.row + move.column + (PILE * move.amount or CLOSING)


def unpack_move(move: int) -> TokenMove:
    if move == PASSING:
        return PASS
    return TokenMove((move >> 3) & 7, move & 7, (move % CLOSING) // PILE)


class Engine:
    """One game's table and workers. For one calling thread at a time."""

    grows_at = 0.5  # the share of the table that is filled

    def __init__(
        self,
        game: TokenGame,
        *,
        threads: int = 1,
        memory: int = DEFAULT_MEMORY,
        seed: int | None = None,
        evaluates: bool = False,
        noise: float = _SHUFFLE,
        weights: NDArray[np.float32] | None = None,
    ) -> None:
        self.game, self._threads = game, threads
        is_closing = (game.rows, game.columns, game.min_pile) == (4, 4, 0)
        self._purpose = "evaluation" if evaluates else "closing" if is_closing else "ordering"
        self._weights = shipped_weights(self._purpose) if weights is None else weights
        self._seed, self._noise, self._rules = seed, noise, variant_of(game)
        piles = self._rules.piles().values()
        self.tokens = (
            game.tokens[0] + sum(pile for pile in piles if pile > 0),
            game.tokens[1] - sum(pile for pile in piles if pile < 0),
        )
        self.table = Table(game.rows * game.columns, memory)
        self._signals = np.zeros(SIGNAL_WORDS, np.int64)
        self.workers: list[NDArray[Any]] = []
        self._state: TokenState | None = None
        self._add_worker()
        self._nodes_to_next_size = self.table.capacity

    def _add_worker(self) -> None:
        worker = new_worker(self._weights, self._rules, self._purpose)
        worker["signals"] = self._signals.ctypes.data
        if self._seed is not None:
            worker["noise"] = self._noise
            worker["random"] = (self._seed % 2**20 << 42) + (len(self.workers) << 34)
        self.table.attach(worker)
        self.workers.append(worker)

    def _position(self, state: TokenState) -> _Position:
        """As the kernels take it: the cells, each side's tokens in all, the mover, the passes."""
        if state is not self._state:
            cells = np.array(coded_grid(state, CLOSED) if state.closed else state.grid, np.int64)
            passes = 1 + is_finished(state) if state.passed else 0
            self._state, self._laid_out = state, (cells, self.tokens, state.turn, passes)
        return self._laid_out

    def test(
        self,
        state: TokenState,
        threshold: float,
        budget: Budget,
        *,
        width: int = FULL_WIDTH,
        horizon: int = 0,
    ) -> Verdict:
        """Does player one get `threshold`? With a width or a horizon the answer is an estimate."""
        question = (*self._position(state), threshold, width, horizon)
        spent = 0
        while True:
            if self._nodes_to_next_size <= 0:
                self._make_room(budget)
            budget.check()
            # A run ends when the table may be filling up. The next finds its work in the table.
            allowance = budget.nodes_left()
            if not spent:
                allowance = min(allowance, _NODES_BEFORE_THREADS)
            elif self.table.can_grow:
                # A lone player's boxes are not in the table, so few and long runs suit them.
                share = spent // 4 if self._rules.is_in(min(state.hands)) else spent * 16
                allowance = min(allowance, max(self._nodes_to_next_size, share))
            self._signals[STOP] = 0
            before = budget.nodes
            if allowance <= _NODES_BEFORE_THREADS:
                finished, score, move, nodes = run_test(self.workers[0], *question, allowance)
                budget.nodes += nodes
            else:
                finished, score, move, _ = self._run_in_threads(question, allowance, budget)
            self._check_faults()
            spent += budget.nodes - before
            self._nodes_to_next_size -= budget.nodes - before
            if finished:
                winner = int(score < threshold)
                has_move = move and winner == state.turn
                return Verdict(winner, score + 0.0, unpack_move(move) if has_move else None)

    def solve_endgame(self, state: TokenState, budget: Budget) -> Endgame | None:
        """From an empty table, unless it takes more than a few milliseconds."""
        self.table.buckets.fill(0)
        self._signals[STOP] = 0
        line = np.empty(2 * SQUARES + 2, np.int64)
        score, length, nodes = run_endgame(
            self.workers[0], *self._position(state), _NODES_BEFORE_THREADS, line
        )
        budget.nodes += nodes
        self._check_faults()
        if length == GAVE_UP:
            return None
        return score + 0.0, tuple(map(unpack_move, line[:length].tolist()))

    def plans(self, state: TokenState) -> Claim:
        """What simple plans secure for each side, in a position where placing is not over."""
        lower, upper, move = run_plans(self.workers[0], *self._position(state))
        if not move:
            lower, upper = (lower, UNBOUNDED) if state.turn else (-UNBOUNDED, upper)
        return Claim(lower + 0.0, upper + 0.0, unpack_move(move) if move else None)

    def _run_in_threads(self, question: _Question, allowance: int, budget: Budget) -> _Run:
        while len(self.workers) < self._threads:
            self._add_worker()
        for worker in self.workers:
            worker["parallel"], worker["nodes"] = self._threads > 1, 0
        before, share = budget.nodes, allowance // self._threads

        def tick() -> None:
            budget.nodes = before + min(self._sum("nodes"), allowance - 1)
            budget.check()

        tests = [partial(run_test, one, *question, share) for one in self.workers[: self._threads]]
        try:
            runs: list[_Run] = run_threads(tests, tick, self.stop, seconds_left=budget.seconds_left)
        finally:
            budget.nodes = before + min(self._sum("nodes"), allowance)
            self.workers[0]["parallel"] = False
        self._threads = len(runs)
        return max(runs, key=lambda run: run[0])

    def stop(self) -> None:
        self._signals[STOP] = 1

    def ready_to_advise(self, budget: Budget) -> None:
        """Let the first worker go on with the last test's goal, without limit and with room."""
        self._make_room(budget, self._sum("filled"))
        self._signals[STOP] = 0
        self.workers[0]["node_limit"], self.workers[0]["stopped"] = budget.nodes_left(), False

    def _check_faults(self) -> None:
        for worker in self.workers:
            if fault := worker["fault"][0]:
                _this_thread.engine = None
                raise SolverError(f"no value is given, because {_FAULTS[fault]}")

    def _sum(self, counter: str) -> int:
        return sum(int(worker[counter][0]) for worker in self.workers)

    def _make_room(self, budget: Budget, entries: int = 0) -> None:
        filled = self._sum("filled")
        while self.table.can_grow and filled + entries > self.grows_at * self.table.capacity:
            try:
                self.table.grow(self.workers[0], budget)
            finally:
                for worker in self.workers:
                    self.table.attach(worker)
                    worker["filled"] = 0
                self.workers[0]["filled"] = filled
        self._nodes_to_next_size = self.table.capacity

    def restore_stored(self, entries: Entries) -> None:
        """`restore`, for entries whose keys may have their lines in another order than ours."""
        shape, entries = (self.game.rows, self.game.columns), np.array(entries)
        keys, moves = entries[:, KEY:].copy(), entries[:, FACTS] & MOVE_MASK
        grids = keys.view(np.int8)[:, : shape[0] * shape[1]].reshape(-1, *shape).copy()
        if len(entries):
            sort_lines(self.workers[0], grids, keys, moves)
        entries[:, KEY:], entries[:, FACTS] = keys, entries[:, FACTS] & ~MOVE_MASK | moves
        self.restore(entries)

    def restore(self, entries: Entries) -> None:
        """Take in what `table.proofs` gave for this game."""
        self._make_room(Budget(), len(entries))
        import_entries(self.workers[0], np.array(entries))
        self._check_faults()


def endgame_engine(game: TokenGame) -> Engine:
    """A small engine that this thread keeps: making one takes as long as an endgame."""
    engine: Engine | None = getattr(_this_thread, "engine", None)
    if engine is None or engine.game != game:
        engine = _this_thread.engine = Engine(game, memory=_ENDGAME_MEMORY)
    return engine


@cache
def warm_up() -> None:
    """Compile or load the kernels, so that no search's clock pays for it."""
    game = TokenGame(1, 1, 1)
    engine = Engine(game, memory=1 << 20)
    engine.test(game.initial_state(), 1.0, Budget())
    engine.plans(game.initial_state())
    engine.restore(np.zeros((0, engine.table.entry_words), np.int64))
