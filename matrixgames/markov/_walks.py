"""Compiled random walks on a chain's graph."""

from collections.abc import Iterator

import numpy as np

from matrixgames._model.components import components, in_closed_component
from matrixgames._model.graph import Flags, Floats, Graph, Indices
from matrixgames._runtime.jit import kernel

_BATCH = 1 << 18


def walks(
    graph: Graph, start: int, games: int, max_steps: int, rng: np.random.Generator
) -> Iterator[tuple[Indices, Indices]]:
    """Batches of the states where games stopped, with their lengths."""
    adjacency = graph.edge_starts(), graph.targets
    closed = in_closed_component(*adjacency, components(*adjacency).labels)
    stops, lengths = np.empty(_BATCH, np.int64), np.empty(_BATCH, np.int64)
    state, steps = start, 0
    while games:
        draws = rng.random(min(_BATCH, 64 * games + 4096))
        count, state, steps = _walk(
            *adjacency,
            graph.chances,
            closed,
            start,
            max_steps,
            state,
            steps,
            draws,
            stops[:games],
            lengths,
        )
        games -= count
        yield stops[:count], lengths[:count]


@kernel
def _walk(
    edge_starts: Indices,
    targets: Indices,
    chances: Floats,
    closed: Flags,
    start: int,
    max_steps: int,
    state: int,
    steps: int,
    draws: Floats,
    stops: Indices,
    lengths: Indices,
) -> tuple[int, int, int]:
    """Use up the draws. Returns the games finished, and the next one's state and steps so far."""
    count = 0
    for draw in draws:
        if not closed[state]:
            edge, left = edge_starts[state], draw
            while edge + 1 < edge_starts[state + 1] and left >= chances[edge]:
                left -= chances[edge]
                edge += 1
            state, steps = targets[edge], steps + 1
        if closed[state] or steps == max_steps:
            stops[count], lengths[count] = state, steps
            count, state, steps = count + 1, start, 0
            if count == len(stops):
                break
    return count, state, steps
