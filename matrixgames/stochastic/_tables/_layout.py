"""What the staged solver and the table files need to know about a game."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from matrixgames.game import Game

Floats: TypeAlias = NDArray[np.float64]

Task: TypeAlias = Callable[[Floats, tuple[int, int], float], tuple[float, float]]
"""`task(values, shifts, margin)` updates a run of positions, each with either side to roll.

Entries of the stage in which the first side rolls are read and written `shifts[0]` further on, the
others `shifts[1]`. Each update cheats the first side by `margin`. The result is the largest change
against the first side and the largest in its favour.
"""


class Stage(NamedTuple):
    """A run of the table whose positions lead only to each other and to earlier stages."""

    name: str
    start: int
    size: int
    depth: int
    """Play meets at most one stage of each depth."""
    key: tuple[int, int]

    @property
    def stop(self) -> int:
        return self.start + self.size


class Layout(Protocol):
    """A table holds *edges*: the chance of the player to roll, less one half.

    To pass the turn is then to change the sign, which does not round.
    """

    game: Game[Any, Any]
    identity: dict[str, Any]
    """The rules, as a file's header names them."""
    positions: int
    stages: Sequence[Stage]
    nanoseconds: float
    """Roughly what solving takes for each entry, on one core."""

    def check(self, state: object) -> None:
        """Refuse what is not a state of this game."""

    def number(self, state: Any) -> int:
        """Where an unfinished position is in the table."""

    def prepare(self, values: Floats) -> None:
        """Fill in what comes before the first stage."""

    def tasks(self, stage: Stage) -> Sequence[Task]:
        """One sweep, most advanced positions first. Neighbours seldom depend on each other."""
