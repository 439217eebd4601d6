"""A proven ceiling for one player against a fixed strategy, by policy iteration in floats.

Nothing computed is trusted: a ceiling counts only once every move is checked, rounding included,
not to rise above it on average.
"""

from collections.abc import Callable

import numpy as np

from matrixgames._model.components import components
from matrixgames._model.graph import Flags, Floats, Indices, gather, offsets, run_numbers
from matrixgames._model.linear import LinearSystem
from matrixgames._runtime.jit import kernel
from matrixgames.errors import SolverError
from matrixgames.stochastic._sweeps import ULP

SLACK_A_STEP = 1e-25

_MOST_ROUNDS = 300
_MOST_REFINEMENTS = 6
_ROUGH = 1e-4
"""The next round corrects what a solution leaves wrong."""


class Moves:
    """Moves from `sources`, which ascend, and their edges. Higher nodes have no moves."""

    def __init__(self, sources: Indices, first_edge: Indices, targets: Indices, chances: Floats):
        self.sources, self.first_edge = sources, first_edge
        self.targets, self.chances = targets, chances
        self.edge_moves = run_numbers(first_edge)
        self.edge_sources = sources[self.edge_moves]

    def subset(self, moves: Indices) -> "Moves":
        edges, first_edge = gather(self.first_edge, moves)
        return Moves(self.sources[moves], first_edge, self.targets[edges], self.chances[edges])

    def any_edge(self, flags: Flags) -> Flags:
        return np.bincount(self.edge_moves[flags], minlength=len(self.sources)) > 0

    def drift(self, values: Floats) -> tuple[Floats, Floats]:
        """Each move's expected change of value, and a bound on the rounding in that."""
        terms = self.chances * (values[self.targets] - values[self.edge_sources])
        spread = np.add.reduceat(np.abs(terms), self.first_edge[:-1])
        rounding = spread * (np.diff(self.first_edge) + 8) * ULP
        return np.add.reduceat(terms, self.first_edge[:-1]), rounding

    def best(self, scores: Floats) -> Indices:
        """Each source's first move of the highest score."""
        firsts = np.flatnonzero(np.diff(self.sources, prepend=-1))
        tops = np.flatnonzero(scores == np.maximum.reduceat(scores, firsts)[self.sources])
        return tops[np.diff(self.sources[tops], prepend=-1) > 0]

    def peel(self, usable: Flags, lives: Indices) -> tuple[Flags, Indices]:
        """A move that can reach a dead node is lost, and a node dies by losing `lives` moves.

        Counts `lives` down. Returns the usable moves left, and the move that each node died of.
        """
        by_target = self.edge_moves[np.argsort(self.targets, kind="stable")]
        starts = offsets(np.bincount(self.targets, minlength=len(lives)))
        left, fatal = usable.copy(), np.full(len(lives), -1)
        _peel(self.sources, starts, by_target, left, lives, fatal)
        return left, fatal

    def edge_starts(self, nodes: int) -> Indices:
        return offsets(np.bincount(self.edge_sources, minlength=nodes))


@kernel
def _peel(
    sources: Indices, starts: Indices, moves: Indices, usable: Flags, lives: Indices, fatal: Indices
) -> None:
    dead, count = np.empty(len(lives), np.int64), 0
    for node in range(len(lives)):
        if lives[node] == 0:
            dead[count] = node
            count += 1
    for place in range(len(lives)):
        if place == count:
            break
        for move in moves[starts[dead[place]] : starts[dead[place] + 1]]:
            if usable[move]:
                usable[move] = False
                lives[sources[move]] -= 1
                if lives[sources[move]] == 0:
                    dead[count], fatal[sources[move]] = sources[move], move
                    count += 1


def _merge_circles(game: Moves, nodes: int, inside: Flags) -> tuple[Moves, Indices]:
    """Make one node of each set in which play can stay for good, with a move to a last node, worth
    0, in place of the moves inside. Then every strategy ends. Also returns each node's new number.

    The sets are sought among the moves flagged `inside`.
    """
    size = int(game.sources[-1]) + 1
    while True:
        inside, _ = game.peel(inside, np.bincount(game.sources[inside], minlength=nodes))
        circling = game.subset(np.flatnonzero(inside))
        labels = components(circling.edge_starts(nodes), circling.targets).labels
        leaves = game.any_edge(labels[game.targets] != labels[game.edge_sources])
        if not (inside & leaves).any():
            break
        inside &= ~leaves
    merged = np.unique(labels[:size], return_inverse=True)[1]
    merged = np.append(merged, merged.max() + 1 + np.arange(nodes - size)).astype(np.int32)
    circles, exits = np.unique(merged[game.sources[~leaves]]), game.subset(np.flatnonzero(leaves))
    unsorted = Moves(
        np.append(merged[exits.sources], circles),
        np.append(exits.first_edge, exits.first_edge[-1] + 1 + np.arange(len(circles))),
        np.append(merged[exits.targets], np.full(len(circles), merged.max() + 1, np.int32)),
        np.append(exits.chances, np.ones(len(circles))),
    )
    return unsorted.subset(np.argsort(unsorted.sources, kind="stable")), merged


def best_reply(
    game: Moves, guess: Floats, scale: float, tick: Callable[[], None]
) -> tuple[Floats, Floats] | None:
    """A proven ceiling for a lone maximiser, as the unrounded sum of two arrays, or None."""
    # Circles without chance go first: the general search would peel them off one by one.
    game, first = _merge_circles(game, len(guess), np.diff(game.first_edge) == 1)
    game, second = _merge_circles(game, first.max() + 2, np.ones(len(game.sources), np.bool_))
    merged, values = second[first], np.zeros(second.max() + 2)
    values[merged] = guess
    slack = SLACK_A_STEP * scale
    policy, system, refinements = game.best(game.drift(values)[0]), None, 0
    for _ in range(_MOST_ROUNDS):
        tick()
        if system is None:
            chain = game.subset(policy)
            edges = chain.edge_starts(len(values)), chain.targets, chain.chances
            system = LinearSystem(*edges, precision=_ROUGH)
        # Paying a little for each step lifts the solution clear of the rounding.
        coarse, rounding = game.drift(values)
        rewards = np.zeros(len(values))
        rewards[: len(policy)] = (coarse + 2 * rounding + slack)[policy]
        try:
            correction = system.totals(rewards, lambda _: tick())
        except SolverError:
            return None
        fine, fine_rounding = game.drift(correction)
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
