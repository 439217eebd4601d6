"""The equations and inequalities from which a student can derive every equilibrium."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from matrixgames._runtime.labels import SIDES, Labelled
from matrixgames._runtime.typeset import formula, number, sentence, symbol
from matrixgames.lp._optimal import OptimalStrategies, StrategySet
from matrixgames.lp._solution import Strategy
from matrixgames.lp._working.step import Step

_MOST_EQUATIONS = 6


def derivation(payoffs: Sequence[Sequence[Fraction]], optimal: OptimalStrategies) -> Iterator[str]:
    for own, other, lines in (
        (optimal.row, optimal.column, list(zip(*payoffs, strict=True))),
        (optimal.column, optimal.row, payoffs),
    ):
        yield from _Conditions(lines, own, other, Fraction(optimal.value)).lines()


def linear_programs(payoffs: Sequence[Sequence[Fraction]], names: Labelled) -> Step:
    text: list[str] = []
    for player, lines in enumerate((list(zip(*payoffs, strict=True)), payoffs)):
        letter, bound, sign = ("pv≥", "qw≤")[player]
        aim = ("maximises", "minimises")[player]
        unknowns = [symbol(letter, names._name(player, k)) for k in range(len(lines[0]))]
        text.append(
            f"The {SIDES[player]} player {aim} {bound}, over {letter} ≥ 0 that add up to 1, with:"
        )
        for k, line in enumerate(lines):
            relation = formula(*_terms(line, unknowns), f" {sign} {bound}")
            text.append(sentence(f"  {names._name(1 - player, k)}: ", relation))
    text.append("Each program is the dual of the other, so the greatest v equals the least w.")
    return Step(title="The linear programs", lines=tuple(text))


def _terms(factors: Sequence[Fraction], unknowns: Sequence[str]) -> list[str]:
    parts: list[str] = []
    for factor, unknown in zip(factors, unknowns, strict=True):
        signs = (" + ", " - ") if parts else ("", "-")
        parts += signs[factor < 0], number(abs(factor), decimal=True), " ", unknown
    return parts


class _Conditions:
    """For one player. `payoffs` has a line for each of the opponent's actions."""

    def __init__(
        self,
        payoffs: Sequence[Sequence[Fraction]],
        own: StrategySet,
        other: StrategySet,
        value: Fraction,
    ) -> None:
        self.own, self.value, self.player = own, value, own.player
        self.used, self.opposed = ([k for k, p in enumerate(s.greatest) if p] for s in (own, other))
        self.cells = [[line[k] for k in self.used] for line in payoffs]
        self.unknowns = [symbol("pq"[self.player], own._name(self.player, k)) for k in self.used]
        self.threats = [
            k
            for k, line in enumerate(self.cells)
            if k not in self.opposed and (max(line) > value if self.player else min(line) < value)
        ]
        """The opposing actions that are never played, but would punish some mixture of `used`."""

    def lines(self) -> Iterator[str]:
        if len(self.used) < len(self.own.greatest):
            actions = self.own._names(self.player, self.used)
            yield f"The {SIDES[self.player]} player's optimal play uses only {actions}."
        if len(self.used) > 1 and max(len(self.used), len(self.opposed)) <= _MOST_EQUATIONS:
            yield from self._equations()
            if self.threats and not self.own.unique:
                yield f"No other {SIDES[1 - self.player]} may do better than v:"
                yield from (self._relation(k, "≥≤"[self.player]) for k in self.threats)
        if not self.own.unique:
            yield from self._extreme_points()
            yield from self._ranges()

    def _equations(self) -> Iterator[str]:
        """They fix v, and the strategy too if it is unique."""
        yield (
            f"The {SIDES[self.player]} probabilities {'pq'[self.player]} add up to 1 "
            f"and equalise the {SIDES[1 - self.player]}s in play:"
        )
        for k in self.opposed:
            if len(set(self.cells[k])) > 1:
                yield self._relation(k, "=")
            else:
                payoff, actions = number(self.value), self.own._names(self.player, self.used)
                reason = "the payoff is ", payoff, f" for each of {actions}, so "
                yield sentence(self._heading(k), *reason, formula("v = ", payoff))

    def _heading(self, opposing: int) -> str:
        return f"  {self.own._name(1 - self.player, opposing)}: "

    def _relation(self, opposing: int, sign: str) -> str:
        terms = _terms(self.cells[opposing], self.unknowns)
        return sentence(self._heading(opposing), formula(*terms, f" {sign} v"))

    def _extreme_points(self) -> Iterator[str]:
        points = self.own.extreme_points or ()
        if 0 < len(points) <= _MOST_EQUATIONS:
            yield f"The optimal {SIDES[self.player]} strategies are the mixtures of these:"
            yield from map(self._extreme_point, points)

    def _extreme_point(self, point: Strategy) -> str:
        shares, parts = [point[k] for k in self.used], ["  "]
        for unknown, share in zip(self.unknowns, shares, strict=True):
            parts += (formula(unknown, " = ", number(share)), ", ") if share else ()
        gains = {
            k: sum(c * p for c, p in zip(self.cells[k], shares, strict=True)) for k in self.threats
        }
        if tight := [k for k, gain in gains.items() if gain == self.value]:
            return sentence(
                *parts, f"which gives exactly v against {self.own._names(1 - self.player, tight)}"
            )
        return sentence(*parts[:-1])

    def _ranges(self) -> Iterator[str]:
        yield f"So the {SIDES[self.player]} player's probabilities range over:"
        for k, unknown in zip(self.used, self.unknowns, strict=True):
            least, most = self.own.least[k], self.own.greatest[k]
            start = (unknown, " = ") if least == most else (number(least), " ≤ ", unknown, " ≤ ")
            yield sentence("  ", formula(*start, number(most)))
