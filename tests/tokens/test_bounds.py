import math
import random
from fractions import Fraction

from matrixgames._tokens.bounds import simplest_between, simplest_score


def plain_simplest(low, high):
    denominator = 1
    while not (inside := range(math.ceil(low * denominator), math.floor(high * denominator) + 1)):
        denominator += 1
    return Fraction(min(inside, key=abs), denominator)


def test_the_simplest_fraction_is_the_first_found_by_denominator():
    rng = random.Random(0)
    for _ in range(2000):
        low = Fraction(rng.randint(-300, 300), rng.randint(1, 100))
        high = low + Fraction(rng.randint(0, 3), rng.randint(1, 500))
        assert simplest_between(low, high) == plain_simplest(low, high)


def test_the_simplest_score_lies_between_two_floats():
    assert simplest_score(0.33, 0.34) == 1 / 3
    assert simplest_score(math.pi, math.pi) == math.pi
    assert math.pi <= simplest_score(math.pi, math.nextafter(math.pi, 4)) < 3.1415926536
