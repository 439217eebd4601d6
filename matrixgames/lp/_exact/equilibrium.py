"""Exact equilibria of games in whole numbers."""

from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from matrixgames.errors import SolverError
from matrixgames.lp._exact.tableau import Basis, Tableau, Weights

SMALL_CELLS = 256
"""Up to here, pivoting in Python's integers beats a float solution made exact."""
_ZERO = Fraction(0)


class ExactAnswer(NamedTuple):
    value: Fraction
    x: tuple[Fraction, ...]
    y: tuple[Fraction, ...]


def solve_integers(
    rows: list[list[int]], guess: Callable[[], Basis] | None, tick: Callable[[], object]
) -> ExactAnswer:
    """A checked equilibrium. Unless there is a saddle point, `guess` says where to start."""
    minima, maxima = list(map(min, rows)), list(map(max, zip(*rows, strict=True)))
    floor = max(minima)
    if floor == min(maxima):
        x, y, value = {minima.index(floor): 1}, {maxima.index(floor): 1}, Fraction(floor)
    else:
        shifted = [[payoff - floor + 1 for payoff in row] for row in rows]
        if guess is None:
            tableau = Tableau.at_origin(shifted)
            tableau.on_pivot = tick
            tableau.maximise()
            x, y = tableau.weights()
        else:
            from matrixgames.lp._exact.basis import solve_from_basis

            x, y = solve_from_basis(shifted, guess(), minima.index(floor), tick)
        value = _proven_value(rows, x, y)
    return ExactAnswer(value, _probabilities(x, len(minima)), _probabilities(y, len(maxima)))


def _proven_value(rows: list[list[int]], x: Weights, y: Weights) -> Fraction:
    lower, upper = guarantees(rows, x, y)
    if min(*x.values(), *y.values()) < 0 or lower != upper:
        raise SolverError("the exact solution failed its check")
    return upper


def guarantees(rows: list[list[int]], x: Weights, y: Weights) -> tuple[Fraction, Fraction]:
    """The least that x gains, and the most that y concedes."""
    upper = max(sum([row[j] * weight for j, weight in y.items()]) for row in rows)
    scaled_rows = ([weight * payoff for payoff in rows[i]] for i, weight in x.items())
    lower = min(map(sum, zip(*scaled_rows, strict=True)))
    return Fraction(lower, sum(x.values())), Fraction(upper, sum(y.values()))


def _probabilities(weights: Weights, count: int) -> tuple[Fraction, ...]:
    total, probabilities = sum(weights.values()), [_ZERO] * count
    for action, weight in weights.items():
        probabilities[action] = Fraction(weight, total)
    return tuple(probabilities)
