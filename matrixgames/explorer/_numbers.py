"""Numbers on their way to the page."""

from fractions import Fraction
from typing import TypedDict

from matrixgames.game import Number

_LONGEST_BITS = 14_000  # Python spells whole numbers of up to 4,300 digits


class Shown(TypedDict):
    value: float
    exact: str | None
    """The fraction, for a number that is known exactly and can be spelled."""


def shown(number: Number) -> Shown:
    if isinstance(number, float):
        return {"value": number + 0.0, "exact": None}
    bits = max(part.bit_length() for part in Fraction(number).as_integer_ratio())
    return {"value": float(number), "exact": str(number) if bits < _LONGEST_BITS else None}
