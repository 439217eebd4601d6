"""Bounds for components with simultaneous moves, among which sweeps would crawl or stall.

Strategies are read from the matrices at guessed values. Each counts only for what the opponent's
proven best reply leaves it, so a bad guess costs time and nothing else.
"""

from collections.abc import Callable
from itertools import product

import numpy as np

from matrixgames._model.graph import Floats, Indices
from matrixgames._model.linear import LinearSystem
from matrixgames.errors import SolverError
from matrixgames.game import BOTH
from matrixgames.stochastic._best_reply import best_reply
from matrixgames.stochastic._bounded import ULP, BoundedGame
from matrixgames.stochastic._matrices import equilibria, precise_strategies, workspace
from matrixgames.stochastic._moves import Subgame

_MOST_ROUNDS = 300
_IDLE_ROUNDS = 12
_STEPS_IN_A_ROUND = 20


def tighten_mixed(
    bounded: BoundedGame, members: Indices, goal: float, tick: Callable[[], None]
) -> None:
    """Replace the members' ceilings and strategies by better ones, where such can be proven."""
    part = _Matrices(bounded, members)
    sides = [_Defender(part, side, part.weights(bounded, 1 - side), tick) for side in (0, 1)]

    def within_bounds(values: Floats) -> Floats:
        inside = np.clip(values, -sides[1].ceilings, sides[0].ceilings)[: part.size]
        return np.append(inside, (part.ceilings[part.size :] @ [0.5, -0.5]))

    with np.errstate(all="ignore"):
        shapley = newton = within_bounds(np.zeros(part.nodes))
        idle, narrowest = 0, np.inf
        for _ in range(_MOST_ROUNDS):
            for _ in range(_STEPS_IN_A_ROUND):
                tick()
                shapley = within_bounds(part.shapley_step(shapley))
            newton = within_bounds(part.newton_step(shapley if idle % 4 == 1 else newton))
            part.is_careful = idle >= _IDLE_ROUNDS // 2
            for defender, sign in zip(sides, (1, -1), strict=True):
                defender.improve(sign * newton, sign * shapley)
            gaps = sides[0].ceilings + sides[1].ceilings
            total = gaps[: part.size].sum()
            idle, narrowest = (0, total) if total < 0.98 * narrowest else (idle + 1, narrowest)
            if gaps.max() <= goal or idle == _IDLE_ROUNDS:
                break

    owners = part.owners[part.moves.sources]
    for side, defender in enumerate(sides):
        bounded.ceilings[members, side] = defender.ceilings[: part.size]
        bounded.weights[part.numbers[owners == BOTH], 1 - side] = defender.weights[owners == BOTH]
        chosen = (owners == 1 - side) & (defender.weights > 0)
        bounded.choices[members[part.moves.sources[chosen]]] = part.numbers[chosen]


class _Matrices(Subgame):
    """Every state as a matrix game."""

    def __init__(self, bounded: BoundedGame, members: Indices) -> None:
        super().__init__(bounded, members)
        self._room = workspace(self.first_move, self.columns)
        self.is_careful = False
        """Whether `strategies` solves again, in fractions, what floats have solved badly."""

    def equilibria(self, drift: Floats) -> Floats:
        weights = np.empty((len(drift), 2))
        equilibria(self.first_move, self.columns, drift, weights, self._room)
        return weights

    def strategies(self, drift: Floats) -> Floats:
        weights = self.equilibria(drift)
        if self.is_careful:
            gaps = self.most(0, weights[:, 1], drift) + self.most(1, weights[:, 0], -drift)
            for node in np.flatnonzero(gaps > 64 * ULP * np.abs(drift).max()):
                moves = slice(*self.first_move[node : node + 2])
                mixtures = precise_strategies(drift[moves].reshape(-1, self.columns[node]))
                weights[moves] = list(product(*mixtures))
        return weights

    def most(self, player: int, weights: Floats, drift: Floats) -> Floats:
        """In each state, the most that the player gains in one step against the other's weights."""
        replies = self.replies(player)
        by_reply = np.bincount(replies, weights * drift)
        return np.maximum.reduceat(by_reply[replies], self.first_move[:-1])

    def shapley_step(self, values: Floats) -> Floats:
        """From 0, these come to the value in the end."""
        drift = self.moves.drift(values)[0]
        played = self.equilibria(drift).prod(axis=1)
        return values + np.bincount(self.moves.sources, played * drift, self.nodes)

    def newton_step(self, values: Floats) -> Floats:
        """The values of the strategies for these values (Pollatschek and Avi-Itzhak)."""
        played = self.equilibria(self.moves.drift(values)[0]).prod(axis=1)
        chain = self.blend(0, played, self.moves.sources)
        system = LinearSystem(chain.edge_starts(self.nodes), chain.targets, chain.chances)
        gains = np.where(system.closed[: self.size], 0, chain.gains)
        try:
            totals = system.totals(np.append(gains, values[self.size :]))
        except SolverError:
            return values
        return totals if np.isfinite(totals).all() else values


class _Defender:
    """The player who wants one side's ceilings low. `weights` always achieve `ceilings`."""

    def __init__(self, part: _Matrices, side: int, weights: Floats, tick: Callable[[], None]):
        self._part, self._side, self._tick = part, side, tick
        self._game, self._replies = part.paying(side), part.replies(side)
        self.weights, self.ceilings = weights, part.ceilings[:, side]
        self._tried: set[int] = set()

    def improve(self, *guesses: Floats) -> None:
        """All values are the attacker's."""
        sources = self._game.sources
        for guess in guesses:
            weights = self._strategy(guess)
            self._try(weights, guess)
            # An attacker who is ahead can wait for a slip, however rare, so rare choices go.
            for rare in (1e-9, 1e-3):
                slips = (weights < rare) & (guess[sources] >= 0)
                self._try(self._scaled(np.where(slips, 0, weights)), guess)
        if np.isfinite(self.ceilings).all():
            # A defender who is ahead has to make progress, and does by aiming short of the value.
            for share in (0.0, 0.5, 0.9):
                aim = self.ceilings + share * (guesses[0] - self.ceilings)
                aim[self._part.size :] = self.ceilings[self._part.size :]
                weights, drift = self._strategy(aim), self._game.drift(aim)[0]
                new, old = (self._part.most(self._side, w, drift) for w in (weights, self.weights))
                self._try(np.where((new < old)[sources], weights, self.weights), aim)

    def _strategy(self, values: Floats) -> Floats:
        drift = self._game.drift(values)[0]
        return self._part.strategies(-drift if self._side else drift)[:, 1 - self._side]

    def _scaled(self, weights: Floats) -> Floats:
        return weights / np.bincount(self._replies, weights)[self._replies]

    def _try(self, weights: Floats, guess: Floats) -> None:
        """Take this strategy in the states where it is proven better."""
        proven = self._prove(weights, guess)
        if proven is None:
            return
        noise = 8 * ULP * np.abs(proven).max()
        better = proven < self.ceilings - noise
        if better.any() and (proven > self.ceilings + noise).any():
            merged = np.where(better[self._game.sources], weights, self.weights)
            if not np.array_equal(merged, weights):  # else only rounding has raised a ceiling
                weights, proven = merged, self._prove(merged, np.minimum(proven, self.ceilings))
        if better.any() and proven is not None and proven.sum() < self.ceilings.sum():
            self.weights, self.ceilings = weights, proven

    def _prove(self, weights: Floats, guess: Floats) -> Floats | None:
        if (key := hash(weights.tobytes())) in self._tried:
            return None
        self._tried.add(key)
        size, exits = self._part.size, self.ceilings[self._part.size :]
        moves, values = (
            self._part.blend(self._side, weights, self._replies),
            np.append(guess[:size], exits),
        )
        scale = max(np.abs(values).max(), np.abs(moves.gains).max())
        reply = best_reply(moves, values, scale, self._tick)
        return reply and np.append(np.nextafter(reply[0] + reply[1], np.inf)[:size], exits)
