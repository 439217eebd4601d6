"""What is known of one position without chance, and the tests that add to it."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, partial
from typing import Any

from matrixgames._runtime.budget import Budget, OutOfBudgetError
from matrixgames.game import Number
from matrixgames.search._steps import SearchRules
from matrixgames.search._terms import (
    ESTIMATED,
    LOST,
    MOST_PLIES,
    TO_THE_END,
    UNPROVEN,
    WON,
    ObstacleError,
    Question,
    Tester,
)

_PLAIN_PASSES = 3
_FREE_NODES = 5000
_AGAINST = (LOST, WON)
"""By player: the horizon at which only what they can force counts."""


@dataclass(frozen=True)
class Tools:
    rules: SearchRules
    tester: Tester
    budget: Budget


@dataclass(frozen=True, eq=False)
class Option:
    move: Any
    state: Any
    gain: Number


def _securing(player: int, value: Number, depth: int, horizon: int | None = None) -> Question:
    """The player gets `value` or better if this is met (the first), or is not (the second)."""
    return Question(value, player == 1, depth, _AGAINST[player] if horizon is None else horizon)


class Position:
    def __init__(self, tools: Tools, state: Any) -> None:
        self._tools, self.state, rules = tools, state, tools.rules
        self.moves = list(rules.moves(state))
        self.mover = rules.mover(state) if len(self.moves) > 1 else 0
        self.bounds: list[Number] = (
            [-math.inf, math.inf] if self.moves else [rules.result(state)] * 2
        )
        """What each player is proven to get."""
        self.estimate: Number | None = None
        self.line: list[Any] = self.moves[:1]
        self._sure: Option | None = None
        """The option that gets the mover their bound."""
        self._height = UNPROVEN
        self._length: int | None = None
        """Of best play, once that is known."""

    @property
    def is_proven(self) -> bool:
        return self.bounds[0] == self.bounds[1]

    @property
    def length(self) -> int:
        """Of best play if that is proven, and otherwise the height of the latest bound."""
        return len(self.line) if self.is_proven else self._height

    @cached_property
    def _options(self) -> list[Option]:
        """Endings come first, and later whichever answered the last test."""
        rules = self._tools.rules
        options = [
            Option(m, rules.after(self.state, m), rules.gain(self.state, m)) for m in self.moves
        ]
        return sorted(options, key=lambda option: bool(rules.moves(option.state)))

    def _ask(self, option: Option, question: Question) -> tuple[Number, int, int]:
        """The score, its height, and the player whom it favours."""
        score, height = self._tools.tester.test(option.state, question.after(option.gain))
        score += option.gain
        return score, height + (height != UNPROVEN), int(not question.is_met_by(score))

    def _test(self, question: Question) -> tuple[Number, int, int]:
        options, answers = self._options, []
        for place, option in enumerate(options):
            answers.append(answer := self._ask(option, question))
            if answer[2] == self.mover:
                options.insert(0, options.pop(place))
                break
        else:
            score = (min if self.mover else max)(each[0] for each in answers)
            answer = score, max(each[1] for each in answers), 1 - self.mover
        score, height, player = answer
        if height != UNPROVEN and (score < self.bounds[1] if player else score > self.bounds[0]):
            self.bounds[player], self._height = score, height
            if player == self.mover:
                self._sure = options[0]
                if self.is_proven or self._is_as_good(score, self.estimate):
                    self.line = [options[0].move]
            elif self.is_proven and self._sure:
                self.line = [self._sure.move]
        return answer

    def _is_as_good(self, score: Number, other: Number | None) -> bool:
        return other is None or (score <= other if self.mover else score >= other)

    def _converge(self, depth: int, horizon: int, guess: Number) -> Number:
        """The value at a depth, by MTD(f). Where that creeps, every other pass takes a stride."""
        low, high = self.bounds if depth == TO_THE_END else (-math.inf, math.inf)
        guess, passes, rose = min(max(guess, low), high), 0, guess <= low
        while low < high and not self.is_proven:
            threshold, strictly = (low, True) if rose else (high if passes else guess, False)
            if passes >= _PLAIN_PASSES and passes % 2:
                stride = low + high if math.isfinite(high - low) else 6 * threshold - 4 * guess
                if low < stride / 2 < high:
                    threshold, strictly = Fraction(stride) / 2, False
            score, _, player = self._test(Question(threshold, strictly, depth, horizon))
            low, high, rose = (low, score, False) if player else (score, high, True)
            guess, passes = guess if math.isfinite(guess) else score, passes + 1
        return self.bounds[0] if self.is_proven else low

    def deepen(self, depth: int) -> None:
        """Estimate, and pick the move for now."""
        guess = self._tools.rules.estimate(self.state) if self.estimate is None else self.estimate
        if depth == 0:
            self.estimate = guess
            return
        estimate = self._converge(depth, ESTIMATED, guess if math.isfinite(guess) else 0)
        if self.is_proven:
            return
        option = self._options[0]
        if self._sure and self._is_as_good(self.bounds[self.mover], estimate):
            option = self._sure
        estimate = min(max(estimate, self.bounds[0]), self.bounds[1])
        leader = self._tools.rules.leader(estimate, self.mover)
        if leader is not None and math.isfinite(estimate) and self.bounds[leader] == estimate:
            option = self._best_of_equals(option, estimate, leader, depth, ESTIMATED)
        self.estimate, self.line = estimate, [option.move]

    def prove(self, depth: int, guess: Number = 0) -> None:
        """Find what each player can force within the depth."""
        if depth == TO_THE_END:
            self._converge(depth, ESTIMATED, guess if self.estimate is None else self.estimate)
        elif depth:
            for player in (self.mover, 1 - self.mover):
                self._converge(depth, _AGAINST[player], math.inf if player else -math.inf)

    def finish(self, depth: int) -> None:
        """Of a proven position: the line of best play, as far as the budget reaches."""
        budget, position, line, met = self._tools.budget, self, list[Any](), set()
        with suppress(OutOfBudgetError, ObstacleError):
            while position.moves and position.state not in met:
                met.add(position.state)
                value, mover = position.bounds[0], position.mover
                leader = self._tools.rules.leader(value, mover)
                needs_a_move = len(position.moves) > 1 and not position._sure
                if needs_a_move and position._test(_securing(mover, value, depth))[2] != mover:
                    break
                option = position._sure or position._options[0]
                line.append(option.move)
                self.line = line
                if leader is not None:
                    option = position._best_of_equals(option, value, leader, depth, _AGAINST[mover])
                elif position is self:  # where play can repeat, a draw too must be brought home
                    with budget.at_most(_FREE_NODES + budget.nodes // 8):
                        option = self._best_of_equals(option, value, mover, depth, _AGAINST[mover])
                    self._length = None
                line[-1], length = option.move, position._length
                position = Position(self._tools, option.state)
                position.bounds, position._length = [value - option.gain] * 2, length and length - 1

    def _best_of_equals(
        self, option: Option, value: Number, leader: int, depth: int, horizon: int
    ) -> Option:
        """Of those worth `value`, as `option` is: the leader's quickest, or the other's slowest."""
        if len(self.moves) == 1:
            return option
        if leader == self.mover:
            return self._quickest(option, value, depth)
        holds, known = _securing(self.mover, value, depth, horizon), self._length
        length = known - 1 if known else 0
        for other in [option, *(each for each in self._options if each is not option)]:
            if length and self._ask(other, _securing(leader, value, length))[2] == leader:
                continue
            with suppress(ObstacleError):
                if other is option or self._ask(other, holds)[2] == self.mover:
                    ask = partial(self._ask, other)
                    option, length = (
                        other,
                        known or _fewest_moves(ask, leader, value, length, depth),
                    )
            if length == known:
                break
        self._length = length if self.is_proven else None
        return option

    def _quickest(self, option: Option, value: Number, depth: int) -> Option:
        self._options.insert(0, self._options.pop(self._options.index(option)))
        if self._length:
            self._test(_securing(self.mover, value, self._length))
        else:
            length = _fewest_moves(self._test, self.mover, value, 0, depth)
            self._length = length if self.is_proven else None
        return self._options[0]


def _fewest_moves(
    ask: Callable[[Question], tuple[Number, int, int]],
    player: int,
    value: Number,
    too_few: int,
    depth: int,
) -> int:
    """In which the player can force `value`, by bisection. The first proof is often the best."""
    _, enough, favoured = ask(_securing(player, value, depth))
    if favoured != player:
        return min(depth + 1, MOST_PLIES)
    trial = enough - 1
    while enough - too_few > 1:
        _, height, favoured = ask(_securing(player, value, trial))
        too_few, enough = (too_few, height) if favoured == player else (trial, enough)
        trial = (too_few + enough) // 2
    return enough
