"""The solution of an enumerated game."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any

import numpy as np

from matrixgames._model.graph import Floats, Graph, Indices
from matrixgames._model.rules import listed_moves
from matrixgames._runtime.display import named
from matrixgames._runtime.numbers import Value, to_fraction
from matrixgames.errors import InputError
from matrixgames.game import Game
from matrixgames.stochastic._solution import Solution

if TYPE_CHECKING:
    from matrixgames.stochastic._rational import ExactSolver


class FloatAnswers:
    """Values by the states' and the moves' numbers. A value is the middle of its bounds."""

    def __init__(self, graph: Graph, ceilings: Floats, choices: Indices) -> None:
        self._graph, self.choices = graph, choices
        self.lower, self.upper = 0.0 - ceilings[:, 1], ceilings[:, 0] + 0.0
        self._values = (self.lower + self.upper) / 2
        error = max((self.upper - self._values).max(), (self._values - self.lower).max())
        self.error_bound: Value = math.nextafter(error, math.inf) if error else 0.0

    def value(self, state: int) -> float:
        return float(self._values[state])

    def bounds(self, state: int) -> tuple[Value, Value]:
        return float(self.lower[state]), float(self.upper[state])

    def move_value(self, move: int) -> float:
        graph = self._graph
        edges = slice(graph.first_edge[move], graph.first_edge[move + 1])
        return math.fsum(graph.chances[edges] * self._values[graph.targets[edges]])

    def all_move_values(self) -> Floats:
        graph = self._graph
        return np.add.reduceat(graph.chances * self._values[graph.targets], graph.first_edge[:-1])


class ExactAnswers:
    error_bound: Value = Fraction(0)

    def __init__(self, solver: "ExactSolver") -> None:
        self._solver = solver
        self.choices = np.array(solver.choices, np.int64)

    def value(self, state: int) -> Fraction:
        return to_fraction(self._solver.values[state])

    def bounds(self, state: int) -> tuple[Value, Value]:
        return self.value(state), self.value(state)

    def move_value(self, move: int) -> Fraction:
        return to_fraction(self._solver.move_value(move))


def ranking(
    moves: Sequence[Any], worth: Sequence[Value], best: int, value: Value, mover: int
) -> list[tuple[Any, Value]]:
    """The move that makes progress comes first, and rounding puts no other ahead of it."""
    cap = max if mover else min
    others = [
        (move, cap(each, value))
        for place, (move, each) in enumerate(zip(moves, worth, strict=True))
        if place != best
    ]
    others.sort(key=lambda pair: pair[1], reverse=not mover)
    return [(moves[best], value), *others]


class GraphSolution(Solution[Any, Any]):
    def __init__(
        self,
        game: Game[Any, Any],
        graph: Graph,
        owners: Indices,
        answers: FloatAnswers | ExactAnswers,
    ) -> None:
        super().__init__(game, state_count=len(graph), error_bound=answers.error_bound)
        self._graph, self._owners, self._answers = graph, owners, answers

    def _value(self, state: Any) -> Value:
        return self._answers.value(self._graph.number(state))

    def _bounds(self, state: Any) -> tuple[Value, Value]:
        return self._answers.bounds(self._graph.number(state))

    def _best_place(self, number: int) -> int:
        return int(self._answers.choices[number] - self._graph.first_move[number])

    def _moves(self, number: int) -> Sequence[Any]:
        """Asked of the state that was listed: one that merely equals it may be a plain tuple."""
        state = self._graph.states[number]
        moves = listed_moves(self._game.moves(state), state)
        if len(moves) != self._graph.first_move[number + 1] - self._graph.first_move[number]:
            raise InputError(f"the moves of state {named(state)} have changed since it was solved")
        return moves

    def _is_over(self, state: Any) -> bool:
        number = self._graph.number(state)
        return bool(self._graph.first_move[number] == self._graph.first_move[number + 1])

    def _or_start(self, state: Any) -> Any:
        return self._graph.states[0] if state is None else state

    def _best_move(self, state: Any) -> Any:
        number = self._graph.number(state)
        return self._moves(number)[self._best_place(number)]

    def _ranked_moves(self, state: Any) -> list[tuple[Any, Value]]:
        number = self._graph.number(state)
        moves = range(*self._graph.first_move[number : number + 2])
        if not moves:
            return []
        worth = [self._answers.move_value(move) for move in moves]
        value, mover = self._answers.value(number), self._owners[number]
        return ranking(self._moves(number), worth, self._best_place(number), value, mover)
