"""Payoffs along the way: reach the goal at Pig in as few turns as you can.

Run `python examples/solitaire_pig.py 100` for the usual goal.
"""

import sys


class SolitairePig:
    """Roll to add to the turn's total, but a 1 loses it; hold to bank it. Each turn costs 1.

    A state is (the score, the turn's total). The count of turns is no part of it.
    """

    def __init__(self, goal=100):
        self.goal = goal

    def initial_state(self):
        return 0, 0

    def player(self, state):
        return 0

    def moves(self, state):
        score, total = state
        return () if score + total >= self.goal else ("roll", "hold")

    def outcomes(self, state, move):
        score, total = state
        if move == "hold":
            return [((score + total, 0), 1)]
        return [((score, total + face if face > 1 else 0), 1 / 6) for face in range(1, 7)]

    def move_payoff(self, state, move):
        return -1 if state[1] == 0 else 0

    def payoffs(self, state):
        return (0,)


if __name__ == "__main__":
    from matrixgames import stochastic

    goal = int(sys.argv[1]) if len(sys.argv) > 1 else 100
    solution = stochastic.solve(SolitairePig(goal))
    print(f"Reaching {goal} takes {-solution.value():.8f} turns on average.")
    for score in (0, goal // 4, goal // 2):
        totals = range(2, goal - score)
        holds = [total for total in totals if solution.best_move((score, total)) == "hold"]
        print(f"With {score} banked,", f"hold at {holds[0]}." if holds else "roll for the goal.")
