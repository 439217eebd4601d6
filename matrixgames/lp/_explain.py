"""A small game worked as a textbook would."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from matrixgames._runtime.arrays import TableLike
from matrixgames._runtime.display import Displayed, Table
from matrixgames._runtime.labels import COLUMN, MOST_SHOWN, ROW, SIDES, Labelled, listing
from matrixgames._runtime.numbers import brief
from matrixgames.errors import TooLargeError
from matrixgames.lp._dominance import Dominance, dominance
from matrixgames.lp._matrix import PayoffMatrix, labels_of
from matrixgames.lp._optimal import OptimalStrategies, StrategySet, optimal_strategies
from matrixgames.lp._pure import Guarantee, maximin, minimax, saddle_points
from matrixgames.lp._solution import Solution, Strategy
from matrixgames.lp._solve import Backend, solve

_MOST_EQUATIONS = 6


@dataclass(frozen=True, kw_only=True)
class Step(Displayed):
    """One part of a worked game: lines of text, then a table whose first row is its header."""

    title: str
    lines: tuple[str, ...] = ()
    table: tuple[tuple[str, ...], ...] = ()

    def _tables(self) -> Iterator[Table]:
        if self.lines:
            yield Table([[line] for line in self.lines], title=self.title)
        if self.table:
            yield Table(self.table[1:], self.table[0], "" if self.lines else self.title)


@dataclass(frozen=True, kw_only=True, eq=False)
class Explanation(Labelled):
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

    @cached_property
    def optimal(self) -> OptimalStrategies:
        """Every equilibrium, exactly. `solution` is the one that `solve` gives with `exact`."""
        return optimal_strategies(PayoffMatrix(self.payoffs, **labels_of(self)), exact=True)

    @property
    def steps(self) -> tuple[Step, ...]:
        """The working in words, as it is printed."""
        value = brief(self.solution.value)
        verdict = f"No row gains more than {value} and no column concedes less: that is the value."
        return (
            Step(title="Payoffs to the row player", table=self._worst_cases()),
            Step(title="Without mixing", lines=tuple(self._pure_play())),
            self._reduction(),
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
            (self._name(ROW, i), *_as_typed([*row, self.row_minima[i]]))
            for i, row in enumerate(self.payoffs)
        )
        return ("", *names, "row min"), *body, ("column max", *_as_typed(self.column_maxima), "")

    def _pure_play(self) -> Iterator[str]:
        for name, guarantee in (
            ("greatest row minimum (maximin)", self.maximin),
            ("least column maximum (minimax)", self.minimax),
        ):
            actions = self._names(guarantee.player, guarantee.indices)
            yield f"The {name} is {brief(guarantee.value, decimal=True)}, at {actions}."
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
        reasons = (f"{number}. {removal.reason}" for number, removal in enumerate(removals, 1))
        header = ("", *(self._name(COLUMN, j) for j in columns))
        body = (
            (self._name(ROW, i), *_as_typed(self.payoffs[i][j] for j in columns))
            for i in self.dominance.rows
        )
        return Step(title="Dominance", lines=(*reasons, "That leaves:"), table=(header, *body))

    def _equilibrium(self) -> Iterator[str]:
        sets, value = (self.optimal.row, self.optimal.column), brief(self.solution.value)
        used = [[k for k, most in enumerate(own.greatest) if most] for own in sets]
        if not self.optimal.unique:
            yield "There are several equilibria. Any two optimal strategies form one."
            if not all(removal.strict for removal in self.dominance.removals):
                yield "Removing weakly dominated actions may lose some, so take the whole table."
        for player, own in enumerate(sets):
            if len(used[player]) < len(own.greatest):
                actions = self._names(player, used[player])
                yield f"The {SIDES[player]} player's optimal play uses only {actions}."
            if len(used[player]) > 1 and max(map(len, used)) <= _MOST_EQUATIONS:
                yield from self._conditions(own, used[player], used[1 - player])
            if not own.unique:
                yield from self._range(own, used[player], used[1 - player])
        which = "with these strategies" if self.optimal.unique else "and this is one equilibrium"
        yield f"The value is v = {value}, {which}."

    def _unknown(self, player: int, action: int) -> str:
        return f"{'pq'[player]}({self._name(player, action)})"

    def _against(self, player: int, other: int, actions: Iterable[int]) -> list[Fraction]:
        return [self.payoffs[other][k] if player else self.payoffs[k][other] for k in actions]

    def _conditions(self, own: StrategySet, used: list[int], opposed: list[int]) -> Iterator[str]:
        """The equations fix v. Where they leave the strategy free, inequalities bound it."""
        player, side = own.player, SIDES[1 - own.player]
        unknowns = [self._unknown(player, k) for k in used]
        yield (
            f"The {SIDES[player]} probabilities {'pq'[player]} add up to 1 "
            f"and equalise the {side}s in play:"
        )
        for other in opposed:
            cells, name = self._against(player, other, used), self._name(1 - player, other)
            if len(set(cells)) == 1:
                payoff, actions = _as_typed(cells)[0], self._names(player, used)
                yield f"  {name}: the payoff is {payoff} for each of {actions}, so v = {payoff}"
            else:
                yield f"  {name}: {_sum_text(cells, unknowns)} = v"
        if not own.unique and (bounds := self._bounds(player, used, opposed)):
            yield f"No other {side} may do better than v:"
            for other in bounds:
                total = _sum_text(self._against(player, other, used), unknowns)
                yield f"  {self._name(1 - player, other)}: {total} {'≥≤'[player]} v"

    def _bounds(self, player: int, used: list[int], opposed: list[int]) -> list[int]:
        """The opposing actions that are never played, but would punish some mixture of `used`."""
        sign, count = (-1, len(self.payoffs)) if player else (1, len(self.payoffs[0]))
        return [
            other
            for other in range(count)
            if other not in opposed
            and any(
                sign * (cell - self.solution.value) < 0
                for cell in self._against(player, other, used)
            )
        ]

    def _range(self, own: StrategySet, used: list[int], opposed: list[int]) -> Iterator[str]:
        player, points = own.player, own.extreme_points or ()
        bounds = self._bounds(player, used, opposed)

        def is_tight(point: Strategy, other: int) -> bool:
            cells = zip(self._against(player, other, used), used, strict=True)
            return bool(sum(cell * point[k] for cell, k in cells) == self.solution.value)

        if 0 < len(points) <= _MOST_EQUATIONS:
            yield f"The optimal {SIDES[player]} strategies are the mixtures of these:"
            for point in points:
                shares = (
                    f"{self._unknown(player, k)} = {brief(point[k])}" for k in used if point[k]
                )
                tight = [other for other in bounds if is_tight(point, other)]
                where = f", which gives exactly v against {self._names(1 - player, tight)}"
                yield f"  {', '.join(shares)}{where if tight else ''}"
        yield f"So the {SIDES[player]} player's probabilities range over:"
        for k in used:
            least, most, unknown = (
                brief(own.least[k]),
                brief(own.greatest[k]),
                self._unknown(player, k),
            )
            yield (
                f"  {unknown} = {most}"
                if own.least[k] == own.greatest[k]
                else f"  {least} ≤ {unknown} ≤ {most}"
            )

    def _strategy(self, player: int) -> tuple[tuple[str, ...], ...]:
        strategy = self.solution.column_strategy if player else self.solution.row_strategy
        payoffs = self.column_payoffs if player else self.row_payoffs
        outcome = f"{'concedes' if player else 'gains'} against the {SIDES[1 - player]} strategy"
        body = (
            (self._name(player, k), brief(probability), brief(payoffs[k]))
            for k, probability in enumerate(strategy)
        )
        return (SIDES[player], "probability", outcome), *body


def _as_typed(payoffs: Iterable[Fraction]) -> list[str]:
    return [brief(payoff, decimal=True) for payoff in payoffs]


def _sum_text(factors: Sequence[Fraction], unknowns: Sequence[str]) -> str:
    terms = (
        f"{'-' if factor < 0 else '+'} {brief(abs(factor), decimal=True)} {unknown}"
        for factor, unknown in zip(factors, unknowns, strict=True)
    )
    text = " ".join(terms)
    return text[2:] if text[0] == "+" else "-" + text[2:]


def explain(payoffs: TableLike, *, backend: Backend = "auto") -> Explanation:
    """Row minima, column maxima, saddle points, dominance, the equilibrium and its check."""
    matrix = PayoffMatrix(payoffs)
    if max(matrix.shape) > MOST_SHOWN:
        raise TooLargeError(
            f"a game is explained up to {MOST_SHOWN} × {MOST_SHOWN}, "
            "and this one is {:,} × {:,}".format(*matrix.shape)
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
        **labels_of(matrix),
    )
