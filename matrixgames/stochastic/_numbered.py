"""A solution that looks its answers up by the states' numbers."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any

from matrixgames._model.graph import Floats, GameGraph, Indices
from matrixgames._model.listed_solution import ListedSolution
from matrixgames._model.players import lone_mover
from matrixgames._model.rules import ChoiceTable, Rules
from matrixgames._runtime.display import named
from matrixgames._runtime.numbers import Value
from matrixgames.errors import InputError
from matrixgames.game import BOTH, Game
from matrixgames.stochastic._solution import Solution


class Answers(ABC):
    """Moves go by their places among a state's own, row by row where both players choose."""

    error_bound: Value
    players: Indices
    first_move: Indices

    @abstractmethod
    def bounds(self, state: int) -> tuple[Value, Value]: ...

    @abstractmethod
    def best_place(self, state: int) -> int: ...

    @abstractmethod
    def move_values(self, state: int) -> Sequence[Value]: ...

    @abstractmethod
    def weights(self, state: int, player: int) -> Sequence[Value]:
        """Where both choose: for each move, the probability of the player's choice in it."""

    def value(self, state: int) -> Value:
        lower, upper = self.bounds(state)
        return (lower + upper) / 2

    def all_weights(self, graph: GameGraph) -> Floats | None:
        """`weights` for every move of a listing of this game, turns too; None if not cheap."""
        return None

    def move_count(self, state: int) -> int:
        return int(self.first_move[state + 1] - self.first_move[state])


class NumberedSolution(Solution[Any, Any], ListedSolution):
    def __init__(
        self,
        game: Game[Any, Any],
        states: Sequence[Any],
        numbers: Mapping[Any, int],
        answers: Answers,
    ) -> None:
        super().__init__(game, state_count=len(answers.players), error_bound=answers.error_bound)
        self._rules, self._answers = Rules(game), answers
        self._states, self._numbers = states, numbers
        self._last = states[0], self._find(states[0])

    def _number(self, state: Any) -> int:
        """One question looks its state up several times, which for a packed one is slow."""
        if (last := self._last)[0] is not state:
            self._last = last = state, self._find(state)
        return last[1]

    def _find(self, state: Any) -> int:
        try:
            return self._numbers[state]
        except (KeyError, TypeError):
            raise unreachable(state) from None

    def _listed(self, state: Any) -> Any:
        """The rules get the listed state: one that merely equals it may be a plain tuple."""
        return self._states[self._number(state)]

    def _or_start(self, state: Any) -> Any:
        return self._states[0] if state is None else state

    def _value(self, state: Any) -> Value:
        return self._answers.value(self._number(state))

    def _bounds(self, state: Any) -> tuple[Value, Value]:
        return self._answers.bounds(self._number(state))

    def _is_over(self, state: Any) -> bool:
        return not self._answers.move_count(self._number(state))

    def _player(self, state: Any) -> int:
        number = self._number(state)
        if self._answers.move_count(number) > 1:
            return int(self._answers.players[number])
        return lone_mover(self._game, self._listed(state), self._moves(state)[0]) or 0

    def _moves(self, state: Any) -> Sequence[Any]:
        moves = self._rules.moves(self._listed(state))
        if len(moves) != self._answers.move_count(self._number(state)):
            raise InputError(f"the moves of state {named(state)} have changed since it was solved")
        return moves

    def _table(self, state: Any) -> ChoiceTable:
        return self._rules.table(state, self._moves(state))

    def _best_move(self, state: Any) -> Any:
        return self._moves(state)[self._answers.best_place(self._number(state))]

    def _ranked_moves(self, state: Any) -> list[tuple[Any, Value]]:
        """The recorded move comes first, and rounding puts no other ahead of it."""
        if self._is_over(state):
            return []
        number = self._number(state)
        worth = self._answers.move_values(number)
        if self._player(state) == BOTH:
            return list(zip(map(tuple, self._table(state).moves), worth, strict=True))
        others = list(zip(self._moves(state), worth, strict=True))
        best, _ = others.pop(self._answers.best_place(number))
        value, mover = self._answers.value(number), self._answers.players[number]
        others = [(move, (max if mover else min)(each, value)) for move, each in others]
        return [(best, value), *sorted(others, key=lambda pair: pair[1], reverse=not mover)]

    def _move_weights(self, graph: GameGraph) -> Floats | None:
        """For a chain, which has listed the same game: this solution as a policy, all at once."""
        return self._answers.all_weights(graph)

    def _mixture(self, state: Any, player: int) -> list[tuple[Any, Value]]:
        pairs = self._table(state).moves
        weights = self._answers.weights(self._number(state), player) if pairs[1:] else [self._one]
        return [(pair[player], p) for pair, p in zip(pairs, weights, strict=True) if p]


def unreachable(state: object) -> InputError:
    return InputError(f"{named(state)} is not a state that can be reached from the start")
