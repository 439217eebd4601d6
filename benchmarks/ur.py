"""The table solvers of Ur and Ludo, against the generic solver and the memory's bandwidth.

The generic solver is given a subclass of the same game. Sweeps include those of the proof, and a
sweep of a part of a stage counts by its share of the entries. The share of bandwidth counts only an
entry's own read and write, 16 bytes an update, against negating 800 MB in place; an update also
reads a dozen or so successors in scattered blocks. Compiling is left out of all times.
"""

import random
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest.mock import patch

import numpy as np
import psutil

from benchmarks.harness import best_time, duration, print_table
from matrixgames import stochastic
from matrixgames._runtime.machine import available_cores
from matrixgames._tables.stage import StageSolver
from matrixgames.games import Ludo, Ur


class PlainUr(Ur):
    """A subclass gets the generic solver."""


class PlainLudo(Ludo):
    pass


def bandwidth() -> float:
    """Bytes read and written in a second, as every core negates its part of 800 MB in place."""
    parts = np.array_split(np.ones(100_000_000), available_cores())
    with ThreadPoolExecutor(len(parts)) as pool:
        seconds = best_time(
            lambda: list(pool.map(lambda p: np.negative(p, out=p), parts)), repeats=9
        )
    return 2 * 8 * sum(map(len, parts)) / seconds


def against_generic() -> None:
    stochastic.solve(PlainUr(pieces=1))
    rows = []
    for game, plain in [(Ur(pieces=2), PlainUr(pieces=2)), (Ludo(pegs=1), PlainLudo(pegs=1))]:
        stochastic.solve(game)
        table = best_time(lambda game=game: stochastic.solve(game))
        generic = best_time(lambda plain=plain: stochastic.solve(plain), repeats=1)
        rows.append([name(game), duration(generic), duration(table), f"{generic / table:,.0f}×"])
    print_table("Against the generic solver", ["game", "generic", "table", "ratio"], rows)


def measured_solve(game: Ur | Ludo, bytes_a_second: float) -> list[str]:
    solve, entries, updates, memory = StageSolver.solve, 0, 0, 0

    def counted(solver, stage, *arguments):
        nonlocal entries, updates, memory
        error = solve(solver, stage, *arguments)
        entries, updates = entries + stage.size, updates + stage.size * solver.sweeps
        memory = max(memory, psutil.Process().memory_info().rss)
        return error

    with patch.object(StageSolver, "solve", counted):
        start, cpu_start = time.perf_counter(), time.process_time()
        positions = stochastic.solve(game).state_count
        seconds, cpu = time.perf_counter() - start, time.process_time() - cpu_start
    return [
        name(game),
        f"{positions:,}",
        duration(seconds),
        duration(cpu),
        f"{memory / 1e9:.2f} GB",
        f"{updates / entries:.0f}",
        duration(cpu / updates),
        f"{16 * updates / seconds / bytes_a_second:.1%}",
    ]


def solving(games: list[Ur | Ludo]) -> None:
    peak = bandwidth()
    print_table(
        f"Solving to 1e-9 on {available_cores()} cores, with a bandwidth of {peak / 1e9:.0f} GB/s",
        ["game", "positions", "time", "CPU", "memory", "sweeps", "CPU an update", "of bandwidth"],
        [measured_solve(game, peak) for game in games],
    )


def look_ups() -> None:
    game, rng = Ur(pieces=4), random.Random(0)
    solution = stochastic.solve(game)
    states = [game.position_at(rng.randrange(1, solution.state_count)) for _ in range(20_000)]

    def one_value(table) -> str:
        return duration(best_time(lambda: list(map(table.value, states))) / len(states))

    rows = [["in memory", "", one_value(solution)]]
    with tempfile.TemporaryDirectory() as folder:
        for label, file in [("stored", "a.table"), ("compact", "b.table"), (".rgu", "c.rgu")]:
            path = Path(folder, file)
            solution.save(path, compact=label == "compact")
            opening = best_time(lambda path=path: stochastic.load(path))
            rows.append([label, duration(opening), one_value(stochastic.load(path))])
    print_table(f"Using the table of {name(game)}", ["table", "load", "one value"], rows)


def play_outs() -> None:
    game, rng = Ludo(players=4, pegs=4), random.Random(0)

    def plain_games() -> None:
        for _ in range(20):
            state = game.initial_state()
            while moves := game.moves(state):
                state = rng.choice(game.outcomes(state, rng.choice(moves)))[0]

    def compiled(strategy: str) -> float:
        return 100_000 / best_time(lambda: stochastic.simulate_ludo(game, strategy, threads=1))

    plain = 20 / best_time(plain_games)
    rates = {"plain rules, random": plain} | {
        each: compiled(each) for each in ("random", "careful")
    }
    rows = [[label, f"{rate:,.0f}", f"{rate / plain:,.0f}×"] for label, rate in rates.items()]
    print_table("Four-colour Ludo on one core", ["play-outs", "games a second", "ratio"], rows)


def name(game: Ur | Ludo) -> str:
    return (
        f"{game.rules}, pieces={game.pieces}" if isinstance(game, Ur) else f"Ludo, pegs={game.pegs}"
    )


def main() -> None:
    against_generic()
    solving([Ludo(pegs=2), Ur(pieces=3), Ur(pieces=5), *map(Ur, ("finkel", "blitz", "aseb"))])
    look_ups()
    play_outs()


if __name__ == "__main__":
    main()
