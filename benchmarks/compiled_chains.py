"""Chains and simulations of a compiled game, against the same game in plain Python.

Run `python -m benchmarks.compiled_chains`. Compiling the rules is left out.
"""

from functools import partial

from benchmarks.harness import best_time, duration, print_table, ratio
from examples.pig import Pig
from matrixgames import compiled, markov, stochastic

GOAL = 70
PLAIN_GAMES, COMPILED_GAMES = 500, 50_000


def hold_at_20(state):
    return "hold" if state[3] >= 20 else "roll"


def listing_row(plain, fast):
    states = len(markov.Chain.from_game(*fast).states)
    python = best_time(partial(markov.Chain.from_game, *plain), repeats=1)
    kernels = best_time(partial(markov.Chain.from_game, *fast), repeats=2)
    return [f"{states:,}", duration(python), duration(kernels), ratio(python, kernels)]


def simulation_row(plain, fast):
    def time_a_game(game_and_policy, games, threads):
        play = partial(markov.simulate, *game_and_policy, games=games, seed=0, threads=threads)
        return best_time(play, repeats=1) / games

    python = time_a_game(plain, PLAIN_GAMES, 1)
    one, every = (time_a_game(fast, COMPILED_GAMES, threads) for threads in (1, None))
    return [*map(duration, (python, one, every)), ratio(python, every)]


def cases(game):
    solution = stochastic.solve(game)
    return {
        "random": (game, "random"),
        "a function": (game, hold_at_20),
        "the solution": (game, solution),
        "the solution against a function": (game, [solution, hold_at_20]),
    }


def main():
    plain, fast = cases(Pig(GOAL)), cases(compiled(Pig(GOAL)))
    print_table(
        f"`Chain.from_game` of Pig to {GOAL}",
        ["policy", "states", "plain", "compiled", "ratio"],
        [[name, *listing_row(plain[name], fast[name])] for name in plain],
    )
    print_table(
        f"`markov.simulate` of Pig to {GOAL}, the time for a game",
        ["policy", "plain", "compiled, one thread", "all cores", "ratio"],
        [[name, *simulation_row(plain[name], fast[name])] for name in plain],
    )


if __name__ == "__main__":
    main()
