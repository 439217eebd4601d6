"""Solving a game whose whole graph is at hand, in floats or in fractions."""

import math
from fractions import Fraction
from typing import TYPE_CHECKING, Any, NoReturn

import numpy as np

from matrixgames._model.components import components
from matrixgames._model.graph import Flags, GameGraph, Graph, gather, run_numbers
from matrixgames._model.numbers import exact_chances, float_payoff
from matrixgames._runtime.display import bound_text, named
from matrixgames._runtime.numbers import Given, to_flint
from matrixgames.errors import InputError, SolverError
from matrixgames.progress import ProgressCallback
from matrixgames.stochastic._answers import FloatAnswers, bounds_of, centre_on_zero
from matrixgames.stochastic._bounded import BoundedGame, Stakes, largest_payoff, widest_gap
from matrixgames.stochastic._cycles import paid_cycle, unbounded_total
from matrixgames.stochastic._intervals import IntervalSolver
from matrixgames.stochastic._moves import Subgame
from matrixgames.stochastic._numbered import Answers
from matrixgames.stochastic._ties import break_ties, leaders, tied_moves

if TYPE_CHECKING:
    from matrixgames.stochastic._exact import ExactAnswers

_EXACT_RESCUE_STATES = 200_000
_EXACT_RESCUE_COMPONENT = 3000
_TRIAL_LEAKS = (2.0**-6, 2.0**-14, 2.0**-26)


class ListedSolver:
    def __init__(
        self,
        graph: GameGraph,
        discount: Fraction,
        par: Given,
        threads: int,
        progress: ProgressCallback | None,
    ) -> None:
        self._graph, self._discount, self._par = graph, discount, par
        self._threads, self._progress = threads, progress
        self._parts = components(graph.edge_starts(), graph.targets)

    def in_floats(self, tolerance: float) -> FloatAnswers:
        check_resolution(self._graph, tolerance)
        bounded = Stakes(self._graph, self._discount).bounded(self._graph)
        is_fixed = self._bound(bounded, tolerance)
        if widest_gap(bounded.ceilings) <= tolerance:
            tied, leads = tied_moves(bounded, is_fixed), leaders(bounded.ceilings, self._par)
            break_ties(bounded, self._parts, tied, leads, self._progress)
        elif (
            len(self._graph) <= _EXACT_RESCUE_STATES
            and np.diff(self._parts.starts).max() <= _EXACT_RESCUE_COMPONENT
            and not len(bounded.weights)  # a rounded mixture would secure less
        ):
            self._refine(bounded, _scaled_chances(self._graph)).round_outward()
        if not widest_gap(bounded.ceilings) <= tolerance:
            self._give_up(bounded, tolerance)
        centre_on_zero(bounded.ceilings, tolerance)
        return FloatAnswers(bounded)

    def exactly(self) -> Answers:
        from matrixgames.stochastic._exact_matrices import UncheckedError

        graph, chances = self._graph, exact_chances(self._graph)
        unit = largest_payoff(graph) or 1
        bounded = Stakes(graph, self._discount, unit).bounded(graph)
        has_cycles = self._parts.total < len(graph) and np.diff(graph.first_move).max() > 1
        if has_cycles or len(bounded.weights):  # floats find strategies to start from
            self._bound(bounded, 1e-13 if len(bounded.weights) else 1e-10)
        try:
            return self._refine(bounded, chances)
        except UncheckedError as error:
            if np.isinf(bounded.ceilings[error.state]).any():
                self._give_up(bounded, 1e-9)
            lower, upper = (
                bound * float_payoff(unit) for bound in bounds_of(bounded.ceilings, error.state)
            )
            worth = " to ".join(dict.fromkeys(f"{bound:.10g}" for bound in (lower, upper)))
            raise SolverError(
                "exact=True needs a value and best strategies in fractions for every state. State "
                f"{named(graph.states[error.state])} is worth about {worth}, but {error}; "
                "solve without exact=True"
            ) from None

    def _refine(self, bounded: BoundedGame, chances: list[Any]) -> "ExactAnswers":
        from matrixgames.stochastic._exact import ExactAnswers
        from matrixgames.stochastic._rational import ExactSolver

        solver = ExactSolver(self._graph, bounded, chances, self._discount)
        return ExactAnswers(solver, self._parts, self._par, self._progress)

    def _bound(self, bounded: BoundedGame, tolerance: float) -> Flags:
        solver = IntervalSolver(bounded, self._parts, tolerance, self._progress)
        if (component := solver.solve(self._threads)) is not None:
            self._refuse_unbounded(bounded, component)
        return solver.is_fixed

    def _refuse_unbounded(self, bounded: BoundedGame, component: int) -> None:
        """A player gains without limit who, under some discount, can stay ahead for ever."""
        members = self._parts.members(component)
        for leak in _TRIAL_LEAKS:
            copies = {
                name: getattr(bounded, name).copy() for name in ("ceilings", "choices", "weights")
            }
            trial = bounded._replace(discount=1 - leak, leak=leak, **copies)
            trial.ceilings[members] = np.inf
            tolerance = float(np.abs(bounded.gains).max(initial=0)) / 100
            solver = IntervalSolver(trial, self._parts, tolerance, self._progress)
            solver.solve_queue(np.array([component], np.int32))
            part = Subgame(trial._replace(discount=1.0, leak=0.0), members)
            allowed = [part.weights(trial, player) > 0 for player in (0, 1)]
            for player in (0, 1):
                lives = (part.ceilings[:, 1 - player] < 0) & (np.arange(part.nodes) < part.size)
                part.moves.attract(allowed[player], lives := lives.astype(np.int64))
                if (made := (lives[part.moves.sources] > 0) & allowed[0] & allowed[1]).any():
                    raise unbounded_total(self._graph, bounded, part.numbers[made], player)

    def _give_up(self, bounded: BoundedGame, tolerance: float) -> NoReturn:
        graph, parts = self._graph, self._parts
        gaps = np.nan_to_num(bounded.ceilings, posinf=np.inf, neginf=0).sum(axis=1)[parts.order]
        state = int(parts.order[gaps.argmax()])
        lower, upper = bounds_of(bounded.ceilings, state)
        first = parts.labels[parts.order[(gaps > tolerance).argmax()]]
        cycle = paid_cycle(graph, bounded, gather(graph.first_move, parts.members(first))[0])
        places = {state: f"state {named(graph.states[state])}", 0: "the start"}
        reached = ", and ".join(
            "{} between {!r} and {!r}".format(place, *bounds_of(bounded.ceilings, number))
            for number, place in places.items()
        )
        may_be_irrational = len(bounded.weights) and (
            parts.total < len(graph) or (graph.targets == run_numbers(graph.edge_starts())).any()
        )
        advice = "give a larger tolerance" + ("" if may_be_irrational else ", or exact=True")
        if cycle and not upper - lower < np.abs(bounded.gains).max() / 1000:
            advice = (
                f"the total of the move payoffs may be unbounded or undefined, since play can keep "
                f"to the cycle {cycle}; give a discount below 1"
            )
        raise SolverError(
            f"floats prove the values to within {bound_text(gaps.max())} only, not "
            f"{tolerance:g}: they put {reached}; {advice}"
        )


def check_resolution(graph: GameGraph, tolerance: float) -> None:
    largest = float_payoff(largest_payoff(graph))
    if math.ulp(largest) > tolerance:
        raise InputError(
            f"floats near the payoff {largest:g} are {math.ulp(largest):.2g} apart, so "
            f"tolerance={tolerance:g} cannot be met; give a larger tolerance, or exact=True"
        )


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
