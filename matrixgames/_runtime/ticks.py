"""Progress reports from loops that come round far more often than anyone can read."""

import math
import time
from collections.abc import Callable
from typing import TypeAlias

from matrixgames._runtime.display import named
from matrixgames.errors import InputError
from matrixgames.progress import Progress, ProgressCallback

Tick: TypeAlias = Callable[[int], None]
"""Takes the number of states that are done."""

_SECONDS_BETWEEN_REPORTS = 0.1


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
    due = -math.inf

    def tick(done: int) -> None:
        nonlocal due
        if done == total or time.monotonic() >= due:
            progress(Progress(message=message, done=done, total=total))
            due = time.monotonic() + _SECONDS_BETWEEN_REPORTS

    return tick


def shifted(tick: Tick, earlier: int) -> Tick:
    """For a part of the work that counts from 0."""
    return tick if tick is no_tick else lambda done: tick(earlier + done)
