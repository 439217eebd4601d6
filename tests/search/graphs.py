"""Random games as tables, with plain minimax as their twin."""

import functools
import math
import random
from fractions import Fraction


class Graph:
    """A random game with transpositions, extra turns and ties. One class, so it compiles once."""

    def __init__(self, seed, size=40, *, back=0, chance=False, unit=1, top=4):
        rng = random.Random(seed)
        self.sides = [rng.randrange(2) for _ in range(size)]
        self.pays = [rng.randint(-top, top) * unit for _ in range(size)]
        self.edges = [
            rng.sample(
                range(max(node + 1 - back, 0), min(size, node + 9)), rng.randint(node < 5, 3)
            )
            if node < size - 4
            else []
            for node in range(size)
        ]
        self.gains = [rng.randint(-2, 2) * unit for _ in range(size)]
        self.slips = [Fraction(rng.randrange(3) * chance, 3) for _ in range(size - 1)] + [0]

    def initial_state(self):
        return 0

    def player(self, state):
        return self.sides[state]

    def moves(self, state):
        return self.edges[state]

    def outcomes(self, state, move):
        return [(move, 1 - self.slips[move]), (move + 1, self.slips[move])]

    def payoffs(self, state):
        return self.pays[state], -self.pays[state]

    def evaluate(self, state):
        return state % 7 - 3


class PayingGraph(Graph):
    def move_payoff(self, state, move):
        return self.gains[move]


def minimax(game, at_horizon=None):
    """`value(state, depth)`, with `.of_move(state, move, depth)`."""

    def of_move(state, move, depth=math.inf):
        gain = game.move_payoff(state, move) if hasattr(game, "move_payoff") else 0
        return gain + sum(p * value(s, depth - 1) for s, p in game.outcomes(state, move) if p)

    @functools.cache
    def value(state, depth=math.inf):
        if not game.moves(state):
            return game.payoffs(state)[0]
        if depth == 0:
            return at_horizon(state)
        best = min if game.player(state) else max
        return best(of_move(state, move, depth) for move in game.moves(state))

    value.of_move = of_move
    return value


def moves_to_force(game, player, value, state):
    forced = minimax(game, lambda _: math.inf if player else -math.inf)
    sign = -1 if player else 1
    return next(depth for depth in range(99) if sign * forced(state, depth) >= sign * value)
