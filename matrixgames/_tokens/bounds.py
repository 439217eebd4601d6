"""What is proven of one position, and MTD(f): null-window tests until the bounds meet."""

from fractions import Fraction
from typing import NamedTuple, Protocol

from matrixgames._runtime.budget import Budget
from matrixgames._token_board.state import TokenMove, TokenState, empty_squares
from matrixgames._tokens.engine.scores import STRIDE, above, at_least, fraction
from matrixgames.errors import SolverError

_SMALL_POSITION = 8  # empty squares; so few that any threshold is as cheap as the best
_CLOSE = 0.06


class Verdict(NamedTuple):
    """A finished test. `score` is a lower bound if player one won it, and else an upper bound."""

    winner: int
    score: float
    move: TokenMove | None
    """A move that wins the test, if the winner is to move."""


class Prover(Protocol):
    def test(self, state: TokenState, threshold: float, budget: Budget) -> Verdict: ...


class Claim(NamedTuple):
    """Proven bounds on a position, and a move that holds the mover's bound."""

    lower: float
    upper: float
    move: TokenMove | None


def simplest_between(low: Fraction | float, high: Fraction | float) -> Fraction:
    """The fraction with the least denominator in a closed interval."""
    if low <= 0 <= high:
        return Fraction(0)
    if high < 0:
        return -simplest_between(-high, -low)
    # Follow the ends' continued fractions while they agree. `latest` and `earlier` are convergents.
    (a, b), (c, d) = low.as_integer_ratio(), high.as_integer_ratio()
    latest, earlier = (1, 0), (0, 1)
    while True:
        ceiling = -(-a // b)
        term = ceiling if ceiling * d <= c else ceiling - 1
        latest, earlier = (term * latest[0] + earlier[0], term * latest[1] + earlier[1]), latest
        if term == ceiling:
            return Fraction(*latest)
        a, b, c, d = d, c - term * d, b, a - term * b


def simplest_score(low: float, high: float) -> float:
    return low + 0.0 if low == high else float(simplest_between(low, high))


class Bounds:
    """`lower` and `upper` are proven scores, and `move` holds the mover's one of them.

    While `move` is None, any move does.
    """

    def __init__(self, state: TokenState) -> None:
        self.state = state
        # Whatever is played, no square gets more than a whole hand.
        first, second = state.hands
        self.lower = float(min(-second, *map(min, state.grid)))
        self.upper = float(max(first, *map(max, state.grid)))
        self.move: TokenMove | None = None

    @property
    def proven(self) -> bool:
        return self.lower == self.upper

    @property
    def secured(self) -> float:
        """The bound that the mover can hold."""
        return self.upper if self.state.turn else self.lower

    def answer(self, threshold: float) -> Verdict | None:
        """The verdict of a test, if the bounds give it."""
        if self.lower < threshold <= self.upper:
            return None
        winner = int(self.upper < threshold)
        move = self.move if winner == self.state.turn else None
        return Verdict(winner, self.upper if winner else self.lower, move)

    def learn(self, verdict: Verdict) -> None:
        winner, score, move = verdict
        if score < self.lower if winner else score > self.upper:
            raise SolverError(
                f"no value is given, because two proofs contradict each other: a position worth "
                f"{fraction(self.lower)} to {fraction(self.upper)} is also proven to be worth at "
                f"{'most' if winner else 'least'} {fraction(score)}"
            )
        is_best = score <= self.upper if winner else score >= self.lower
        # The move goes first, so that Ctrl-C cannot leave a bound that its move does not hold.
        if is_best and move and winner == self.state.turn:
            self.move = move
        if winner:
            self.upper = min(self.upper, score)
        else:
            self.lower = max(self.lower, score)

    def accept(self, claim: Claim) -> None:
        self.learn(Verdict(0, claim.lower, claim.move))
        self.learn(Verdict(1, claim.upper, claim.move))

    def test(self, prover: Prover, threshold: float, budget: Budget) -> Verdict:
        verdict = prover.test(self.state, threshold, budget)
        self.learn(verdict)
        return verdict

    def close_in(self, prover: Prover, estimate: float, budget: Budget) -> None:
        """Bring both bounds near an estimate, by the cheap tests far from it first."""
        while self.lower <= estimate <= self.upper:
            gap = max(self.lower - estimate, self.upper - estimate, key=abs)
            if abs(gap) <= _CLOSE:
                return
            ends = sorted(estimate + gap / share for share in (3, 5))
            self.test(prover, at_least(simplest_score(*ends)), budget)

    def prove(self, prover: Prover, budget: Budget) -> None:
        """Narrow the bounds until they meet."""
        is_small = empty_squares(self.state) <= _SMALL_POSITION
        tests = winner = 0
        while not self.proven:
            threshold = (
                self._quick_threshold(tests, winner) if is_small else self._simple_threshold()
            )
            winner = self.test(prover, max(threshold, above(self.lower)), budget).winner
            tests += 1

    def _quick_threshold(self, tests: int, last_winner: int) -> float:
        """Where tests are cheap, keep them few: stride away from 0, then bisect."""
        lower, upper = self.lower, self.upper
        if tests == 0 and lower < 0 < upper:
            return at_least(0)
        if upper - lower < _CLOSE and tests % 2:
            return (
                lower
                if fraction(lower).denominator <= fraction(upper).denominator
                else at_least(upper)
            )
        middle, stride = (lower + upper) / 2, STRIDE * tests
        return at_least(max(upper - stride, middle) if last_winner else min(lower + stride, middle))

    def _simple_threshold(self) -> float:
        """Values tend to be simple fractions: suspect a bound that is one, or bisect at one."""
        low, high = fraction(self.lower), fraction(self.upper)
        quarter = (high - low) / 4
        middle = simplest_between(low + quarter, high - quarter)
        if quarter < 0.05 and 3 * low.denominator <= middle.denominator:
            return self.lower
        if quarter < 0.05 and 3 * high.denominator <= middle.denominator:
            return at_least(self.upper)
        return at_least(float(middle))
