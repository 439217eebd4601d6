"""Large games without cycles, in memory for their states alone: the order in which to solve them.

States are solved from the end of the game back, in blocks of which no state leads to another, and
a block's edges are dropped once it is solved.
"""

from typing import Any

import numpy as np

from matrixgames._model.components import components
from matrixgames._model.graph import GameGraph, Indices, offsets
from matrixgames._model.listing import Lister, blocks
from matrixgames._runtime.jit import kernel
from matrixgames._runtime.ticks import Throttle, ticker
from matrixgames.progress import Progress, ProgressCallback
from matrixgames.stochastic._blocks import BlockAnswers

_FEW_EDGES_A_STATE = 4
_FEW_EDGES_A_TIER = 5000
_MOST_WAITING_EDGES = 20_000_000
_EDGES_A_STATE_IN_A_FULL_BLOCK = 128


class ManyEdgesError(Exception):
    """Ends a listing that would do better without its edges."""


class WatchedLister:
    """Once a listing passes `most_edges`, raises if the game so far is wide and has no cycle."""

    def __init__(self, lister: Lister[GameGraph], most_edges: int) -> None:
        self._lister, self._edges = lister, 0
        self._checks = [most_edges, most_edges // 32]  # most cycles show early
        self._seen: list[tuple[Indices, Indices]] = []

    def __getattr__(self, name: str) -> Any:
        return getattr(self._lister, name)

    def explore(self, first: int) -> GameGraph:
        block = self._lister.explore(first)
        if self._checks:
            self._seen.append((np.diff(block.edge_starts()), block.targets.copy()))
            self._edges += len(block.targets)
        while self._checks and self._edges >= self._checks[-1]:
            self._checks.pop()
            self._check()
        return block

    def _check(self) -> None:
        counts, targets = map(np.concatenate, zip(*self._seen, strict=True))
        starts = offsets(np.pad(counts, (0, len(self._lister.states) - len(counts))))
        parts = components(starts, targets)
        if parts.total < len(parts.order):
            self._checks = []
        elif not self._checks and len(targets) > max(
            _FEW_EDGES_A_STATE * len(counts),
            _FEW_EDGES_A_TIER * _longest_path(parts.order, starts, targets),
        ):
            raise ManyEdgesError
        self._seen = self._seen if self._checks else []


@kernel
def _longest_path(order: Indices, edge_starts: Indices, targets: Indices) -> int:
    lengths, longest = np.zeros(len(order), np.int64), 0
    for state in order:
        for target in targets[edge_starts[state] : edge_starts[state + 1]]:
            lengths[state] = max(lengths[state], lengths[target] + (target != state))
        longest = max(longest, lengths[state])
    return longest


def solve_in_tiers(answers: BlockAnswers, progress: ProgressCallback | None) -> bool:
    """Takes a lister that has listed nothing yet. False if there is a cycle after all, or if the
    tolerance is out of reach without the edges."""
    if not _depth_first(answers, progress):
        if not answers.meets_tolerance or (tiers := _tiers(answers, progress)) is None:
            return False
        tick = ticker(progress, "solving", len(answers.lister.states))
        for tier in reversed(tiers):
            numbers = tier.astype(np.int64)
            if not answers.solve(numbers, answers.lister.expand(numbers)):
                return False
            tick(answers.solved)
    answers.finish()
    return True


def _depth_first(answers: BlockAnswers, progress: ProgressCallback | None) -> bool:
    """Expand a block, solve the new states that it meets, and then solve it: all in one pass.

    That works if every way to a state takes as many moves, and may fail otherwise.
    """
    lister, report = answers.lister, Throttle(at_once=True)
    waiting: list[tuple[range, int, GameGraph | None]] = [(range(1), 1, None)]
    kept_edges = 0
    while waiting:
        run, size, block = waiting.pop()
        states, rest = run[:size], run[size:]
        numbers, known = np.arange(states.start, states.stop), len(lister.states)
        if progress:
            report(progress, Progress(message=f"solving: {known:,} states", done=answers.solved))
        kept_edges -= 0 if block is None else len(block.targets)
        block = lister.expand(numbers) if block is None else block
        if not answers.notice(block):
            return False
        following = _block_size(lister, block)
        if rest:
            waiting.append((rest, following, None))
        if new := range(known, len(lister.states)):
            is_kept = kept_edges + len(block.targets) <= _MOST_WAITING_EDGES
            kept_edges += is_kept * len(block.targets)
            waiting += (states, size, block if is_kept else None), (new, following, None)
        elif not answers.solve(numbers, block):
            return False
    return True


def _block_size(lister: Lister[GameGraph], last: GameGraph) -> int:
    """Fewer states, if they have very many edges, as those of the last block had."""
    share = _EDGES_A_STATE_IN_A_FULL_BLOCK * len(last) / max(len(last.targets), 1)
    return max(1, int(lister.block_size * min(share, 1)))


def _tiers(answers: BlockAnswers, progress: ProgressCallback | None) -> list[Indices] | None:
    """Blocks in the order of play, by Kahn's method, which takes two passes. None for a cycle."""
    answers.start_again()
    lister, done = answers.lister, 0
    arrivals, order = np.zeros(0, np.int64), np.zeros(0, np.int32)
    for block in blocks(lister, progress):
        answers.notice(block)
        arrivals.resize(len(lister.states), refcheck=False)
        numbers = np.arange(done, done := done + len(block), dtype=np.int32)
        _count_arrivals(numbers, block.edge_starts(), block.targets, 1, arrivals, order, 0)
    tick, tiers, size = ticker(progress, "ordering states", done), [], 1
    order, done, ready = np.zeros(done, np.int32), 0, int(arrivals[0] == 0)
    while done < ready:
        tick(done)
        tiers.append(numbers := order[done : min(ready, done + size)])
        block, done = lister.expand(numbers.astype(np.int64)), done + len(numbers)
        edges, size = (block.edge_starts(), block.targets), _block_size(lister, block)
        ready = _count_arrivals(numbers, *edges, -1, arrivals, order, ready)
    return tiers if done == len(order) else None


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
