"""A solved table, in memory or mapped from a file."""

from abc import abstractmethod
from bisect import bisect_right
from importlib import import_module
from pathlib import Path
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from matrixgames._boards.race import ROLL
from matrixgames._model.registry import FOREIGN_TABLES
from matrixgames._runtime.arrays import Floats
from matrixgames._runtime.container import DamagedError, MappedFile, Writer
from matrixgames._runtime.files import PathLike, atomic_write
from matrixgames._runtime.numbers import Value
from matrixgames._tables.cost import require_disk
from matrixgames._tables.layout import Stage, layout_of
from matrixgames._tables.stage import ROUNDING
from matrixgames._tables.store import (
    COMPACT,
    Contents,
    draft_path,
    header,
    read_contents,
)
from matrixgames.errors import StorageError
from matrixgames.game import Game, Move, State
from matrixgames.stochastic import Solution

LEVELS = 65535  # a chance of 1, in 16 bits
_CHUNK = 1 << 16
_REPAIR = "Solving again with this path keeps the sound stages and rebuilds the rest"


class TableSolution(Solution[State, Move]):
    """The solution of a race game: a number for each position before the roll."""

    def __init__(self, game: Game[State, Move], error_bound: float) -> None:
        self._layout = layout_of(game)
        self._starts = [stage.start for stage in self._layout.stages]
        super().__init__(game, state_count=self._layout.positions, error_bound=error_bound)

    def move_chances(self, state: State | None = None) -> dict[Move, float]:
        """Each legal move's chance of winning for the player who makes it, the best first."""
        values = self.move_values(state)
        second = self.game.player(self._or_start(state))
        return {move: float(1 - value if second else value) for move, value in values.items()}

    def save(self, path: PathLike, *, compact: bool = False) -> None:
        """Write a copy, with `compact` in 16 bits a position. The suffix may name a format."""
        if foreign := FOREIGN_TABLES.get(Path(path).suffix.lower()):
            import_module(foreign[1]).write(self, path)
            return
        stages = self._layout.stages
        require_disk((2 if compact else 8) * sum(stage.size for stage in stages), path)
        error = min(1.0, float(self.error_bound) + (0.5 / LEVELS + ROUNDING if compact else 0))
        stored_form: Any = to_levels if compact else np.asarray
        with atomic_write(path) as file:
            writer = Writer(file)
            writer.begin(header(self._layout))
            for stage in stages:
                writer.add(stage.name, stored_form(self._advantages(stage)), error=error)
            writer.end()

    def verify(self) -> None:
        """Check all of a stored table against its checksums; a look-up checks only its own."""
        for stage in self._layout.stages:
            self._advantages(stage)

    @property
    def _resolution(self) -> float:
        """Moves whose values differ by no more than this may be equally good."""
        return 2 * float(self.error_bound if self.error_bound < 1 else 1 / LEVELS)

    @abstractmethod
    def _advantage(self, number: int, state: Any) -> float: ...

    @abstractmethod
    def _advantages(self, stage: Stage) -> Floats: ...

    def _value(self, state: Any) -> float:
        number = self._layout.number(state)
        if number < self._starts[0]:
            return float(self.game.payoffs(state)[0])
        if state.roll is not None:
            values = [self._move_value(state, move) for move in self.game.moves(state)]
            return float(min(values) if state.turn else max(values))
        advantage = self._advantage(number, state)
        return min(1.0, max(0.0, 0.5 - advantage if state.turn else 0.5 + advantage))

    def _move_value(self, state: State, move: Move) -> Value:
        return self._value(state) if move == ROLL else super()._move_value(state, move)

    def _ranked_moves(self, state: State) -> list[tuple[Move, Value]]:
        """Of equally good moves, the side that is ahead takes that into the latest stage."""
        ranking = super()._ranked_moves(state)
        if len({value for _, value in ranking}) == len(ranking):
            return ranking
        sign = -1 if self.game.player(state) else 1

        def merit(pair: tuple[Move, Value]) -> tuple[float, int]:
            ((after, _),) = self.game.outcomes(state, pair[0])
            place = bisect_right(self._starts, self._layout.number(after))
            depth = self._layout.stages[place - 1].depth if place else 0
            advantage = sign * (float(pair[1]) - 0.5)
            return advantage, -depth if advantage > 0 else depth

        return sorted(ranking, key=merit, reverse=True)

    def _bounds(self, state: State) -> tuple[Value, Value]:
        lower, upper = super()._bounds(state)
        if not self.game.moves(state):
            lower = upper = self._value(state)
        return max(0.0, lower), min(1.0, upper)

    def _summary(self) -> list[tuple[str, Any]]:
        value, bound, states = super()._summary()
        if self.error_bound >= 1:
            bound = (bound[0], "none")
        return [("game", self.game), value, bound, states]


class MemoryTable(TableSolution[Any, Any]):
    def __init__(self, game: Game[Any, Any], values: Floats, error_bound: float) -> None:
        super().__init__(game, error_bound)
        self._values = values

    def _advantage(self, number: int, state: Any) -> float:
        return self._values.item(number)

    def _advantages(self, stage: Stage) -> Floats:
        return self._values[stage.start : stage.stop]

    def __reduce__(self) -> tuple[Any, ...]:
        return MemoryTable, (self.game, self._values, self.error_bound)


class StoredTable(TableSolution[Any, Any]):
    def __init__(self, path: PathLike, contents: Contents | None = None) -> None:
        contents = contents or read_contents(path)
        if contents.damage is not None:
            raise DamagedError(f"{contents.damage}. {_REPAIR}")
        super().__init__(contents.layout.game, contents.error_bound())
        self._path = Path(path).expanduser().absolute()
        self._arrays = [contents.arrays[stage.name] for stage in self._layout.stages]

    def _advantage(self, number: int, state: Any) -> float:
        place = bisect_right(self._starts, number) - 1
        try:
            stored = self._arrays[place].item(number - self._starts[place])
        except DamagedError as damage:
            raise DamagedError(f"{damage}. {_REPAIR}") from None
        return cast(float, stored / LEVELS - 0.5 if isinstance(stored, int) else stored)

    def _advantages(self, stage: Stage) -> Floats:
        stored = self._arrays[self._starts.index(stage.start)].read()
        return stored / LEVELS - 0.5 if stored.dtype == COMPACT else stored

    def __reduce__(self) -> tuple[Any, ...]:
        return StoredTable, (self._path,)


def to_levels(advantages: Floats) -> NDArray[np.uint16]:
    levels = np.empty(len(advantages), np.uint16)
    for start in range(0, len(advantages), _CHUNK):
        part = slice(start, start + _CHUNK)
        levels[part] = np.rint((advantages[part].clip(-0.5, 0.5) + 0.5) * LEVELS)
    return levels


def load_table(path: PathLike) -> TableSolution[Any, Any]:
    try:
        file = MappedFile(path)
    except StorageError:
        if _unfinished(path):
            raise StorageError(
                f"{path} is not finished: solve again with this path to resume, "
                "unless a build is running"
            ) from None
        raise
    for signature, module in FOREIGN_TABLES.values():
        if file.data[: len(signature)] == signature:
            return cast(TableSolution[Any, Any], import_module(module).read(path))
    return StoredTable(path)


def _unfinished(path: PathLike) -> bool:
    try:
        return draft_path(path).is_file()
    except (OSError, ValueError):
        return False
