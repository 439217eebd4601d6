"""Whole numbers and floats. `operators` has the arithmetic of two whole numbers."""

import math
from fractions import Fraction
from typing import Any

import numpy as np

from matrixgames._compiler import primitives as machine
from matrixgames._compiler.library.registry import stands_for
from matrixgames._compiler.primitives import kind_of, payload
from matrixgames._compiler.values import BOOL, FLOAT, LIST, RANGE, TUPLE


def is_real(value: Any) -> Any:
    return kind_of(value) <= FLOAT


def is_sequence(value: Any) -> Any:
    return kind_of(value) in (TUPLE, LIST, RANGE)


def unequal(number: Any, items: Any) -> bool:
    """For `==` between values of two kinds."""
    if machine.has_numpy() and is_real(number) and is_sequence(items):
        raise TypeError(
            "NumPy compares a number with a tuple item by item; first test isinstance(..., tuple)"
        )
    return False


def _is_nan(number: Any) -> Any:
    return not machine.float_equal(number, number)


def whole(value: Any) -> Any:
    if kind_of(value) > BOOL:
        raise TypeError("a whole number is needed here")
    return payload(value)


@stands_for(int, bool, float)
class Real:
    def __add__(self, other: Any) -> Any:
        return machine.float_sum(self, other) if is_real(other) else other.__radd__(self)

    def __sub__(self, other: Any) -> Any:
        return machine.float_difference(self, other) if is_real(other) else other.__rsub__(self)

    def __mul__(self, other: Any) -> Any:
        return machine.float_product(self, other) if is_real(other) else other.__rmul__(self)

    def __truediv__(self, other: Any) -> Any:
        if not is_real(other):
            return other.__rtruediv__(self)
        if machine.float_equal(other, 0):
            raise ZeroDivisionError("this divides by zero")
        return machine.float_quotient(self, other)

    def __pow__(self, exponent: Any) -> Any:
        if kind_of(self) <= BOOL and kind_of(exponent) <= BOOL and payload(exponent) >= 0:
            return whole_power(payload(self), payload(exponent))
        if not is_real(exponent):
            raise TypeError("an exponent is a whole number or a float")
        return _finite(machine.float_power(self, exponent))

    def __neg__(self) -> Any:
        return machine.float_product(self, -1)

    def __pos__(self) -> Any:
        return self

    def __abs__(self) -> Any:
        if kind_of(self) == FLOAT:
            return machine.float_size(self)
        return -payload(self) if payload(self) < 0 else payload(self)

    def __eq__(self, other: Any) -> Any:
        if is_real(other):
            if _is_nan(self) and _is_nan(other):  # in a list, it would equal itself alone
                raise ValueError("NaN is compared with NaN; mark what is missing with None")
            return machine.float_equal(self, other)
        return other == self if isinstance(other, Fraction) else unequal(self, other)

    def __lt__(self, other: Any) -> Any:
        return machine.float_less(self, other) if is_real(other) else other.compared(self) > 0

    def __le__(self, other: Any) -> Any:
        if is_real(other):
            return machine.float_less(self, other) or machine.float_equal(self, other)
        return other.compared(self) >= 0

    def __bool__(self) -> Any:
        return not machine.float_equal(self, 0)

    def __hash__(self) -> Any:
        return payload(self) if kind_of(self) <= BOOL else machine.truncated(self)

    def __int__(self) -> Any:
        return payload(self) if kind_of(self) <= BOOL else machine.truncated(self)

    def __float__(self) -> Any:
        return machine.to_float(self)

    def __floor__(self) -> Any:
        return int(machine.float_floor(self) if kind_of(self) == FLOAT else self)

    def __round__(self) -> Any:
        return int(machine.float_nearest(self) if kind_of(self) == FLOAT else self)

    @property
    def numerator(self) -> Any:
        return whole(self)

    @property
    def value(self) -> Any:
        if not machine.has_int_enums():
            raise AttributeError("a number has no `.value`")
        return self

    @property
    def denominator(self) -> Any:
        whole(self)
        return 1

    def bit_count(self) -> Any:
        return machine.count_ones(abs(whole(self)))

    def bit_length(self) -> Any:
        return 64 - machine.leading_zeros(abs(whole(self)))


def whole_power(base: int, exponent: int) -> int:
    power = 1
    while exponent:
        if exponent & 1:
            power *= base
        exponent >>= 1
        if exponent:
            base *= base
    return power


def _finite(number: Any) -> Any:
    if not machine.float_less(machine.float_size(number), math.inf):
        raise ValueError("the result is not a finite real number")
    return number


@stands_for(math.gcd)
def gcd(one: Any, other: Any) -> Any:
    one, other = whole(one), whole(other)
    while other:
        one, other = other, one % other
    return abs(one)


@stands_for(int, np.int64)
def _int(number: Any = 0) -> Any:
    return number.__int__()


@stands_for(math.trunc)
def _truncated(number: Any) -> Any:
    return math.floor(number) if number >= 0 else math.ceil(number)


@stands_for(float, np.float64)
def _float(number: Any = 0) -> Any:
    if number == "inf" or number == "-inf":
        return math.inf if number == "inf" else -math.inf
    return number.__float__()


@stands_for(bool)
def _bool(value: Any = False) -> bool:
    return not not value  # noqa: SIM208


@stands_for(abs)
def _abs(number: Any) -> Any:
    return number.__abs__()


@stands_for(round)
def _round(number: Any) -> Any:
    return number.__round__()


@stands_for(math.floor)
def _floor(number: Any) -> Any:
    return number.__floor__()


@stands_for(math.ceil)
def _ceiling(number: Any) -> Any:
    return -math.floor(-number)


@stands_for(divmod)
def _divmod(number: Any, divisor: Any) -> Any:
    return number // divisor, number % divisor


@stands_for(pow)
def _power(base: Any, exponent: Any) -> Any:
    return base**exponent


@stands_for(math.sqrt)
def _root(number: Any) -> Any:
    return _finite(machine.float_root(number * 1.0))


@stands_for(math.exp)
def _exp(number: Any) -> Any:
    return _finite(machine.float_exp(number * 1.0))


@stands_for(math.tanh)
def _tanh(number: Any) -> Any:
    return machine.float_tanh(number * 1.0)


@stands_for(math.log)
def _log(number: Any) -> Any:
    return _finite(machine.float_log(number * 1.0))


@stands_for(math.factorial)
def _factorial(number: Any) -> Any:
    if whole(number) < 0:
        raise ValueError("the number is negative")
    return math.prod(range(2, number + 1))


@stands_for(math.comb)
def _binomial(count: Any, chosen: Any) -> Any:
    if whole(count) < 0 or whole(chosen) < 0:
        raise ValueError("a number is negative")
    ways = 0 if chosen > count else 1
    for step in range(min(chosen, count - chosen)):
        ways = ways * (count - step) // (step + 1)
    return ways


class Digits:
    """Serves `bin(mask).count("1")` alone."""

    __slots__ = ("_number",)

    def __init__(self, number: int) -> None:
        self._number = number

    def count(self, digit: str) -> int:
        if digit != "1":
            raise ValueError("of bin(), only count('1') can be compiled")
        return self._number.bit_count()

    def __eq__(self, other: Any) -> Any:
        raise TypeError("of bin(), only count('1') can be compiled")


@stands_for(bin)
def _bin(number: int) -> Digits:
    return Digits(whole(number))
