"""The chain that a policy makes of a game."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from matrixgames._model.compiled import is_compiled, plain
from matrixgames._model.graph import Floats, Graph
from matrixgames._model.limits import MOST_NUMBERED_STATES
from matrixgames._model.listed_solution import ListedSolution, move_weights
from matrixgames._model.listing import game_lister, list_states
from matrixgames._model.plain_lister import Catalogue, PlainLister
from matrixgames._model.policy import Players, Policy, is_solution
from matrixgames._model.registry import specialist
from matrixgames._model.rules import Rules
from matrixgames._model.slips import check_repeatable
from matrixgames._runtime.numbers import Given
from matrixgames.errors import TooLargeError
from matrixgames.markov._payoffs import Payoffs, payoff_columns
from matrixgames.markov._played import (
    NeedsPythonError,
    needs_compiling,
    seat_weights,
    with_policy_compiled,
)
from matrixgames.markov._weighing import random_chain, solved_chain
from matrixgames.progress import ProgressCallback

_WORK_OF_COMPILING, _WORK_A_STATE = 750_000, 5
"""In edges listed by Python. A count, unlike a clock, takes the same path in every run."""


class _Overtaken(Exception):
    def __init__(self, chain: tuple[Graph, Payoffs]) -> None:
        self.chain = chain


class _ListerOfSmallChains(PlainLister):
    """Python lists a small chain sooner than a policy compiles. Kernels take a larger one."""

    def __init__(
        self, in_kernels: Callable[[], tuple[Graph, Payoffs] | None], *listing: Any
    ) -> None:
        super().__init__(*listing)
        self._in_kernels, self._work_left = in_kernels, float(_WORK_OF_COMPILING)

    def explore(self, first: int) -> Graph:
        if self._work_left <= 0:
            if chain := self._in_kernels():
                raise _Overtaken(chain)
            self._work_left = np.inf
        block = super().explore(first)
        self._work_left -= len(block.targets) + _WORK_A_STATE * len(block)
        return block


def game_chain(
    game: Any, policy: Policy, max_states: int, progress: ProgressCallback | None
) -> tuple[Graph, Payoffs]:
    rules = Rules(game)
    check_repeatable(game)
    play = Players(rules, policy)
    in_kernels = partial(_compiled_chain, rules, play, max_states, progress)
    is_put_off = needs_compiling(rules, play)
    if not is_put_off and (chain := in_kernels()):
        return chain
    rules = Rules(plain(game))
    play = Players(rules, policy)
    move_payoffs, move_codes = Catalogue[Given](), list[int]()

    def paid_decision(state: Any) -> Sequence[Any]:
        decision = play.decision(state)
        move_codes.append(move_payoffs.code(play.move_payoff(state, *decision) if decision else 0))
        return decision

    if list_chain := specialist(game, "list_chain"):
        graph = list_chain(game, max_states)
    else:
        decide = paid_decision if rules.has_move_payoff else play.decision
        listing = rules.start(), decide, play.outcomes, play.check, max_states
        lister = _ListerOfSmallChains(in_kernels, *listing) if is_put_off else PlainLister(*listing)
        try:
            graph = list_states(lister, progress)
        except _Overtaken as overtaken:
            return overtaken.chain
    payoffs = Catalogue[tuple[Given, ...]]()
    codes = payoffs.codes(rules.payoffs(graph.states[n]) for n in graph.endings().tolist())
    columns = payoff_columns(payoffs.items, play.count)
    return graph, Payoffs(columns, codes, move_payoffs.items, np.array(move_codes, np.int32))


def _compiled_chain(
    rules: Rules, play: Players, max_states: int, progress: ProgressCallback | None
) -> tuple[Graph, Payoffs] | None:
    def at_random(rules: Rules, may_choose: bool) -> tuple[Graph, Payoffs]:
        graph = list_states(game_lister(rules, max_states=max_states), progress)
        if (not may_choose and np.diff(graph.first_move).max() > 1) or _has_repeats(graph):
            raise NeedsPythonError
        return random_chain(graph, play.count)

    if 0 < solved_states(rules, play) <= max_states:
        return chain_of_solutions(rules, play, progress)
    return with_policy_compiled(rules, play, rules.start(), at_random, exact=True)


def _has_repeats(graph: Graph) -> bool:
    """A state that is listed twice would have its chances split."""
    from matrixgames._model.state_set import StateSet

    return isinstance(graph.states, StateSet) and graph.states.has_repeats()


def solved_states(rules: Rules, play: Players) -> int:
    """The game's size, if it is compiled and a seat plays a solution that has listed it."""
    solutions = list(filter(is_solution, play.policies))
    are_listed = all(
        isinstance(each, ListedSolution) and plain(each.game) is plain(rules.game)
        for each in solutions
    )
    fills_seats = play.is_shared or len(play.policies) == 2
    is_fit = is_compiled(rules.game) and solutions and are_listed and fills_seats
    return int(solutions[0].state_count) if is_fit else 0


def chain_of_solutions(
    rules: Rules, play: Players, progress: ProgressCallback | None
) -> tuple[Graph, Payoffs] | None:
    """None if a policy must be asked a state at a time."""
    try:
        graph = list_states(game_lister(rules, max_states=MOST_NUMBERED_STATES), progress)
    except TooLargeError:  # the part that is played may still fit
        return None
    if _has_repeats(graph):
        return None
    strategies: list[Floats] = []
    for seat, policy in enumerate(play.policies):
        if isinstance(policy, str):
            strategies.append(np.ones(graph.first_move[-1]))
        elif (both := move_weights(policy, graph)) is not None:
            strategies.extend(both.T if play.is_shared else [both[:, seat]])
        elif (weights := seat_weights(rules, play, seat, graph)) is not None:
            strategies.append(weights)
        else:
            return None
    return solved_chain(graph, strategies, play.count)
