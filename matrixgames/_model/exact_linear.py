"""A chain's linear equations in FLINT's rationals."""

import heapq
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np
from flint import fmpq, fmpq_mat
from numpy.typing import NDArray

from matrixgames._model.components import components, in_closed_component
from matrixgames._model.graph import Indices
from matrixgames._runtime.ticks import Tick

Rational: TypeAlias = Any
Rationals: TypeAlias = NDArray[Any]
Equations: TypeAlias = dict[int, dict[int, Rational]]

ZERO = fmpq(0)

_DENSE_FILL = 60
"""Once eliminating any unknown would touch more cells, FLINT's dense solver is faster."""
_DENSE_MOST = 2000


def solve_equations(
    rows: Equations, values: list[Rational] | dict[int, Rational], tick: Tick, done: int
) -> None:
    """Solve x[i] = values[i] + sum(rows[i][j] * x[j]) into `values`. Uses up `rows`.

    `tick` counts the unknowns on from `done`.
    """
    users: dict[int, set[int]] = {unknown: set() for unknown in rows}
    for unknown, row in rows.items():
        for other in row:
            users[other].add(unknown)

    def fill(unknown: int) -> int:
        return len(rows[unknown]) * len(users[unknown])

    queue = sorted((fill(unknown), unknown) for unknown in rows)
    eliminated: list[tuple[int, dict[int, Rational]]] = []
    while queue:
        cost, unknown = heapq.heappop(queue)
        if unknown not in rows or cost != fill(unknown):
            continue
        tick(reached := done + len(eliminated))
        if cost > _DENSE_FILL and 16 < len(rows) <= _DENSE_MOST:
            _solve_dense(rows, values)
            break
        row, dependents = rows.pop(unknown), users.pop(unknown) - {unknown}
        if unknown in row:
            repeats = 1 / (1 - row.pop(unknown))
            row = {other: weight * repeats for other, weight in row.items()}
            values[unknown] *= repeats
        for dependent in dependents:
            into = rows[dependent]
            share = into.pop(unknown)
            values[dependent] += share * values[unknown]
            for other, weight in row.items():
                into[other] = into[other] + share * weight if other in into else share * weight
        for other in row:
            users[other].discard(unknown)
            users[other] |= dependents
        for other in dependents.union(row):
            heapq.heappush(queue, (fill(other), other))
        eliminated.append((unknown, row))
    for unknown, row in reversed(eliminated):
        tick(reached)
        for other, weight in row.items():
            values[unknown] += weight * values[other]


def _solve_dense(rows: Equations, values: list[Rational] | dict[int, Rational]) -> None:
    places = {unknown: place for place, unknown in enumerate(rows)}
    matrix = fmpq_mat(len(rows), len(rows))
    for unknown, place in places.items():
        matrix[place, place] = 1
        for other, weight in rows[unknown].items():
            matrix[place, places[other]] -= weight
    solved = matrix.solve(fmpq_mat(len(rows), 1, [values[unknown] for unknown in rows]))
    for unknown, place in places.items():
        values[unknown] = solved[place, 0]


class ExactSystem:
    """`LinearSystem`, on arrays of rationals."""

    def __init__(self, edge_starts: Indices, targets: Indices, chances: list[Rational]) -> None:
        self._starts, self._targets, self._chances = edge_starts.tolist(), targets.tolist(), chances
        self.components = order, starts, labels = components(edge_starts, targets)
        self.closed = in_closed_component(edge_starts, targets, labels)
        self._labels, states = labels.tolist(), order.tolist()
        self._transient = [
            states[begin:end]
            for begin, end in pairwise(starts.tolist())
            if not self.closed[states[begin]]
        ]

    def _edges(self, state: int) -> Iterator[tuple[int, Rational]]:
        begin, end = self._starts[state], self._starts[state + 1]
        return zip(self._targets[begin:end], self._chances[begin:end], strict=True)

    def totals(self, rewards: Rationals, tick: Tick) -> Rationals:
        return self._solve(rewards.tolist(), tick, forward=False)

    def visits(self, entries: Rationals, tick: Tick) -> Rationals:
        return self._solve(entries.tolist(), tick, forward=True)

    def _solve(self, values: list[Rational], tick: Tick, *, forward: bool) -> Rationals:
        labels, done = self._labels, 0
        for members in reversed(self._transient) if forward else self._transient:
            if forward and not any(values[state] for state in members):
                continue
            rows: Equations = {state: {} for state in members}
            exits = []
            for state in members:
                for target, chance in self._edges(state):
                    if labels[target] == labels[state]:
                        row, column = (rows[target], state) if forward else (rows[state], target)
                        row[column] = row[column] + chance if column in row else chance
                    elif forward:
                        exits.append((state, target, chance))
                    else:
                        values[state] += chance * values[target]
            solve_equations(rows, values, tick, done)
            done += len(members)
            for state, target, chance in exits:
                values[target] += chance * values[state]
        return np.fromiter(values, object)

    def distributions(self, mass: Rationals) -> Iterator[Rationals]:
        held = {state: mass[state] for state in np.flatnonzero(mass).tolist()}
        while held:
            yield mass
            later: dict[int, Rational] = {}
            for state, share in held.items():
                for target, chance in self._edges(state):
                    later[target] = later.get(target, ZERO) + chance * share
            held, mass = later, np.full(len(mass), ZERO)
            mass[list(held)] = list(held.values())
