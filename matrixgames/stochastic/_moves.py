"""A part of a game as a list of moves, with its attractors and end components."""

from dataclasses import dataclass, replace

import numpy as np

from matrixgames._model.components import components
from matrixgames._model.graph import Flags, Floats, Indices, gather, offsets, run_numbers
from matrixgames._runtime.jit import kernel
from matrixgames.game import BOTH
from matrixgames.stochastic._bounded import ULP, BoundedGame


@dataclass(eq=False)
class Moves:
    """Moves from `sources`, which ascend, and their edges. Higher nodes have no moves."""

    sources: Indices
    first_edge: Indices
    targets: Indices
    chances: Floats
    gains: Floats
    """At least what each move pays the player whose ceiling is sought."""

    def __post_init__(self) -> None:
        self.edge_moves = run_numbers(self.first_edge)
        self.edge_sources = self.sources[self.edge_moves]

    def subset(self, moves: Indices) -> "Moves":
        edges, first_edge = gather(self.first_edge, moves)
        targets, chances = self.targets[edges], self.chances[edges]
        return Moves(self.sources[moves], first_edge, targets, chances, self.gains[moves])

    def any_edge(self, flags: Flags) -> Flags:
        return np.bincount(self.edge_moves[flags], minlength=len(self.sources)) > 0

    def drift(self, values: Floats, *, paid: bool = True) -> tuple[Floats, Floats]:
        """Each move's gain and expected change of value, and a bound on the rounding in that."""
        terms = self.chances * (values[self.targets] - values[self.edge_sources])
        gains = self.gains * paid
        spread = np.add.reduceat(np.abs(terms), self.first_edge[:-1]) + np.abs(gains)
        rounding = spread * (np.diff(self.first_edge) + 8) * ULP
        return np.add.reduceat(terms, self.first_edge[:-1]) + gains, rounding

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

    def ways_out(self, usable: Flags, nodes: int) -> Indices:
        """For each source, a usable move on a shortest way to a node without moves, or -1."""
        size = int(self.sources[-1]) + 1
        return self.attract(usable, (np.arange(nodes) < size).astype(np.int64))[1][:size]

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

    def end_components_with(self, usable: Flags, marked: Flags, nodes: int) -> Flags:
        """The moves of those end components of the usable moves that hold a marked one."""
        inside, labels = self.end_components(usable, nodes)
        return inside & np.isin(labels[self.sources], labels[self.sources[inside & marked]])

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


class Subgame:
    """The moves of some states. Its nodes are these members, the other states that they lead to,
    and a last one, worth 0, to which discounting leads."""

    def __init__(self, bounded: BoundedGame, members: Indices) -> None:
        self.numbers, self.first_move = gather(bounded.first_move, members)
        """Each move's number in the whole game."""
        edges, first_edge = gather(bounded.first_edge, self.numbers)
        reached = bounded.targets[edges]
        self.states = np.concatenate([members, np.setdiff1d(reached, members)])
        ranks = np.argsort(self.states)
        targets = ranks[np.searchsorted(self.states, reached, sorter=ranks)].astype(np.int32)
        chances = bounded.chances[bounded.codes[edges]]
        chances /= np.repeat(np.add.reduceat(chances, first_edge[:-1]), np.diff(first_edge))
        if bounded.leak:
            targets = np.insert(targets, first_edge[1:], len(self.states))
            chances = np.insert(chances * bounded.discount, first_edge[1:], bounded.leak)
            first_edge = first_edge + np.arange(len(first_edge))
        sources = run_numbers(self.first_move)
        self.size, self.nodes = len(members), len(self.states) + 1
        self.ceilings = np.vstack([bounded.ceilings[self.states], np.zeros(2)])
        self.gains = np.zeros((len(sources), 2))
        if len(bounded.gain_codes):
            self.gains = bounded.gains[bounded.gain_codes[self.numbers]]
        self.moves = Moves(sources, first_edge, targets, chances, self.gains[:, 0])
        self.owners = bounded.owners[members]
        self.columns = np.select(
            [self.owners == BOTH, self.owners == 1],
            [bounded.columns[members], np.diff(self.first_move)],
            1,
        )
        """A turn is a matrix of one column or of one row."""

    def paying(self, player: int) -> Moves:
        return replace(self.moves, gains=self.gains[:, player]) if player else self.moves

    def weights(self, bounded: BoundedGame, player: int) -> Floats:
        """For each move, the probability that the player's recorded strategy allows it."""
        sources = self.moves.sources
        is_chosen = self.numbers == bounded.choices[self.states[sources]]
        weights = np.where(self.owners[sources] == player, is_chosen, 1.0)
        pairs = self.owners[sources] == BOTH
        weights[pairs] = bounded.weights[self.numbers[pairs], player]
        return weights

    def replies(self, player: int) -> Indices:
        """For each move, the first that has the same choice of this player's in it."""
        firsts, columns = self.first_move[self.moves.sources], self.columns[self.moves.sources]
        row, column = np.divmod(np.arange(len(firsts)) - firsts, columns)
        return np.asarray(firsts + (column if player else row * columns))

    def blend(self, player: int, weights: Floats, groups: Indices) -> Moves:
        """One move for each group, which mixes the group's moves by their weights."""
        used = np.flatnonzero(weights)
        used = used[np.argsort(groups[used], kind="stable")]
        parts, weights = self.paying(player).subset(used), weights[used]
        firsts = np.flatnonzero(np.diff(groups[used], prepend=-1))
        gains = np.add.reduceat(weights * parts.gains, firsts)
        turnover = np.add.reduceat(weights * np.abs(parts.gains), firsts)
        gains += turnover * (np.diff(firsts, append=len(used)) + 2) * ULP
        first_edge = parts.first_edge[np.append(firsts, len(used))]
        chances = parts.chances * weights[parts.edge_moves]
        return Moves(parts.sources[firsts], first_edge, parts.targets, chances, gains)
