"""Chains and simulations of a compiled game, against the same game in plain Python.

Run `python -m benchmarks.compiled_chains`. Compiling is left out.
"""

from functools import partial

from benchmarks.harness import best_time, duration, print_table
from examples.pig import Pig
from matrixgames import compiled, markov, stochastic

GOAL = 60
PLAIN_GAMES, COMPILED_GAMES = 1000, 200_000


def hold_at_20(state):
    return "hold" if state[3] >= 20 else "roll"


def listing_row(name, game, fast, policy):
    states = len(markov.Chain.from_game(fast, policy).states)
    plain = best_time(partial(markov.Chain.from_game, game, policy), repeats=1)
    kernels = best_time(partial(markov.Chain.from_game, fast, policy))
    return [name, f"{states:,}", duration(plain), duration(kernels), f"{plain / kernels:.0f}×"]


def simulation_row(name, game, fast, policy):
    def time_a_game(rules, games, threads):
        play = partial(markov.simulate, rules, policy, games=games, seed=0, threads=threads)
        return best_time(play, repeats=2) / games

    plain = time_a_game(game, PLAIN_GAMES, 1)
    one, every = (time_a_game(fast, COMPILED_GAMES, threads) for threads in (1, None))
    return [name, *map(duration, (plain, one, every)), f"{plain / every:.0f}×"]


def main():
    game = Pig(GOAL)
    fast = compiled(game)
    solution = stochastic.solve(fast)
    policies = {
        "random": "random",
        "a function": hold_at_20,
        "the solution": solution,
        "the solution against a function": [solution, hold_at_20],
    }
    print_table(
        f"`Chain.from_game` of Pig to {GOAL}",
        ["policy", "states", "plain", "compiled", "ratio"],
        [listing_row(name, game, fast, policy) for name, policy in policies.items()],
    )
    print_table(
        f"`markov.simulate` of Pig to {GOAL}, a game",
        ["policy", "plain", "compiled, one thread", "all cores", "ratio"],
        [simulation_row(name, game, fast, policy) for name, policy in policies.items()],
    )


if __name__ == "__main__":
    main()
