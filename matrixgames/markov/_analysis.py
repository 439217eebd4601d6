"""From a chain's equations to its answers, in floats or exactly."""

import math
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import partial
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from matrixgames._model.components import reachable
from matrixgames._model.elimination import length_variance
from matrixgames._model.graph import ByState, Graph
from matrixgames._model.linear import LinearSystem
from matrixgames._model.numbers import exact_chances, float_payoff, payoff_columns
from matrixgames._runtime.numbers import Given, Value, to_flint, to_fraction
from matrixgames._runtime.ticks import Tick, shifted
from matrixgames.errors import SolverError
from matrixgames.markov._absorption import Absorption

Payoffs: TypeAlias = Mapping[int, tuple[Given, ...]] | None
Numbers: TypeAlias = NDArray[Any]
"""One for each state: floats, or FLINT's rationals."""

_LARGEST = 1e280


class Analysis:
    def __init__(self, graph: Graph, payoffs: Payoffs, players: int, exact: bool) -> None:
        self._graph, self._payoffs, self._players, self._exact = graph, payoffs, players, exact
        self._adjacency, self._endings = (graph.edge_starts(), graph.targets), graph.endings()
        self._system: Any
        if exact:
            from matrixgames._model.exact_linear import ExactSystem

            self._system = ExactSystem(*self._adjacency, exact_chances(graph))
        else:
            self._system = LinearSystem(*self._adjacency, graph.chances)
        self._read: Callable[[Given], Any] = to_flint if exact else float_payoff
        self._endless = self._system.closed & (np.diff(graph.first_move) > 0)
        self._ends_in_range = exact

    def absorption(self, start: int, tick: Tick) -> Absorption:
        entries = self._at_states({start: 1})
        visits = np.maximum(self._in_range(self._system.visits(entries, tick)), 0)
        chances = np.minimum(visits[self._endings], 1)
        reached = reachable(*self._adjacency, start)
        never_ends = min(visits[self._endless].sum(), 1)
        expected = variance = math.inf
        if (self._endless & reached).any():
            visits[self._endless & reached] = math.inf
        else:
            steps = self._steps_to_come(reached, shifted(tick, len(visits)))
            expected, variance = steps[start], self._variance(visits, steps, steps[start])
        payoffs = None
        if self._payoffs is not None:
            total = sum if self._exact else math.fsum
            payoffs = tuple(
                self._value(total(chances * list(map(self._read, column))))
                for column in payoff_columns(self._payoffs, self._players)
            )
        endings = [self._graph.states[number] for number in self._endings.tolist()]
        return Absorption(
            probabilities=dict(zip(endings, map(self._value, chances), strict=True)),
            never_ends=self._value(never_ends),
            expected_steps=self._value(expected),
            variance=self._value(variance),
            payoffs=payoffs,
            _visits=partial(ByState, self._graph, partial(self._value_at, visits)),
            _arrivals=partial(self._arrivals, entries),
        )

    def values(self, worth: Mapping[int, Given], tick: Tick) -> Callable[[int], Value]:
        rewards = self._at_states(worth)
        totals = self._in_range(self._system.totals(rewards, tick))
        if not self._ends_in_range:
            # Where the chance of getting out underflows, the ways out are weighed wrongly.
            self._steps_to_come(np.ones(len(totals), np.bool_), shifted(tick, len(totals)))
        return partial(self._value_at, np.clip(totals, rewards.min(), rewards.max()))

    def _steps_to_come(self, reached: NDArray[np.bool_], tick: Tick) -> Numbers:
        costs = np.where(reached & ~self._system.closed, self._read(1), self._read(0))
        steps = self._in_range(self._system.totals(costs, tick))
        self._ends_in_range |= bool(reached.all())
        return steps

    def _variance(self, visits: Numbers, steps: Numbers, mean: Any) -> Any:
        # Each visit has as many steps to come as `steps` says: together, N (N + 1) / 2.
        with np.errstate(over="ignore", invalid="ignore"):
            variance = 2 * (visits * steps).sum() - mean * (mean + 1)
            if not self._exact and variance < mean * mean / 100:  # the difference has lost digits
                variance = length_variance(self._system.layout, visits, steps)
        return self._in_range(variance)

    def _arrivals(self, entries: Numbers) -> Iterator[Numbers]:
        for mass in self._system.distributions(entries):
            chances = mass[self._endings]
            yield np.array(list(map(self._value, chances)), object) if self._exact else chances

    def _at_states(self, given: Mapping[int, Given]) -> Numbers:
        numbers = np.full(len(self._graph), self._read(0))
        numbers[list(given)] = list(map(self._read, given.values()))
        return numbers

    def _value(self, number: Any) -> Value:
        if not self._exact or isinstance(number, float):
            return float(number)
        return to_fraction(number) if number else Fraction(0)

    def _value_at(self, numbers: Numbers, state: int) -> Value:
        return self._value(numbers[state])

    def _in_range(self, numbers: Numbers) -> Numbers:
        if not self._exact and not (np.abs(numbers) < _LARGEST).all():
            raise SolverError("play lasts too long for floats to count the steps; give exact=True")
        return numbers
