"""The ways to say how players choose."""

import random
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from types import GeneratorType
from typing import Any, Literal, NamedTuple, Protocol, TypeAlias

from matrixgames._model.rules import POLICY, checked_outcomes, listed_moves, outcome_pairs
from matrixgames._runtime.display import named
from matrixgames._runtime.numbers import Given, as_simple_fraction
from matrixgames.errors import IllegalMoveError, InputError
from matrixgames.game import Game


class Adviser(Protocol):
    def best_move(self, state: Any, /) -> Any: ...


OnePolicy: TypeAlias = Callable[[Any], Any] | Mapping[Any, Any] | Adviser | Literal["random"] | None
Policy: TypeAlias = OnePolicy | Sequence[OnePolicy]
Chooser: TypeAlias = Callable[[Any, Sequence[Any]], Any]


class Mixture(NamedTuple):
    """A choice that is left to chance."""

    moves: Sequence[Any]
    weights: Sequence[Given] | None
    """None if all are equally likely."""


def draw(outcomes: Sequence[tuple[Any, Given]], rng: random.Random) -> Any:
    """Only `random()` is used, whose sequence for a seed is the same in every Python."""
    left = rng.random() if len(outcomes) > 1 else 0.0
    for outcome, chance in outcomes[:-1]:
        left -= float(chance)
        if left < 0:
            return outcome
    return outcomes[-1][0]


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


class Players:
    """A game under a policy, which is asked only where there is more than one move."""

    def __init__(self, game: Game[Any, Any], policy: Policy) -> None:
        self._game = game
        stated = getattr(game, "players", None)
        guessed = len(policy) if isinstance(policy, list | tuple) and policy else 2
        self.count = stated if isinstance(stated, int) else guessed
        """The number of players, for when no ending's payoffs tell it."""
        if isinstance(policy, list | tuple):
            self._choosers = [_chooser(each) for each in policy]
            self._choose: Chooser = self._choose_by_player
        else:
            self._choose = _chooser(policy)

    def _choose_by_player(self, state: Any, moves: Sequence[Any]) -> Any:
        player = self._game.player(state)
        if player not in range(len(self._choosers)):
            raise InputError(
                f"player {named(player)} is to choose in state {named(state)}, "
                f"but the list has {len(self._choosers)} policies"
            )
        return self._choosers[player](state, moves)

    def decision(self, state: Any) -> Sequence[Any]:
        """Nothing when the game is over; otherwise one move, or one `Mixture`."""
        moves = self._game.moves(state)
        if type(moves) is not tuple and type(moves) is not list:
            moves = listed_moves(moves, state)
        return moves if len(moves) < 2 else (self._choose(state, moves),)

    def check(self, state: Any, decision: Any) -> None:
        checked_outcomes(self.outcomes(state, decision), state, decision)

    def outcomes(self, state: Any, decision: Any) -> Iterable[tuple[Any, Any]]:
        if type(decision) is not Mixture:
            return self._game.outcomes(state, decision)
        moves, weights = decision
        return [
            (after, _product(weight, chance))
            for move, weight in zip(moves, weights or _even(len(moves)), strict=True)
            for after, chance in checked_outcomes(self._game.outcomes(state, move), state, move)
        ]


@lru_cache(maxsize=256)
def _even(count: int) -> tuple[Fraction, ...]:
    return (Fraction(1, count),) * count


@lru_cache(maxsize=1024, typed=True)
def _product(weight: Given, chance: Given) -> Given:
    """Exact, so that a policy adds no rounding to a game."""
    if chance == 1:
        return weight
    return as_simple_fraction(weight) * as_simple_fraction(chance)


def _chooser(policy: Any) -> Chooser:
    if policy is None:
        return _refuse_to_choose
    if isinstance(policy, str) and policy == "random":
        return lambda _, moves: Mixture(moves, None)
    if isinstance(policy, Mapping):
        return lambda state, moves: _legal(_look_up(policy, state), state, moves)
    ask = getattr(policy, "best_move", policy)
    if not callable(ask):
        raise InputError(
            "a policy is a function or a mapping from states to moves, a solution, 'random', "
            f"or a list of those with one for each player; not {named(policy)}"
        )
    return lambda state, moves: _legal(ask(state), state, moves)


def _refuse_to_choose(state: Any, moves: Sequence[Any]) -> Any:
    raise InputError(
        f"state {named(state)} has {len(moves)} moves, so a policy must choose: "
        "give a function from states to moves, a solution, or policy='random'"
    )


def _look_up(policy: Mapping[Any, Any], state: Any) -> Any:
    try:
        return policy[state]
    except KeyError:
        raise InputError(f"the policy has no move for state {named(state)}") from None


def _legal(choice: Any, state: Any, moves: Sequence[Any]) -> Any:
    """The game's own move that equals the choice, or a `Mixture` of several."""
    if choice in moves:
        return moves[moves.index(choice)]
    if isinstance(choice, Mapping):
        pairs = checked_outcomes(choice, state, POLICY)
        return Mixture([_legal(move, state, moves) for move, _ in pairs], [w for _, w in pairs])
    if isinstance(choice, list) and choice and all(move in moves for move in choice):
        return Mixture(choice, None)
    raise IllegalMoveError(
        f"the policy chose {named(choice)} in state {named(state)}, "
        f"where the moves are {named(moves)}"
    )
