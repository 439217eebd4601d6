"""Tasks on a user's executor, whose failures become `SolverError`."""

import hashlib
import sys
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import FIRST_COMPLETED, CancelledError, Executor, Future, wait
from contextlib import contextmanager, suppress
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar

import matrixgames
from matrixgames._runtime.ticks import SECONDS_BETWEEN_REPORTS
from matrixgames.errors import InputError, MatrixGamesError, SolverError

Result = TypeVar("Result")

_REFUSAL = "every worker needs the same version of matrixgames as this program"
# Sent as source, since a worker on another version may lack whatever a pickle could name.
_GATE = """
def run_if_same_version():
    import os, pickle, pkgutil, socket
    try:
        found = pkgutil.resolve_name("matrixgames._search.executors:version")()
    except (ImportError, AttributeError):
        try:
            found = pkgutil.resolve_name("matrixgames:__version__")
        except (ImportError, AttributeError):
            found = "none"
    if found != wanted:
        worker = f"process {os.getpid()} on {socket.gethostname()}"
        raise RuntimeError(f"{refusal}, {wanted}, but {worker} has {found}")
    return pkgutil.resolve_name(task)(*(pickle.loads(given) if type(given) is bytes else given))
"""


class ExecutorError(SolverError):
    """The workers are lost or unfit. What was proven before still stands."""


@cache
def version() -> str:
    """With a hash of the source: two checkouts of one version may lay out a table differently."""
    digest = hashlib.sha256()
    for file in sorted(Path(matrixgames.__file__).parent.rglob("*.py"), key=Path.as_posix):
        digest.update(file.read_bytes().replace(b"\r\n", b"\n"))
    return f"{matrixgames.__version__} (source {digest.hexdigest()[:8]})"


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
        raise ExecutorError(
            "the executor dropped its tasks: it has shut down or is lost"
        ) from error
    except Exception as error:
        if str(error).startswith(_REFUSAL):
            raise ExecutorError(str(error)) from None
        raise ExecutorError(f"the executor failed: {type(error).__name__}: {error}") from error


def worker_address() -> str | None:
    """In a task: where it runs, if the executor is one that can send another task there."""
    with suppress(KeyError, ValueError):
        return str(sys.modules["distributed"].get_worker().address)
    return None


def can_prefer(executor: Executor) -> bool:
    """Only Dask can, and a preference would lift the user's own `workers` or `resources`."""
    options = getattr(executor, "_kwargs", None) if _is_dask(executor) else None
    return options is not None and all(options.get(key) is None for key in ("workers", "resources"))


def _is_dask(executor: Executor) -> bool:
    return type(executor).__module__.startswith("distributed.")


def submit(
    executor: Executor, task: Callable[..., Result], *arguments: Any, prefer: str | None = None
) -> Future[Result]:
    """Run a function of this package on a worker, unless that has another version."""
    names: dict[str, object] = {"gate": _GATE, "refusal": _REFUSAL, "wanted": version()}
    names |= {"task": f"{task.__module__}:{task.__name__}", "given": arguments}
    send: Callable[..., Future[Result]] = executor.submit
    with _executor_errors():
        if _is_dask(executor):
            # A Dask worker never answers a task that it cannot unpickle, so the gate does that.
            names["given"] = import_module("cloudpickle").dumps(arguments)
        if prefer and can_prefer(executor):
            send = partial(send, workers=[prefer], allow_other_workers=True)
        return send(eval, "exec(gate) or run_if_same_version()", names)


def finished_soon(futures: Collection[Future[Result]]) -> list[Future[Result]]:
    """Those that are done, after a short wait. `wait` alone misses what a shutdown cancels."""
    wait(futures, SECONDS_BETWEEN_REPORTS, FIRST_COMPLETED)
    return [future for future in futures if future.done()]


def result_of(future: Future[Result]) -> Result:
    with _executor_errors():
        return future.result()
