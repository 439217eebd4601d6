"""The workers behind an executor: finding them, and passing each one's proofs to the others.

An executor does not say how many workers it has. So a *roll call*, of tasks without a job, goes
out now and then, and no more jobs are out than workers have answered. A job carries the batches
that its worker lacks. Only Dask lets a task choose one; elsewhere it carries what any free worker
lacks. A wrong guess costs nodes and nothing else.
"""

import pickle
import time
import uuid
from collections import deque
from concurrent.futures import Executor, Future
from typing import Any, NamedTuple

from matrixgames._search.executors import can_prefer, finished_soon, result_of, submit
from matrixgames._tokens.engine.sharing import SharingEngine, costly
from matrixgames._tokens.engine.storage import Entries
from matrixgames._tokens.splitting.task import Batch, Job, Outcome, Report, Task, run_task
from matrixgames._tokens.splitting.tree import Split

_LEAST_SHARED = 16  # nodes
_LEAST_WORK_KEPT = 7  # log2 of the nodes, for the caller's own table
_MOST_ENTRIES = 120_000  # in a task; Dask warns of one over 10 MB
_ENTRIES_A_ROUND = 50_000  # from one job of each worker, and in a newcomer's batch
_FIRST_ROLL_CALL = 16  # tasks
_LEAST_PAUSE, _MOST_PAUSE = 0.1, 2.0  # seconds between roll calls
_TRIPS_TIMED = 32
_LEAST_DELAY = 2_000  # nodes
_SECONDS_OF_SILENCE = 30.0  # after which a worker counts as lost


class _Sent(NamedTuple):
    split: Split
    job: Job
    time: float


class _Heard(NamedTuple):
    address: str | None
    lacks: int
    time: float


class Crew:
    """`engine` is the caller's. It trades proofs too, and has them for a checkpoint or newcomer."""

    def __init__(self, executor: Executor, engine: SharingEngine, options: dict[str, Any]) -> None:
        self._executor, self._engine, self._options = executor, engine, options
        self._search = uuid.uuid4().hex
        self._running: dict[Future[Report], _Sent | None] = {}
        self._workers: dict[str, _Heard] = {}
        self._free: dict[str, _Heard] = {}  # the longest free first
        self._calls_due, self._pause, self._next_call = _FIRST_ROLL_CALL, _LEAST_PAUSE, 0.0
        self._trips: deque[tuple[float, float, int]] = deque(maxlen=_TRIPS_TIMED)
        self._unread: list[Entries] = []
        self._batches: deque[Batch] = deque()
        self._oldest_batch = self._least_work = 0
        self._share_costliest()
        engine.start_log(self._shared_from)

    @property
    def size(self) -> int:
        return len(self._workers)

    @property
    def idle(self) -> int:
        return self.size - sum(map(bool, self._running.values()))

    @property
    def delay(self) -> int:
        """The nodes that a worker could search while a job travels there and back."""
        if not self._trips:
            return _LEAST_DELAY
        on_the_way, seconds, nodes = zip(*self._trips, strict=True)
        typical = sorted(on_the_way)[len(on_the_way) // 4]  # the slow ones stood in a queue
        return max(_LEAST_DELAY, int(typical * sum(nodes) / sum(seconds)))

    @property
    def _shared_from(self) -> int:
        """Every worker's proofs go to every other: keep the traffic level, and tasks small.

        About one node in 2n ends a proof of n nodes or more.
        """
        nodes_a_round = self.size * sum(nodes for *_, nodes in self._trips) // _TRIPS_TIMED
        return max(_LEAST_SHARED, self.size**2 // 4, nodes_a_round // (2 * _ENTRIES_A_ROUND))

    @property
    def _next_batch(self) -> int:
        return self._oldest_batch + len(self._batches)

    def _share(self, entries: Entries, author: str | None = None) -> None:
        if len(entries):
            self._batches.append(Batch(self._next_batch, author, entries))

    def read_proofs(self) -> None:
        while self._unread:
            self._engine.restore(costly(self._unread.pop(0), _LEAST_WORK_KEPT))

    def _share_costliest(self) -> None:
        """What a checkpoint held, or what stands for the batches that a newcomer has missed."""
        self.read_proofs()
        table, most = self._engine.table, _ENTRIES_A_ROUND
        while len(entries := table.proofs(self._least_work, most)) == most:
            self._least_work += 1
        self._catch_up = self._next_batch
        self._share(entries)

    def send(self, split: Split, job: Job) -> None:
        self._share(self._engine.end_log())
        self._engine.start_log(self._shared_from)
        self._forget()
        first, address = self._next_batch, None
        if free := list(self._free.values()):
            del self._free[next(iter(self._free))]
            address = free[0].address if can_prefer(self._executor) else None
            first = free[0].lacks if address else min(worker.lacks for worker in free)
        batches = [batch for batch in self._batches if batch.number >= first]
        sent = _Sent(split, job, time.monotonic())
        self._running[self._submit(job, batches, address)] = sent

    def _submit(self, job: Job | None, batches: list[Batch], address: str | None) -> Future[Report]:
        purpose = self._search, self._engine.game, self._options
        task = Task(*purpose, batches, self._oldest_batch, self._shared_from, job)
        pickled = pickle.dumps(task, pickle.HIGHEST_PROTOCOL)
        return submit(self._executor, run_task, pickled, prefer=address)

    def _call_roll(self) -> None:
        """Only while the known workers are busy, so that others take these tasks."""
        if self.idle > 0:
            return
        if time.monotonic() >= self._next_call and all(self._running.values()):
            self._calls_due, self._pause = self._calls_due or 1, min(2 * self._pause, _MOST_PAUSE)
        for _ in range(self._calls_due):
            self._running[self._submit(None, [], None)] = None
            self._calls_due, self._next_call = 0, time.monotonic() + self._pause

    def collect(self) -> list[tuple[Split, Job, Outcome]]:
        """The jobs that are done, after a short wait."""
        self._call_roll()
        self.read_proofs()  # only now, when the workers have their next jobs
        done = []
        for future in finished_soon(self._running):
            sent, report = self._running.pop(future), result_of(future)
            self._hear(report)
            if sent and report.outcome:
                done.append((sent.split, sent.job, report.outcome))
                on_the_way = time.monotonic() - sent.time - report.seconds
                self._trips.append((on_the_way, report.seconds, report.outcome.attempt.nodes))
        self._forget()
        return done

    def _hear(self, report: Report) -> None:
        name, address, lacks, entries, *_ = report
        self._unread.append(entries)
        self._share(entries, name)
        if name not in self._workers:
            self._calls_due, self._pause = self._calls_due + 2, _LEAST_PAUSE
            if self._catch_up < self._oldest_batch:
                self._share_costliest()
        self._free.pop(name, None)
        self._workers[name] = self._free[name] = _Heard(address, lacks, time.monotonic())

    def _forget(self) -> None:
        """Drop the workers that have long been silent, and the batches that are read or too old."""
        since = time.monotonic() - _SECONDS_OF_SILENCE
        self._workers = {name: last for name, last in self._workers.items() if last.time >= since}
        needed = min((last.lacks for last in self._workers.values()), default=0)
        held = sum(len(batch.entries) for batch in self._batches)
        while self._oldest_batch < needed or held > _MOST_ENTRIES:
            held -= len(self._batches.popleft().entries)
            self._oldest_batch += 1

    def cancel(self) -> None:
        for future in self._running:
            future.cancel()
        self._running.clear()
