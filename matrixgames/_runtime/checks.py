"""Checks of the options that many calls share."""

import math
import numbers
import reprlib

from matrixgames.errors import InputError, TooLargeError


def whole_number(name: str, given: object, *, least: int = 0, most: int | None = None) -> int:
    if isinstance(given, bool) or not isinstance(given, numbers.Integral):
        raise InputError(f"{name} must be a whole number, not {reprlib.repr(given)}")
    number = int(given)
    shown = number if abs(number) < 10**30 else "a number of over 30 digits"
    if number < least:
        raise InputError(f"{name} must be at least {least:,}, not {shown}")
    if most is not None and number > most:
        raise TooLargeError(f"{name} can be at most {most:,}, not {shown}")
    return number


def positive_number(name: str, given: object) -> float:
    if isinstance(given, bool) or not isinstance(given, numbers.Real):
        raise InputError(f"{name} must be a number, not {reprlib.repr(given)}")
    if not 0 < float(given) < math.inf:
        raise InputError(f"{name} must be positive and finite, not {given}")
    return float(given)


def true_or_false(name: str, given: object) -> bool:
    if given not in (True, False):
        raise InputError(f"{name} must be True or False, not {reprlib.repr(given)}")
    return bool(given)
