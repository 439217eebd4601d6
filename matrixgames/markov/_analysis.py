"""From a chain's equations to its answers, once in floats and once exactly."""

import math
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import partial
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from matrixgames._model.components import components, in_closed_component, reachable
from matrixgames._model.elimination import length_variance, step_forward
from matrixgames._model.graph import ByState, Floats, Graph
from matrixgames._model.linear import LinearSystem
from matrixgames._model.numbers import exact_chances, float_payoff, payoff_columns
from matrixgames._runtime.numbers import Given, Value, to_flint, to_fraction
from matrixgames._runtime.ticks import Tick, shifted
from matrixgames.errors import SolverError
from matrixgames.markov._absorption import Absorption

Payoffs: TypeAlias = Mapping[int, tuple[Given, ...]] | None

_LARGEST = 1e280


class FloatAnalysis:
    def __init__(self, graph: Graph, payoffs: Payoffs, players: int) -> None:
        self._graph, self._payoffs, self._endings = graph, payoffs, graph.endings()
        self._players = players
        self._edges = graph.edge_starts(), graph.targets
        self._system = LinearSystem(*self._edges, graph.chances)
        self._endless = self._system.closed & (np.diff(graph.first_move) > 0)
        self._ends_in_range = False

    def absorption(self, start: int, tick: Tick) -> Absorption:
        system, entries = self._system, np.zeros(len(self._graph))
        entries[start] = 1
        visits = _in_range(np.maximum(system.visits(entries, tick), 0))
        chances = np.minimum(visits[self._endings], 1)
        never_ends = min(float(visits[self._endless].sum()), 1.0)
        reached = reachable(*self._edges, start)
        expected = variance = math.inf
        if (self._endless & reached).any():
            visits[self._endless & reached] = math.inf
        else:
            steps = _in_range(system.totals(reached & ~system.closed, shifted(tick, len(visits))))
            self._ends_in_range |= bool(reached.all())
            expected = float(steps[start])
            # Each visit has as many steps to come as `steps` says: together, N (N + 1) / 2.
            with np.errstate(over="ignore"):
                variance = 2 * float((visits * steps).sum()) - expected * (expected + 1)
            if variance < expected * expected / 100:  # that difference has lost digits
                variance = length_variance(system.layout, visits, steps)
            _in_range(np.array(variance))
        payoffs = None
        if self._payoffs is not None:
            payoffs = tuple(
                math.fsum(chances * [float_payoff(payoff) for payoff in column])
                for column in payoff_columns(self._payoffs, self._players)
            )
        endings = [self._graph.states[number] for number in self._endings.tolist()]
        return Absorption(
            probabilities=dict(zip(endings, chances.tolist(), strict=True)),
            never_ends=never_ends,
            expected_steps=expected,
            variance=variance,
            payoffs=payoffs,
            _visits=partial(ByState, self._graph, visits.item),
            _arrivals=partial(self._arrivals, entries),
        )

    def _arrivals(self, mass: Floats) -> Iterator[Floats]:
        while mass.any():
            yield mass[self._endings]
            mass = step_forward(*self._edges, self._graph.chances, mass)

    def values(self, worth: Mapping[int, Given], tick: Tick) -> Callable[[int], Value]:
        rewards = np.zeros(len(self._graph))
        rewards[list(worth)] = list(map(float_payoff, worth.values()))
        totals = _in_range(self._system.totals(rewards, tick))
        if not self._ends_in_range:
            # Where the chance of getting out underflows, the ways out are weighed wrongly.
            _in_range(self._system.totals(~self._system.closed, shifted(tick, len(totals))))
            self._ends_in_range = True
        return np.clip(totals, rewards.min(), rewards.max()).item


def _in_range(numbers: Floats) -> Floats:
    if not (np.abs(numbers) < _LARGEST).all():
        raise SolverError("play lasts too long for floats to count the steps; give exact=True")
    return numbers


class ExactAnalysis:
    def __init__(self, graph: Graph, payoffs: Payoffs, players: int) -> None:
        from matrixgames._model.exact_linear import ExactSystem

        self._graph, self._payoffs, self._endings = graph, payoffs, graph.endings().tolist()
        self._players = players
        edges = graph.edge_starts(), graph.targets
        parts = components(*edges)
        self._closed = in_closed_component(*edges, parts.labels)
        self._endless = self._closed & (np.diff(graph.first_move) > 0)
        self._system = ExactSystem(*edges, exact_chances(graph), parts, self._closed)

    def absorption(self, start: int, tick: Tick) -> Absorption:
        zero, one = to_flint(0), to_flint(1)
        visits = self._system.visits(start, tick)
        chances = [visits[ending] for ending in self._endings]
        never_ends = one - sum(chances, zero)
        expected: Value = math.inf
        variance: Value = math.inf
        if never_ends:
            reached = reachable(self._graph.edge_starts(), self._graph.targets, start)
            for number in np.flatnonzero(self._endless & reached).tolist():
                visits[number] = None
        else:
            costs = [zero if shut else one for shut in self._closed.tolist()]
            steps = self._system.totals(costs, shifted(tick, len(visits)))
            mean, pairs = (
                steps[start],
                sum((v * s for v, s in zip(visits, steps, strict=True)), zero),
            )
            expected, variance = to_fraction(mean), to_fraction(2 * pairs - mean - mean * mean)
        payoffs = None
        if self._payoffs is not None:
            payoffs = tuple(
                to_fraction(sum(c * to_flint(p) for c, p in zip(chances, column, strict=True)))
                for column in payoff_columns(self._payoffs, self._players)
            )
        return Absorption(
            probabilities={self._graph.states[n]: to_fraction(visits[n]) for n in self._endings},
            never_ends=to_fraction(never_ends),
            expected_steps=expected,
            variance=variance,
            payoffs=payoffs,
            _visits=partial(ByState, self._graph, partial(_fraction_at, visits)),
            _arrivals=partial(self._arrivals, {start: one}),
        )

    def _arrivals(self, mass: dict[int, Any]) -> Iterator[NDArray[Any]]:
        while mass:
            row = [to_fraction(mass[n]) if n in mass else Fraction(0) for n in self._endings]
            yield np.array(row, object)
            mass = self._system.step_forward(mass)

    def values(self, worth: Mapping[int, Given], tick: Tick) -> Callable[[int], Value]:
        rewards = [to_flint(0)] * len(self._graph)
        for number, payoff in worth.items():
            rewards[number] = to_flint(payoff)
        return partial(_fraction_at, self._system.totals(rewards, tick))


def _fraction_at(numbers: list[Any], place: int) -> Value:
    return math.inf if numbers[place] is None else to_fraction(numbers[place])
