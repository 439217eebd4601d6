"""Solving any game by listing its states."""

import os
from fractions import Fraction
from pathlib import Path
from typing import Any, cast

from matrixgames._model.graph import GameGraph
from matrixgames._model.listing import Lister, game_lister, list_states
from matrixgames._model.plain_lister import GameLister
from matrixgames._model.registry import specialist
from matrixgames._model.rules import ConstantSumRules
from matrixgames._runtime.files import PathLike, check_writable
from matrixgames._runtime.machine import available_cores
from matrixgames.game import Game
from matrixgames.progress import ProgressCallback
from matrixgames.stochastic._blocks import BlockAnswers
from matrixgames.stochastic._listed import ListedSolver
from matrixgames.stochastic._numbered import Answers, NumberedSolution
from matrixgames.stochastic._solution import Solution
from matrixgames.stochastic._tiers import ManyEdgesError, WatchedLister, solve_in_tiers

_MOST_KEPT_EDGES = {"compiled": 2_000_000, "plain": 10_000_000}
"""Past these, a game without cycles starts again without them, which costs plain rules more."""


def solve_generic(
    game: Game[Any, Any],
    *,
    discount: Fraction,
    exact: bool,
    tolerance: float,
    path: PathLike | None,
    max_states: int,
    threads: int | None,
    progress: ProgressCallback | None,
) -> Solution[Any, Any]:
    rules, threads = ConstantSumRules(game), threads or available_cores()
    rules.require_all_visible("stochastic.solve")
    if check_size := specialist(game, "check_size"):
        check_size(game, max_states)
    if path is not None and not os.path.lexists(Path(path).expanduser()):
        check_writable(path)

    def new_lister() -> Lister[GameGraph]:
        return game_lister(rules, max_states=max_states, threads=threads)

    lister = new_lister()
    if not exact and path is None:
        most_edges = _MOST_KEPT_EDGES["plain" if isinstance(lister, GameLister) else "compiled"]
        lister = cast(Lister[GameGraph], WatchedLister(lister, most_edges))
    try:
        graph = list_states(lister, progress)
    except ManyEdgesError:
        graph = None  # the handler would keep the listing alive
    if graph is None:
        answers = BlockAnswers(lister := new_lister(), rules, discount, tolerance, threads)
        if solve_in_tiers(answers, progress):
            return NumberedSolution(game, lister.states, lister.numbers, answers)
        del answers, lister
        graph = list_states(new_lister(), progress)

    def solved() -> Answers:
        solver = ListedSolver(graph, discount, rules.par, threads, progress)
        return solver.exactly() if exact else solver.in_floats(tolerance)

    if path is None:
        return NumberedSolution(game, graph.states, graph.numbers, solved())
    from matrixgames.stochastic._storing import keep

    return keep(path, rules, graph, discount, 0 if exact else tolerance, solved, progress)
