"""A chain's linear equations in floats."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from matrixgames._model.components import components, in_closed_component
from matrixgames._model.elimination import (
    SMALL_COMPONENT,
    Layout,
    solve_band,
    solve_small,
    step_forward,
)
from matrixgames._model.graph import Flags, Floats, Indices, gather, run_numbers
from matrixgames._runtime.machine import available_memory
from matrixgames._runtime.ticks import Tick, no_tick, shifted
from matrixgames.errors import SolverError

_CHEAP_BAND_WIDTH = 50
_CHEAP_BAND_WORK = 2e8
_MOST_BAND_WORK = 3e10
_BAND_WORK_IN_A_TURN = 200_000_000
_CHEAP_FACTOR_WIDTH = 1200
_MOST_FACTOR_WIDTH = 5000
"""Sparse factors take about the cube of the width, and cannot be interrupted."""
_KRYLOV_ROUNDS = 20
_MOST_KRYLOV_ROUNDS = 1000
_HUB_DEGREE = 200
_REFINEMENTS = 10


class LinearSystem:
    """States in closed components, endings among them, are where the equations stop.

    A wide component is refined until its numbers change by less than `precision` of their size.
    """

    def __init__(
        self, edge_starts: Indices, targets: Indices, chances: Floats, precision: float = 1e-13
    ) -> None:
        self._precision = precision
        self.components = order, starts, labels = components(edge_starts, targets)
        places = np.empty_like(order)
        places[order] = np.arange(len(order), dtype=order.dtype)
        self.closed = in_closed_component(edge_starts, targets, labels)
        self.layout = Layout(edge_starts, targets, chances, order, starts, places, self.closed)
        self._blocks = {
            component: _LargeBlock(self.layout, *starts[component : component + 2].tolist())
            for component in np.flatnonzero(np.diff(starts) > SMALL_COMPONENT).tolist()
            if not self.closed[order[starts[component]]]
        }

    def totals(self, rewards: Floats | Flags, tick: Tick = no_tick) -> Floats:
        """From each state, the expected sum of the rewards of the states up to a closed one."""
        return self._solve(rewards, 0, self.components.total, tick, forward=False)

    def visits(self, entries: Floats, tick: Tick = no_tick) -> Floats:
        """The expected visits to each state; for a closed one, the chance of stopping there."""
        return self._solve(entries, self.components.total - 1, -1, tick, forward=True)

    def distributions(self, mass: Floats) -> Iterator[Floats]:
        """Where the probability mass is after 0, 1, ... steps, until all has left by an ending."""
        while mass.any():
            yield mass
            mass = step_forward(*self.layout[:3], mass)

    def _solve(
        self, given: Floats | Flags, component: int, stop: int, tick: Tick, *, forward: bool
    ) -> Floats:
        values, starts = given.astype(np.float64), self.components.starts
        while component != stop:
            done = int(len(values) - starts[component + 1] if forward else starts[component])
            tick(done)
            if component in self._blocks:
                with np.errstate(all="ignore"):
                    block = self._blocks[component]
                    block.solve(values, forward, self._precision, shifted(tick, done))
                component += -1 if forward else 1
            else:
                component = solve_small(self.layout, component, stop, forward, values)
        return values


class _LargeBlock:
    """One large component. Narrow ones are eliminated; wide ones go to SciPy and are refined."""

    def __init__(self, layout: Layout, begin: int, end: int) -> None:
        from scipy.sparse.csgraph import reverse_cuthill_mckee

        self._layout, self._begin, self._end = layout, begin, end
        self._members = layout.order[begin:end]
        self._members[:] = self._members[reverse_cuthill_mckee(self._split()[0].tocsr())]
        layout.places[self._members] = np.arange(begin, end)
        inner = self._split()[0]
        self._width = int(np.abs(inner.row - inner.col).max())
        self._factors: Any = None

    def _split(self) -> tuple[Any, Any]:
        """The edges between different members, and the edges out, as sparse matrices."""
        from scipy.sparse import coo_array

        layout, size = self._layout, len(self._members)
        edges, begins = gather(layout.edge_starts, self._members)
        rows, targets, chances = run_numbers(begins), layout.targets[edges], layout.chances[edges]
        columns = layout.places[targets] - np.int32(self._begin)
        inner, outer = (columns >= 0) & (columns != rows), columns < 0
        return (
            coo_array((chances[inner], (rows[inner], columns[inner])), (size, size)),
            coo_array((chances[outer], (rows[outer], targets[outer])), (size, len(layout.order))),
        )

    def solve(self, values: Floats, forward: bool, precision: float, tick: Tick) -> None:
        size, width = len(self._members), self._width
        is_cheap = width <= _CHEAP_BAND_WIDTH or size * width**2 <= _CHEAP_BAND_WORK
        if not is_cheap and self._solve_by_refinement(values, forward, precision, tick):
            return
        cells = size * (2 * width + 1)
        if size * width**2 > _MOST_BAND_WORK or (cells > 1e7 and 8 * cells > available_memory()):
            raise SolverError(
                f"{size:,} states lead to one another and are left too rarely to solve in floats"
            )
        scratch = np.empty(cells), np.empty(size), np.empty(size)
        turn = 1 + _BAND_WORK_IN_A_TURN // width**2
        for first in range(0, size, turn):
            tick(first)
            rows = first, min(size, first + turn)
            solve_band(
                self._layout, self._begin, self._end, width, *rows, forward, values, *scratch
            )

    def _solve_by_refinement(
        self, values: Floats, forward: bool, precision: float, tick: Tick
    ) -> bool:
        from scipy.sparse import diags_array

        inner, outer = self._split()
        size = len(self._members)
        leak = np.bincount(outer.row, outer.data, size)
        leaving = leak + np.bincount(inner.row, inner.data, size)
        # Dividing each row by its chance of leaving takes the states' own loops out.
        matrix = (diags_array(np.ones(size)) - diags_array(1 / leaving) @ inner).tocsr()
        given, exit_size = values[self._members], 0.0
        if not forward:
            given = given + np.bincount(outer.row, outer.data * values[outer.col], size)
            exit_size = np.abs(values[outer.col]).max()

        def residual(guess: Floats) -> Floats:
            """In a form whose rounding errors move no probability in or out of the block."""
            if not forward:
                flows = inner.data * (guess[inner.col] - guess[inner.row])
                return given - leak * guess + np.bincount(inner.row, flows, size)
            return given - leak * guess + _net_flows(inner, inner.data * guess[inner.row])

        for approximate in self._methods(inner, matrix, leak / leaving, forward, tick):
            guess, last_change = np.zeros(size), np.inf
            for _ in range(_REFINEMENTS):
                tick(0)
                wanted = residual(guess) if forward else residual(guess) / leaving
                scale = np.abs(wanted).max()
                step = approximate(wanted / scale) * scale if 0 < scale < np.inf else wanted * 0
                step = step / leaving if forward else step
                guess += step
                change = np.abs(step).max()
                if not change < last_change / 2:
                    break
                if change <= precision * max(np.abs(guess).max(), exit_size):
                    values[self._members] = guess
                    if forward:
                        np.add.at(values, outer.col, outer.data * guess[outer.row])
                    return True
                last_change = change
        return False

    def _methods(
        self, inner: Any, matrix: Any, leak: Floats, forward: bool, tick: Tick
    ) -> Iterator[Callable[[Floats], Floats]]:
        """Rough solvers, to try in turn. Iteration suits tangled blocks, and factors suit grids."""
        from scipy.sparse.linalg import splu

        if self._factors is None:
            width = min(self._width, _width_without_hubs(inner))
            if width > _CHEAP_FACTOR_WIDTH:
                rounds = _KRYLOV_ROUNDS if width <= _MOST_FACTOR_WIDTH else _MOST_KRYLOV_ROUNDS
                yield partial(_iterate, matrix, leak, forward, rounds, tick)
            if width > _MOST_FACTOR_WIDTH:
                return
            try:
                self._factors = splu(matrix.tocsc(), "COLAMD", diag_pivot_thresh=0.0)
            except RuntimeError:  # singular in floats
                return
        yield partial(self._factors.solve, trans="T" if forward else "N")

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_factors": None}


def _width_without_hubs(inner: Any) -> int:
    """A few states that many lead to, such as a start, widen a band but cost factors little."""
    from scipy.sparse.csgraph import reverse_cuthill_mckee

    size = inner.shape[0]
    is_plain = np.bincount(np.append(inner.row, inner.col), minlength=size) <= _HUB_DEGREE
    if is_plain.all() or not is_plain.any():
        return int(size)
    rest = inner.tocsr()[is_plain][:, is_plain]
    places, edges = np.argsort(reverse_cuthill_mckee(rest)), rest.tocoo()
    return int(np.abs(places[edges.row] - places[edges.col]).max(initial=0) + (~is_plain).sum())


def _iterate(
    matrix: Any, leak: Floats, forward: bool, rounds: int, tick: Tick, wanted: Floats
) -> Floats:
    """A Krylov solution, or NaNs. A term of rank one lifts the eigenvalue of a slow leak from 0."""
    from scipy.sparse.linalg import LinearOperator, gcrotmk

    shares = leak / leak.mean()
    transposed = matrix.T

    def lifted(x: Floats) -> Floats:
        tick(0)
        if forward:
            return np.asarray(transposed @ x + (shares * x).mean())
        return np.asarray(matrix @ x + shares * x.mean())

    given = wanted + wanted.mean() / leak.mean() if forward else wanted
    operator = LinearOperator(matrix.shape, lifted, dtype=np.float64)
    step, failed = gcrotmk(operator, given, rtol=1e-7, m=15, k=5, maxiter=rounds)
    if failed:
        return wanted * np.nan
    return np.asarray(step if forward else step + step.mean() / leak.mean())


def _net_flows(edges: Any, flows: Floats) -> Floats:
    """What enters each state less what leaves. The flows' leading bits are summed exactly."""
    size = edges.shape[0]
    grid = 4 * np.abs(flows).sum()
    leading = (flows + grid) - grid
    exact, rest = (
        np.bincount(edges.col, part, size) - np.bincount(edges.row, part, size)
        for part in (leading, flows - leading)
    )
    return np.asarray(exact + rest, np.float64)
