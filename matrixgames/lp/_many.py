"""Solving a stack of games of one shape."""

import reprlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from matrixgames._runtime.arrays import dense
from matrixgames._runtime.checks import whole_number
from matrixgames._runtime.display import Displayed, Table
from matrixgames._runtime.machine import available_cores
from matrixgames._runtime.memory import require_memory
from matrixgames._runtime.threads import run_jobs
from matrixgames.errors import InputError
from matrixgames.lp._matrix import as_matrix
from matrixgames.lp._solve import ONE_CALL_CELLS, solve
from matrixgames.progress import Progress, ProgressCallback

_MOST_LANE_CELLS = 400
_CELLS_PER_CHUNK = 2**19
_GAMES_SHOWN = 10


@dataclass(frozen=True, kw_only=True, eq=False)
class Solutions(Displayed):
    """The fields of `Solution` as arrays, a game along the first axis; Fractions when exact."""

    values: NDArray[Any]
    row_strategies: NDArray[Any]
    column_strategies: NDArray[Any]
    gaps: NDArray[Any]

    def _tables(self) -> Iterator[Table]:
        count = len(self.values)
        lines = [[g, self.values[g], self.gaps[g]] for g in range(min(count, _GAMES_SHOWN))]
        title = f"The first {_GAMES_SHOWN} of {count:,} games" if count > _GAMES_SHOWN else ""
        yield Table(lines, ["game", "value", "gap"], title)


def solve_many(
    stack: Any,
    *,
    exact: bool = False,
    threads: int | None = None,
    progress: ProgressCallback | None = None,
) -> Solutions:
    """`solve` for each game of a stack of shape (k, m, n), with the same certificate."""
    threads = available_cores() if threads is None else whole_number("threads", threads, least=1)
    games, (count, m, n) = _checked_stack(stack)
    require_memory(8 * count * (m + n + 2), f"the answer to {count:,} games")
    kind = object if exact else np.float64
    values, x, y, gaps = (np.empty((count, *more), kind) for more in ((), (m,), (n,), ()))
    found = Solutions(values=values, row_strategies=x, column_strategies=y, gaps=gaps)

    def report(done: int) -> None:
        if progress:
            progress(Progress(message="solving games", done=done, total=count))

    left: Any = range(count)
    if not exact and isinstance(games, np.ndarray) and m * n <= ONE_CALL_CELLS:
        _solve_compiled(games, found, threads, lambda share: report(round(share * count)))
        left = np.flatnonzero(gaps < 0)
    for done, g in enumerate(left, count - len(left) + 1):
        try:
            one = solve(games[g], exact=exact)
        except InputError as error:
            raise _in_game(g, error) from None
        values[g], x[g], y[g], gaps[g] = one.value, one.row_strategy, one.column_strategy, one.gap
        report(done)
    return found


def _solve_compiled(
    games: NDArray[Any], found: Solutions, threads: int, tick: Callable[[float], None]
) -> None:
    """The games that are left with a negative gap need `solve`."""
    from matrixgames._runtime.jit import COMPILING

    cells = games.shape[1] * games.shape[2]
    size = _CELLS_PER_CHUNK // cells
    answers = found.values, found.row_strategies, found.column_strategies, found.gaps

    def solve_chunk(start: int) -> None:
        chunk = np.require(games[start : start + size], np.float64, ("C", "A", "W"))
        values, x, y, gaps = (array[start : start + size] for array in answers)
        if cells <= _MOST_LANE_CELLS and COMPILING:
            from matrixgames._simplex.lanes import solve_in_lanes

            solve_in_lanes(chunk, values, x, y, gaps)
        else:
            gaps.fill(-1.0)
        if gaps.min() < 0:
            from matrixgames._simplex.compiled import solve_uncertified

            solve_uncertified(chunk, values, x, y, gaps)

    run_jobs([partial(solve_chunk, start) for start in range(0, len(games), size)], threads, tick)
    tick(1)


def _checked_stack(stack: Any) -> tuple[Any, tuple[int, ...]]:
    """One array of machine numbers if that loses nothing, or else a list of games; the shape."""
    if hasattr(stack, "__array__") and not np.ma.is_masked(stack):
        stack = np.asarray(stack)
        if stack.dtype.kind in "biuf" and stack.itemsize <= 8:
            if stack.ndim != 3 or 0 in stack.shape[1:]:
                raise InputError(f"a stack has the shape (games, rows, columns), not {stack.shape}")
            return stack, stack.shape
    if isinstance(stack, str | bytes | Mapping) or not isinstance(stack, Iterable):
        raise InputError(f"stack must be a list of payoff matrices, not {reprlib.repr(stack)}")
    games: list[NDArray[Any]] = []
    for index, game in enumerate(stack):
        try:
            games.append(dense(as_matrix(game).entries))
        except InputError as error:
            raise _in_game(index, error) from None
        if games[-1].shape != games[0].shape:
            raise InputError(
                f"the games differ in shape: game 0 is {games[0].shape}, "
                f"game {index} is {games[-1].shape}"
            )
    if not games:
        return games, (0, 0, 0)
    is_uniform = len({game.dtype for game in games}) == 1 and games[0].dtype != object
    return np.array(games) if is_uniform else games, (len(games), *games[0].shape)


def _in_game(index: int, error: InputError) -> InputError:
    return type(error)(f"game {index}: {error}")
