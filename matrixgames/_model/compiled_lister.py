"""Expanding a compiled game's states in kernels. They get the numbers that Python would give."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from matrixgames._model import native
from matrixgames._model.catalogue import ValueCatalogue, code_of
from matrixgames._model.compiled import run_compiled, widen
from matrixgames._model.graph import GameGraph, Indices, offsets
from matrixgames._model.limits import MOST_NUMBERED_STATES, OutgrownError
from matrixgames._model.machine import Machine
from matrixgames._model.numbers import float_chance
from matrixgames._model.plain_lister import Catalogue, told_if_memory_ends, too_many_states
from matrixgames._model.rules import ConstantSumRules, Rules
from matrixgames._model.state_set import NEW, StateNumbers, StateSet, add_all, find_all
from matrixgames._runtime.jit import kernel
from matrixgames._runtime.machine import available_cores
from matrixgames._runtime.numbers import Given
from matrixgames._runtime.threads import run_jobs
from matrixgames.game import BOTH

_STATES_FOR_A_THREAD = 1024
_STATES_ALONE = 2**13
_FIRST_ROOM = 2**14
_MOST_ROOM = 2**19
_EDGES_IN_A_BLOCK = 2**22
_MOVE_COUNT, _PLAYER, _COLUMNS, _PAYOFFS = range(4)
_EDGE_COUNT, _MOVE_PAYOFF = range(2)


class _Buffers(NamedTuple):
    """What a thread writes: a row for each state, each move and each edge."""

    states: Indices
    moves: Indices
    edges: Indices
    """The packed states that they lead to."""
    targets: Indices
    codes: Indices


def _buffers(room: int, width: int) -> _Buffers:
    tables = (np.empty((room, 4), np.int32), np.empty((room, 2), np.int32))
    return _Buffers(*tables, np.empty((room, width), np.int64), *np.empty((2, room), np.int32))


class _Worker:
    """One thread's memory. Its catalogues have codes of their own, which `shared` translates."""

    def __init__(self, machine: Machine) -> None:
        self.context, self.out = machine.context(), _buffers(_FIRST_ROOM, machine.width)
        self.catalogues = [ValueCatalogue(machine) for _ in range(3)]
        self.shared = [np.zeros(0, np.int32)] * 3


class CompiledLister:
    block_size = 2**16

    def __init__(self, rules: Rules, max_states: int, threads: int | None) -> None:
        self._rules = rules
        self._machine = machine = run_compiled(rules.game, lambda machine: machine)
        self._max_states = min(max_states, MOST_NUMBERED_STATES - 2 * _MOST_ROOM)
        self._threads, self._workers = threads or available_cores(), list[_Worker]()
        self.states = StateSet(machine)
        self.numbers = StateNumbers(self.states)
        self.states.add(machine.pack(rules.start())[None], np.full(1, NEW, np.int32))
        self._chances, self._move_payoffs = Catalogue[Given](), Catalogue[Given]()
        self._payoffs = Catalogue[tuple[Given, ...]]()
        self._floats = np.zeros(0)
        self._explored_edges = 0

    def explore(self, first: int) -> GameGraph:
        block = self._widening(partial(self._explore, first))
        self._explored_edges += len(block.targets)
        return block

    def expand(self, numbers: Indices) -> GameGraph:
        with told_if_memory_ends(self.states):
            return self._widening(partial(self._expand, np.asarray(numbers, np.int64)))

    def _widening(self, job: Callable[[], GameGraph]) -> GameGraph:
        machine = self._machine
        while True:
            try:
                if machine is not self._machine:
                    self.states.repack(machine)
                    self._machine, self._workers = machine, []
                return job()
            except OutgrownError as error:
                outgrown = error.args[0]
            machine = widen(self._rules.game, machine, outgrown)

    def _explore(self, first: int) -> GameGraph:
        waiting = len(self.states) - first
        if waiting >= 2 * _STATES_FOR_A_THREAD:
            fitting = 1 + _EDGES_IN_A_BLOCK * first // (1 + self._explored_edges)
            return self._expand(np.arange(first, first + min(waiting, self.block_size, fitting)))
        # With few waiting, one thread numbers states as it meets them, and so goes on past those.
        numbers = np.arange(first, first + (_STATES_ALONE))
        return self._graph(self._expand_share(self._worker(0), numbers, True), numbers)

    def _expand(self, numbers: Indices) -> GameGraph:
        shares = np.array_split(
            numbers, min(self._threads, len(numbers) // _STATES_FOR_A_THREAD) or 1
        )
        jobs = [
            partial(self._expand_share, self._worker(n), s, False) for n, s in enumerate(shares)
        ]
        done = run_jobs(jobs, len(jobs), lambda _: None)
        return self._graph([part for parts in done for part in parts], numbers)

    def _worker(self, place: int) -> _Worker:
        if place == len(self._workers):
            self._workers.append(_Worker(self._machine))
        return self._workers[place]

    def _expand_share(
        self, worker: _Worker, numbers: Indices, is_alone: bool
    ) -> list[tuple[_Worker, _Buffers]]:
        known, parts = self.states, list[tuple[_Worker, _Buffers]]()
        addresses = tuple(catalogue.address for catalogue in worker.catalogues)
        two_players = isinstance(self._rules, ConstantSumRules)
        room = _EDGES_IN_A_BLOCK if is_alone else math.inf
        while not parts or (len(numbers) and numbers[0] < len(known) and room > 0):
            out = worker.out
            if is_alone:
                known.make_room(len(out.edges))
            states, moves, edges, count = _expand(
                worker.context.address, addresses, two_players, is_alone,
                known.words, known.slots, len(known), numbers, out,
            )  # fmt: skip
            worker.context.check()
            if is_alone:
                known.count_so_far = count
            targets, numbers, room = out.targets[:edges].copy(), numbers[states:], room - edges
            new = out.edges[:edges][targets == NEW]
            rows = out.states[:states].copy(), out.moves[:moves].copy()
            parts.append((worker, _Buffers(*rows, new, targets, out.codes[:edges].copy())))
            is_full = len(numbers) and numbers[0] < len(known)
            if is_full and (not states or len(out.edges) < _MOST_ROOM // 8):
                worker.out = _buffers(2 * len(out.edges), self._machine.width)
        return parts

    def _graph(self, parts: list[tuple[_Worker, _Buffers]], numbers: Indices) -> GameGraph:
        done = 0
        for worker, part in parts:
            new = np.full(len(part.edges), NEW, np.int32)
            self.states.add(part.edges, new)
            part.targets[part.targets == NEW] = new
            self._share_codes(worker, part, numbers[done : (done := done + len(part.states))])
        if len(self.states) > self._max_states:
            raise too_many_states(self.states[self._max_states], self._max_states)
        states, moves, _, targets, codes = map(
            np.concatenate, zip(*(p for _, p in parts), strict=True)
        )
        if new_chances := self._chances.items[len(self._floats) :]:
            self._floats = np.append(self._floats, [float_chance(each) for each in new_chances])
        paying = moves if self._rules.has_move_payoff else moves[:0]
        return GameGraph(
            states=self.states,
            numbers=self.numbers,
            first_move=offsets(states[:, _MOVE_COUNT]),
            first_edge=offsets(moves[:, _EDGE_COUNT]),
            targets=targets,
            codes=codes,
            spellings=self._chances.items,
            floats=self._floats,
            players=states[:, _PLAYER].astype(np.int8),
            columns=states[:, _COLUMNS].astype(np.int16),
            payoff_codes=states[states[:, _MOVE_COUNT] == 0, _PAYOFFS],
            payoffs=self._payoffs.items,
            move_payoff_codes=paying[:, _MOVE_PAYOFF].copy(),
            move_payoffs=self._move_payoffs.items,
        )

    def _share_codes(self, worker: _Worker, part: _Buffers, numbers: Indices) -> None:
        """Python reads each distinct list of payoffs again, which checks their sum."""
        endings = np.flatnonzero(part.states[:, _MOVE_COUNT] == 0)
        paid = part.states[endings, _PAYOFFS]
        codes, firsts = np.unique(paid, return_index=True)
        examples = numbers[endings[firsts[codes >= len(worker.shared[0])]]]
        _, chances, move_payoffs = worker.catalogues
        news = [
            self._payoffs.codes(self._rules.payoffs(self.states[n]) for n in examples.tolist()),
            self._chances.codes(
                map(chances.__getitem__, range(len(worker.shared[1]), len(chances)))
            ),
            self._move_payoffs.codes(
                map(move_payoffs.__getitem__, range(len(worker.shared[2]), len(move_payoffs)))
            ),
        ]
        worker.shared = [
            np.append(old, new) if len(new) else old
            for old, new in zip(worker.shared, news, strict=True)
        ]
        part.states[endings, _PAYOFFS] = worker.shared[0][paid]
        _translate(part.codes, worker.shared[1])
        if self._rules.has_move_payoff:
            _translate(part.moves[:, _MOVE_PAYOFF], worker.shared[2])


def _translate(codes: Indices, shared: Indices) -> None:
    if (shared != np.arange(len(shared))).any():
        codes[:] = shared[codes]


@kernel(_nrt=False)
def _expand(
    ctx: int,
    catalogues: tuple[int, ...],
    two_players: bool,
    is_alone: bool,
    words: Indices,
    slots: Indices,
    count: int,
    numbers: Indices,
    out: Any,
) -> tuple[int, int, int, int]:
    """Fill `out` with as many whole states as fit. Gives its counts, and that of all states."""
    width, bottom = words.shape[1], native.mark(ctx)
    done = move_count = edge_count = 0
    while done < min(len(numbers), len(out.states)) and numbers[done] < count:
        native.release(ctx, bottom)
        state = native.unpack_at(
            ctx, np.int64(words.ctypes.data) + 8 * width * numbers[done], width
        )
        moves, player, columns = native.moves(ctx, state), 0, 0
        if native.length(moves) > 1:
            player = native.player(ctx, state) if two_players else native.any_player(ctx, state)
        if player == BOTH:
            moves, columns = native.table(ctx, state, moves)
        edges = _expand_moves(ctx, catalogues, state, moves, out, move_count, edge_count)
        if edges < 0 or native.failed(ctx):
            break
        row = out.states[done]
        row[_MOVE_COUNT], row[_PLAYER], row[_COLUMNS] = native.length(moves), player, columns
        if native.length(moves) == 0:
            row[_PAYOFFS] = code_of(catalogues[0], ctx, native.payoffs(ctx, state))
        if is_alone:
            count = add_all(
                words, slots, count, out.edges[edge_count:edges], out.targets[edge_count:edges]
            )
        done, move_count, edge_count = done + 1, move_count + native.length(moves), edges
    native.release(ctx, bottom)
    if not is_alone:
        find_all(words, slots, out.edges[:edge_count], out.targets[:edge_count])
    return done, move_count, edge_count, count


@kernel(_nrt=False)
def _expand_moves(
    ctx: int,
    catalogues: tuple[int, ...],
    state: native.Value,
    moves: native.Value,
    out: Any,
    row: int,
    edge: int,
) -> int:
    """Gives the count of edges after these, or -1 if they do not fit."""
    width, bottom = out.edges.shape[1], native.mark(ctx)
    for place in range(native.length(moves)):
        native.release(ctx, bottom)
        move = native.item(moves, place)
        outcomes = native.outcomes(ctx, state, move)
        if edge + native.length(outcomes) > len(out.edges) or native.failed(ctx):
            return -1
        for index in range(native.length(outcomes)):
            packed = np.int64(out.edges.ctypes.data) + 8 * width * edge
            native.pack_at(ctx, native.following(outcomes, index), packed, width)
            out.targets[edge] = NEW
            out.codes[edge] = code_of(catalogues[1], ctx, native.chance(outcomes, index))
            edge += 1
        out.moves[row + place, _EDGE_COUNT] = native.length(outcomes)
        if native.has_move_payoff(ctx):
            payoff = native.move_payoff(ctx, state, move)
            out.moves[row + place, _MOVE_PAYOFF] = code_of(catalogues[2], ctx, payoff)
    return edge
