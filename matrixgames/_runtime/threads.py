"""Threads that Ctrl-C, or an exception from a progress callback, can stop."""

import math
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_EXCEPTION, Future, wait
from contextlib import contextmanager, suppress
from threading import Thread
from typing import Any, TypeVar

from matrixgames._runtime import ticks
from matrixgames.errors import TooLargeError

Result = TypeVar("Result")


def run_threads(
    works: Sequence[Callable[[], Result]],
    tick: Callable[[], object],
    stop: Callable[[], object] = lambda: None,
    *,
    patience: float | None = None,
    seconds_left: Callable[[], float] = lambda: math.inf,
) -> list[Result]:
    """Run long jobs, each in a thread of its own, while this one ticks ten times a second.

    After any exception, `stop` asks the jobs to end. They are waited for, though for no more than
    `patience` seconds. If the system runs out of threads, the last jobs are left out.
    """
    with _running(works, stop, patience) as runs:
        if not runs:
            raise TooLargeError("cannot start a thread: raise the limit on memory or on processes")
        while True:
            pause = min(seconds_left(), ticks.SECONDS_BETWEEN_REPORTS)
            done, unfinished = wait(runs, pause, FIRST_EXCEPTION)
            for run in done:
                run.result()
            if not unfinished:
                return [run.result() for run in runs]
            tick()


def run_jobs(
    jobs: Sequence[Callable[[], Result]], threads: int, tick: Callable[[float], object]
) -> list[Result]:
    """The results of short jobs, in order. This thread works too, and ticks with the share begun.

    Any exception stops every thread after its present job.
    """
    waiting = deque(enumerate(jobs))
    results: list[Any] = [None] * len(jobs)

    def work(tick: Callable[[float], object] = lambda _: None) -> None:
        try:
            while True:
                try:
                    place, job = waiting.popleft()
                except IndexError:
                    return
                results[place] = job()
                tick(1 - len(waiting) / len(jobs))
        finally:
            waiting.clear()

    with _running([work] * (min(threads, len(jobs)) - 1), waiting.clear, None) as others:
        work(tick)
        for other in others:
            other.result()
    return results


@contextmanager
def _running(
    works: Sequence[Callable[[], Result]], stop: Callable[[], object], patience: float | None
) -> Iterator[list[Future[Result]]]:
    def run(work: Callable[[], Result], outcome: Future[Result]) -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    runs: dict[Thread, Future[Result]] = {}
    try:
        with suppress(RuntimeError):  # the system has no more threads to give
            for work in works:
                outcome: Future[Result] = Future()
                thread = Thread(target=run, args=(work, outcome), daemon=True)
                runs[thread] = outcome
                thread.start()
        yield [outcome for thread, outcome in runs.items() if thread.ident]
    except BaseException:
        stop()
        raise
    finally:
        for thread in runs:
            if thread.ident:
                thread.join(patience)
