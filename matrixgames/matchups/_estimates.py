"""What the results leave open: pairs that never met, and the luck in the games that were played."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from matrixgames._runtime.arrays import Floats
from matrixgames.matchups._table import Table

_CELLS_PER_STACK = 2**21
_MOST_LOPSIDED = 0.99
_MOST_BORROWED = 100


class Pairs(NamedTuple):
    """An element for each pair of the upper triangle."""

    means: Floats
    games: Floats
    draws: Floats
    scatter: Floats
    """The sum of the squared distances of single games from their mean."""


def by_strength(table: Table) -> Floats:
    """The advantages that one strength for each name would give.

    The strengths are fitted by least squares to the pairs that met: to their log odds, or to their
    winnings. Groups that never met each other are taken to be equally strong on average.
    """
    gaps, weights = np.nan_to_num(table._pooled.advantages), table._pooled.weights
    if table.even:
        shrunk = gaps if table.games is None else gaps * weights / (weights + 1)
        gaps = 2 * np.arctanh(np.clip(2 * shrunk, 1 - 2 * _MOST_LOPSIDED, 2 * _MOST_LOPSIDED - 1))
    laplacian = np.diag(weights.sum(axis=1)) - weights
    strengths = np.linalg.lstsq(laplacian, (weights * gaps).sum(axis=1), rcond=1e-12)[0]
    differences = strengths[:, None] - strengths
    differences[np.abs(differences) < 1e-10 * np.abs(gaps).max()] = 0
    return np.asarray(np.tanh(differences / 2) / 2 if table.even else differences)


def two_views(table: Table, advantages: Floats) -> tuple[Pairs, Pairs]:
    """The pairs as they were played, and shrunk towards the strengths (empirical Bayes).

    Luck shows as cycles, and redrawing the first view adds more of them; alone, it underrates the
    best names of a large league. The second, alone, would hide the few real cycles of a league.
    """
    upper = np.triu_indices(len(advantages), 1)
    means, games, draws, squares = (part[upper] for part in (advantages, *table._pooled[1:]))
    totals = (games - draws) / 4 if table.even else squares
    played = Pairs(means, games, draws, np.maximum(totals - games * means**2, 0))
    met, fitted = games > 0, by_strength(table)[upper]
    freedom = met.sum() - len(advantages) + 1
    variance = played.scatter.sum() / max(games.sum() - met.sum(), 1)
    if freedom <= 0 or not variance:
        return played, played
    unexplained = ((means - fitted) ** 2).sum() / freedom - np.mean(variance / games[met])
    borrowed = variance / max(unexplained, variance / (_MOST_BORROWED * games.max()))
    growth = np.where(met, 1 + borrowed / np.where(met, games, 1), 1)
    return played, Pairs(fitted + (means - fitted) / growth, *(x * growth for x in played[1:]))


def redrawn(
    table: Table, pairs: Pairs, count: int, generator: np.random.Generator
) -> Iterator[Floats]:
    """Stacks of charts that could have given these results, each pair drawn on its own."""
    size = len(table.names)
    step = max(1, _CELLS_PER_STACK // size**2)
    for start in range(0, count, step):
        shape = min(step, count - start), len(pairs.means)
        stack = np.zeros((shape[0], size, size))
        draw = _rates if table.even else _winnings
        stack[:, *np.triu_indices(size, 1)] = draw(pairs, shape, generator)
        yield stack - stack.transpose(0, 2, 1)


def _rates(pairs: Pairs, shape: tuple[int, int], generator: np.random.Generator) -> Floats:
    """From the posterior under Jeffreys's prior. A pair that never met gets one assumed game."""
    means, games, draws, _ = pairs
    games = np.where(games > 0, games, 1)
    wins, losses = (np.maximum(games * (0.5 + sign * means) - draws / 2, 0) for sign in (1, -1))
    won, lost = (generator.standard_gamma(count + 0.5, shape) for count in (wins, losses))
    drawn = generator.standard_gamma(draws, shape) if draws.any() else 0
    return (won - lost) / (won + lost + drawn) / 2


def _winnings(pairs: Pairs, shape: tuple[int, int], generator: np.random.Generator) -> Floats:
    """From Student's t. Each pair borrows two games' worth of the spread of all games."""
    means, games, _, scatter = pairs
    overall = (scatter + games * means**2).sum() / games.sum()
    freedom = np.maximum(games - 1, 0) + 2
    errors = np.sqrt((scatter + 2 * overall) / freedom / np.maximum(games, 1))
    return np.asarray(means + errors * generator.standard_t(freedom, shape))
