"""Large games without cycles, in memory for their states alone.

The listing drops its edges. States are then expanded again, from the end of the game back, in
blocks of which no state leads to another.
"""

import threading
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from matrixgames._model.components import Components, components
from matrixgames._model.graph import Floats, GameGraph, Indices, offsets
from matrixgames._model.listing import Lister, blocks
from matrixgames._model.rules import ConstantSumRules
from matrixgames._runtime.jit import kernel
from matrixgames._runtime.numbers import Given
from matrixgames._runtime.threads import run_jobs
from matrixgames._runtime.ticks import ticker
from matrixgames.game import BOTH
from matrixgames.progress import ProgressCallback
from matrixgames.stochastic._answers import (
    bounds_of,
    centre_on_zero,
    error_bound,
    mean_values,
    played_weights,
)
from matrixgames.stochastic._bounded import STUCK, BoundedGame, Stakes, widest_gap
from matrixgames.stochastic._listed import check_resolution
from matrixgames.stochastic._matrices import refine_matrix, settle_singly, workspace
from matrixgames.stochastic._numbered import Answers
from matrixgames.stochastic._ties import choose_singly, leaders, tied_moves

_FEW_EDGES_A_STATE = 4
_STATES_IN_A_JOB = 2048


class ManyEdgesError(Exception):
    """Ends a listing that would do better without its edges."""


class WatchedLister:
    """Once a listing passes `most_edges`, raises if it has many for each state, and no cycle."""

    def __init__(self, lister: Lister[GameGraph], most_edges: int) -> None:
        self._lister, self._edges_left = lister, most_edges
        self._seen: list[tuple[Indices, Indices]] = []

    def __getattr__(self, name: str) -> Any:
        return getattr(self._lister, name)

    def explore(self, first: int) -> GameGraph:
        block = self._lister.explore(first)
        if self._edges_left > 0:
            self._seen.append((np.diff(block.edge_starts()), block.targets.copy()))
            self._edges_left -= len(block.targets)
        if self._edges_left <= 0 and self._seen:
            counts, targets = map(np.concatenate, zip(*self._seen, strict=True))
            self._seen, size = [], len(self._lister.states)
            starts = offsets(np.pad(counts, (0, size - len(counts))))
            is_bushy = len(targets) > _FEW_EDGES_A_STATE * len(counts)
            if is_bushy and components(starts, targets).total == size:
                raise ManyEdgesError
        return block


def solve_in_tiers(
    lister: Lister[GameGraph],
    rules: ConstantSumRules,
    discount: Fraction,
    tolerance: float,
    threads: int,
    progress: ProgressCallback | None,
) -> Answers | None:
    """None if there is a cycle after all, or if the tolerance takes more than one pass."""
    nearest, counts, players = [], [], []
    done = 0
    for block in blocks(lister, progress):
        nearest.append(np.empty(len(block), np.int32))
        _find_nearest(done, block.edge_starts(), block.targets, nearest[-1])
        counts.append(np.diff(block.first_move).astype(np.int32))
        players.append(block.players.copy())
        done += len(block)
    check_resolution(block, tolerance)
    successors = np.concatenate(nearest)
    del nearest
    if (successors > np.arange(done, dtype=np.int32)).all():
        batches = _runs_from_the_end(successors, lister.block_size)
    elif (tiers := _tiers(lister, progress)) is not None:
        batches = reversed(tiers)
    else:
        return None

    stakes, allowance = Stakes(block, discount), tolerance / (4 * done)
    first_move = offsets(np.concatenate(counts))
    del counts
    answers = _TierAnswers(
        lister, stakes, first_move, np.concatenate(players), allowance, tolerance
    )
    tick, solved = ticker(progress, "solving", done), 0
    for batch in batches:
        tick(solved)
        if not answers.solve(batch, rules.par, threads):
            return None
        solved += len(batch)
    tick(solved)
    answers.finish()
    return answers


@kernel
def _find_nearest(first: int, edge_starts: Indices, targets: Indices, nearest: Indices) -> None:
    """The lowest number among the other states that each leads to."""
    for place in range(len(nearest)):
        lowest = 2**31 - 1
        for target in targets[edge_starts[place] : edge_starts[place + 1]]:
            lowest = lowest if target == first + place else min(lowest, target)
        nearest[place] = lowest


def _runs_from_the_end(nearest: Indices, longest: int) -> Iterator[Indices]:
    """Where every move leads to a higher number, the numbers are an order already."""
    end = len(nearest)
    while end:
        begin = _run_start(nearest, end, longest)
        yield np.arange(begin, end)
        end = begin


@kernel
def _run_start(nearest: Indices, end: int, longest: int) -> int:
    begin = end
    while begin > max(0, end - longest) and nearest[begin - 1] >= end:
        begin -= 1
    return begin


def _tiers(lister: Lister[GameGraph], progress: ProgressCallback | None) -> list[Indices] | None:
    """Blocks in the order of play, by Kahn's method, which takes two more passes."""
    size, done = len(lister.states), 0
    arrivals, order = np.zeros(size, np.int64), np.zeros(size, np.int32)
    for block in blocks(lister, progress):
        numbers = np.arange(done, done := done + len(block), dtype=np.int32)
        _count_arrivals(numbers, block.edge_starts(), block.targets, 1, arrivals, order, 0)
    tick, tiers = ticker(progress, "ordering states", size), []
    done, ready = 0, int(arrivals[0] == 0)
    while done < ready:
        tick(done)
        tiers.append(numbers := order[done : min(ready, done + lister.block_size)])
        block, done = lister.expand(numbers.astype(np.int64)), done + len(numbers)
        ready = _count_arrivals(
            numbers, block.edge_starts(), block.targets, -1, arrivals, order, ready
        )
    return tiers if done == size else None


@kernel
def _count_arrivals(
    numbers: Indices,
    edge_starts: Indices,
    targets: Indices,
    step: int,
    arrivals: Indices,
    order: Indices,
    ready: int,
) -> int:
    """Count edges in or out. A state whose count falls to 0 joins the `ready` ones in `order`."""
    for place, number in enumerate(numbers):
        for target in targets[edge_starts[place] : edge_starts[place + 1]]:
            if target != number:
                arrivals[target] += step
                if arrivals[target] == 0:
                    order[ready] = target
                    ready += 1
    return ready


@kernel
def _shift(
    numbers: Indices, edge_starts: Indices, targets: Indices, offset: int, shifted: Indices
) -> None:
    for place, number in enumerate(numbers):
        for edge in range(edge_starts[place], edge_starts[place + 1]):
            shifted[edge] = place if targets[edge] == number else targets[edge] + offset


class _TierAnswers(Answers):
    """A block is solved in spare rows before those of all the states. Mixtures are not kept, but
    found again in the same way."""

    def __init__(
        self,
        lister: Lister[GameGraph],
        stakes: Stakes,
        first_move: Indices,
        players: Indices,
        allowance: float,
        tolerance: float,
    ) -> None:
        self.first_move, self.players = first_move, players
        self._lister, self._stakes, self._limits = lister, stakes, (allowance, tolerance)
        self._spare, self._lock = lister.block_size, threading.Lock()
        self._rows = np.empty((self._spare + len(players), 2))
        self._ceilings, self._best = self._rows[self._spare :], np.zeros(len(players), np.int32)
        has_turns = ((np.diff(first_move) > 1) & (players != BOTH)).any()
        self._lengths = np.zeros(len(self._rows) if has_turns else 0)

    def _solved_block(self, numbers: Indices, threads: int = 1) -> BoundedGame:
        block = self._lister.expand(numbers)
        targets = np.empty_like(block.targets)
        _shift(numbers, block.edge_starts(), block.targets, self._spare, targets)
        bounded = self._stakes.bounded(replace(block, targets=targets), self._rows)

        places = np.arange(len(block), dtype=np.int32)
        singles = Components(places, np.arange(len(block) + 1), places)

        def job(queue: Indices) -> None:
            room = workspace(block.first_move, block.columns)
            while len(queue):
                count, ending, goal = settle_singly(bounded, singles, queue, *self._limits, room)
                if ending == STUCK:
                    refine_matrix(bounded, int(queue[count - 1]), goal, room)
                queue = queue[count:]

        count = min(1 + len(block) // _STATES_IN_A_JOB, 4 * threads - 3)
        run_jobs(
            [partial(job, share) for share in np.array_split(places, count)],
            threads,
            lambda _: None,
        )
        return bounded

    def solve(self, numbers: Indices, par: Given, threads: int) -> bool:
        """Whether the tolerance is met."""
        bounded, count = self._solved_block(numbers.astype(np.int64), threads), len(numbers)
        centre_on_zero(ceilings := self._rows[:count], self._limits[1])
        self._ceilings[numbers] = ceilings
        if len(self._lengths):
            tied = tied_moves(bounded, np.zeros(count, np.bool_))
            choose_singly(bounded, tied, leaders(ceilings, par), self._lengths)
            self._lengths[self._spare + numbers] = self._lengths[:count]
            self._best[numbers] = bounded.choices - bounded.first_move[:-1]
        return widest_gap(ceilings) <= self._limits[1]

    def finish(self) -> None:
        self.error_bound, self._lengths = error_bound(self._ceilings), np.zeros(0)

    def bounds(self, state: int) -> tuple[float, float]:
        return bounds_of(self._ceilings, state)

    def best_place(self, state: int) -> int:
        return int(self._best[state])

    def move_values(self, state: int) -> list[float]:
        with self._lock:
            bounded = self._solved_block(np.array([state]))
            return list(mean_values(bounded, 0, self.move_count(state)).tolist())

    def weights(self, state: int, player: int) -> list[float]:
        with self._lock:
            return list(self._solved_block(np.array([state])).weights[:, player].tolist())

    def all_weights(self) -> Floats:
        weights, size = np.empty((self.first_move[-1], 2)), len(self.players)
        for begin in range(0, size, self._spare):
            end = min(size, begin + self._spare)
            with self._lock:
                bounded = self._solved_block(np.arange(begin, end))
            bounded.choices[:] = bounded.first_move[:-1] + self._best[begin:end]
            weights[self.first_move[begin] : self.first_move[end]] = played_weights(bounded)
        return weights
