"""Calls to a game's methods, with their answers checked."""

import math
import reprlib
from collections.abc import Iterable, Sequence
from typing import Any

from matrixgames.errors import InputError
from matrixgames.game import Game, Number

_ROUNDING = 1e-9


def check_hashable(state: Any) -> Any:
    try:
        hash(state)
    except TypeError:
        raise InputError(f"state {reprlib.repr(state)} is not hashable: use tuples") from None
    return state


def moves_of(game: Game[Any, Any], state: Any) -> Sequence[Any]:
    """As a sequence, since a generator or an array would not show that the game is over."""
    moves = game.moves(state)
    if isinstance(moves, list | tuple):
        return moves
    if not isinstance(moves, Iterable):
        raise InputError(
            f"the moves of state {reprlib.repr(state)} are {reprlib.repr(moves)}: "
            "expected a list, which is empty when the game is over"
        )
    return list(moves)


def player_of(game: Game[Any, Any], state: Any) -> int:
    player = game.player(state)
    if player not in (0, 1):
        raise InputError(f"search takes players 0 and 1, not {player!r}")
    return int(player)


def next_state(game: Game[Any, Any], state: Any, move: Any) -> Any:
    given = game.outcomes(state, move)
    pairs = list(given) if isinstance(given, Iterable) else given
    try:
        outcomes = [(following, chance) for following, chance in pairs if chance]
        usable = abs(float(sum(chance for _, chance in outcomes)) - 1) <= _ROUNDING
    except (TypeError, ValueError):
        usable = False
    if not usable:
        raise InputError(
            f"the outcomes of move {move} in state {reprlib.repr(state)} are "
            f"{reprlib.repr(given)}: expected [(next state, 1)]"
        )
    if len(outcomes) != 1:
        raise InputError(
            f"move {move} in state {reprlib.repr(state)} has {len(outcomes)} outcomes: "
            "search takes games without chance; use stochastic.solve"
        )
    return check_hashable(outcomes[0][0])


def payoffs_of(game: Game[Any, Any], state: Any) -> tuple[Number, Number]:
    """Both players' payoffs. Where the game names only the first, the second is its negative."""
    payoffs = game.payoffs(state)
    try:
        if len(payoffs) in (1, 2) and all(map(math.isfinite, payoffs)):
            return payoffs[0], payoffs[1] if len(payoffs) == 2 else -payoffs[0]
    except (TypeError, LookupError, OverflowError):
        pass
    raise InputError(
        f"state {reprlib.repr(state)} pays {reprlib.repr(payoffs)}: expected two numbers"
    )


class ConstantSum:
    """Gives the first player's payoffs, and refuses a game once two of its totals differ."""

    def __init__(self, game: Game[Any, Any]) -> None:
        self._game = game
        self._total: Number | None = None

    def __call__(self, state: Any) -> Number:
        payoffs = payoffs_of(self._game, state)
        self._total = sum(payoffs) if self._total is None else self._total
        slack = _ROUNDING * max(abs(float(size)) for size in (self._total, *payoffs))
        if abs(float(sum(payoffs) - self._total)) > slack:
            raise InputError(
                f"the game is not constant-sum: the payoffs of {reprlib.repr(state)} add up to "
                f"{sum(payoffs)}, and others to {self._total}"
            )
        return payoffs[0]
