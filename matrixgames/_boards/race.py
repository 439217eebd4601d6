"""What Ur and Ludo share: a turn is a roll, then one piece's move along a numbered path."""

import reprlib
from collections.abc import Iterable
from typing import Final, Literal, NamedTuple, TypeAlias

from matrixgames._runtime.checks import whole_number
from matrixgames.errors import InputError

ROLL: Final = "roll"
PASS: Final = "pass"


class Advance(NamedTuple):
    """A piece goes from one step of its path to another. Step 0 is waiting to enter."""

    source: int
    target: int

    def __str__(self) -> str:
        return f"{self.source}-{self.target}"


RaceMove: TypeAlias = Advance | Literal["roll", "pass"]


def moved(steps: tuple[int, ...], move: Advance) -> tuple[int, ...]:
    return tuple(sorted([*without(steps, move.source), move.target]))


def without(steps: tuple[int, ...], step: int) -> tuple[int, ...]:
    return tuple(other for other in steps if other != step)


def checked_steps(name: str, given: Iterable[int], last: int) -> tuple[int, ...]:
    """One player's occupied steps, in order."""
    if isinstance(given, str | bytes) or not isinstance(given, Iterable):
        raise InputError(f"{name} must be a list of steps, not {reprlib.repr(given)}")
    steps: list[int] = []
    for each in given:
        step = whole_number(f"a step of {name}", each, least=1, most=last)
        if step in steps:
            raise InputError(f"{name} has two pieces on step {step}")
        steps.append(step)
    return tuple(sorted(steps))
