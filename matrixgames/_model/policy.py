"""The ways to say how players choose."""

import inspect
import math
import random
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache, partial
from itertools import product
from typing import Any, Literal, NamedTuple, Protocol, TypeAlias

from matrixgames._model.numbers import SUM_SLACK, probability
from matrixgames._model.protocol import is_hashable
from matrixgames._model.rules import POLICY, Rules, checked_outcomes
from matrixgames._runtime.display import named
from matrixgames._runtime.numbers import Given, as_decimal, as_simple_fraction
from matrixgames.errors import IllegalMoveError, InputError
from matrixgames.game import BOTH

_FEW_MOVES = 16
_MOST_INFORMATION_SETS = 1_000_000


class Adviser(Protocol):
    def best_move(self, state: Any, /) -> Any: ...


class Strategist(Protocol):
    def strategy(self, state: Any, player: int, /) -> Mapping[Any, Any]: ...


OnePolicy: TypeAlias = (
    Callable[..., Any] | Mapping[Any, Any] | Adviser | Strategist | Literal["random"] | None
)
Policy: TypeAlias = OnePolicy | Sequence[OnePolicy]
Chooser: TypeAlias = Callable[[Any, Any, Sequence[Any]], Any]
"""From a state, a player and their choices to one of those, or to a `Mixture`."""


class Mixture(NamedTuple):
    """A choice that is left to chance."""

    moves: Sequence[Any]
    weights: Sequence[Given] | None
    """None if all are equally likely."""
    is_rounded: bool = False
    """A solver computed the weights in floats, so they stand for no simple fractions."""

    def pairs(self) -> Iterable[tuple[Any, Given]]:
        return zip(self.moves, self.weights or _even(len(self.moves)), strict=True)


def as_mixture(decision: Any) -> Mixture:
    return decision if type(decision) is Mixture else Mixture((decision,), (1,))


def draw(outcomes: Sequence[tuple[Any, Given]], rng: random.Random) -> Any:
    """Only `random()` is used, whose sequence for a seed is the same in every Python."""
    left = rng.random() if len(outcomes) > 1 else 0.0
    for outcome, chance in outcomes[:-1]:
        left -= float(chance)
        if left < 0:
            return outcome
    return outcomes[-1][0]


class Players:
    """A game under a policy, which is asked only where a player has more than one choice."""

    def __init__(self, rules: Rules, policy: Policy) -> None:
        self._rules, self._game = rules, rules.game
        self.is_shared = not isinstance(policy, list | tuple)
        self.policies: list[Any] = list(policy) if isinstance(policy, list | tuple) else [policy]
        self._choosers = [_chooser(each, rules) for each in self.policies]
        is_direct = self.is_shared and not rules.has_information_sets
        self._chooses_pairs = is_direct and not takes_player(policy)
        self._seen: dict[Any, tuple[Any, dict[Any, float]]] = {}
        self._choose = self._choosers[0] if is_direct else self.choice
        stated = getattr(self._game, "players", None)
        guessed = 2 if self.is_shared else len(self.policies) or 2
        self.count = stated if isinstance(stated, int) else guessed
        """The number of players, for when no ending's payoffs tell it."""

    def decision(self, state: Any) -> Sequence[Any]:
        """Nothing when the game is over; otherwise one move, or one `Mixture`."""
        moves = self._rules.moves(state)
        if len(moves) < 2:
            return moves
        if (player := self._rules.given_player(state)) == BOTH:
            return (self._both(state, moves),)
        return (self._choose(state, player, moves),)

    def choice(self, state: Any, player: Any, choices: Sequence[Any]) -> Any:
        """One of a player's own choices, or a `Mixture` of them."""
        if len(choices) == 1:
            return choices[0]
        if not self.is_shared and player not in range(len(self._choosers)):
            raise InputError(
                f"player {named(player)} is to choose in state {named(state)}, "
                f"but the list has {len(self._choosers)} policies"
            )
        chosen = self._choosers[0 if self.is_shared else player](state, player, choices)
        if self._rules.has_information_sets:
            self._check_nothing_hidden_is_used(state, player, as_mixture(chosen).pairs())
        return chosen

    def _both(self, state: Any, moves: Sequence[Any]) -> Any:
        rows, columns, pairs = self._rules.table(state, moves)
        if self._chooses_pairs:
            try:
                return self._choosers[0](state, BOTH, pairs)
            except IllegalMoveError as error:
                advice = "both players choose there, so give a list of two policies"
                raise IllegalMoveError(f"{error}; {advice}") from None
        first = as_mixture(self.choice(state, 0, rows))
        second = as_mixture(self.choice(state, 1, columns))
        is_rounded = first.is_rounded or second.is_rounded
        times = _float_product if is_rounded else _product
        starts = [place * len(columns) for place in places_among(first.moves, rows)]
        steps = places_among(second.moves, columns)
        return Mixture(
            [pairs[start + step] for start in starts for step in steps],
            [times(p, q) for (_, p), (_, q) in product(first.pairs(), second.pairs())],
            is_rounded,
        )

    def _check_nothing_hidden_is_used(
        self, state: Any, player: int, pairs: Iterable[tuple[Any, Given]]
    ) -> None:
        shares: dict[Any, float] = {}
        for move, weight in pairs:
            shares[repr(move)] = shares.get(repr(move), 0) + float(weight)
        known = player, self._rules.information_set(state, player)
        other, earlier = self._seen.get(known, (state, shares))
        if len(self._seen) < _MOST_INFORMATION_SETS:
            self._seen[known] = other, earlier
        if any(abs(shares.get(move, 0) - share) > SUM_SLACK for move, share in earlier.items()):
            raise InputError(
                f"player {player} cannot tell state {named(other)} from state {named(state)}, but "
                "the policy plays them differently; it may use only the information_set, "
                "and must return its probabilities rather than draw a move"
            )

    def check(self, state: Any, decision: Any) -> None:
        checked_outcomes(self.outcomes(state, decision), state, decision)

    def outcomes(self, state: Any, decision: Any) -> Iterable[tuple[Any, Any]]:
        if type(decision) is not Mixture:
            return self._game.outcomes(state, decision)  # type: ignore[no-any-return]
        times = _float_product if decision.is_rounded else _product
        return [
            (after, times(weight, chance))
            for move, weight in decision.pairs()
            for after, chance in self._rules.outcomes(state, move)
        ]

    def move_payoff(self, state: Any, decision: Any) -> Given:
        """Of a `Mixture`, the expectation."""
        if type(decision) is not Mixture:
            return self._rules.move_payoff(state, decision)
        terms = [(self._rules.move_payoff(state, move), w) for move, w in decision.pairs()]
        if decision.is_rounded:
            return math.fsum(payoff * weight for payoff, weight in terms)
        return sum(as_decimal(payoff) * as_simple_fraction(w) for payoff, w in terms if payoff)


@lru_cache(maxsize=256)
def _even(count: int) -> tuple[Fraction, ...]:
    return (Fraction(1, count),) * count


@lru_cache(maxsize=1024, typed=True)
def _product(weight: Given, chance: Given) -> Given:
    """Exact, so that a policy adds no rounding to a game."""
    if chance == 1:
        return weight
    return as_simple_fraction(weight) * as_simple_fraction(chance)


def _float_product(weight: Given, chance: Given) -> Given:
    return float(weight) * float(chance)


def is_mixture(policy: Mapping[Any, Any]) -> bool:
    are_chances = all(probability(value) is not None for value in policy.values())
    return are_chances and any(0 < value < 1 for value in policy.values())


def is_solution(policy: Any) -> bool:
    return _takes(getattr(policy, "strategy", None), 2)


def takes_player(policy: Any) -> bool:
    """Is it a solution, or a function that needs a state and a player?"""
    return is_solution(policy) or (_takes(policy, 2) and not _takes(policy, 1))


def _takes(function: Any, arguments: int) -> bool:
    try:
        inspect.signature(function).bind(*range(arguments))
    except (TypeError, ValueError):
        return False
    return True


def _chooser(policy: Any, rules: Rules) -> Chooser:
    if policy is None:
        solver = "extensive.solve" if rules.has_information_sets else "stochastic.solve"
        return lambda state, _, moves: _refuse_to_choose(state, moves, solver)
    if isinstance(policy, str) and policy == "random":
        return lambda state, player, moves: Mixture(moves, None)
    if isinstance(policy, Mapping):
        return _MappingChooser(policy, rules)
    if is_solution(policy):
        return partial(_solved, policy)
    ask = getattr(policy, "best_move", policy)
    if not callable(ask):
        raise InputError(
            "a policy is a function or a mapping from states to moves, a solution, 'random', "
            f"or a list of those with one for each player; not {named(policy)}"
        )
    if takes_player(ask):
        return lambda state, player, moves: _legal(ask(state, player), state, moves)
    return lambda state, _, moves: _legal(ask(state), state, moves)


def _refuse_to_choose(state: Any, moves: Sequence[Any], solver: str) -> Any:
    raise InputError(
        f"state {named(state)} has {len(moves)} moves, so a policy must choose: "
        f"give a function from states to moves, a solution from {solver}, or policy='random'"
    )


class _MappingChooser:
    """From states or information sets, or else one mixture that is played everywhere."""

    def __init__(self, policy: Mapping[Any, Any], rules: Rules) -> None:
        self._policy, self._rules = policy, rules
        self._is_mixture = is_mixture(policy)

    def __call__(self, state: Any, player: Any, moves: Sequence[Any]) -> Any:
        known = state if player == BOTH else self._rules.information_set(state, player)
        for key in (known, state):
            try:
                choice = self._policy[key]
            except KeyError:
                continue
            if not self._is_mixture or choice in moves:
                return _legal(choice, state, moves)
        if self._is_mixture:
            return _legal(self._policy, state, moves)
        raise InputError(f"the policy has no move for state {named(state)}")


def _solved(solution: Any, state: Any, player: Any, moves: Sequence[Any]) -> Any:
    """A strategy is a mapping, so it cannot hold moves that are not hashable."""
    if not is_hashable(tuple(moves)) and hasattr(solution, "best_move"):
        return _legal(solution.best_move(state), state, moves)
    chosen = _legal(solution.strategy(state, player), state, moves)
    if type(chosen) is Mixture and any(type(weight) is float for weight in chosen.weights or ()):
        return chosen._replace(is_rounded=True)
    return chosen


def places_among(chosen: Sequence[Any], moves: Sequence[Any]) -> list[int]:
    """In linear time, where the moves are hashable. A `ValueError` if one is not among them."""
    if len(chosen) > _FEW_MOVES:
        with suppress(TypeError, KeyError):
            places = {move: place for place, move in reversed(list(enumerate(moves)))}
            return [places[move] for move in chosen]
    return [moves.index(move) for move in chosen]


def _legal(choice: Any, state: Any, moves: Sequence[Any]) -> Any:
    """The game's own move that equals the choice, or a `Mixture` of several."""
    if choice in moves:
        return moves[moves.index(choice)]
    if isinstance(choice, Mapping):
        pairs = checked_outcomes(choice, state, POLICY)
        try:
            chosen = [moves[place] for place in places_among([move for move, _ in pairs], moves)]
        except ValueError:
            chosen = [_legal(move, state, moves) for move, _ in pairs]
        return chosen[0] if len(pairs) == 1 else Mixture(chosen, [weight for _, weight in pairs])
    if isinstance(choice, list) and choice:
        with suppress(ValueError):
            places_among(choice, moves)
            return Mixture(choice, None)
    raise IllegalMoveError(
        f"the policy chose {named(choice)} in state {named(state)}, "
        f"where the moves are {named(moves)}"
    )
