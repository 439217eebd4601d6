"""Calling a solver that ignores Ctrl-C."""

from collections.abc import Callable
from functools import partial
from typing import TypeAlias, TypeVar

from matrixgames._runtime.threads import run_threads
from matrixgames._runtime.ticks import Throttle
from matrixgames.progress import Progress, ProgressCallback

Report: TypeAlias = Callable[[str], None]
Answer = TypeVar("Answer")


def reporter(progress: ProgressCallback | None) -> Report:
    def report(message: str) -> None:
        if progress:
            progress(Progress(message=message))

    return report


def pulse(report: Report, message: str) -> Callable[[], None]:
    """For a busy loop to call each time round."""
    return partial(Throttle(), report, message)


def wait_for(
    work: Callable[[], Answer],
    report: Report,
    message: str,
    cancel: Callable[[], object] | None = None,
) -> Answer:
    """Run `work` in a thread of its own, so that this one can report and be interrupted.

    Without `cancel`, interrupted work runs on in the background and its answer is dropped.
    """
    stop, patience = (cancel, 1) if cancel else (lambda: None, 0)
    return run_threads([work], lambda: report(message), stop, patience=patience)[0]
