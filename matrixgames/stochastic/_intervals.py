"""Guaranteed bounds for an enumerated game, a component at a time."""

import math
from collections.abc import Mapping

import numpy as np

from matrixgames._model.components import Components
from matrixgames._model.graph import Graph, Indices
from matrixgames._runtime.numbers import Given
from matrixgames.progress import Progress, ProgressCallback
from matrixgames.stochastic._strategies import tighten
from matrixgames.stochastic._sweeps import STUCK, UNFINISHED, Arena, narrow, settle

_SWEEPS_IN_A_ROUND = 16
_WORK_IN_A_CALL = 30_000_000
_PATIENCE = 1500
"""Sweeps that may still be needed before linear algebra is the faster way."""


def new_arena(graph: Graph, owners: Indices, payoffs: Mapping[int, Given]) -> Arena:
    ceilings = np.full((len(graph), 2), np.inf)
    rounded = {payoff: (float_above(payoff), float_above(-payoff)) for payoff in payoffs.values()}
    if payoffs:
        ceilings[list(payoffs)] = [rounded[payoff] for payoff in payoffs.values()]
    arrays = graph.first_move, graph.first_edge, graph.targets, graph.chances
    return Arena(*arrays, owners, ceilings, graph.first_move[:-1].copy())


def float_above(number: Given) -> float:
    nearest = float(number)
    return nearest if nearest >= number else math.nextafter(nearest, math.inf)


def widest_gap(arena: Arena, members: Indices | slice = slice(None)) -> float:
    return float((arena.ceilings[members, 0] + arena.ceilings[members, 1]).max())


def bound_values(
    arena: Arena, parts: Components, tolerance: float, progress: ProgressCallback | None
) -> None:
    """Lower the ceilings until each pair is within `tolerance`, or floats can do no more."""
    size, component = len(arena.owners), 0
    allowance = tolerance / (4 * max(1, int(np.count_nonzero(np.diff(parts.starts) > 1))))
    hopes = np.full(size, np.inf)

    def tick() -> None:
        if progress:
            progress(Progress(message="solving", done=int(parts.starts[component]), total=size))

    while component < parts.total:
        component, ending, goal = settle(arena, *parts, component, allowance, hopes)
        members = parts.members(component)
        edges = arena.first_edge[arena.first_move[members + 1]]
        edges = int((edges - arena.first_edge[arena.first_move[members]]).sum())
        sweeps = max(_SWEEPS_IN_A_ROUND, min(100, _WORK_IN_A_CALL // (edges + 1)))
        slow_rounds = 0
        while ending == UNFINISHED and slow_rounds < 3:
            tick()
            before = _total_gap(arena, members)
            ending, _ = narrow(arena, members, goal, sweeps, hopes)
            shrinkage = (
                (_total_gap(arena, members) / before) ** (_PATIENCE / sweeps) if before else 0
            )
            slow_rounds += widest_gap(arena, members) * shrinkage > goal
        if ending == UNFINISHED or (ending == STUCK and widest_gap(arena, members) > tolerance / 2):
            tighten(arena, members, goal, tick)
        component += 1
        tick()
    if widest_gap(arena) > tolerance:  # the roundings of a long game can add up
        tighten(arena, np.flatnonzero(np.diff(arena.first_move)), tolerance, tick)


def _total_gap(arena: Arena, members: Indices) -> float:
    return float(arena.ceilings[members].sum(axis=1).sum())
