"""Predictive discounted CFR+ on the sequence form. A round skips all that the other player avoids.

A player follows the positive regrets so far, plus a third of the last round's as a forecast of the
next. The whole of it is slower in poker; none of it is far slower where choices are made at once.
`lp` keeps its own regret matching: its rule takes 3 to 6 times the rounds in poker and liar's dice,
and these sparse passes take 3 times as long as its products on a dense matrix.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from matrixgames._runtime.arrays import Floats
from matrixgames._runtime.jit import kernel
from matrixgames.extensive._plans import (
    add_payoffs,
    best_reply,
    each_action,
    normalised,
    plan_of,
    realize,
)
from matrixgames.extensive._sequence_form import Places, Side

_FORECAST = 1 / 3
_DISCOUNT_POWER = 2
_AVERAGING_POWER = 4


class _Learner:
    def __init__(self, side: Side, strategy: Floats, free: Any, tremble: float) -> None:
        self.side, self.free, self.strategy = side, free, strategy.copy()
        self.plan = plan_of(side, strategy, tremble)
        self.values, self.regrets, self.total = np.zeros((3, len(strategy)))

    def average(self) -> Floats:
        side = self.side
        unplayed = each_action(side, np.add.reduceat(self.total, side.starts[:-1]) == 0)
        return normalised(side, np.where(np.append(True, unplayed), self.strategy, self.total))


class SelfPlay:
    """The players learn in turn, in the sets that are `free`: by default in all."""

    def __init__(
        self,
        sides: Sequence[Side],
        strategies: Sequence[Floats],
        free: Sequence[Any] | None = None,
        tremble: float = 0.0,
    ) -> None:
        free = free or [np.ones(len(side.parents), bool) for side in sides]
        self._learners = [
            _Learner(*each, tremble) for each in zip(sides, strategies, free, strict=True)
        ]
        self._tremble, self._regret_weight = tremble, 1.0
        self.rounds = 0

    def play_round(self, *, forget: bool = False) -> None:
        """With `forget` only this round's regrets count, and the average leaves it out."""
        weight = 0.0
        if not forget:
            # A growing weight on new regrets does what a discount on the old ones would.
            self._regret_weight *= 1 + max(self.rounds, 1) ** -_DISCOUNT_POWER
            self.rounds += 1
            weight = float(self.rounds) ** _AVERAGING_POWER
        for own, other in self._learners, self._learners[::-1]:
            starts, parents, payoff_starts, sequences, payoffs = own.side
            add_payoffs(payoff_starts, sequences, payoffs, other.plan, own.values)
            _match_regrets(
                starts,
                parents,
                own.free,
                own.values,
                self._regret_weight,
                own.regrets,
                own.strategy,
            )
            realize(starts, parents, own.strategy, self._tremble, own.plan, own.total, weight)
            if forget:
                own.regrets.fill(0)

    def latest(self) -> list[Floats]:
        return [learner.strategy.copy() for learner in self._learners]

    def average(self) -> list[Floats]:
        return [learner.average() for learner in self._learners]

    def gap(self) -> float:
        """An estimate of the average's, over the form's scale."""
        gains = 0.0
        for own, other in self._learners, self._learners[::-1]:
            plan = other.plan
            if self.rounds and len(other.total) > 1:
                plan = other.total / other.total[1 : other.side.starts[1]].sum()
                plan[0] = 1
            gains += best_reply(own.side, plan)[0][0]
        return gains


@kernel
def _match_regrets(
    starts: Places,
    parents: Places,
    free: Any,
    values: Floats,
    weight: float,
    regrets: Floats,
    strategy: Floats,
) -> None:
    """From the last set up, add the regrets and play in proportion to them. Clears `values`."""
    for number in range(len(parents) - 1, -1, -1):
        begin, end = starts[number], starts[number + 1]
        expected, matters = 0.0, False
        for sequence in range(begin, end):
            matters |= values[sequence] != 0
        if not matters:
            continue
        for sequence in range(begin, end):
            expected += strategy[sequence] * values[sequence]
        values[parents[number]] += expected
        total = 0.0
        if free[number]:
            for sequence in range(begin, end):
                regret = weight * (values[sequence] - expected)
                regrets[sequence] = max(regrets[sequence] + regret, 0.0)
                values[sequence] = max(regrets[sequence] + _FORECAST * regret, 0.0)
                total += values[sequence]
        for sequence in range(begin, end):
            if total > 0:
                strategy[sequence] = values[sequence] / total
            values[sequence] = 0.0
