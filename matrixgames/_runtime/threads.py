"""Threads that work through a list of jobs in order."""

from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import TypeVar

Result = TypeVar("Result")


def run_jobs(
    jobs: Sequence[Callable[[], Result]], threads: int, tick: Callable[[float], object]
) -> list[Result]:
    """The results, in no order. The calling thread works too, and ticks with the share begun.

    An exception from `tick`, or Ctrl-C, stops every thread after its present job.
    """
    waiting = deque(jobs)
    results: list[Result] = []

    def work(ticking: bool) -> None:
        try:
            while job := _next(waiting):
                results.append(job())
                if ticking:
                    tick(1 - len(waiting) / len(jobs))
        finally:
            waiting.clear()

    with ThreadPoolExecutor(threads) as pool:
        try:
            others = [pool.submit(work, False) for _ in range(min(threads, len(jobs)) - 1)]
            work(True)
        finally:
            waiting.clear()
        for other in others:
            other.result()
    return results


def _next(waiting: deque[Callable[[], Result]]) -> Callable[[], Result] | None:
    with suppress(IndexError):
        return waiting.popleft()
    return None
