"""Which states belong to a game."""

import operator
import reprlib
from collections.abc import Sequence

from matrixgames._token_board.state import TokenState
from matrixgames.errors import InputError
from matrixgames.games import TokenGame


def check_state(game: TokenGame, state: object) -> TokenState:
    """Refuse anything that play of this game cannot have led to."""
    if not isinstance(state, TokenState):
        raise InputError(f"{reprlib.repr(state)} is not a state: make one with game.position(...)")
    found = state_of(game, state.grid)
    if tuple(state.hands) != found.hands or (any(found.hands) and state.turn != found.turn):
        raise InputError(f"this state does not belong to the game {game}")
    return found


def state_of(game: TokenGame, rows: Sequence[Sequence[int]]) -> TokenState:
    """The state with this grid, from which the hands and the turn follow."""
    try:
        grid = tuple(tuple(map(operator.index, line)) for line in rows)
    except TypeError:
        raise InputError("a grid holds whole numbers of tokens") from None
    first = [cell for line in grid for cell in line if cell > 0]
    second = [-cell for line in grid for cell in line if cell < 0]
    hands = game.tokens[0] - sum(first), game.tokens[1] - sum(second)
    turn = len(first) - len(second) if all(hands) else int(hands[0] == 0)
    if list(map(len, grid)) != [game.columns] * game.rows or min(hands) < 0 or turn not in (0, 1):
        raise InputError(f"this state does not belong to the game {game}")
    return TokenState(grid, hands, turn)
