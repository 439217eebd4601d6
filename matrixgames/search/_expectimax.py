"""Looking ahead in a game with chance. One pass gives the estimate and both bounds."""

import math
from collections.abc import Generator, Sequence
from fractions import Fraction
from typing import Any

from matrixgames._runtime.budget import Budget
from matrixgames.game import Number
from matrixgames.search._steps import (
    SearchRules,
    TableRoom,
    run_nested,
)
from matrixgames.search._terms import Prospect


class Expectimax:
    """Bounds are exact fractions."""

    def __init__(self, rules: SearchRules, budget: Budget, memory: int) -> None:
        self._rules, self._budget = rules, budget
        self._room = TableRoom(memory)
        self._table: dict[tuple[Any, int], Prospect] = {}

    def prospects(self, states: Sequence[Any], depth: int) -> list[Prospect]:
        return [run_nested(self._search(state, depth)) for state in states]

    def _search(self, state: Any, depth: int) -> Generator[Any, Prospect, Prospect]:
        rules = self._rules
        self._budget.check()
        self._budget.nodes += 1
        moves = rules.moves(state)
        if not moves or not depth:
            return unsearched(rules, state)
        player, options = rules.mover(state) if len(moves) > 1 else 0, []
        for move in list(moves):
            outcomes, found = rules.outcomes(state, move), []
            for child, _ in outcomes:
                found.append(
                    self._table.get((child, depth - 1)) or (yield self._search(child, depth - 1))
                )
            options.append(average(rules, rules.gain(state, move), outcomes, found))
        if len(self._table) > self._room.entries:
            self._room.make(self._table)
        best = min if player else max
        chosen = max(options, key=lambda option: merit(option, player, rules.par))
        bounds = best(each.lower for each in options), best(each.upper for each in options)
        self._table[state, depth] = prospect = Prospect(chosen.estimate, *bounds, chosen.length)
        return prospect


def unsearched(rules: SearchRules, state: Any) -> Prospect:
    if rules.moves(state):
        return Prospect(float(rules.estimate(state)), -math.inf, math.inf, 0)
    result = rules.exactly(rules.value(state))
    return Prospect(float(result), result, result, 0)


def average(
    rules: SearchRules,
    gain: Number,
    outcomes: Sequence[tuple[Any, Number]],
    found: Sequence[Prospect],
) -> Prospect:
    """Of a move, from the prospects of its outcomes."""
    estimates, lowers, uppers, lengths = zip(*found, strict=True)
    floats = [float(chance) for _, chance in outcomes]

    def exact_mean(bounds: Sequence[Number], infinite: float) -> Number:
        if infinite in bounds:
            return infinite
        if len(bounds) == 1:
            return gain + (Fraction(bounds[0]) if type(bounds[0]) is float else bounds[0])
        chances = [rules.exactly(chance) for _, chance in outcomes]
        return gain + sum(p * Fraction(b) for p, b in zip(chances, bounds, strict=True)) / sum(
            chances
        )

    lower, upper = exact_mean(lowers, -math.inf), exact_mean(uppers, math.inf)
    estimate, length = (
        sum(map(float.__mul__, floats, map(float, each))) for each in (estimates, lengths)
    )
    estimate = 0.0 if math.isnan(estimate) else estimate + float(gain)
    return Prospect(float(min(max(estimate, lower), upper)), lower, upper, length + 1)


def merit(option: Prospect, player: int, par: Number) -> tuple[Number, ...]:
    """The best estimate, the surest, and then the quickest end for one who is not behind."""
    sign = -1 if player else 1
    is_behind = math.isfinite(par) and sign * (option.estimate - par) < 0
    sure = option.upper if player else option.lower
    return sign * option.estimate, sign * sure, option.length if is_behind else -option.length
