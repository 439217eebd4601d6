"""Tasks on a user's executor, whose failures become `SolverError`."""

from collections.abc import Callable, Collection, Iterator
from concurrent.futures import FIRST_COMPLETED, CancelledError, Executor, Future, wait
from contextlib import contextmanager
from typing import Any, TypeVar

from matrixgames._runtime.ticks import SECONDS_BETWEEN_REPORTS
from matrixgames.errors import InputError, MatrixGamesError, SolverError

Result = TypeVar("Result")


def check_executor(executor: object) -> None:
    if not isinstance(executor, Executor):
        raise InputError(
            f"executor must be a concurrent.futures.Executor, not {type(executor).__name__}; "
            "a Dask client gives one by client.get_executor(pure=False)"
        )


@contextmanager
def _executor_errors() -> Iterator[None]:
    try:
        yield
    except MatrixGamesError:
        raise
    except CancelledError as error:
        raise SolverError("the executor dropped its tasks: it has shut down or is lost") from error
    except Exception as error:
        raise SolverError(f"the executor failed: {type(error).__name__}: {error}") from error


def submit(executor: Executor, task: Callable[..., Result], *arguments: Any) -> Future[Result]:
    with _executor_errors():
        return executor.submit(task, *arguments)


def finished_soon(futures: Collection[Future[Result]]) -> list[Future[Result]]:
    """Those that are done, after a short wait. `wait` alone misses what a shutdown cancels."""
    wait(futures, SECONDS_BETWEEN_REPORTS, FIRST_COMPLETED)
    return [future for future in futures if future.done()]


def result_of(future: Future[Result]) -> Result:
    with _executor_errors():
        return future.result()
