"""Guaranteed bounds for an enumerated game, a component at a time."""

import math
from collections.abc import Mapping

import numpy as np

from matrixgames._model.components import Components
from matrixgames._model.graph import Flags, Graph, Indices
from matrixgames._runtime.numbers import Given
from matrixgames.progress import Progress, ProgressCallback
from matrixgames.stochastic._strategies import tighten
from matrixgames.stochastic._sweeps import STUCK, UNFINISHED, BoundedGame, narrow, settle

_SWEEPS_IN_A_ROUND = 16
_WORK_IN_A_CALL = 30_000_000
_PATIENCE = 1500
"""Sweeps that may still be needed before linear algebra is the faster way."""


def unbounded(graph: Graph, owners: Indices, payoffs: Mapping[int, Given]) -> BoundedGame:
    ceilings = np.full((len(graph), 2), np.inf)
    rounded = {payoff: (float_above(payoff), float_above(-payoff)) for payoff in payoffs.values()}
    if payoffs:
        ceilings[list(payoffs)] = [rounded[payoff] for payoff in payoffs.values()]
    arrays = graph.first_move, graph.first_edge, graph.targets, graph.chances
    return BoundedGame(*arrays, owners, ceilings, graph.first_move[:-1].copy())


def float_above(number: Given) -> float:
    nearest = float(number)
    return nearest if nearest >= number else math.nextafter(nearest, math.inf)


def widest_gap(bounded: BoundedGame, members: Indices | slice = slice(None)) -> float:
    return float((bounded.ceilings[members, 0] + bounded.ceilings[members, 1]).max())


def bound_values(
    bounded: BoundedGame, parts: Components, tolerance: float, progress: ProgressCallback | None
) -> Flags:
    """Lower the ceilings until each pair is within `tolerance`, or floats can do no more.

    Returns the states whose bounds are proven for the recorded moves only.
    """
    size, component = len(bounded.owners), 0
    allowance = tolerance / (4 * max(1, int(np.count_nonzero(np.diff(parts.starts) > 1))))
    best_exits, is_fixed = np.full(size, np.inf), np.zeros(size, np.bool_)

    def tick() -> None:
        if progress:
            progress(Progress(message="solving", done=int(parts.starts[component]), total=size))

    while component < parts.total:
        component, ending, goal = settle(
            bounded, *parts, component, allowance, tolerance / 4, best_exits
        )
        members = parts.members(component)
        edges = bounded.first_edge[bounded.first_move[members + 1]]
        edges = int((edges - bounded.first_edge[bounded.first_move[members]]).sum())
        sweeps = max(_SWEEPS_IN_A_ROUND, min(100, _WORK_IN_A_CALL // (edges + 1)))
        slow_rounds = 0
        while ending == UNFINISHED and slow_rounds < 3:
            tick()
            before = _total_gap(bounded, members)
            ending, _ = narrow(bounded, members, goal, sweeps, best_exits)
            shrinkage = (
                (_total_gap(bounded, members) / before) ** (_PATIENCE / sweeps) if before else 0
            )
            slow_rounds += widest_gap(bounded, members) * shrinkage > goal
        if ending == UNFINISHED or (
            ending == STUCK and widest_gap(bounded, members) > tolerance / 2
        ):
            tighten(bounded, members, goal, tick)
            is_fixed[members] = True
        component += 1
        tick()
    if widest_gap(bounded) > tolerance:  # the roundings of a long game can add up
        tighten(bounded, np.flatnonzero(np.diff(bounded.first_move)), tolerance, tick)
        is_fixed[:] = True
    return is_fixed


def _total_gap(bounded: BoundedGame, members: Indices) -> float:
    return float(bounded.ceilings[members].sum(axis=1).sum())
