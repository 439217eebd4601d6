"""Where a general solver finds what is fast or special for a shipped game.

A game's specialist is a light module with one function for each job that it takes over. It is
found by the game's exact type, so a subclass, whose rules may differ, gets the general method.
"""

from collections.abc import Callable
from importlib import import_module
from typing import Any

_SPECIALISTS: dict[str, str] = {
    # By the class's name in `matrixgames.games`.
    "TokenGame": "matrixgames._tokens.specialist",
    "Ur": "matrixgames._ur.specialist",
    "Ludo": "matrixgames._ludo.specialist",
    "HomeRowLudo": "matrixgames._ludo.home_row_graph",
    "MonteCarloChess": "matrixgames._chess.fairness",
}

GAMES_WITH_TABLES = "Ur and two-player Ludo"
TABLE_HEADERS = {"ur": "Ur", "ludo": "Ludo"}
"""The class of each game, by its name in a table's header."""
FOREIGN_TABLES = {".rgu": (b"RGU", "matrixgames._ur.rgu")}
"""Other programs' tables by suffix: how a file begins, and the module with `read` and `write`."""


def specialist(game: object, job: str, *, inherited: bool = False) -> Callable[..., Any] | None:
    """The function that does `job` for this very kind of game, if there is one.

    An `inherited` job, such as reading moves, holds under any rules, so subclasses get it too.
    """
    for kind in type(game).__mro__ if inherited else [type(game)]:
        if kind.__module__.startswith("matrixgames.games.") and kind.__name__ in _SPECIALISTS:
            return getattr(import_module(_SPECIALISTS[kind.__name__]), job, None)
    return None


def load_table(path: Any) -> Any:
    """Open the table that a specialist has stored."""
    return import_module("matrixgames._tables.table").load_table(path)
