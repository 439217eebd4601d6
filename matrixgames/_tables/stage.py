"""Solving one stage, and proving how close the result is.

Over-relaxed Gauss-Seidel sweeps give an estimate. Two copies of it are then swept with a *margin*:
each update of the lower copy takes a little from the player to roll, and each of the upper gives as
much. Once no entry moves outward by as much as the margin, one step of best play raises every entry
of the lower copy and lowers every entry of the upper, so the true values lie between the two. The
margin is a gain at every step, which also proves that the stage is left, however the other side
plays. Both phases go part by part, since no sweep of a later part can undo what holds for one.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

import numpy as np

from matrixgames._runtime.arrays import Floats
from matrixgames._runtime.threads import run_jobs
from matrixgames._tables.layout import Part, Stage
from matrixgames.errors import SolverError

# No update rounds more than 14 times by up to 2^-54, counting each error by its weight.
ROUNDING = 14 * 2.0**-54
_LEAST_MARGIN = 1.5 * ROUNDING
_MARGINS_PER_ALLOWANCE = 1000  # the copies settle a margin from the truth for each step of play
_MOST_SWEEPS = 5000  # of any one part
_TASKS_PER_THREAD = 4  # with fewer, threads would keep reading what is not yet updated
_PATIENCE = 5  # sweeps in which overshooting must halve the change
_CHUNK = 1 << 16

Result = TypeVar("Result")
Tick = Callable[[float], object]  # told the share of a stage that is done


class StageSolver:
    """Solves stages of `values`, which has room from `spare` on for a copy of any of them."""

    def __init__(self, values: Floats, spare: int, threads: int) -> None:
        self._values, self._spare, self._threads = values, spare, threads
        self._tick: Tick = lambda _: None
        self._expected_sweeps = 20.0  # then what the last stage took
        self._sweeps_by_part: Counter[int] = Counter()
        self.sweeps = 0.0
        """Of the last stage. That of a part counts by its share."""

    def solve(self, stage: Stage, parts: Sequence[Part], allowance: float, tick: Tick) -> float:
        """The error that the stage adds: within `allowance` unless rounding prevents it."""
        self._tick, self.sweeps = tick, 0.0
        self._sweeps_by_part.clear()
        try:
            return self._solve(stage, parts, allowance)
        finally:
            self._tick = lambda _: None  # leaves no cycle to keep the table alive

    def _solve(self, stage: Stage, parts: Sequence[Part], allowance: float) -> float:
        margin = max(_LEAST_MARGIN, allowance / _MARGINS_PER_ALLOWANCE)
        for part in parts:
            self._estimate(part, max(allowance, margin))
        # Starting too far apart makes the copies move inward, so the proof takes few sweeps.
        self._on_copies(stage, partial(_separate, 0.9 * allowance))
        while True:
            inward = max(self._bracket(part, self._spare - stage.start, margin) for part in parts)
            width = max(self._on_copies(stage, _widest)) / 2 + ROUNDING
            if width <= allowance or inward < margin == _LEAST_MARGIN:
                break
            if inward < margin:
                margin = max(_LEAST_MARGIN, margin / 2)
        self._on_copies(stage, _join)
        self._expected_sweeps = self.sweeps
        return width

    def _on_copies(self, stage: Stage, work: Callable[[Floats, Floats], Result]) -> list[Result]:
        """Do `work` on the lower and the upper copy, a chunk at a time."""
        lower = self._values[stage.start : stage.stop]
        upper = self._values[self._spare : self._spare + stage.size]
        chunks = (slice(start, start + _CHUNK) for start in range(0, stage.size, _CHUNK))
        jobs = [partial(work, lower[chunk], upper[chunk]) for chunk in chunks]
        return run_jobs(jobs, self._threads, lambda _: None)

    def _estimate(self, part: Part, least_change: float) -> None:
        overshoot, changes = part.overshoot, []
        while (change := max(self._sweep(part, (0, 0), 0.0, overshoot))) > least_change:
            changes.append(change)
            if len(changes) > _PATIENCE and change > changes[-1 - _PATIENCE] / 2:
                overshoot = 0.0  # plain sweeps always settle

    def _bracket(self, part: Part, shift: int, margin: float) -> float:
        """Sweep the copies until they enclose the true values. Gives their last move inward."""
        while True:
            fall, rise = self._sweep(part, (0, shift), margin, 0.0)
            mirrored_rise, mirrored_fall = self._sweep(part, (shift, 0), -margin, 0.0)
            if max(fall, mirrored_fall) + ROUNDING < margin:
                return max(rise, mirrored_rise)

    def _sweep(
        self, part: Part, shifts: tuple[int, int], margin: float, overshoot: float
    ) -> tuple[float, float]:
        self._sweeps_by_part[id(part)] += 1
        if self._sweeps_by_part[id(part)] > _MOST_SWEEPS:
            raise SolverError(f"a stage did not settle in {_MOST_SWEEPS:,} sweeps")

        def tick(begun: float) -> None:
            self._tick(min(0.99, (self.sweeps + begun * part.share) / self._expected_sweeps))

        changes = run_jobs(
            [partial(task, self._values, shifts, margin, overshoot) for task in part.tasks],
            max(1, min(self._threads, len(part.tasks) // _TASKS_PER_THREAD)),
            tick,
        )
        self.sweeps += part.share
        falls, rises = zip(*changes, strict=True)
        return max(falls), max(rises)


def _separate(distance: float, lower: Floats, upper: Floats) -> None:
    np.add(lower, distance, out=upper)
    lower -= distance


def _widest(lower: Floats, upper: Floats) -> float:
    return float(np.max(upper - lower))


def _join(lower: Floats, upper: Floats) -> None:
    lower += upper
    lower *= 0.5
