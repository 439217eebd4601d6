"""Colonel Blotto with over a million strategies a side, solved without writing the game down.

Each colonel spreads troops over the fields. Whoever sends more to a field wins its worth.
"""

from math import comb

import numpy as np

from matrixgames import lp

WORTH = (1, 1, 1, 1, 1, 1, 2, 2, 3, 3)
TROOPS = 17, 15


def payoff(mine, theirs):
    return sum(worth * ((a > b) - (a < b)) for worth, a, b in zip(WORTH, mine, theirs, strict=True))


def best_deployment(troops, enemy):
    """The best reply to a mixture of deployments, by dynamic programming over the fields."""
    deployments, chances = np.array(list(enemy)), np.array(list(enemy.values()))
    best = {0: (0, ())}  # by troops used so far: the greatest gain, and how to get it
    for field, worth in enumerate(WORTH):
        gains = [
            worth * np.sign(sent - deployments[:, field]) @ chances for sent in range(troops + 1)
        ]
        best = {
            used: max(
                (gain + gains[used - before], (*plan, used - before))
                for before, (gain, plan) in best.items()
                if before <= used
            )
            for used in range(troops + 1)
        }
    return best[troops][1]


def solve(troops=TROOPS, **options):
    return lp.double_oracle(
        payoff,
        best_row=lambda enemy: best_deployment(troops[0], enemy),
        best_column=lambda enemy: best_deployment(troops[1], enemy),
        start=tuple((count,) + (0,) * (len(WORTH) - 1) for count in troops),
        **options,
    )


if __name__ == "__main__":
    sizes = [comb(count + len(WORTH) - 1, count) for count in TROOPS]
    print("A game of {:,} × {:,} strategies".format(*sizes))
    print(solve())
