"""Which solver a game needs, from the states near its start and some random play.

A survey that is not complete may miss something. The solver then refuses the game and names the
one that can take it, so a wrong guess costs time and never changes an answer.
"""

import random
from graphlib import CycleError, TopologicalSorter
from typing import Any

from matrixgames._model.rules import Rules
from matrixgames._model.slips import check_repeatable
from matrixgames.game import BOTH

_MOST_OUTCOMES = 5000  # near the start, and as many again in random play


class Survey:
    def __init__(self, rules: Rules) -> None:
        check_repeatable(rules.game)
        self._rules, self._work = rules, 0
        self.has_choices = self.has_chance = self.has_simultaneous_moves = False
        self._following: dict[Any, list[Any]] = {}
        states = [rules.start()]
        met = set(states)
        for state in states:
            if self._work > _MOST_OUTCOMES:
                break
            states += [after for after in self._look_at(state) if after not in met]
            met.update(self._following[state])
        self.is_complete = len(self._following) == len(states)
        rng, state = random.Random(0), states[0]
        while not self.is_complete and self._work < 2 * _MOST_OUTCOMES:
            state = rng.choice(self._look_at(state) or states[:1])
        try:
            TopologicalSorter(self._following).prepare()
            self.has_cycles = False
        except CycleError:
            self.has_cycles = True

    def _look_at(self, state: Any) -> list[Any]:
        self._work += 1
        if state not in self._following:
            moves = self._rules.moves(state)
            outcomes = [dict(self._rules.outcomes(state, move)) for move in moves]
            self._following[state] = list({after: 0 for each in outcomes for after in each})
            self._work += sum(map(len, outcomes))
            self.has_chance |= any(len(each) > 1 for each in outcomes)
            if len(moves) > 1:
                self.has_choices = True
                self.has_simultaneous_moves |= bool(self._rules.given_player(state) == BOTH)
        return self._following[state]

    @property
    def solver(self) -> str:
        if not self.has_choices:
            return "markov"
        listed = self.has_chance or self.has_cycles or self.has_simultaneous_moves
        return "stochastic" if listed else "search"
