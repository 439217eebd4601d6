"""Games too large to write down: solve a small part, add each side's best response, repeat."""

import math
import reprlib
from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from matrixgames._runtime.checks import positive_number, whole_number
from matrixgames._runtime.display import Displayed, Table
from matrixgames._runtime.labels import COLUMN, ROW, SIDES, Labelled
from matrixgames._runtime.numbers import named_rational, to_answer
from matrixgames._simplex.rounding import rounding
from matrixgames.errors import InputError
from matrixgames.lp._solution import action_table
from matrixgames.lp._solve import solve
from matrixgames.progress import Progress, ProgressCallback

Mixture = Mapping[Any, Any]
Oracle = Callable[[Mixture], Hashable]

_ORACLE_ROUNDING = 1e-9


@dataclass(frozen=True, kw_only=True, eq=False)
class OracleSolution(Displayed):
    """`row_strategy` guarantees at least `lower`, and `column_strategy` at most `upper`.

    Strategies map actions to probabilities. `value` is the last small game's: an estimate until
    `converged`. The bounds hold provided that the oracles do return best responses.
    """

    value: float | Fraction
    lower: float | Fraction
    upper: float | Fraction
    row_strategy: Mixture
    column_strategy: Mixture
    converged: bool
    iterations: int

    def _tables(self) -> Iterator[Table]:
        yield Table(
            [
                ["value" if self.converged else "estimate", self.value],
                ["lower bound", self.lower],
                ["upper bound", self.upper],
                ["iterations", self.iterations],
            ]
        )
        strategies = self.row_strategy, self.column_strategy
        rows, columns = (tuple(map(str, strategy)) for strategy in strategies)
        names = Labelled(row_labels=rows, column_labels=columns)
        for player, strategy in enumerate(strategies):
            yield action_table(names, player, {"probability": list(strategy.values())})


class _SmallGame:
    """The actions met so far, each with its position, and their payoffs."""

    def __init__(self, payoff: Callable[[Any, Any], Any], exact: bool) -> None:
        self._payoff, self._exact = payoff, exact
        self.actions: tuple[dict[Hashable, int], ...] = {}, {}
        self.cells = np.empty((0, 0), object if exact else np.float64)

    def add(self, player: int, action: Any) -> int:
        known = self.actions[player]
        try:
            is_new = action not in known
        except TypeError:
            raise InputError(
                f"the {SIDES[player]} {reprlib.repr(action)} is not hashable; use a tuple"
            ) from None
        if is_new:
            others = self.actions[1 - player]
            line = [self._cell(o, action) if player else self._cell(action, o) for o in others]
            self.cells = np.insert(self.cells, len(known), np.array(line), axis=player)
            known[action] = len(known)
        return known[action]

    def _cell(self, row: Any, column: Any) -> float | Fraction:
        payoff = self._payoff(row, column)
        if not self._exact and isinstance(payoff, float) and math.isfinite(payoff):
            return payoff
        if type(payoff) is not int:
            payoff = named_rational(f"payoff({reprlib.repr(row)}, {reprlib.repr(column)})", payoff)
        return to_answer(payoff, self._exact)

    def mixture(self, player: int, strategy: Any) -> Mixture:
        pairs = zip(self.actions[player], np.asarray(strategy).tolist(), strict=False)
        return {action: probability for action, probability in pairs if probability}

    def best_gain(self, player: int, reply: int, against: Any) -> Any:
        """What the reply gains for `player`, rounded up; `against` covers the earlier actions."""
        own = (-self.cells.T if player else self.cells)[:, : len(against)]
        gains = own @ np.asarray(against)
        errors = slack = np.zeros_like(gains)
        if not self._exact:
            sizes = np.abs(own) @ against
            underflow = np.count_nonzero(own[:, against > 0], axis=1) * math.ulp(0.0)
            errors = rounding(np.count_nonzero(against), sizes) + underflow
            slack = _ORACLE_ROUNDING * sizes + 2 * underflow
        if gains.max() > gains[reply] + slack[[reply, gains.argmax()]].max():
            actions = list(self.actions[player])
            raise InputError(
                f"best_{SIDES[player]} returned {actions[reply]!r}, but "
                f"{actions[gains.argmax()]!r} is a better response; the row player maximises"
            )
        return gains.max() if self._exact else float((gains + errors).max())


def double_oracle(
    payoff: Callable[[Any, Any], Any],
    best_row: Oracle,
    best_column: Oracle,
    *,
    start: tuple[Hashable, Hashable],
    exact: bool = False,
    tolerance: float = 1e-9,
    max_iterations: int | None = None,
    progress: ProgressCallback | None = None,
) -> OracleSolution:
    """Bound the value of a game given by `payoff(row, column)`, from any `start` row and column.

    `best_row` takes a column strategy, as a mapping from columns to probabilities, and returns a
    row that does best against it; `best_column` the reverse. The search ends when the bounds are
    within `tolerance` of each other as a share of the mean distance of the payoffs in play from
    the value; with `exact`, when they meet.
    """
    tolerance = positive_number("tolerance", tolerance)
    if max_iterations is not None:
        whole_number("max_iterations", max_iterations, least=1)
    if not isinstance(start, tuple | list) or len(start) != 2:
        raise InputError(f"start must be a row and a column, not {reprlib.repr(start)}")
    game, iterations = _SmallGame(payoff, exact), 0
    for player in (ROW, COLUMN):
        game.add(player, start[player])
    best: list[tuple[Any, Mixture]] = [(math.inf, {})] * 2  # the least gain left to the opponent
    while True:
        iterations += 1
        cells, small = game.cells, solve(game.cells, exact=exact)
        x, y = strategies = small.row_strategy, small.column_strategy
        for player, oracle in ((ROW, best_column), (COLUMN, best_row)):
            reply = game.add(1 - player, oracle(game.mixture(player, strategies[player])))
            gain = game.best_gain(1 - player, reply, strategies[player])
            if gain < best[player][0]:
                best[player] = gain, game.mixture(player, strategies[player])
        lower, upper = 0 - best[ROW][0], best[COLUMN][0]
        if lower > upper:
            raise InputError("the bounds have crossed: an oracle's response was not the best")
        half_stakes = (
            0 if exact else float(np.asarray(x) @ np.abs(cells / 2 - float(small.value) / 2) @ y)
        )
        result = OracleSolution(
            value=min(max(small.value, lower), upper),
            lower=lower,
            upper=upper,
            row_strategy=best[ROW][1],
            column_strategy=best[COLUMN][1],
            converged=upper - lower <= 2 * tolerance * half_stakes
            or game.cells.shape == cells.shape,
            iterations=iterations,
        )
        if progress:
            message = f"the value is between {float(lower):.6g} and {float(upper):.6g}"
            progress(Progress(message=message, done=iterations, partial=result))
        if result.converged or iterations == max_iterations:
            return result
