"""Where the page's tables of Ur come from: small ones at once, large ones built on request."""

import logging
import threading
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeAlias, cast

from matrixgames import stochastic
from matrixgames._runtime.machine import available_cores
from matrixgames._runtime.memory import size_text
from matrixgames._tables.cost import time_text
from matrixgames._tables.table import TableSolution
from matrixgames.errors import InputError, MatrixGamesError, StorageError
from matrixgames.explorer._work import AbandonedError, Channel, Document
from matrixgames.games import Ur
from matrixgames.progress import Progress

UrTable: TypeAlias = TableSolution[Any, Any]
_Version: TypeAlias = tuple[Path, int, int, int]

SMALL_PIECES = 3  # up to here a table takes a fraction of a second, and stays in memory


@dataclass
class _Build:
    game: Ur
    stop: threading.Event = field(default_factory=threading.Event)
    progress: Progress = field(default_factory=lambda: Progress(message="starting"))
    running: bool = True
    failure: str | None = None


class Tables:
    """One build runs at a time, and goes on while the page shows something else."""

    def __init__(self, closing: threading.Event) -> None:
        self._closing = closing
        self._build: _Build | None = None
        self._damage: dict[_Version, str] = {}
        self._lock = threading.Lock()

    def find(self, game: Ur) -> UrTable | None:
        return _small_table(game) if game.pieces <= SMALL_PIECES else self._stored(game)[0]

    def _stored(self, game: Ur) -> tuple[UrTable | None, str | None]:
        """The table on disk, or else what is wrong with the file if there is one."""
        if not (version := _version(game)):
            return None, None
        if version in self._damage:
            return None, self._damage[version]
        try:
            table = _stored_table(*version)
        except MatrixGamesError as error:
            return None, str(error)
        if table.game != game:
            return None, f"{version[0]} is a table for {table.game}: delete it"
        return table, None

    def distrust(self, game: Ur, damage: StorageError) -> None:
        """Offer a build again, which repairs the table. Any change to the file ends this."""
        if version := _version(game):
            self._damage[version] = str(damage)

    def status(self, game: Ur) -> Document:
        build = self._build
        if build and build.game == game and build.running:
            progress = build.progress
            share = progress.done / progress.total if progress.total else 0
            return {"building": True, "share": share, "message": progress.message}
        if self.find(game):
            return {"ready": True}
        damage = self._stored(game)[1]
        failure = build.failure if build and build.game == game else None
        try:
            cost = stochastic.table_cost(game, path=stochastic.table_path(game), threads=_threads())
        except MatrixGamesError as error:
            cost, failure = stochastic.table_cost(game, threads=_threads()), str(error)
        return {
            "positions": cost.positions,
            "stages": cost.stages,
            "stages_done": cost.stages_done,
            "time": time_text(cost.seconds),
            "memory": size_text(cost.memory),
            "disk": size_text(cost.disk),
            "damaged": damage is not None,
            "failure": failure or damage,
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

        _stored_table.cache_clear()  # Windows replaces no file that is still mapped
        try:
            path = stochastic.table_path(build.game)
            stochastic.solve(build.game, path=path, threads=_threads(), progress=report)
        except AbandonedError:
            pass
        except Exception as error:
            build.failure = str(error) or type(error).__name__
            if not isinstance(error, MatrixGamesError):
                logging.getLogger(__name__).exception("building a table failed")
        finally:
            build.running = False


def _version(game: Ur) -> _Version | None:
    """The table's path, and what changes when anyone writes or replaces the file."""
    try:
        path = stochastic.table_path(game)
        status = path.stat()
    except (OSError, MatrixGamesError):
        return None
    return (path, status.st_ino, status.st_mtime_ns, status.st_size) if status.st_size else None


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
