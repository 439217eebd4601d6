"""The result of solving a game."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np

from matrixgames._runtime.arrays import Floats, integer_rows, stored_rows
from matrixgames._runtime.display import Table, bound_text
from matrixgames._runtime.labels import MOST_SHOWN, SIDES, Labelled
from matrixgames._runtime.numbers import Rational, float_above, to_float
from matrixgames._runtime.typeset import Publishable, numeral
from matrixgames.lp._exact.equilibrium import guarantees
from matrixgames.lp._matrix import PayoffMatrix, exact_rows, labels_of

Strategy: TypeAlias = Floats | tuple[Fraction, ...]


@dataclass(frozen=True, kw_only=True, eq=False)
class Solution(Labelled, Publishable):
    """An equilibrium. Strategies are float arrays, or tuples of Fractions when exact.

    `gap` is the certificate: max(A y) − min(xᵀA), widened for rounding. The game's true value and
    what each strategy guarantees are all within it of `value`.
    """

    value: float | Fraction
    row_strategy: Strategy
    column_strategy: Strategy
    gap: float | Fraction

    def _tables(self) -> Iterator[Table]:
        gap = numeral(bound_text(self.gap)) if isinstance(self.gap, float) else self.gap
        yield Table([["value", self.value], ["gap", gap]])
        for player, strategy in enumerate((self.row_strategy, self.column_strategy)):
            yield action_table(self, player, {"probability": strategy})


def action_table(names: Labelled, player: int, columns: dict[str, Any]) -> Table:
    """A line for each action. Of many, only those with the largest figures in the last column."""
    figures = list(columns.values())[-1]
    shown, title = list(range(len(figures))), ""
    if len(shown) > MOST_SHOWN:
        used = [index for index in shown if figures[index]]
        shown = sorted(sorted(used, key=lambda index: -figures[index])[:MOST_SHOWN])
        title = f"{len(used):,} of {len(figures):,} {SIDES[player]}s are used"
        title += f"; the {MOST_SHOWN} likeliest:" if len(used) > MOST_SHOWN else ":"
    lines = [[names._name(player, i), *(column[i] for column in columns.values())] for i in shown]
    return Table(lines, [SIDES[player], *columns], title)


def to_strategy(probabilities: Sequence[Rational], exact: bool) -> Strategy:
    if exact:
        return tuple(p if type(p) is Fraction else Fraction(p) for p in probabilities)
    return np.array(probabilities, dtype=np.float64)


def gap_around(value: float, lower: Fraction, upper: Fraction) -> float:
    """The length, rounded up, of the interval that holds the value as given and both bounds."""
    return float_above(max(upper, Fraction(value)) - min(lower, Fraction(value)))


def rounded_solution(matrix: PayoffMatrix, value: Rational, x: Any, y: Any) -> Solution:
    """An equilibrium that was found exactly, in floats, with the gap that rounding has opened."""
    x, y = np.array(x, float), np.array(y, float)
    rows, denominator = integer_rows(exact_rows(matrix, as_stored=True))
    weights = (
        {k: w for k, w in enumerate(integer_rows(stored_rows(p[None]))[0][0]) if w} for p in (x, y)
    )
    lower, upper = guarantees(rows, *weights)
    return Solution(
        value=to_float(value),
        row_strategy=x,
        column_strategy=y,
        gap=gap_around(to_float(value), lower / denominator, upper / denominator),
        **labels_of(matrix),
    )
