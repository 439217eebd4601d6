"""Simultaneous moves, solved exactly: Dresher's inspection game."""

from matrixgames import BOTH


class Inspection:
    """An inspector may visit on some of the days, and a smuggler may cross on one.

    Each day both choose at once. The inspector, who is the first player, wins 1 by visiting on the
    day of the crossing, and loses 1 by missing it. If the smuggler never crosses, nobody pays.
    A state is (days left, visits left), or the result.
    """

    def __init__(self, days=5, visits=2):
        self.days, self.visits = days, visits

    def initial_state(self):
        return self.days, self.visits

    def player(self, state):
        return BOTH

    def moves(self, state):
        if state in ("caught", "missed") or state[0] == 0:
            return []
        plans = ("visit", "rest") if state[1] else ("rest",)
        return [(plan, act) for plan in plans for act in ("cross", "wait")]

    def outcomes(self, state, move):
        (days, visits), (plan, act) = state, move
        if act == "cross":
            return [("caught" if plan == "visit" else "missed", 1)]
        return [((days - 1, visits - (plan == "visit")), 1)]

    def payoffs(self, state):
        return (1, -1) if state == "caught" else (-1, 1) if state == "missed" else (0, 0)


if __name__ == "__main__":
    from matrixgames import lp, stochastic

    solution = stochastic.solve(Inspection(), exact=True)
    print(f"Five days, two visits\n{solution}\n\nThe first day\n{solution.matrix()}\n")
    print(lp.explain(solution.matrix()))
