"""One part of a worked game."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction

from matrixgames._runtime.display import Table
from matrixgames._runtime.typeset import Publishable, number


@dataclass(frozen=True, kw_only=True)
class Step(Publishable):
    """One part of a worked game: lines of text, then a table whose first row is its header."""

    title: str
    lines: tuple[str, ...] = ()
    table: tuple[tuple[str, ...], ...] = ()

    def _tables(self) -> Iterator[Table]:
        if self.lines:
            yield Table([[line] for line in self.lines], title=self.title)
        if self.table:
            yield Table(self.table[1:], self.table[0], "" if self.lines else self.title)


def as_typed(payoffs: Iterable[Fraction]) -> list[str]:
    return [number(payoff, decimal=True) for payoff in payoffs]
