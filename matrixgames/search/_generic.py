"""Alpha-beta for any two-player game without chance, in plain Python."""

import itertools
import math
import reprlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any, TypeAlias

from matrixgames._model.rules import ConstantSumRules
from matrixgames._runtime.budget import Budget, Limit, OutOfBudgetError
from matrixgames._search.results import Analysis, Evaluation, ranked
from matrixgames.errors import InputError, TooLargeError
from matrixgames.game import Number
from matrixgames.progress import Progress, ProgressCallback

Evaluate: TypeAlias = Callable[[Any], Number]
Line: TypeAlias = tuple[Any, ...]

_NEEDS = "search takes games without chance; use stochastic.solve"
_MOST_REMEMBERED = 1_000_000


class AlphaBeta:
    """Searches to a depth, where `at_horizon` stands in for the value."""

    def __init__(
        self, game: ConstantSumRules, at_end: Evaluate, at_horizon: Evaluate, budget: Budget
    ) -> None:
        self.game, self.at_end, self.at_horizon, self.budget = game, at_end, at_horizon, budget
        self.reached_horizon = False
        self._known: dict[tuple[Any, float], tuple[Number, Number, Line]] = {}
        self._path: set[tuple[Any, float]] = set()

    def search(
        self, state: Any, depth: float, alpha: Number = -math.inf, beta: Number = math.inf
    ) -> tuple[Number, Line]:
        """The value and its line if that lies between alpha and beta; else a bound beyond them."""
        self.budget.check()
        self.budget.nodes += 1
        key = (state, depth)
        lower, upper, line = self._known.get(key, (-math.inf, math.inf, ()))
        if lower == upper or lower >= beta:
            return lower, line
        if upper <= alpha:
            return upper, line
        moves = self.game.moves(state)
        if not moves:
            return self.at_end(state), ()
        if depth == 0:
            self.reached_horizon = True
            return self.at_horizon(state), ()

        sign = self._enter(key)
        best: Number = -sign * math.inf
        low, high, line = alpha, beta, ()
        for move in moves:
            value, rest = self.search(
                self.game.next_state(state, move, _NEEDS), depth - 1, low, high
            )
            if not line or sign * value > sign * best:
                best, line = value, (move, *rest)
                low, high = (max(low, best), high) if sign > 0 else (low, min(high, best))
                if low >= high:
                    break
        self._path.remove(key)

        if len(self._known) >= _MOST_REMEMBERED:
            self._known.clear()
        self._known[key] = (
            best if best > alpha else -math.inf,
            best if best < beta else math.inf,
            line,
        )
        return best, line

    def _enter(self, key: tuple[Any, float]) -> int:
        """Note the state on the path. Returns 1 if its mover maximises, and -1 if not."""
        if key in self._path:
            raise InputError(
                f"play can return to state {reprlib.repr(key[0])}: "
                "give a Limit, or use stochastic.solve, which takes games with cycles"
            )
        self._path.add(key)
        return 1 - 2 * self.game.player(key[0])


class GenericStudy:
    """`best_move` and `analyze` for any game."""

    def __init__(
        self,
        game: ConstantSumRules,
        limit: Limit,
        evaluate: Evaluate | None,
        progress: ProgressCallback | None,
    ) -> None:
        self._game, self._limit, self._progress = game, limit, progress
        self._evaluate, self._payoff = evaluate, game.value
        self._budget = Budget(limit)

    def best_move(self, state: Any) -> Evaluation:
        return self._deepen(state, [()], lambda found: found[0])[0]

    def analyze(self, state: Any) -> Analysis:
        def arrange(found: Sequence[Evaluation]) -> Analysis:
            return ranked(found, self._game.player(state))

        starts = [(move,) for move in self._game.moves(state)]
        return arrange(self._deepen(state, starts, arrange)) if starts else Analysis()

    def _estimate(self, state: Any) -> Number:
        value = self._evaluate(state) if self._evaluate else 0
        with suppress(TypeError):
            if not math.isnan(value):
                return value
        raise InputError(
            f"evaluate gave {reprlib.repr(value)} for state {reprlib.repr(state)}: "
            "expected a number"
        )

    @property
    def _deepens(self) -> bool:
        return bool(self._limit.seconds or self._limit.nodes)

    def _depths(self) -> Iterator[float]:
        deepest = self._limit.depth or math.inf
        if not self._deepens:
            return iter([deepest])
        return itertools.takewhile(lambda depth: depth <= deepest, itertools.count(1))

    def _deepen(
        self, state: Any, starts: Sequence[Line], arrange: Callable[[list[Evaluation]], object]
    ) -> list[Evaluation]:
        """Evaluate the position after each start, a line of one move or none."""
        states = [
            self._game.next_state(state, start[0], _NEEDS) if start else state for start in starts
        ]
        found = [self._unsearched(*pair) for pair in zip(states, starts, strict=True)]
        if progress := self._progress:
            self._budget.report = lambda: progress(
                Progress(message=f"{self._budget.nodes:,} nodes", partial=arrange(found))
            )
        with suppress(OutOfBudgetError):
            for depth in self._depths():
                for index, start in enumerate(starts):
                    if not found[index].proven:
                        found[index] = self._searched(states[index], start, depth - len(start))
                if all(evaluation.proven for evaluation in found):
                    break
        return found

    def _unsearched(self, state: Any, start: Line) -> Evaluation:
        moves = self._game.moves(state)
        line = start or tuple(moves[:1])
        if not moves:
            value = self._payoff(state)
            return self._evaluation(value, value, value, line)
        return self._evaluation(self._estimate(state), -math.inf, math.inf, line)

    def _searched(self, state: Any, start: Line, depth: float) -> Evaluation:
        """The estimate; and the bounds, from taking every unfinished line as lost, then as won."""
        estimator = AlphaBeta(self._game, self._payoff, self._estimate, self._budget)
        try:
            value, line = estimator.search(state, depth)
            bounds = [(value, line)] * 2
            if estimator.reached_horizon:
                extremes = (lambda _: -math.inf, lambda _: math.inf)
                bounds = [
                    AlphaBeta(self._game, self._payoff, extreme, self._budget).search(state, depth)
                    for extreme in extremes
                ]
        except RecursionError:
            if self._deepens and depth > 1:  # the last depth's answer stands
                raise OutOfBudgetError from None
            raise TooLargeError(
                "the game lasts too many moves for search: give a Limit(depth=...), "
                "or use stochastic.solve"
            ) from None
        (lower, _), (upper, _) = bounds
        if lower == upper and line:
            line = bounds[self._game.player(state)][1][: 1 if estimator.reached_horizon else None]
        return self._evaluation(value, lower, upper, start + line)

    def _evaluation(self, value: Number, lower: Number, upper: Number, line: Line) -> Evaluation:
        proven = lower == upper
        return Evaluation(
            move=line[0] if line else None,
            value=lower if proven else float(value),
            lower=lower,
            upper=upper,
            proven=proven,
            line=line if proven else line[:1],
            nodes=self._budget.nodes,
        )
