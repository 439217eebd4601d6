"""What a table costs, whether this machine has it to spare, and where the commands keep it."""

import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from matrixgames._runtime.checks import whole_number
from matrixgames._runtime.container import stored_size
from matrixgames._runtime.display import Displayed, Table
from matrixgames._runtime.files import PathLike, cache_folder, writing
from matrixgames._runtime.machine import available_cores
from matrixgames._runtime.memory import size_text
from matrixgames._tables.layout import Layout, layout_of
from matrixgames._tables.store import draft_path, existing_contents
from matrixgames.errors import StorageError
from matrixgames.game import Game

PADDING = 256  # a kernel may read this far past the last entry, and ignores what it finds
_RECORD_BYTES = 128
_OTHER_MEMORY = 150_000_000  # the compiler, and small lists


@dataclass(frozen=True, kw_only=True)
class TableCost(Displayed):
    """What is left to do for a table. Sizes are in bytes, and `seconds` is a rough estimate."""

    positions: int
    stages: int
    stages_done: int
    ready: bool
    """The whole table is at the path, so `load` opens it and nothing is left to pay."""
    memory: int
    disk: int
    seconds: float

    def _tables(self) -> Iterator[Table]:
        yield Table(
            [
                ("positions", f"{self.positions:,}"),
                ("stages done", f"{self.stages_done} of {self.stages}"),
                ("memory", size_text(self.memory)),
                ("disk", size_text(self.disk)),
                ("time", time_text(self.seconds)),
            ]
        )


def table_path(game: Game[Any, Any]) -> Path:
    """Where the commands keep this game's table, in the user's cache folder."""
    return cache_folder() / "tables" / f"{layout_of(game).file_stem}.table"


def table_cost(
    game: Game[Any, Any], *, path: PathLike | None = None, threads: int | None = None
) -> TableCost:
    """What `solve(game, path=path)` would take, counting the stages that are already there."""
    layout = layout_of(game)
    cores = available_cores()
    if threads is not None:
        cores = min(cores, whole_number("threads", threads, least=1))
    table = draft = None
    if path is not None:
        table = existing_contents(path, layout)
        with suppress(StorageError):
            draft = existing_contents(draft_path(path), layout)
    ready = table is not None and table.damage is None
    drafted = draft.arrays if draft else {}
    done = {*drafted, *(table.arrays if table else ())}
    entries_left = sum(stage.size for stage in layout.stages if stage.name not in done)
    unwritten = [stage.size for stage in layout.stages if stage.name not in drafted]
    return TableCost(
        positions=layout.positions,
        stages=len(layout.stages),
        stages_done=len(done),
        ready=ready,
        memory=0 if ready else memory_needed(layout),
        disk=0 if ready else disk_needed(unwritten),
        seconds=entries_left * layout.nanoseconds * 1e-9 / cores**0.9,
    )


def entries_needed(layout: Layout) -> int:
    """The table, and a second copy of the stage in hand."""
    return layout.stages[-1].stop + max(stage.size for stage in layout.stages) + PADDING


def memory_needed(layout: Layout) -> int:
    return 8 * entries_needed(layout) + layout.plan_bytes + _OTHER_MEMORY


def disk_needed(sizes: list[int]) -> int:
    return sum(stored_size(8 * size) + _RECORD_BYTES for size in sizes) + _RECORD_BYTES


def require_disk(needed: int, path: PathLike) -> None:
    with writing(path):
        free = shutil.disk_usage(draft_path(path).parent).free
    if needed > free:
        raise StorageError(
            f"{path} needs {size_text(needed)} more on its disk, and {size_text(free)} is free"
        )


def time_text(seconds: float) -> str:
    for unit, worth in (("days", 86400), ("hours", 3600), ("minutes", 60), ("seconds", 1)):
        if seconds >= 1.5 * worth:
            return f"about {seconds / worth:,.0f} {unit}"
    return "a second or so"
