"""`best_move` and `analyze` under a limit, for a game with chance."""

import math
from collections.abc import Iterator
from typing import Any

from matrixgames._runtime.budget import Budget
from matrixgames._search.results import Evaluation
from matrixgames.search._expectimax import Expectimax, average, merit, unsearched
from matrixgames.search._steps import SearchRules
from matrixgames.search._terms import Forecaster, Prospect

_CLOSED = 1e-9


class ChanceSearch:
    def __init__(self, rules: SearchRules, budget: Budget, memory: int, state: Any) -> None:
        self._rules, self._budget, self._state = rules, budget, state
        self._exact = Expectimax(rules, budget, memory)
        self._moves = list(rules.moves(state))
        self._mover = rules.mover(state) if len(self._moves) > 1 else 0
        self._outcomes = [rules.outcomes(state, move) for move in self._moves]
        self._children = [child for outcomes in self._outcomes for child, _ in outcomes]
        self._is_rounded = False
        self._keep([unsearched(rules, child) for child in self._children])

    def _keep(self, found: list[Prospect]) -> None:
        rest, rules = iter(found), self._rules
        self._options = [
            average(rules, rules.gain(self._state, move), outcomes, [next(rest) for _ in outcomes])
            for move, outcomes in zip(self._moves, self._outcomes, strict=True)
        ]

    def run(self, depths: Iterator[int], compiled: Forecaster | None, every_move: bool) -> None:
        """A kernel's bounds are rounded outward. Once they all but meet, fractions take over."""
        for depth in depths:
            self._keep((compiled or self._exact).prospects(self._children, depth - 1))
            self._is_rounded = compiled is not None
            if compiled and self._is_settled(every_move, _CLOSED):
                self._keep(self._exact.prospects(self._children, depth - 1))
                self._is_rounded = False
            if self._is_settled(every_move, 0):
                return

    def _is_settled(self, every_move: bool, share: float) -> bool:
        gaps: list[tuple[Any, Any]] = (
            [(each.lower, each.upper) for each in self._options] if every_move else [self._bounds()]
        )
        return all(high - low <= share * (1 + abs(high)) < math.inf for low, high in gaps)

    def _bounds(self) -> tuple[Any, Any]:
        best = min if self._mover else max
        return best(each.lower for each in self._options), best(
            each.upper for each in self._options
        )

    def analysis(self) -> list[Evaluation]:
        order = sorted(range(len(self._moves)), key=self._merit, reverse=True)
        return [self._evaluation(n, self._options[n].lower, self._options[n].upper) for n in order]

    def best(self) -> Evaluation:
        lower, upper = self._bounds()
        places = range(len(self._moves))
        if lower == upper:
            places = [n for n in places if self._options[n][1 + self._mover] == lower]  # type: ignore[assignment]
        return self._evaluation(max(places, key=self._merit), lower, upper)

    def _merit(self, place: int) -> Any:
        return merit(self._options[place], self._mover, self._rules.par)

    def _evaluation(self, place: int, lower: Any, upper: Any) -> Evaluation:
        estimate, line = self._options[place].estimate, [self._moves[place]]
        if self._is_rounded and lower != upper:
            lower, upper = math.nextafter(lower, -math.inf), math.nextafter(upper, math.inf)
        return self._rules.evaluation(estimate, lower, upper, line, self._budget.nodes)
