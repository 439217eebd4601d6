"""Poker and liar's dice against OpenSpiel and LiteEFG.

Run `python -m benchmarks.hidden_information`. A peer that is not installed is left out.
"""

import contextlib
import io
import os
import tempfile
import time
from importlib.util import find_spec
from unittest import mock

import matrixgames
from benchmarks.harness import (
    cpu_time,
    duration,
    in_fresh_process,
    peak_megabytes,
    print_table,
    ratio,
)
from examples.leduc_poker import LeducPoker
from examples.liars_dice import LiarsDice
from matrixgames import extensive

LOOSE = 1e-4
PEER_SECONDS = {"OpenSpiel": 145, "LiteEFG": 40}
LARGE = LiarsDice(2, 1)


def open_spiel_cfr(game):
    import pyspiel

    solver = pyspiel.CFRPlusSolver(game)
    return solver.evaluate_and_update_policy, lambda: pyspiel.nash_conv(
        game, solver.average_policy()
    )


def lite_efg_cfr(game):
    import LiteEFG
    from LiteEFG.baselines import CFRplus

    # It prints, and it keeps its listing of the game in the home folder.
    with (
        contextlib.redirect_stdout(io.StringIO()),
        tempfile.TemporaryDirectory() as home,
        mock.patch.dict(os.environ, HOME=home),
    ):
        graph, tree = CFRplus.graph(), LiteEFG.OpenSpielEnv(game)
        tree.set_graph(graph)

    def play_round():
        graph.update_graph(tree)
        tree.update_strategy(graph.current_strategy())

    return play_round, lambda: sum(
        tree.exploitability(graph.current_strategy(), "linear-avg-iterate")
    )


def run_peer(start, game, most_seconds):
    """Its seconds, rounds and gap. The time that it takes to find its gap is not counted."""
    began = time.process_time()
    play_round, find_gap = start(game)
    seconds, rounds, gap = time.process_time() - began, 0, 1
    while gap > LOOSE and seconds < most_seconds:
        began, goal = (
            time.process_time(),
            max(100, rounds * min(2, max(1.03, (gap / LOOSE) ** 0.4))),
        )
        while rounds < goal and seconds + time.process_time() - began < most_seconds:
            play_round()
            rounds += 1
        seconds += time.process_time() - began
        gap = find_gap()
    return seconds, rounds, gap


def our_times(forms, **options):
    extensive.solve(LeducPoker(), tolerance=0.1)
    return [
        cpu_time(lambda game=game: extensive.solve(game, **options), repeats=2) for game in forms
    ]


def comparison(name, times, peer, seconds, more=""):
    ratios = (more + ratio(seconds, own) for own in times)
    return [
        name,
        " / ".join(map(duration, times)),
        peer,
        more + duration(seconds),
        " / ".join(ratios),
    ]


def against_peers():
    import pyspiel
    from open_spiel.python.algorithms.sequence_form_lp import solve_zero_sum_game

    games = {
        "Leduc": ("leduc_poker", [LeducPoker()]),
        "liar's dice, compiled / plain": (
            "liars_dice",
            [matrixgames.compiled(LiarsDice()), LiarsDice()],
        ),
    }
    peers = {"OpenSpiel": open_spiel_cfr}
    if find_spec("LiteEFG"):
        peers["LiteEFG"] = lite_efg_cfr
    header = ["game", "matrixgames", "peer", "its time", "times faster"]
    rows = []
    for name, (their_name, forms) in games.items():
        times = our_times(forms, tolerance=LOOSE)
        for peer, start in peers.items():
            seconds, rounds, gap = run_peer(
                start, pyspiel.load_game(their_name), PEER_SECONDS[peer]
            )
            label = f"{peer}'s CFR+: a gap of {gap:.1e} after {rounds:,} rounds"
            rows.append(comparison(name, times, label, seconds, "over " if gap > LOOSE else ""))
    print_table("To a gap of 1e-4", header, rows)
    theirs, values = pyspiel.load_game("leduc_poker"), []
    seconds = cpu_time(lambda: values.append(solve_zero_sum_game(theirs)[0]), repeats=2)
    assert abs(values[0] - extensive.solve(LeducPoker()).value) < 1e-6
    row = comparison("Leduc", our_times([LeducPoker()]), "OpenSpiel's `sequence_form_lp`", seconds)
    print_table("To a gap of 1e-9", header, [row])


def exactly():
    extensive.solve(LeducPoker(), exact=True)  # loads the kernels
    rows = [
        [name, duration(cpu_time(lambda game=game: extensive.solve(game, exact=True), repeats=1))]
        for name, game in {"Leduc": LeducPoker(), "liar's dice": LiarsDice()}.items()
    ]
    print_table("In fractions", ["game", "time"], rows)


def large_game(game):
    extensive.solve(matrixgames.compiled(LiarsDice()), tolerance=1e-2)  # loads the kernels
    fast, began = matrixgames.compiled(game), time.process_time()
    solution = extensive.solve(fast, tolerance=1e-3)
    seconds, gigabytes = time.process_time() - began, peak_megabytes() / 1000
    bounds = f"{solution.lower:.5f} to {solution.upper:.5f}"
    return [f"{len(solution._tree):,}", bounds, duration(seconds), f"{gigabytes:.1f} GB"]


def main():
    if find_spec("pyspiel"):
        against_peers()
    exactly()
    print_table(
        "Liar's dice with two dice against one, to a gap of 1e-3",
        ["nodes", "value", "time", "peak memory"],
        [in_fresh_process(large_game, LARGE)],
    )


if __name__ == "__main__":
    main()
