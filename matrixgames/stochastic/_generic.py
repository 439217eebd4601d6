"""Solving any game by listing its states."""

import math
import os
from collections.abc import Callable
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np

from matrixgames._model.components import Components, components
from matrixgames._model.graph import Graph, Indices
from matrixgames._model.listing import game_lister, list_states
from matrixgames._model.numbers import exact_chances, float_payoff
from matrixgames._model.registry import specialist
from matrixgames._model.rules import ConstantSumRules
from matrixgames._runtime.display import bound_text
from matrixgames._runtime.files import PathLike, check_writable
from matrixgames._runtime.numbers import Given, as_decimal, to_flint
from matrixgames.errors import InputError, SolverError
from matrixgames.game import Game
from matrixgames.progress import ProgressCallback
from matrixgames.stochastic._answers import ExactAnswers, FloatAnswers, GraphSolution
from matrixgames.stochastic._intervals import bound_values, float_above, unbounded, widest_gap
from matrixgames.stochastic._solution import Solution
from matrixgames.stochastic._ties import break_ties, tied_moves

_EXACT_RESCUE_STATES = 200_000
_EXACT_RESCUE_COMPONENT = 3000


def solve_generic(
    game: Game[Any, Any],
    *,
    exact: bool,
    tolerance: float,
    path: PathLike | None,
    max_states: int,
    progress: ProgressCallback | None,
) -> Solution[Any, Any]:
    rules = ConstantSumRules(game)
    rules.require_all_visible("stochastic.solve")
    if check_size := specialist(game, "check_size"):
        check_size(game, max_states)
    if path is not None and not os.path.lexists(Path(path).expanduser()):
        check_writable(path)
    graph = list_states(game_lister(rules, max_states=max_states), progress)
    owners, endings = graph.players, zip(graph.endings().tolist(), graph.payoff_codes, strict=True)
    payoffs = {number: graph.payoffs[code][0] for number, code in endings}
    par = rules.par

    def solved() -> FloatAnswers | ExactAnswers:
        parts = components(graph.edge_starts(), graph.targets)
        if exact:
            return _solve_exactly(graph, owners, payoffs, par, parts, progress)
        return _solve_in_floats(graph, owners, payoffs, par, parts, tolerance, progress)

    if path is None:
        return GraphSolution(game, graph, owners, solved())
    from matrixgames.stochastic._stored import keep

    return keep(path, game, graph, owners, payoffs, 0 if exact else tolerance, solved)


def _solve_in_floats(
    graph: Graph,
    owners: Indices,
    payoffs: dict[int, Given],
    par: Given,
    parts: Components,
    tolerance: float,
    progress: ProgressCallback | None,
) -> FloatAnswers:
    largest = float_payoff(_largest(payoffs))
    if math.ulp(largest) > tolerance:
        raise InputError(
            f"floats near the payoff {largest:g} are {math.ulp(largest):.2g} apart, so "
            f"tolerance={tolerance:g} cannot be met; give a larger tolerance, or exact=True"
        )
    bounded = unbounded(graph, owners, _as_spelled(payoffs))
    is_fixed = bound_values(bounded, parts, tolerance, progress)
    ceilings, choices = bounded.ceilings, bounded.choices
    if widest_gap(bounded) <= tolerance:
        tied = np.empty(len(graph.first_edge) - 1, np.bool_)
        tied_moves(bounded, ~is_fixed, tied)
        leads = (-ceilings[:, 1] > float(par)).astype(np.int8) - (ceilings[:, 0] < float(par))
        break_ties(bounded, parts, tied, leads, progress)
    else:
        largest_component = np.diff(parts.starts).max()
        if len(graph) > _EXACT_RESCUE_STATES or largest_component > _EXACT_RESCUE_COMPONENT:
            raise SolverError(
                f"floats prove the values to within {bound_text(widest_gap(bounded))} only, not "
                f"{tolerance:g}; give a larger tolerance, or exact=True"
            )
        answers = _refine_exactly(
            graph, owners, payoffs, par, parts, choices, _scaled_chances, progress
        )
        values = map(answers.value, range(len(graph)))
        ceilings = np.array([(float_above(value), float_above(-value)) for value in values])
        choices = answers.choices
    return FloatAnswers(graph, ceilings, choices)


def _largest(payoffs: dict[int, Given]) -> Given:
    return max(max(payoffs.values(), default=0), -min(payoffs.values(), default=0))


def _as_spelled(payoffs: dict[int, Given]) -> dict[int, Given]:
    """A float payoff counts as its shortest decimal spelling, so bounds hold the exact answer."""
    spelled = {each: as_decimal(each) for each in set(payoffs.values()) if isinstance(each, float)}
    if not spelled:
        return payoffs
    return {n: spelled[each] if isinstance(each, float) else each for n, each in payoffs.items()}


def _scaled_chances(graph: Graph) -> list[Any]:
    """The probabilities as the float solver reads them: each divided by its move's sum."""
    given = [to_flint(chance) for chance in graph.spellings]
    codes, starts = graph.codes.tolist(), graph.first_edge.tolist()
    chances: list[Any] = []
    for move in range(len(starts) - 1):
        own = [given[code] for code in codes[starts[move] : starts[move + 1]]]
        total = sum(own)
        chances += [chance / total for chance in own]
    return chances


def _solve_exactly(
    graph: Graph,
    owners: Indices,
    payoffs: dict[int, Given],
    par: Given,
    parts: Components,
    progress: ProgressCallback | None,
) -> ExactAnswers:
    choices = graph.first_move[:-1]
    if np.diff(graph.first_move).max() > 1 and parts.total < len(graph):
        # Floats find moves to start from.
        largest = Fraction(_largest(payoffs)) or 1
        scaled = {each: float(Fraction(each) / largest) for each in set(payoffs.values())}
        bounded = unbounded(graph, owners, {n: scaled[each] for n, each in payoffs.items()})
        bound_values(bounded, parts, 1e-10, progress)
        choices = bounded.choices
    return _refine_exactly(graph, owners, payoffs, par, parts, choices, exact_chances, progress)


def _refine_exactly(
    graph: Graph,
    owners: Indices,
    payoffs: dict[int, Given],
    par: Given,
    parts: Components,
    choices: Indices,
    read_chances: Callable[[Graph], list[Any]],
    progress: ProgressCallback | None,
) -> ExactAnswers:
    from matrixgames.stochastic._rational import ExactSolver

    exact_payoffs = {number: to_flint(payoff) for number, payoff in payoffs.items()}
    solver = ExactSolver(graph, read_chances(graph), owners, exact_payoffs, choices)
    solver.solve(parts, progress)
    signs = {n: (value > 0) - (value < 0) for n, value in enumerate(solver.values)}
    bounded = unbounded(graph, owners, signs)._replace(choices=np.array(solver.choices))
    even = None if par == -math.inf else to_flint(par)
    leads = [1 if even is None else (value > even) - (value < even) for value in solver.values]
    break_ties(bounded, parts, np.array(solver.tied, np.bool_), np.array(leads, np.int8), progress)
    solver.choices = bounded.choices.tolist()
    return ExactAnswers(solver)
