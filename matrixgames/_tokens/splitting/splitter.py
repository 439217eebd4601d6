"""Hands out a test as short jobs, and puts their results together.

A job tries some moves of one position. A move that outlasts it becomes a `Split`, whose own moves
make the next jobs. Those find the work done so far in the table.
"""

import math
from concurrent.futures import Executor
from typing import Any

from matrixgames._runtime.budget import Budget, OutOfBudgetError
from matrixgames._token_board.state import TokenState
from matrixgames._tokens.bounds import Verdict
from matrixgames._tokens.engine.engine import unpack_move
from matrixgames._tokens.engine.position import NO_MOVE
from matrixgames._tokens.engine.scores import UNBOUNDED
from matrixgames._tokens.engine.sharing import SharingEngine
from matrixgames._tokens.splitting.crew import Crew
from matrixgames._tokens.splitting.task import Job, Outcome
from matrixgames._tokens.splitting.tree import Split

LOCAL_NODES = 4_000  # a test this short is over before a task would be
MOST_JOB_NODES = 2_000_000
_DELAYS_WAITED = 16  # by all the workers together, for a split


class Splitter:
    """A `Prover`. Jobs may outlast a test: their proofs and nodes come in during the next."""

    def __init__(self, executor: Executor, engine: SharingEngine, options: dict[str, Any]) -> None:
        self._engine, self._crew = engine, Crew(executor, engine, options)
        self._verdict: Verdict | None = None
        # True of any position. It compiles the kernel now, before any worker waits for it.
        engine.store(engine.game.initial_state(), -UNBOUNDED, -UNBOUNDED, NO_MOVE, 0)

    def test(self, state: TokenState, threshold: float, budget: Budget) -> Verdict:
        try:
            while not self._crew.size:
                self._collect(budget)
            return self._try_here(state, threshold, budget) or self._split(state, threshold, budget)
        except BaseException as error:
            if not isinstance(error, OutOfBudgetError) or budget.seconds_left() <= 0:
                self._crew.cancel()
            raise

    def _try_here(self, state: TokenState, threshold: float, budget: Budget) -> Verdict | None:
        self._crew.read_proofs()
        with budget.at_most(LOCAL_NODES):
            return self._engine.test(state, threshold, budget)
        return None

    def _split(self, state: TokenState, threshold: float, budget: Budget) -> Verdict:
        if not (moves := self._engine.moves_to_try(state, threshold)):
            return self._engine.test(state, threshold, budget)
        root, self._verdict = Split(state, moves), None
        try:
            while not self._verdict:
                self._hand_out(root, threshold, budget)
                self._collect(budget)
            return self._verdict
        finally:
            root.is_decided = True

    def _hand_out(self, root: Split, threshold: float, budget: Budget) -> None:
        if (idle := self._crew.idle) <= 0:
            return
        chosen: list[tuple[Split, list[int]]] = []
        while len(chosen) < idle and (split := root.safest()):
            chosen.append((split, split.take_moves()))
        has_spare_work = root.safest() is not None
        is_lone_job = self._crew.size - idle + len(chosen) == 1
        if is_lone_job and len(chosen) < idle and (split := root.deepest_waiting()):
            chosen.append((split, split.take_moves()))  # a gamble, for a worker that would be idle
        if chosen:
            nodes = self._job_nodes(budget, has_spare_work=has_spare_work)
            for split, moves in chosen:
                allowance = min(nodes * split.patience, MOST_JOB_NODES)
                self._crew.send(split, Job(split.state, threshold, moves, allowance))

    def _job_nodes(self, budget: Budget, *, has_spare_work: bool) -> int:
        """Short jobs lose time on the way, and long ones keep others waiting for work and proofs.

        The geometric mean balances the two. With no work to spare, only a split brings more, and
        the more workers wait for one, the sooner it should come.
        """
        size, delay = self._crew.size, self._crew.delay
        nodes = max(2, _DELAYS_WAITED // size) * delay
        if has_spare_work:
            nodes = max(nodes, math.isqrt(delay * budget.nodes // size))
        return max(1, min(nodes, budget.nodes_left() // size))

    def _collect(self, budget: Budget) -> None:
        budget.check()
        for split, job, outcome in self._crew.collect():
            budget.nodes += outcome.attempt.nodes
            if split.is_needed:
                self._take_back(split, job, outcome, budget)

    def _take_back(self, split: Split, job: Job, outcome: Outcome, budget: Budget) -> None:
        (finished, score, is_stuck, nodes), replies = outcome
        left = job.moves[finished:]
        if split.children and not split.finished + finished:
            pass  # a gamble, which as a split would draw the workers from the likelier move
        elif replies:
            move = left.pop(0)
            split.children.append(Split(self._after(split, move), replies, split, move))
            split.children[-1].nodes = job.nodes
        elif is_stuck and job.nodes < MOST_JOB_NODES:
            split.patience *= 2
        elif is_stuck:  # nothing could stop so long a job, so this process takes the move
            verdict = self._engine.test(self._after(split, left.pop(0)), job.threshold, budget)
            finished, score = finished + 1, split.better(score, verdict.score)
        split.jobs -= 1
        split.nodes += nodes
        split.waiting = left + split.waiting
        split.moves_a_job = max(1, 2 * finished * job.nodes // nodes)  # later moves cost less
        if finished:
            split.finished += finished
            self._learn(split, job.threshold, score, job.moves[finished - 1])

    def _after(self, split: Split, move: int) -> TokenState:
        return self._engine.game.play(split.state, unpack_move(move))

    def _learn(self, split: Split, threshold: float, score: float, move: int) -> None:
        """Take in a finished move, and pass on each verdict that follows."""
        mover, winner = split.state.turn, int(score < threshold)
        split.score = split.better(split.score, score)
        if winner != mover and (split.waiting or split.begun):
            return
        split.is_decided, move = True, move if winner == mover else NO_MOVE
        self._engine.store(split.state, threshold, split.score, move, split.nodes)
        if parent := split.parent:
            parent.children.remove(split)
            parent.finished += 1
            parent.nodes += split.nodes
            self._learn(parent, threshold, split.score, split.move)
        else:
            self._verdict = Verdict(winner, split.score, unpack_move(move) if move else None)
