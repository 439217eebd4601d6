"""A perfect index of Ur's positions, in the order that the solver stores them.

A player's pieces make two bit masks: the *head* (steps 1 to 4) and the *tail* (the rest).
The positions with the same two tails and counts borne off form a *block*: a matrix with a row for
each head of the opponent and a column for each of the player to move. Blocks go by stage, then by
the number of pieces in each tail, then by the tails themselves.
"""

from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from matrixgames._boards.ur_rule_sets import HEAD, RULE_SETS

# Ordered by their number of pieces, so a player with few to spare has just the first few heads.
HEADS = sorted(range(1 << HEAD), key=lambda head: (head.bit_count(), head))
HEAD_RANKS = [HEADS.index(head) for head in range(1 << HEAD)]
HEAD_COUNTS = [sum(head.bit_count() <= spare for head in HEADS) for spare in range(HEAD + 1)]


class Tails(NamedTuple):
    """Every pair of tails. A pair's code is `own_codes[own] + other_codes[other]`."""

    own_codes: NDArray[np.int32]
    other_codes: NDArray[np.int32]
    own: NDArray[np.int16]  # by code
    other: NDArray[np.int16]
    ranks: NDArray[np.int32]  # by code: its place among the pairs with the same two counts
    ordered: NDArray[np.int64]  # the codes, by the two counts and then by rank
    pairs: NDArray[np.int64]  # how many pairs have each two counts


@cache
def tails(rules: str) -> Tails:
    rule_set = RULE_SETS[rules]
    length = len(rule_set.path) - HEAD
    # A code has a digit for each square: 0 if it is empty, else which of its users stands there.
    squares = []
    for step in range(HEAD + 1, rule_set.off):
        bit = 1 << (step - HEAD - 1)
        if step in rule_set.facing:
            squares.append([(0, 0), (bit, 0), (0, 1 << (rule_set.facing[step] - HEAD - 1))])
        else:
            squares += [[(0, 0), (bit, 0)], [(0, 0), (0, bit)]]
    own, other = np.zeros((2, 1), np.int16)
    for users in squares:
        own = np.concatenate([own | mine for mine, _ in users])
        other = np.concatenate([other | theirs for _, theirs in users])
    own_codes, other_codes = np.zeros((2, 1 << length), np.int32)
    own_codes[own[other == 0]] = np.flatnonzero(other == 0)
    other_codes[other[own == 0]] = np.flatnonzero(own == 0)

    kinds = np.bitwise_count(own) * (length + 1) + np.bitwise_count(other)
    ordered = np.argsort(kinds, kind="stable")
    pairs = np.bincount(kinds, minlength=(length + 1) ** 2)
    ranks = np.empty(len(ordered), np.int32)
    ranks[ordered] = np.arange(len(ordered)) - np.repeat(np.cumsum(pairs) - pairs, pairs)
    return Tails(own_codes, other_codes, own, other, ranks, ordered, pairs.reshape(length + 1, -1))


class UrIndex:
    def __init__(self, rules: str, pieces: int) -> None:
        self.tails = tails(rules)
        self.pieces = pieces
        counts = np.arange(len(self.tails.pairs))
        spare = pieces - np.arange(pieces + 1)[:, None] - counts
        # By pieces off and pieces in the tail: how many heads the player can have.
        self.heads = np.where(spare < 0, 0, np.take(HEAD_COUNTS, spare, mode="clip"))
        # Finished games come first, and every stage comes after those that it leads to.
        self._offs = sorted(np.ndindex(pieces + 1, pieces + 1), key=lambda o: (-max(o), -min(o)))
        own_off, other_off = np.transpose(self._offs)
        sizes = self.tails.pairs * self.heads[own_off, :, None] * self.heads[other_off, None, :]
        self._ends = np.cumsum(sizes)
        self.size = int(self._ends[-1])
        # By both counts off and both counts in the tails: the first such position's number.
        self.starts = np.empty((pieces + 1, pieces + 1, *self.tails.pairs.shape), np.int64)
        self.starts[own_off, other_off] = self._ends.reshape(sizes.shape) - sizes

    def number(
        self, own: tuple[int, ...], other: tuple[int, ...], own_off: int, other_off: int
    ) -> int:
        """An `IndexError` or a `ValueError` if there is no such position."""
        own_tail, own_head = divmod(_mask(own), 1 << HEAD)
        other_tail, other_head = divmod(_mask(other), 1 << HEAD)
        own_count, other_count = own_tail.bit_count(), other_tail.bit_count()
        code = self.tails.own_codes.item(own_tail) + self.tails.other_codes.item(other_tail)
        rows, columns = self.heads.item(other_off, other_count), self.heads.item(own_off, own_count)
        row, column = HEAD_RANKS[other_head], HEAD_RANKS[own_head]
        apart = self.tails.own.item(code) == own_tail and self.tails.other.item(code) == other_tail
        if not apart or row >= rows or column >= columns or own_off < 0 or other_off < 0:
            raise ValueError("no such position")
        start = self.starts.item(own_off, other_off, own_count, other_count)
        return int(start + (self.tails.ranks.item(code) * rows + row) * columns + column)

    def position(self, number: int) -> tuple[tuple[int, ...], tuple[int, ...], int, int]:
        pairs = self.tails.pairs
        stage, kind = divmod(int(self._ends.searchsorted(number, side="right")), pairs.size)
        own_off, other_off = self._offs[stage]
        own_count, other_count = divmod(kind, len(pairs))
        place = number - self.starts.item(own_off, other_off, own_count, other_count)
        row, own_head = divmod(place, self.heads.item(own_off, own_count))
        rank, other_head = divmod(row, self.heads.item(other_off, other_count))
        code = self.tails.ordered[pairs.ravel()[:kind].sum() + rank]
        own = (self.tails.own.item(code) << HEAD) | HEADS[own_head]
        other = (self.tails.other.item(code) << HEAD) | HEADS[other_head]
        return _steps(own), _steps(other), own_off, other_off


index_of = lru_cache(maxsize=32)(UrIndex)


def _mask(steps: tuple[int, ...]) -> int:
    mask = 0
    for step in steps:
        if step > 64 or mask >> (step - 1):
            raise ValueError("the steps are not in order")
        mask |= 1 << (step - 1)
    return mask


def _steps(mask: int) -> tuple[int, ...]:
    return tuple(bit + 1 for bit in range(mask.bit_length()) if (mask >> bit) & 1)
