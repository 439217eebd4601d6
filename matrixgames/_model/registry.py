"""Where a general solver finds what is fast or special for a shipped game.

A game's specialist is a light module with one function for each job that it takes over. It is
found by the game's exact type, so a subclass, whose rules may differ, gets the general method.
"""

from collections.abc import Callable
from importlib import import_module
from typing import Any

_SPECIALISTS: dict[str, str] = {
    # By the class's name in `matrixgames.games`.
}


def specialist(game: object, job: str) -> Callable[..., Any] | None:
    """The function that does `job` for this very kind of game, if there is one."""
    kind = type(game)
    if not kind.__module__.startswith("matrixgames.games.") or kind.__name__ not in _SPECIALISTS:
        return None
    return getattr(import_module(_SPECIALISTS[kind.__name__]), job, None)
