"""What would not give Python's result, or where Python raises, is a fault."""

# ruff: noqa: C408, C416 (people do write these)

import enum
import itertools
import math
import random

import numpy as np
import pytest

from matrixgames._compiler.emitter import NEEDS_SPELLING
from matrixgames._compiler.program import Program
from tests.compiler.running import run
from tests.compiler.test_python import GRID, HELPER, LADDERS, Colour, Mark, Size, Spot, fibonacci

NARROW = (np.int32(3), np.int32(4))


def forever(a, b):
    while True:
        pass


def writes_attribute(a, b):
    HELPER.bonus = a


def catches(a, b):
    try:
        return 1 // a
    except ZeroDivisionError:
        return 0


class Contrary:
    def __ne__(self, other):
        return False


class Side(enum.IntEnum):
    FIRST = 0

    def __neg__(self):
        return 1


class Step(tuple, enum.Enum):
    UP = (0, 1)


class Backward(Spot):
    def __lt__(self, other):
        return self.row > other.row


class Clamped:
    def __init__(self, size):
        self.size = size

    size = property(lambda self: self.kept, lambda self, size: setattr(self, "kept", min(size, 2)))


def reads_what_is_unset(a, b):
    if b:
        best = a
    return best is None


def shrinks_in_a_loop(a, b):
    table = {a: 0, b: 0}
    for key in table:
        table[key + 9] = table.pop(key)


def returns_from_a_generator(a, b):
    yield a
    return b


Piece, Rights = enum.IntEnum("Piece", "X O"), enum.IntFlag("Rights", "CASTLE PASS")
FAULTY = [
    (lambda a, b: Contrary() != a, "`__ne__` cannot be compiled"),
    (lambda a, b: [n for n in frozenset({a, b})], "no fixed order"),
    (lambda a, b: max((n for n in frozenset({a, b})), key=bool), "no fixed order"),
    (lambda a, b: Size(1) is Piece(1), "write =="),
    (lambda a, b: (GRID[0, 1] > b) is True, "write =="),
    (lambda a, b: (GRID[0, 1] > b) + (GRID[0, 2] > b), "put int"),
    (lambda a, b: isinstance(GRID[0, 1], int), "differs for NumPy"),
    (lambda a, b: ~Rights.CASTLE & a, "differs for flags"),
    (lambda a, b: sorted({frozenset([a]), frozenset([b])}), "order among them"),
    (lambda a, b: min((frozenset([n]), 1) for n in {a, b}), "order among them"),
    (lambda a, b: a == NARROW[b], "no machine form"),
    (lambda a, b: NARROW[b] is NARROW[1], "write =="),
    (lambda a, b: a * 2**62, "outgrows 64 bits"),
    (lambda a, b: a << 62, "outgrows 64 bits"),
    (lambda a, b: a**50, "outgrows 64 bits"),
    (lambda a, b: -(2**63) + b - a, "outgrows 64 bits"),
    (lambda a, b: a & 2**64, "does not fit in 64 bits"),
    (lambda a, b: (2**53 + a) / 3, r"beyond 2\*\*53"),
    (lambda a, b: (1, 2, 3)[a], "index is out of range"),
    (lambda a, b: [1, 2][-a], "index is out of range"),
    (lambda a, b: GRID[a, b], "index is out of range"),
    (lambda a, b: a % b, "divides by zero"),
    (lambda a, b: a / b, "divides by zero"),
    (lambda a, b: LADDERS[a * 99], "key is missing"),
    (lambda a, b: LADDERS.pop(a), "changes the game or a constant"),
    (lambda a, b: HELPER.squares.append(a), "changes the game or a constant"),
    (writes_attribute, "changes the game or a constant"),
    (lambda a, b: list({a, 90}), "no fixed order"),
    (lambda a, b: f"{a}", NEEDS_SPELLING),
    (lambda a, b: "ab"[b] + "c", NEEDS_SPELLING),
    (lambda a, b: f"{a:3}", "without formats"),
    (lambda a, b: LADDERS.keys() == {a}, "make a set of them"),
    (lambda a, b: ~(GRID[0, 1] > a), "write `not`"),
    (lambda a, b: fibonacci(90), "too many calls"),
    (lambda a, b: random.randint(a, b), "list each outcome"),
    (lambda a, b: np.linalg.det(GRID), "use lists and loops"),
    (lambda a, b: fibonacci(10**6), "too deep"),
    (lambda a, b: [0] * 10**8, "too much memory"),
    (lambda a, b: GRID[0, b] == (b,), "item by item"),
    (lambda a, b: [b] == GRID[0, b], "item by item"),
    (lambda a, b: b == GRID, "one at a time"),
    (lambda a, b: GRID[a > b], "as a mask"),
    (lambda a, b: GRID.strides, "`.strides` cannot"),
    (lambda a, b: {a} & [a], "a set goes with a set"),
    (lambda a, b: frozenset([a]) <= (a,), "a set goes with a set"),
    (lambda a, b: list({32, *range(8)} - {32}), "no fixed order"),
    (lambda a, b: any((last := n) for n in {a, 90}) and last, "no fixed order"),
    (lambda a, b: sorted([{a}, {b}]), "order among them"),
    (lambda a, b: {(a, [b])}, "not hashable"),
    (lambda a, b: [a] in {1, 2}, "not hashable"),
    (lambda a, b: {a}.members, "`.members` cannot"),
    (lambda a, b: (Mark.X, "X")[1 + b].value, NEEDS_SPELLING),
    (lambda a, b: "XO"[b] is "XO"[b], "write =="),
    (lambda a, b: b is False, "write =="),
    (lambda a, b: a in "XO", "text is needed"),
    (lambda a, b: 1 + b in Colour, "differs between Pythons"),
    (lambda a, b: -Side.FIRST, "operators of its own"),
    (lambda a, b: (b, 1) == Step.UP, "operators of its own"),
    (lambda a, b: Backward(a, b) > Backward(b, a), r"operation \(gt\)"),
    (lambda a, b: Clamped(a).size, "`size`"),
    (lambda a, b: math.nan in [a, math.nan], "NaN"),
    (lambda a, b: reversed(enumerate([a])), "reversed"),
    (lambda a, b: dict(items=[(a, b)]), "without these names"),
    (lambda a, b: itertools.combinations([a], -a), "negative"),
    (lambda a, b: list(returns_from_a_generator(a, b)), "returns no value"),
    (reads_what_is_unset, "not set"),
    (shrinks_in_a_loop, "changes size"),
    (catches, "`try` and `with` cannot be compiled"),
    (lambda a, b: [n for n in range(2**30) if n < 0], "does not end"),
    (forever, "does not end"),
]


@pytest.fixture(scope="module")
def faulty():
    functions = [function for function, _ in FAULTY]
    return Program(functions), functions


@pytest.mark.parametrize(("function", "reason"), FAULTY)
def test_a_fault_names_its_line_and_its_reason(faulty, function, reason):
    program, functions = faulty
    with pytest.raises(RuntimeError, match=rf"line \d+ of test_\w+.py.*{reason}"):
        run(program, functions.index(function), 3, 0)
