"""Small games, written in many ways, for the tests of compiled rules."""

import enum
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from matrixgames import BOTH


class Pig:
    def __init__(self, goal):
        self.goal = goal

    def initial_state(self):
        return 0, 0, 0, 0

    def player(self, state):
        return state[0]

    def moves(self, state):
        return () if state[1] + state[3] >= self.goal else ("roll", "hold")

    def outcomes(self, state, move):
        mover, score, other, total = state
        if move == "hold":
            yield (not mover, other, score + total, 0), 1
            return
        yield (1 - mover, other, score, 0), Fraction(1, 6)
        for face in range(2, 7):
            yield (mover, score, other, total + face), 1 / 6

    def payoffs(self, state):
        return (0, 1) if state[0] else (1, 0)


class Side(enum.IntEnum):
    LEFT, RIGHT = 0, 1


class Hands(NamedTuple):
    first: tuple
    second: tuple
    prize: int | None = None
    leader: Side = Side.LEFT


class Bids:
    """Hands that shrink, a None, an enum, pairs in no order, and an impossible outcome."""

    def initial_state(self):
        return Hands((1, 2, 3), (1, 2, 3))

    def player(self, state):
        return BOTH

    def moves(self, state):
        if state.prize is None:
            return ["draw"]
        return [(a, b) for b in state.second for a in reversed(state.first)]

    def outcomes(self, state, move):
        if move == "draw":
            return {state._replace(prize=n): Fraction(n, 3) for n in range(3)}
        first, second = (tuple(c for c in hand if c != bid) for hand, bid in zip(state[:2], move))  # noqa: B905
        return [[Hands(first, second, None, Side.RIGHT if move[0] < move[1] else Side.LEFT), 1.0]]

    def move_payoff(self, state, move):
        return 0 if move == "draw" else Fraction(state.prize * (move[0] - move[1]), 2)

    def payoffs(self, state):
        return [state.leader, 1 - state.leader]


@dataclass(frozen=True)
class Run:
    length: int
    history: tuple = ()


class Streak:
    """Sampled play never comes near the end, where the numbers and the tuple outgrow their room."""

    def initial_state(self):
        return Run(0)

    def player(self, state):
        return 0

    def moves(self, state):
        return range(0 if state == "out" or state.length > 2**40 else 1)

    def outcomes(self, state, move):
        history = (*state.history, -state.length) if state.length % 7 == 3 else state.history
        return [(Run(state.length * 2 + 1, history), 0.5), ("out", 0.5)]

    def payoffs(self, state):
        return (int(state != "out"),)
