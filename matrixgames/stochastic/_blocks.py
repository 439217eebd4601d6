"""The answers for a game without cycles, found a block of states at a time and kept by state."""

import threading
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from matrixgames._model.components import Components
from matrixgames._model.graph import Flags, Floats, GameGraph, Indices
from matrixgames._model.listing import Lister
from matrixgames._model.rules import ConstantSumRules
from matrixgames._runtime.jit import kernel
from matrixgames._runtime.machine import available_memory
from matrixgames._runtime.threads import run_jobs
from matrixgames.errors import TooLargeError
from matrixgames.game import BOTH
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

_STATES_IN_A_JOB = 1024
_BYTES_TO_GO_ON = 20
"""For each state so far: room for its tables to grow once more."""


class BlockAnswers(Answers):
    """A block is solved in spare rows before those of all the states. Mixtures and the values of
    moves are not kept, but found again in the same way."""

    def __init__(
        self,
        lister: Lister[GameGraph],
        rules: ConstantSumRules,
        discount: Fraction,
        tolerance: float,
        threads: int,
    ) -> None:
        self.lister, self._rules, self._discount = lister, rules, discount
        self._tolerance, self._threads = tolerance, threads
        self._spare, self._lock = lister.block_size, threading.Lock()
        self._rows, self._lengths = np.zeros((self._spare, 2)), np.zeros(0)
        self.players, self._is_solved = np.zeros(0, np.int8), np.zeros(0, np.bool_)
        self._move_counts, self._best = np.zeros(0, np.int32), np.zeros(0, np.int32)
        self._stakes: tuple[tuple[int, int], Stakes] | None = None
        self._has_turns = False
        self.solved, self.meets_tolerance = 0, True

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_lock": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _lock=threading.Lock())

    def start_again(self) -> None:
        self._is_solved[:], self.solved = False, 0

    def notice(self, block: GameGraph) -> bool:
        """Lengths of play are needed only for ties at turns. False if they have been left out."""
        has_turns = bool(((np.diff(block.first_move) > 1) & (block.players != BOTH)).any())
        is_in_time = self._has_turns or not has_turns or not self.solved
        self._has_turns |= has_turns
        return is_in_time

    def solve(self, numbers: Indices, block: GameGraph) -> bool:
        """False if these states lead to others that are unsolved, or miss the tolerance."""
        self._make_room()
        if (bounded := self._solved_block(numbers, block, self._threads)) is None:
            return False
        ceilings, count = self._rows[: len(numbers)], len(numbers)
        self.meets_tolerance = widest_gap(ceilings) <= self._tolerance
        centre_on_zero(ceilings, self._tolerance)
        if self._has_turns:
            tied = tied_moves(bounded, np.zeros(count, np.bool_))
            choose_singly(bounded, tied, leaders(ceilings, self._rules.par), self._lengths)
            self._lengths[self._spare + numbers] = self._lengths[:count]
            self._best[numbers] = bounded.choices - bounded.first_move[:-1]
        self._rows[self._spare + numbers], self._is_solved[numbers] = ceilings, True
        self.players[numbers], self._move_counts[numbers] = block.players, np.diff(block.first_move)
        self.solved += count
        return self.meets_tolerance

    def finish(self) -> None:
        self.players, self._lengths = self.players[: self.solved], np.zeros(0)
        self.error_bound = error_bound(self._rows[self._spare :])

    def _make_room(self) -> None:
        size = len(self.lister.states)
        if size > len(self.players):
            if _BYTES_TO_GO_ON * size > available_memory():
                raise TooLargeError(f"memory runs out after {size:,} states")
            size += size // 16
            self._rows.resize((self._spare + size, 2), refcheck=False)
            for array in (self.players, self._is_solved, self._move_counts, self._best):
                array.resize(size, refcheck=False)
        if self._has_turns:
            self._lengths.resize(len(self._rows), refcheck=False)

    def _stakes_of(self, block: GameGraph) -> Stakes:
        counts = len(block.payoffs), len(block.move_payoffs)
        if self._stakes is None or self._stakes[0] != counts:
            check_resolution(block, self._tolerance)
            self._stakes = counts, Stakes(block, self._discount)
        return self._stakes[1]

    def _solved_block(self, numbers: Indices, block: GameGraph, threads: int) -> BoundedGame | None:
        targets, edge_starts = np.empty_like(block.targets), block.edge_starts()
        bounded = self._stakes_of(block).bounded(replace(block, targets=targets), self._rows)
        places = np.arange(len(block), dtype=np.int32)
        singles = Components(places, np.arange(len(block) + 1), places)
        limits = self._tolerance / 10**6, self._tolerance

        def job(queue: Indices) -> bool:
            edges = edge_starts, block.targets
            if not _find_rows(queue, numbers, *edges, self._is_solved, self._spare, targets):
                return False
            room = workspace(block.first_move, block.columns)
            while len(queue):
                count, ending, goal = settle_singly(bounded, singles, queue, *limits, room)
                if ending == STUCK:
                    refine_matrix(bounded, int(queue[count - 1]), goal, room)
                queue = queue[count:]
            return True

        shares = np.array_split(places, min(1 + len(block) // _STATES_IN_A_JOB, 4 * threads - 3))
        jobs = [partial(job, share) for share in shares]
        return bounded if all(run_jobs(jobs, threads, lambda _: None)) else None

    def _again(self, numbers: Indices) -> BoundedGame:
        bounded = self._solved_block(numbers, self.lister.expand(numbers), 1)
        assert bounded is not None
        return bounded

    def bounds(self, state: int) -> tuple[float, float]:
        return bounds_of(self._rows, self._spare + state)

    def move_count(self, state: int) -> int:
        return int(self._move_counts[state])

    def best_place(self, state: int) -> int:
        return int(self._best[state])

    def move_values(self, state: int) -> list[float]:
        with self._lock:
            bounded = self._again(np.array([state]))
            return list(mean_values(bounded, 0, self.move_count(state)).tolist())

    def weights(self, state: int, player: int) -> list[float]:
        with self._lock:
            return list(self._again(np.array([state])).weights[:, player].tolist())

    def all_weights(self, graph: GameGraph) -> Floats:
        """The graph has the states in another order."""
        own = np.fromiter(map(self.lister.numbers.__getitem__, graph.states), np.int64, len(graph))
        weights = np.empty((graph.first_move[-1], 2))
        for begin in range(0, len(own), self._spare):
            numbers = own[begin : begin + self._spare]
            with self._lock:
                bounded = self._again(numbers)
            bounded.choices[:] = bounded.first_move[:-1] + self._best[numbers]
            moves = slice(*graph.first_move[[begin, begin + len(numbers)]])
            weights[moves] = played_weights(bounded)
        return weights


@kernel
def _find_rows(
    places: Indices,
    numbers: Indices,
    edge_starts: Indices,
    targets: Indices,
    is_solved: Flags,
    spare: int,
    rows: Indices,
) -> bool:
    """The row of each edge's target. Returns whether all are solved but the states themselves."""
    is_ready = True
    for place in places:
        for edge in range(edge_starts[place], edge_starts[place + 1]):
            is_itself = targets[edge] == numbers[place]
            rows[edge] = place if is_itself else spare + targets[edge]
            is_ready &= is_itself | is_solved[np.uint32(targets[edge])]
    return is_ready
