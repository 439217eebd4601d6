"""A check that one player of the token game, the *prover*, can secure a target.

It stands alone: it uses whole numbers only, and nothing of the engine. It asks an adviser for
hints, a mix and a move, and checks each. A bad hint can make it say no, but never yes.

The grid is turned so that the prover's piles are positive and the prover mixes over the columns.
The prover *secures* the target if they can make placing end with a grid on which some mix of
columns earns at least the target against every row.
"""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from matrixgames._runtime.jit import kernel

PROVER, OPPONENT = 0, 1
SIDE = 6
EMPTY = 127  # in `cells`; a closed square is 0
PASS = -1  # in place of a square
LARGEST = 1 << 28  # for a weight and the target's terms, so that nothing below can overflow
IMPOSSIBLE = 1000  # more tokens than any hand has
REMEMBERED_FROM = 5  # empty squares

# The adviser sees only the *letter*: a copy of the position, and room for the hints.
CELLS, HANDS, MOVER, PASSES, MIX, SQUARE, PILE, LETTER = 0, 36, 38, 39, 40, 46, 47, 48

_NUMBERS = "rows columns min_pile max_pile passing numerator denominator empties positions"
POSITION = np.dtype(
    [(name, "i8") for name in _NUMBERS.split()]
    + [("cells", "i8", (SIDE, SIDE)), ("hands", "i8", (2,)), ("mix", "i8", (SIDE,))]
    + [("marks", "i8", (2, SIDE)), ("ranks", "i8", (2, SIDE)), ("key", "i1", (3 + SIDE * SIDE,))],
    align=True,
)

int64: Any = np.int64  # a bare 0 as an argument would compile a second copy of the callee
compiled = kernel(_nrt=False, no_cfunc_wrapper=True)


@compiled
def usable(p: Any, player: int) -> int:
    """The player's tokens. One who has none, or too few for a move, is out."""
    return int(p.hands[player] if p.hands[player] >= p.min_pile else 0)


@compiled
def secures(p: Any, mover: int, passes: int, proven: Any, advise: Any, letter: Any) -> bool:
    """True only if the prover secures the target. `passes` in a row have just been made."""
    p.positions += 1
    if not usable(p, mover):
        mover = 1 - mover
    is_over = p.empties == 0 or passes == 2 or not usable(p, mover)
    if plan_works(p, mover, passes, is_over):  # with the mix of the last hint
        return True
    if p.empties >= REMEMBERED_FROM and recall(p, mover, passes, proven, False):
        return True
    square, pile = ask(p, mover, passes, advise, letter)
    if plan_works(p, mover, passes, is_over):
        return True
    if is_over:
        return False

    # The moves that must all succeed: these piles on these squares, and perhaps a pass.
    squares = range(SIDE * SIDE)
    most = min(p.hands[mover], p.max_pile)
    piles = range(most, p.min_pile - 1, -1)
    passing = p.passing != 0
    if mover == PROVER and square == PASS:  # one good move is enough, if it is legal
        if not passing or not usable(p, OPPONENT):
            return False
        squares = range(0)
    elif mover == PROVER:
        if not is_empty(p, square) or not p.min_pile <= pile <= most:
            return False
        squares, piles, passing = range(square, square + 1), range(pile, pile + 1), False
    elif not usable(p, PROVER):
        # Only the opponent still moves, so the order of their moves cannot matter. Take any one
        # empty square, and try all that it may hold in the end: a legal pile, or nothing. They may
        # thus leave every square empty, which covers a pass.
        if not is_empty(p, square):
            return False
        squares, piles, passing = range(square, square + 1), range(most, -1, -1), False

    for square in squares:
        if not is_empty(p, square):
            continue
        row, column = square // SIDE, square % SIDE
        for pile in piles:
            if 0 < pile < p.min_pile:
                continue
            p.cells[row, column] = pile if mover == PROVER else -pile
            p.hands[mover] -= pile
            p.empties -= 1
            succeeds = secures(p, 1 - mover, int64(0), proven, advise, letter)
            p.cells[row, column] = EMPTY
            p.hands[mover] += pile
            p.empties += 1
            if not succeeds:
                return False
    if passing and not secures(p, 1 - mover, passes + 1, proven, advise, letter):
        return False
    if p.empties >= REMEMBERED_FROM:
        recall(p, mover, passes, proven, True)
    return True


@compiled
def is_empty(p: Any, square: int) -> bool:
    row, column = square // SIDE, square % SIDE
    return bool(0 <= row < p.rows and column < p.columns and p.cells[row, column] == EMPTY)


@compiled
def plan_works(p: Any, mover: int, passes: int, is_over: bool) -> bool:
    """Can the prover settle on `p.mix` now, and keep every row up to the target with it?

    A row earns the sum of its piles, each times its column's weight. The opponent can lower that
    by no more than their whole hand on the row's heaviest empty square, nor by more than a largest
    pile on each. For each row that could so fall short, the prover sets aside a pile that makes up
    for it on the row's second heaviest empty square. They play it there or on the heaviest: at once
    when the opponent first plays in the row, and otherwise on any turn. So a row that still waits
    for its pile is untouched, or it is the prover's turn, and placing cannot end before all are
    played, unless the opponent can end it right now by a second pass. Later piles of the prover's
    only raise the sums.

    An opponent who is out takes no square, so the pile gets the heaviest. A prover who is to move
    can give one row its heaviest square first, which leaves the opponent the second heaviest.
    """
    hand, threat = (0, 0) if is_over else (usable(p, PROVER), usable(p, OPPONENT))
    mass = 0
    for column in range(p.columns):
        mass += p.mix[column]
    needed = -(-p.numerator * mass // p.denominator)  # rounded up
    cost = saving = 0
    for row in range(p.rows):
        lack, heaviest, second, all_empty = needed, 0, 0, 0
        for column in range(p.columns):
            weight = p.mix[column]
            if p.cells[row, column] == EMPTY:
                heaviest, second = max(heaviest, weight), max(second, min(heaviest, weight))
                all_empty += weight
            else:
                lack -= weight * p.cells[row, column]
        if lack > 0 and passes and mover == OPPONENT:
            return False
        loss = min(threat * heaviest, p.max_pile * all_empty)
        if lack + loss > 0:
            answer = least_pile(p, lack + loss, second if threat else heaviest)
            cost += answer
            if mover == PROVER:
                loss = min(threat * second, p.max_pile * (all_empty - heaviest))
                saving = max(saving, answer - least_pile(p, lack + loss, heaviest))
    return bool(cost - saving <= hand)


@compiled
def least_pile(p: Any, lack: int, weight: int) -> int:
    """The least legal pile, of one token or more, that earns `lack` on a square of this weight."""
    if weight == 0 or lack > p.max_pile * weight:
        return IMPOSSIBLE
    return int(max(1, p.min_pile, -(-lack // weight)))


@compiled
def ask(p: Any, mover: int, passes: int, advise: Any, letter: Any) -> tuple[int, int]:
    """Take the adviser's mix, if it is one, and return their square and pile, unchecked."""
    for square in range(SIDE * SIDE):
        letter[CELLS + square] = p.cells[square // SIDE, square % SIDE]
    letter[HANDS + PROVER], letter[HANDS + OPPONENT] = p.hands[PROVER], p.hands[OPPONENT]
    letter[MOVER], letter[PASSES] = mover, passes
    advise(letter.ctypes.data)
    mass = 0
    for column in range(p.columns):
        p.mix[column] = min(max(letter[MIX + column], 0), LARGEST)
        mass += p.mix[column]
    if mass == 0:
        p.mix[0] = 1
    return letter[SQUARE], letter[PILE]


@compiled
def recall(p: Any, mover: int, passes: int, proven: Any, add: bool) -> bool:
    """Is the position among those already proven? With `add`, it is from now on.

    Permuting rows, or columns, changes nothing in the game. They are sorted by marks that tend to
    agree for permuted grids; whatever the marks are, the result is a permutation. The whole
    position is then compared, so the hash only decides where it is kept.
    """
    marks, ranks, key = p.marks, p.ranks, p.key
    for line in range(SIDE):
        marks[0, line] = marks[1, line] = 0
    for axis in (0, 1, 0):
        for row in range(p.rows):
            for column in range(p.columns):
                line, crossing = (column, row) if axis else (row, column)
                marks[axis, line] += stir(p.cells[row, column] + marks[1 - axis, crossing])
    for axis, lines in ((0, p.rows), (1, p.columns)):
        for line in range(lines):
            ranks[axis, line] = 0
            for other in range(lines):
                ranks[axis, line] += (marks[axis, other], other) < (marks[axis, line], line)
    key[0], key[1], key[2] = 1 + mover + 2 * passes, p.hands[PROVER], p.hands[OPPONENT]
    for row in range(p.rows):
        for column in range(p.columns):
            key[3 + ranks[0, row] * p.columns + ranks[1, column]] = p.cells[row, column]

    hashed, is_known = 0, True
    for index in range(proven.shape[1]):
        hashed = 257 * hashed + key[index]
    slot = stir(hashed) % len(proven)
    for index in range(proven.shape[1]):
        is_known &= proven[slot, index] == key[index]
        if add:
            proven[slot, index] = key[index]
    return is_known


@compiled
def stir(number: int) -> int:
    """A hash. It overflows on purpose, and no proof depends on what it gives."""
    number *= 0x2545F4914F6CDD1D
    return (number ^ (number >> 32)) * 0x2545F4914F6CDD1D


@compiled
def _start(positions: Any, mover: int, proven: Any, advise: Any, letter: Any) -> bool:
    return secures(positions[0], mover, int64(0), proven, advise, letter)


class Check:
    """Does `player` (0 or 1) hold player one's value to `bound`, from the start of a game?

    `grid` has player one's piles positive, 0 on a closed square and None on an empty one.
    """

    def __init__(
        self,
        grid: Sequence[Sequence[int | None]],
        hands: tuple[int, int],
        first: int,
        player: int,
        bound: Fraction,
        *,
        min_pile: int,
        max_pile: int | None,
        passing: bool,
    ) -> None:
        sign = -1 if player else 1
        cells = np.array([[EMPTY if c is None else sign * c for c in line] for line in grid])
        cells = cells.T if player else cells
        if max(abs(bound.numerator), bound.denominator) > LARGEST:
            raise OverflowError(f"the terms of {bound} are too large")
        self._mover = PROVER if first == player else OPPONENT
        self._position = p = np.zeros(1, POSITION)
        p["rows"], p["columns"] = rows, columns = cells.shape
        p["cells"][0, :rows, :columns], p["empties"] = cells, np.sum(cells == EMPTY)
        p["hands"], p["mix"] = hands[::sign], 1
        p["min_pile"], p["max_pile"] = min_pile, min(max_pile or max(hands), max(hands))
        p["passing"] = passing
        p["numerator"], p["denominator"] = sign * bound.numerator, bound.denominator
        self._key_size = 3 + cells.size

    @property
    def positions(self) -> int:
        """The number visited so far."""
        return int(self._position["positions"][0])

    def run(self, advise: Any, letter: Any, slots: int) -> bool:
        """`advise` is a C function that is given the letter's address."""
        proven = np.zeros((slots, self._key_size), np.int8)
        return _start(self._position, self._mover, proven, advise, letter)
