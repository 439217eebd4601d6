"""Scores and thresholds, and why floats are exact for them. Needs no compiler.

A grid has at most `MAX_SIDE` lines each way and `ALL_TOKENS` tokens. A determinant is at most the
product of its rows' absolute sums, which is largest when they are equal. So no minor exceeds
`MAX_MINOR`, and no minor with a border of ones exceeds `MAX_DENOMINATOR`. The simplex method's
entries are such minors, and their products stay below 2^53, so it computes in whole numbers.

A *score* is the float nearest to a value p/q. Rounding keeps order, and another value differs from
p/q by at least 1 / (MAX_MINOR * MAX_DENOMINATOR) of it, which is more than two roundings can hide.
Comparing scores is therefore comparing values, and a score names its fraction.
"""

from fractions import Fraction
from functools import lru_cache
from math import inf, nextafter

from matrixgames._token_board.limits import MAX_SIDE, MAX_TOKENS

ALL_TOKENS = 2 * MAX_TOKENS
MAX_MINOR = ALL_TOKENS**MAX_SIDE // MAX_SIDE**MAX_SIDE
MAX_DENOMINATOR = MAX_SIDE * ALL_TOKENS ** (MAX_SIDE - 1) // MAX_SIDE ** (MAX_SIDE - 1)

UNBOUNDED = 100.0  # beyond every score
UNDECIDED = 1000.0  # in place of a score
FULL_WIDTH = 255  # the width of a search that tries every move
LEARNED_FROM = 5  # the fewest empty squares with which the learned estimate is trained
DEFAULT_MEMORY = 2 << 30
STRIDE = 0.4  # how much further each cheap test aims, until the value is enclosed
_NEAR_ZERO = 1e-100  # stands for the floats next to 0, which processors handle slowly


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
