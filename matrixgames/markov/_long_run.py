"""Where a chain spends its time if it goes on for ever."""

import heapq
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from matrixgames._runtime.display import Table
from matrixgames._runtime.labels import listing
from matrixgames._runtime.number_text import number_cells
from matrixgames._runtime.numbers import Value
from matrixgames._runtime.typeset import Publishable
from matrixgames.markov._absorption import MOST_ROWS

_MOST_SHARES = 50
_MOST_MEMBERS = 5


@dataclass(frozen=True, kw_only=True)
class LongRun(Publishable):
    """Averages over time, which periodic chains have too. Play stays in an ending for good."""

    shares: dict[Any, Value]
    """Each state's expected share of the time; 0 if it is in no closed class."""
    classes: dict[tuple[Any, ...], Value]
    """The chance of entering each closed class: states that lead only to one another."""
    payoff_per_step: Value | None
    """For a game with `move_payoff`, what the first player gains by a move on average."""

    def _tables(self) -> Iterable[Table]:
        exact = isinstance(next(iter(self.classes.values())), Fraction)
        shares = _largest(self.shares, _MOST_SHARES)
        yield Table(
            [[str(state), *number_cells(share, exact)] for state, share in shares[0]],
            ["state", "share of the time", *["exactly"] * exact],
            f"In the long run{shares[1]}",
        )
        classes, title = _largest(self.classes, MOST_ROWS)
        if len(classes) > 1:
            rows = [
                [
                    listing(list(map(str, states[:_MOST_MEMBERS])), len(states)),
                    *number_cells(p, exact),
                ]
                for states, p in classes
            ]
            header = ["closed class", "chance of entering", *["exactly"] * exact]
            yield Table(rows, header, title and f"Closed classes{title}")
        if self.payoff_per_step is not None:
            yield Table(
                [["first player's gain per step", *number_cells(self.payoff_per_step, exact)]]
            )


def _largest(numbers: dict[Any, Value], most: int) -> tuple[list[tuple[Any, Value]], str]:
    """The positive ones, and words for a title if some are left out."""
    positive = [pair for pair in numbers.items() if pair[1]]
    if len(positive) <= most:
        return positive, ""
    largest = heapq.nlargest(most, positive, key=lambda pair: pair[1])
    return largest, f": the likeliest {most} of {len(positive):,}"
