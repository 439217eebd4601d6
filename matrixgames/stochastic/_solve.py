"""Choosing the solver for a game, and the reader for a stored solution."""

import sys
from importlib import import_module
from pathlib import Path
from typing import Any, cast

from matrixgames._model.limits import MAX_STATES
from matrixgames._runtime.checks import positive_number, whole_number
from matrixgames._runtime.files import PathLike
from matrixgames._runtime.ticks import check_progress
from matrixgames.errors import StorageError
from matrixgames.game import Game, Move, State
from matrixgames.progress import ProgressCallback
from matrixgames.stochastic._solution import Solution

_TABLES = "matrixgames._tables"
_GENERIC = "matrixgames.stochastic._generic"


def solve(
    game: Game[State, Move],
    *,
    exact: bool = False,
    tolerance: float = 1e-9,
    path: PathLike | None = None,
    max_states: int = MAX_STATES,
    threads: int | None = None,
    progress: ProgressCallback | None = None,
) -> Solution[State, Move]:
    """Solve a constant-sum game of one or two players. Play that never ends pays the first 0.

    Every value is within `tolerance` of the truth, or with `exact` a Fraction. With `path` the
    solution is kept there, and the next call takes it from there. `Ur` and two-player `Ludo` have
    compiled solvers, which use `threads`; any other game is enumerated, up to `max_states` states.
    """
    tolerance = positive_number("tolerance", tolerance)
    max_states = whole_number("max_states", max_states, least=1)
    check_progress(progress)
    if threads is not None:
        threads = whole_number("threads", threads, least=1)
    if not exact and _has_table_solver(game):
        solution = import_module(_TABLES).solve_table(
            game, tolerance=tolerance, path=path, threads=threads, progress=progress
        )
    else:
        solution = import_module(_GENERIC).solve_generic(
            game,
            exact=exact,
            tolerance=tolerance,
            path=path,
            max_states=max_states,
            progress=progress,
        )
    return cast(Solution[State, Move], solution)


def load(path: PathLike) -> Solution[Any, Any]:
    """Open a solution that `solve` kept at `path`."""
    if _kind_of_file(path) == "states":
        from matrixgames.stochastic._stored import StoredSolution

        return StoredSolution(path)
    return cast(Solution[Any, Any], import_module(_TABLES).load_table(Path(path)))


def _kind_of_file(path: PathLike) -> object:
    from matrixgames._runtime.container import Reader

    try:
        return Reader(path).header.get("kind")
    except StorageError:  # the table reader knows other formats, and says what is wrong
        return None


def _has_table_solver(game: Any) -> bool:
    def is_exactly(module: str, name: str) -> bool:
        return type(game) is getattr(sys.modules.get(f"matrixgames.games.{module}"), name, None)

    return is_exactly("_ur", "Ur") or (is_exactly("_ludo", "Ludo") and game.players == 2)
