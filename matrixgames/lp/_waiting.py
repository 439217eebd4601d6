"""Calling a solver that ignores Ctrl-C."""

from collections.abc import Callable
from concurrent.futures import Future, wait
from threading import Thread
from typing import TypeAlias, TypeVar

from matrixgames.progress import Progress, ProgressCallback

Report: TypeAlias = Callable[[str], None]
Answer = TypeVar("Answer")

_SECONDS_BETWEEN_REPORTS = 0.2


def reporter(progress: ProgressCallback | None) -> Report:
    def report(message: str) -> None:
        if progress:
            progress(Progress(message=message))

    return report


def wait_for(
    work: Callable[[], Answer],
    report: Report,
    message: str,
    cancel: Callable[[], object] | None = None,
) -> Answer:
    """Run `work` in a thread of its own, so that this one can report and be interrupted.

    Without `cancel`, interrupted work runs on in the background and its answer is dropped.
    """
    outcome: Future[Answer] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    worker = Thread(target=run, daemon=True)
    worker.start()
    try:
        while wait([outcome], _SECONDS_BETWEEN_REPORTS).not_done:
            report(message)
    except BaseException:
        if cancel:
            cancel()
            worker.join(1)
        raise
    return outcome.result()
