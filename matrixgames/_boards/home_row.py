"""One player's pegs in home-row Ludo, and what a throw does to them."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations
from typing import NamedTuple, TypeAlias

from matrixgames._boards.ludo_track import SIX

Row: TypeAlias = tuple[int, ...]
"""One player's occupied squares, in order: 0 is A, and the home squares count from 1."""

A = 0


class Throw(NamedTuple):
    row: Row
    again: bool
    chance: Fraction


def options(row: Row, pegs: int, face: int) -> list[Row]:
    """The rows that a face lets the player make, by moving the rearmost peg first."""
    waiting = len(row) < pegs
    if face == SIX:
        return [(A, *row)] if waiting and A not in row else []
    movable = [square for square in row if square + face <= pegs and square + face not in row]
    if waiting and A in movable:
        movable = [A]
    return [tuple(sorted({*row, square + face} - {square})) for square in movable]


@cache
def throws(row: Row, pegs: int) -> tuple[Throw, ...]:
    """What one throw can lead to. The few choices are exact ties, so the rearmost peg moves."""
    results: Counter[tuple[Row, bool]] = Counter()
    for face in range(1, SIX + 1):
        after, *_ = [*options(row, pegs, face), row]
        results[after, len(after) > len(row)] += 1
    return tuple(Throw(*result, Fraction(faces, SIX)) for result, faces in results.items())


def is_full(row: Row, pegs: int) -> bool:
    return len(row) == pegs and A not in row


def arrangements(pegs: int) -> list[Row]:
    """One player's unfinished rows, from the empty one."""
    rows = (row for size in range(pegs + 1) for row in combinations(range(pegs + 1), size))
    return [row for row in rows if not is_full(row, pegs)]
