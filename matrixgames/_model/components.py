"""Strongly connected components, in the order in which they can be solved."""

from typing import NamedTuple

import numpy as np

from matrixgames._model.graph import Flags, Indices
from matrixgames._runtime.jit import kernel


class Components(NamedTuple):
    """Component c is `order[starts[c]:starts[c + 1]]`, and its edges lead to no later one."""

    order: Indices
    starts: Indices
    labels: Indices
    """Each state's component."""

    @property
    def total(self) -> int:
        return len(self.starts) - 1

    def members(self, component: int) -> Indices:
        return self.order[self.starts[component] : self.starts[component + 1]]


def components(edge_starts: Indices, targets: Indices) -> Components:
    """Within a component, states tend to come after those they lead to, which suits sweeps."""
    size = len(edge_starts) - 1
    order, labels = np.empty(size, np.int32), np.empty(size, np.int32)
    starts = np.zeros(size + 1, np.int64)
    # Ctrl-C in a kernel that returns a tuple of arrays would come out as a SystemError.
    count = _tarjan(edge_starts, targets, order, starts, labels)
    return Components(order, starts[: count + 1], labels)


@kernel
def _tarjan(
    edge_starts: Indices, targets: Indices, order: Indices, starts: Indices, labels: Indices
) -> int:
    size = len(order)
    # The earliest visit that a state can get back to: 0 before its own, `placed` once in `order`.
    earliest, placed = np.zeros(size, np.int32), np.int32(2**31 - 1)
    path, path_visit = np.empty(size, np.int32), np.empty(size, np.int32)
    path_edge = np.empty(size, np.int64)
    finished = np.empty(size, np.int32)  # states that wait for their component's root
    path_finished = np.empty(size, np.int32)
    visits = waiting = count = 0
    for root in range(size):
        entering, depth = (root if earliest[root] == 0 else -1), -1
        while entering >= 0 or depth >= 0:
            if entering >= 0:
                depth += 1
                visits += 1
                path[depth], path_edge[depth] = entering, edge_starts[entering]
                path_visit[depth], path_finished[depth] = visits, waiting
                earliest[entering], entering = visits, -1
            state = path[depth]
            for edge in range(path_edge[depth], edge_starts[state + 1]):
                if earliest[targets[edge]] == 0:
                    entering, path_edge[depth] = targets[edge], edge
                    break
                earliest[state] = min(earliest[state], earliest[targets[edge]])
            if entering >= 0:
                continue
            finished[waiting] = state
            waiting += 1
            if earliest[state] == path_visit[depth]:
                end = starts[count]
                for place in range(path_finished[depth], waiting):
                    member = finished[place]
                    order[end], labels[member], earliest[member] = member, count, placed
                    end += 1
                count += 1
                starts[count], waiting = end, path_finished[depth]
            depth -= 1
    return count


@kernel
def in_closed_component(edge_starts: Indices, targets: Indices, labels: Indices) -> Flags:
    """Which states belong to a component that no edge leaves."""
    is_closed = np.ones(len(labels), np.bool_)
    for state in range(len(labels)):
        for edge in range(edge_starts[state], edge_starts[state + 1]):
            if labels[targets[edge]] != labels[state]:
                is_closed[labels[state]] = False
    flags = np.empty(len(labels), np.bool_)
    for state in range(len(labels)):
        flags[state] = is_closed[labels[state]]
    return flags


@kernel
def reachable(edge_starts: Indices, targets: Indices, start: int) -> Flags:
    seen = np.zeros(len(edge_starts) - 1, np.bool_)
    stack = np.empty(len(seen), np.int32)
    seen[start], stack[0], height = True, start, 1
    while height:
        height -= 1
        state = stack[height]
        for edge in range(edge_starts[state], edge_starts[state + 1]):
            if not seen[targets[edge]]:
                seen[targets[edge]], stack[height] = True, targets[edge]
                height += 1
    return seen
