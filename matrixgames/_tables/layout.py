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
against the first side and the largest in its favour. A position that is its own twin is left alone
under a negative margin, because the call with the sides swapped has updated both its entries.
"""


class Stage(NamedTuple):
    """A run of the table whose positions lead only to each other and to earlier stages."""

    name: str
    start: int
    size: int
    depth: int
    """A move that leaves a stage reaches one of smaller depth. The least is 1."""
    key: tuple[int, int]

    @property
    def stop(self) -> int:
        return self.start + self.size


class Layout(Protocol):
    """A table holds *edges*: the chance of the player to roll, less one half.

    To pass the turn is then to change the sign, which does not round.
    """

    @property
    def game(self) -> Game[Any, Any]: ...

    identity: dict[str, Any]
    """The rules, as a file's header names them."""
    file_stem: str
    positions: int
    stages: Sequence[Stage]
    nanoseconds: float
    """Roughly what solving takes for each entry, on one core."""

    def number(self, state: Any) -> int:
        """Where a state's position is in the table; an `InputError` for what is not a state."""

    def finished(self) -> Sequence[tuple[int, float]]:
        """The entries before the first stage, in runs: where each ends, and its edge."""

    def tasks(self, stage: Stage) -> Sequence[Task]:
        """One sweep, most advanced positions first. Neighbours seldom depend on each other."""
