"""Large dense games: rule out the actions that are plainly poor, and solve what is left."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from matrixgames._runtime.arrays import Floats
from matrixgames.lp._floats import interior, regret
from matrixgames.lp._floats.certificate import Candidate, CentredGame, certify
from matrixgames.lp._waiting import Report, pulse

_ROUNDS = 100
_MARGIN = 8.0
"""An action stays if it is within this many gaps of the best."""
_LIFT = 0.05
_MOST_KEPT = 0.6
"""With a larger share of the cells, it is as quick to solve the whole game."""


def candidates(game: CentredGame, report: Report) -> Iterator[Candidate]:
    """If an answer is refused, the actions that beat it come back in."""
    payoffs, tick = game.payoffs, pulse(report, "finding the likely actions")
    products = regret.in_single_precision(game.clipped().astype(np.float32))
    for average in islice(regret.rounds(payoffs.shape, *products), _ROUNDS):
        tick()
        gains, losses, margin = average.gains, average.losses, _MARGIN * average.gap
    del products
    rows, columns = gains >= gains.max() - margin, losses <= losses.min() + margin
    for _ in range(2):
        if not 0 < rows.mean() * columns.mean() <= _MOST_KEPT:
            return
        part = replace(game, payoffs=payoffs[np.ix_(rows, columns)])
        start = _inside(average.x[rows]), _inside(average.y[columns])
        found = next(
            (c for c in interior.candidates(part, report, start) if certify(part, c)), None
        )
        if found is None:
            return
        x, y = np.zeros(len(rows)), np.zeros(len(columns))
        x[rows], y[columns] = found.x, found.y
        basis = found.basis and (
            np.flatnonzero(rows)[found.basis[0]],
            np.flatnonzero(columns)[found.basis[1]],
        )
        yield Candidate(x, y, basis)
        gains, losses = payoffs @ y, x @ payoffs
        rows, columns = (
            rows | (gains >= gains.max() - 2 * margin),
            columns | (losses <= losses.min() + 2 * margin),
        )


def _inside(weights: Floats) -> Floats:
    """A strategy that keeps the interior-point method well clear of the boundary."""
    lifted = weights + _LIFT / len(weights)
    return np.asarray(lifted / lifted.sum())
