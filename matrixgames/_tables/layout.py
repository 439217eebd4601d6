"""What the staged solver and the table files need to know about a game."""

import reprlib
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, Protocol, TypeAlias

from matrixgames import games
from matrixgames._model.registry import GAMES_WITH_TABLES, TABLE_HEADERS, specialist
from matrixgames._runtime.arrays import Floats
from matrixgames.errors import InputError
from matrixgames.game import Game

Task: TypeAlias = Callable[[Floats, tuple[int, int], float, float], tuple[float, float]]
"""`task(values, shifts, margin, overshoot)` updates a run of positions, with either side to roll.

Entries of the stage in which the first side rolls are read and written `shifts[0]` further on, the
others `shifts[1]`. Each update cheats the first side by `margin`, and is carried further by the
share `overshoot` of its change. The result is the largest change against the first side and the
largest in its favour. A position that is its own mirror image is left alone under a negative
margin: the call with the sides swapped has updated both its entries.
"""


class Part(NamedTuple):
    """Positions of a stage that lead to no later part of it."""

    tasks: Sequence[Task]
    """One sweep, most advanced positions first. Neighbours seldom depend on each other."""
    share: float
    """Of the stage's entries."""
    overshoot: float
    """What is likely to make the estimate settle soonest. The proof takes none."""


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
    """A table holds *advantages*: the chance of the player to roll, less one half.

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
    plan_bytes: int
    """Roughly the memory that the tasks of a stage hold, at most."""

    def number(self, state: Any) -> int:
        """Where a state's position is in the table; an `InputError` for what is not a state."""

    def finished(self) -> Sequence[tuple[int, float]]:
        """The entries before the first stage, in runs: where each ends, and its advantage."""

    def parts(self, stage: Stage) -> Sequence[Part]:
        """All of a stage, in the order of solving."""


def layout_of(game: object) -> Layout:
    if specialist(game, "table_layout") and (layout := _layout(game)):
        return layout
    raise InputError(f"only {GAMES_WITH_TABLES} have tables, not {reprlib.repr(game)}")


@lru_cache(maxsize=16)
def _layout(game: object) -> Layout | None:
    make = specialist(game, "table_layout")
    return make(game) if make else None


def layout_named(identity: dict[str, Any]) -> Layout:
    """The layout that a file's header names."""
    options = dict(identity)
    return layout_of(getattr(games, TABLE_HEADERS[options.pop("name")])(**options))
