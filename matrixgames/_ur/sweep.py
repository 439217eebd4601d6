"""Dividing a stage of Ur into parts, and ordering the work for the kernel.

A piece that can no longer be captured is *sheltered*. Positions go into parts by how many such
pieces they have. With more, play leaves the stage sooner, so the part settles in fewer sweeps.

Within a part, the first side's tail goes from the most advanced to the least. So only the second
side's captures lead to values that the sweep has not yet renewed.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from matrixgames._boards.ur_index import index_of
from matrixgames._boards.ur_rule_sets import HEAD, RULE_SETS, RuleSet
from matrixgames._runtime.arrays import Floats
from matrixgames._runtime.jit import COMPILING, needs_compiler
from matrixgames._runtime.machine import available_cores
from matrixgames._runtime.vectors import aligned
from matrixgames._tables.layout import Part, Stage
from matrixgames._ur.heads import ROLLS
from matrixgames._ur.kernel import sweep
from matrixgames._ur.moves import MOVE, PAIR, Board, Records, list_moves
from matrixgames._ur.update import SCRATCH
from matrixgames.games import Ur

Integers = NDArray[np.int64]

# Work is counted in positions with their mirror images.
_PAIR_WORK = 40  # what a pair of blocks costs besides its positions
_TASK_WORK = 1 << 15  # enough to hide the cost of a call
_TASKS_PER_CORE = 32  # enough for a part; more would only cost calls
# The best overshoot, found by trial, grows by this much with each piece that is not off, and
# falls by twice as much with each that is sheltered.
_OVERSHOOTS = {"finkel": 0.01, "blitz": 0.003, "masters": 0.005, "aseb": 0.007}
_MOST_OVERSHOOT = 0.125


def parts(game: Ur, stage: Stage) -> list[Part]:
    if not COMPILING:
        needs_compiler()
    index, board, offs = index_of(game.rules, game.pieces), _board(game), stage.key
    tails = np.column_stack([index.tails.own, index.tails.other])
    sizes = index.heads[offs, np.bitwise_count(tails)].prod(axis=1)
    tails, sizes = tails[sizes > 0].astype(np.int64), sizes[sizes > 0]
    first, second = _tail_order(board.length)[tails.T]
    sheltered = np.bitwise_count(tails >> _exposed_steps(RULE_SETS[game.rules]))
    # Where the sides are alike the first is whichever is behind, and they keep changing places.
    # Errors then alternate in sign, and to overshoot would only add to them.
    alike = (offs[0] == offs[1]) & (sheltered[:, 0] == sheltered[:, 1])
    counts = sheltered.sum(axis=1)
    order = np.lexsort((tails[:, 1], np.bitwise_count(tails[:, 1]), first, alike, counts))[::-1]
    if offs[0] == offs[1]:  # then each pair is there twice
        order = order[np.where(alike, first <= second, sheltered[:, 0] < sheltered[:, 1])[order]]
    found, total = [], sizes[order].sum()
    for members in np.split(order, _changes((2 * counts + alike)[order])):
        tasks = [_Task(board, stage, run) for run in _runs(tails[members], sizes[members])]
        weight = max(0, 2 * (game.pieces - int(counts[members[0]])) - sum(offs))
        overshoot = min(_MOST_OVERSHOOT, _OVERSHOOTS[game.rules] * weight)
        share = float(sizes[members].sum() / total)
        found.append(Part(tasks, share, 0.0 if alike[members[0]] else overshoot))
    return found


def _runs(tails: Integers, sizes: Integers) -> list[Integers]:
    """The tails of each task. All the pairs with one tail of the first side stay together."""
    rows = _changes(tails[:, 0])
    work = np.cumsum(sizes + _PAIR_WORK)
    each = max(_TASK_WORK, work[-1] // (_TASKS_PER_CORE * available_cores()))
    return np.split(tails, rows[_changes(work[rows - 1] // each)])


def _changes(keys: Integers) -> Integers:
    return np.flatnonzero(np.diff(keys)) + 1


class _Task:
    def __init__(self, board: Board, stage: Stage, tails: Integers) -> None:
        self._board, self._stage, self._tails = board, stage, tails
        self._listed: tuple[Records, Records] | None = None

    def __call__(
        self, values: Floats, shifts: tuple[int, int], margin: float, overshoot: float
    ) -> tuple[float, float]:
        scratch, chances, start = aligned(SCRATCH), self._board.chances, self._stage.start
        self._listed = self._listed or self._list()
        return sweep(values, scratch, chances, *self._listed, start, shifts, margin, overshoot)

    def _list(self) -> tuple[Records, Records]:
        """On first use, so that the threads share this work too."""
        pairs = np.empty(len(self._tails), PAIR)
        sources = int(np.bitwise_count(self._tails).sum()) + self._tails.size  # a head is one
        moves = np.empty(ROLLS * sources, MOVE)
        count = list_moves(pairs, moves, self._board, self._stage.key, self._tails)
        return pairs, moves[:count].copy()


@cache
def _tail_order(length: int) -> Integers:
    """Each tail's place by its pieces' distance. A move within a stage adds to it."""
    tails = np.arange(1 << length)
    distances = ((tails[:, None] >> np.arange(length)) & 1) @ np.arange(1, length + 1)
    return np.argsort(np.lexsort((np.bitwise_count(tails), distances)))


def _exposed_steps(rules: RuleSet) -> int:
    """The tail's steps up to the last on which a piece can be captured."""
    safe = rules.rosettes if rules.safe_rosettes else ()
    return max(step for step in rules.facing if step not in safe) - HEAD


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
        chances=tuple(weight / sum(rules.dice) for weight in rules.dice),
        own_codes=index.tails.own_codes,
        other_codes=index.tails.other_codes,
        ranks=index.tails.ranks,
        heads=index.heads,
        starts=index.starts,
    )
