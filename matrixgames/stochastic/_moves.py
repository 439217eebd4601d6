"""A part of a game as a list of moves, with its attractors and end components."""

import numpy as np

from matrixgames._model.components import components
from matrixgames._model.graph import Flags, Floats, Indices, gather, offsets, run_numbers
from matrixgames._runtime.jit import kernel
from matrixgames.stochastic._sweeps import ULP, BoundedGame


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

    def attract(self, usable: Flags, lives: Indices) -> tuple[Flags, Indices]:
        """A move that can reach a dead node is lost, and a node dies by losing `lives` moves.

        Counts `lives` down. Returns the usable moves left, and the move that each node died of.
        """
        by_target = self.edge_moves[np.argsort(self.targets, kind="stable")]
        starts = offsets(np.bincount(self.targets, minlength=len(lives)))
        left, fatal = usable.copy(), np.full(len(lives), -1)
        _attract(self.sources, starts, by_target, left, lives, fatal)
        return left, fatal

    def end_components(self, usable: Flags, nodes: int) -> tuple[Flags, Indices]:
        """The usable moves that play can repeat for ever, and a label for each node: the same
        throughout a maximal end component, and its own for a node that is in none."""
        while True:
            usable, _ = self.attract(usable, np.bincount(self.sources[usable], minlength=nodes))
            staying = self.subset(np.flatnonzero(usable))
            labels = components(staying.edge_starts(nodes), staying.targets).labels
            leaves = self.any_edge(labels[self.targets] != labels[self.edge_sources])
            if not (usable & leaves).any():
                return usable, labels
            usable &= ~leaves

    def edge_starts(self, nodes: int) -> Indices:
        return offsets(np.bincount(self.edge_sources, minlength=nodes))


@kernel
def _attract(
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


def subgame(bounded: BoundedGame, members: Indices) -> tuple[Moves, Indices, Indices]:
    """The members' moves. Also each node's state, the members first, and each move's number."""
    moves, first_move = gather(bounded.first_move, members)
    edges, first_edge = gather(bounded.first_edge, moves)
    reached = bounded.targets[edges]
    nodes = np.concatenate([members, np.setdiff1d(reached, members)])
    ranks = np.argsort(nodes)
    targets = ranks[np.searchsorted(nodes, reached, sorter=ranks)].astype(np.int32)
    return Moves(run_numbers(first_move), first_edge, targets, bounded.chances[edges]), nodes, moves
