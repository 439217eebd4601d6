"""Solving a listed game in fractions."""

import math
from fractions import Fraction
from itertools import pairwise, product

import numpy as np

from matrixgames._model.components import Components
from matrixgames._runtime.machine import available_memory
from matrixgames._runtime.numbers import Given, float_above, to_flint, to_fraction
from matrixgames._runtime.ticks import ticker
from matrixgames.errors import TooLargeError
from matrixgames.game import BOTH
from matrixgames.progress import ProgressCallback
from matrixgames.stochastic._exact_matrices import Mixtures, solve_matrices
from matrixgames.stochastic._numbered import Answers
from matrixgames.stochastic._rational import ExactSolver
from matrixgames.stochastic._ties import break_ties

_STATES_BETWEEN_CHECKS = 2048
_LEAST_MEMORY = 2**26
"""FLINT ends the process if it runs out."""


class ExactAnswers(Answers):
    """Solves the game. The solver's floats are left with the same strategies."""

    error_bound = Fraction(0)

    def __init__(
        self, solver: ExactSolver, parts: Components, par: Given, progress: ProgressCallback | None
    ) -> None:
        self._solver, self._mixtures = solver, dict[int, Mixtures]()
        self.players, self.first_move = solver.graph.players, solver.graph.first_move
        order, players = parts.order.tolist(), self.players.tolist()
        tick = ticker(progress, "solving exactly", len(order))

        def stay(_: int) -> None:
            tick(begin)

        for begin, end in pairwise(parts.starts.tolist()):
            members = order[begin:end]
            if any(players[state] == BOTH for state in members):
                self._mixtures |= solve_matrices(solver, members, stay)
            elif solver.moves(members[0]):
                solver.solve_turns(members, stay)
            tick(end)
            is_due = begin // _STATES_BETWEEN_CHECKS < end // _STATES_BETWEEN_CHECKS
            if is_due and available_memory() < _LEAST_MEMORY:
                raise TooLargeError(
                    f"memory runs out after the fractions of {end:,} of {len(order):,} states; "
                    "solve in floats"
                )
        self._break_ties(parts, par, progress)

    def _break_ties(self, parts: Components, par: Given, progress: ProgressCallback | None) -> None:
        """Of the ceilings, that needs only the signs."""
        bounded, values = self._solver.bounded, self._solver.values
        bounded.choices[:] = self._solver.choices
        for state in filter(lambda state: self.players[state] == BOTH, self._mixtures):
            bounded.weights[self._solver.moves(state)] = np.transpose(
                [list(map(float, self.weights(state, player))) for player in (0, 1)]
            )
        signs = np.outer([(value > 0) - (value < 0) for value in values], [1.0, -1.0])
        even = None if par == -math.inf else to_flint(par)
        leads = [1 if even is None else (value > even) - (value < even) for value in values]
        signed = bounded._replace(ceilings=signs)
        break_ties(signed, parts, self._solver.tied, np.array(leads, np.int8), progress)

    def round_outward(self) -> None:
        """Put these values in the place of the solver's floats."""
        values = map(self.value, range(len(self.players)))
        self._solver.bounded.ceilings[:] = [(float_above(v), float_above(-v)) for v in values]

    def value(self, state: int) -> Fraction:
        return to_fraction(self._solver.values[state])

    def bounds(self, state: int) -> tuple[Fraction, Fraction]:
        return self.value(state), self.value(state)

    def best_place(self, state: int) -> int:
        return int(self._solver.bounded.choices[state] - self.first_move[state])

    def move_values(self, state: int) -> list[Fraction]:
        return [to_fraction(self._solver.move_value(move)) for move in self._solver.moves(state)]

    def weights(self, state: int, player: int) -> list[Fraction]:
        return [to_fraction(pair[player]) for pair in product(*self._mixtures[state])]
