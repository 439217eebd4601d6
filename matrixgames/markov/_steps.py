"""A chain that is given by a step function."""

from collections.abc import Callable, Sequence
from types import GeneratorType
from typing import Any

from matrixgames._model.rules import checked_outcomes, outcome_pairs
from matrixgames._runtime.display import named
from matrixgames.errors import InputError


class Steps:
    """A step function, read as a game in which a state's one move is its list of outcomes."""

    def __init__(self, step: Callable[[Any], Any]) -> None:
        if not callable(step):
            raise InputError(f"step must be a function of a state, not {named(step)}")
        self._step = step

    def decision(self, state: Any) -> Sequence[Any]:
        outcomes = self._step(state)
        if type(outcomes) is GeneratorType:
            outcomes = list(outcomes)
        elif type(outcomes) is not list and outcomes is not None:
            outcomes = list(outcome_pairs(outcomes, state))
        return (tuple(outcomes),) if outcomes else ()

    @staticmethod
    def outcomes(_: Any, decision: Any) -> Any:
        return decision

    @staticmethod
    def check(state: Any, decision: Any) -> None:
        checked_outcomes(decision, state)
