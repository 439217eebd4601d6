"""A small game worked as a textbook would."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from matrixgames._runtime.arrays import TableLike
from matrixgames._runtime.display import Table
from matrixgames._runtime.labels import COLUMN, MOST_SHOWN, ROW, SIDES, Labelled, listing
from matrixgames._runtime.typeset import Publishable, formula, number, sentence
from matrixgames.errors import TooLargeError
from matrixgames.lp._dominance import Dominance, dominance
from matrixgames.lp._matrix import PayoffMatrix, labels_of
from matrixgames.lp._optimal import OptimalStrategies, optimal_strategies
from matrixgames.lp._pure import Guarantee, maximin, minimax, saddle_points
from matrixgames.lp._solution import Solution
from matrixgames.lp._solve import Backend, solve
from matrixgames.lp._working.conditions import derivation, linear_programs
from matrixgames.lp._working.pivots import MOST_ACTIONS, pivot_steps
from matrixgames.lp._working.step import Step, as_typed


@dataclass(frozen=True, kw_only=True, eq=False)
class Explanation(Labelled, Publishable):
    """Each step from the table to its checked equilibrium. Every number is a Fraction.

    `row_payoffs` is what each row gains against the column strategy, and `column_payoffs` what each
    column concedes against the row strategy.
    """

    payoffs: tuple[tuple[Fraction, ...], ...]
    row_minima: tuple[Fraction, ...]
    column_maxima: tuple[Fraction, ...]
    maximin: Guarantee
    minimax: Guarantee
    saddle_points: tuple[tuple[int, int], ...]
    dominance: Dominance
    solution: Solution
    row_payoffs: tuple[Fraction, ...]
    column_payoffs: tuple[Fraction, ...]
    pivots: tuple[Step, ...] = ()
    """The steps of the simplex method, if they were asked for."""

    @cached_property
    def optimal_strategies(self) -> OptimalStrategies:
        """Every equilibrium, exactly. `solution` is the one that `solve` gives with `exact`."""
        return optimal_strategies(PayoffMatrix(self.payoffs, **labels_of(self)), exact=True)

    @property
    def steps(self) -> tuple[Step, ...]:
        """The working in words, as it is printed."""
        value = number(self.solution.value)
        verdict = sentence(
            "No row gains more than ", value, " and no column concedes less: that is the value."
        )
        return (
            Step(title="Payoffs to the row player", table=self._worst_cases()),
            Step(title="Without mixing", lines=tuple(self._pure_play())),
            self._reduction(),
            *([linear_programs(self.payoffs, self)] if self.pivots else []),
            *self.pivots,
            Step(title="Equilibrium", lines=tuple(self._equilibrium())),
            Step(title="Row strategy", table=self._strategy(ROW)),
            Step(title="Column strategy", table=self._strategy(COLUMN)),
            Step(title="Check", lines=(verdict,)),
        )

    def _tables(self) -> Iterator[Table]:
        for step in self.steps:
            yield from step._tables()

    def _worst_cases(self) -> tuple[tuple[str, ...], ...]:
        names = [self._name(COLUMN, j) for j in range(len(self.column_maxima))]
        body = (
            (self._name(ROW, i), *as_typed([*row, self.row_minima[i]]))
            for i, row in enumerate(self.payoffs)
        )
        return ("", *names, "row min"), *body, ("column max", *as_typed(self.column_maxima), "")

    def _pure_play(self) -> Iterator[str]:
        for name, guarantee in (
            ("greatest row minimum (maximin)", self.maximin),
            ("least column maximum (minimax)", self.minimax),
        ):
            actions = self._names(guarantee.player, guarantee.indices)
            yield sentence(
                f"The {name} is ", number(guarantee.value, decimal=True), f", at {actions}."
            )
        points = [f"{self._name(ROW, i)}-{self._name(COLUMN, j)}" for i, j in self.saddle_points]
        if points:
            kind = "there is a saddle point" if len(points) == 1 else "there are saddle points"
            yield f"They are equal, so {kind}: {listing(points[:MOST_SHOWN], len(points))}."
        else:
            yield "They differ, so there is no saddle point, and the value lies between them."

    def _reduction(self) -> Step:
        removals, columns = self.dominance.removals, self.dominance.columns
        if not removals:
            return Step(title="Dominance", lines=("No action is dominated.",))
        reasons = (f"{count}. {removal.reason}" for count, removal in enumerate(removals, 1))
        header = ("", *(self._name(COLUMN, j) for j in columns))
        body = (
            (self._name(ROW, i), *as_typed(self.payoffs[i][j] for j in columns))
            for i in self.dominance.rows
        )
        return Step(title="Dominance", lines=(*reasons, "That leaves:"), table=(header, *body))

    def _equilibrium(self) -> Iterator[str]:
        cells = np.array(self.payoffs)
        if np.array_equal(cells, -cells.T):
            yield "The game is symmetric, so v = 0 and both have the same optimal strategies."
        if not (is_unique := self.optimal_strategies.unique):
            yield "There are several equilibria. Any two optimal strategies form one."
            if not all(removal.strict for removal in self.dominance.removals):
                yield "Removing weakly dominated actions may lose some, so take the whole table."
        yield from derivation(self.payoffs, self.optimal_strategies)
        which = "with these strategies" if is_unique else "and this is one equilibrium"
        yield sentence("The value is ", formula("v = ", number(self.solution.value)), f", {which}.")

    def _strategy(self, player: int) -> tuple[tuple[str, ...], ...]:
        strategy = self.solution.column_strategy if player else self.solution.row_strategy
        payoffs = self.column_payoffs if player else self.row_payoffs
        outcome = f"{'concedes' if player else 'gains'} against the {SIDES[1 - player]} strategy"
        body = (
            (self._name(player, k), number(probability), number(payoffs[k]))
            for k, probability in enumerate(strategy)
        )
        return (SIDES[player], "probability", outcome), *body


def explain(payoffs: TableLike, *, backend: Backend = "auto", pivots: bool = False) -> Explanation:
    """Row minima, column maxima, saddle points, dominance, the equilibrium and its check.

    With `pivots`, also both linear programs and every tableau of the simplex method.
    """
    matrix = PayoffMatrix(payoffs)
    what, most = (
        ("a game's pivots are shown", MOST_ACTIONS)
        if pivots
        else ("a game is explained", MOST_SHOWN)
    )
    if max(matrix.shape) > most:
        raise TooLargeError(
            f"{what} up to {most} × {most}, " + "and this one is {:,} × {:,}".format(*matrix.shape)
        )
    cells = np.array(matrix.to_fractions(), dtype=object)
    solution = solve(matrix, exact=True, backend=backend)
    return Explanation(
        payoffs=tuple(map(tuple, cells)),
        row_minima=tuple(cells.min(axis=1)),
        column_maxima=tuple(cells.max(axis=0)),
        maximin=maximin(matrix, exact=True),
        minimax=minimax(matrix, exact=True),
        saddle_points=saddle_points(matrix),
        dominance=dominance(matrix, weak=True),
        solution=solution,
        row_payoffs=tuple(cells @ solution.column_strategy),
        column_payoffs=tuple(solution.row_strategy @ cells),
        pivots=tuple(pivot_steps(matrix, solution)) if pivots else (),
        **labels_of(matrix),
    )
