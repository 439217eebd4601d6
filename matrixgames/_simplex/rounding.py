"""How a float answer is judged. The one statement of it, for numbers, arrays and vectors alike.

Each action's expected payoff is known to within `rounding`. Taken at their worst, these bound the
game's value, and give the gap. Taken at their best, they decide whether the answer `passes`, since
no strategy in floats could do better than that.
"""

from typing import Any

TOLERANCE = 1e-10
"""The largest gap, as a share of the stakes: the mean distance from the value of what is paid."""
NEGLIGIBLE = 1e-14
"""A smaller probability from a float solver is taken for noise."""
LEAST_SPREAD = 1e-200
"""The least distance from the maximin to the minimax that floats are trusted with."""
UNDERFLOW = 2.0**-300
"""As a share of that distance, this is more than all that underflow can lose."""
BLURRED = 2.0**-10
"""With a wider gap, a value that looks like zero is worth finding exactly."""


def rounding(terms: Any, size: Any) -> Any:
    """The most error in Σ payoff × probability, where `size` is Σ |payoff| × probability.

    The sum rounds once for each term, and so did the total that the probabilities were divided by.
    The rest covers centring the payoffs, that division, and forming a bound from the result.
    """
    return (terms + 4) * 2.0**-52 * size


def passes(least_gap: Any, stakes: Any) -> Any:
    return least_gap <= TOLERANCE * stakes


def is_noise(value: Any, stakes: Any) -> Any:
    """Such a value is given as zero."""
    return abs(value) <= 2.0**-51 * stakes


def gap_around(value: Any, lower: Any, upper: Any, spread: Any) -> Any:
    """The length, rounded up, of the interval that holds the value as given and both bounds."""
    return (max(upper, value) - min(lower, value)) * (1 + 2.0**-50) + UNDERFLOW * spread
