"""Among moves of equal value, the side that is ahead takes the quickest end, the other the slowest.

That is a second game, played with the tied moves alone, for the expected number of moves.
"""

import numpy as np

from matrixgames._model.components import Components
from matrixgames._model.graph import Flags, Floats, Indices
from matrixgames._runtime.numbers import Given
from matrixgames._runtime.ticks import ticker
from matrixgames.game import BOTH
from matrixgames.progress import ProgressCallback
from matrixgames.stochastic._bounded import (
    WORK_BETWEEN_RETURNS,
    BoundedGame,
    as_int64,
    inlined_kernel,
    inner_kernel,
    move_ceilings,
    outer_kernel,
)
from matrixgames.stochastic._moves import Subgame

ENDLESS = 1e9
"""The length that stands for play without end."""

_MOST_SWEEPS = 1000
_SAME_LENGTH = 1e-6


def break_ties(
    bounded: BoundedGame,
    parts: Components,
    tied: Flags,
    leads: Indices,
    progress: ProgressCallback | None,
) -> None:
    """Change the recorded moves for `tied` ones. `leads` is 1 where the
    first player is ahead, -1 where the second is, and 0 where the recorded move is to stay."""
    if not tied.any():
        return
    proven, lengths = bounded.choices.copy(), np.zeros(len(leads))
    tied[proven[np.diff(bounded.first_move) > 0]] = True
    place, tick = (0, 0), ticker(progress, "breaking ties", len(leads))
    while place[0] < parts.total:
        tick(int(parts.starts[place[0]]))
        place = _find_lengths(bounded, parts.order, parts.starts, *place, tied, leads, lengths)
    _undo_stalling(bounded, parts.labels, proven)


def leaders(ceilings: Floats, par: Given) -> Indices:
    return (-ceilings[:, 1] > float(par)).astype(np.int8) - (ceilings[:, 0] < float(par))


def tied_moves(bounded: BoundedGame, is_fixed: Flags) -> Flags:
    """The moves beside the recorded ones that secure the mover's bound, but not in fixed states."""
    tied = np.zeros(len(bounded.first_edge) - 1, np.bool_)
    _flag_ties(bounded, is_fixed, tied)
    return tied


@outer_kernel
def _flag_ties(bounded: BoundedGame, is_fixed: Flags, tied: Flags) -> None:
    for state, mover in enumerate(bounded.owners):
        for move in range(bounded.first_move[state], bounded.first_move[state + 1]):
            if move != bounded.choices[state] and mover != BOTH and not is_fixed[state]:
                ceiling = move_ceilings(bounded, state, move)[1 - mover]
                tied[move] = ceiling <= bounded.ceilings[state, 1 - mover]


@outer_kernel
def choose_singly(bounded: BoundedGame, tied: Flags, leads: Indices, lengths: Floats) -> None:
    """For states that lead only to themselves and to states whose lengths are known."""
    for state in range(len(bounded.owners)):
        is_over = bounded.first_move[state] == bounded.first_move[state + 1]
        lengths[state] = 0.0 if is_over else _choose(bounded, state, tied, leads[state], lengths)


@outer_kernel
def _find_lengths(
    bounded: BoundedGame,
    order: Indices,
    starts: Indices,
    component: int,
    sweeps: int,
    tied: Flags,
    leads: Indices,
    lengths: Floats,
) -> tuple[int, int]:
    """Sweep the lengths down from `ENDLESS`. Returns the component and the sweep to go on with."""
    first_move, work = bounded.first_move, 0
    while component < len(starts) - 1 and work < WORK_BETWEEN_RETURNS:
        members, fell = order[starts[component] : starts[component + 1]], False
        if first_move[members[0]] < first_move[members[0] + 1]:
            if sweeps == 0:
                for state in members:
                    lengths[state] = ENDLESS
            for state in members:
                length = _choose(bounded, as_int64(state), tied, leads[state], lengths)
                fell |= length < lengths[state] * (1 - _SAME_LENGTH**2)
                lengths[state] = length
        sweeps, work = sweeps + 1, work + 8 * len(members)
        if not fell or len(members) == 1 or sweeps == _MOST_SWEEPS:
            component, sweeps = component + 1, 0
    return component, sweeps


@inner_kernel
def _choose(bounded: BoundedGame, state: int, tied: Flags, lead: int, lengths: Floats) -> float:
    """Record the tied move of the best length, unless the recorded one is as good."""
    moves = range(bounded.first_move[state], bounded.first_move[state + 1])
    if bounded.owners[state] == BOTH:
        total, leaving = 1.0, 0.0
        for move in moves:
            weight = bounded.weights[move, 0] * bounded.weights[move, 1]
            onward, chance = _onward(bounded, state, move, lengths)
            total, leaving = total + weight * onward, leaving + weight * chance
        return min(total / leaving, ENDLESS) if leaving else ENDLESS
    haste = -lead if bounded.owners[state] else lead
    best = _length(bounded, state, bounded.choices[state], lengths)
    for move in moves:
        if tied[move] and move != bounded.choices[state]:
            length = _length(bounded, state, move, lengths)
            if haste * (best - length) > _SAME_LENGTH * best:
                best, bounded.choices[state] = length, move
    return best


@inlined_kernel
def _length(bounded: BoundedGame, state: int, move: int, lengths: Floats) -> float:
    """Of play after a move that is repeated until it leaves the state."""
    onward, leaving = _onward(bounded, state, move, lengths)
    return min((1 + onward) / leaving, ENDLESS) if leaving else ENDLESS


@inlined_kernel
def _onward(bounded: BoundedGame, state: int, move: int, lengths: Floats) -> tuple[float, float]:
    """Over the edges that leave the state: the sum of chance times length, and of chance."""
    total = leaving = 0.0
    for edge in range(bounded.first_edge[move], bounded.first_edge[move + 1]):
        if bounded.targets[edge] != state:
            chance = bounded.chances[bounded.codes[edge]]
            total, leaving = total + chance * lengths[bounded.targets[edge]], leaving + chance
    return total, leaving


def _undo_stalling(bounded: BoundedGame, labels: Indices, proven: Indices) -> None:
    """Go back to the proven moves wherever the new ones let the opponent stall with profit."""
    choices = bounded.choices
    changed = np.flatnonzero(choices != proven)
    after = bounded.targets[bounded.first_edge[choices[changed]]]
    cyclic = labels[changed][labels[changed] == labels[after]]
    if bounded.leak or not len(cyclic):
        return
    part = Subgame(bounded, np.flatnonzero(np.isin(labels, cyclic)))
    sources = part.moves.sources
    for player in (0, 1):
        profits = part.ceilings[sources, 1 - player] < 0
        while True:
            usable = part.weights(bounded, player) > 0
            stalls = part.moves.end_components_with(usable, profits, part.nodes)
            harmed = part.states[sources[stalls & (part.owners[sources] == player)]]
            if (choices[harmed] == proven[harmed]).all():
                break
            choices[harmed] = proven[harmed]
