"""One solve: the methods propose strategies, and the best response says what they secure."""

import math
import time
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from matrixgames._runtime.budget import Budget, Limit, OutOfBudgetError
from matrixgames._runtime.display import bound_text
from matrixgames._runtime.numbers import float_above, to_float
from matrixgames._runtime.ticks import Throttle
from matrixgames._trees.tree import Tree
from matrixgames._trees.unfold import unfold
from matrixgames.errors import SolverError
from matrixgames.extensive._best_response import bounds_of
from matrixgames.extensive._off_path import off_path_play, with_changes
from matrixgames.extensive._plans import payoffs_against, plan_of, uniform, without_rare
from matrixgames.extensive._program import SequenceProgram
from matrixgames.extensive._regret import SelfPlay
from matrixgames.extensive._sequence_form import SequenceForm, sequence_form
from matrixgames.extensive._solution import Solution
from matrixgames.extensive._support import best_within_support
from matrixgames.progress import Progress, ProgressCallback

# Only speed depends on these, which come from poker and liar's dice. Sizes are a sequence form's.
_SMALL, _LARGEST_PROGRAM = 2_000, 5_000_000
_PROGRAM_FACTOR, _PROGRAM_POWER = 200, 1.3
"""A linear program takes as long as a round of self-play of size factor · size ** power."""
_FIRST_SHORT_CUT = 150

_RARE = (1e-3, 1e-5, 1e-8, 1e-12)
"""Self-play never quite drops an action. Those under the first share that does no harm go."""
_SECONDS_BEFORE_BOUNDS = 0.1
_TIME_FOR_BOUNDS = 0.05
"""The share of a long solve that goes to proving its bounds so far."""


class Run:
    _tree: Tree
    _form: SequenceForm

    def __init__(
        self, tolerance: float, limit: Limit | None, progress: ProgressCallback | None
    ) -> None:
        self._tolerance, self._progress = tolerance, progress
        self._seconds_left = Budget(limit).seconds_left
        self._throttle = Throttle(at_once=True)
        self._message, self._rounds = "", 0
        self.best: Solution | None = None
        self._best_strategies: Sequence[Any] = ()

    def solve(self, tree: Tree, exact: bool, method: str) -> Solution:
        if exact and tree.rounded_chances:
            raise tree.rounded_chances
        self._tree, self._form = tree, sequence_form(tree, exact)
        is_small = method == "auto" and self._form.size <= _SMALL
        try:
            if not (exact or is_small or method == "lp") and self._play(alone=method == "cfr"):
                self._drop_rare_actions()
                return self._with_off_path_play(_RARE[0])
            return self._run_program(exact)
        except OutOfBudgetError:
            return self.best or self._proven(list(map(uniform, self._form.sides)))

    @property
    def _gap(self) -> Any:
        return self.best.gap if self.best else math.inf

    def _tick(self) -> None:
        if self._progress:
            self._throttle(self._report, self._progress)

    def _tick_in_time(self) -> None:
        if self._seconds_left() <= 0:
            raise OutOfBudgetError
        self._tick()

    def _report(self, progress: ProgressCallback) -> None:
        gap = f", gap {bound_text(self._gap)}" if self.best else ""
        progress(Progress(message=self._message + gap, done=self._rounds, partial=self.best))

    def _proven(self, strategies: Sequence[Any]) -> Solution:
        form, behaviour = self._form, self._form.behaviour(strategies)
        lower, upper = bounds_of(self._tree, behaviour)
        value = lower
        if isinstance(lower, float):
            x, y = map(plan_of, form.sides, strategies)
            expected = float(x @ payoffs_against(form.sides[0], y) * form.scale)
            value = min(max(expected + 0.0, lower), upper)
        return Solution(
            value=value, lower=lower, upper=upper, _tree=self._tree, _behaviour=behaviour
        )

    def _offer(self, strategies: Sequence[Any] | None) -> bool:
        """Are they within the tolerance? If so, or if they are the best so far, they are kept."""
        if strategies is None:
            return False
        solution = self._proven(strategies)
        if solution.gap <= max(self._gap, self._tolerance):
            self.best, self._best_strategies = solution, strategies
        return solution.gap <= self._tolerance

    def _play(self, alone: bool) -> bool:
        """Self-play, until it reaches the tolerance or the linear program had better take over."""
        form, tolerance = self._form, self._tolerance
        play = SelfPlay(form.sides, list(map(uniform, form.sides)))
        most_rounds = math.inf if alone else self._rounds_worth_playing(play.gap() * form.scale)
        next_look, next_short_cut = 8, math.inf if alone else _FIRST_SHORT_CUT
        next_proof = time.monotonic() + _SECONDS_BEFORE_BOUNDS
        while True:
            self._message = "minimising regret"
            play.play_round()
            self._rounds, now, gap = play.rounds, time.monotonic(), math.inf
            if play.rounds >= min(next_look, next_short_cut):
                next_look, gap = play.rounds + 8 + play.rounds // 25, play.gap() * form.scale
            is_over = play.rounds >= most_rounds or self._seconds_left() <= 0
            if is_over or gap <= 0.9 * tolerance or now >= next_proof:
                if self._offer(play.average()):
                    return True
                if is_over or gap <= 0.1 * tolerance:  # then rounding is what stands in the way
                    return False
                pause = max((time.monotonic() - now) / _TIME_FOR_BOUNDS, _SECONDS_BEFORE_BOUNDS)
                next_proof = now + pause
            if play.rounds >= next_short_cut:
                next_short_cut *= 3
                if self._take_short_cut(play, rounds_left=play.rounds * (gap / tolerance - 1)):
                    return True
            self._tick()

    def _rounds_worth_playing(self, first_gap: float) -> float:
        if self._form.size > _LARGEST_PROGRAM:
            return math.inf
        program: float = _PROGRAM_FACTOR * self._form.size ** (_PROGRAM_POWER - 1)
        is_quicker = 10 * math.sqrt(max(first_gap, 0) / self._tolerance) < program
        # A few rounds solve some games, and give bounds to a solve that is stopped.
        return program * (2 if is_quicker or self._seconds_left() < math.inf else 0.1)

    def _take_short_cut(self, play: SelfPlay, rounds_left: float) -> bool:
        """If its two programs are much smaller than the whole, and quicker than playing on."""
        size = self._form.size
        quicker = (max(rounds_left, 0) * size / (2 * _PROGRAM_FACTOR)) ** (1 / _PROGRAM_POWER)
        if (largest := min(quicker, size / 4, _LARGEST_PROGRAM / 10)) < size / 100:
            return False
        self._message = "solving for the actions that are played"
        if not self.best and self._offer(play.average()):
            return True
        return self._offer(
            best_within_support(self._form, play.average(), largest, self._tick_in_time)
        )

    def _drop_rare_actions(self) -> None:
        pairs = list(zip(self._form.sides, self._best_strategies, strict=True))
        for rare in _RARE:
            if self._offer([without_rare(side, strategy, rare) for side, strategy in pairs]):
                return

    def _run_program(self, exact: bool) -> Solution:
        self._message = "solving the linear program"
        self._tick_in_time()
        if self._form.size > _LARGEST_PROGRAM and self.best:
            raise SolverError(
                f"floats cannot prove a gap of {self._tolerance:g} in this game, and it is too "
                f"large for fractions; give a tolerance above {bound_text(self._gap)}"
            )
        program = SequenceProgram(self._form.sides, self._form.matrix)
        strategies = program.solve(self._tick_in_time)
        if not exact:
            if self._offer(strategies):
                return self._with_off_path_play()
            if not self._tree.has_exact_numbers:
                self._tree = unfold(self._tree.rules, None, self._progress, plainly=True)
                self._form = sequence_form(self._tree)
                return self._run_program(exact)
            self._form = sequence_form(self._tree, exact=True)
        self._message = "solving in fractions"
        if not self._offer(program.solve_exactly(self._form, self._tick_in_time)) or self._gap:
            raise SolverError("the exact strategies failed their check")
        solution = self._with_off_path_play()
        return solution if exact else _in_floats(solution)

    def _with_off_path_play(self, rare: float = 0.0) -> Solution:
        """The best solution, with sensible play off its path unless that fails the check."""
        assert self.best
        self._message = "choosing play off the equilibrium's path"
        form, strategies = self._form, self._best_strategies
        spare = (self._tolerance - self._gap) / 3 / form.scale if rare else 0.0
        floats = [strategy.astype(float) for strategy in strategies]
        changes = off_path_play(form, floats, rare, spare, self._tick)
        changed = self._proven(list(map(with_changes, form.sides, strategies, changes)))
        allowed = 0 if isinstance(changed.gap, Fraction) else self._tolerance
        return changed if changed.gap <= allowed else self.best


def _in_floats(exact: Solution) -> Solution:
    return Solution(
        value=to_float(exact.value),
        lower=0.0 - float_above(-Fraction(exact.value)),
        upper=float_above(Fraction(exact.value)),
        _tree=exact._tree,
        _behaviour=exact._behaviour.astype(float),
    )
