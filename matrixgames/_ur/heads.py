"""Tables of what a roll does to a head (see `_boards/ur_index.py`), for every set of rules.

Heads go by rank here. A player has the first few, by the pieces that they have to spare, and a move
within the head leads to a higher one. A *throw* is a roll with a head: (roll - 1) * WIDTH + head.
"""

from itertools import product

import numpy as np
from numpy.typing import NDArray

from matrixgames._boards.ur_index import HEAD_COUNTS, HEAD_RANKS, HEADS
from matrixgames._boards.ur_rule_sets import HEAD

ROLLS = 4
WIDTH = 1 << HEAD
CHOICES = 2  # the most moves within the head that a throw has
# A link is the head that such a move reaches, plus AGAIN if it ends on the head's rosette.
AGAIN, NO_LINK = WIDTH, 2 * WIDTH
# The other moves come in kinds: along the tail, by roll; then into it, by the step that they reach.
KINDS = 2 * ROLLS


def _tables() -> tuple[NDArray[np.int64], ...]:
    links = np.full((WIDTH + 1, WIDTH, ROLLS, CHOICES), NO_LINK)
    unlinked = np.zeros(WIDTH + 1, np.uint64)
    served = np.zeros((WIDTH + 1, KINDS), np.uint64)
    after = np.zeros((KINDS, ROLLS * WIDTH), np.int64)
    for heads, roll in product(HEAD_COUNTS, range(1, ROLLS + 1)):
        for head in range(heads):
            throw, steps = (roll - 1) * WIDTH + head, (HEADS[head] << 1) | 1  # step 0 is waiting
            within, kinds = [], {roll - 1: head}
            for source, target in enumerate(range(roll, roll + HEAD + 1)):
                if (steps >> source) & 1 and not (steps >> target) & 1:
                    reached = HEAD_RANKS[((steps ^ (1 << source) | 1 << target) >> 1) % WIDTH]
                    if target > HEAD:
                        kinds[ROLLS + target - HEAD - 1] = reached
                    elif reached < heads:  # else no piece was waiting
                        within.append(reached + AGAIN * (target == HEAD))
            links[heads, head, roll - 1, : len(within)] = within
            unlinked[heads] |= (not within) << throw
            for kind, reached in kinds.items():
                served[heads, kind] |= 1 << throw
                after[kind, throw] = reached
    return links, unlinked.view(np.int64), served.view(np.int64), after


# LINKS, by number of heads, head, roll - 1 and choice: the moves within the head.
# UNLINKED, by number of heads: a bit for each throw that has no such move.
# SERVED, by number of heads and kind: a bit for each throw that can make a move of that kind.
# AFTER, by kind and throw: the head that such a move leaves.
LINKS, UNLINKED, SERVED, AFTER = _tables()
