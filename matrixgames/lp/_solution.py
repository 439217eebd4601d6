"""The result of solving a game."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np

from matrixgames._runtime.arrays import Floats
from matrixgames._runtime.display import Table, bound_text
from matrixgames._runtime.labels import MOST_SHOWN, SIDES, Labelled
from matrixgames._runtime.numbers import Rational

Strategy: TypeAlias = Floats | tuple[Fraction, ...]


@dataclass(frozen=True, kw_only=True, eq=False)
class Solution(Labelled):
    """An equilibrium. Strategies are float arrays, or tuples of Fractions when exact.

    `gap` is the certificate, max(A y) − min(xᵀA): the game's value lies between those two.
    """

    value: float | Fraction
    row_strategy: Strategy
    column_strategy: Strategy
    gap: float | Fraction

    def _tables(self) -> Iterator[Table]:
        gap = bound_text(self.gap) if isinstance(self.gap, float) else self.gap
        yield Table([["value", self.value], ["gap", gap]])
        for player, strategy in enumerate((self.row_strategy, self.column_strategy)):
            yield action_table(self, player, {"probability": strategy})


def action_table(game: Labelled, player: int, columns: dict[str, Any]) -> Table:
    """A line for each action. Of many, only those with the largest figures in the last column."""
    figures = list(columns.values())[-1]
    shown, title = list(range(len(figures))), ""
    if len(shown) > MOST_SHOWN:
        used = [index for index in shown if figures[index]]
        shown = sorted(sorted(used, key=lambda index: -figures[index])[:MOST_SHOWN])
        title = f"{len(used):,} of {len(figures):,} {SIDES[player]}s are used"
        title += f"; the {MOST_SHOWN} likeliest:" if len(used) > MOST_SHOWN else ":"
    lines = [[game._name(player, i), *(column[i] for column in columns.values())] for i in shown]
    return Table(lines, [SIDES[player], *columns], title)


def to_strategy(probabilities: Sequence[Rational], exact: bool) -> Strategy:
    if exact:
        return tuple(p if type(p) is Fraction else Fraction(p) for p in probabilities)
    return np.array(probabilities, dtype=np.float64)
