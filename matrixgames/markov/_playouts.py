"""Random play of a compiled game, in kernels.

Each game has a stream of random numbers of its own (SplitMix64), so
the result is the same however the games are shared among threads.
"""

from functools import partial
from threading import Event
from typing import Any, NamedTuple

import numpy as np

from matrixgames._model import native
from matrixgames._model.catalogue import ValueCatalogue, code_of
from matrixgames._model.compiled import run_compiled
from matrixgames._model.graph import Floats, Indices
from matrixgames._model.machine import Machine
from matrixgames._model.rules import Rules
from matrixgames._runtime.jit import kernel
from matrixgames._runtime.machine import available_cores
from matrixgames._runtime.splitmix import next_bits
from matrixgames._runtime.threads import run_threads
from matrixgames._runtime.ticks import Tick
from matrixgames.game import BOTH
from matrixgames.markov._played import NeedsPythonError
from matrixgames.markov._tally import UNFINISHED, Tally

_BATCH = 1 << 18
_GAMES_IN_A_SHARE = 16
_STEPS_BETWEEN_RETURNS = 20_000
_CACHE_LINE = 16
"""Words to keep clear around what a thread writes at every step."""
_FOUND_A_CHOICE = -1


class _Games(NamedTuple):
    """One entry for each game. The kernel goes on from these, and leaves the results in them."""

    streams: Indices
    endings: Indices
    lengths: Indices
    gains: Floats


def playouts(
    rules: Rules,
    may_choose: bool,
    start: Any,
    games: int,
    seed: int | None,
    max_steps: int,
    threads: int | None,
    tick: Tick,
) -> tuple[Tally, list[Any]]:
    """The tally, and the endings that its numbers stand for."""
    seeds = np.random.SeedSequence(seed)
    threads = min(threads or available_cores(), -(-games // _GAMES_IN_A_SHARE))

    def job(machine: Machine) -> tuple[Tally, list[Any]]:
        rng, stopped = np.random.default_rng(seeds), Event()
        tally, numbers = Tally(), dict[Any, int]()
        workers = [_Worker(machine, start, max_steps, may_choose, stopped) for _ in range(threads)]

        def report() -> None:
            tick(tally.games + sum(worker.done for worker in workers))

        while count := min(games - tally.games, _BATCH):
            streams = rng.integers(2**64, size=count, dtype=np.uint64)
            endings, lengths = np.zeros((2, count), np.int64)
            batch = _Games(streams, endings, lengths, np.zeros(count))
            columns = (np.array_split(column, threads) for column in batch)
            shares = [_Games(*share) for share in zip(*columns, strict=True)]
            works = [partial(w.play, share) for w, share in zip(workers, shares, strict=True)]
            while works:  # some are left if the system runs out of threads
                del works[: len(run_threads(works, report, stopped.set))]
            for worker, share in zip(workers, shares, strict=True):
                worker.renumber(share.endings, numbers)
            tally.add(endings, lengths, batch.gains if rules.has_move_payoff else None)
            tick(tally.games)
        return tally, list(numbers)

    return run_compiled(rules.game, job, [start])


class _Worker:
    def __init__(
        self, machine: Machine, start: Any, max_steps: int, may_choose: bool, stopped: Event
    ) -> None:
        self._context, self._endings = machine.context(), ValueCatalogue(machine)
        self._start, self._options = machine.pack(start), (max_steps, may_choose)
        self._stopped = stopped
        self._numbers = np.full(1, UNFINISHED)
        self.done = 0

    def play(self, games: _Games) -> None:
        addresses = self._context.address, self._endings.address
        state = np.pad(self._start, _CACHE_LINE)[_CACHE_LINE:-_CACHE_LINE]
        while self.done < len(games.endings) and not self._stopped.is_set():
            done = _play(*addresses, self._start, *self._options, state, self.done, games)
            self._context.check()
            if done == _FOUND_A_CHOICE:
                raise NeedsPythonError
            self.done = done

    def renumber(self, endings: Indices, numbers: dict[Any, int]) -> None:
        """From this worker's codes to shared numbers, which go by an ending's first game."""
        codes = range(len(self._numbers) - 1, len(self._endings))
        new = [numbers.setdefault(self._endings[code], len(numbers)) for code in codes]
        self._numbers = np.insert(self._numbers, -1, new)
        endings[:], self.done = self._numbers[endings], 0


@kernel(inline="always")
def _uniform(streams: Indices, game: int) -> float:
    streams[game], bits = next_bits(streams[game])
    return float(bits >> np.uint64(11)) * 2.0**-53


@kernel(_nrt=False)
def _play(
    ctx: int,
    catalogue: int,
    start: Indices,
    max_steps: int,
    may_choose: bool,
    packed: Indices,
    game: int,
    games: Any,
) -> int:
    """Play on from the `packed` state of this game. Gives the game to go on with."""
    bottom = native.mark(ctx)
    for _ in range(_STEPS_BETWEEN_RETURNS):
        native.release(ctx, bottom)
        state = native.unpack(ctx, packed)
        moves = native.moves(ctx, state)
        count, place = native.length(moves), 0
        if count > 1:
            if not may_choose:
                return _FOUND_A_CHOICE
            if native.any_player(ctx, state) == BOTH:
                moves, _ = native.table(ctx, state, moves)
            place = int(_uniform(games.streams, game) * count)
        if native.failed(ctx):
            break
        if count == 0 or games.lengths[game] == max_steps:
            games.endings[game] = UNFINISHED if count else code_of(catalogue, ctx, state)
            game += 1
            if game == len(games.endings):
                break
            for word in range(len(start)):
                packed[word] = start[word]
            continue
        move = native.item(moves, place)
        outcomes, drawn = native.outcomes(ctx, state, move), 0
        games.gains[game] += native.as_float(native.move_payoff(ctx, state, move))
        games.lengths[game] += 1
        if native.failed(ctx):
            break
        if native.length(outcomes) > 1:
            left = _uniform(games.streams, game)
            for drawn in range(native.length(outcomes)):
                left -= native.as_float(native.chance(outcomes, drawn))
                if left < 0:
                    break
        native.pack(ctx, native.following(outcomes, drawn), packed)
    native.release(ctx, bottom)
    return game
