"""Matrix games beside QuantEcon, SciPy's HiGHS, Nashpy and Gambit.

python -m benchmarks.matrix_games [--one-core] [many small large exact shapes sparse rough entropy]

With --one-core every solver gets one thread and is charged its CPU time, which other work on the
machine disturbs less than it does wall time.
"""

import io
import sys
import time
import timeit
import tracemalloc
from functools import partial
from importlib import metadata
from itertools import product

import nashpy
import numba
import numpy as np
from quantecon.optimize import minmax
from scipy import sparse
from scipy.optimize import linprog
from threadpoolctl import threadpool_limits

from benchmarks.harness import duration, print_table
from matrixgames import formats, lp

HEADER = ["work", "matrixgames", "peer", "its time", "times faster"]
ONE_CORE = "--one-core" in sys.argv


def best_time(work, *, repeats=3, calls=1):
    clock = time.process_time if ONE_CORE else time.perf_counter
    return min(timeit.repeat(work, timer=clock, repeat=repeats, number=calls)) / calls


def random_game(*shape):
    return np.random.default_rng(0).integers(-100, 101, shape).astype(float)


def highs(game, method="highs"):
    """The textbook program: minimise v subject to A y ≤ v and sum(y) = 1."""
    m, n = game.shape
    stack = sparse.hstack if sparse.issparse(game) else np.hstack
    result = linprog(
        np.append(np.zeros(n), 1),
        A_ub=stack([game, -np.ones((m, 1))]),
        b_ub=np.zeros(m),
        A_eq=[np.append(np.ones(n), 0)],
        b_eq=[1],
        bounds=[(0, None)] * n + [(None, None)],
        method=method,
    )
    return result.fun


def with_nashpy(game):
    x, y = nashpy.Game(game).linear_program()
    return x @ game @ y


def with_gambit(game):
    import pygambit

    table = pygambit.read_nfg(io.StringIO(formats.render(game, "nfg")))
    return pygambit.nash.lp_solve(table, rational=True).equilibrium.payoffs["Row"]


def has_gambit_17():
    try:
        return int(metadata.version("pygambit").split(".")[0]) >= 17
    except metadata.PackageNotFoundError:
        return False


PEERS = {
    "QuantEcon": lambda game: minmax(game)[0],
    "HiGHS": highs,
    "HiGHS, interior point": lambda game: highs(game, "highs-ipm"),
    "Nashpy": with_nashpy,
    "Gambit, exact": with_gambit,
}


def timed(work, game):
    """Seconds a call, and the answer. Quick calls are repeated; a slow one is timed once."""
    answers = []
    seconds = best_time(lambda: answers.append(work(game)), repeats=1)
    if seconds < 1:
        call = partial(work, game)
        calls = max(1, int(0.002 / max(best_time(call, repeats=1), 1e-6)))
        seconds = best_time(call, repeats=min(100, 1 + int(1 / max(seconds, 0.01))), calls=calls)
    return seconds, answers[0]


def compare(work, game, peers, *, exact=False):
    ours, solution = timed((lambda game: lp.solve(game, exact=True)) if exact else lp.solve, game)
    for name in peers:
        theirs, value = timed(PEERS[name], game)
        if value is None or abs(value - solution.value) > 1e-6:
            name += " (wrong value)"
        yield [work, duration(ours), name, duration(theirs), f"{theirs / ours:,.1f}"]


def many():
    def loop(stack):
        values = np.empty(len(stack))
        for index in numba.prange(len(stack)):
            values[index] = minmax(stack[index])[0]
        return values

    peers = {parallel: numba.njit(parallel=parallel)(loop) for parallel in (False, True)}
    for count, size, parallel in (1_000_000, 4, False), (1_000_000, 4, True), (100_000, 13, False):
        if parallel and ONE_CORE:
            continue
        stack, peer = random_game(count, size, size), peers[parallel]
        assert np.allclose(peer(stack[:1000]), lp.solve_many(stack[:1000]).values)
        ours = best_time(partial(lp.solve_many, stack, threads=1 if ONE_CORE else None))
        theirs = best_time(partial(peer, stack))
        name = f"QuantEcon in a {'parallel ' * parallel}Numba loop"
        yield [
            f"{count:,} of {size}×{size}",
            duration(ours),
            name,
            duration(theirs),
            f"{theirs / ours:.1f}",
        ]


def small():
    for size in (4, 100):
        yield from compare(
            f"{size}×{size}", random_game(size, size), ["QuantEcon", "HiGHS", "Nashpy"]
        )


def time_and_memory(work):
    tracemalloc.start()
    seconds = best_time(work, repeats=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"{duration(seconds)}, {peak / 1e6:.0f} MB more"


def large():
    peers = ["QuantEcon", "HiGHS", "HiGHS, interior point"]
    yield from compare("1000×1000", random_game(1000, 1000), peers)
    game = random_game(3000, 3000)
    yield ["3000×3000", time_and_memory(lambda: lp.solve(game)), "", "", ""]


def exact():
    yield from compare("100×100, exact", random_game(100, 100), ["HiGHS"], exact=True)
    if has_gambit_17():
        yield from compare("50×50, exact", random_game(50, 50), ["Gambit, exact"], exact=True)
    rows, columns = (
        np.array([way for way in product(range(troops + 1), repeat=4) if sum(way) == troops])
        for troops in (12, 10)
    )
    blotto = np.sign(rows[:, None] - columns[None]).sum(axis=2)
    yield from compare("Blotto 455×286, exact", blotto, ["HiGHS"], exact=True)


def shapes():
    yield from compare("10×100,000", random_game(10, 100_000), ["HiGHS", "QuantEcon"])


def sparse_tables():
    """Five entries a row. Without a positive diagonal there would be a saddle point."""
    size, random = 20_000, np.random.default_rng(0)
    rows = np.repeat(np.arange(size), 5)
    band = (rows + np.tile(np.arange(5), size)) % size
    scattered = np.where(band == rows, rows, random.integers(0, size, len(rows)))
    sizes = random.integers(1, 10, len(rows)).astype(float)
    signs = np.tile([1, -1, 1, 1, 1], size)
    for name, columns, payoffs in (
        ("banded", band, sizes),
        ("banded, both signs", band, sizes * signs),
        ("scattered", scattered, sizes),
    ):
        yield name, sparse.csr_array((payoffs, (rows, columns)), shape=(size, size))


def sparse_games():
    for name, game in sparse_tables():
        yield from compare(f"sparse 20,000², {name}", game, ["HiGHS, interior point"])


def rough():
    solve, peer = partial(lp.solve, tolerance=1e-4), "HiGHS, interior point"
    game = dict(sparse_tables())["scattered"]
    ours, theirs = timed(solve, game)[0], timed(PEERS[peer], game)[0]
    yield [
        "sparse 20,000², scattered, to 1e-4",
        duration(ours),
        peer,
        duration(theirs),
        f"{theirs / ours:,.0f}",
    ]
    game = random_game(10_000, 10_000)
    solve(game[:4100, :4100], tolerance=0.1)
    yield ["10,000×10,000 (800 MB), to 1e-4", time_and_memory(lambda: solve(game)), "", "", ""]


def nash_averaging(chart):
    import pyspiel
    from open_spiel.python.algorithms.nash_averaging import nash_averaging

    return np.ravel(nash_averaging(pyspiel.create_matrix_game(chart, -chart))[0])


def entropy():
    """Charts of win rates less a half: one with a unique equilibrium, and one with clones."""
    random = np.random.default_rng(0)
    wins = np.triu(random.uniform(-0.4, 0.4, (200, 200)), 1)
    names = np.append(np.arange(180), np.arange(20))
    for work, chart in (
        ("200 names", wins - wins.T),
        ("20 of them clones", (wins - wins.T)[names][:, names]),
    ):
        ours, solution = timed(lp.max_entropy, chart)
        theirs, shares = timed(nash_averaging, chart)
        name = f"OpenSpiel (within {np.abs(shares - solution.row_strategy).max():.0e})"
        yield [
            f"maximum entropy, {work}",
            duration(ours),
            name,
            duration(theirs),
            f"{theirs / ours:.1f}",
        ]
    wins = np.triu(random.binomial(50, 0.5, (2000, 10, 10)) / 50 - 0.5, 1)
    charts = wins - wins.swapaxes(1, 2)
    ours = best_time(lambda: list(map(lp.max_entropy, charts)), repeats=1)
    theirs = best_time(lambda: list(map(nash_averaging, charts[:20])), repeats=1) * 100
    yield [
        "2,000 redrawn charts of 10 names",
        duration(ours),
        "OpenSpiel, from 20",
        duration(theirs),
        f"{theirs / ours:.0f}",
    ]


PARTS = {"many": many, "small": small, "large": large, "exact": exact, "shapes": shapes}
PARTS |= {"sparse": sparse_games, "rough": rough, "entropy": entropy}


def main(parts=()):
    for warm_up in (lp.solve, PEERS["QuantEcon"], highs, with_nashpy):
        warm_up(random_game(5, 5))
    for size in (20, 210, 400):
        lp.solve(random_game(size, size), exact=size == 20)
    for part in parts or PARTS:
        with threadpool_limits(1 if ONE_CORE else None):
            print_table(f"Matrix games: {part}", HEADER, list(PARTS[part]()))


if __name__ == "__main__":
    main([word for word in sys.argv[1:] if word != "--one-core"])
