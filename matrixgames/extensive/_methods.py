"""One solve: the methods propose strategies, and the best response says what they secure."""

import math
import time
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from matrixgames._runtime.budget import Budget, Limit, OutOfBudgetError
from matrixgames._runtime.display import bound_text
from matrixgames._runtime.numbers import to_float
from matrixgames._runtime.ticks import Throttle
from matrixgames._trees.tree import Tree
from matrixgames._trees.unfold import unfold
from matrixgames.errors import SolverError
from matrixgames.extensive._best_response import bounds_of
from matrixgames.extensive._off_path import off_path_play, with_changes
from matrixgames.extensive._plans import payoffs_against, plan_of, uniform
from matrixgames.extensive._regret import SelfPlay
from matrixgames.extensive._sequence_form import SequenceForm, sequence_form
from matrixgames.extensive._solution import Solution
from matrixgames.progress import Progress, ProgressCallback

_SMALL = 2_000
"""Up to this size of the sequence form, the linear program takes a few milliseconds."""
_LARGEST_PROGRAM = 5_000_000
_SECONDS_BEFORE_BOUNDS = 0.1
_TIME_FOR_BOUNDS = 0.1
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
        if not exact and (rounds := self._rounds_worth_playing(method)):
            self._play(*rounds)
            if self.best and self._is_solved():
                return self._with_off_path_play(self.best, rare=1e-3)
        try:
            return self._run_program(exact)
        except OutOfBudgetError:
            return self.best or self._proven(list(map(uniform, self._form.sides)))

    def _is_solved(self) -> bool:
        return self.best is not None and self.best.gap <= self._tolerance

    def _tick(self) -> None:
        if self._progress:
            self._throttle(self._report, self._progress)

    def _tick_in_time(self) -> None:
        if self._seconds_left() <= 0:
            raise OutOfBudgetError
        self._tick()

    def _report(self, progress: ProgressCallback) -> None:
        gap = f", gap {bound_text(self.best.gap)}" if self.best else ""
        progress(Progress(message=self._message + gap, done=self._rounds, partial=self.best))

    def _proven(self, strategies: Sequence[Any]) -> Solution:
        behaviour = self._form.behaviour(strategies)
        lower, upper = bounds_of(self._tree, behaviour)
        value = lower
        if isinstance(lower, float):
            x, y = (plan_of(self._form.sides[p], strategies[p]) for p in (0, 1))
            expected = x @ payoffs_against(self._form.sides[0], y) * self._form.scale
            value = min(max(float(expected) + 0.0, lower), upper)
        return Solution(
            value=value,
            lower=lower,
            upper=upper,
            _tree=self._tree,
            _behaviour=behaviour,
        )

    def _offer(self, strategies: Sequence[Any]) -> Solution:
        solution = self._proven(strategies)
        if self.best is None or solution.gap <= self.best.gap:
            self.best, self._best_strategies = solution, strategies
        return solution

    def _rounds_worth_playing(self, method: str) -> tuple[SelfPlay, float] | None:
        """Self-play, and the rounds after which the linear program takes over.

        The constants come from poker and liar's dice. Only speed depends on them.
        """
        form, is_timed = self._form, self._seconds_left() < math.inf
        if method == "lp" or (method == "auto" and form.size <= _SMALL):
            return None
        play = SelfPlay(form.sides, list(map(uniform, form.sides)))
        if method == "cfr" or form.size > _LARGEST_PROGRAM:
            return play, math.inf
        program_in_rounds = 200 * form.size**0.3
        expected = 10 * math.sqrt(max(play.gap(), 0) * form.scale / self._tolerance)
        # A few rounds solve some games, and give bounds to a solve that is stopped.
        return play, program_in_rounds * (2 if is_timed or expected < program_in_rounds else 0.1)

    def _play(self, play: SelfPlay, most_rounds: float) -> None:
        self._message = "minimising regret"
        aim, next_look = 0.9 * self._tolerance, 8
        next_proof = time.monotonic() + _SECONDS_BEFORE_BOUNDS
        while True:
            play.play_round()
            self._rounds, now = play.rounds, time.monotonic()
            is_over = play.rounds >= most_rounds or self._seconds_left() <= 0
            is_near = False
            if play.rounds >= next_look:
                next_look += 8 + play.rounds // 25
                is_near = play.gap() * self._form.scale <= aim
            if is_over or is_near or now >= next_proof:
                gap = self._offer(play.average()).gap
                if is_over or self._is_solved():
                    return
                if is_near and gap > 10 * self._tolerance:  # so all of it is rounding
                    return
                next_proof = now + max(
                    (time.monotonic() - now) / _TIME_FOR_BOUNDS, _SECONDS_BEFORE_BOUNDS
                )
            self._tick()

    def _run_program(self, exact: bool) -> Solution:
        from matrixgames.extensive._program import SequenceProgram

        self._message = "solving the linear program"
        self._tick_in_time()
        if self._form.size > _LARGEST_PROGRAM and self.best:
            raise SolverError(
                f"floats cannot prove a gap of {self._tolerance:g} in this game, and it is too "
                f"large for fractions; give a tolerance above {bound_text(self.best.gap)}"
            )
        program = SequenceProgram(self._form)
        strategies = program.solve(self._tick_in_time)
        if not exact:
            if strategies:
                self._offer(strategies)
            if self.best and self._is_solved():
                return self._with_off_path_play(self.best)
            self._tick_in_time()
            if not self._tree.has_exact_numbers:
                self._tree = unfold(self._tree.rules, None, self._progress, plainly=True)
                self._form = sequence_form(self._tree)
                return self._run_program(exact)
            self._form = sequence_form(self._tree, exact=True)
        self._message = "solving in fractions"
        solution = self._offer(program.solve_exactly(self._form, self._tick_in_time))
        if solution.gap:
            raise SolverError("the exact strategies failed their check")
        solution = self._with_off_path_play(solution)
        return solution if exact else _in_floats(solution)

    def _with_off_path_play(self, solution: Solution, rare: float = 0.0) -> Solution:
        self._message = "choosing play off the equilibrium's path"
        form, strategies = self._form, self._best_strategies
        spare = (self._tolerance - solution.gap) / 3 / form.scale if rare else 0.0
        floats = [strategy.astype(float) for strategy in strategies]
        changes = off_path_play(form, floats, rare, spare, self._tick)
        changed = self._proven(list(map(with_changes, form.sides, strategies, changes)))
        allowed = 0 if isinstance(changed.gap, Fraction) else self._tolerance
        return changed if changed.gap <= allowed else solution


def _in_floats(exact: Solution) -> Solution:
    value = to_float(exact.value)
    return Solution(
        value=value,
        lower=value if value <= exact.value else math.nextafter(value, -math.inf),
        upper=value if value >= exact.value else math.nextafter(value, math.inf),
        _tree=exact._tree,
        _behaviour=exact._behaviour.astype(float),
    )
