"""A compiled game with its policy built in, so that the two are compiled together.

A move of the new game is a lottery: pairs of a move and its probability. Playing the new game at
random is playing the old one by the policy. So kernels need know no policy but "random".
"""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, TypeVar

import numpy as np

from matrixgames._model.compiled import compiled, is_compiled, plain
from matrixgames._model.graph import Floats, GameGraph
from matrixgames._model.listing import game_lister, list_states
from matrixgames._model.numbers import SUM_SLACK
from matrixgames._model.policy import Players, is_mixture, is_solution, takes_player
from matrixgames._model.rules import Rules
from matrixgames._runtime.numbers import as_simple_fraction
from matrixgames.errors import InputError, TooLargeError
from matrixgames.game import BOTH

Result = TypeVar("Result")

_RANDOM, _FUNCTION, _FUNCTION_OF_PLAYER, _MAPPING, _MIXTURE, _NOBODY = range(6)
_MOST_MAPPED_STATES = 1000


class NeedsPythonError(Exception):
    """The policy is one for the plain path, which also has the words for its faults."""


def with_policy_compiled(
    rules: Rules, play: Players, start: Any, job: Callable[[Rules, bool], Result], *, exact: bool
) -> Result | None:
    """`job(rules of a game to play at random, whether it may have choices)`, or else None."""
    if not is_compiled(rules.game):
        return None
    kinds = list(map(_kind, play.policies))
    if play.is_shared and kinds[0] in (_RANDOM, _NOBODY):
        from matrixgames._model.machine import sample_play

        for state in sample_play(rules, start) if kinds[0] == _NOBODY else ():
            play.decision(state)  # a missing policy is best refused before any long work
        with suppress(NeedsPythonError):
            return job(rules, kinds[0] == _RANDOM)
    elif kinds and None not in kinds and not rules.has_information_sets:
        kind = _PayingGame if rules.has_move_payoff else _Game
        try:
            return job(Rules(compiled(kind(plain(rules.game), start, play, exact))), True)
        except TooLargeError:
            raise
        except (NeedsPythonError, InputError):
            pass
    return None


def needs_compiling(rules: Rules, play: Players) -> bool:
    """Would kernels first have to compile a policy of this compiled game?"""
    ready = None, _RANDOM, _NOBODY
    return is_compiled(rules.game) and any(_kind(each) not in ready for each in play.policies)


def seat_weights(rules: Rules, play: Players, seat: int, graph: GameGraph) -> Floats | None:
    """For each move of the whole game, how the seat's policy weighs its part; or else None."""
    if _kind(play.policies[seat]) is None:
        return None
    try:
        game = compiled(_WeighedGame(plain(rules.game), play, seat))
        weighed = list_states(game_lister(Rules(game), max_states=len(graph)), None)
    except Exception:  # a policy need not work in the states that play avoids
        return None
    if not np.array_equal(weighed.targets, graph.targets):
        return None
    return np.array(list(map(float, weighed.move_payoffs)))[weighed.move_payoff_codes]


def _kind(policy: Any) -> int | None:
    if policy is None or isinstance(policy, str):
        return _NOBODY if policy is None else _RANDOM
    if isinstance(policy, Mapping):
        is_small = type(policy) is dict and len(policy) <= _MOST_MAPPED_STATES
        return (_MIXTURE if is_mixture(policy) else _MAPPING) if is_small else None
    if is_solution(policy) or hasattr(policy, "best_move"):
        return None
    return _FUNCTION_OF_PLAYER if takes_player(policy) else _FUNCTION


class _Game:
    def __init__(self, game: Any, start: Any, play: Players, exact: bool) -> None:
        self.game, self.start, self.is_shared, self.exact = game, start, play.is_shared, exact
        self.kinds = tuple(map(_kind, play.policies))
        self.policies = tuple(map(self._prepared, self.kinds, play.policies))

    def _prepared(self, kind: int | None, policy: Any) -> Any:
        if kind == _MIXTURE and self.exact:
            return {move: as_simple_fraction(chance) for move, chance in policy.items()}
        return None if kind is None else policy

    def initial_state(self) -> Any:
        return self.start

    def player(self, state: Any) -> int:
        return 0

    def payoffs(self, state: Any) -> Any:
        return self.game.payoffs(state)

    def moves(self, state: Any) -> Any:
        moves = list(self.game.moves(state))
        if len(moves) < 2:
            return [((move, 1),) for move in moves]
        player = self.game.player(state)
        if player != BOTH or (self.is_shared and self.kinds[0] != _FUNCTION_OF_PLAYER):
            return self.lotteries(state, player, moves)
        rows, columns = _choices(moves, 0), _choices(moves, 1)
        if len(rows) * len(columns) != len(moves):
            raise NeedsPythonError
        seconds = self.lotteries(state, 1, columns)
        return [
            tuple([(self.own((a, b), moves), p * q) for a, p in first for b, q in second])
            for first in self.lotteries(state, 0, rows)
            for second in seconds
        ]

    def lotteries(self, state: Any, player: int, choices: list[Any]) -> Any:
        """Those among which the player picks at random."""
        seat = 0 if self.is_shared else player
        if len(choices) > 1 and not 0 <= seat < len(self.kinds):
            raise NeedsPythonError
        if len(choices) == 1 or self.kinds[seat] == _RANDOM:
            return [((choice, 1),) for choice in choices]
        chosen = self.ask(self.kinds[seat], self.policies[seat], state, player)
        if isinstance(chosen, dict) and chosen:
            if min(chosen.values()) < 0 or abs(sum(chosen.values()) - 1) > SUM_SLACK:
                raise NeedsPythonError
            return [tuple([(self.own(c, choices), p) for c, p in chosen.items() if p != 0])]
        if isinstance(chosen, list) and chosen and chosen not in choices:
            return [((self.own(choice, choices), 1),) for choice in chosen]
        return [((self.own(chosen, choices), 1),)]

    def ask(self, kind: int | None, policy: Any, state: Any, player: int) -> Any:
        if kind == _FUNCTION:
            return policy(state)
        if kind == _FUNCTION_OF_PLAYER:
            return policy(state, player)
        if kind == _NOBODY or (state in policy) != (kind == _MAPPING):
            raise NeedsPythonError
        return policy[state] if kind == _MAPPING else policy

    def own(self, choice: Any, choices: list[Any]) -> Any:
        for each in choices:
            if each == choice:
                return each
        raise NeedsPythonError

    def outcomes(self, state: Any, lottery: Any) -> Any:
        if len(lottery) == 1 and lottery[0][1] == 1:
            return self.game.outcomes(state, lottery[0][0])
        pairs = []
        for move, weight in lottery:
            outcomes = self.game.outcomes(state, move)
            for after, chance in outcomes.items() if isinstance(outcomes, dict) else outcomes:
                pairs.append((after, weight * chance))
        return pairs


class _PayingGame(_Game):
    def move_payoff(self, state: Any, lottery: Any) -> Any:
        total = 0
        for move, weight in lottery:
            total += weight * self.game.move_payoff(state, move)
        if self.exact and isinstance(total, float) and len(lottery) > 1:
            raise NeedsPythonError  # the rounding would get into exact answers
        return total


class _WeighedGame(_Game):
    """The game as it is, but that a move's payoff is its weight. So a listing gathers those."""

    def __init__(self, game: Any, play: Players, seat: int) -> None:
        super().__init__(game, game.initial_state(), play, False)
        self.seat = seat

    def player(self, state: Any) -> Any:
        return self.game.player(state)

    def moves(self, state: Any) -> Any:
        return self.game.moves(state)

    def outcomes(self, state: Any, lottery: Any) -> Any:
        return self.game.outcomes(state, lottery)

    def move_payoff(self, state: Any, move: Any) -> Any:
        choices = list(self.game.moves(state))
        if len(choices) == 1 or (player := self.game.player(state)) == 1 - self.seat:
            return 1
        if player == BOTH:
            choices, move = _choices(choices, self.seat), move[self.seat]
        lotteries = self.lotteries(state, self.seat, choices)
        return sum([p for lottery in lotteries for choice, p in lottery if choice == move])


def _choices(pairs: list[Any], player: int) -> list[Any]:
    choices = []
    for pair in pairs:
        if pair[player] not in choices:
            choices.append(pair[player])
    return choices
