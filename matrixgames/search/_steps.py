"""What the searches in Python share: their reading of the rules, and their stack."""

import math
from collections.abc import Callable, Generator, Sequence
from fractions import Fraction
from itertools import islice
from typing import Any, TypeAlias, TypeVar

from matrixgames._model.rules import ConstantSumRules
from matrixgames._runtime.display import named
from matrixgames._runtime.machine import available_memory
from matrixgames._runtime.numbers import as_simple_fraction
from matrixgames._search.results import Evaluation
from matrixgames.errors import InputError
from matrixgames.game import BOTH, Game, Number
from matrixgames.search._terms import ChanceError

Evaluate: TypeAlias = Callable[[Any], Number]
Result = TypeVar("Result")

_BYTES_FOR_AN_ENTRY = 400
_FIRST_ENTRIES = 2**17


class SearchRules(ConstantSumRules):
    """Where payoffs add up along the way, floats are read as fractions, so that sums are exact."""

    def __init__(self, game: Game[Any, Any], evaluate: Evaluate | None = None) -> None:
        super().__init__(game)
        self.require_all_visible("search")
        self.evaluate, self.has_floats = evaluate, False

    def mover(self, state: Any) -> int:
        player = self.player(state)
        if player == BOTH:
            raise InputError(
                f"both players choose at once in state {named(state)}, and search takes games of "
                "turns: use stochastic.solve"
            )
        return player

    def after(self, state: Any, move: Any) -> Any:
        following = dict(self.outcomes(state, move))
        if len(following) > 1:
            raise ChanceError(state, move)
        return next(iter(following))

    def exactly(self, number: Number) -> Number:
        if type(number) is not float:
            return number
        self.has_floats = True
        return int(number) if number.is_integer() else as_simple_fraction(number)

    def gain(self, state: Any, move: Any) -> Number:
        return self.exactly(self.move_payoff(state, move))

    def result(self, state: Any) -> Number:
        return self.exactly(self.value(state)) if self.has_move_payoff else self.value(state)

    def estimate(self, state: Any) -> Number:
        given = self.evaluate(state) if self.evaluate else 0
        try:
            if not math.isnan(given):
                is_added = self.has_move_payoff and type(given) is not int and math.isfinite(given)
                return Fraction(float(given)) if is_added else given
        except TypeError:
            pass
        raise InputError(
            f"evaluate gave {named(given)} for state {named(state)}: expected a number"
        )

    def leader(self, value: Number, mover: int) -> int | None:
        """Who is ahead at this value, and so wants to finish."""
        par = 0 if mover and self.par == -math.inf else self.par
        return None if value == par else int(value < par)

    def evaluation(
        self, estimate: Number, lower: Number, upper: Number, line: Sequence[Any], nodes: int
    ) -> Evaluation:
        proven = lower == upper
        if self.has_floats:
            lower, upper = float(lower), float(upper)
        value = lower if proven else float(min(max(estimate, lower), upper))
        if not lower <= value <= upper:
            value = math.nextafter(value, math.inf if value < lower else -math.inf)
        return Evaluation(
            move=line[0] if line else None,
            value=value,
            lower=lower,
            upper=upper,
            proven=proven,
            line=tuple(line if proven else line[:1]),
            nodes=nodes,
        )


def run_nested(call: Generator[Any, Result, Result]) -> Result:
    """Run a recursion that yields its calls, so that no game is too long for Python's stack."""
    path = [call]
    result: Any = None
    while path:
        try:
            path.append(path[-1].send(result))
            result = None
        except StopIteration as finished:
            result = finished.value
            path.pop()
    return result  # type: ignore[no-any-return]


class TableRoom:
    """How many `entries` some dicts may hold: more as needed, within `memory` and the machine's."""

    def __init__(self, memory: int) -> None:
        self._most = max(memory // _BYTES_FOR_AN_ENTRY, 16)
        self.entries = min(self._most, _FIRST_ENTRIES)

    def make(self, *tables: dict[Any, Any]) -> None:
        """Allow more, or else forget the older half."""
        if (
            self.entries < self._most
            and available_memory() > 2 * self.entries * _BYTES_FOR_AN_ENTRY
        ):
            self.entries = min(self.entries * 3 // 2, self._most)
            return
        for table in tables:
            for key in list(islice(table, len(table) // 2)):
                del table[key]
