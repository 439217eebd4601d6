"""Adding up results, pair by pair."""

import math
import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from matrixgames._cells.chart import name_key
from matrixgames._runtime.arrays import Floats
from matrixgames._runtime.labels import listing
from matrixgames.errors import InputError, TooLargeError

MAX_NAMES = 1000
MOST_EXTRAS = 100
"""The rows or columns that a chart may have beside those of its names."""
KINDS = ("rates", "percents", "tenths", "winnings", "wins", "scores")

_LARGEST = 1e100
_ROUNDED_RATES = 0.012
_PUNCTUATION = re.compile(r"[-.,'’_ ]")


@dataclass(frozen=True)
class Reading:
    """What the user has said of the results."""

    kind: str | None = None
    columns: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    by: str | None = None
    decimal: str | None = None


class Pooled(NamedTuple):
    """Each field is a matrix over the names, with both orders of a pair added up."""

    advantages: Floats
    """The row's mean result less an even one; NaN where the two never met."""
    weights: Floats
    draws: Floats
    squares: Floats
    """The sum of the squared advantages, line by line."""


def some(names: list[str]) -> str:
    return listing(names[:8], len(names))


def check_name_count(count: int, spare: int = 0) -> None:
    """`spare` allows for what is counted and may be no name, such as a chart's tallies."""
    if count > MAX_NAMES + spare:
        raise TooLargeError(f"there are more than {MAX_NAMES:,} names")


class Tally:
    def __init__(self) -> None:
        self.names: list[str] = []
        self.notes: list[str] = []
        self.even = 0.5
        self.is_counted = True
        """Do the weights count games?"""
        self._places: dict[str, int] = {}
        self._keys: dict[str, int] = {}
        self._bare: dict[str, str] = {}
        self._sums: dict[tuple[int, int], list[float]] = defaultdict(lambda: [0.0] * 4)
        self._mirror_games = 0.0

    def place(self, name: str) -> int:
        """Spellings that differ only in case or spacing are one name."""
        if name not in self._places:
            place = self._places[name] = self._keys.setdefault(name_key(name), len(self.names))
            if place < len(self.names):
                self.notes.append(f"{name!r} is taken for {self.names[place]!r}.")
            else:
                check_name_count(place + 1)
                self.names.append(unicodedata.normalize("NFC", " ".join(name.split())))
                alike = self._bare.setdefault(_PUNCTUATION.sub("", name_key(name)), name)
                if alike != name:
                    self.notes.append(f"{name!r} and {alike!r} are counted as two names.")
        return self._places[name]

    def add_record(self, first: str, second: str, won: float, lost: float, drawn: float) -> None:
        if min(won, lost, drawn) < 0:
            raise InputError(f"the counts for {first!r} against {second!r} do not add up")
        self._add(first, second, (won - lost) / 2, won + lost + drawn, drawn, 0)

    def add_result(self, first: str, second: str, result: float, weight: float) -> None:
        advantage = result - self.even
        if not abs(advantage) < _LARGEST or weight < 0:
            raise InputError(f"the result of {first!r} against {second!r} is out of range")
        self._add(first, second, weight * advantage, weight, 0, weight * advantage**2)

    def _add(
        self, first: str, second: str, advantage: float, weight: float, draws: float, square: float
    ) -> None:
        if not weight < _LARGEST:
            raise InputError(f"the count for {first!r} against {second!r} is out of range")
        pair = self.place(first), self.place(second)
        if pair[0] == pair[1]:
            self._mirror_games += weight
            return
        sums = self._sums[pair]
        sums[:] = sums[0] + advantage, sums[1] + weight, sums[2] + draws, sums[3] + square

    def pooled(self, *, is_chart: bool) -> Pooled:
        size = len(self.names)
        sums = np.zeros((size, size, 4))
        if self._sums:
            sums[tuple(np.array(list(self._sums)).T)] = list(self._sums.values())
        advantages, weights, draws, squares = np.moveaxis(sums, 2, 0)
        if not weights.any():
            raise InputError("it holds no result between two different names")
        if self._mirror_games and self.is_counted and not is_chart:
            self.notes.append(f"Left out games of a name against itself: {self._mirror_games:,g}.")
        rounding = _ROUNDED_RATES * weights * bool(self.even and squares.any())
        if self.is_counted and _is_given_twice(advantages, weights, rounding, is_chart):
            self.notes.append("Both orders of a pair list the same games, which count once.")
            sums[(weights > 0) & (weights.T > 0)] /= 2
        both = weights + weights.T
        means = np.divide(
            advantages - advantages.T, both, np.full_like(both, math.nan), where=both > 0
        )
        np.fill_diagonal(means, 0)
        return Pooled(means, both, draws + draws.T, squares + squares.T)


def _is_given_twice(advantages: Floats, weights: Floats, rounding: Floats, is_chart: bool) -> bool:
    """Are the two orders mirror images: mostly so in a chart, and without exception in a log?"""
    both = (weights > 0) & (weights.T > 0)
    mirrored = both & (weights == weights.T)
    mirrored &= np.abs(advantages + advantages.T) <= rounding + 1e-12 * np.abs(advantages)
    if is_chart:
        return bool(2 * mirrored.sum() > both.sum())
    return bool(mirrored.sum() == (weights > 0).sum() > 2)
