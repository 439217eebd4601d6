"""The options of a solve."""

from typing import Any, Literal, TypeAlias, get_args

from matrixgames._model.rules import ConstantSumRules
from matrixgames._runtime.budget import Limit
from matrixgames._runtime.checks import positive_number
from matrixgames._runtime.display import bound_text, named
from matrixgames._runtime.ticks import check_progress
from matrixgames._trees.unfold import unfold
from matrixgames.errors import InputError
from matrixgames.extensive._solution import Solution
from matrixgames.game import Game
from matrixgames.progress import ProgressCallback

Method: TypeAlias = Literal["auto", "lp", "cfr"]


def solve(
    game: Game[Any, Any],
    *,
    exact: bool = False,
    tolerance: float = 1e-9,
    method: Method = "auto",
    limit: Limit | None = None,
    max_states: int | None = None,
    progress: ProgressCallback | None = None,
) -> Solution:
    """Solve a constant-sum game of one or two players who have perfect recall.

    The gap is at most `tolerance`, in units of payoff; with `exact` it is 0, and the answer is in
    Fractions. A solve that reaches the seconds of its `limit` returns the bounds proven so far,
    and so does the `partial` of a progress report. `max_states` caps the nodes of the tree.
    """
    tolerance = positive_number("tolerance", tolerance)
    check_progress(progress)
    if method not in get_args(Method):
        raise InputError(f"method must be 'auto', 'lp' or 'cfr', not {named(method)}")
    if limit is not None and (not isinstance(limit, Limit) or limit.nodes or limit.depth):
        raise InputError(f"limit must be like search.Limit(seconds=60), not {named(limit)}")
    if exact and (method == "cfr" or (limit and limit.seconds)):
        raise InputError("an exact answer needs the linear program, run to its end")
    from matrixgames.extensive._methods import Run

    run = Run(tolerance, limit, progress)
    rules = ConstantSumRules(game)
    tree = unfold(rules, max_states, progress, plainly=exact, by_history=False)
    try:
        return run.solve(tree, exact, method)
    except KeyboardInterrupt as stop:
        if best := run.best:
            stop.add_note(
                f"So far the value is proven to lie from {best.lower!r} to {best.upper!r}, "
                f"a gap of {bound_text(best.gap)}."
            )
        raise
