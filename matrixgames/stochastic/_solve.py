"""Choosing the solver for a game, and the reader for a stored solution."""

from fractions import Fraction
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from matrixgames._model.limits import MAX_STATES
from matrixgames._model.players import checked_player
from matrixgames._model.registry import load_table, specialist
from matrixgames._runtime.checks import positive_number, whole_number
from matrixgames._runtime.display import named
from matrixgames._runtime.files import PathLike
from matrixgames._runtime.numbers import as_decimal, as_simple_fraction, plain_number
from matrixgames._runtime.ticks import check_progress
from matrixgames.errors import InputError, StorageError
from matrixgames.game import Game, Move, State
from matrixgames.progress import ProgressCallback
from matrixgames.stochastic._solution import Solution

if TYPE_CHECKING:
    from matrixgames._model.policy import Policy

_GENERIC = "matrixgames.stochastic._generic"


def solve(
    game: Game[State, Move],
    *,
    discount: float | Fraction = 1,
    exact: bool = False,
    tolerance: float = 1e-9,
    path: PathLike | None = None,
    max_states: int = MAX_STATES,
    threads: int | None = None,
    progress: ProgressCallback | None = None,
) -> Solution[State, Move]:
    """Solve a constant-sum game of one or two players, in which both see everything.

    Each `move_payoff` counts at once, and all that follows it times `discount`. Play that never
    ends pays the first player nothing more. Every value is within `tolerance` of the truth, or with
    `exact` a Fraction. With `path` the solution is kept there, and the next call takes it from
    there. Some shipped games have their own solvers; any other is listed, up to `max_states`.
    """
    factor = _checked_discount(discount)
    tolerance = positive_number("tolerance", tolerance)
    max_states = whole_number("max_states", max_states, least=1)
    check_progress(progress)
    if threads is not None:
        threads = whole_number("threads", threads, least=1)
    solution = None
    if not exact and factor == 1 and (special := specialist(game, "solve")):
        solution = special(game, tolerance=tolerance, path=path, threads=threads, progress=progress)
    if solution is None:
        solution = import_module(_GENERIC).solve_generic(
            game,
            discount=factor,
            exact=exact,
            tolerance=tolerance,
            path=path,
            max_states=max_states,
            threads=threads,
            progress=progress,
        )
    return cast(Solution[State, Move], solution)


def best_response(
    game: Game[State, Any],
    policy: "Policy",
    player: int,
    *,
    discount: float | Fraction = 1,
    exact: bool = False,
    tolerance: float = 1e-9,
    max_states: int = MAX_STATES,
    threads: int | None = None,
    progress: ProgressCallback | None = None,
) -> Solution[State, Any]:
    """How `player` does best when the other follows the policy. Values are the first player's.

    This solves the game in which the other's choices are chance, so where both choose, the moves
    are `player`'s own choices.
    """
    from matrixgames._model.rules import ConstantSumRules
    from matrixgames.stochastic._against import AgainstPolicy

    rules = ConstantSumRules(game)
    rules.require_all_visible("stochastic.best_response")
    return solve(
        AgainstPolicy(rules, policy, checked_player(player)),
        discount=discount,
        exact=exact,
        tolerance=tolerance,
        max_states=max_states,
        threads=threads,
        progress=progress,
    )


def _checked_discount(given: object) -> Fraction:
    number = None if isinstance(given, bool) else plain_number(given)
    if number is None or not 0 <= number <= 1:
        raise InputError(f"discount must be a number from 0 to 1, not {named(given)}")
    simple = as_simple_fraction(number)
    return as_decimal(number) if simple == 1 else simple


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
