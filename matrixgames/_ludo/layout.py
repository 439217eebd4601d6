"""Two-player Ludo's table, in stages by the two home rows.

One player's pegs make an *arrangement*. Arrangements go by their *home* (the home squares that
they fill), then by the distance that their pegs have covered. Each two homes have a matrix, with a
row for each arrangement of the waiting player and a column for each of the player to roll. About
one entry in six has two pegs on a square, and is unused.
"""

import reprlib
from collections.abc import Sequence
from functools import cached_property
from itertools import combinations
from math import comb
from typing import Any

import numpy as np

from matrixgames._boards.ludo_track import LAST, SIX, TRACK, facing
from matrixgames._tables.layout import Stage
from matrixgames.errors import InputError
from matrixgames.games import Ludo, LudoState

Steps = tuple[int, ...]
_HOME_SQUARES = range(TRACK + 1, LAST + 1)
_ROLLS = (None, *range(1, SIX + 1))


class LudoLayout:
    nanoseconds = 1000.0
    plan_bytes = 0

    def __init__(self, game: Ludo) -> None:
        self.game, pegs = game, game.pegs
        self.identity: dict[str, Any] = {
            "name": "ludo",
            "pegs": pegs,
            "start_on_track": game.start_on_track,
        }
        self.file_stem = f"ludo-{pegs}" + ("" if game.start_on_track else "-outside")
        homes = [home for n in range(pegs + 1) for home in combinations(_HOME_SQUARES, n)]
        # Full homes come first, and every move leads to an earlier home.
        self.homes = sorted(homes, key=lambda home: (-len(home), -sum(home), home))
        self.sizes = [_ways(TRACK, pegs - len(home)) for home in self.homes]
        self._full = comb(len(_HOME_SQUARES), pegs)
        self.starts = np.zeros((len(homes), len(homes)), np.int64)  # by waiting home, then rolling
        end = self._place(0, [(w, r) for w, r in np.ndindex(self.starts.shape) if w < self._full])
        self._lost = end
        end = self._place(
            end, [(w, r) for w, r in np.ndindex(self.starts.shape) if r < self._full <= w]
        )
        progress = [sum(step - TRACK for step in home) for home in self.homes]
        deepest = 2 * max(progress[self._full :]) + 1
        stages = []
        self.stage_positions = []
        for first in range(self._full, len(homes)):
            for second in range(self._full, first + 1):
                matrices = sorted({(first, second), (second, first)})
                start, end = end, self._place(end, matrices)
                name = "home " + "/".join(_home_name(self.homes[h]) for h in (first, second))
                depth = deepest - progress[first] - progress[second]
                stages.append(Stage(name, start, end - start, depth, (first, second)))
                self.stage_positions.append(len(matrices) * self._positions(first, second))
        self.stages: Sequence[Stage] = stages
        self.positions = sum(self.stage_positions)

    def _place(self, start: int, matrices: Sequence[tuple[int, ...]]) -> int:
        for waiting, rolling in matrices:
            self.starts[waiting, rolling] = start
            start += self.sizes[waiting] * self.sizes[rolling]
        return start

    def _positions(self, first: int, second: int) -> int:
        own, other = (self.game.pegs - len(self.homes[home]) for home in (first, second))
        return sum(comb(TRACK, n) * _ways(TRACK - n, other) for n in range(own + 1))

    @cached_property
    def arrangements(self) -> list[list[Steps]]:
        """By home."""
        most = self.game.pegs
        tracks = [steps for n in range(most + 1) for steps in combinations(range(1, TRACK + 1), n)]
        tracks.sort(key=lambda steps: (sum(steps), steps))
        return [[t + home for t in tracks if len(t) + len(home) <= most] for home in self.homes]

    @cached_property
    def places(self) -> dict[Steps, tuple[int, int]]:
        """Each arrangement's home, and its rank among those with that home."""
        return {
            steps: (home, rank)
            for home, arrangements in enumerate(self.arrangements)
            for rank, steps in enumerate(arrangements)
        }

    def number(self, state: Any) -> int:
        try:
            if isinstance(state, LudoState) and state.turn in (0, 1) and state.roll in _ROLLS:
                own, other = state.steps[:: -1 if state.turn else 1]
                (rolling, column), (waiting, row) = self.places[own], self.places[other]
                apart = not any(opposite(step) in other for step in own)
                if apart and max(rolling, waiting) >= self._full:
                    return self.starts.item(waiting, rolling) + row * self.sizes[rolling] + column
        except (KeyError, TypeError, ValueError):
            pass
        raise InputError(f"{reprlib.repr(state)} is not a state of {self.game}")

    def finished(self) -> list[tuple[int, float]]:
        return [(self._lost, -0.5), (self.stages[0].start, 0.5)]


def opposite(step: int) -> int:
    return facing(2, 0, step, 1)


def _ways(squares: int, most_pegs: int) -> int:
    return sum(comb(squares, n) for n in range(most_pegs + 1))


def _home_name(home: Steps) -> str:
    return "".join("x" if step in home else "." for step in _HOME_SQUARES)
