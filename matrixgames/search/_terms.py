"""The terms of a null-window test, which the Python search and the kernel share."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

from matrixgames.game import Number

MOST_PLIES = 250_000
MOST_PLIES_WITH_CHANCE = 2000
TO_THE_END = UNPROVEN = 2**20 - 1
"""As a depth, no horizon; as a height, a score that rests on the horizon."""

# What an unfinished game at the horizon counts as, for the first player.
LOST, WON, ESTIMATED = range(3)


class Question(NamedTuple):
    """Is the first player's value at least `threshold`, or with `strictly` above it?"""

    threshold: Number
    strictly: bool
    depth: int = TO_THE_END
    horizon: int = ESTIMATED

    def after(self, gain: Number) -> "Question":
        """The same, of the state that a move leads to."""
        depth = self.depth - (self.depth != TO_THE_END)
        return self._replace(threshold=self.threshold - gain, depth=depth)

    def is_met_by(self, score: Number) -> bool:
        return score > self.threshold if self.strictly else score >= self.threshold


class Tester(Protocol):
    has_met_an_ending: bool

    def test(self, state: Any, question: Question) -> tuple[Number, int]:
        """A score and its height. If the score meets the question, the value at that depth is at
        least the score, and otherwise at most. Unless the height is `UNPROVEN` the true value is
        so too, and the side that the answer favours can force such an ending in `height` moves.
        """


class Prospect(NamedTuple):
    """Of a game with chance, looked at to some depth."""

    estimate: float
    lower: Number
    upper: Number
    length: float
    """The expected number of moves to the end or the horizon."""


class Forecaster(Protocol):
    def prospects(self, states: Sequence[Any], depth: int) -> list[Prospect]: ...


class ObstacleError(Exception):
    """Alpha-beta cannot go on."""


class RepetitionError(ObstacleError):
    """A search to the end came back to its argument, a state."""


class ChanceError(ObstacleError):
    """The move, its second argument, has several outcomes in the state, its first."""


class InexactError(Exception):
    """The kernel's floats cannot tell this game's payoffs apart, or add them exactly."""


class TooDeepError(ObstacleError):
    """A line of play is longer than `MOST_PLIES`, or than memory holds."""
