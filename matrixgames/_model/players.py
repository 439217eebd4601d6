"""The check of a `player` argument, and who moves where there is no choice."""

import reprlib
from typing import Any

from matrixgames.errors import InputError
from matrixgames.game import BOTH, Game


def checked_player(given: int) -> int:
    if isinstance(given, bool) or given not in (0, 1):
        raise InputError(f"player must be 0 or 1, not {reprlib.repr(given)}")
    return int(given)


def lone_mover(game: Game[Any, Any], state: Any, move: Any) -> int | None:
    """Who makes a state's only move. Solvers never ask, so the rules may name anyone or no one."""
    try:
        player = game.player(state)
    except Exception:
        return None
    is_pair = isinstance(move, tuple | list) and len(move) == 2
    return int(player) if player in (0, 1) or (player == BOTH and is_pair) else None
