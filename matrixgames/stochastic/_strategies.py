"""Strategy iteration in floats, for states among which sweeps would crawl.

One player's strategy is fixed and the opponent's best reply is found by linear algebra. Nothing
computed is trusted: a ceiling counts only once every move is checked, rounding included, not to
rise above it on average.
"""

from collections.abc import Callable

import numpy as np

from matrixgames._jit import kernel
from matrixgames.errors import SolverError
from matrixgames.markov._components import components
from matrixgames.markov._graph import Flags, Floats, Indices, gather, offsets, run_numbers
from matrixgames.markov._linear import LinearSystem
from matrixgames.stochastic._sweeps import ULP, Arena

_MOST_ROUNDS = 300
_MOST_REFINEMENTS = 6
_SLACK_A_STEP = 1e-25
_TIE = 1e-12


class _Moves:
    """Moves from `sources`, which ascend, and their edges. Higher nodes have no moves."""

    def __init__(self, sources: Indices, first_edge: Indices, targets: Indices, chances: Floats):
        self.sources, self.first_edge = sources, first_edge
        self.targets, self.chances = targets, chances
        self.edge_moves = run_numbers(first_edge)
        self.edge_sources = sources[self.edge_moves]

    def subset(self, moves: Indices) -> "_Moves":
        edges, first_edge = gather(self.first_edge, moves)
        return _Moves(self.sources[moves], first_edge, self.targets[edges], self.chances[edges])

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

    def staying(self, usable: Flags, lives: Indices) -> Flags:
        """The usable moves that cannot reach a dead node. A node dies by losing `lives` moves."""
        by_target = self.edge_moves[np.argsort(self.targets, kind="stable")]
        starts = offsets(np.bincount(self.targets, minlength=len(lives)))
        return _peel(self.sources, starts, by_target, usable.copy(), lives)

    def edge_starts(self, nodes: int) -> Indices:
        return offsets(np.bincount(self.edge_sources, minlength=nodes))


@kernel
def _peel(
    sources: Indices, starts: Indices, moves: Indices, usable: Flags, lives: Indices
) -> Flags:
    dead, count = np.empty(len(lives), np.int64), 0
    for node in range(len(lives)):
        if lives[node] == 0:
            dead[count] = node
            count += 1
    while count:
        count -= 1
        node = dead[count]
        for move in moves[starts[node] : starts[node + 1]]:
            if usable[move]:
                usable[move] = False
                lives[sources[move]] -= 1
                if lives[sources[move]] == 0:
                    dead[count] = sources[move]
                    count += 1
    return usable


def tighten(arena: Arena, members: Indices, tick: Callable[[], None]) -> None:
    """Replace the members' ceilings and moves by better ones, where such can be proven."""
    moves, first_move = gather(arena.first_move, members)
    edges, first_edge = gather(arena.first_edge, moves)
    reached = arena.targets[edges]
    nodes = np.concatenate([members, np.setdiff1d(reached, members)])
    ranks = np.argsort(nodes)
    targets = ranks[np.searchsorted(nodes, reached, sorter=ranks)].astype(np.int32)
    game = _Moves(run_numbers(first_move), first_edge, targets, arena.chances[edges])
    shift = arena.first_move[members] - first_move[:-1]
    for side in range(2):
        defends = arena.owners[members] != side
        choices = arena.choices[members] - shift
        with np.errstate(all="ignore"):
            ceilings, choices = _defend(game, defends, choices, arena.ceilings[nodes, side], tick)
        arena.ceilings[members, side] = ceilings[: len(members)]
        arena.choices[members[defends]] = (choices + shift)[defends]


def _defend(
    game: _Moves, defends: Flags, choices: Indices, ceilings: Floats, tick: Callable[[], None]
) -> tuple[Floats, Indices]:
    """Improve the strategy of the player who wants low values. Returns the best proven."""
    size, scale = len(defends), np.abs(ceilings).max()
    best, guess, tried = (ceilings, choices), ceilings, set()
    for _ in range(_MOST_ROUNDS):
        tried.add(hash(choices.tobytes()))
        allowed = ~defends[game.sources]
        allowed[choices[defends]] = True
        reply = _best_reply(game.subset(np.flatnonzero(allowed)), guess, scale, tick)
        if reply is None:
            break
        guess, correction = reply
        proven = np.nextafter(guess + correction, np.inf)
        if (proven - best[0])[:size].mean() < 2 * ULP * scale:
            # The first strategy achieves the ceilings that came with it, too.
            best = (np.minimum(proven, ceilings) if len(tried) == 1 else proven), choices
        (coarse, rounding), (fine, _) = game.drift(guess), game.drift(correction)
        drift = coarse + fine
        lowest = game.best(-drift)
        margin = 4 * (rounding[lowest] + rounding[choices] + _SLACK_A_STEP * scale)
        switches = defends & (drift[lowest] < drift[choices] - margin)
        if switches.any():
            choices = np.where(switches, lowest, choices)
        else:
            ties = np.abs(drift) <= _TIE * scale
            choices = _with_stalling(game, defends, choices, ties, guess > _TIE * scale)
        if hash(choices.tobytes()) in tried:
            break
    return best


def _with_stalling(
    game: _Moves, defends: Flags, choices: Indices, ties: Flags, losing: Flags
) -> Indices:
    """Stall wherever the opponent cannot get out without giving something up."""
    size = len(defends)
    lives = np.zeros(len(losing), np.int64)
    lives[:size] = np.where(defends, np.bincount(game.sources[ties], minlength=size), 1)
    lives[~losing] = 0
    stays = game.staying(ties, lives)
    switches = defends & (lives[:size] > 0) & ~stays[choices]
    return np.where(switches, game.best(stays.astype(np.float64)), choices)


def _merge_circles(game: _Moves, nodes: int) -> tuple[_Moves, Indices]:
    """Make one node of each set in which play can stay for good, with a move to a last node, worth
    0, in place of the moves inside. Then every strategy ends. Also returns each node's new number.
    """
    size = int(game.sources[-1]) + 1
    inside = np.ones(len(game.sources), np.bool_)
    while True:
        inside = game.staying(inside, np.bincount(game.sources[inside], minlength=nodes))
        circling = game.subset(np.flatnonzero(inside))
        labels = components(circling.edge_starts(nodes), circling.targets).labels
        leaves = inside & game.any_edge(labels[game.targets] != labels[game.edge_sources])
        if not leaves.any():
            break
        inside &= ~leaves
    merged = np.unique(labels[:size], return_inverse=True)[1]
    merged = np.append(merged, merged.max() + 1 + np.arange(nodes - size)).astype(np.int32)
    circles, exits = np.unique(merged[circling.sources]), game.subset(np.flatnonzero(~inside))
    unsorted = _Moves(
        np.append(merged[exits.sources], circles),
        np.append(exits.first_edge, exits.first_edge[-1] + 1 + np.arange(len(circles))),
        np.append(merged[exits.targets], np.full(len(circles), merged.max() + 1, np.int32)),
        np.append(exits.chances, np.ones(len(circles))),
    )
    return unsorted.subset(np.argsort(unsorted.sources, kind="stable")), merged


def _best_reply(
    game: _Moves, guess: Floats, scale: float, tick: Callable[[], None]
) -> tuple[Floats, Floats] | None:
    """A proven ceiling for a lone maximiser, as the unrounded sum of two arrays, or None."""
    game, merged = _merge_circles(game, len(guess))
    values = np.zeros(merged.max() + 2)
    values[merged] = guess
    slack = _SLACK_A_STEP * scale
    policy, system, refinements = game.best(game.drift(values)[0]), None, 0
    for _ in range(_MOST_ROUNDS):
        tick()
        if system is None:
            chain = game.subset(policy)
            system = LinearSystem(chain.edge_starts(len(values)), chain.targets, chain.chances)
        # Paying a little for each step lifts the solution clear of the rounding.
        coarse, rounding = game.drift(values)
        rewards = np.zeros(len(values))
        rewards[: len(policy)] = (coarse + 2 * rounding + slack)[policy]
        try:
            correction = system.totals(rewards)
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
