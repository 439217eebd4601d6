"""A chain's linear equations in FLINT's rationals."""

import heapq
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, TypeAlias

from flint import fmpq, fmpq_mat

from matrixgames._model.components import Components
from matrixgames._model.graph import Flags, Indices
from matrixgames._runtime.ticks import Tick

Rational: TypeAlias = Any
Equations: TypeAlias = dict[int, dict[int, Rational]]

ZERO, ONE = fmpq(0), fmpq(1)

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
    """The exact twin of `LinearSystem`."""

    def __init__(
        self,
        edge_starts: Indices,
        targets: Indices,
        chances: list[Rational],
        components: Components,
        closed: Flags,
    ) -> None:
        self._starts, self._targets, self._chances = edge_starts.tolist(), targets.tolist(), chances
        self._labels = components.labels.tolist()
        order, is_closed = components.order.tolist(), closed.tolist()
        self._open_components = [
            order[begin:end]
            for begin, end in pairwise(components.starts.tolist())
            if not is_closed[order[begin]]
        ]

    def edges(self, state: int) -> Iterator[tuple[int, Rational]]:
        begin, end = self._starts[state], self._starts[state + 1]
        return zip(self._targets[begin:end], self._chances[begin:end], strict=True)

    def totals(self, rewards: list[Rational], tick: Tick) -> list[Rational]:
        values, labels, done = list(rewards), self._labels, 0
        for members in self._open_components:
            rows: Equations = {state: {} for state in members}
            for state, row in rows.items():
                for target, chance in self.edges(state):
                    if labels[target] != labels[state]:
                        values[state] += chance * values[target]
                    else:
                        row[target] = row[target] + chance if target in row else chance
            solve_equations(rows, values, tick, done)
            done += len(members)
        return values

    def visits(self, start: int, tick: Tick) -> list[Rational]:
        labels, done = self._labels, 0
        values = [ZERO] * len(labels)
        values[start] = ONE
        for members in reversed(self._open_components):
            if not any(values[state] for state in members):
                continue
            rows: Equations = {state: {} for state in members}
            exits = []
            for state in members:
                for target, chance in self.edges(state):
                    if labels[target] != labels[state]:
                        exits.append((state, target, chance))
                    else:
                        row = rows[target]
                        row[state] = row[state] + chance if state in row else chance
            solve_equations(rows, values, tick, done)
            done += len(members)
            for state, target, chance in exits:
                values[target] += chance * values[state]
        return values

    def step_forward(self, mass: dict[int, Rational]) -> dict[int, Rational]:
        later: dict[int, Rational] = {}
        for state, share in mass.items():
            for target, chance in self.edges(state):
                later[target] = later.get(target, ZERO) + chance * share
        return later
