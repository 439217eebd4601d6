"""Solving one stage, and proving how close the result is.

Gauss-Seidel sweeps give an estimate. Two copies of it are then swept with a *margin*: each update
of the lower copy takes a little from the player to roll, and each of the upper gives as much. Once
no entry moves outward by as much as the margin, one step of best play raises every entry of the
lower copy and lowers every entry of the upper, so the true values lie between the two. The margin
is a gain at every step, which also proves that the stage is left, however the other side plays.
"""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from matrixgames._runtime.arrays import Floats
from matrixgames._runtime.threads import run_jobs
from matrixgames._tables.layout import Stage, Task
from matrixgames.errors import SolverError

# No update rounds more than 14 times by up to 2^-54, counting each error by its weight.
ROUNDING = 14 * 2.0**-54
_LEAST_MARGIN = 1.5 * ROUNDING
_MARGINS_PER_ALLOWANCE = 1000  # the copies settle a margin from the truth for each step of play
_MOST_SWEEPS = 5000
_TASKS_PER_THREAD = 6  # with fewer, threads would keep reading what is not yet updated
_CHUNK = 1 << 15

Tick = Callable[[float], object]  # told the share of a stage that is done


class StageSolver:
    """Solves stages of `values`, which has room from `spare` on for a copy of any of them."""

    def __init__(self, values: Floats, spare: int, threads: int) -> None:
        self._values, self._spare, self._threads = values, spare, threads
        self._expected_sweeps = 40  # then what the last stage took
        self.sweeps = 0
        """Of the last stage."""

    def solve(self, stage: Stage, tasks: Sequence[Task], allowance: float, tick: Tick) -> float:
        """The error that the stage adds: within `allowance` unless rounding prevents it."""
        sweep, self.sweeps = partial(self._sweep, tasks, tick), 0
        lower = self._values[stage.start : stage.stop]
        upper = self._values[self._spare : self._spare + stage.size]
        margin = max(_LEAST_MARGIN, allowance / _MARGINS_PER_ALLOWANCE)
        while max(sweep((0, 0), 0.0)) > max(allowance / 2, margin):
            pass
        # Starting too far apart makes the copies move inward, so the proof takes few sweeps.
        np.add(lower, 0.9 * allowance, out=upper)
        lower -= 0.9 * allowance
        shift = self._spare - stage.start
        while True:
            fall, rise = sweep((0, shift), margin)
            mirrored_rise, mirrored_fall = sweep((shift, 0), -margin)
            if max(fall, mirrored_fall) + ROUNDING >= margin:
                continue
            width = _widest(lower, upper) / 2 + ROUNDING
            settled = max(rise, mirrored_rise) < margin
            if width <= allowance or (settled and margin == _LEAST_MARGIN):
                break
            if settled:
                margin = max(_LEAST_MARGIN, margin / 2)
        lower += upper
        lower *= 0.5
        self._expected_sweeps = self.sweeps
        return width

    def _sweep(
        self, tasks: Sequence[Task], tick: Tick, shifts: tuple[int, int], margin: float
    ) -> tuple[float, float]:
        if self.sweeps >= _MOST_SWEEPS:
            raise SolverError(f"a stage did not settle in {_MOST_SWEEPS:,} sweeps")
        changes = run_jobs(
            [partial(task, self._values, shifts, margin) for task in tasks],
            max(1, min(self._threads, len(tasks) // _TASKS_PER_THREAD)),
            lambda share: tick(min(0.99, (self.sweeps + share) / self._expected_sweeps)),
        )
        self.sweeps += 1
        falls, rises = zip(*changes, strict=True)
        return max(falls), max(rises)


def _widest(lower: Floats, upper: Floats) -> float:
    parts = (slice(start, start + _CHUNK) for start in range(0, len(lower), _CHUNK))
    return max(float(np.max(upper[part] - lower[part])) for part in parts)
