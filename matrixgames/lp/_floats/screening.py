"""Large dense games: rule out the actions that are plainly poor, and solve what is left."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from matrixgames._runtime.arrays import Floats
from matrixgames.lp._floats import interior, regret
from matrixgames.lp._floats.certificate import Candidate, CentredGame, certify
from matrixgames.lp._waiting import Report, pulse

_ROUNDS = 100
_MARGINS = 8, 16
"""An action stays if it is within this many gaps of the best: at the first try, and the second."""
_MOST_KEPT = 0.6
"""With a larger share of the cells, it is as quick to solve the whole game."""
_PENALTY = 1e5
"""In the game's unit. Where such payoffs are left, even poor actions are played a little."""
_LIFT = 0.05


def candidates(
    game: CentredGame, report: Report, rough: regret.Average | None = None
) -> Iterator[Candidate]:
    rough = rough or rough_answer(game, report)
    for margin in _MARGINS:
        rows = np.flatnonzero(rough.gains >= rough.gains.max() - margin * rough.gap)
        columns = np.flatnonzero(rough.losses <= rough.losses.min() + margin * rough.gap)
        if not 0 < len(rows) * len(columns) <= _MOST_KEPT * game.payoffs.size:
            return
        part = replace(game, payoffs=game.payoffs[np.ix_(rows, columns)])
        if max(-part.payoffs.min(), part.payoffs.max()) > _PENALTY:
            return
        start = _inside(rough.x[rows]), _inside(rough.y[columns])
        for found in interior.candidates(part, report, start):
            if certify(part, found):
                x, y = map(np.zeros, game.payoffs.shape)
                x[rows], y[columns] = found.x, found.y
                basis = found.basis and (rows[found.basis[0]], columns[found.basis[1]])
                yield Candidate(x, y, basis)
                break


def rough_answer(game: CentredGame, report: Report) -> regret.Average:
    tick = pulse(report, "finding the likely actions")
    products = regret.in_single_precision(game.clipped().astype(np.float32))
    averages = regret.rounds(game.payoffs.shape, *products)
    for _ in range(_ROUNDS):
        tick()
        average = next(averages)
    return average


def _inside(weights: Floats) -> Floats:
    """A strategy that keeps the interior-point method well clear of the boundary."""
    lifted = weights + _LIFT / len(weights)
    return np.asarray(lifted / lifted.sum())
