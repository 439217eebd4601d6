"""Predictive regret matching (Farina, Kroer and Sandholm, 2021): a few digits, very cheaply.

A round takes one product with the payoffs for each player, and it has no step size to tune.
"""

import itertools
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import blas

from matrixgames._runtime.arrays import Floats

Product: TypeAlias = Callable[[Floats], Any]


class Average(NamedTuple):
    """The strategies so far, and what each action gains or concedes against them."""

    x: Floats
    y: Floats
    gains: Floats
    losses: Floats

    @property
    def gap(self) -> float:
        return float(self.gains.max() - self.losses.min())


def rounds(
    shape: tuple[int, int], row_payoffs: Product, column_payoffs: Product
) -> Iterator[Average]:
    x, y = (np.full(count, 1 / count) for count in shape)
    row_regrets, column_regrets = map(np.zeros, shape)
    average = Average(x, y, 0 * x, 0 * y)
    for count in itertools.count():
        gains = row_payoffs(y)
        x = _matched(row_regrets, gains, x)
        losses = column_payoffs(x)
        share = 4 / (count + 4)  # a round weighs about as much as its number cubed
        pairs = zip(average, (x, y, gains, losses), strict=True)
        average = Average(*(old + share * (new - old) for old, new in pairs))
        yield average
        y = _matched(column_regrets, -losses, y)


def _matched(regrets: Floats, gains: Floats, strategy: Floats) -> Floats:
    """Add this round's regrets, and play as if they were to come once more."""
    latest = gains - (gains * strategy).sum()
    np.maximum(regrets + latest, 0, out=regrets)
    weights = np.maximum(regrets + latest, 0)
    return weights / total if (total := weights.sum()) else strategy


def in_single_precision(payoffs: NDArray[np.float32]) -> tuple[Product, Product]:
    """With SciPy's BLAS, which the interior-point method uses too."""
    return partial(blas.sgemv, 1.0, payoffs.T, trans=1), partial(blas.sgemv, 1.0, payoffs.T)
