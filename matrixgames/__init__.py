"""Solve matrix games, board games and dice games, and prove the answers."""

from typing import TYPE_CHECKING

from matrixgames._runtime.imports import lazy_exports
from matrixgames.errors import (
    CompileError,
    IllegalMoveError,
    InputError,
    MalformedMoveError,
    MatrixGamesError,
    MissingExtraError,
    SolverError,
    StorageError,
    TooLargeError,
)
from matrixgames.game import BOTH, Game
from matrixgames.progress import Progress

if TYPE_CHECKING:
    from matrixgames import (
        extensive,
        formats,
        games,
        lp,
        markov,
        matchups,
        plot,
        search,
        stochastic,
    )
    from matrixgames._model.compiled import compiled

__version__ = "0.2.0"
__all__ = [
    "BOTH",
    "CompileError",
    "Game",
    "IllegalMoveError",
    "InputError",
    "MalformedMoveError",
    "MatrixGamesError",
    "MissingExtraError",
    "Progress",
    "SolverError",
    "StorageError",
    "TooLargeError",
    "compiled",
    "extensive",
    "formats",
    "games",
    "lp",
    "markov",
    "matchups",
    "plot",
    "search",
    "stochastic",
]

if not TYPE_CHECKING:
    __getattr__, __dir__ = lazy_exports(
        __name__,
        {"._model.compiled": ["compiled"]},
        submodules=[
            "extensive",
            "formats",
            "games",
            "lp",
            "markov",
            "matchups",
            "plot",
            "search",
            "stochastic",
        ],
    )
