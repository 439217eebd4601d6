"""Progress reports from loops that come round far more often than anyone can read."""

import math
import time
from collections.abc import Callable
from typing import Any, TypeAlias

from matrixgames._runtime.display import named
from matrixgames.errors import InputError
from matrixgames.progress import Progress, ProgressCallback

Tick: TypeAlias = Callable[[int], None]
"""Takes the number of states that are done."""

SECONDS_BETWEEN_REPORTS = 0.1


class Throttle:
    """`throttle(action, *arguments)` acts only if `seconds` have passed since it last did."""

    def __init__(self, seconds: float | None = None, *, at_once: bool = False) -> None:
        self._seconds = SECONDS_BETWEEN_REPORTS if seconds is None else seconds
        self._due = -math.inf if at_once else time.monotonic() + self._seconds

    def __call__(self, action: Callable[..., object], *arguments: Any) -> None:
        if time.monotonic() >= self._due:
            action(*arguments)
            self._due = time.monotonic() + self._seconds


def no_tick(_: int) -> None:
    """For work that nobody watches."""


def check_progress(progress: object) -> None:
    if progress and not callable(progress):
        raise InputError(f"progress must be a function, such as print, not {named(progress)}")


def ticker(progress: ProgressCallback | None, message: str, total: int) -> Tick:
    """Reports the first tick, the one that reaches `total`, and ten a second between them."""
    check_progress(progress)
    if not progress:
        return no_tick
    throttle = Throttle(at_once=True)

    def report(done: int) -> None:
        progress(Progress(message=message, done=done, total=total))

    return lambda done: report(done) if done == total else throttle(report, done)


def shifted(tick: Tick, earlier: int) -> Tick:
    """For a part of the work that counts from 0."""
    return tick if tick is no_tick else lambda done: tick(earlier + done)
