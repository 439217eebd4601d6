"""The terms of a test of a position: thresholds, scores and verdicts. Needs no compiler.

A *score* is the float nearest to a value. `simplex.py` shows why comparing scores is exact.
"""

from fractions import Fraction
from functools import lru_cache
from math import inf, nextafter
from typing import NamedTuple

from matrixgames._token_board.state import TokenMove

FULL_WIDTH = 255  # the width of a search that tries every move
MAX_DENOMINATOR = 27_000_000
DEFAULT_MEMORY = 2 << 30
STRIDE = 0.4  # how much further each cheap test aims, until the value is enclosed
_NEAR_ZERO = 1e-100  # stands for the floats next to 0, which processors handle slowly


class Verdict(NamedTuple):
    """A finished test. `score` is a lower bound if player one won it, and else an upper bound."""

    winner: int
    score: float
    move: TokenMove | None
    """A move that wins the test, if the winner is to move."""


def at_least(score: float) -> float:
    """The threshold that asks whether the value is at least `score`."""
    return score or -_NEAR_ZERO


def above(score: float) -> float:
    """The threshold that asks whether the value is more than `score`."""
    return nextafter(score, inf) if score else _NEAR_ZERO


def holding(score: float, player: int) -> float:
    """The threshold of the test that `player` wins by doing at least as well as `score`."""
    return above(score) if player else at_least(score)


@lru_cache(maxsize=8192)
def fraction(score: float) -> Fraction:
    """The value that a proven score names."""
    return Fraction(score).limit_denominator(MAX_DENOMINATOR)
