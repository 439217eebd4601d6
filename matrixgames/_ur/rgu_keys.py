"""The keys of RoyalUr.net's tables, in which the player to roll is "light".

From the low bits up: the opponent's own squares, the shared squares, the mover's own squares, the
opponent's waiting count and the mover's. Squares go column by column. The shared ones are cut into
segments, each stored as its rank among the fillings that the number of pieces allows.
"""

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from matrixgames._boards.ur_index import HEADS, index_of
from matrixgames._boards.ur_rule_sets import HEAD
from matrixgames.games import Ur, UrState

MOST_PIECES = 7
_COUNT_BITS = 3
_LONGEST_SEGMENT = 8
_OTHER, _OWN = 1, 2  # a shared square's digit, in base 3

Integers = NDArray[np.int64]


class RguKeys:
    def __init__(self, game: Ur) -> None:
        self._game = game
        squares = sorted({*game.paths[0], *game.paths[1]}, key=lambda square: square[::-1])
        shared = [square for square in squares if all(square in path for path in game.paths)]
        self._segments = -(-len(shared) // _LONGEST_SEGMENT)
        length = len(shared) // self._segments
        fillings = np.array(list(product(range(3), repeat=length)))
        allowed = np.max([(fillings == digit).sum(axis=1) for digit in (_OWN, _OTHER)], axis=0)
        self._ranks = np.cumsum(allowed <= game.pieces) - 1
        self._segment_bits = max(1, int(self._ranks[-1] - 1).bit_length())
        self._private_bits = len(game.paths[0]) - len(shared)
        own_shift = self._private_bits + self._segments * self._segment_bits
        self._board_bits = own_shift + self._private_bits
        # By player and mask of steps: the bits for the player's own squares, and the shared digits.
        self._private, self._digits = np.zeros((2, 2, 1 << len(game.paths[0])), np.int64)
        masks = np.arange(self._private.shape[1])
        for side, (path, digit) in enumerate(zip(game.paths, (_OWN, _OTHER), strict=True)):
            shift = 0 if side else own_shift
            private = [square for square in squares if square in path and square not in shared]
            for bit, square in enumerate(path):
                here = (masks >> bit) & 1
                if square in shared:
                    self._digits[side] += here * digit * 3 ** shared[::-1].index(square)
                else:
                    self._private[side] += here << (shift + private.index(square))

    def _keys(self, own: Any, other: Any, own_waiting: Any, other_waiting: Any) -> Any:
        """Of masks of steps: numbers or arrays."""
        digits = self._digits[0, own] + self._digits[1, other]
        keys = self._private[0, own] + self._private[1, other]
        for segment in range(self._segments):
            rank = self._ranks[digits // len(self._ranks) ** segment % len(self._ranks)]
            keys += rank << (self._private_bits + segment * self._segment_bits)
        return keys + (((own_waiting << _COUNT_BITS) + other_waiting) << self._board_bits)

    def key(self, state: UrState) -> int:
        players = state.turn, 1 - state.turn
        masks = (sum(1 << (step - 1) for step in state.steps(player)) for player in players)
        return int(self._keys(*masks, *map(state.waiting, players)))

    def runs(self, own_off: int, other_off: int) -> Iterator[tuple[int, Integers]]:
        """The keys of the positions with these counts off, in runs, each with its first number."""
        index, pieces = index_of(self._game.rules, self._game.pieces), self._game.pieces
        tails = index.tails
        firsts = (np.cumsum(tails.pairs) - tails.pairs.ravel()).reshape(tails.pairs.shape)
        for counts in np.ndindex(tails.pairs.shape):
            columns, rows = index.heads[(own_off, other_off), counts]
            if rows and columns and tails.pairs[counts]:
                codes = tails.ordered[firsts[counts] :][: tails.pairs[counts], None, None]
                own = (tails.own[codes].astype(np.int64) << HEAD) | np.array(HEADS[:columns])
                other = (tails.other[codes].astype(np.int64) << HEAD) | np.array(HEADS[:rows])[
                    :, None
                ]
                own_waiting = pieces - own_off - np.bitwise_count(own).astype(np.int64)
                other_waiting = pieces - other_off - np.bitwise_count(other).astype(np.int64)
                start = index.starts.item(own_off, other_off, *counts)
                yield start, self._keys(own, other, own_waiting, other_waiting).ravel()
