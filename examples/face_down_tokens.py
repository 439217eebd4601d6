"""What is it worth to hide the size of one's piles in a small token game?"""

from itertools import product

from matrixgames import BOTH, extensive


class FaceDownTokens:
    """In turn, the players put piles of their tokens on the empty squares of a grid.

    A player who has none left is passed over. Then the first picks a column and the second a row,
    both in secret, and the owner of the pile on that square wins its size from the other.
    The piles of the players in `hiding` lie face down: the other sees only where they are.
    """

    def __init__(self, rows=2, columns=2, tokens=(3, 3), hiding=(0, 1)):
        self.rows, self.columns = "ABCD"[:rows], "1234"[:columns]
        self.tokens, self.hiding = tokens, hiding

    def initial_state(self):
        """The piles so far, each as (owner, square, size), and at last the square picked."""
        return (), None

    def left(self, piles, player):
        return self.tokens[player] - sum(size for owner, _, size in piles if owner == player)

    def empty_squares(self, piles):
        taken = [square for _, square, _ in piles]
        return [r + c for r, c in product(self.rows, self.columns) if r + c not in taken]

    def player(self, state):
        piles, _ = state
        turn = 1 - piles[-1][0] if piles else 0
        able = [player for player in (turn, 1 - turn) if self.left(piles, player)]
        return able[0] if able and self.empty_squares(piles) else BOTH

    def moves(self, state):
        piles, picked = state
        if picked:
            return []
        if (player := self.player(state)) == BOTH:
            return list(product(self.columns, self.rows))
        sizes = range(1, self.left(piles, player) + 1)
        return [f"{square}:{size}" for square in self.empty_squares(piles) for size in sizes]

    def outcomes(self, state, move):
        piles, _ = state
        if (player := self.player(state)) == BOTH:
            column, row = move
            return [((piles, row + column), 1)]
        square, size = move.split(":")
        return [(((*piles, (player, square, int(size))), None), 1)]

    def payoffs(self, state):
        piles, picked = state
        won = sum(-size if owner else size for owner, square, size in piles if square == picked)
        return won, -won

    def information_set(self, state, player):
        return (
            ", ".join(
                f"my {square}:{size}"
                if owner == player
                else f"their {square}:{'?' if owner in self.hiding else size}"
                for owner, square, size in state[0]
            )
            or "empty grid"
        )


if __name__ == "__main__":
    for name, hiding in ("nobody", ()), ("the first", (0,)), ("the second", (1,)), ("both", (0, 1)):
        value = extensive.solve(FaceDownTokens(hiding=hiding), exact=True).value
        print(f"With the piles of {name} face down, the first player gains {value}")
