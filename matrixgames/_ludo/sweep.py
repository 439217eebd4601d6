"""Preparing the tables and the order of work for the Ludo kernel."""

from functools import lru_cache, partial
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from matrixgames._boards.ludo_track import SIX, TRACK, advances
from matrixgames._boards.race import moved, without
from matrixgames._ludo.kernel import GROUP, SCRATCH, Rules, sweep
from matrixgames._ludo.layout import LudoLayout, Steps, opposite
from matrixgames._runtime.arrays import Floats
from matrixgames._runtime.vectors import aligned
from matrixgames._tables.layout import Stage, Task

_TASK_SIZE = 1 << 16  # pairs of positions: enough to hide the cost of a call


def tasks(layout: LudoLayout, stage: Stage) -> list[Task]:
    """All the tiles with one group of the first side make a row, and a task has whole rows."""
    rules = _rules(layout)
    group_homes, counts = rules.homes[rules.groups[:-1]], np.diff(rules.groups)
    firsts, seconds = (np.flatnonzero(group_homes == home)[::-1] for home in stage.key)
    found: list[Task] = []
    rows, size = [], 0
    for first in firsts:
        row = seconds[seconds <= first] if stage.key[0] == stage.key[1] else seconds
        rows.append(np.column_stack([np.full_like(row, first), row]))
        size += counts[first] * counts[row].sum()
        if size >= _TASK_SIZE or first == firsts[-1]:
            found.append(partial(_run, rules, stage.start, np.concatenate(rows)))
            rows, size = [], 0
    return found


def _run(
    rules: Rules,
    stage_start: int,
    tiles: NDArray[np.int64],
    values: Floats,
    shifts: tuple[int, int],
    margin: float,
    overshoot: float,
) -> tuple[float, float]:
    return sweep(values, aligned(SCRATCH), rules, stage_start, tiles, shifts, margin, overshoot)


@lru_cache(maxsize=2)
def _rules(layout: LudoLayout) -> Rules:
    places = layout.places
    numbers = {steps: number for number, steps in enumerate(places)}
    move_starts, moves = [0], []
    losing = np.zeros((len(places), TRACK + 1), np.uint32)
    for number, steps in enumerate(places):
        for roll in range(1, SIX + 1):
            for move in advances(steps, layout.game.pegs, roll):
                moves.append((numbers[moved(steps, move)], opposite(move.target)))
            move_starts.append(len(moves))
        for step in _on_track(steps):
            losing[number, step] = places[without(steps, step)][1]
    stuck = np.diff(move_starts).reshape(-1, SIX) == 0
    divisors = SIX - stuck[:, -1].astype(float)
    groups = _groups(layout)
    holders = np.zeros((len(groups), TRACK + 1), np.uint64)
    for number, group in enumerate(groups):
        for member, steps in enumerate(group):
            holders[number, _on_track(steps)] |= np.uint64(1 << member)
    homes, ranks = np.array(list(places.values())).T.copy()
    return Rules(
        homes=homes,
        ranks=ranks,
        squares=np.array([_squares(_on_track(steps)) for steps in places]),
        passes=stuck[:, :-1].sum(axis=1) / divisors,
        divisors=divisors,
        move_starts=np.array(move_starts, np.uint32),
        moves=np.array(moves, np.uint32),
        losing=losing,
        groups=np.cumsum([0, *map(len, groups)]),
        holders=holders.view(np.int64),
        sizes=np.array(layout.sizes),
        starts=layout.starts,
    )


def _groups(layout: LudoLayout) -> list[list[Steps]]:
    groups = []
    for arrangements in layout.arrangements:
        for _, run in groupby(arrangements, key=sum):
            alike = list(run)
            groups += [alike[start : start + GROUP] for start in range(0, len(alike), GROUP)]
    return groups


def _on_track(steps: Steps) -> list[int]:
    return [step for step in steps if step <= TRACK]


def _squares(steps: list[int]) -> tuple[int, int]:
    return sum(1 << step for step in steps), sum(1 << opposite(step) for step in steps)
