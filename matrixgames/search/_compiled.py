"""Running the search's kernels on a compiled game: the table's memory, the threads, the limits."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from matrixgames._model.machine import Machine
from matrixgames._model.rules import as_pair
from matrixgames._runtime.budget import Budget
from matrixgames._runtime.machine import available_memory
from matrixgames._runtime.threads import run_threads
from matrixgames.errors import SolverError
from matrixgames.game import Number
from matrixgames.search import _kernel
from matrixgames.search import _records as records
from matrixgames.search._chance_kernel import prospect_of
from matrixgames.search._leaves import SIMPLE_TERMS
from matrixgames.search._records import ENTRIES, NODE_CEILING, NODES, STOP
from matrixgames.search._steps import SearchRules
from matrixgames.search._table import bucket_words, move_entries
from matrixgames.search._terms import (
    ChanceError,
    InexactError,
    Prospect,
    Question,
    RepetitionError,
    TooDeepError,
)

Job = Callable[[Any, int, int], None]
"""Takes a worker, its place, and the number of workers."""

_WORKSPACE_BYTES = 2**28
_FIRST_BUCKETS, _GROWTH = 2**11, 8
_NODES_WITHOUT_THREADS = 4000
_MOST_SCALE = 2**24
_MOST_THREADS = 256
_NO_END = 2**62


def load_kernels() -> None:
    """So that no limit on time pays for it."""
    for entry in (_kernel.test, move_entries):
        entry.compile()  # type: ignore[union-attr]


class CompiledSearch:
    def __init__(
        self, rules: SearchRules, budget: Budget, memory: int, threads: int, machine: Machine
    ) -> None:
        self._rules, self._budget, self._machine = rules, budget, machine
        self._threads = min(threads, _MOST_THREADS)
        self._bucket_bytes = 8 * bucket_words(machine.width)
        self._most_buckets = min(memory * (_GROWTH - 1) // _GROWTH // self._bucket_bytes + 1, 2**31)
        self._contexts = [machine.context(_WORKSPACE_BYTES)]
        self._shared = np.zeros(records.BUSY + records.BUSY_SIZE, np.int64)
        self._workers = workers = np.zeros(self._threads, records.WORKER)
        workers["width"], workers["shared"] = machine.width, self._shared.ctypes.data
        workers["has_evaluate"], workers["total"] = rules.evaluate is not None, math.nan
        self._scale = int(rules.has_move_payoff)
        self._table = np.zeros(0, np.int64)
        self._new_table()

    @property
    def has_met_an_ending(self) -> bool:
        return not math.isnan(self._workers["total"][0])

    def _new_table(self) -> None:
        """The next size up, with the entries of the last. The sizes end at the memory allowed."""
        old, words, workers = self._table, self._bucket_bytes // 8, self._workers
        buckets = self._most_buckets
        while buckets // _GROWTH > max(len(old) // words, _FIRST_BUCKETS):
            buckets //= _GROWTH
        if len(old) and buckets * self._bucket_bytes > 0.8 * available_memory():
            workers["most_entries"] = _NO_END
            return
        self._table = np.zeros(buckets * words, np.int64)
        workers["table"], workers["buckets"] = self._table.ctypes.data, buckets
        workers["most_entries"] = buckets if buckets < self._most_buckets else _NO_END
        workers["scale"], workers["is_shared"], self._shared[ENTRIES] = self._scale, False, 0
        if len(old):
            move_entries(workers[0], old.ctypes.data, len(old) // words)

    def test(self, state: Any, question: Question) -> tuple[Number, int]:
        key = self._machine.pack(state)
        self._workers["horizon"] = question.horizon

        def job(worker: Any, _: int, __: int) -> None:
            threshold, worker["strictly"] = self._float_question(question)
            _kernel.test(worker, key.ctypes.data, threshold, question.depth)
            if worker["status"] == records.ANSWERED:
                self._shared[STOP] = True

        worker = self._run(job, any)
        return self._number(float(worker["score"])), int(worker["height"])

    def _float_question(self, question: Question) -> tuple[float, bool]:
        """One that every score of the kernel answers alike."""
        scaled = question.threshold * (self._scale or 1)
        threshold = float(scaled)
        same = self._number(threshold) == question.threshold
        return threshold, question.strictly if same or threshold == scaled else threshold < scaled

    def _number(self, score: float) -> Number:
        kinds = int(np.bitwise_or.reduce(self._workers["kinds"]))
        if not math.isfinite(score):
            return score
        if self._scale:
            self._rules.has_floats |= bool(kinds & records.MET_FLOAT)
            exact = Fraction(score) / self._scale
        elif kinds & records.MET_FLOAT and kinds & records.MET_FRACTION:
            raise InexactError
        elif kinds & records.MET_FLOAT or not kinds:
            return score
        elif score.is_integer() and not kinds & records.MET_FRACTION:
            return int(score)
        else:
            exact = Fraction(score).limit_denominator(SIMPLE_TERMS)
            exact = exact if float(exact) == score else Fraction(score)
        return int(exact) if exact.denominator == 1 and not kinds & records.MET_FRACTION else exact

    def prospects(self, states: Sequence[Any], depth: int) -> list[Prospect]:
        with self._budget.clock_stopped():
            prospect_of.compile()  # type: ignore[attr-defined]
        keys, found = [self._machine.pack(state) for state in states], {}

        def job(worker: Any, place: int, count: int) -> None:
            for index in range(place, len(keys), count):
                if index not in found:
                    prospect = Prospect(*prospect_of(worker, keys[index].ctypes.data, depth))
                    if worker["status"] != records.ANSWERED:
                        return
                    found[index] = prospect

        self._run(job, lambda _: len(found) == len(keys))
        return [found[index] for index in range(len(keys))]

    def _run(self, job: Job, is_done: Callable[[Any], bool]) -> Any:
        """Until `is_done` by which workers have answered. A small job needs no other thread."""
        budget, is_small = self._budget, True
        while True:
            budget.check()
            most = min(budget.nodes_left(), _NODES_WITHOUT_THREADS if is_small else _NO_END)
            workers, start = self._prepare(1 if is_small else self._threads, most), budget.nodes
            try:
                if is_small:
                    job(workers[0], 0, 1)
                else:
                    workers = self._run_threads(job, workers)
            finally:
                budget.nodes = start + int(workers["nodes"].sum())
            for context in self._contexts:
                context.check()
            has_answered = workers["status"] == records.ANSWERED
            if is_done(has_answered):
                return workers[int(has_answered.argmax())]
            is_small = is_small and workers["status"][0] != records.STOPPED
            self._deal_with(workers[int(workers["status"].argmax())])

    def _run_threads(self, job: Job, workers: Any) -> Any:
        """Gives the workers that the system had threads for."""
        budget, start = self._budget, self._budget.nodes

        def stop() -> None:
            self._shared[STOP] = True

        def work(place: int) -> None:
            job(workers[place], place, len(workers))
            if workers["status"][place] != records.ANSWERED:
                stop()

        def tick() -> None:
            budget.nodes = start + int(self._shared[NODES])
            budget.check()

        works = [partial(work, place) for place in range(len(workers))]
        self._threads = len(run_threads(works, tick, stop, seconds_left=budget.seconds_left))
        return workers[: self._threads]

    def _prepare(self, count: int, most_nodes: int) -> Any:
        try:
            while len(self._contexts) < count:
                self._contexts.append(self._machine.context(_WORKSPACE_BYTES))
        except MemoryError:  # fewer threads, then, which leave room for the table
            self._threads = count = len(self._contexts) // 2 or 1
            del self._contexts[count:]
        workers = self._workers[:count]
        for worker, context in zip(workers, self._contexts, strict=False):
            context.clear()
            worker["ctx"], worker["is_shared"] = context.address, count > 1
            worker["status"] = worker["nodes"] = worker["reported_nodes"] = worker["next_poll"] = 0
        self._shared[STOP], self._shared[NODES], self._shared[NODE_CEILING] = False, 0, most_nodes
        if count > 1:
            self._shared[records.BUSY :] = 0
        return workers

    def _deal_with(self, worker: Any) -> None:
        """Mend what stopped the kernel, or raise."""
        status, rules = worker["status"], self._rules
        if status <= records.STOPPED:
            return None
        if status == records.TABLE_IS_FULL:
            return self._new_table()
        state = self._contexts[0].decode((worker["culprit_tag"], worker["culprit_payload"]))
        if status == records.OTHER_TOTAL:
            is_first, total = not self.has_met_an_ending, float(sum(as_pair(rules.payoffs(state))))
            self._workers["total"], self._workers["par"] = total, float(max(rules.par, -1e300))
            if is_first:
                return None
            raise InexactError
        if status == records.INEXACT:
            return self._refine_scale(float(worker["culprit_number"]))
        if status == records.CHANCE:
            raise ChanceError(state, rules.moves(state)[worker["culprit_move"]])
        if status == records.REPETITION:
            raise RepetitionError(state)
        if status == records.TOO_DEEP:
            raise TooDeepError
        (rules.mover if status == records.SIMULTANEOUS else rules.estimate)(state)
        raise SolverError("the compiled rules and their Python disagree")

    def _refine_scale(self, number: float) -> None:
        scale = math.lcm(self._scale, Fraction(number).limit_denominator(_MOST_SCALE).denominator)
        if scale == self._scale or scale > _MOST_SCALE:
            raise InexactError
        self._scale, self._table = scale, np.zeros(0, np.int64)
        self._new_table()
