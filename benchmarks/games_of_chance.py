"""Chains and dice games against OpenSpiel and Storm, and how the cost grows with the states.

Run `python -m benchmarks.games_of_chance`. A peer that is not installed is left out.
"""

import time
from fractions import Fraction
from importlib.util import find_spec

from benchmarks.harness import (
    cpu_time,
    duration,
    in_fresh_process,
    peak_megabytes,
    print_table,
    ratio,
)
from examples.pig import Pig
from matrixgames import markov, stochastic
from matrixgames.games import HomeRowLudo

GOAL, PEGS = 20, 4


def against_open_spiel():
    import pyspiel
    from open_spiel.python.algorithms.value_iteration import value_iteration

    game, values = pyspiel.load_game("pig", {"winscore": GOAL}), {}
    theirs = cpu_time(lambda: values.update(value_iteration(game, -1, 1e-9, True)), repeats=1)
    ours = cpu_time(lambda: stochastic.solve(Pig(GOAL)), repeats=15)
    solution, their_value = stochastic.solve(Pig(GOAL)), values[str(game.new_initial_state())]
    print_table(
        f"Pig to {GOAL}, listing the states included",
        ["solver", "states", "starter wins", "time", "against matrixgames"],
        [
            [
                "matrixgames",
                f"{solution.state_count:,}",
                f"{solution.value():.9f}",
                duration(ours),
                "",
            ],
            [
                "OpenSpiel `value_iteration`",
                f"{len(values):,}",
                f"{(their_value + 1) / 2:.9f}",
                duration(theirs),
                ratio(theirs, ours),
            ],
        ],
    )


def ludo_row(players):
    markov.Chain.from_game(HomeRowLudo(2, PEGS)).absorption()
    game, start = HomeRowLudo(players, PEGS), time.process_time()
    chain = markov.Chain.from_game(game)
    explicit = chain.absorption()
    total, peak = time.process_time() - start, peak_megabytes()
    odds = markov.home_row_odds(game)
    difference = max(abs(a - b) for a, b in zip(explicit.payoffs, odds.payoffs, strict=True))
    return [
        players,
        f"{len(chain.states):,}",
        duration(total),
        duration(total / len(chain.states)),
        f"{peak:,.0f} MB",
        duration(cpu_time(lambda: markov.home_row_odds(game))),
        f"{difference:.0e}",
    ]


def storm_model(chain, exact):
    """Written for stormpy 2."""
    import stormpy

    kind = stormpy.Rational if exact else float
    numbers = {state: number for number, state in enumerate(chain.states)}
    builder = stormpy.datastructures.SparseMatrixBuilder[kind](force_dimensions=False)
    for state, row in numbers.items():
        edges = chain.transitions(state, exact=exact) or {state: 1}
        for column, chance in sorted((numbers[to], chance) for to, chance in edges.items()):
            builder.add_next_value(row, column, kind(str(chance)))
    labels = stormpy.models.StateLabeling(len(numbers))
    for label, state in (("init", chain.start), ("red", "red wins")):
        labels.add_label(label)
        labels.add_label_to_state(label, numbers[state])
    parts = stormpy.models.SparseModelComponents[kind](builder.build(), labels)
    return stormpy.models.SparseDtmc[kind](parts)


def storm_rows(game, exact):
    """Both find red's chance from every state. Storm's model is built before the clock starts."""
    import stormpy

    truth = markov.home_row_odds(game, exact=True).payoffs[0]
    model = storm_model(markov.Chain.from_game(game), exact)
    (question,) = stormpy.parse_properties('P=? [F "red"]')
    solvers = {
        "matrixgames": lambda: markov.Chain.from_game(game).chances_of("red wins", exact=exact)[
            game.initial_state()
        ],
        "Storm": lambda: stormpy.model_checking(model, question)[0].value,
    }
    errors = [float(abs(Fraction(str(solve())) - truth)) for solve in solvers.values()]
    times = [cpu_time(solve, repeats=1 if exact else 5) for solve in solvers.values()]
    for name, error, seconds in zip(solvers, errors, times, strict=True):
        slower = ratio(seconds, times[0]) if name == "Storm" else ""
        shown = f"{error:.0e}" if error else 0
        yield [f"{name}, {'exact' if exact else 'floats'}", shown, duration(seconds), slower]


def main():
    in_fresh_process(ludo_row, 3)  # compiles the kernels, which would count as memory
    ludo = [in_fresh_process(ludo_row, players) for players in (3, 4)]
    if find_spec("pyspiel"):
        against_open_spiel()
    header = ["players", "states", "explicit chain", "time a state", "peak memory"]
    print_table(f"Home-row Ludo, {PEGS} pegs", [*header, "`home_row_odds`", "difference"], ludo)
    if find_spec("stormpy"):
        print_table(
            "The chain for 3 players",
            ["solver", "error", "time", "against matrixgames"],
            [row for exact in (False, True) for row in storm_rows(HomeRowLudo(3, PEGS), exact)],
        )


if __name__ == "__main__":
    main()
