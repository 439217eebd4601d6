"""Among moves of equal value, the side that is ahead takes the quickest end, the other the slowest.

That is a second game, played with the tied moves alone, for the expected number of moves.
"""

import numpy as np

from matrixgames._model.components import Components
from matrixgames._model.graph import Flags, Floats, Indices
from matrixgames._runtime.jit import kernel
from matrixgames._runtime.ticks import ticker
from matrixgames.progress import ProgressCallback
from matrixgames.stochastic._moves import subgame
from matrixgames.stochastic._sweeps import WORK_BETWEEN_RETURNS, BoundedGame, move_ceilings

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
    """Change the recorded moves for `tied` ones. `leads` is 1 where the first player is ahead, -1
    where the second is, and 0 where the recorded move is to stay."""
    if np.count_nonzero(tied) == np.count_nonzero(np.diff(bounded.first_move)):
        return
    proven, lengths = bounded.choices.copy(), np.zeros(len(leads))
    place, tick = (0, 0), ticker(progress, "breaking ties", len(leads))
    while place[0] < parts.total:
        tick(int(parts.starts[place[0]]))
        place = _find_lengths(bounded, parts.order, parts.starts, *place, tied, leads, lengths)
    _undo_stalling(bounded, parts.labels, proven)


@kernel(_nrt=False)
def tied_moves(bounded: BoundedGame, is_free: Flags, tied: Flags) -> None:
    """Flag the recorded moves, and in free states all that secure the mover's bound."""
    first_move, first_edge, targets, chances, owners, ceilings, choices = bounded
    for state in range(len(owners)):
        opponent = 1 - owners[state]
        for move in range(first_move[state], first_move[state + 1]):
            tied[move] = move == choices[state]
            if is_free[state] and not tied[move]:
                begin, end = first_edge[move], first_edge[move + 1]
                both = move_ceilings(targets, chances, ceilings, state, begin, end)
                tied[move] = both[opponent] <= ceilings[state, opponent]


@kernel(_nrt=False)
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
                length = _choose(bounded, state, tied, leads[state], lengths)
                fell |= length < lengths[state] * (1 - _SAME_LENGTH**2)
                lengths[state] = length
        sweeps, work = sweeps + 1, work + 8 * len(members)
        if not fell or len(members) == 1 or sweeps == _MOST_SWEEPS:
            component, sweeps = component + 1, 0
    return component, sweeps


@kernel(_nrt=False)
def _choose(bounded: BoundedGame, state: int, tied: Flags, lead: int, lengths: Floats) -> float:
    """Record the tied move of the best length, unless the recorded one is as good."""
    haste = -lead if bounded.owners[state] else lead
    best = _length(bounded, state, bounded.choices[state], lengths)
    for move in range(bounded.first_move[state], bounded.first_move[state + 1]):
        if tied[move] and move != bounded.choices[state]:
            length = _length(bounded, state, move, lengths)
            if haste * (best - length) > _SAME_LENGTH * best:
                best, bounded.choices[state] = length, move
    return best


@kernel(inline="always")
def _length(bounded: BoundedGame, state: int, move: int, lengths: Floats) -> float:
    """Of play after a move that is repeated until it leaves the state."""
    total, leaving = 1.0, 0.0
    for edge in range(bounded.first_edge[move], bounded.first_edge[move + 1]):
        if bounded.targets[edge] != state:
            total += bounded.chances[edge] * lengths[bounded.targets[edge]]
            leaving += bounded.chances[edge]
    return min(total / leaving, ENDLESS)


def _undo_stalling(bounded: BoundedGame, labels: Indices, proven: Indices) -> None:
    """Go back to the proven moves wherever the new ones let the opponent stall with profit."""
    choices = bounded.choices
    changed = np.flatnonzero(choices != proven)
    after = bounded.targets[bounded.first_edge[choices[changed]]]
    cyclic = labels[changed][labels[changed] == labels[after]]
    if not len(cyclic):
        return
    game, nodes, moves = subgame(bounded, np.flatnonzero(np.isin(labels, cyclic)))
    sources = nodes[game.sources]
    for player in (0, 1):
        defends, profits = bounded.owners == player, bounded.ceilings[sources, 1 - player] < 0
        while True:
            usable = ~defends[sources] | (moves == choices[sources])
            inside, ends = game.end_components(usable, len(nodes))
            harmed = nodes[np.isin(ends, ends[game.sources[inside & profits]]) & defends[nodes]]
            if (choices[harmed] == proven[harmed]).all():
                break
            choices[harmed] = proven[harmed]
