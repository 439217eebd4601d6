"""What is known of one position, and the tests that add to it."""

import math
from fractions import Fraction
from typing import Protocol

from matrixgames.games._tokens import TokenMove, TokenState
from matrixgames.search._engine.engine import Verdict, above, at_least, fraction, holding
from matrixgames.search._limit import Budget

_SMALL_POSITION = 8  # empty squares; so few that any threshold is as cheap as the best


class Prover(Protocol):
    def test(self, state: TokenState, threshold: float, budget: Budget) -> Verdict: ...


def empty_squares(state: TokenState) -> int:
    return sum(line.count(0) for line in state.grid)


def simplest_between(low: Fraction, high: Fraction) -> Fraction:
    """The fraction with the least denominator in a closed interval."""
    if low <= 0 <= high:
        return Fraction(0)
    if high < 0:
        return -simplest_between(-high, -low)
    if math.ceil(low) <= high:
        return Fraction(math.ceil(low))
    whole = math.floor(low)
    return whole + 1 / simplest_between(1 / (high - whole), 1 / (low - whole))


class Inquiry:
    """`lower` and `upper` are proven scores, and `move` holds the mover's one of them."""

    def __init__(self, prover: Prover, state: TokenState) -> None:
        self.prover, self.state = prover, state
        # Whatever is played, no square can end up with more than a hand or what it holds.
        first, second = state.hands
        columns = zip(*state.grid, strict=True)
        self.lower = float(max(min(cell or -second for cell in line) for line in columns))
        self.upper = float(min(max(cell or first for cell in line) for line in state.grid))
        self.move: TokenMove | None = None
        self._is_small = empty_squares(state) <= _SMALL_POSITION

    @property
    def proven(self) -> bool:
        return self.lower == self.upper

    @property
    def secured(self) -> float:
        """The bound that the mover can hold."""
        return self.upper if self.state.turn else self.lower

    def learn(self, verdict: Verdict) -> None:
        before = self.secured
        if verdict.winner:
            self.upper = min(self.upper, verdict.score)
        else:
            self.lower = max(self.lower, verdict.score)
        if verdict.winner == self.state.turn and verdict.score == self.secured:
            self.move = verdict.move or (self.move if self.secured == before else None)

    def test(self, threshold: float, budget: Budget) -> Verdict:
        verdict = self.prover.test(self.state, threshold, budget)
        self.learn(verdict)
        return verdict

    def prove(self, budget: Budget) -> None:
        """Narrow the bounds until they meet."""
        while not self.proven:
            self.test(self._next_threshold(), budget)

    def find_move(self, budget: Budget) -> TokenMove | None:
        """A move that holds the mover's bound."""
        if self.move is None:
            self.test(holding(self.secured, self.state.turn), budget)
        return self.move

    def _next_threshold(self) -> float:
        """Bisect, at simple fractions since values tend to be those."""
        lower, upper = self.lower, self.upper
        if self._is_small:
            middle = (lower + upper) / 2
            return at_least(middle) if middle > lower and upper - lower > 0.01 else above(lower)
        low, high = fraction(lower), fraction(upper)
        quarter = (high - low) / 4
        middle = simplest_between(low + quarter, high - quarter)
        if 3 * low.denominator <= middle.denominator and quarter < 0.05:
            return above(lower)
        if 3 * high.denominator <= middle.denominator and quarter < 0.05:
            return at_least(upper)
        return max(at_least(float(middle)), above(lower))
