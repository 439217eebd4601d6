"""Preparing the tables and the order of work for the Ur kernel."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, partial
from itertools import product

import numpy as np
from numpy.typing import NDArray

from matrixgames._boards.ur_index import HEAD_COUNTS, HEAD_RANKS, HEADS, index_of
from matrixgames._boards.ur_rule_sets import HEAD, RULE_SETS
from matrixgames._runtime.arrays import Floats
from matrixgames._runtime.vectors import aligned
from matrixgames._tables.layout import Stage, Task
from matrixgames._ur.kernel import sweep
from matrixgames._ur.update import (
    BEST,
    MOST_MOVES,
    MOVE,
    PLANE,
    ROLLS,
    SCRATCH,
    SOLVED,
    WIDTH,
    Board,
    Schedule,
)
from matrixgames.games import Ur

_TASK_SIZE = 1 << 15  # pairs of positions: enough to hide the cost of a call


def tasks(game: Ur, stage: Stage) -> list[Task]:
    """All the blocks with one tail of the first side make a row, and a task has whole rows."""
    index, offs = index_of(game.rules, game.pieces), stage.key
    tails = np.column_stack([index.tails.own, index.tails.other])
    sizes = index.heads[offs, np.bitwise_count(tails)].prod(axis=1)
    tails, sizes = tails[sizes > 0], sizes[sizes > 0]
    first, second = _tail_order(len(RULE_SETS[game.rules].path) - HEAD)[tails.T]
    order = np.lexsort((tails[:, 1], np.bitwise_count(tails[:, 1]), first))[::-1]
    if offs[0] == offs[1]:  # then the mirrors are blocks of the same kind
        order = order[first[order] >= second[order]]
    rows = np.flatnonzero(np.diff(first[order])) + 1
    _, cuts = np.unique(np.cumsum(sizes[order])[rows - 1] // _TASK_SIZE, return_index=True)
    run = partial(_run, _board(game), _schedule(), stage.start, offs)
    return [partial(run, part) for part in np.split(tails[order].astype(np.int64), rows[cuts[1:]])]


def _run(
    board: Board,
    schedule: Schedule,
    stage_start: int,
    offs: tuple[int, int],
    tails: NDArray[np.int64],
    values: Floats,
    shifts: tuple[int, int],
    margin: float,
) -> tuple[float, float]:
    scratch, move_lists = aligned(SCRATCH), np.empty((2, MOST_MOVES), MOVE)
    return sweep(
        values, scratch, move_lists, board, schedule, stage_start, offs, tails, shifts, margin
    )


@cache
def _tail_order(length: int) -> NDArray[np.int64]:
    """Each tail's place by its pieces, then their distance. A move within a stage adds to them."""
    tails = range(1 << length)
    return np.argsort(sorted(tails, key=lambda tail: (tail.bit_count(), _distance(tail))))


def _distance(mask: int) -> int:
    return sum(bit + 1 for bit in range(mask.bit_length()) if (mask >> bit) & 1)


def _board(game: Ur) -> Board:
    rules, index = RULE_SETS[game.rules], index_of(game.rules, game.pieces)
    bits = {step: 1 << (step - HEAD - 1) for step in range(HEAD + 1, rules.off + 1)}
    rosettes = sum(bits.get(step, 0) for step in rules.rosettes)
    return Board(
        length=len(rules.path) - HEAD,
        rosettes=rosettes,
        protected=rosettes if rules.safe_rosettes else 0,
        capture_rolls_again=rules.capture_rolls_again,
        facing=np.array([bits.get(rules.facing.get(step, 0), 0) for step in bits]),
        chances=np.divide(rules.dice, sum(rules.dice)),
        own_codes=index.tails.own_codes,
        other_codes=index.tails.other_codes,
        ranks=index.tails.ranks,
        heads=index.heads,
        starts=index.starts,
    )


def _head_moves(heads: int) -> Iterator[tuple[int, int, int, bool]]:
    """The head before, the roll, the head after, and whether it ends on the head's rosette."""
    for before, source, roll in product(range(heads), range(HEAD), range(1, ROLLS + 1)):
        steps, target = (HEADS[before] << 1) | 1, source + roll
        if target <= HEAD and (steps >> source) & 1 and not (steps >> target) & 1:
            after = HEAD_RANKS[((steps ^ (1 << source)) | (1 << target)) >> 1]
            if after < heads:  # else no piece is left to enter
                yield before, roll, after, target == HEAD


@cache
def _schedule() -> Schedule:
    movable = np.zeros((WIDTH + 1, ROLLS + 1), np.int64)
    for heads in HEAD_COUNTS:
        for before, roll, _, _ in _head_moves(heads):
            movable[heads, roll] |= 1 << before
    spans = np.zeros((WIDTH + 1, WIDTH + 1, 2), np.int64)
    waves = [(0, 0)]
    cells: list[tuple[int, int]] = []
    links: list[tuple[int, int]] = []
    for shape in product(HEAD_COUNTS, repeat=2):
        first_wave = len(waves) - 1
        arrivals = _arrivals(*shape)
        by_distance = defaultdict(list)
        for row, column in np.ndindex(shape):
            by_distance[_distance(HEADS[row]) + _distance(HEADS[column])].append((row, column))
        for _, wave in sorted(by_distance.items(), reverse=True):
            cells += wave
            links += [link for cell in wave for link in arrivals[cell]]
            waves.append((len(cells), len(links)))
        spans[shape] = first_wave, len(waves) - 1
    steps = [1 << step for step in range(HEAD)]
    holding = [sum(1 << HEAD_RANKS[head] for head in HEADS if head & step) for step in steps]
    # The step after the head stands for any move from the tail: every head has it, and stays.
    return Schedule(
        leaving=np.array([[HEAD_RANKS[head & ~step] for head in HEADS] for step in [*steps, 0]]),
        holding=np.array([*holding, -1]),
        movable=movable,
        spans=spans,
        waves=np.array(waves, np.uint32),
        cells=np.array(cells, np.uint8),
        links=np.array(links, np.uint16),
    )


def _arrivals(*shape: int) -> dict[tuple[int, int], list[tuple[int, int]]]:
    """For each cell, the links of the moves within the head that reach it."""
    arrivals = defaultdict(list)
    for side in (0, 1):
        for before, roll, after, again in _head_moves(shape[side]):
            for other in range(shape[1 - side]):
                row, column = (other, after) if side else (after, other)
                best = BEST + (side * ROLLS + roll - 1) * PLANE + before * WIDTH + other
                ptail = 2 + side if again else 1 - side
                arrivals[row, column].append((best, SOLVED + ptail * PLANE + row * WIDTH + column))
    return arrivals
