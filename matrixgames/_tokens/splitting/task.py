"""What a worker is sent, what it does, and what it sends back."""

import itertools
import os
import pickle
import threading
import time
import uuid
from typing import Any, NamedTuple

from matrixgames._search.executors import worker_address
from matrixgames._token_board.state import TokenState
from matrixgames._tokens.engine.engine import unpack_move, warm_up
from matrixgames._tokens.engine.sharing import Attempt, SharingEngine
from matrixgames._tokens.engine.storage import Entries
from matrixgames.games import TokenGame

_GROWS_AT = 0.85  # later than a lone table: every worker pays for growing, and others wait for it


class Job(NamedTuple):
    """Some of a position's moves, to be tried in turn for about so many nodes."""

    state: TokenState
    threshold: float
    moves: list[int]
    nodes: int


class Outcome(NamedTuple):
    attempt: Attempt
    replies: list[int]
    """If the attempt is stuck on a move whose position can be split, the moves to try there."""


class Batch(NamedTuple):
    """Costly proofs. A search numbers its batches from 0."""

    number: int
    author: str | None
    entries: Entries


class Task(NamedTuple):
    search: str
    game: TokenGame
    options: dict[str, Any]
    batches: list[Batch]
    oldest_batch: int
    """The first that can still be had."""
    shared_from: int
    """The nodes that make a proof worth sending back."""
    job: Job | None
    """None only asks who is there."""


class Report(NamedTuple):
    worker: str
    address: str | None
    lacks: int
    """The first batch that the worker has not seen."""
    entries: Entries
    outcome: Outcome | None
    seconds: float
    """Spent on the worker."""


class _Seat(threading.local):
    """What a worker's thread keeps from one task to the next."""

    def __init__(self) -> None:
        self.name = uuid.uuid4().hex
        self.purpose: object = None
        self.search = ""
        self.seen: set[int] = set()

    def run(self, task: Task) -> Report:
        start = time.perf_counter()
        if self.purpose != (task.game, task.options):
            warm_up()
            self.engine = SharingEngine(task.game, **task.options)
            self.engine.grows_at = _GROWS_AT
            self.purpose, self.search = (task.game, task.options), ""
        if self.search != task.search:
            self.search, self.seen = task.search, set()
        name = f"{self.name}-{os.getpid()}"  # a fork copies the seat
        for number, author, entries in task.batches:
            if number not in self.seen and author != name:
                self.engine.restore(entries)
            self.seen.add(number)
        self.seen = {number for number in self.seen if number >= task.oldest_batch}
        lacks = next(n for n in itertools.count(task.oldest_batch) if n not in self.seen)
        self.engine.start_log(task.shared_from)
        outcome = self._work(task.job) if task.job else None
        entries, seconds = self.engine.end_log(), time.perf_counter() - start
        return Report(name, worker_address(), lacks, entries, outcome, seconds)

    def _work(self, job: Job) -> Outcome:
        attempt = self.engine.try_moves(*job)
        if not attempt.is_stuck:
            return Outcome(attempt, [])
        after = self.engine.game.play(job.state, unpack_move(job.moves[attempt.finished]))
        return Outcome(attempt, self.engine.moves_to_try(after, job.threshold))


_seat = _Seat()


def run_task(pickled: bytes) -> Report:
    """The task comes as bytes, so that none of it is read before the version has been checked."""
    return _seat.run(pickle.loads(pickled))
