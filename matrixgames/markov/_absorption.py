"""How a chain ends, and how long that takes."""

import heapq
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from matrixgames._model.limits import MAX_LENGTH
from matrixgames._runtime.checks import whole_number
from matrixgames._runtime.display import Table
from matrixgames._runtime.memory import require_memory
from matrixgames._runtime.number_text import number_cells
from matrixgames._runtime.numbers import Value
from matrixgames._runtime.typeset import Publishable
from matrixgames.errors import TooLargeError

MOST_ROWS = 20

_MOST_CELLS = 50_000_000
_BYTES_A_CHANCE = 40
_NEGLIGIBLE_TAIL = 1e-9


@dataclass(frozen=True, kw_only=True)
class Absorption(Publishable):
    """The endings of a chain from one start. The numbers are all floats or all Fractions."""

    probabilities: dict[Any, Value]
    """The chance of ending in each absorbing state."""
    never_ends: Value
    expected_steps: Value
    """`math.inf`, like `variance`, if play may never end."""
    variance: Value
    """Of the number of steps."""
    payoffs: tuple[Value, ...] | None
    """For a game, each player's expected payoff. Play that never ends pays nothing."""
    _visits: Callable[[], Mapping[Any, Value]] = field(repr=False, compare=False)
    _arrivals: Callable[[], Iterator[NDArray[Any]]] = field(repr=False, compare=False)
    """Step by step, the chance of reaching each ending. May stop once all later ones are 0."""

    @property
    def expected_visits(self) -> Mapping[Any, Value]:
        """How often play is in each state. The start counts, and an ending counts once."""
        return self._kept_visits

    @cached_property
    def _kept_visits(self) -> Mapping[Any, Value]:
        return self._visits()

    def length_distribution(self, n: int | None = None) -> list[Value]:
        """The chance of ending after exactly 0, 1, ... `n` steps: the index is the length.

        Without `n`, the list goes on until less than 1e-9 of the chance of ending is left.
        """
        return [self._total(row) for row in self._rows(n, 1)]

    def length_distribution_by_ending(self, n: int | None = None) -> dict[Any, list[Value]]:
        """For each ending, the chance of reaching it after exactly 0, 1, ... `n` steps."""
        columns = np.array(list(self._rows(n, len(self.probabilities)))).T.tolist()
        return dict(zip(self.probabilities, columns, strict=True))

    @property
    def _exact(self) -> bool:
        return isinstance(self.never_ends, Fraction)

    def _total(self, row: NDArray[Any]) -> Value:
        return Fraction(row.sum()) if self._exact else float(row.sum())

    def _rows(
        self, n: int | None, width: int, tail: float = _NEGLIGIBLE_TAIL
    ) -> Iterator[NDArray[Any]]:
        most = min(MAX_LENGTH, _MOST_CELLS // max(width, 1))
        if n is not None:
            n = whole_number("n", n, most=most)
            require_memory(_BYTES_A_CHANCE * n * width, f"a table of {n:,} lengths")
            rows, nothing = self._arrivals(), Fraction(0) if self._exact else 0.0
            zeros = np.full(len(self.probabilities), nothing)
            yield from (next(rows, zeros) for _ in range(n + 1))
            return
        too_long = TooLargeError(f"play can last over {most:,} steps; say how many you want")
        if most < self.expected_steps < np.inf:
            raise too_long
        left = ends = float(sum(self.probabilities.values()))
        for steps, row in enumerate(islice(self._arrivals(), most + 1)):
            yield row
            left -= float(row.sum())
            if left <= tail * ends:
                return
            if steps == most:
                raise too_long

    def _tables(self) -> Iterable[Table]:
        exact = self._exact
        endings = list(self.probabilities.items())
        title = ""
        if len(endings) > MOST_ROWS:
            title = f"The likeliest of {len(endings):,} endings"
            endings = heapq.nlargest(MOST_ROWS, endings, key=lambda pair: pair[1])
        if self.never_ends:
            endings.append(("(never ends)", self.never_ends))
        rows = [[str(ending), *number_cells(chance, exact)] for ending, chance in endings]
        yield Table(rows, ["ending", "chance", *["exactly"] * exact], title)
        figures = [("expected steps", self.expected_steps), ("variance", self.variance)]
        if list(self.payoffs or ()) != list(self.probabilities.values()):
            figures += [
                (f"payoff of player {n}", each) for n, each in enumerate(self.payoffs or ())
            ]
        yield Table([[name, *number_cells(number, exact)] for name, number in figures])
