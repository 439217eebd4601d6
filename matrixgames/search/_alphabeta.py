"""Fail-soft null-window alpha-beta in plain Python. `_kernel` is the same for compiled games.

A node first looks at all its moves for an ending or a remembered answer that settles it (enhanced
transposition cutoff). Then it tries the move that was best before, and then those that leave the
fewest replies, by the history heuristic among equals.
"""

import math
from collections.abc import Generator, Sequence
from typing import Any, TypeAlias

from matrixgames._model.rules import USUAL_ITERABLES, listed_moves
from matrixgames._runtime.budget import Budget
from matrixgames._runtime.machine import available_memory
from matrixgames.game import Number
from matrixgames.search._steps import (
    SearchRules,
    TableRoom,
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

_PLIES_BETWEEN_CHECKS, _LEAST_MEMORY = 500, 2**28
_NO_MOVE = object()
_NOTHING_KNOWN = (-math.inf, -1, math.inf, -1, _NO_MOVE)


class AlphaBeta:
    """An entry of the table is (lower, its height, upper, its height, the best move).

    Answers that rest on the horizon have the key (scope, state) in a table of their own, and in
    place of a height the greatest depth for which they hold.
    """

    def __init__(self, rules: SearchRules, budget: Budget, memory: int) -> None:
        self._rules, self._budget = rules, budget
        self._room, self._safe_plies = TableRoom(memory), _PLIES_BETWEEN_CHECKS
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

    def _conclude(
        self, state: Any, score: Number, height: int, is_met: bool, depth: int, move: Any
    ) -> Answer:
        """From the score and the height of the child that decides."""
        proven, tentative = self._proven, self._tentative
        lower, lower_height, upper, upper_height, earlier = proven.get(state, _NOTHING_KNOWN)
        if height == UNPROVEN:
            old = tentative.get(key := self._key(state, depth), _NOTHING_KNOWN)
            tentative[key] = (score, depth, *old[2:]) if is_met else (*old[:2], score, depth, None)
        elif is_met:
            lower, lower_height = score, (height := height + 1)
        else:
            upper, upper_height = score, (height := height + 1)
        proven[state] = (
            lower,
            lower_height,
            upper,
            upper_height,
            earlier if move is _NO_MOVE else move,
        )
        if len(proven) + len(tentative) > self._room.entries:
            self._room.make(proven, tentative)
        return score, height

    def _go_deeper(self) -> None:
        """States that hold their history fill the memory long before `MOST_PLIES`."""
        if self._safe_plies >= MOST_PLIES or available_memory() < _LEAST_MEMORY:
            raise TooDeepError
        self._safe_plies += _PLIES_BETWEEN_CHECKS

    def _search(
        self, state: Any, moves: Sequence[Any], threshold: Number, depth: int, ply: int, anchor: Any
    ) -> Generator[Any, Answer, Answer]:
        """`anchor` is the ancestor at the last power of two, which finds any cycle (Brent)."""
        rules, budget, proven, strictly = self._rules, self._budget, self._proven, self._strictly
        game, pays = rules.game, rules.has_move_payoff
        budget.check()
        player = game.player(state) if len(moves) > 1 else 0
        if player not in (0, 1):
            rules.mover(state)  # which raises
        is_first, player = not player, int(player)
        if ply > self._safe_plies:
            self._go_deeper()
        if depth != TO_THE_END:
            below, history = depth - 1, self._history[player]
            earlier = proven.get(state, _NOTHING_KNOWN)[4]
        elif state == anchor:
            raise RepetitionError(state)
        else:
            below, history, earlier = depth, self._history[player + 2], _NO_MOVE
            anchor = anchor if ply & (ply - 1) else state

        scores: list[Number] = []
        heights: list[int] = []
        waiting: list[tuple[Any, ...]] = []
        finisher = self._finishers[player]
        try:
            if self._moves_are_hashable and finisher in moves:
                place = moves.index(finisher)
                moves = (moves[place], *moves[:place], *moves[place + 1 :])
        except ValueError:  # arrays
            self._moves_are_hashable = False
        for move in moves:
            budget.nodes += 1
            given = game.outcomes(state, move)
            try:
                ((child, chance),) = given if type(given) in USUAL_ITERABLES else list[Any]()
                is_known = child in proven
            except (TypeError, ValueError):
                chance = None
            if chance != 1:
                child, is_known = rules.after(state, move), True
            gain = rules.gain(state, move) if pays else 0
            found = self._recall(child, threshold - gain, below) if is_known else None
            if found is None:
                replies = game.moves(child)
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
            score, height = found[0] + gain, found[1]
            if (score > threshold if strictly else score >= threshold) == is_first:
                self._finishers[player] = finisher if height else move
                return self._conclude(state, score, height, is_first, depth, move)
            scores.append(score)
            heights.append(height)

        waiting.sort()
        for _, _, _, move, child, replies, gain in waiting:
            before = budget.nodes
            found = self._recall(child, threshold - gain, below) if child in proven else None
            score, height = found or (
                yield self._search(child, replies, threshold - gain, below, ply + 1, anchor)
            )
            score += gain
            if (score > threshold if strictly else score >= threshold) == is_first:
                if self._moves_are_hashable:
                    history[move] = history.get(move, 0) + budget.nodes - before
                return self._conclude(state, score, height, is_first, depth, move)
            scores.append(score)
            heights.append(height)
        best = max(scores) if is_first else min(scores)
        return self._conclude(state, best, max(heights), not is_first, depth, _NO_MOVE)
