"""Circles of names in which each beats the next, which no ranking can show."""

from collections.abc import Iterable

import numpy as np

from matrixgames._runtime.arrays import Floats


def strongest_cycles(advantages: Floats, order: Iterable[int], most: int) -> list[list[int]]:
    """For one name after another, its shortest cycle; of those, the one with the clearest wins."""
    margins = np.where(advantages > 0, advantages, 0)
    cycles: dict[frozenset[int], list[int]] = {}
    for start in order:
        if cycle := _cycle_through(margins, start):
            cycles.setdefault(frozenset(cycle), cycle)
        if len(cycles) == most:
            break
    return list(cycles.values())


def _cycle_through(margins: Floats, start: int) -> list[int]:
    """A breadth-first search that keeps, for each name, the path whose least margin is greatest."""
    size = len(margins)
    before, is_new = np.zeros(size, int), np.ones(size, bool)
    frontier, least = np.array([start]), np.array([np.inf])
    while len(frontier):
        through = np.minimum(least[:, None], margins[frontier])
        best = through.max(axis=0)
        reached = np.flatnonzero(is_new & (best > 0))
        before[reached], is_new[reached] = frontier[through.argmax(axis=0)[reached]], False
        if not is_new[start]:
            path = [int(before[start])]
            while path[-1] != start:
                path.append(int(before[path[-1]]))
            return path[::-1]
        frontier, least = reached, best[reached]
    return []
