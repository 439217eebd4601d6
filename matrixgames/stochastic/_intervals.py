"""Guaranteed bounds for a listed game, a component at a time."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from queue import SimpleQueue

import numpy as np

from matrixgames._model.components import Components
from matrixgames._model.graph import Indices, offsets
from matrixgames._runtime.threads import run_jobs
from matrixgames._runtime.ticks import ticker
from matrixgames.game import BOTH
from matrixgames.progress import ProgressCallback
from matrixgames.stochastic._bounded import (
    SETTLED,
    STUCK,
    UNBOUNDED,
    UNFINISHED,
    WORK_BETWEEN_RETURNS,
    BoundedGame,
    widest_gap,
)
from matrixgames.stochastic._matrices import (
    Workspace,
    narrow_mixed,
    refine_matrix,
    settle_singly,
    workspace,
)
from matrixgames.stochastic._mixed import tighten_mixed
from matrixgames.stochastic._settle import WORK_FOR_A_CELL, find_tiers, settle
from matrixgames.stochastic._strategies import tighten
from matrixgames.stochastic._sweeps import narrow, raise_ceilings

_RISING_SWEEPS = 300
_FEWEST_SWEEPS = 4
_SWEEPS_IN_A_ROUND = 16
_PATIENCE = 1500
"""Sweeps that may still be needed before linear algebra is the faster way."""
_HALVINGS = 12
_EDGES_FOR_THREADS = 500_000
_STATES_IN_A_JOB = 1000
_JOBS_FOR_A_THREAD = 4


class IntervalSolver:
    """Lowers the ceilings until each pair is within `tolerance`, or floats can do no more."""

    def __init__(
        self,
        bounded: BoundedGame,
        parts: Components,
        tolerance: float,
        progress: ProgressCallback | None,
    ) -> None:
        self._bounded, self._parts, self._tolerance = bounded, parts, tolerance
        size = len(bounded.owners)
        cyclic = np.count_nonzero(np.diff(parts.starts) > 1) + np.count_nonzero(bounded.columns)
        self._allowance = tolerance / (4 * max(1, int(cyclic)))
        self._best_exits = np.full(size, np.inf)
        self._room = workspace(bounded.first_move, bounded.columns)
        self._report, self._done = ticker(progress, "solving", size), 0
        self.is_fixed = np.zeros(size, np.bool_)
        """The states whose bounds are proven for the recorded moves only."""

    def solve(self, threads: int) -> int | None:
        """Stops at a component for which no bounds are found, and returns its number."""
        bounded = self._bounded
        for queue in self._queues(threads):
            if (unbounded := self.solve_queue(queue)) is not None:
                return unbounded
        if widest_gap(bounded.ceilings) > self._tolerance and not len(bounded.weights):
            # The roundings of a long game can add up.
            tighten(
                bounded, np.flatnonzero(np.diff(bounded.first_move)), self._tolerance, self._tick
            )
            self.is_fixed[:] = True
        self._report(len(bounded.owners))
        return None

    def solve_queue(self, queue: Indices) -> int | None:
        while len(queue):
            self._tick()
            count, ending, goal = self._settle(queue, self._room)
            members = self._parts.members(queue[count - 1])
            if ending != SETTLED and not self._finish(members, ending, goal):
                return int(queue[count - 1])
            self._count(queue[:count])
            queue = queue[count:]
        return None

    def _tick(self, _: object = None) -> None:
        self._report(self._done)

    def _count(self, solved: Indices) -> None:
        self._done += int((self._parts.starts[solved + 1] - self._parts.starts[solved]).sum())

    def _settle(self, queue: Indices, room: Workspace) -> tuple[int, int, float]:
        bounded, parts, limits = self._bounded, self._parts, (self._allowance, self._tolerance)
        if len(bounded.weights) and len(parts.members(queue[0])) == 1:
            return settle_singly(bounded, parts, queue, *limits, room)
        return settle(bounded, parts, queue, *limits, self._best_exits)

    def _queues(self, threads: int) -> Iterator[Indices]:
        """What is to be solved in order. Between queues, threads do the easy part of wide tiers."""
        bounded, parts = self._bounded, self._parts
        if len(bounded.targets) < _EDGES_FOR_THREADS:
            yield np.arange(parts.total, dtype=np.int32)
            return
        tiers = np.zeros(parts.total, np.int32)
        find_tiers(bounded, parts, tiers)
        self._allowance = max(self._allowance, self._tolerance / (4 * (int(tiers.max()) + 1)))
        queue, starts = (
            np.argsort(tiers, kind="stable").astype(np.int32),
            offsets(np.bincount(tiers)),
        )
        shares = np.bincount(tiers, np.diff(parts.starts)) // _STATES_IN_A_JOB
        shares = np.minimum(shares, np.diff(starts)).astype(np.int64) * (threads > 1)
        rooms, done = SimpleQueue[Workspace](), 0
        for _ in range(threads):
            rooms.put(workspace(bounded.first_move, bounded.columns))

        def job(share: Indices) -> Indices:
            count, ending, _ = self._settle(share, room := rooms.get())
            rooms.put(room)
            return share[count - (ending != SETTLED) :]

        for tier in np.flatnonzero(shares > 1).tolist():
            yield queue[done : starts[tier]]
            own, done = queue[starts[tier] : starts[tier + 1]], starts[tier + 1]
            count = min(shares[tier], max(threads * _JOBS_FOR_A_THREAD, shares[tier] // 32))
            cuts = [len(own) * n // count for n in range(count + 1)]
            jobs = [partial(job, own[begin:end]) for begin, end in pairwise(cuts)]
            left = np.concatenate(run_jobs(jobs, threads, self._tick))
            self._count(np.setdiff1d(own, left, assume_unique=True) if len(left) else own)
            yield left
        yield queue[done:]

    def _finish(self, members: Indices, ending: int, goal: float) -> bool:
        """Go on with a hard component. Returns whether it has finite bounds."""
        bounded, room = self._bounded, self._room
        edges = bounded.first_edge[bounded.first_move[members + 1]].sum()
        edges -= bounded.first_edge[bounded.first_move[members]].sum()
        at_once = min(100, 1 + WORK_BETWEEN_RETURNS // int(edges))
        is_mixed = (bounded.owners[members] == BOTH).any()
        if len(members) == 1:
            if ending == STUCK:
                refine_matrix(bounded, int(members[0]), goal, room)
            return ending == STUCK
        if ending == UNBOUNDED:
            for _ in range(0, 0 if is_mixed else _RISING_SWEEPS, at_once):
                self._tick()
                if raise_ceilings(bounded, members, at_once):
                    ending = UNFINISHED
                    break
            else:
                bounded.ceilings[members] = np.inf

        sweeps, at_once = max(_SWEEPS_IN_A_ROUND, at_once), max(_FEWEST_SWEEPS, at_once)
        gaps, slow_rounds = self._gaps(members), 0
        while ending == UNFINISHED and slow_rounds < 3:
            halvings = _HALVINGS if slow_rounds else 0
            step = 1 + at_once // (WORK_FOR_A_CELL * (1 + halvings)) if is_mixed else at_once
            for _ in range(0, sweeps, step):
                self._tick()
                if is_mixed:
                    ending = narrow_mixed(bounded, members, goal, step, halvings, room)
                else:
                    ending, _ = narrow(bounded, members, goal, step, self._best_exits)
                if ending != UNFINISHED:
                    break
            before, gaps = gaps.sum(), self._gaps(members)
            shrinkage = (gaps.sum() / before) ** (_PATIENCE / sweeps) if before else 0
            slow_rounds += gaps.max() * shrinkage > goal
        if ending != SETTLED and (ending != STUCK or gaps.max() > self._tolerance / 2):
            (tighten_mixed if is_mixed else tighten)(bounded, members, goal, self._tick)
            self.is_fixed[members] = True
        return bool(np.isfinite(self._gaps(members)).all())

    def _gaps(self, members: Indices) -> Indices:
        return np.asarray(self._bounded.ceilings[members, 0] + self._bounded.ceilings[members, 1])
