"""Choosing the solver for a game, and the reader for a stored solution."""

from importlib import import_module
from pathlib import Path
from typing import Any, cast

from matrixgames._model.limits import MAX_STATES
from matrixgames._model.registry import load_table, specialist
from matrixgames._runtime.checks import positive_number, whole_number
from matrixgames._runtime.files import PathLike
from matrixgames._runtime.ticks import check_progress
from matrixgames.errors import StorageError
from matrixgames.game import Game, Move, State
from matrixgames.progress import ProgressCallback
from matrixgames.stochastic._solution import Solution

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
    solution is kept there, and the next call takes it from there. Some shipped games have compiled
    solvers, which use `threads`; any other game is enumerated, up to `max_states` states.
    """
    tolerance = positive_number("tolerance", tolerance)
    max_states = whole_number("max_states", max_states, least=1)
    check_progress(progress)
    if threads is not None:
        threads = whole_number("threads", threads, least=1)
    solution = None
    if not exact and (special := specialist(game, "solve")):
        solution = special(game, tolerance=tolerance, path=path, threads=threads, progress=progress)
    if solution is None:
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
    return cast(Solution[Any, Any], load_table(Path(path)))


def _kind_of_file(path: PathLike) -> object:
    from matrixgames._runtime.container import Reader

    try:
        return Reader(path).header.get("kind")
    except StorageError:  # the table reader knows other formats, and says what is wrong
        return None
