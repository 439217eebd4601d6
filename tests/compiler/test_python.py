"""Machine code against the interpreter, on the ways in which people write rules."""

# ruff: noqa: B905, C416, RUF005 (people do write these)

import enum
import functools
import itertools
import math
from collections import Counter, defaultdict, namedtuple
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

import numpy as np
import pytest

from matrixgames._compiler.program import Program
from tests.compiler.running import run, spelled

LADDERS = {n: (n * 7) % 23 for n in range(-9, 40)}
SCORES = {(a, b): a * b for a in range(-9, 10) for b in range(-9, 10)}
GRID = np.arange(12).reshape(3, 4)
Pair = namedtuple("Pair", "left right", defaults=[5])
Colour = enum.Enum("Colour", "RED BLUE")


class Spot(NamedTuple):
    row: int
    column: int

    def moved(self, by):
        return self._replace(row=self.row + by)

    def __radd__(self, other):
        return self.row + len(other)

    @property
    def size(self):
        return abs(self.row) + abs(self.column)


@dataclass(frozen=True)
class Purse:
    coins: int
    debts: tuple = ()


class Base:
    SIDES = 6

    def score(self, a):
        return a * self.SIDES


class Helper(Base):
    def __init__(self, bonus):
        self.bonus, self.unused = bonus, open

    def score(self, a):
        return super().score(a) + self.bonus + self.twice(a)

    @staticmethod
    def twice(a):
        return 2 * a

    @functools.cached_property
    def squares(self):
        return [n * n for n in range(self.bonus)]


HELPER = Helper(4)


class Box:
    def __init__(self, item):
        self.item = item


@functools.cache
def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


def walk(a, b):
    yield a
    for n in range(b):
        if n % 2:
            continue
        yield from (n, -n)
    yield from walk(a - 1, 0) if a > 0 else ()


def arithmetic(a, b):
    whole = (a + b, a - b, a * b, a & b, a | b, a ^ b, -a, +a, ~a, a << abs(b), a >> abs(b))
    divided = (a // b, a % b, a / b, divmod(a, b)) if b else None
    return whole, divided, a**3, 2.0**b, (a > 0) & (b > 0), (a > 0) + (b > 0), not a, a >> 70


def comparisons(a, b):
    chained = (-3 < a <= b, a or b, a and b, a != b, a >= b > 0, a == b / 2, a < 0.5)
    nested = ((a, b) < (b, a), [a] <= [a, b], (a, (b,)) == (b, (a,)), (a,) == [a], (a, b) > (a,))
    return chained, nested, a in (1, 2), a not in {3, -4}, b in range(a), None is a, a == "x"


def numbers(a, b):
    rounded = (round(a / 2), int(a / 4), math.floor(a / 4), math.ceil(a / 4), float(a), bool(a))
    counted = (a.bit_count(), a.bit_length(), bin(a).count("1"), math.gcd(a, b))
    real = (math.sqrt(abs(a)), math.exp(a), abs(a / 3), sum([0.1] * abs(a) + [1 / 3, b]))
    return rounded, counted, real, math.comb(abs(a), abs(b)), math.factorial(abs(a)), -math.inf


def fractions(a, b):
    x, y = Fraction(a, 6), Fraction(3, b or 1)
    exact = (x + y, 1 - x, x * y, x / y, 2 / y, -x, abs(x), y**-2, a * x, sum([x, y, 1]))
    return exact, x + 0.25, x < y, x == a, a <= x, x > 0.5, float(x), int(x), bool(x), max(x, y)


def tuples(a, b):
    board = tuple(range(7))
    first, *middle, last = board
    changed = board[: a % 7] + (b,) + board[a % 7 + 1 :]
    sliced = (board[a:b], board[::-1], board[a : b : (b or 1)], range(9)[a:b:2][:0] == range(0))
    return changed, sliced, (*middle, last, first), board[a % 7 - 7], (a,) * b, changed.index(b)


def lists(a, b):
    items = [a, b, 3]
    items.append(4)
    items += [5, 6]
    items[a % 3] -= 1
    items.insert(a, 9)
    items.remove(9)
    taken, twin = items.pop(b % 4), items[:]
    del twin[0]
    twin[1:2] = (7, 8)
    twin.reverse()
    for item in items:
        if len(items) < 20:
            items.append(item + 1)
    return items, taken, twin, items.count(a), [[0] * 2 for _ in range(b)], twin + [1], len(twin)


def iterables(a, b):
    items = [a, b, -a, 2, -b]
    folded = (
        sum(items),
        min(items),
        max(items, key=abs),
        max(a, b),
        min(a, b, 0),
        max((), default=1),
    )
    tested = (any(n > 5 for n in items), all(items[n] for n in range(9) if n < 5))
    ordered = (
        sorted(items),
        sorted(items, key=lambda n: n % 3, reverse=True),
        list(reversed(items)),
    )
    paired = (list(enumerate(items, 1)), list(zip(items, range(b))), tuple(zip(*[(a, b), (1, 2)])))
    lazy = (any(items[n] == a for n in range(99)), next((n for n in items if n > 3), None))
    return folded, tested, ordered, paired, lazy, list(map(abs, items)), list(filter(None, items))


def combinatorics(a, b):
    items = (a, b, 1, 2)
    return (
        list(itertools.product(items, range(2))),
        list(itertools.product((a, b), repeat=2)),
        [list(itertools.combinations(items, r)) for r in range(6)],
        list(itertools.combinations_with_replacement(items, 2)),
        list(itertools.permutations(items, 2)),
        list(itertools.chain(items, itertools.pairwise(items))),
        functools.reduce(lambda x, y: x * 2 + y, items),
    )


def tables(a, b):
    counts, groups = Counter([a, b, a, 1]), defaultdict(list)
    squares = {n * n: n for n in range(a, 12)}
    for n in range(b):
        groups[n % 3].append(n)
    squares.pop(4, None)
    looked_up = (
        LADDERS[a],
        LADDERS.get(a * 9, -1),
        SCORES[a, b],
        {"x": a, "y": b}["y"],
        9 in squares,
    )
    return looked_up, counts.most_common(), counts[77], list(groups.items()), list(squares.values())


def sets(a, b):
    one, other = {a, b, 3}, set(range(b, 12))
    joined = [sorted(each) for each in (one | other, one & other, one - other)]
    found = joined, one <= other, len(one), sum(one), [n for n in {a % 8, b % 8, 2}], one == {3}
    alias = one
    one |= {20, 21}
    one -= {21, b}
    one ^= {a, 22}
    other &= one
    return found, sorted(alias), sorted(other)


LINES = frozenset({frozenset({1, 2}), frozenset({(0, "x"), None}), frozenset({90, -4, 3})})


def frozensets(a, b):
    one, other = frozenset((b, 3, a, 1)), frozenset(range(b, 4))
    mixed = frozenset([Spot(a, b), None, "x", Purse(a), one, (b, a), a / 2, Colour.RED, 1])
    made = (one | {7}, one & other, one - {a}, one ^ other, one.union([5], other), mixed)
    compared = (one == {1, 3}, {a} < one, one >= other, one.isdisjoint([b]), one.issubset(range(9)))
    found = ((a, b) in mixed, Fraction(a, 2) in mixed, frozenset({a, b}) in LINES, {one: 1}[one])
    looped = (any(n > 5 for n in one), sum(n * n for n in one), frozenset(-n for n in one))
    kinds = (isinstance(one, set), isinstance(one, frozenset), bool(other), len(mixed))
    return made, compared, found, looped, kinds, [line <= one for line in LINES], sorted(one)


def records(a, b):
    spot, purse = Spot(a, column=b).moved(2), replace(Purse(a), debts=(b,))
    row, _ = spot
    box = Box(a)
    box.item += 1
    kinds = (isinstance(spot, tuple), isinstance(a, (float, list)), Colour.RED is Colour.BLUE)
    compared = (spot == (a + 2, b), purse == Purse(b, (b,)), Spot(*spot) == spot)
    return spot, spot.size, row, Pair(a), purse, purse.coins, box.item, kinds, compared, Colour.RED


def functions(a, b):
    total = 0

    def add(n: int, times=b) -> None:
        nonlocal total
        total += n * times

    add(a)
    add(1, times=2)
    chosen = (max if a else min)(a, b)
    helped = (HELPER.score(a), HELPER.squares[b % 4], list(map(HELPER.score, (a, b))))
    return total, chosen, helped, fibonacci(abs(a)), list(walk(a, b))


def statements(a, b):
    steps = []
    while a < 5:
        a += 2
        if a == b:
            break
    else:
        steps.append("through")
    match (a, b):
        case (5, _):
            steps.append("five")
        case (_, 0 | 1):
            steps.append(None)
    assert a < 99, f"{a} is too large"
    return steps, (n := a + 1) * n, () if b else ("roll", "hold"), 1 if a else 1 / 6


def arrays(a, b):
    table = np.zeros((2, 3))
    table[a % 2, b % 3] = a
    table[0][1] += 0.5
    turned = np.array([a, b, 1, 2]).reshape(2, -1).T
    return table.tolist(), (-turned).tolist(), turned.shape, GRID[a % 3, b % 4], list(GRID[a % 3])


class Direction(enum.Enum):
    UP, DOWN = (0, 1), (0, -1)

    @property
    def rise(self):
        return self.value[1]

    @property
    def doubled(self):
        return tuple(2 * step for step in self.value)

    def times(self, n):
        return self.rise * n


@dataclass
class Card:
    rank: int

    def __gt__(self, other):
        return self.rank < other.rank


class Size(enum.IntEnum):
    SMALL, LARGE = (1, "S"), (2, "L")

    def __new__(cls, value, label):
        member = int.__new__(cls, value)
        member._value_, member.label = value, label
        return member


KING, PAWN, DECK, PRIMES = Base(), Base(), [Card(0), Card(1)], {13, 2, 97, 5}


def objects(a, b):
    chosen, items = list(Direction)[a % 2], [a, b]
    kept = (lambda *given: given)(*items)
    items[0] = 9
    enums = (chosen.value, chosen.rise, chosen.times(b), Direction((0, 1)), Size(1 + a % 2).value)
    alike = (KING is PAWN, [KING, PAWN][a % 2] == KING, Card(a) in DECK, Card(a) > Card(b))
    return enums, alike, kept, "XO"[a % 2], "XO-"[b % 3] in "XO", list(PRIMES), math.tanh(a)


Mark = enum.StrEnum("Mark", {"X": "X", "O": "O"})
Sign = enum.Enum("Sign", {"CROSS": "X"}, type=str)


def enums_of_text(a, b):
    one, other = (Mark.X, "X", Sign.CROSS, Mark.O)[a % 4], (Mark.X, Sign.CROSS, Mark.O)[b % 3]
    compared = (
        one == other,
        one is other,
        one is Mark.X,
        one == "X",
        one in "XY",
        one in Mark if a % 4 == 0 else 0,
    )
    kept = ({one: 1}.get(other), len(frozenset([one, other])), (one, 1) == (other, 1))
    return one, compared, kept, other.name, other.value, Mark(one), isinstance(one, str)


class Rank:
    def __init__(self, number):
        self.number = number

    def __eq__(self, other):
        return other == (self.number or "ace")

    @classmethod
    def doubled(cls, number):
        return 2 * number


def lookalikes(a, b):
    table = {n: n for n in range(3)}
    seen, items = [], table.items()
    for key, entry in items:
        table[2] += a
        seen.append((key, entry))
    table[5] = b
    chosen = list(Direction)[a % 2]
    bound = (chosen.doubled, list(map(chosen.times, [b])), list(map(Rank(a).doubled, [b])))
    equal = ((a,) + Spot(a, b), b == Rank(a), Rank(a) == "ace", {a} in frozenset([frozenset([b])]))
    shared = ([*({1, 2, 3} & {True})], [*({True} & {1, 2})], isinstance(table, defaultdict))
    return seen, list(reversed(items)), bound, equal, shared, Counter([1, 2]).most_common(a)


AGREEING = [
    *(arithmetic, comparisons, numbers, fractions, tuples, lists, iterables, combinatorics),
    *(tables, sets, frozensets, records, functions, statements, objects, lookalikes),
]


def texts(a, b):
    board = "XO..x.OO" + "." * b
    moved = board[: a % 8] + "XO"[b % 2] + board[a % 8 + 1 :]
    cut = (moved[a:b], moved[::-1], moved[a % 8 - 8], [*moved[:3]], "".join(sorted(moved)))
    compared = (
        moved == board,
        moved < board,
        "O." in moved,
        moved[0] in "XO",
        {"X": 1}.get(moved[0]),
    )
    cases = (
        moved.upper(),
        moved.lower(),
        moved.swapcase(),
        moved[:b].isupper(),
        moved[a:].islower(),
    )
    named = (
        f"{chr(97 + b % 8)}{a * 37}",
        ord(moved[0]),
        int(str(a)),
        moved[:b].isalpha(),
        str(b).isdigit(),
    )
    pieces = (moved.split("."), f" a\n{b} ".split(), moved.replace("..", "-", b), moved.strip("X."))
    kinds = (isinstance(moved, str), isinstance(Colour.RED, str), frozenset(moved), bool(moved[:b]))
    return cut, compared, cases, named, pieces, kinds, "é €"[b % 3], " a ".strip()


def searches(a, b):
    return [
        (text.find(part, a, b), text.rfind(part, a), text.count(part, a, b), text.count(part))
        + (text.startswith(part, a), text.endswith((part, "z"), a, b))
        for text in ("", "aaab.ab")
        for part in ("", "a", "aa", "ab")
    ]


@pytest.mark.parametrize(
    ("functions", "spells_text"),
    [
        ([*AGREEING, enums_of_text], False),
        ([texts, searches, arrays], True),
        pytest.param(AGREEING, True, marks=pytest.mark.slow),
    ],
)
def test_machine_code_agrees_with_python(functions, spells_text):
    program = Program(functions, spells_text=spells_text)
    for number, function in enumerate(functions):
        for a, b in itertools.product((-9, -4, -1, 0, 1, 2, 3, 7), (-8, -3, 0, 1, 2, 5, 9)):
            assert spelled(run(program, number, a, b)) == spelled(function(a, b)), (function, a, b)


def test_other_numbers_need_no_compiling_and_a_change_is_seen():
    helpers = Helper(1), Helper(2)
    one, other = (
        Program([functools.partial(lambda h: lambda a, b: h.score(a), h)()]) for h in helpers
    )
    assert one.addresses == other.addresses
    assert (run(one, 0, 1, 0), run(other, 0, 1, 0)) == (9, 10)
    helpers[0].bonus = 7
    assert not one.is_current() and other.is_current()
