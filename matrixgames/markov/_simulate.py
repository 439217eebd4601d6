"""Estimates from seeded play."""

import random
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from matrixgames._model.graph import Graph
from matrixgames._model.numbers import float_payoff, payoff_columns
from matrixgames._model.plain_lister import payoffs_of
from matrixgames._model.policy import Mixture, Players, Policy, Steps, draw
from matrixgames._model.rules import Rules, checked_outcomes, hashable_state
from matrixgames._runtime.checks import whole_number
from matrixgames._runtime.display import Displayed, Table
from matrixgames._runtime.numbers import Given
from matrixgames._runtime.statistics import Estimate, estimate_mean, estimate_share
from matrixgames._runtime.ticks import check_progress
from matrixgames.errors import InputError
from matrixgames.game import Game
from matrixgames.markov._absorption import MOST_ROWS
from matrixgames.progress import Progress, ProgressCallback

_MOST_GAMES = 10**12
_STEPS_BETWEEN_REPORTS = 5000
_NO_START: Any = type("NoStart", (), {"__repr__": lambda _: "<the game's start>"})()


@dataclass(frozen=True, kw_only=True)
class Simulation(Displayed):
    """Estimates with 95% confidence intervals. None of it is proven."""

    games: int
    probabilities: dict[Any, Estimate]
    """The endings that came up, the most frequent first."""
    unfinished: Estimate
    """The share of games that had not ended after `max_steps`. They pay nothing."""
    expected_steps: Estimate | None
    """Of the games that ended, if any did."""
    payoffs: tuple[Estimate, ...] | None

    def _tables(self) -> Iterable[Table]:
        rows = [(str(ending), share) for ending, share in self.probabilities.items()][:MOST_ROWS]
        if self.unfinished.mean:
            rows.append(("(unfinished)", self.unfinished))
        if self.expected_steps:
            rows.append(("expected steps", self.expected_steps))
        if Counter(self.payoffs or ()) != Counter(self.probabilities.values()):
            rows += [(f"payoff of player {n}", each) for n, each in enumerate(self.payoffs or ())]
        yield Table(
            [[name, f"{e.mean:.5g}", "{:.5g} to {:.5g}".format(*e.interval)] for name, e in rows],
            ["", "estimate", "95% interval"],
            f"Simulated: {self.games:,} games",
        )


def simulate(
    game: Game[Any, Any] | Callable[[Any], Any],
    policy: Policy = None,
    *,
    start: Hashable = _NO_START,
    games: int = 10_000,
    seed: int | None = None,
    max_steps: int = 10_000,
    progress: ProgressCallback | None = None,
) -> Simulation:
    """Play a game under a policy, or a step function from `start`, without listing any states."""
    games, seed, max_steps = _checked(games, seed, max_steps)
    check_progress(progress)
    rules: Any = game
    is_function = callable(game) and not isinstance(game, Game | type)
    if is_function and (start is _NO_START or policy is not None):
        raise InputError("a step function takes start=... and no policy")
    if not is_function:
        checked = Rules(rules)
        start = rules.initial_state() if start is _NO_START else start
    hashable_state(start)
    play = Steps(rules) if is_function else Players(rules, policy)
    rng = random.Random(seed)
    endings: Counter[Any] = Counter()
    lengths: Counter[int] = Counter()
    work = 0
    for played in range(games):
        state = start
        for steps in range(max_steps + 1):
            if progress and (work := work + 1) % _STEPS_BETWEEN_REPORTS == 0:
                progress(Progress(message="simulating", done=played, total=games))
            decision = play.decision(state)
            if decision:
                after = checked_outcomes(play.outcomes(state, _one_move(decision[0], rng)), state)
            if not decision or (is_function and all(each == state for each, _ in after)):
                endings[state] += 1
                lengths[steps] += 1
                break
            state = draw(after, rng)
    payoffs: dict[Any, tuple[Given, ...]] | None = None
    if not is_function:
        payoffs = dict(zip(endings, payoffs_of(checked, endings), strict=True))
    return _summary(
        games, endings, lengths, payoffs, play.count if isinstance(play, Players) else 0
    )


def _one_move(decision: Any, rng: random.Random) -> Any:
    if type(decision) is not Mixture:
        return decision
    if decision.weights is None:
        return decision.moves[int(rng.random() * len(decision.moves))]
    return draw(list(zip(decision.moves, decision.weights, strict=True)), rng)


def simulate_graph(
    graph: Graph,
    start: int,
    payoffs: Mapping[int, tuple[Given, ...]] | None,
    players: int,
    games: int,
    seed: int | None,
    max_steps: int,
    progress: ProgressCallback | None,
) -> Simulation:
    from matrixgames.markov._walks import walks

    games, seed, max_steps = _checked(games, seed, max_steps)
    check_progress(progress)
    numbers: Counter[int] = Counter()
    lengths: Counter[int] = Counter()
    played = 0
    for stops, steps in walks(graph, start, games, max_steps, np.random.default_rng(seed)):
        ended = graph.first_move[stops] == graph.first_move[stops + 1]
        for counter, seen in ((numbers, stops[ended]), (lengths, steps[ended])):
            values, counts = np.unique(seen, return_counts=True)
            counter.update(dict(zip(values.tolist(), counts.tolist(), strict=True)))
        played += len(stops)
        if progress:
            progress(Progress(message="simulating", done=played, total=games))
    endings = Counter({graph.states[number]: count for number, count in numbers.items()})
    paid = None if payoffs is None else {graph.states[n]: payoffs[n] for n in numbers}
    return _summary(games, endings, lengths, paid, players)


def _checked(games: int, seed: int | None, max_steps: int) -> tuple[int, int | None, int]:
    return (
        whole_number("games", games, least=1, most=_MOST_GAMES),
        None if seed is None else whole_number("seed", seed),
        whole_number("max_steps", max_steps, least=1, most=2**62),
    )


def _summary(
    games: int,
    endings: Counter[Any],
    lengths: Mapping[int, int],
    payoffs: Mapping[Any, tuple[Given, ...]] | None,
    players: int,
) -> Simulation:
    unfinished = games - endings.total()
    estimates = []
    for column in payoff_columns(payoffs or {}, players):
        counts: Counter[Any] = Counter({0: unfinished})
        for ending, payoff in zip(payoffs or {}, column, strict=True):
            counts[float_payoff(payoff)] += endings[ending]
        is_share = set(counts) <= {0, 1}
        estimates.append(estimate_share(counts[1], games) if is_share else _mean(counts))
    return Simulation(
        games=games,
        probabilities={ending: estimate_share(n, games) for ending, n in endings.most_common()},
        unfinished=estimate_share(unfinished, games),
        expected_steps=_mean(lengths) if lengths else None,
        payoffs=None if payoffs is None else tuple(estimates),
    )


def _mean(counts: Mapping[Any, int]) -> Estimate:
    samples = sum(counts.values())
    mean = float(sum(Fraction(value) * count for value, count in counts.items()) / samples)
    squares = sum((value - mean) ** 2 * count for value, count in counts.items())
    return estimate_mean(mean, squares / max(samples - 1, 1), samples)
