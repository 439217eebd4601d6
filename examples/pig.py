"""A game of your own: Pig. Roll to add to the turn's total, but a 1 loses it; hold to bank it.

Run `python examples/pig.py 100` for the usual game, which has a million states.
"""

import sys
from fractions import Fraction

from matrixgames import markov, stochastic

SIXTH = Fraction(1, 6)


class Pig:
    """A state is (the mover, the mover's score, the other's score, the turn's total)."""

    def __init__(self, goal=100):
        self.goal = goal

    def initial_state(self):
        return 0, 0, 0, 0

    def player(self, state):
        return state[0]

    def moves(self, state):
        _, score, _, total = state
        return () if score + total >= self.goal else ("roll", "hold")

    def outcomes(self, state, move):
        mover, score, other, total = state
        if move == "hold":
            yield (1 - mover, other, score + total, 0), 1
            return
        yield (1 - mover, other, score, 0), SIXTH
        for face in (2, 3, 4, 5, 6):
            yield (mover, score, other, total + face), SIXTH

    def payoffs(self, state):
        return (0, 1) if state[0] else (1, 0)


def main(goal):
    game = Pig(goal)
    solution = stochastic.solve(game, tolerance=1e-11)
    print(f"Pig to {goal}\n{solution}\n")

    for lead in (0, goal // 2):
        totals = range(2, goal - lead)
        holds = [total for total in totals if solution.best_move((0, lead, 0, total)) == "hold"]
        print(f"At {lead} to 0,", f"hold at {holds[0]}." if holds else "roll for the win.")

    def hold_at_10(state):
        return "hold" if state[3] >= 10 else "roll"

    match = markov.Chain.from_game(game, [solution, hold_at_10]).absorption()
    print(f"Starting against 'hold at 10', best play wins {match.payoffs[0]:.2%} of games.")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 30)
