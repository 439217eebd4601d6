"""Solving a game with the solver that fits it, as machine code where that works and pays."""

import math
import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from matrixgames._model.compiled import compiled
from matrixgames._model.registry import specialist
from matrixgames._model.rules import Rules
from matrixgames._model.slips import doubts
from matrixgames._play.answers import ADVISORS, Advisor, Settings
from matrixgames._play.survey import Survey
from matrixgames._runtime.display import named
from matrixgames.errors import CompileError, InputError, SolverError, TooLargeError
from matrixgames.progress import Progress, ProgressCallback

__all__ = ["Advisor", "Settings", "advise"]

SECONDS_BEFORE_COMPILING = 1.5
"""About what compiling costs, so waiting this long at most doubles the time."""
SECONDS_TO_SOLVE_BEFORE_PLAY = 20.0
_FEW_STATES = 100


class _RestartError(Exception):
    """Stops a solve in Python, which then starts again as machine code."""


class _OutOfTimeError(SolverError):
    pass


def advise(
    game: Any,
    settings: Settings,
    progress: ProgressCallback | None = None,
    note: Callable[[str], object] = lambda _: None,
) -> Advisor:
    """`note` is told what cannot be compiled, and when a search stands in for a solution."""
    if settings.solver not in ("auto", *ADVISORS):
        raise InputError(f"the solvers are {', '.join(ADVISORS)}, not {named(settings.solver)}")
    advisor = _Attempts(game, settings, progress, note).advisor()
    can_judge = hasattr(game, "evaluate") or specialist(game, "searcher")
    if advisor.solver == "search" and not advisor.result.proven and not can_judge:
        note("the search cannot judge unfinished play: give the class a method evaluate(state)")
    return advisor


class _Attempts:
    def __init__(
        self,
        game: Any,
        settings: Settings,
        progress: ProgressCallback | None,
        note: Callable[[str], object],
    ) -> None:
        self._plain = self._game = game
        self._settings, self._progress, self._note = settings, progress, note
        self._rules = Rules(game)
        has_own_solver = any(specialist(game, job) for job in ("solve", "searcher", "list_chain"))
        self._may_compile = settings.compile is not False and not has_own_solver

    def advisor(self) -> Advisor:
        settings, survey = self._settings, Survey(self._rules)
        for doubt in doubts(self._plain):
            self._note(doubt)
        solver = settings.solver
        if solver == "auto":
            solver = "extensive" if self._rules.has_information_sets else survey.solver
            if settings.discount != 1 and solver != "extensive":
                solver = "stochastic"
        if settings.discount != 1 and solver != "stochastic":
            raise InputError(f"only the stochastic solver takes a discount, and this is {solver}")
        if settings.compile:
            self._compile()
        if settings.solver != "auto" and solver != "stochastic":
            return self._run(solver, settings)
        if solver != "stochastic":
            try:
                return self._run(solver, settings)
            except InputError as error:  # the survey has missed something
                if solver == "extensive" or "stochastic.solve" not in str(error):
                    raise
        is_searchable = not survey.has_simultaneous_moves and settings.discount == 1
        return self._list_or_search(is_searchable and settings.solver == "auto")

    def _list_or_search(self, may_search: bool) -> Advisor:
        settings, seconds = self._settings, self._settings.seconds
        if not (seconds and may_search):
            return self._run("stochastic", settings, None if settings.playing else seconds)
        if not settings.playing:
            seconds /= 2
        patience = SECONDS_TO_SOLVE_BEFORE_PLAY if settings.playing else seconds
        try:
            return self._run("stochastic", settings, patience)
        except (_OutOfTimeError, TooLargeError):
            self._note("the game is too large to solve in time, so a search estimates its values")
        return self._run("search", replace(settings, seconds=seconds))

    def _compile(self) -> bool:
        if not self._may_compile:
            return False
        self._may_compile = False
        if self._progress:
            self._progress(Progress(message="compiling the rules"))
        try:
            self._game = compiled(self._plain)
        except CompileError as error:
            self._stay_in_python(error)
        return self._game is not self._plain

    def _stay_in_python(self, error: CompileError) -> None:
        if self._settings.compile:
            raise error
        self._game = self._plain
        self._note(f"the rules run as plain Python, which is slower: {error}")

    def _run(self, solver: str, settings: Settings, seconds: float | None = None) -> Advisor:
        if solver == "extensive" and settings.playing:
            settings = replace(settings, seconds=SECONDS_TO_SOLVE_BEFORE_PLAY)
        while True:
            try:
                advisor = ADVISORS[solver](self._game, settings, self._watcher(solver, seconds))
            except _RestartError:
                continue
            except CompileError as error:  # such as a number that outgrows 64 bits
                self._stay_in_python(error)
                continue
            advisor.progress = self._progress
            return advisor

    def _watcher(self, solver: str, seconds: float | None) -> ProgressCallback:
        began = math.inf  # at the first report, by when the solver has been loaded

        def watch(report: Progress) -> None:
            nonlocal began
            began = min(began, now := time.monotonic())
            if self._progress:
                self._progress(report)
            if seconds and now - began > seconds:
                raise _OutOfTimeError(f"the game is not solved after {seconds:g} seconds")
            patience = min(SECONDS_BEFORE_COMPILING, (self._settings.seconds or math.inf) / 4)
            is_large = report.message.startswith("listing") and (report.done or 0) > _FEW_STATES
            runs_rules = solver == "search" or is_large
            if runs_rules and now - began > patience and self._compile():
                raise _RestartError

        return watch
