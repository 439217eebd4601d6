"""Matrix games beside QuantEcon, SciPy's HiGHS, Nashpy, Gambit and OpenSpiel.

python -m benchmarks.matrix_games [many dense exact large entropy]
"""

import io
import sys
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

from benchmarks.harness import best_time, capped_time, duration, print_table, ratio, timed
from matrixgames import formats, lp

HEADER = ["work", "matrixgames", "peer", "its time", "times faster"]
STACKS = [(1_000_000, 4), (100_000, 13)]
DENSE, LARGE, HUGE, SPARSE = 1000, 3000, 10_000, 20_000  # actions a side
CAP = 15  # seconds, for QuantEcon on the dense game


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


def time_a_call(work, game):
    """Seconds a call, and the answer. Quick calls are repeated; a slow one is timed once."""
    call = partial(work, game)
    answer, seconds = timed(call)
    if seconds < 5:
        once = best_time(call, repeats=1)
        calls, repeats = max(1, int(0.002 / once)), min(100, int(0.5 / once))
        times = timeit.repeat(call, repeat=repeats, number=calls)
        seconds = min([seconds, once, *(total / calls for total in times)])
    return seconds, answer


def row(work, ours, peer, theirs, over=""):
    return [work, duration(ours), peer, over + duration(theirs), over + ratio(theirs, ours)]


def compare(work, game, peers, *, capped=(), exact=False):
    ours, solution = time_a_call(partial(lp.solve, exact=True) if exact else lp.solve, game)
    for name in peers:
        if name in capped:
            value, theirs, over = capped_time(partial(PEERS[name], game), CAP)
        else:
            (theirs, value), over = time_a_call(PEERS[name], game), ""
        if not over and (value is None or abs(value - solution.value) > 1e-6):
            name += " (wrong value)"
        yield row(work, ours, name, theirs, over)


def many():
    @numba.njit(parallel=True)
    def peer(stack):
        values = np.empty(len(stack))
        for index in numba.prange(len(stack)):
            values[index] = minmax(stack[index])[0]
        return values

    for count, size in STACKS:
        stack = random_game(count, size, size)
        assert np.allclose(peer(stack[:1000]), lp.solve_many(stack[:1000]).values)
        ours, theirs = (best_time(partial(solve, stack)) for solve in (lp.solve_many, peer))
        yield row(f"{count:,} of {size}×{size}", ours, "QuantEcon in a parallel Numba loop", theirs)


def dense():
    for size in (4, 100):
        peers = ["QuantEcon", "HiGHS", "Nashpy"]
        yield from compare(f"{size}×{size}", random_game(size, size), peers)
    peers = ["QuantEcon", "HiGHS"]
    yield from compare(f"{DENSE}×{DENSE}", random_game(DENSE, DENSE), peers, capped=["QuantEcon"])
    yield from compare(f"10×{100 * DENSE:,}", random_game(10, 100 * DENSE), peers)


def exact():
    yield from compare("100×100", random_game(100, 100), ["HiGHS"], exact=True)
    if has_gambit_17():
        with_gambit(random_game(2, 2))  # imports it
        yield from compare("50×50", random_game(50, 50), ["Gambit, exact"], exact=True)
    rows, columns = (
        np.array([way for way in product(range(troops + 1), repeat=4) if sum(way) == troops])
        for troops in (12, 10)
    )
    blotto = np.sign(rows[:, None] - columns[None]).sum(axis=2)
    yield from compare("Blotto 455×286", blotto, ["HiGHS"], exact=True)


def sparse_tables():
    """Five entries a row. Without a positive diagonal there would be a saddle point."""
    random, rows = np.random.default_rng(0), np.repeat(np.arange(SPARSE), 5)
    band = (rows + np.tile(np.arange(5), SPARSE)) % SPARSE
    scattered = np.where(band == rows, rows, random.integers(0, SPARSE, len(rows)))
    payoffs = random.integers(1, 10, len(rows)).astype(float)
    for columns in (band, scattered):
        yield sparse.csr_array((payoffs, (rows, columns)), shape=(SPARSE, SPARSE))


def with_memory(work, solve, game):
    def peak():
        tracemalloc.start()
        solve(game)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    most, seconds = timed(peak)
    return [work, f"{duration(seconds)}, {most / 1e6:.0f} MB more", "", "", ""]


def large():
    roughly, peer = partial(lp.solve, tolerance=1e-4), "HiGHS, interior point"
    (banded, scattered), name = sparse_tables(), f"sparse {SPARSE:,}²"
    yield from compare(f"{name}, banded", banded, [peer])
    theirs, value = time_a_call(PEERS[peer], scattered)
    for work, solve in ("scattered", lp.solve), ("scattered, to 1e-4", roughly):
        ours, solution = time_a_call(solve, scattered)
        assert abs(solution.value - value) <= solution.gap + 1e-6
        yield row(f"{name}, {work}", ours, peer, theirs)
    yield with_memory(f"dense {LARGE:,}²", lp.solve, random_game(LARGE, LARGE))
    game = random_game(HUGE, HUGE)
    lp.solve(game[:4100, :4100], tolerance=0.1)  # compiles the kernels for large games
    yield with_memory(f"dense {HUGE:,}² ({game.nbytes / 1e6:.0f} MB), to 1e-4", roughly, game)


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
        ours, solution = time_a_call(lp.max_entropy, chart)
        theirs, shares = time_a_call(nash_averaging, chart)
        difference = np.abs(shares - solution.row_strategy).max()
        yield row(work, ours, f"OpenSpiel's `nash_averaging` (within {difference:.0e})", theirs)


PARTS = {
    many: "Many small games",
    dense: "One dense game",
    exact: "In fractions",
    large: "Large games",
    entropy: "Maximum entropy",
}


def main(names=()):
    for warm_up in (lp.solve, PEERS["QuantEcon"], highs, with_nashpy):
        warm_up(random_game(5, 5))
    for part, title in PARTS.items():
        if not names or part.__name__ in names:
            print_table(title, HEADER, list(part()))


if __name__ == "__main__":
    main(sys.argv[1:])
