"""A proven ceiling for one player against a fixed strategy, by policy iteration in floats.

Nothing computed is trusted: a ceiling counts only once every move is checked, rounding included,
not to rise above it on average.
"""

from collections.abc import Callable

import numpy as np

from matrixgames._model.graph import Flags, Floats, Indices
from matrixgames._model.linear import LinearSystem
from matrixgames.errors import SolverError
from matrixgames.stochastic._moves import Moves

SLACK_A_STEP = 1e-25

_MOST_ROUNDS = 300
_MOST_REFINEMENTS = 6
_ROUGH = 1e-4
"""The next round corrects what a solution leaves wrong."""


def _collapse_end_components(game: Moves, nodes: int, inside: Flags) -> tuple[Moves, Indices]:
    """Make one node of each end component of the unpaid moves flagged `inside`, with a move to a
    last node, worth 0, in place of its own. Also returns each node's new number."""
    size, is_free = int(game.sources[-1]) + 1, game.gains == 0
    labels = game.end_components(inside & is_free, nodes)[1]
    leaves = game.any_edge(labels[game.targets] != labels[game.edge_sources]) | ~is_free
    merged = np.unique(labels[:size], return_inverse=True)[1]
    merged = np.append(merged, merged.max() + 1 + np.arange(nodes - size)).astype(np.int32)
    stops, exits = np.unique(merged[game.sources[~leaves]]), game.subset(np.flatnonzero(leaves))
    unsorted = Moves(
        np.append(merged[exits.sources], stops),
        np.append(exits.first_edge, exits.first_edge[-1] + 1 + np.arange(len(stops))),
        np.append(merged[exits.targets], np.full(len(stops), merged.max() + 1, np.int32)),
        np.append(exits.chances, np.ones(len(stops))),
        np.append(exits.gains, np.zeros(len(stops))),
    )
    return unsorted.subset(np.argsort(unsorted.sources, kind="stable")), merged


def best_reply(
    game: Moves, guess: Floats, scale: float, tick: Callable[[], None]
) -> tuple[Floats, Floats] | None:
    """A proven ceiling for a lone maximiser, as the unrounded sum of two arrays, or None."""
    # Cycles without chance go first: the general search would split them off one by one.
    game, first = _collapse_end_components(game, len(guess), np.diff(game.first_edge) == 1)
    game, second = _collapse_end_components(
        game, first.max() + 2, np.ones(len(game.sources), np.bool_)
    )
    merged, values = second[first], np.zeros(second.max() + 2)
    values[merged] = guess
    slack = SLACK_A_STEP * scale
    policy, system, refinements = game.best(game.drift(values)[0]), None, 0
    if game.gains.any():  # else every policy ends
        ending = game.subset(policy).ways_out(np.ones(len(policy), np.bool_), len(values)) >= 0
        policy = np.where(
            ending, policy, game.ways_out(np.ones(len(game.gains), np.bool_), len(values))
        )
        if (policy < 0).any():
            return None
    for _ in range(_MOST_ROUNDS):
        tick()
        if system is None:
            chain = game.subset(policy)
            edges = chain.edge_starts(len(values)), chain.targets, chain.chances
            system = LinearSystem(*edges, precision=_ROUGH)
            if system.closed[: len(policy)].any():
                return None
        # Paying a little for each step lifts the solution clear of the rounding.
        coarse, rounding = game.drift(values)
        rewards = np.zeros(len(values))
        rewards[: len(policy)] = (coarse + 2 * rounding + slack)[policy]
        try:
            correction = system.totals(rewards, lambda _: tick())
        except SolverError:
            return None
        fine, fine_rounding = game.drift(correction, paid=False)
        excess = coarse + fine + (rounding + fine_rounding + slack / 4)
        if not np.isfinite(excess).all():
            return None
        if (excess <= 0).all():
            return values[merged], correction[merged]
        worst = game.best(excess)
        noise = np.abs(coarse + 2 * rounding + slack + fine)[policy] + fine_rounding[policy]
        switches = (worst != policy) & (excess[worst] > 2 * (noise + fine_rounding[worst]))
        if switches.any():
            policy, system, refinements = np.where(switches, worst, policy), None, 0
        elif (refinements := refinements + 1) > _MOST_REFINEMENTS:
            return None
        values += correction
    return None
