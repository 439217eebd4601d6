"""A small token game whose secret pick is a last, simultaneous move, against the token engine."""

from matrixgames import BOTH


class SecretPick:
    """Players take turns to put some of their tokens on an empty square; one who has none sits out.

    When the tokens or the squares run out, the first player picks a column and the second a row, at
    once. Whoever owns that square wins its tokens from the other.
    A state is (the grid row by row, the first's hand, the second's hand, the mover), or "paid".
    """

    def __init__(self, rows=2, columns=3, first=4, second=3):
        self.rows, self.columns, self.hands = rows, columns, (first, second)

    def initial_state(self):
        return (0,) * (self.rows * self.columns), *self.hands, 0

    def player(self, state):
        grid, first, second, mover = state
        return mover if (first or second) and 0 in grid else BOTH

    def moves(self, state):
        if state == "paid":
            return []
        if self.player(state) == BOTH:
            return [(column, row) for column in range(self.columns) for row in range(self.rows)]
        squares = [square for square, pile in enumerate(state[0]) if pile == 0]
        return [(square, n) for square in squares for n in range(1, state[1 + state[3]] + 1)]

    def outcomes(self, state, move):
        if self.player(state) == BOTH:
            return [("paid", 1)]
        (grid, first, second, mover), (square, amount) = state, move
        grid = (*grid[:square], -amount if mover else amount, *grid[square + 1 :])
        first, second = (first, second - amount) if mover else (first - amount, second)
        mover = 1 - mover if first and second else 0 if first else 1
        return [((grid, first, second, mover), 1)]

    def move_payoff(self, state, move):
        return state[0][move[1] * self.columns + move[0]] if self.player(state) == BOTH else 0

    def payoffs(self, state):
        return 0, 0


if __name__ == "__main__":
    from matrixgames import games, search, stochastic

    value = stochastic.solve(SecretPick(3, 2, 4, 2), exact=True).value()
    proven = search.best_move(games.TokenGame(3, 2, (4, 2))).value
    print(f"3×2, 4 tokens against 2: {value} by listing every state, {proven} by the token engine")
    assert value == proven
