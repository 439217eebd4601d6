"""Numbers as people give them, read exactly, and exact numbers as text."""

import math
import numbers
import re
import reprlib
import sys
from decimal import Context, Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np

from matrixgames.errors import InputError, TooLargeError

Rational: TypeAlias = int | Fraction
Given: TypeAlias = int | float | Fraction
Value: TypeAlias = float | Fraction

MAX_DIGITS = 1000
MAX_EXPONENT = 1000
WHOLE_FLOATS = 2.0**53
"""Floats hold every whole number of smaller magnitude."""

_BRIEF_DIGITS = 21
SIMPLE_DENOMINATOR = 100_000
_SIMPLE_DISTANCE = 1e-15
_DECIMAL = re.compile(r"([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:[eE]([+-]?\d+))?")


def to_rational(cell: object) -> Rational:
    """A float counts as its shortest decimal spelling. An error's text follows the cell's name."""
    if type(cell) is int or type(cell) is Fraction:
        return cell
    if isinstance(cell, str):
        return parse_rational(cell)
    if isinstance(cell, float | np.floating | Decimal):
        if not (cell.is_finite() if isinstance(cell, Decimal) else np.isfinite(cell)):
            raise InputError(f"is {cell}, not a finite number")
        if isinstance(cell, Decimal) and abs(cell.adjusted()) < 10 * MAX_EXPONENT:
            return ratio(*cell.as_integer_ratio())
        return parse_rational(repr(float(cell)) if isinstance(cell, float) else str(cell))
    if isinstance(cell, np.bool_):
        return int(cell)
    if isinstance(cell, numbers.Rational) and not isinstance(cell, np.timedelta64):
        return ratio(int(cell.numerator), int(cell.denominator))
    if isinstance(cell, complex | np.complexfloating):
        raise InputError(f"is the complex number {cell}; payoffs must be real")
    if cell is None or cell is np.ma.masked or type(cell).__name__ == "NAType":
        raise InputError("is missing")
    raise InputError(f"is {reprlib.repr(cell)}, not a number")


def plain_number(given: object) -> Given | None:
    """Like `to_rational`, but a float stays one. None for text and for what is no finite number."""
    if type(given) is int or type(given) is Fraction:
        return given
    if isinstance(given, float | np.floating):
        number = float(given if isinstance(given, float) else str(given))
        return number if math.isfinite(number) else None
    try:
        return None if isinstance(given, str) else to_rational(given)
    except InputError:
        return None


def as_decimal(number: object) -> Fraction:
    return Fraction(to_rational(number))


@lru_cache(maxsize=1024, typed=True)
def as_simple_fraction(number: Any) -> Fraction:
    """The float 1/6 is meant as a sixth, and 1 - 0.7 as three tenths."""
    spelled = as_decimal(number)
    if not isinstance(number, float | np.floating):
        return spelled
    simple = spelled.limit_denominator(SIMPLE_DENOMINATOR)
    return simple if simple and abs(simple - spelled) <= _SIMPLE_DISTANCE else spelled


def parse_rational(text: str) -> Rational:
    """A whole number, a decimal with or without an exponent, or one of those over another."""
    top, slash, bottom = text.replace("−", "-").partition("/")
    numerator = _parse_decimal(top, text)
    if not slash:
        return numerator
    denominator = _parse_decimal(bottom, text)
    if not denominator:
        raise InputError(f"is {reprlib.repr(text)}, a division by zero")
    return Fraction(numerator, denominator)


def _parse_decimal(part: str, text: str) -> Rational:
    match = _DECIMAL.fullmatch(part.strip())
    if not match:
        raise InputError(f"is {reprlib.repr(text)}, not a number")
    sign, whole, decimals, exponent = match.groups("")
    if len(whole) + len(decimals) > MAX_DIGITS:
        raise TooLargeError(f"has more than {MAX_DIGITS:,} digits")
    if len(exponent) > MAX_DIGITS or abs(int(exponent or 0)) > MAX_EXPONENT:
        raise TooLargeError(f"has an exponent beyond ±{MAX_EXPONENT:,}")
    digits, power = int(sign + whole + decimals), int(exponent or 0) - len(decimals)
    return ratio(digits * 10 ** max(power, 0), 10 ** max(-power, 0))


def ratio(numerator: int, denominator: int) -> Rational:
    whole, rest = divmod(numerator, denominator)
    return Fraction(numerator, denominator) if rest else whole


def spell(number: Rational) -> str:
    """Exact text: a decimal where one ends, otherwise a fraction."""
    numerator, denominator = number.as_integer_ratio()
    twos = (denominator & -denominator).bit_length() - 1
    fives = round(math.log(denominator >> twos, 5))
    if denominator == 1 or 5**fives << twos != denominator:
        return str(number)
    places = max(twos, fives)
    return str(Decimal(f"{numerator * 10**places // denominator}e-{places}")).lower()


def brief(number: Rational | float, *, decimal: bool = False) -> str:
    """For people: exact while that is short, otherwise ten digits after an "about" sign."""
    exact = Fraction(number)
    if max(abs(exact.numerator), exact.denominator) < 10**_BRIEF_DIGITS:
        text = spell(exact) if decimal else str(exact)
        if len(text) <= _BRIEF_DIGITS:
            return text
    rounded = Context(prec=10).divide(Decimal(exact.numerator), Decimal(exact.denominator))
    return f"{'' if rounded == exact else '≈'}{rounded.normalize(Context()):g}"


def named_rational(name: str, given: object) -> Rational:
    """`to_rational`, with an error that starts with `name`."""
    try:
        return to_rational(given)
    except InputError as error:
        raise type(error)(f"{name} {error}") from None


def to_float(number: Rational | float) -> float:
    try:
        rounded = float(number) + 0.0
    except OverflowError:
        rounded = math.inf
    if math.isinf(rounded):
        raise InputError("the answer is beyond the range of floats; ask for an exact one")
    return rounded


def float_above(number: Rational) -> float:
    """The least float that is not smaller."""
    if number > sys.float_info.max:
        return math.inf
    rounded = float(number)
    return rounded if rounded >= number else math.nextafter(rounded, math.inf)


def to_answer(number: Rational, exact: bool) -> Fraction | float:
    return Fraction(number) if exact else to_float(number)


def to_flint(number: Given) -> Any:
    from flint import fmpq

    return fmpq(*as_decimal(number).as_integer_ratio())


class _LowestTerms:
    """Lets `Fraction` take a numerator and a denominator without seeking their divisor again."""

    def __init__(self, number: Any) -> None:
        self.numerator, self.denominator = int(number.numerator), int(number.denominator)


numbers.Rational.register(_LowestTerms)


def to_fraction(number: Any) -> Fraction:
    return Fraction(_LowestTerms(number))  # type: ignore[call-overload, no-any-return]
