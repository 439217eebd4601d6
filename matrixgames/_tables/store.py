"""A table's file: a container with one array for each stage, and the draft that it grows in."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, BinaryIO

from matrixgames._runtime.arrays import Floats
from matrixgames._runtime.container import DamagedError, MappedFile, Reader, StoredArray, Writer
from matrixgames._runtime.files import PathLike, real_path, replace, writing
from matrixgames._runtime.locks import try_lock, unlock
from matrixgames._tables.layout import Layout, Stage, layout_named
from matrixgames.errors import StorageError

KIND = "table"
FULL, COMPACT = "<f8", "<u2"


def header(layout: Layout) -> dict[str, Any]:
    return {"kind": KIND, "game": layout.identity}


def draft_path(path: PathLike) -> Path:
    return Path(f"{real_path(path)}.partial")


@dataclass
class Contents:
    """What a file's records say. A later array replaces an earlier one of the same name."""

    layout: Layout
    file: MappedFile
    arrays: dict[str, StoredArray] = field(default_factory=dict)
    end: tuple[int, int] = (0, 0)
    """Where the last array ends, and the checksum that its successor chains to."""
    damage: DamagedError | None = None

    def error(self, stage: Stage) -> float:
        return float(self.arrays[stage.name].notes["error"])

    def error_bound(self) -> float:
        return max(map(self.error, self.layout.stages))

    def sound_values(self, stage: Stage, most_error: float) -> Floats | None:
        """The stage, if it is here in full precision, close enough and unaltered."""
        array = self.arrays.get(stage.name)
        if array is None or array.dtype != FULL or self.error(stage) > most_error:
            return None
        try:
            return array.read()
        except DamagedError:
            return None


def read_contents(path: PathLike) -> Contents:
    """Reads the records, and none of the values."""
    reader = Reader(path)
    if reader.header.get("kind") != KIND:
        raise StorageError(f"{path} is not a game's table")
    try:
        layout = layout_named(reader.header["game"])
    except (KeyError, TypeError, ValueError) as error:
        raise StorageError(f"{path} is a table for a game that this version lacks") from error
    contents = Contents(layout, reader.file, end=(reader.position, reader.chain))
    sizes = {stage.name: stage.size for stage in layout.stages}
    try:
        for array in reader:
            name, bound = array.notes["name"], array.notes.get("error")
            fits = sizes.get(name) == len(array) and array.dtype.str in (FULL, COMPACT)
            if not (fits and isinstance(bound, float) and 0 < bound <= 1):
                raise reader.file.damaged("it has a stage that the game lacks")
            contents.arrays[name], contents.end = array, (array.end, array.chain)
        if len(contents.arrays) < len(sizes):
            raise reader.file.damaged("a stage is missing")
    except DamagedError as damage:
        contents.damage = damage
    return contents


def existing_contents(path: PathLike, layout: Layout) -> Contents | None:
    """What is at `path` for this game. Anything else there is refused, and so never replaced."""
    location = Path(path).expanduser()
    if not os.path.exists(location) or (location.is_file() and location.stat().st_size == 0):  # noqa: PTH110
        return None
    try:
        contents = read_contents(path)
    except DamagedError as damage:
        raise DamagedError(f"{damage}. Nothing in it can be used: delete it") from None
    if contents.layout.identity != layout.identity:
        raise StorageError(
            f"{path} is a table for {contents.layout.game}, not for {layout.game}: "
            "choose another path"
        )
    return contents


class Draft:
    """The file PATH.partial. Stages are appended to it, and the last makes it PATH.

    A stage counts once its checksums are on the disk, so a kill at any moment loses only the stage
    in hand.
    """

    def __init__(self, file: BinaryIO, path: PathLike, layout: Layout) -> None:
        self._file, self._path, self._layout = file, draft_path(path), layout
        try:
            self.contents = existing_contents(self._path, layout)
        except DamagedError:  # killed before its header was written
            self.contents = None
        self._writer: Writer | None = None

    def forget(self) -> None:
        """Stop reading the stages that were there. Before any `add`, that drops them."""
        if self.contents:
            self.contents.file.close()
        self.contents = None

    def add(self, stage: Stage, values: Floats, error: float) -> None:
        self._resumed().add(stage.name, values, error=error)
        self._sync()

    def finish(self) -> None:
        self._resumed().end()
        self._sync()
        if sys.platform == "win32":  # which renames no open file
            self._file.close()
        replace(self._path, self._path.with_suffix(""))

    def _resumed(self) -> Writer:
        if self._writer is None:
            position, chain = self.contents.end if self.contents else (0, 0)
            self.forget()
            self._file.seek(position)
            self._file.truncate()
            self._writer = Writer(self._file, chain)
            if position == 0:
                self._writer.begin(header(self._layout))
        return self._writer

    def _sync(self) -> None:
        self._file.flush()
        os.fsync(self._file.fileno())


@contextmanager
def open_draft(path: PathLike, layout: Layout) -> Iterator[Draft]:
    """The draft, for this build alone."""
    location = draft_path(path)
    with writing(path):
        file = os.fdopen(
            os.open(location, os.O_RDWR | os.O_CREAT | getattr(os, "O_BINARY", 0), 0o666), "r+b"
        )
    try:
        with writing(path):
            ours = try_lock(file) and _is_still(file, location)
        if not ours:
            raise StorageError(
                f"another process or thread is building {path}: wait until it has finished"
            )
        try:
            yield Draft(file, path, layout)
        finally:
            with suppress(OSError, ValueError):
                if _is_still(file, location) and location.stat().st_size == 0:
                    location.unlink()
            with suppress(OSError, ValueError):
                unlock(file)
    finally:
        with suppress(OSError):  # a full disk has been reported
            file.close()


def _is_still(file: BinaryIO, location: Path) -> bool:
    """False if the build that held the lock has renamed the file meanwhile."""
    return location.exists() and os.path.samestat(os.fstat(file.fileno()), location.stat())
