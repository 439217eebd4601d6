"""The interface of a solved game, whichever solver made it."""

import math
import reprlib
from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any, Generic

from matrixgames._runtime.display import Displayed, Table, bound_text, cell_text
from matrixgames._runtime.number_text import number_cells
from matrixgames._runtime.numbers import Value
from matrixgames.errors import InputError
from matrixgames.game import Game, Move, State


def _readable(value: Value) -> object:
    """A fraction too long to read, or for Python to print, goes by its decimal."""
    if isinstance(value, float):
        return value
    decimal, exactly = number_cells(value, True)
    return value if exactly is value else f"{cell_text(decimal)} {exactly}"


class Solution(Displayed, ABC, Generic[State, Move]):
    """The value of every state under best play. Every value is the first player's."""

    def __init__(self, game: Game[State, Move], *, state_count: int, error_bound: Value) -> None:
        self._game = game
        self._state_count = state_count
        self._error_bound = error_bound

    @property
    def game(self) -> Game[State, Move]:
        return self._game

    @property
    def state_count(self) -> int:
        """How many states the solution holds."""
        return self._state_count

    @property
    def error_bound(self) -> Value:
        """No state's value is further than this from the truth, rounding included."""
        return self._error_bound

    def value(self, state: State | None = None) -> Value:
        """The first player's expected payoff from `state`, or from the start."""
        return self._value(self._or_start(state))

    def bounds(self, state: State | None = None) -> tuple[Value, Value]:
        """Two numbers between which the true value is guaranteed to lie."""
        return self._bounds(self._or_start(state))

    def best_move(self, state: State | None = None) -> Move:
        """The move to make. The method itself is a policy."""
        state = self._or_start(state)
        self._value(state)  # refuses a state that is not of this game
        if self._is_over(state):
            raise InputError(f"the game is over in state {reprlib.repr(state)}: there is no move")
        return self._best_move(state)

    def move_values(self, state: State | None = None) -> dict[Move, Value]:
        """Each legal move's value, the mover's best first. Empty when the game is over."""
        state = self._or_start(state)
        self._value(state)
        ranking = self._ranked_moves(state)
        try:
            return dict(ranking)
        except TypeError as error:
            raise InputError(f"move_values needs hashable moves ({error})") from error

    @abstractmethod
    def _value(self, state: State) -> Value:
        """The value of any state, finished or not; an `InputError` for what is not one."""

    def _bounds(self, state: State) -> tuple[Value, Value]:
        value = self._value(state)
        return (
            math.nextafter(value - self._error_bound, -math.inf),
            math.nextafter(value + self._error_bound, math.inf),
        )

    def _is_over(self, state: State) -> bool:
        return not self._game.moves(state)

    def _best_move(self, state: State) -> Move:
        """The greedy move, which is right only in games that end however they are played."""
        return self._ranked_moves(state)[0][0]

    def _move_value(self, state: State, move: Move) -> Value:
        outcomes = self._game.outcomes(state, move)
        return math.fsum(float(chance) * self._value(after) for after, chance in outcomes)

    def _ranked_moves(self, state: State) -> list[tuple[Move, Value]]:
        ranking = [(move, self._move_value(state, move)) for move in self._game.moves(state)]
        if len(ranking) > 1:
            ranking.sort(key=lambda pair: pair[1], reverse=self._game.player(state) == 0)
        return ranking

    def _or_start(self, state: State | None) -> State:
        return self._game.initial_state() if state is None else state

    def _summary(self) -> list[tuple[str, Any]]:
        """The rows that printing shows."""
        return [
            ("value to the first player", _readable(self.value())),
            ("guaranteed error bound", bound_text(self._error_bound)),
            ("states", f"{self._state_count:,}"),
        ]

    def _tables(self) -> Iterable[Table]:
        yield Table(self._summary())

    def __repr__(self) -> str:
        return (
            f"<Solution value={_readable(self.value())} error_bound={self._error_bound} "
            f"state_count={self._state_count}>"
        )
