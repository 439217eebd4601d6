"""The players of a match, and how each is asked for a move."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from matrixgames._model.policy import Adviser, Players, Strategist, as_mixture, draw, takes_player
from matrixgames._model.registry import specialist
from matrixgames._model.rules import ConstantSumRules, Rules
from matrixgames._runtime.budget import Limit
from matrixgames._runtime.display import named
from matrixgames._search.players import PLAYER_NAMES, simple_move, threads_for
from matrixgames.errors import IllegalMoveError, InputError
from matrixgames.game import BOTH
from matrixgames.search._search import analyze, best_move, check_limit
from matrixgames.search._steps import Evaluate


@dataclass(frozen=True)
class Engine:
    """The search as a player, with its own `evaluate`. A bare `Limit` is one without."""

    limit: Limit
    evaluate: Evaluate | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "limit", check_limit(self.limit))


Player: TypeAlias = (
    Callable[..., Any] | Adviser | Strategist | Engine | Limit | Literal["random", "greedy"]
)


class Seats:
    def __init__(self, rules: ConstantSumRules, players: Sequence[Any], *, seeded: bool) -> None:
        self.rules, self._seeded = rules, seeded
        self._players = [Engine(each) if isinstance(each, Limit) else each for each in players]
        for player in self._players:
            is_policy = (
                callable(player) or hasattr(player, "strategy") or hasattr(player, "best_move")
            )
            is_built_in = isinstance(player, Engine) or player in ("random", "greedy")
            if isinstance(player, type) or not (is_policy or is_built_in):
                raise InputError(
                    "a player is a function from state to move, a solution, a Limit or an Engine "
                    f'for the search, "random" or "greedy", not {named(player)}'
                )
        self._policies = Players(rules, [self._as_policy(player) for player in self._players])
        self.always_repeat = all(
            isinstance(p, Engine) and not p.limit.seconds for p in self._players
        )

    def _as_policy(self, player: Any) -> Any:
        if isinstance(player, str | Engine):
            return None
        read = specialist(self.rules.game, "allowed_move", inherited=True)
        if read and callable(player) and not takes_player(player):
            return lambda state: read(self.rules.game, state, player(state))
        return player

    def move(
        self, state: Any, moves: Sequence[Any], number: int, rng: random.Random, *, is_random: bool
    ) -> Any:
        rules = self.rules
        if len(moves) == 1 and not self._is_a_turn(state, moves[0]):
            return moves[0]
        if (seat := rules.player(state)) != BOTH:
            return self._choice(state, seat, moves, number, rng, is_random)
        rows, columns, pairs = rules.table(state, moves)
        row = self._choice(state, 0, rows, number, rng, is_random)
        column = self._choice(state, 1, columns, number, rng, is_random)
        return pairs[rows.index(row) * len(columns) + columns.index(column)]

    def _is_scripted(self, state: Any, player: Any) -> bool:
        is_plain = not self.rules.has_information_sets and self.rules.player(state) != BOTH
        return is_plain and callable(player) and not takes_player(player)

    def _is_a_turn(self, state: Any, only_move: Any) -> bool:
        """A forced move is asked for all the same, in case the player follows a script."""
        rules = self.rules
        is_plain = not rules.has_information_sets and len(rules.outcomes(state, only_move)) == 1
        return is_plain and rules.game.player(state) in (0, 1)

    def _choice(
        self,
        state: Any,
        seat: int,
        choices: Sequence[Any],
        number: int,
        rng: random.Random,
        is_random: bool,
    ) -> Any:
        game, player = self.rules.game, "random" if is_random else self._players[seat]
        try:
            if isinstance(player, str):
                return (
                    rng.choice(choices)
                    if player == "random"
                    else simple_move(game, state, player, rng, analyze)
                )
            if isinstance(player, Engine):
                threads = threads_for(player.limit, seeded=self._seeded)
                return best_move(
                    game, state, player.limit, evaluate=player.evaluate, threads=threads
                ).move
            if len(choices) == 1 and self._is_scripted(state, player):
                player(state)
            return draw(list(as_mixture(self._policies.choice(state, seat, choices)).pairs()), rng)
        except InputError as error:
            raise type(error)(f"{PLAYER_NAMES[seat]}, move {number}: {error}") from error


def legal_move(rules: Rules, state: Any, move: Any, moves: Sequence[Any]) -> Any:
    """The game's own move that equals `move`."""
    if read := specialist(rules.game, "allowed_move", inherited=True):
        return read(rules.game, state, move)
    if move not in moves:
        raise IllegalMoveError(f"{named(move)} is not a move in {named(state)}")
    return moves[moves.index(move)]
