"""Liar's dice. States and moves are whole numbers, so `matrixgames.compiled` takes the class."""

from collections import Counter
from itertools import product
from typing import NamedTuple

from matrixgames import extensive

ROLL, LIAR = -1, 0


class Table(NamedTuple):
    first: int
    """The first player's dice as digits, such as 25. It is 0 before they are rolled."""
    second: int
    bids: int
    """One bit for each bid that has been made."""
    last_bid: int
    player: int
    called: int


class View(NamedTuple):
    dice: int
    bids: int


class LiarsDice:
    """Both players roll in secret, and then bid in turn on all the dice together.

    The bid 23 claims at least two threes, and the highest face counts as any. Each bid must be
    higher than the last. The move 0 calls the last bidder a liar, and whoever is right wins 1.
    """

    def __init__(self, first_dice=1, second_dice=1, sides=6):
        self.sides = sides
        self.dice = first_dice + second_dice
        self.first_rolls = self.rolls(first_dice)
        self.second_rolls = self.rolls(second_dice)

    def rolls(self, dice):
        """Each roll, lowest die first, and the number of ways to throw it."""
        throws = product("123456789"[: self.sides], repeat=dice)
        return tuple(Counter(int("".join(sorted(throw))) for throw in throws).items())

    def initial_state(self):
        return Table(0, 0, 0, 0, 0, 0)

    def player(self, table):
        return table.player

    def moves(self, table):
        if table.called:
            return []
        if not table.first:
            return [ROLL]
        moves = [LIAR] if table.bids else []
        for count in range(max(1, table.last_bid // 10), self.dice + 1):
            for face in range(1, self.sides + 1):
                if 10 * count + face > table.last_bid:
                    moves.append(10 * count + face)
        return moves

    def outcomes(self, table, move):
        first, second, bids, last_bid, player, _ = table
        if move == ROLL:
            return [
                (Table(mine, yours, 0, 0, 0, 0), my_ways * your_ways / self.sides**self.dice)
                for mine, my_ways in self.first_rolls
                for yours, your_ways in self.second_rolls
            ]
        if move == LIAR:
            return [(Table(first, second, bids, last_bid, player, 1), 1)]
        bit = (move // 10 - 1) * self.sides + move % 10 - 1
        return [(Table(first, second, bids | 1 << bit, move, 1 - player, 0), 1)]

    def payoffs(self, table):
        count, face = table.last_bid // 10, table.last_bid % 10
        is_lie = self.matches(table.first, face) + self.matches(table.second, face) < count
        return (1, -1) if is_lie == (table.player == 0) else (-1, 1)

    def matches(self, dice, face):
        found = 0
        while dice:
            found += dice % 10 == face or dice % 10 == self.sides
            dice //= 10
        return found

    def information_set(self, table, player):
        return View(table.second if player else table.first, table.bids)


if __name__ == "__main__":
    solution = extensive.solve(LiarsDice(sides=4), exact=True)
    print("With one four-sided die each, the first player gains", solution.value)
    for die in range(1, 5):
        bids = solution.strategies[0][View(die, 0)]
        print(f"holding a {die}, open with", *(f"{bid} ({p})" for bid, p in bids.items()))
