"""A game in which one player's choices are left to a policy, and so become chance."""

from collections.abc import Iterable, Sequence
from typing import Any

from matrixgames._model.players import lone_mover
from matrixgames._model.policy import Players, Policy, as_mixture
from matrixgames._model.rules import ConstantSumRules
from matrixgames._runtime.numbers import Given
from matrixgames.game import BOTH

_FOLLOW = "follow the policy"


class AgainstPolicy:
    """Where both chose, `player` now has a turn. The other has one move in each of their own."""

    def __init__(self, rules: ConstantSumRules, policy: Policy, player: int) -> None:
        self._rules, self._policy, self._player = rules, policy, player
        self._other = Players(rules, policy)
        self._last: tuple[Any, list[Any], dict[int, Any]] | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return AgainstPolicy, (self._rules, self._policy, self._player)

    def initial_state(self) -> Any:
        return self._rules.start()

    def player(self, state: Any) -> Any:
        player = self._rules.game.player(state)
        return self._player if player == BOTH else player

    def moves(self, state: Any) -> list[Any]:
        return self._options(state)[0]

    def outcomes(self, state: Any, move: Any) -> Iterable[tuple[Any, Any]]:
        return self._other.outcomes(state, self._decision(state, move))

    def move_payoff(self, state: Any, move: Any) -> Given:
        if not self._rules.has_move_payoff:
            return 0
        return self._other.move_payoff(state, self._decision(state, move))

    def payoffs(self, state: Any) -> Sequence[Given]:
        return self._rules.payoffs(state)

    def _decision(self, state: Any, move: Any) -> Any:
        moves, decisions = self._options(state)
        return decisions[id(move if id(move) in decisions else moves[moves.index(move)])]

    def _options(self, state: Any) -> tuple[list[Any], dict[int, Any]]:
        """The moves, and the move of the whole game, or `Mixture`, that each stands for. Those go
        by identity, since moves need not be hashable."""
        if (last := self._last) is None or last[0] is not state:
            moves, decisions = self._new_options(state)
            self._last = last = state, moves, dict(zip(map(id, moves), decisions, strict=True))
        return last[1:]

    def _new_options(self, state: Any) -> tuple[list[Any], list[Any]]:
        rules, own, other = self._rules, self._player, 1 - self._player
        moves = list(rules.moves(state))
        if not moves:
            return [], []
        mover = rules.player(state) if moves[1:] else lone_mover(rules.game, state, moves[0])
        if mover == other and moves[1:]:
            return [_FOLLOW], [self._other.choice(state, other, moves)]
        if mover != BOTH:
            return moves, moves
        table = rules.table(state, moves)
        chosen = as_mixture(self._other.choice(state, other, table[other]))
        by_choices = {(pair[own], pair[other]): pair for pair in table.moves}
        return table[own], [
            chosen._replace(moves=[by_choices[choice, each] for each in chosen.moves])
            for choice in table[own]
        ]
