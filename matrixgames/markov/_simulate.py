"""Estimates from seeded play."""

import random
from collections.abc import Callable, Hashable
from typing import Any

import numpy as np

from matrixgames._model.limits import MAX_STATES
from matrixgames._model.numbers import float_payoff
from matrixgames._model.policy import Mixture, Players, Policy, draw
from matrixgames._model.protocol import hashable_state
from matrixgames._model.rules import Rules, checked_outcomes
from matrixgames._runtime.checks import whole_number
from matrixgames._runtime.ticks import Tick, ticker
from matrixgames.errors import InputError
from matrixgames.game import Game
from matrixgames.markov._listing import chain_of_solutions, solved_states
from matrixgames.markov._payoffs import payoff_columns
from matrixgames.markov._played import with_policy_compiled
from matrixgames.markov._steps import Steps
from matrixgames.markov._tally import UNFINISHED, Simulation, Tally
from matrixgames.progress import ProgressCallback

_MOST_GAMES = 10**12
_BATCH = 4096
_STATES_WORTH_A_GAME = 1000
"""Listing this many in kernels takes about as long as one game in Python."""
_STEPS_BETWEEN_TICKS = 100
_NO_START: Any = type("NoStart", (), {"__repr__": lambda _: "<the game's start>"})()


def simulate(
    game: Game[Any, Any] | Callable[[Any], Any],
    policy: Policy = None,
    *,
    start: Hashable = _NO_START,
    games: int = 10_000,
    seed: int | None = None,
    max_steps: int = 10_000,
    threads: int | None = None,
    progress: ProgressCallback | None = None,
) -> Simulation:
    """Play a game under a policy, or a step function from `start`, without listing any states.

    `threads` serve a compiled game. They do not change the result.
    """
    games, seed, max_steps = checked_options(games, seed, max_steps)
    threads = None if threads is None else whole_number("threads", threads, least=1)
    tick = ticker(progress, "simulating", games)
    if callable(game) and not isinstance(game, Game | type):
        if start is _NO_START or policy is not None:
            raise InputError("a step function takes start=... and no policy")
        tally, endings = _play(
            Steps(game), None, hashable_state(start), games, seed, max_steps, tick
        )
        return tally.summary(endings.__getitem__, None)
    rules = Rules(game)  # type: ignore[arg-type]
    play = Players(rules, policy)
    start = rules.start() if start is _NO_START else start
    hashable_state(start)
    if 0 < solved_states(rules, play) <= min(_STATES_WORTH_A_GAME * games, MAX_STATES):
        from matrixgames.markov._walks import walks

        if chain := chain_of_solutions(rules, play, progress):
            graph, paid = chain
            if start in graph.numbers:
                return walks(graph, graph.number(start), paid, games, seed, max_steps, tick)

    def in_kernels(rules: Rules, may_choose: bool) -> tuple[Tally, list[Any]]:
        from matrixgames.markov._playouts import playouts

        return playouts(rules, may_choose, start, games, seed, max_steps, threads, tick)

    played = with_policy_compiled(rules, play, start, in_kernels, exact=False)
    tally, endings = played or _play(play, rules, start, games, seed, max_steps, tick)
    payoffs = [rules.payoffs(endings[ending]) for ending in tally.endings]
    return tally.summary(endings.__getitem__, payoff_columns(payoffs, play.count))


def checked_options(games: int, seed: int | None, max_steps: int) -> tuple[int, int | None, int]:
    return (
        whole_number("games", games, least=1, most=_MOST_GAMES),
        None if seed is None else whole_number("seed", seed),
        whole_number("max_steps", max_steps, least=1, most=2**62),
    )


def _play(
    play: Players | Steps,
    rules: Rules | None,
    start: Any,
    games: int,
    seed: int | None,
    max_steps: int,
    tick: Tick,
) -> tuple[Tally, list[Any]]:
    """The tally, and the endings that its numbers stand for. A step function has no `rules`."""
    rng, tally, numbers = random.Random(seed), Tally(), dict[Any, int]()
    paying = rules if rules and rules.has_move_payoff else None

    def one_game(played: int) -> tuple[int, int, float]:
        state, gain = start, 0.0
        for steps in range(max_steps + 1):
            if steps % _STEPS_BETWEEN_TICKS == 0:
                tick(played)
            if decision := play.decision(state):
                move = _one_move(decision[0], rng)
                after = rules.outcomes(state, move) if rules else checked_outcomes(move, state)
            if not decision or (not rules and all(each == state for each, _ in after)):
                return numbers.setdefault(state, len(numbers)), steps, gain
            if paying and steps < max_steps:
                gain += float_payoff(paying.move_payoff(state, move))
            state = draw(after, rng)
        return UNFINISHED, max_steps, gain

    for first in range(0, games, _BATCH):
        batch = map(one_game, range(first, min(games, first + _BATCH)))
        endings, lengths, gains = map(np.array, zip(*batch, strict=True))
        tally.add(endings, lengths, gains if paying else None)
    tick(games)
    return tally, list(numbers)


def _one_move(decision: Any, rng: random.Random) -> Any:
    if type(decision) is not Mixture:
        return decision
    if decision.weights is None:
        return decision.moves[int(rng.random() * len(decision.moves))]
    return draw(list(decision.pairs()), rng)
