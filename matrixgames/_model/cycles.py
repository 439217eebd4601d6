"""A cycle to name in an error."""

from collections.abc import Iterable

from matrixgames._model.graph import Indices


def shortest_cycle(
    edge_starts: Indices, targets: Indices, start: int, first_steps: Iterable[int]
) -> tuple[list[int], list[int]]:
    """From `start` through one of `first_steps` and back; and all the states that those lead to."""
    came_from = dict.fromkeys(first_steps, start)
    reached = list(came_from)
    for state in reached:
        for target in targets[edge_starts[state] : edge_starts[state + 1]].tolist():
            if target not in came_from:
                came_from[target] = state
                reached.append(target)
    cycle = [start, came_from[start]]
    while cycle[-1] != start:
        cycle.append(came_from[cycle[-1]])
    return cycle[::-1], reached
