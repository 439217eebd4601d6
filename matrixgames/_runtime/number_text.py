"""Exact numbers and chances, short enough to read."""

from fractions import Fraction

_LONGEST_FRACTION_BITS = 160


def number_cells(number: float | Fraction, exact: bool) -> list[object]:
    """For a table: an exact number goes beside its decimal, if it is short enough to read."""
    if not exact:
        return [number]
    if not isinstance(number, Fraction):
        return [number, ""]
    bits = max(abs(number.numerator), number.denominator).bit_length()
    decimal = float(number) if abs(number) < 1e308 else "over 1e308"
    if bits > _LONGEST_FRACTION_BITS:
        return [decimal, f"(a fraction of about {round(bits * 0.30103):,} digits)"]
    return [decimal, number]


def chance_label(chance: float | Fraction) -> str:
    """A short fraction, or else a decimal."""
    fraction = Fraction(chance).limit_denominator(99)
    is_short = fraction and abs(float(fraction) - float(chance)) <= 1e-15
    return str(fraction) if is_short else f"{float(chance):.6g}"
