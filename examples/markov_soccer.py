"""Simultaneous moves with cycles: Littman's soccer, by the rules of OpenSpiel's `markov_soccer`."""

from fractions import Fraction
from itertools import product
from typing import NamedTuple

from matrixgames import BOTH

STEPS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1), "stand": (0, 0)}
HALF = Fraction(1, 2)


class Pitch(NamedTuple):
    """Squares are (row, column). A player who has the ball stands on its square."""

    first: tuple
    second: tuple
    ball: tuple | None
    """None before the kick-off."""


class MarkovSoccer:
    """On 4 rows of 5 squares, both players pick a step, and a coin says who steps first.

    Whoever steps on the loose ball has it. A step into the other player fails, and hands them the
    ball. The first player wins by taking it out to the right of the two middle rows, and the second
    to the left.
    """

    def __init__(self, rows=4, columns=5):
        self.rows, self.columns = rows, columns
        self.goal_rows = (rows - 1) // 2, rows // 2

    def initial_state(self):
        middle = self.columns // 2
        return Pitch((self.goal_rows[1], middle - 1), (self.goal_rows[0], middle + 1), None)

    def player(self, state):
        return BOTH if state.ball else 0

    def moves(self, state):
        if not state.ball:
            return ["kick off"]
        return [] if self.is_goal(state) else list(product(STEPS, STEPS))

    def outcomes(self, state, move):
        if not state.ball:
            squares = [(row, self.columns // 2) for row in self.goal_rows]
            return [(Pitch(state.first, state.second, square), HALF) for square in squares]
        return [
            (self.step(self.step(state, one, move[one]), 1 - one, move[1 - one]), HALF)
            for one in (0, 1)
        ]

    def payoffs(self, state):
        return (1, -1) if state.ball[1] > 0 else (-1, 1)

    def is_goal(self, state):
        return not 0 <= state.ball[1] < self.columns

    def step(self, state, player, direction):
        own, other, ball = state[player], state[1 - player], state.ball
        row, column = own[0] + STEPS[direction][0], own[1] + STEPS[direction][1]
        scores = (
            own == ball and row in self.goal_rows and column == (-1 if player else self.columns)
        )
        is_inside = 0 <= row < self.rows and 0 <= column < self.columns
        if self.is_goal(state) or not (is_inside or scores):
            return state
        ball = (row, column) if own == ball else ball
        own = own if (row, column) == other else (row, column)
        return Pitch(other, own, ball) if player else Pitch(own, other, ball)


if __name__ == "__main__":
    from matrixgames import markov, stochastic

    game = MarkovSoccer()
    solution = stochastic.solve(game, discount=0.9)
    print(f"Markov soccer, each step discounted by 0.9\n{solution}\n")
    facing = Pitch(first=(1, 3), second=(1, 4), ball=(1, 3))
    print(f"With the ball before the keeper, the attack is worth {solution.value(facing):.4f}.")
    for player, role in enumerate(("attacker", "keeper")):
        mixture = solution.strategy(facing, player).items()
        print(f"The {role} plays", ", ".join(f"{step} ({p:.1%})" for step, p in mixture))
    match = markov.Chain.from_game(game, [solution, "random"]).absorption()
    wins = (1 + match.payoffs[0]) / 2
    print(f"Against random steps: {wins:.2%} won, in {match.expected_steps:.1f} moves on average.")
