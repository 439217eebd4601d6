"""Solving a chain's equations a component at a time, by elimination that never subtracts.

A pivot is the sum of the chances of leaving a state, not 1 less the chance of staying (Grassmann,
Taksar and Heyman). So a loop that is left once in 1e20 rounds costs no accuracy.
"""

from typing import NamedTuple

import numpy as np

from matrixgames._model.graph import Flags, Floats, Indices
from matrixgames._runtime.jit import kernel

SMALL_COMPONENT = 200
_WORK_BETWEEN_RETURNS = 50_000_000


class Layout(NamedTuple):
    edge_starts: Indices
    targets: Indices
    chances: Floats
    order: Indices
    starts: Indices
    places: Indices
    """Each state's place in `order`."""
    closed: Flags


@kernel
def solve_small(layout: Layout, first: int, stop: int, forward: bool, values: Floats) -> int:
    """Solve components from `first` towards `stop`. Returns early, with the next to be solved."""
    band = np.empty(SMALL_COMPONENT * (2 * SMALL_COMPONENT + 1))
    pivots, local = np.empty(SMALL_COMPONENT), np.empty(SMALL_COMPONENT)
    work = 0
    for component in range(first, stop, -1 if forward else 1):
        begin, end = layout.starts[component], layout.starts[component + 1]
        size = end - begin
        if layout.closed[layout.order[begin]]:
            continue
        if size > SMALL_COMPONENT or work > _WORK_BETWEEN_RETURNS:
            return component
        solve_band(layout, begin, end, size - 1, 0, size, forward, values, band, pivots, local)
        work += size**3 // 8 + 20 * size
    return stop


@kernel(inline="always")
def _cell(row: int, column: int, width: int) -> int:
    return 2 * width * row + width + column


@kernel
def solve_band(
    layout: Layout,
    begin: int,
    end: int,
    width: int,
    first_row: int,
    stop_row: int,
    forward: bool,
    values: Floats,
    band: Floats,
    pivots: Floats,
    local: Floats,
) -> None:
    """Solve `order[begin:end]`, among which no edge spans more than `width` places.

    Eliminates the rows from `first_row` to `stop_row`, so that a long job can be done in turns.
    The first turn fills the band, and the last writes the values.
    """
    edge_starts, targets, chances, order, _, places, _ = layout
    size = end - begin
    rows_to_fill = size if first_row == 0 else 0
    for cell in range(rows_to_fill * (2 * width + 1)):
        band[cell] = 0.0
    for row in range(rows_to_fill):
        state = order[begin + row]
        leak, total = 0.0, values[state]
        for edge in range(edge_starts[state], edge_starts[state + 1]):
            column = places[targets[edge]] - begin
            if column >= 0:
                band[_cell(row, column, width)] += chances[edge]
            else:
                leak += chances[edge]
                if not forward:
                    total += chances[edge] * values[targets[edge]]
        pivots[row], local[row] = leak, total

    for row in range(first_row, stop_row):
        last = min(size, row + width + 1)
        leak = pivots[row]
        for column in range(row + 1, last):
            pivots[row] += band[_cell(row, column, width)]
        if forward:
            local[row] /= pivots[row]
        for below in range(row + 1, last):
            share = band[_cell(below, row, width)] / pivots[row]
            if forward:
                local[below] += local[row] * band[_cell(row, below, width)]
            else:
                local[below] += share * local[row]
            if share != 0:
                pivots[below] += share * leak
                source, sink = _cell(row, row + 1, width), _cell(below, row + 1, width)
                for step in range(last - row - 1):  # unsigned indices let it be vectorised
                    band[np.uint64(sink + step)] += share * band[np.uint64(source + step)]

    if stop_row < size:
        return
    for row in range(size - 1, -1, -1):
        total = 0.0
        for other in range(row + 1, min(size, row + width + 1)):
            cell = _cell(other, row, width) if forward else _cell(row, other, width)
            total += band[cell] * local[other]
        if forward:
            local[row] += total / pivots[row]
        else:
            local[row] = (local[row] + total) / pivots[row]
        state = order[begin + row]
        values[state] = local[row]
        if forward:
            for edge in range(edge_starts[state], edge_starts[state + 1]):
                if places[targets[edge]] < begin:
                    values[targets[edge]] += chances[edge] * local[row]


@kernel
def step_forward(edge_starts: Indices, targets: Indices, chances: Floats, mass: Floats) -> Floats:
    """Where the probability mass is one step later. What was on an ending is gone."""
    later = np.zeros(len(mass))
    for state in range(len(mass)):
        if mass[state] != 0:
            for edge in range(edge_starts[state], edge_starts[state + 1]):
                later[targets[edge]] += chances[edge] * mass[state]
    return later


@kernel
def length_variance(layout: Layout, visits: Floats, steps: Floats) -> float:
    """The sum of each step's surprise: no large squares are taken from one another."""
    variance = 0.0
    for state in range(len(visits)):
        if visits[state] != 0:
            for edge in range(layout.edge_starts[state], layout.edge_starts[state + 1]):
                surprise = 1 + (steps[layout.targets[edge]] - steps[state])
                variance += visits[state] * layout.chances[edge] * surprise**2
    return variance
