"""Where the page's tables of Ur come from: small ones at once, large ones built on request."""

import logging
import threading
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeAlias, cast

from matrixgames import stochastic
from matrixgames._runtime.machine import available_cores
from matrixgames._tables.cost import size_text, time_text
from matrixgames._tables.table import TableSolution
from matrixgames.errors import InputError, MatrixGamesError, StorageError
from matrixgames.explorer._work import AbandonedError, Channel, Document
from matrixgames.games import Ur
from matrixgames.progress import Progress

UrTable: TypeAlias = TableSolution[Any, Any]

SMALL_PIECES = 3  # up to here a table takes a fraction of a second, and stays in memory


@dataclass
class _Build:
    game: Ur
    stop: threading.Event = field(default_factory=threading.Event)
    progress: Progress = field(default_factory=lambda: Progress(message="starting"))
    running: bool = True


class Tables:
    """One build runs at a time, and goes on while the page shows something else."""

    def __init__(self, closing: threading.Event) -> None:
        self._closing = closing
        self._build: _Build | None = None
        self._failures: dict[Ur, str] = {}
        self._lock = threading.Lock()

    def find(self, game: Ur) -> UrTable | None:
        if game.pieces <= SMALL_PIECES:
            return _small_table(game)
        if game in self._failures:
            return None
        path = stochastic.table_path(game)
        try:
            status = path.stat()
            table = _stored_table(path, status.st_mtime_ns, status.st_size)
        except (OSError, MatrixGamesError):  # a build repairs it, or says what is wrong
            return None
        return table if table.game == game else None

    def distrust(self, game: Ur, damage: StorageError) -> None:
        """Offer a build again, which repairs the table."""
        self._failures[game] = str(damage)

    def status(self, game: Ur) -> Document:
        build = self._build
        if build and build.game == game and build.running:
            progress = build.progress
            share = progress.done / progress.total if progress.total else 0
            return {"building": True, "share": share, "message": progress.message}
        if self.find(game):
            return {"ready": True}
        failure = self._failures.get(game)
        try:
            path = None if failure else stochastic.table_path(game)
            cost = stochastic.table_cost(game, path=path, threads=_threads())
        except MatrixGamesError as error:
            cost, failure = stochastic.table_cost(game, threads=_threads()), str(error)
        return {
            "positions": cost.positions,
            "stages": cost.stages,
            "stages_done": cost.stages_done,
            "time": time_text(cost.seconds),
            "memory": size_text(cost.memory),
            "disk": size_text(cost.disk),
            "failure": failure,
        }

    def start(self, game: Ur) -> None:
        with self._lock:
            if self._build and self._build.running:
                if (other := self._build.game) == game:
                    return
                raise InputError(
                    f"the table for {other.rules} with {other.pieces} pieces is being built; "
                    "wait for it, or stop it"
                )
            self._build = _Build(game)
            threading.Thread(target=self._run, args=(self._build,), daemon=True).start()

    def stop(self, game: Ur) -> None:
        if self._build and self._build.game == game:
            self._build.stop.set()

    def _run(self, build: _Build) -> None:
        channel = Channel(lambda _: None, build.stop, self._closing)

        def report(progress: Progress) -> None:
            channel.check()
            build.progress = progress

        try:
            path = stochastic.table_path(build.game)
            stochastic.solve(build.game, path=path, threads=_threads(), progress=report)
            self._failures.pop(build.game, None)
        except AbandonedError:
            pass
        except Exception as error:
            self._failures[build.game] = str(error) or type(error).__name__
            if not isinstance(error, MatrixGamesError):
                logging.getLogger(__name__).exception("building a table failed")
        finally:
            build.running = False


def _threads() -> int:
    """Beyond two cores, one is left for the page."""
    cores = available_cores()
    return cores - 1 if cores > 2 else cores


@lru_cache(maxsize=12)
def _small_table(game: Ur) -> UrTable:
    return cast(UrTable, stochastic.solve(game, threads=1))


@lru_cache(maxsize=2)
def _stored_table(path: Path, *version: int) -> UrTable:
    return cast(UrTable, stochastic.load(path))
