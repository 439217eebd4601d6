"""What gladiators and Monte Carlo chess share: powers, and the odds of a fight."""

import numbers
import reprlib
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import TypeAlias

from matrixgames.errors import InputError

Power: TypeAlias = int | Fraction

_LONGEST_POWER = 50


def checked_power(name: str, given: object) -> Power:
    """A positive number, exactly. A float counts as its shortest decimal spelling."""
    power = None
    if isinstance(given, numbers.Real | Decimal | str):
        try:
            text = str(given)
            if len(text) <= _LONGEST_POWER and len(text.lower().partition("e")[2]) <= 3:
                power = Fraction(text)
        except (ValueError, ZeroDivisionError):
            pass
    if power is None or power <= 0:
        raise InputError(
            f"{name} must be a positive number of at most {_LONGEST_POWER} digits, "
            f"not {reprlib.repr(given)}"
        )
    return power.numerator if power.denominator == 1 else power


@lru_cache(maxsize=4096)
def odds(power: Power, other: Power) -> tuple[Fraction, Fraction]:
    """Each side's chance: its share of the two powers."""
    return Fraction(power, power + other), Fraction(other, power + other)
