"""Connect Four on any board, solved as machine code: `python examples/connect_four.py 6 4`.

To play it: `matrixgames play examples/connect_four.py`.
"""

import sys

import matrixgames
from matrixgames import search


class ConnectFour:
    """Drop a disc in a column. Four in a line win.

    A state is (the mover's discs, the other's discs), each a bit mask. A column takes
    `height + 1` bits, so that no line runs on into the next.
    """

    def __init__(self, width=5, height=4):
        self.width, self.height = width, height
        self.steps = (1, height, height + 1, height + 2)

    def initial_state(self):
        return 0, 0

    def player(self, state):
        return (state[0] | state[1]).bit_count() % 2

    def has_four(self, discs):
        for step in self.steps:
            pairs = discs & (discs >> step)
            if pairs & (pairs >> (2 * step)):
                return True
        return False

    def moves(self, state):
        if self.has_four(state[1]):
            return []
        top_row = (state[0] | state[1]) >> (self.height - 1)
        return [c for c in range(self.width) if not (top_row >> (c * (self.height + 1))) & 1]

    def outcomes(self, state, column):
        own, other = state
        taken = own | other
        disc = (taken + (1 << (column * (self.height + 1)))) & ~taken
        return [((other, own | disc), 1)]

    def payoffs(self, state):
        if not self.has_four(state[1]):
            return 0, 0
        return (1, -1) if self.player(state) else (-1, 1)

    def render(self, state):
        first, second = state[::-1] if self.player(state) else state
        marks = {
            (row, column): "X" if first >> bit & 1 else "O" if second >> bit & 1 else "."
            for column in range(self.width)
            for row, bit in enumerate(range(column * (self.height + 1), 64))
        }
        rows = [[marks[row, c] for c in range(self.width)] for row in range(self.height)]
        return "\n".join(" ".join(map(str, row)) for row in [*rows[::-1], range(self.width)])

    def __str__(self):
        return f"Connect Four {self.width}x{self.height}"


class OrderedConnectFour(ConnectFour):
    """The same game with only the moves worth trying, the likeliest first.

    A win is taken and a threat is blocked. Of the rest, those that make the most threats come
    first, and then the central ones.
    """

    def __init__(self, width=5, height=4):
        super().__init__(width, height)
        self.columns = sorted(range(width), key=lambda c: abs(2 * c - width + 1))
        self.bottom = sum(1 << (c * (height + 1)) for c in range(width))
        self.board = self.bottom * (2**height - 1)
        self.masks = [(2**height - 1) << (c * (height + 1)) for c in range(width)]

    def threats(self, discs):
        """The squares that would complete a line."""
        squares = 0
        for step in self.steps:
            below = (discs & (self.board >> step)) << step
            two_below = below & ((below & (self.board >> step)) << step)
            above = discs >> step
            two_above = above & (above >> step)
            squares |= two_below & (above | (two_below & (self.board >> step)) << step)
            squares |= two_above & (below | two_above >> step)
        return squares & self.board

    def moves(self, state):
        own, other = state
        if self.has_four(other):
            return []
        free = self.board & ~(own | other)
        playable, danger = ((own | other) + self.bottom) & self.board, self.threats(other) & free
        forced = playable & self.threats(own) or playable & danger
        wanted = forced & -forced or playable & ~(danger >> 1) or playable & -playable
        columns = [c for c in self.columns if wanted & self.masks[c]]
        if len(columns) > 1:
            columns.sort(
                key=lambda c: -(self.threats(own | wanted & self.masks[c]) & free).bit_count()
            )
        return columns


if __name__ == "__main__":
    game = OrderedConnectFour(*map(int, sys.argv[1:]))
    print(game, search.best_move(matrixgames.compiled(game)), sep="\n")
