"""Simulating full-track Ludo under fixed strategies. A player's pegs are a mask, a bit a step."""

import reprlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from matrixgames._boards.ludo_track import COLOURS, LAST, SIX, TRACK, entry
from matrixgames._runtime.checks import whole_number
from matrixgames._runtime.display import Displayed, Table
from matrixgames._runtime.intrinsics import count_bits, highest_bit, lowest_bit
from matrixgames._runtime.jit import kernel
from matrixgames._runtime.machine import available_cores
from matrixgames._runtime.splitmix import next_bits
from matrixgames._runtime.statistics import Estimate, estimate_share
from matrixgames._runtime.threads import run_jobs
from matrixgames.errors import InputError
from matrixgames.games import Ludo
from matrixgames.progress import Progress, ProgressCallback

STRATEGIES = ("random", "front", "rear", "hunter", "careful")
_RANDOM, _FRONT, _REAR, _HUNTER, _CAREFUL = range(len(STRATEGIES))
MAX_GAMES = 10**9
_BATCH = 4096
_ON_TRACK = (2 << TRACK) - 2
_ENTRY = 1 << 1


@dataclass(frozen=True, kw_only=True)
class LudoEstimate(Displayed):
    """Each colour's share of wins under these strategies, which are not best play."""

    chances: tuple[Estimate, ...]
    strategies: tuple[str, ...]
    games: int

    def _tables(self) -> Iterator[Table]:
        rows = [
            (colour, strategy, f"{chance.mean:.4f}", "{:.4f} to {:.4f}".format(*chance.interval))
            for colour, strategy, chance in zip(
                COLOURS, self.strategies, self.chances, strict=False
            )
        ]
        title = f"An estimate for these strategies, from {self.games:,} games"
        yield Table(rows, ("colour", "strategy", "chance", "95% interval"), title)


def simulate_ludo(
    game: Ludo,
    strategies: str | Sequence[str] = "careful",
    *,
    games: int = 100_000,
    seed: int | None = None,
    threads: int | None = None,
    progress: ProgressCallback | None = None,
) -> LudoEstimate:
    """Play `games` games. Name one strategy for all, or one for each colour.

    "random" picks any move, "front" the foremost peg and "rear" the hindmost. "hunter" captures
    if it can, else plays as "front". "careful" captures, else takes a peg out of an opponent's
    reach, else keeps out of it. A seed gives the same result on any number of threads.
    """
    if type(game) is not Ludo:
        raise InputError(f"simulate_ludo plays Ludo, not {reprlib.repr(game)}")
    names = _strategy_names(strategies, game.players)
    games = whole_number("games", games, least=1, most=MAX_GAMES)
    threads = available_cores() if threads is None else whole_number("threads", threads, least=1)
    entropy = np.random.SeedSequence(None if seed is None else whole_number("seed", seed))
    play = partial(
        _play,
        np.array([STRATEGIES.index(name) for name in names]),
        np.array([entry(game.players, player) for player in range(game.players)]),
        game.pegs,
        game.start_on_track,
    )
    streams = entropy.generate_state(-(-games // _BATCH), np.uint64)
    jobs = [partial(play, s, min(_BATCH, games - n * _BATCH)) for n, s in enumerate(streams)]

    def tick(share: float) -> None:
        if progress is not None:
            progress(Progress(message=f"playing {games:,} games", done=share * games, total=games))

    wins = np.sum(run_jobs(jobs, min(threads, available_cores()), tick), axis=0)
    chances = tuple(estimate_share(int(count), games) for count in wins)
    return LudoEstimate(chances=chances, strategies=names, games=games)


def _strategy_names(given: str | Sequence[str], players: int) -> tuple[str, ...]:
    listed = list(given) if isinstance(given, Sequence) and not isinstance(given, str) else [given]
    names = tuple(str(name).strip().lower() for name in listed)
    for name in names:
        if name not in STRATEGIES:
            known = ", ".join(STRATEGIES)
            raise InputError(f"a strategy must be one of {known}, not {reprlib.repr(name)}")
    if len(names) not in (1, players):
        raise InputError(
            f"name one strategy, or one for each of {players} players, not {len(names)}"
        )
    return names * (players // len(names))


@kernel(forceinline=True)
def _draw(state: np.uint64, count: int) -> tuple[np.uint64, int]:
    """The next state, and a number below `count`."""
    state, bits = next_bits(state)
    return state, int(np.int64(bits >> np.uint64(8)) * count >> 56)


@kernel(forceinline=True)
def _rotated(pegs: int, squares: int) -> int:
    """The pegs on the track, numbered from an entry that many squares earlier."""
    pegs &= _ON_TRACK
    squares += TRACK if squares < 0 else 0
    return (pegs << squares | pegs >> TRACK - squares) & _ON_TRACK


@kernel(forceinline=True)
def _sources(own: int, pegs: int, roll: int) -> int:
    """The steps from which the roll can be played. Bit 0 is a waiting peg."""
    free = own & ~(own >> roll) & (2 << LAST - roll) - 1
    if count_bits(own) < pegs:
        if roll == SIX and not own & _ENTRY:
            return 1
        if free & _ENTRY:
            return _ENTRY
    return free


@kernel(forceinline=True)
def _preferred(strategy: int, sources: int, enemies: int, roll: int) -> int:
    if strategy == _REAR:
        return int(lowest_bit(sources))
    captures = sources & enemies >> roll
    if strategy != _FRONT and captures:
        sources = captures
    elif strategy == _CAREFUL:
        reach = 0
        for squares in range(1, SIX + 1):
            reach |= _rotated(enemies, squares)
        safe = sources & ~(reach >> roll)
        sources = safe & reach or safe or sources
    return int(highest_bit(sources))


@kernel
def _play(
    strategies: NDArray[np.int64],
    entries: NDArray[np.int64],
    pegs: int,
    start_on_track: bool,
    state: np.uint64,
    games: int,
) -> NDArray[np.int64]:
    players = len(entries)
    wins, masks = np.zeros(players, np.int64), np.zeros(players, np.int64)
    for _ in range(games):
        masks[:] = _ENTRY if start_on_track else 0
        turn = 0
        while True:
            state, face = _draw(state, SIX)
            roll = face + 1
            sources = _sources(masks[turn], pegs, roll)
            if sources & sources - 1 == 0:
                source = lowest_bit(sources) if sources else -1
            elif strategies[turn] == _RANDOM:
                state, skipped = _draw(state, count_bits(sources))
                for _ in range(skipped):
                    sources &= sources - 1
                source = lowest_bit(sources)
            else:
                enemies = 0
                for other in range(players):
                    enemies |= _rotated(masks[other], entries[other] - entries[turn])
                source = _preferred(strategies[turn], sources, enemies & ~masks[turn], roll)
            if source >= 0:
                target = 1 << source + roll if source else _ENTRY
                for other in range(players):
                    masks[other] &= ~_rotated(target, entries[turn] - entries[other])
                masks[turn] = masks[turn] & ~(1 << source) | target
                if count_bits(masks[turn] >> TRACK + 1) == pegs:
                    break
            if roll != SIX:
                turn = turn + 1 if turn + 1 < players else 0
        wins[turn] += 1
    return wins
