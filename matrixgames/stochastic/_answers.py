"""The answers for a game whose whole graph is at hand, in floats or in fractions."""

import math

import numpy as np

from matrixgames._model.graph import Floats, GameGraph
from matrixgames.game import BOTH
from matrixgames.stochastic._bounded import BoundedGame
from matrixgames.stochastic._numbered import Answers


class FloatAnswers(Answers):
    """A value is the middle of its bounds."""

    def __init__(self, bounded: BoundedGame) -> None:
        self.bounded, self.error_bound = bounded, error_bound(bounded.ceilings)
        self.players, self.first_move = bounded.owners, bounded.first_move

    def bounds(self, state: int) -> tuple[float, float]:
        return bounds_of(self.bounded.ceilings, state)

    def best_place(self, state: int) -> int:
        return int(self.bounded.choices[state] - self.first_move[state])

    def move_values(self, state: int) -> list[float]:
        return list(mean_values(self.bounded, *self.first_move[state : state + 2]).tolist())

    def weights(self, state: int, player: int) -> list[float]:
        moves = slice(*self.first_move[state : state + 2])
        return list(self.bounded.weights[moves, player].tolist())

    def all_weights(self, graph: GameGraph) -> Floats | None:
        is_same = np.array_equal(graph.first_move, self.first_move)
        return played_weights(self.bounded) if is_same else None


def played_weights(bounded: BoundedGame) -> Floats:
    weights = np.zeros((len(bounded.first_edge) - 1, 2))
    weights[: len(bounded.weights)] = bounded.weights
    weights[bounded.choices[(np.diff(bounded.first_move) > 0) & (bounded.owners != BOTH)]] = 1
    return weights


def bounds_of(ceilings: Floats, state: int) -> tuple[float, float]:
    return 0.0 - ceilings.item(state, 1), ceilings.item(state, 0) + 0.0


def centre_on_zero(ceilings: Floats, tolerance: float) -> None:
    """Widen bounds that lie about evenly round 0, so that a fair game is worth 0, not noise."""
    for start in range(0, len(ceilings), 2**16):
        upper, depth = ceilings[start : start + 2**16].T
        wider = np.maximum(upper, depth)
        even = (np.minimum(upper, depth) > wider / 2) & (wider < tolerance / 8)
        upper[even] = depth[even] = wider[even]


def error_bound(ceilings: Floats) -> float:
    error = 0.0
    for start in range(0, len(ceilings), 2**16):
        upper, lower = ceilings[start : start + 2**16, 0], -ceilings[start : start + 2**16, 1]
        middle = (lower + upper) / 2
        error = max(error, (upper - middle).max(), (middle - lower).max())
    return math.nextafter(error, math.inf) if error else 0.0


def mean_values(bounded: BoundedGame, begin: int, end: int) -> Floats:
    """Of a run of moves, by the middles of the bounds."""
    starts = bounded.first_edge[begin : end + 1]
    edges, starts = slice(starts[0], starts[-1]), starts[:-1] - starts[0]
    chances, after = bounded.chances[bounded.codes[edges]], bounded.ceilings[bounded.targets[edges]]
    totals = np.add.reduceat(chances * ((after[:, 0] - after[:, 1]) / 2), starts)
    values = bounded.discount * totals / np.add.reduceat(chances, starts)
    if len(bounded.gain_codes):
        gains = bounded.gains[bounded.gain_codes[begin:end]]
        values += (gains[:, 0] - gains[:, 1]) / 2
    return np.asarray(values + 0.0)
