"""A test spread over an executor's workers.

A task tests one position within a fixed number of nodes. If that is too few, it returns the
position's moves instead, and their positions become tasks. The likeliest move goes alone, since
it usually wins; each refuted move doubles the number tried at once.
"""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from matrixgames._runtime.budget import Budget, Limit, OutOfBudgetError
from matrixgames._search.executors import check_executor, finished_soon, result_of, submit
from matrixgames._token_board.state import TokenMove, TokenState, empty_squares, is_finished
from matrixgames._tokens.bounds import Bounds, Verdict
from matrixgames._tokens.engine.scores import holding
from matrixgames.games import TokenGame

TASK_NODES = 2_000_000
_NEVER_SPLIT = 5  # empty squares
_MOST_TASKS_AT_ONCE = 1024

_local = threading.local()


class _Outcome(NamedTuple):
    verdict: Verdict | None
    moves: list[TokenMove]
    nodes: int


def _run_task(
    game: TokenGame, state: TokenState, threshold: float, nodes: int, options: dict[str, Any]
) -> _Outcome:
    """Runs on a worker, which keeps its table for the next task of the same game."""
    from matrixgames._tokens.engine.engine import Engine

    if getattr(_local, "purpose", None) != (game, options):
        _local.engine, _local.purpose = Engine(game, **options), (game, options)
    may_split = empty_squares(state) > _NEVER_SPLIT and not is_finished(state)
    budget = Budget(Limit(nodes=nodes if may_split else None))
    with suppress(OutOfBudgetError):
        return _Outcome(_local.engine.test(state, threshold, budget), [], budget.nodes)
    return _Outcome(None, _local.engine.ranked_moves(state, threshold), budget.nodes)


class Splitter:
    """Keeps the top of the tree, in the caller's `bounds` records, and hands out the rest."""

    def __init__(
        self,
        game: TokenGame,
        executor: Executor,
        bounds: Callable[[TokenState], Bounds],
        options: dict[str, Any],
    ) -> None:
        check_executor(executor)
        self._game, self._executor, self._bounds, self._options = game, executor, bounds, options
        self._children: dict[Bounds, list[tuple[TokenMove, Bounds]]] = {}

    def test(self, state: TokenState, threshold: float, budget: Budget) -> Verdict:
        root = self._bounds(state)
        running: dict[Bounds, Future[_Outcome]] = {}
        try:
            while True:
                wanted = dict.fromkeys(islice(self._tasks(root, threshold), _MOST_TASKS_AT_ONCE))
                if verdict := self._verdict(root, threshold):
                    return verdict
                for stale in running.keys() - wanted.keys():
                    if running[stale].cancel():
                        del running[stale]
                for known in wanted:
                    if known not in running:
                        task = self._game, known.state, threshold, TASK_NODES, self._options
                        running[known] = submit(self._executor, _run_task, *task)
                self._collect(running, budget)
        finally:
            for future in running.values():
                future.cancel()

    def _collect(self, running: dict[Bounds, Future[_Outcome]], budget: Budget) -> None:
        budget.check()
        while not finished_soon(running.values()):
            budget.check()
        for known in [known for known, future in running.items() if future.done()]:
            verdict, moves, nodes = result_of(running.pop(known))
            budget.nodes += nodes
            if verdict:
                known.learn(verdict)
            else:
                states = (self._game.play(known.state, move) for move in moves)
                self._children[known] = list(zip(moves, map(self._bounds, states), strict=True))

    @staticmethod
    def _verdict(known: Bounds, threshold: float) -> Verdict | None:
        """The test's verdict, if it is known. A test of the mover's own bound asks for a move."""
        asks_for_move = threshold == holding(known.secured, known.state.turn)
        if asks_for_move and known.move is None and not is_finished(known.state):
            return None
        return known.answer(threshold)

    def _tasks(self, known: Bounds, threshold: float) -> Iterator[Bounds]:
        """The positions to test next on behalf of this one. Records each verdict that is due."""
        if self._verdict(known, threshold):
            return
        if known not in self._children:
            yield known
            return
        children, mover = self._children[known], known.state.turn
        children.sort(key=lambda child: child[0] != known.move)
        refutations: list[float] = []
        undecided = 0
        for move, child in children:
            if not child.answer(threshold) and undecided < 2 ** len(refutations):
                yield from self._tasks(child, threshold)
            verdict = child.answer(threshold)
            if verdict is None:
                undecided += 1
            elif verdict.winner == mover:
                known.learn(verdict._replace(move=move))
                return
            else:
                refutations.append(verdict.score)
        if not undecided:
            known.learn(Verdict(1 - mover, min(refutations) if mover else max(refutations), None))
