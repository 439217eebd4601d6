"""The kernels that take components in turn, for as long as they are easy."""

import numpy as np

from matrixgames._model.components import Components
from matrixgames._model.graph import Floats, Indices
from matrixgames._runtime.intrinsics import prefetch
from matrixgames.game import BOTH
from matrixgames.stochastic._bounded import (
    SETTLED,
    ULP,
    UNBOUNDED,
    UNFINISHED,
    WORK_BETWEEN_RETURNS,
    BoundedGame,
    as_int64,
    inlined_kernel,
    inner_kernel,
    move_ceilings,
    move_gains,
    outer_kernel,
)
from matrixgames.stochastic._sweeps import narrow, sweep

WORK_FOR_A_CELL = 20

_WORK_FOR_A_COMPONENT = 1_000_000


@outer_kernel
def settle(
    bounded: BoundedGame,
    parts: Components,
    queue: Indices,
    allowance: float,
    tolerance: float,
    best_exits: Floats,
) -> tuple[int, int, float]:
    """Solve the queued components, each to within `allowance` of its exits' widest gap.

    Returns early, with how many it has worked on, how the last one ended, and that one's goal. It
    stops before a state in which both choose, if that is a component of its own.
    """
    work = 0
    for place, component in enumerate(queue):
        members = parts.order[parts.starts[component] : parts.starts[component + 1]]
        if len(members) > 1:
            edges, inherited, ending, is_mixed = _start(bounded, members, parts.labels)
            sweeps, goal = 1 + _WORK_FOR_A_COMPONENT // edges, inherited + allowance
            if ending == UNFINISHED and not is_mixed:
                ending, sweeps = narrow(bounded, members, goal, sweeps, best_exits)
            work += sweeps * edges
        elif bounded.owners[members[0]] == BOTH:
            return place, SETTLED, 0.0
        else:
            ending, goal = solve_turn(bounded, members, tolerance), allowance
            work += WORK_FOR_A_CELL
        if ending != SETTLED or work > WORK_BETWEEN_RETURNS:
            return place + 1, ending, goal
    return len(queue), SETTLED, 0.0


@inner_kernel
def solve_turn(bounded: BoundedGame, members: Indices, tolerance: float) -> int:
    """For a component of one state. Returns how that ended."""
    state = as_int64(members[0])
    moves = bounded.first_move[state + 1] - bounded.first_move[state]
    if moves:
        sweep(bounded, members)
    if moves > 1:
        _cover_ties(bounded, state, tolerance / 4)
    return ending_of(bounded, state)


@inner_kernel
def ending_of(bounded: BoundedGame, state: int) -> int:
    is_finite = np.isfinite(bounded.ceilings[state, 0] + bounded.ceilings[state, 1])
    return SETTLED if is_finite else UNBOUNDED


@inner_kernel
def _cover_ties(bounded: BoundedGame, state: int, widest: float) -> None:
    """Loosen the mover's bound until every move that may be the best secures it, as long as the gap
    stays within `widest`. No other state may rest on this one's ceilings yet."""
    ceilings, mover = bounded.ceilings, bounded.owners[state]
    secured = -ceilings[state, 1 - mover]
    for move in range(bounded.first_move[state], bounded.first_move[state + 1]):
        own, other, _ = move_ceilings(bounded, state, move)
        if mover == 1:
            own, other = other, own
        if own >= secured and ceilings[state, mover] + other <= widest:
            ceilings[state, 1 - mover] = max(ceilings[state, 1 - mover], other)


@inner_kernel
def _start(bounded: BoundedGame, members: Indices, labels: Indices) -> tuple[int, float, int, bool]:
    """Give a component ceilings that any strategy secures, unless its payoffs can add up for ever.

    Returns its edges, its exits' widest gap, `UNBOUNDED` if they can, and whether it has a matrix.
    """
    first_move, first_edge, ceilings = bounded.first_move, bounded.first_edge, bounded.ceilings
    inherited = top0 = top1 = gain0 = gain1 = 0.0
    work, own_label, is_mixed = 0, labels[members[0]], False
    for place, state in enumerate(members):
        _prefetch_moves(bounded, members, place)
        begin, end = first_move[state], first_move[state + 1]
        prefetch(bounded.codes, first_edge[begin])
        prefetch(bounded.choices, state)
        for move in range(begin, end):
            gains = move_gains(bounded, move)
            gain0, gain1 = max(gain0, gains[0]), max(gain1, gains[1])
            if bounded.owners[state] == BOTH:
                is_mixed = True
                bounded.weights[move, 0] = bounded.columns[state] / (end - begin)
                bounded.weights[move, 1] = 1 / bounded.columns[state]
        for edge in range(first_edge[begin], first_edge[end]):
            target = bounded.targets[edge]
            work += 1
            if labels[target] != own_label:
                top0, top1 = max(top0, ceilings[target, 0]), max(top1, ceilings[target, 1])
                inherited = max(inherited, ceilings[target, 0] + ceilings[target, 1])
    if bounded.leak:
        top0 = (top0 + gain0 / bounded.leak) * (1 + 4 * ULP)
        top1 = (top1 + gain1 / bounded.leak) * (1 + 4 * ULP)
    for state in members:
        ceilings[state, 0], ceilings[state, 1] = top0, top1
    ending = UNBOUNDED if bounded.leak == 0 and gain0 + gain1 > 0 else UNFINISHED
    return work, inherited, ending, is_mixed


@outer_kernel
def find_tiers(bounded: BoundedGame, parts: Components, tiers: Indices) -> None:
    """Raise each 0 to the component's longest way to an end. Those of a tier are independent."""
    for place, state in enumerate(parts.order):
        _prefetch_moves(bounded, parts.order, place)
        component, tier = parts.labels[state], 0
        begin, end = bounded.first_move[state], bounded.first_move[state + 1]
        for edge in range(bounded.first_edge[begin], bounded.first_edge[end]):
            label = np.uint32(parts.labels[np.uint32(bounded.targets[edge])])
            tier = max(tier, tiers[label] + (label != component))
        tiers[component] = max(tier, tiers[component])


@inlined_kernel
def _prefetch_moves(bounded: BoundedGame, states: Indices, place: int) -> None:
    """A component's states lie scattered, and each is three look-ups away from its edges."""
    last = len(states) - 1
    prefetch(bounded.first_move, states[min(place + 12, last)])
    prefetch(bounded.first_edge, bounded.first_move[states[min(place + 8, last)]])
    prefetch(bounded.targets, bounded.first_edge[bounded.first_move[states[min(place + 4, last)]]])
