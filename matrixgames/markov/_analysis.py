"""From a chain's equations to its answers, in floats or exactly."""

import math
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from matrixgames._model.components import Components, reachable
from matrixgames._model.elimination import length_variance, step_forward
from matrixgames._model.graph import ByState, Flags, Graph, Indices, gather, offsets
from matrixgames._model.linear import LinearSystem
from matrixgames._model.numbers import exact_chances, float_payoff
from matrixgames._runtime.memory import require_memory
from matrixgames._runtime.numbers import Given, Value, to_flint, to_fraction
from matrixgames._runtime.ticks import Tick, shifted
from matrixgames.errors import SolverError
from matrixgames.markov._absorption import Absorption
from matrixgames.markov._long_run import LongRun
from matrixgames.markov._payoffs import Payoffs, check_totals_exist, move_payoff_sign

Numbers: TypeAlias = NDArray[Any]
"""One for each state: floats, or FLINT's rationals."""

_LARGEST = 1e280
_STEPS_TO_GATHER = 30
_BYTES_A_STATE, _BYTES_AN_EDGE = 56, 8


class Analysis:
    def __init__(self, graph: Graph, payoffs: Payoffs | None, exact: bool) -> None:
        needed = _BYTES_A_STATE * len(graph) + _BYTES_AN_EDGE * len(graph.targets)
        require_memory(needed, f"solving a chain of {len(graph):,} states")
        self._graph, self._payoffs, self._exact = graph, payoffs, exact
        self._adjacency, self._endings = (graph.edge_starts(), graph.targets), graph.endings()
        self._read: Callable[[Given], Any] = to_flint if exact else float_payoff
        self._chances = np.fromiter(exact_chances(graph), object) if exact else graph.chances
        self._system = self._system_of(*self._adjacency, self._chances)
        self._endless = self._system.closed & (np.diff(graph.first_move) > 0)
        self._ends_in_range = exact

    def _system_of(self, edge_starts: Indices, targets: Indices, chances: Numbers) -> Any:
        if not self._exact:
            return LinearSystem(edge_starts, targets, chances)
        from matrixgames._model.exact_linear import ExactSystem

        return ExactSystem(edge_starts, targets, chances.tolist())

    def absorption(self, start: int, tick: Tick) -> Absorption:
        entries = self._entering(start)
        visits = np.maximum(self._in_range(self._system.visits(entries, tick)), 0)
        chances = np.minimum(visits[self._endings], 1)
        reached = reachable(*self._adjacency, start)
        check_totals_exist(self._graph, self._payoffs, self._endless & reached)
        payoffs = self._expected_payoffs(chances, visits)
        never_ends = min(visits[self._endless].sum(), 1)
        expected = variance = math.inf
        if (self._endless & reached).any():
            visits[self._endless & reached] = math.inf
        else:
            steps = self._steps_to_come(reached, shifted(tick, len(visits)))
            expected, variance = steps[start], self._variance(visits, steps, steps[start])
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

    def _expected_payoffs(self, chances: Numbers, visits: Numbers) -> tuple[Value, ...] | None:
        if (payoffs := self._payoffs) is None:
            return None
        gain = self._dot(visits, self._move_payoffs()) if payoffs.move_payoffs else 0
        totals = (self._dot(chances, self._coded(each, payoffs.codes)) for each in payoffs.columns)
        return tuple(self._value(t + move_payoff_sign(n) * gain) for n, t in enumerate(totals))

    def chances_of(self, ending: int, tick: Tick) -> Callable[[int], Value]:
        return partial(self._value_at, np.clip(self._totals(self._entering(ending), tick), 0, 1))

    def values(self, payoffs: Payoffs, player: int, tick: Tick) -> Callable[[int], Value]:
        check_totals_exist(self._graph, payoffs, self._endless)
        rewards = self._move_payoffs() * move_payoff_sign(player)
        rewards[self._endings] = self._coded(payoffs.columns[player], payoffs.codes)
        totals = self._totals(rewards, tick)
        if not payoffs.move_payoffs:
            totals = np.clip(totals, rewards.min(), rewards.max())
        return partial(self._value_at, totals)

    def _totals(self, rewards: Numbers, tick: Tick) -> Numbers:
        totals = self._in_range(self._system.totals(rewards, tick))
        if not self._ends_in_range:
            # Where the chance of getting out underflows, the ways out are weighed wrongly.
            self._steps_to_come(np.ones(len(totals), np.bool_), shifted(tick, len(totals)))
        return totals

    def long_run(self, start: int, tick: Tick) -> LongRun:
        closed, parts = self._system.closed, self._system.components
        visits = np.maximum(self._in_range(self._system.visits(self._entering(start), tick)), 0)
        entered = np.minimum(_sums_by_component(np.where(closed, visits, 0), parts), 1)
        weights = np.where(closed, self._read(1), self._read(0))
        if (recurrent := self._endless & reachable(*self._adjacency, start)).any():
            visits = self._excursion_visits(recurrent, shifted(tick, len(visits)))
            weights[recurrent] = visits[recurrent]
        sums, labels = _sums_by_component(weights, parts), parts.labels[closed]
        weights[closed] *= entered[labels] / sums[labels]
        states, classes = list(self._graph.states), dict[int, list[Any]]()
        for number, label in zip(np.flatnonzero(closed).tolist(), labels.tolist(), strict=True):
            classes.setdefault(label, []).append(states[number])
        pays = self._payoffs is not None and self._payoffs.move_payoffs
        return LongRun(
            shares=dict(zip(states, map(self._value, weights), strict=True)),
            classes={tuple(members): self._value(entered[n]) for n, members in classes.items()},
            payoff_per_step=self._value(self._dot(weights, self._move_payoffs())) if pays else None,
        )

    def _excursion_visits(self, recurrent: Flags, tick: Tick) -> Numbers:
        """The visits between two to a class's anchor, which go as its stationary distribution.

        An anchor that play seldom sees would make them overflow, so it is one where mass gathers.
        """
        (edge_starts, targets), labels = self._adjacency, self._system.components.labels
        mass, members = recurrent.astype(float), np.flatnonzero(recurrent)
        for _ in range(_STEPS_TO_GATHER):
            mass += step_forward(edge_starts, targets, self._graph.chances, mass)
        members = members[np.argsort(-mass[members], kind="stable")]
        anchors = members[np.unique(labels[members], return_index=True)[1]]
        entries, leaving = np.full(len(mass), self._read(0)), gather(edge_starts, anchors)[0]
        np.add.at(entries, targets[leaving], self._chances[leaving])
        goes_on, counts = recurrent.copy(), np.diff(edge_starts)
        goes_on[anchors] = False
        kept = np.repeat(goes_on, counts)
        system = self._system_of(offsets(counts * goes_on), targets[kept], self._chances[kept])
        return self._in_range(system.visits(entries, tick)).clip(min=self._read(0))

    def _steps_to_come(self, reached: Flags, tick: Tick) -> Numbers:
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

    def _entering(self, state: int) -> Numbers:
        numbers = np.full(len(self._graph), self._read(0))
        numbers[state] = self._read(1)
        return numbers

    def _coded(self, payoffs: Sequence[Given], codes: Indices) -> Numbers:
        return np.fromiter(map(self._read, payoffs), self._chances.dtype)[codes]

    def _move_payoffs(self) -> Numbers:
        if self._payoffs is None or not self._payoffs.move_payoffs:
            return np.full(len(self._graph), self._read(0))
        return self._coded(self._payoffs.move_payoffs, self._payoffs.move_codes)

    def _dot(self, weights: Numbers, numbers: Numbers) -> Any:
        with np.errstate(over="ignore"):
            terms = self._in_range(weights * numbers)
        return terms.sum() if self._exact else math.fsum(terms)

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


def _sums_by_component(numbers: Numbers, parts: Components) -> Numbers:
    return np.add.reduceat(numbers[parts.order], parts.starts[:-1])
