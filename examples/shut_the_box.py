"""A game for one: Shut the Box. Try `matrixgames play examples/shut_the_box.py`."""

from fractions import Fraction
from itertools import combinations
from typing import NamedTuple

from matrixgames import markov, stochastic


class Box(NamedTuple):
    tiles: tuple[int, ...]
    roll: int
    """0 before the dice are thrown."""

    def __str__(self):
        tiles = " ".join(map(str, self.tiles)) or "none"
        return f"open: {tiles}" + (f"; rolled {self.roll}" if self.roll else "")


class ShutTheBox:
    """Throw two dice, and shut open tiles that add up to the throw. You win by shutting them all,
    and lose with a throw that you cannot use."""

    def __init__(self, tiles=9):
        self.tiles = tuple(range(1, tiles + 1))

    def initial_state(self):
        return Box(self.tiles, 0)

    def player(self, state):
        return 0

    def moves(self, state):
        if not state.roll:
            return ["roll"] if state.tiles else []
        # Five different tiles make at least 15, which two dice never do.
        sets = [shut for size in (1, 2, 3, 4) for shut in combinations(state.tiles, size)]
        return [shut for shut in sets if sum(shut) == state.roll]

    def outcomes(self, state, move):
        if move == "roll":
            return [(Box(state.tiles, n), Fraction(6 - abs(n - 7), 36)) for n in range(2, 13)]
        return [(Box(tuple(tile for tile in state.tiles if tile not in move), 0), 1)]

    def payoffs(self, state):
        return (0 if state.tiles else 1,)


if __name__ == "__main__":
    game = ShutTheBox()
    solution = stochastic.solve(game, exact=True)
    print(f"Best play shuts the box {float(solution.value()):.4%} of the time.")

    def highest_first(state):
        return max(game.moves(state), key=lambda shut: shut[::-1])

    for name, policy in [("The highest tiles first", highest_first), ("At random", "random")]:
        print(f"{name}: {markov.Chain.from_game(game, policy).absorption().payoffs[0]:.4%}")
