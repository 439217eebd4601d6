"""Fail-soft null-window alpha-beta in plain Python. `_kernel` is the same for compiled games.

A node first looks at all its moves for an ending or a remembered answer that settles it (enhanced
transposition cutoff). Then it tries the move that was best before, and then those that leave the
fewest replies, by the history heuristic among equals.
"""

import math
from collections.abc import Generator, Sequence
from types import GeneratorType
from typing import Any, TypeAlias

from matrixgames._model.rules import listed_moves
from matrixgames._runtime.budget import Budget
from matrixgames.game import Number
from matrixgames.search._steps import (
    BYTES_FOR_A_PYTHON_ENTRY,
    SearchRules,
    forget_older_half,
    run_nested,
)
from matrixgames.search._terms import (
    ESTIMATED,
    LOST,
    MOST_PLIES,
    TO_THE_END,
    UNPROVEN,
    WON,
    Question,
    RepetitionError,
    TooDeepError,
)

Answer: TypeAlias = tuple[Number, int]

_USUAL_ITERABLES = frozenset({list, tuple, GeneratorType})
_NO_MOVE = object()
_NOTHING_KNOWN = (-math.inf, -1, math.inf, -1, _NO_MOVE)


class AlphaBeta:
    """An entry of the table is (lower, its height, upper, its height, the best move).

    Answers that rest on the horizon have the key (scope, state) in a table of their own, and in
    place of a height the greatest depth for which they hold.
    """

    def __init__(self, rules: SearchRules, budget: Budget, memory: int) -> None:
        self._rules, self._budget = rules, budget
        self._most_entries = max(memory // BYTES_FOR_A_PYTHON_ENTRY, 16)
        self._proven: dict[Any, tuple[Any, ...]] = {}
        self._tentative: dict[Any, tuple[Any, ...]] = {}
        self._history: list[dict[Any, int]] = [{} for _ in range(4)]
        """For each player: in searches to a horizon, and in those to the end."""
        self._finishers: list[Any] = [_NO_MOVE, _NO_MOVE]
        """Each player's last move that ended the game well enough."""
        self._moves_are_hashable = True
        self.has_met_an_ending = False

    def test(self, state: Any, question: Question) -> Answer:
        threshold, self._strictly, depth, self._horizon = question
        self._budget.check()
        self._budget.nodes += 1
        moves = self._rules.moves(state)
        answer = self._recall(state, threshold, depth) if moves else self._ending(state)
        if answer or not depth:
            return answer or self._at_horizon(state)
        return run_nested(self._search(state, moves, threshold, depth, 1, _NO_MOVE))

    def _ending(self, state: Any) -> Answer:
        self.has_met_an_ending = True
        return self._rules.result(state), 0

    def _at_horizon(self, state: Any) -> Answer:
        if self._horizon == ESTIMATED:
            return self._rules.estimate(state), UNPROVEN
        return -math.inf if self._horizon == LOST else math.inf, UNPROVEN

    def _recall(self, state: Any, threshold: Number, depth: int) -> Answer | None:
        strictly, horizon = self._strictly, self._horizon
        if entry := self._proven.get(state):
            lower, lower_height, upper, upper_height, _ = entry
            if lower > threshold if strictly else lower >= threshold:
                if lower_height <= depth or horizon == WON:
                    return lower, lower_height
            elif upper <= threshold if strictly else upper < threshold:  # noqa: SIM102
                if upper_height <= depth or horizon == LOST:
                    return upper, upper_height
        if depth != TO_THE_END and (entry := self._tentative.get(self._key(state, depth))):
            lower, lower_depth, upper, upper_depth, _ = entry
            if depth <= lower_depth and (lower > threshold if strictly else lower >= threshold):
                return lower, UNPROVEN
            if depth <= upper_depth and (upper <= threshold if strictly else upper < threshold):
                return upper, UNPROVEN
        return None

    def _key(self, state: Any, depth: int) -> tuple[int, Any]:
        """An estimate holds at its own depth. What cannot be forced, cannot be forced sooner."""
        return self._horizon + depth * (self._horizon == ESTIMATED), state

    def _remember(self, state: Any, answer: Answer, is_met: bool, depth: int, move: Any) -> None:
        entry = self._proven.get(state, _NOTHING_KNOWN)
        if answer[1] == UNPROVEN:
            key, fact = self._key(state, depth), (answer[0], depth)
            old = self._tentative.get(key, _NOTHING_KNOWN)
            self._tentative[key] = (*fact, *old[2:]) if is_met else (*old[:2], *fact, None)
        else:
            entry = answer + entry[2:] if is_met else entry[:2] + answer + entry[4:]
        self._proven[state] = entry if move is _NO_MOVE else (*entry[:4], move)
        if len(self._proven) + len(self._tentative) > self._most_entries:
            forget_older_half(self._proven)
            forget_older_half(self._tentative)

    def _search(
        self, state: Any, moves: Sequence[Any], threshold: Number, depth: int, ply: int, anchor: Any
    ) -> Generator[Any, Answer, Answer]:
        """`anchor` is the ancestor at the last power of two, which finds any cycle (Brent)."""
        rules, budget, proven, strictly = self._rules, self._budget, self._proven, self._strictly
        budget.check()
        if depth == TO_THE_END:
            if state == anchor:
                raise RepetitionError(state)
            if ply > MOST_PLIES:
                raise TooDeepError
            anchor = anchor if ply & (ply - 1) else state
        below = depth if depth == TO_THE_END else depth - 1
        player = rules.mover(state) if len(moves) > 1 else 0
        is_first, history = not player, self._history[player + 2 * (depth == TO_THE_END)]
        best: Number = -math.inf if is_first else math.inf
        tallest, finisher = 0, self._finishers[player]
        earlier = _NO_MOVE if depth == TO_THE_END else proven.get(state, _NOTHING_KNOWN)[4]
        outcomes_of, moves_of, pays = rules.game.outcomes, rules.game.moves, rules.has_move_payoff

        def settles(move: Any, score: Number, height: int) -> Answer | None:
            nonlocal best, tallest
            is_met = score > threshold if strictly else score >= threshold
            if is_met == is_first:
                answer = score, height + (height != UNPROVEN)
                self._remember(state, answer, is_met, depth, move)
                return answer
            if (score > best) == is_first:
                best = score
            if height > tallest:
                tallest = height
            return None

        waiting: list[tuple[Any, ...]] = []
        if self._moves_are_hashable and finisher in moves:
            place = moves.index(finisher)
            moves = (moves[place], *moves[:place], *moves[place + 1 :])
        for move in moves:
            budget.nodes += 1
            given = outcomes_of(state, move)
            try:
                ((child, chance),) = given if type(given) in _USUAL_ITERABLES else list[Any]()
                is_known = child in proven
            except (TypeError, ValueError):
                chance = None
            if chance != 1:
                child, is_known = rules.after(state, move), True
            gain = rules.gain(state, move) if pays else 0
            found = self._recall(child, threshold - gain, below) if is_known else None
            if found is None:
                replies = moves_of(child)
                if type(replies) is not list and type(replies) is not tuple:
                    replies = listed_moves(replies, child)
                if replies and below:
                    try:
                        merit, rank = history.get(move, 0), 0 if move == earlier else len(replies)
                    except TypeError:
                        merit, rank, self._moves_are_hashable = 0, len(replies), False
                    waiting.append((rank, -merit, len(waiting), move, child, tuple(replies), gain))
                    continue
                found = self._at_horizon(child) if replies else self._ending(child)
            if answer := settles(move, found[0] + gain, found[1]):
                if not found[1]:
                    self._finishers[player] = move
                return answer

        waiting.sort()
        for _, _, _, move, child, replies, gain in waiting:
            before = budget.nodes
            found = self._recall(child, threshold - gain, below) if child in proven else None
            found = found or (
                yield self._search(child, replies, threshold - gain, below, ply + 1, anchor)
            )
            if answer := settles(move, found[0] + gain, found[1]):
                if self._moves_are_hashable:
                    history[move] = history.get(move, 0) + budget.nodes - before
                return answer
        answer = best, tallest + (tallest != UNPROVEN)
        self._remember(state, answer, not is_first, depth, _NO_MOVE)
        return answer
