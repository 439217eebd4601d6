"""A small game worked as a textbook would."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from matrixgames._runtime.arrays import TableLike
from matrixgames._runtime.display import Displayed, Table
from matrixgames._runtime.labels import COLUMN, MOST_SHOWN, ROW, SIDES, Labelled, listing
from matrixgames._runtime.numbers import brief
from matrixgames.errors import SolverError, TooLargeError
from matrixgames.lp._dominance import Dominance, dominance
from matrixgames.lp._matrix import PayoffMatrix, labels_of
from matrixgames.lp._pure import Guarantee, maximin, minimax, saddle_points
from matrixgames.lp._solution import Solution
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
        strategies = self.solution.row_strategy, self.solution.column_strategy
        used = [[k for k, probability in enumerate(s) if probability] for s in strategies]
        if 1 < max(map(len, used)) <= _MOST_EQUATIONS:
            for player, letter in ((ROW, "p"), (COLUMN, "q")):
                yield (
                    f"The {SIDES[player]} probabilities {letter} add up to 1 "
                    f"and equalise the {SIDES[1 - player]}s in play:"
                )
                unknowns = [f"{letter}({self._name(player, k)})" for k in used[player]]
                for other in used[1 - player]:
                    cells = [
                        self.payoffs[other][k] if player else self.payoffs[k][other]
                        for k in used[player]
                    ]
                    yield f"  {self._name(1 - player, other)}: {_sum_text(cells, unknowns)} = v"
        yield f"The value is v = {brief(self.solution.value)}, with these strategies."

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
    reduction = dominance(matrix, weak=True)
    inner = solve(reduction.reduced, exact=True, backend=backend)
    x, y = (np.full(count, Fraction(0)) for count in matrix.shape)
    x[list(reduction.rows)], y[list(reduction.columns)] = inner.row_strategy, inner.column_strategy
    row_payoffs, column_payoffs = tuple(cells @ y), tuple(x @ cells)
    if max(row_payoffs) != min(column_payoffs):
        raise SolverError("the equilibrium of the reduced game failed its check")
    return Explanation(
        payoffs=tuple(map(tuple, cells)),
        row_minima=tuple(cells.min(axis=1)),
        column_maxima=tuple(cells.max(axis=0)),
        maximin=maximin(matrix, exact=True),
        minimax=minimax(matrix, exact=True),
        saddle_points=saddle_points(matrix),
        dominance=reduction,
        solution=replace(
            inner, row_strategy=tuple(x), column_strategy=tuple(y), **labels_of(matrix)
        ),
        row_payoffs=row_payoffs,
        column_payoffs=column_payoffs,
        **labels_of(matrix),
    )
