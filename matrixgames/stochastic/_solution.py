"""The interface of a solved game, whichever solver made it."""

import math
import reprlib
from abc import ABC, abstractmethod
from collections.abc import Iterable
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Generic, cast

from matrixgames._model.players import checked_player
from matrixgames._runtime.display import Displayed, Table, bound_text, cell_text
from matrixgames._runtime.number_text import number_cells
from matrixgames._runtime.numbers import Value
from matrixgames.errors import InputError
from matrixgames.game import BOTH, Game, Move, State

if TYPE_CHECKING:
    from matrixgames import lp


def _readable(value: Value) -> object:
    """A fraction too long to read, or for Python to print, goes by its decimal."""
    if isinstance(value, float):
        return value
    decimal, exactly = number_cells(value, True)
    return value if exactly is value else f"{cell_text(decimal)} {exactly}"


def _by_move(pairs: list[tuple[Move, Value]], method: str) -> dict[Move, Value]:
    try:
        return dict(pairs)
    except TypeError as error:
        raise InputError(f"{method} needs hashable moves ({error})") from error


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
        if self._player(state) == BOTH:
            raise InputError(
                f"both players choose in state {reprlib.repr(state)}, and best play may be a "
                "mixture: call strategy(state, player)"
            )
        return self._best_move(state)

    def move_values(self, state: State | None = None) -> dict[Move, Value]:
        """Each legal move's value, the mover's best first; where both choose, each pair's, row by
        row. Empty when the game is over."""
        state = self._or_start(state)
        self._value(state)
        return _by_move(self._ranked_moves(state), "move_values")

    def strategy(self, state: State | None, player: int) -> dict[Any, Value]:
        """The moves or choices that the player makes here, with their probabilities. Empty for a
        player who has nothing to do. The solution itself is a policy."""
        player = checked_player(player)
        state = self._or_start(state)
        self._value(state)
        mover = None if self._is_over(state) else self._player(state)
        if mover == BOTH:
            return dict(self._mixture(state, player))
        return _by_move(
            [(self._best_move(state), self._one)] if mover == player else [], "strategy"
        )

    def matrix(self, state: State | None = None) -> "lp.PayoffMatrix":
        """Where both choose: the value after each pair of choices, the first player's as rows."""
        from matrixgames import lp

        state = self._or_start(state)
        self._value(state)
        if self._is_over(state) or self._player(state) != BOTH:
            raise InputError(
                f"the players do not choose at once in state {reprlib.repr(state)}, so it has no "
                "matrix: see move_values"
            )
        pairs = cast(dict[tuple[Any, Any], Value], self.move_values(state))
        rows, columns = (list(dict.fromkeys(pair[side] for pair in pairs)) for side in (0, 1))
        entries = [[pairs[row, column] for column in columns] for row in rows]
        return lp.PayoffMatrix(entries, row_labels=rows, column_labels=columns)

    @property
    def _one(self) -> Value:
        return Fraction(1) if isinstance(self._error_bound, Fraction) else 1.0

    def _player(self, state: State) -> int:
        return self._game.player(state)

    def _mixture(self, state: State, player: int) -> list[tuple[Any, Value]]:
        raise NotImplementedError("this solution has no simultaneous moves")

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
