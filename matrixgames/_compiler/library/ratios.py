"""Fractions."""

from fractions import Fraction
from typing import Any

from matrixgames._compiler import primitives as machine
from matrixgames._compiler.library.numbers import gcd, is_real, whole, whole_power
from matrixgames._compiler.library.registry import stands_for, takes_names
from matrixgames._compiler.primitives import kind_of
from matrixgames._compiler.values import FLOAT


@stands_for(Fraction)
class Ratio:
    """In lowest terms, with a positive denominator."""

    __slots__ = ("numerator", "denominator")  # noqa: RUF023 (kernels rely on the order)

    def __init__(self, numerator: int, denominator: int) -> None:
        if denominator == 0:
            raise ZeroDivisionError("this divides by zero")
        divisor = gcd(numerator, denominator) * (1 if denominator > 0 else -1)
        self.numerator: int = numerator // divisor
        self.denominator: int = denominator // divisor

    def __add__(self, other: Any) -> Any:
        if kind_of(other) == FLOAT:
            return float(self) + other
        shared = gcd(self.denominator, other.denominator)
        own, others = self.denominator // shared, other.denominator // shared
        return Ratio(self.numerator * others + other.numerator * own, own * other.denominator)

    def __mul__(self, other: Any) -> Any:
        if kind_of(other) == FLOAT:
            return float(self) * other
        return Ratio(self.numerator * other.numerator, self.denominator * other.denominator)

    __radd__, __rmul__ = __add__, __mul__

    def __sub__(self, other: Any) -> Any:
        return self + -other

    def __rsub__(self, other: Any) -> Any:
        return other - float(self) if kind_of(other) == FLOAT else -self + other

    def __truediv__(self, other: Any) -> Any:
        return float(self) / other if kind_of(other) == FLOAT else fraction(self, other)

    def __rtruediv__(self, other: Any) -> Any:
        return other / float(self) if kind_of(other) == FLOAT else fraction(other, self)

    def __pow__(self, exponent: Any) -> Any:
        size = abs(whole(exponent))
        top, bottom = whole_power(self.numerator, size), whole_power(self.denominator, size)
        return Ratio(top, bottom) if exponent >= 0 else Ratio(bottom, top)

    def __neg__(self) -> Any:
        return Ratio(-self.numerator, self.denominator)

    def __abs__(self) -> Any:
        return Ratio(abs(self.numerator), self.denominator)

    def compared(self, other: Any) -> Any:
        """A number with the sign of `self - other`."""
        if kind_of(other) != FLOAT:
            return self.numerator * other.denominator - other.numerator * self.denominator
        difference = machine.float_difference(float(self), other)
        if machine.float_equal(difference, 0) and self.denominator & (self.denominator - 1):
            raise ValueError("a fraction is compared with the float nearest to it; use fractions")
        return difference

    def __eq__(self, other: Any) -> Any:
        return (is_real(other) or isinstance(other, Fraction)) and self.compared(other) == 0

    def __lt__(self, other: Any) -> Any:
        return self.compared(other) < 0

    def __le__(self, other: Any) -> Any:
        return self.compared(other) <= 0

    def __bool__(self) -> bool:
        return self.numerator != 0

    def __float__(self) -> float:
        return self.numerator / self.denominator

    def __floor__(self) -> int:
        return self.numerator // self.denominator

    def __int__(self) -> int:
        return abs(self.numerator) // self.denominator * (1 if self.numerator > 0 else -1)

    __hash__ = __int__


@stands_for(Fraction)
@takes_names
def fraction(numerator: Any = 0, denominator: Any = 1) -> Ratio:
    top = numerator.numerator * denominator.denominator
    return Ratio(top, numerator.denominator * denominator.numerator)
