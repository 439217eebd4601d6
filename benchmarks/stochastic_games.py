"""Compiled dice games, and simultaneous moves against OpenSpiel and as they grow.

Run `python -m benchmarks.stochastic_games`; `--full` adds 50 million states of Pig and Goofspiel
with nine cards. A peer that is not installed is left out.
"""

import sys
import time
from importlib.util import find_spec
from math import comb

from benchmarks.harness import (
    capped_time,
    cpu_time,
    duration,
    in_fresh_process,
    peak_megabytes,
    print_table,
    ratio,
)
from examples.goofspiel import Goofspiel, Round
from examples.pig import Pig
from matrixgames import compiled, stochastic

GOALS, CARDS, PUBLISHED_CARDS = [100, 215], [6, 7, 8], 13
CAP = 15  # seconds, for OpenSpiel


class FallingPrizes(Goofspiel):
    def initial_state(self):
        return self.turn_up(super().initial_state())

    def outcomes(self, state, move):
        [(after, _)] = super().outcomes(state, move)
        return [(self.turn_up(after) if after.deck else after, 1)]

    def turn_up(self, state):
        prize = state.deck.bit_length() - 1
        return Round(state.first, state.second, state.deck - (1 << prize), prize)


def measured(kind, small, size, is_compiled, repeats):
    """States, value, best wall time, its CPU time, peak bytes, and those beyond a small game's."""
    rules = compiled if is_compiled else lambda game: game
    stochastic.solve(rules(kind(small)))
    game, idle = rules(kind(size)), peak_megabytes()

    def run():
        wall, cpu = time.perf_counter(), time.process_time()
        solution = stochastic.solve(game, max_states=10**8)
        times = time.perf_counter() - wall, time.process_time() - cpu
        return times, solution.state_count, solution.value(), peak_megabytes()

    runs = [run() for _ in range(repeats)]
    _, states, value, peak = runs[0]
    return states, value, *min(runs)[0], peak * 1e6, (peak - idle) * 1e6


def pig(is_full):
    usual, large = GOALS
    cases = [(usual, False, 2), (usual, True, 3), (large, True, 1)] + [(366, True, 1)] * is_full
    results = [in_fresh_process(measured, Pig, 5, *case) for case in cases]
    plain = results[0][2] / results[0][0]
    print_table(
        "Pig, listed and solved",
        [
            *("goal", "rules", "states", "starter wins", "time", "CPU time"),
            *("speed a state", "peak memory", "bytes a state"),
        ],
        [
            [
                *(goal, "compiled" if is_compiled else "plain", f"{states:,}", f"{value:.10f}"),
                *(duration(wall), duration(cpu), f"{plain * states / wall:.1f}×"),
                *(f"{peak / 1e6:,.0f} MB", f"{used / states:,.0f}"),
            ]
            for (goal, is_compiled, _), (states, value, wall, cpu, peak, used) in zip(
                cases, results, strict=True
            )
        ],
    )


def against_open_spiel():
    import pyspiel
    from open_spiel.python.algorithms.value_iteration import value_iteration

    options = {"num_cards": 5, "points_order": "descending", "returns_type": "point_difference"}
    game = pyspiel.load_game("goofspiel", options)
    _, theirs, over = capped_time(lambda: len(value_iteration(game, -1, 1e-9)), CAP)
    ours = cpu_time(lambda: stochastic.solve(FallingPrizes(5)), repeats=15)
    print_table(
        "Goofspiel, five cards, prizes in falling order, plain rules, listing included",
        ["matrixgames", "OpenSpiel's `value_iteration`", "times faster"],
        [[duration(ours), over + duration(theirs), over + ratio(theirs, ours)]],
    )


def goofspiel_size(cards):
    """Its matrix games, their cells, and all its states."""
    deals = [comb(cards, left) ** 3 for left in range(cards + 1)]
    matrices, cells = (sum(n * left**power for left, n in enumerate(deals)) for power in (1, 3))
    return matrices, cells, matrices + sum(deals)


def goofspiel(is_full):
    rows = []
    for cards in CARDS + [9] * is_full:
        states, _, wall, cpu, peak, used = in_fresh_process(measured, Goofspiel, 3, cards, True, 1)
        matrices, cells, counted = goofspiel_size(cards)
        assert states == counted
        sizes = [f"{count:,}" for count in (matrices, cells, states)]
        rows.append([cards, *sizes, duration(wall), duration(cpu), f"{peak / 1e6:,.0f} MB"])
    sizes = goofspiel_size(PUBLISHED_CARDS)
    days = [f"{seconds * sizes[1] / cells / 86_400:.0f} days" for seconds in (wall, cpu)]
    memory = f"{used * sizes[2] / states / 1e12:.0f} TB"
    rows.append([f"{PUBLISHED_CARDS}, extrapolated", *(f"{n:.2g}" for n in sizes), *days, memory])
    print_table(
        "Goofspiel, random prizes, compiled",
        ["cards", "matrix games", "cells", "states", "time", "CPU time", "peak memory"],
        rows,
    )


def main(is_full=False):
    for warm_up in ((Pig, 5, 50), (Goofspiel, 3, 7)):  # large enough to compile every kernel
        in_fresh_process(measured, *warm_up, True, 1)
    in_fresh_process(measured, Pig, 5, 30, False, 1)
    pig(is_full)
    if find_spec("pyspiel") and find_spec("ecos"):
        against_open_spiel()
    goofspiel(is_full)


if __name__ == "__main__":
    main("--full" in sys.argv)
