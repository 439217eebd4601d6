"""`best_move` and `analyze` for any game: which tests to run, within the limit."""

import math
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any

from matrixgames._model.compiled import is_compiled, machine_of, run_widening
from matrixgames._model.rules import place_of
from matrixgames._runtime.budget import Budget, Limit, OutOfBudgetError
from matrixgames._runtime.checks import whole_number
from matrixgames._runtime.display import named
from matrixgames._runtime.machine import available_cores
from matrixgames._search.results import Analysis, Evaluation, ranked
from matrixgames.errors import InputError, TooLargeError
from matrixgames.game import Number
from matrixgames.progress import Progress, ProgressCallback
from matrixgames.search._alphabeta import AlphaBeta
from matrixgames.search._chance import ChanceSearch
from matrixgames.search._position import Position, Tools
from matrixgames.search._steps import SearchRules
from matrixgames.search._terms import (
    MOST_PLIES,
    MOST_PLIES_WITH_CHANCE,
    TO_THE_END,
    ChanceError,
    InexactError,
    ObstacleError,
    RepetitionError,
    TooDeepError,
)

_DEFAULT_MEMORY = 2 * 10**9
_PROOF_NODES_FOR_AN_ESTIMATES_NODE = 3
_FREE_NODES = 10_000
_LONGEST_TRIAL_GAME = 200


def _is_in_the_rules(error: Exception) -> bool:
    """A recursion of the user's, rather than the comparing of states that nest ever deeper."""
    names = [frame.f_code.co_name for frame, _ in traceback.walk_tb(error.__traceback__)]
    return sum(not name.startswith("__") for name in names) > sys.getrecursionlimit() // 4


class GeneralSearch:
    def __init__(
        self,
        rules: SearchRules,
        limit: Limit,
        threads: int | None,
        memory: int | None,
        progress: ProgressCallback | None,
    ) -> None:
        self._rules, self._limit, self._budget = rules, limit, Budget(limit)
        self._memory = (
            _DEFAULT_MEMORY if memory is None else whole_number("memory", memory, least=1)
        )
        repeats = limit.nodes and not limit.seconds
        default = 1 if repeats else available_cores()
        self._threads = default if threads is None else whole_number("threads", threads, least=1)
        self._so_far: Callable[[], Any] = lambda: None
        if progress:
            self._budget.report = lambda: progress(
                Progress(message=f"{self._budget.nodes:,} nodes", partial=self._so_far())
            )

    def best_move(self, state: Any) -> Evaluation:
        return self._answer(state, every_move=False)  # type: ignore[no-any-return]

    def analyze(self, state: Any) -> Analysis:
        return self._answer(state, every_move=True) if self._rules.moves(state) else Analysis()

    def _answer(self, state: Any, every_move: bool) -> Any:
        try:
            return self._answer_by_any_means(state, every_move)
        finally:
            self._so_far = lambda: None  # a cycle through it would keep the table alive

    def _answer_by_any_means(self, state: Any, every_move: bool) -> Any:
        run, rules = partial(self._run, state, every_move), self._rules
        if is_compiled(rules.game):
            with self._budget.clock_stopped():
                from matrixgames.search._compiled import CompiledSearch, load_kernels

                load_kernels()
                machine = machine_of(rules.game, rules.evaluate)
            tester = partial(CompiledSearch, rules, self._budget, self._memory, self._threads)
            with suppress(InexactError):
                return run_widening(rules.game, machine, lambda m: run(tester(m)), [state])
        return run(None)

    def _run(self, state: Any, every_move: bool, compiled: Any) -> Any:
        rules = self._rules
        try:
            with suppress(OutOfBudgetError):
                self._without_chance(state, every_move, compiled)
        except ChanceError as obstacle:
            if self._limit == Limit():
                raise InputError(
                    f"chance decides the outcome {place_of(*obstacle.args)}, and search proves "
                    "only games without chance: use stochastic.solve, or give a Limit"
                ) from None
            search = ChanceSearch(rules, self._budget, self._memory, state)
            self._so_far = (lambda: Analysis(search.analysis())) if every_move else search.best
            with suppress(OutOfBudgetError):
                search.run(
                    self._depths(MOST_PLIES_WITH_CHANCE, hurried=False), compiled, every_move
                )
        except RepetitionError as obstacle:
            raise InputError(
                f"play can return to state {named(obstacle.args[0])}: "
                "give a Limit, or use stochastic.solve, which takes games with cycles"
            ) from None
        except (TooDeepError, RecursionError) as error:
            if _is_in_the_rules(error):
                raise
            if not (self._limit.seconds or self._limit.nodes) or self._so_far() is None:
                raise TooLargeError(
                    "the game lasts too many moves for search: give a Limit(depth=...), or see "
                    "that `moves` lists none once the game is over"
                ) from None
        return self._so_far()

    def _depths(self, most: int, *, hurried: bool) -> Iterator[int]:
        """Where only the depth is limited, a few shallow searches serve to order the moves."""
        deepest = min(self._limit.depth or most, most)
        if self._limit.seconds or self._limit.nodes:
            return iter(range(1, deepest + 1))
        shallow = [deepest >> shift for shift in (3, 2, 1) if hurried and deepest >> shift > 1]
        return iter([*shallow, deepest])

    def _without_chance(self, state: Any, every_move: bool, compiled: Any) -> None:
        rules, budget, limit = self._rules, self._budget, self._limit
        tools = Tools(rules, compiled or AlphaBeta(rules, budget, self._memory), budget)
        starts = [[move] for move in rules.moves(state)] if every_move else [[]]
        positions = [Position(tools, rules.after(state, *s) if s else state) for s in starts]
        self._so_far = partial(self._results, state, starts, positions)
        ahead = int(every_move)

        def settle(job: Callable[[Position], None], depth: int, nodes: int | None = None) -> bool:
            for position in positions:
                if not position.is_proven:
                    with budget.at_most(nodes or budget.nodes_left()):
                        job(position)
                    if position.is_proven:
                        position.finish(depth)
            return all(position.is_proven for position in positions)

        if limit == Limit():
            guess = self._par(state)
            settle(lambda position: position.prove(TO_THE_END, guess), TO_THE_END)
            return
        # Estimates take turns with ever longer tries at a proof.
        is_timed = bool(limit.seconds or limit.nodes)
        can_end, estimating, allowance = not limit.depth, 0, 0
        for depth in self._depths(MOST_PLIES, hurried=True):
            if not is_timed and depth == (limit.depth or 0) // 2 and tools.tester.has_met_an_ending:
                continue  # near the end of play, half the depth costs as much as the whole
            before, below = budget.nodes, depth - ahead
            if settle(partial(Position.deepen, depth=below), below):
                return
            estimating += budget.nodes - before
            if can_end and (due := _PROOF_NODES_FOR_AN_ESTIMATES_NODE * estimating) > allowance:
                allowance, estimating = due, 0
                try:
                    share = due // sum(not position.is_proven for position in positions) + 1
                    if settle(partial(Position.prove, depth=TO_THE_END), TO_THE_END, share):
                        return
                except (ObstacleError, RecursionError):
                    can_end = False
            is_milestone = depth == limit.depth or (is_timed and depth.bit_count() == 1)
            if is_milestone and not can_end and tools.tester.has_met_an_ending:
                nodes = _FREE_NODES + (budget.nodes - before) // (2 * len(positions))
                if settle(partial(Position.prove, depth=below), below, nodes):
                    return

    def _par(self, state: Any) -> Number:
        """The first guess at the value: a draw, as the ending of one game tells it."""
        with suppress(ChanceError):
            for _ in range(_LONGEST_TRIAL_GAME):
                if not (moves := self._rules.moves(state)):
                    result, par = self._rules.result(state), self._rules.par
                    return self._quick_to_compare(par) if math.isfinite(par) else result
                state = self._rules.after(state, moves[0])
        return 0

    def _quick_to_compare(self, par: Number) -> Number:
        """Fractions are slow. Floats will not do where moves' payoffs are taken from them."""
        if par == int(par):
            return int(par)
        return float(par) if float(par) == par and not self._rules.has_move_payoff else par

    def _results(self, state: Any, starts: list[list[Any]], positions: list[Position]) -> Any:
        rules, found = self._rules, []
        for start, position in zip(starts, positions, strict=True):
            gain = rules.gain(state, *start) if start else 0
            estimate = position.estimate
            if estimate is None and not position.is_proven:
                estimate = rules.estimate(position.state)
            lower, upper = (gain + bound for bound in position.bounds)
            line = start + position.line
            found.append(
                rules.evaluation(gain + (estimate or 0), lower, upper, line, self._budget.nodes)
            )
        if not starts[0]:
            return found[0]
        mover = rules.mover(state) if len(starts) > 1 else 0

        def haste(place: int) -> float:
            leader = rules.leader(found[place].value, mover)
            return positions[place].length * (1 if leader in (mover, None) else -1)

        return ranked([found[place] for place in sorted(range(len(found)), key=haste)], mover)
