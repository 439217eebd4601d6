"""Building a table stage by stage, in memory or with a file that keeps each finished stage."""

import time
from pathlib import Path
from typing import Any

import numpy as np

from matrixgames._model.registry import FOREIGN_TABLES
from matrixgames._runtime.container import DamagedError
from matrixgames._runtime.files import PathLike, writing
from matrixgames._runtime.machine import available_cores
from matrixgames._runtime.memory import require_memory
from matrixgames._runtime.ticks import Throttle
from matrixgames._tables.cost import (
    disk_needed,
    entries_needed,
    memory_needed,
    require_disk,
    table_path,
    time_text,
)
from matrixgames._tables.layout import Layout, Stage, layout_of
from matrixgames._tables.stage import ROUNDING, StageSolver
from matrixgames._tables.store import (
    Contents,
    Draft,
    draft_path,
    existing_contents,
    open_draft,
)
from matrixgames._tables.table import MemoryTable, StoredTable, TableSolution
from matrixgames.errors import InputError, SolverError
from matrixgames.game import Game
from matrixgames.progress import Progress, ProgressCallback

LEAST_TOLERANCE = 1e-13


def solve_table(
    game: Game[Any, Any],
    *,
    tolerance: float,
    path: PathLike | None,
    threads: int | None,
    progress: ProgressCallback | None,
) -> TableSolution[Any, Any]:
    if tolerance < LEAST_TOLERANCE:
        raise InputError(
            f"floating point cannot prove a tolerance below {LEAST_TOLERANCE:g}: "
            "raise it or, for a small game, use exact=True"
        )
    layout = layout_of(game)
    build = _Build(layout, min(tolerance, 0.01), threads or available_cores(), progress)
    if path is None:
        return build.run()
    if (suffix := Path(path).suffix.lower()) in FOREIGN_TABLES:
        raise InputError(
            f"cannot build in {path}: open an {suffix} with load, and write one with save"
        )
    old = existing_contents(path, layout)
    if old is not None and old.damage is None and old.error_bound() <= tolerance:
        try:
            table = StoredTable(path, old)
            table.verify()
            return table
        except DamagedError as damage:
            old.damage = damage
    if old is not None and old.damage is not None and progress is not None:
        progress(Progress(message=f"{old.damage}. Keeping the stages that are sound."))
    if Path(path) == table_path(game):
        with writing(path):
            Path(path).parent.mkdir(parents=True, exist_ok=True)
    with open_draft(path, layout) as draft:
        build.run_into(draft, old, path)
    return StoredTable(path)


class _Build:
    def __init__(
        self, layout: Layout, tolerance: float, threads: int, progress: ProgressCallback | None
    ) -> None:
        self._layout, self._tolerance, self._progress = layout, tolerance, progress
        self._threads = threads
        self._depths = max(stage.depth for stage in layout.stages)
        self._errors: dict[Stage, float] = {}
        self._done = self._kept = 0.0  # entries: all that are done, and those taken from a file
        self._total = sum(stage.size for stage in layout.stages)
        self._began, self._throttle = time.monotonic(), Throttle()

    def run(self) -> MemoryTable:
        self._allocate()
        for stage in self._layout.stages:
            self._solve(stage)
        self._report("solved")
        table = self._values[: self._layout.stages[-1].stop]
        return MemoryTable(self._layout.game, table, max(self._errors.values()))

    def run_into(self, draft: Draft, old: Contents | None, path: PathLike) -> None:
        """Stages come from the draft, else from the `old` table, else from the solver."""
        stages = self._layout.stages
        drafted = [s for s in stages if draft.contents and s.name in draft.contents.arrays]
        if any(draft.contents and draft.contents.error(s) > self._tolerance for s in drafted):
            draft.forget()
            drafted = []
        require_disk(disk_needed([s.size for s in stages if s not in drafted]), path)
        self._allocate()
        unwritten = [stage for stage in stages if not self._take(stage, draft.contents)]
        unsolved = [stage for stage in unwritten if not self._take(stage, old)]
        if old is not None:
            old.file.close()
        self._began = time.monotonic()
        advice = f". Finished stages are kept in {draft_path(path)}: solve again to resume"
        for stage in unwritten:
            if stage in unsolved:
                self._solve(stage)
            with writing(path, advice):
                draft.add(stage, self._values[stage.start : stage.stop], self._errors[stage])
        with writing(path, advice):
            draft.finish()
        self._report("solved")

    def _allocate(self) -> None:
        require_memory(memory_needed(self._layout), f"solving {self._layout.game}")
        self._values = np.zeros(entries_needed(self._layout))
        start = 0
        for stop, advantage in self._layout.finished():
            self._values[start:stop], start = advantage, stop
        self._solver = StageSolver(self._values, self._layout.stages[-1].stop, self._threads)

    def _budget(self, stage: Stage) -> float:
        """A stage's error includes that of the stages after it, so each depth gets a share."""
        return self._tolerance * stage.depth / self._depths

    def _take(self, stage: Stage, source: Contents | None) -> bool:
        values = source.sound_values(stage, self._budget(stage)) if source else None
        if source is None or values is None:
            return False
        self._values[stage.start : stage.stop] = values
        self._errors[stage] = source.error(stage)
        self._done += stage.size
        self._kept += stage.size
        return True

    def _solve(self, stage: Stage) -> None:
        stages = self._layout.stages
        number, before = stages.index(stage), self._done
        name = f"stage {number + 1} of {len(stages)} ({stage.name})"
        earlier = (self._errors[other] for other in stages[:number] if other.depth < stage.depth)
        inherited = max(earlier, default=0.0)

        def tick(share: float) -> None:
            self._done = before + share * stage.size
            self._throttle(lambda: self._report(name + self._time_left()))

        self._report(name + self._time_left())
        allowance = self._budget(stage) - inherited - ROUNDING
        error = inherited + self._solver.solve(stage, self._layout.parts(stage), allowance, tick)
        if error > self._tolerance:
            raise SolverError(
                f"rounding keeps {self._layout.game} from being proven to {self._tolerance:g}: "
                "ask for a larger tolerance"
            )
        self._errors[stage], self._done = error, before + stage.size

    def _time_left(self) -> str:
        elapsed, solved = time.monotonic() - self._began, self._done - self._kept
        if elapsed < 3 or solved < 0.02 * (self._total - self._kept):
            return ""
        return f", {time_text(elapsed * (self._total - self._done) / solved)} left"

    def _report(self, message: str) -> None:
        if self._progress is not None:
            self._progress(Progress(message=message, done=self._done, total=self._total))
