"""The engine at 2 s a move in the standard game: `python -m benchmarks.token_matches [GAMES]`.

Each opponent plays GAMES games from each seat. The run fails if the engine ever gets less than
the game's value.
"""

import random
import sys

from benchmarks.harness import print_table
from matrixgames import search
from matrixgames.games import TokenGame

GAME = TokenGame()


def engine(state):
    return search.best_move(GAME, state, search.Limit(seconds=2), threads=1).move


def opponents(rng):
    def rival(nodes):
        limit = search.Limit(nodes=nodes)
        return lambda state: (
            search.best_move(GAME, state, limit, False, seed=rng.getrandbits(20)).move
        )

    return {
        "random": "random",
        "greedy": "greedy",
        "engine, 20,000 nodes, no book": rival(20_000),
    }


def main(games=4):
    value, rows = search.best_move(GAME).value, []
    for name, opponent in opponents(random.Random(0)).items():
        for seat, sign in enumerate((1, -1)):
            played = search.match(GAME, *[engine, opponent][::sign], games=games, seed=seat)
            worst = min(sign * payoff for payoff in played.payoffs)
            low, high = played.payoff.interval
            mean = f"{sign * played.payoff.mean:+.2f} ± {(high - low) / 2:.2f}"
            better = sum(payoff != value for payoff in played.payoffs)
            rows.append([name, ("first", "second")[seat], games, mean, worst, better])
            assert worst >= sign * value, played.records[played.payoffs.index(sign * worst)]
    header = [
        "opponent",
        "engine's seat",
        "games",
        "engine's mean",
        "its worst",
        "games above the value",
    ]
    print_table("The engine at 2 s a move, one thread", header, rows)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
