"""Search a game of your own: take 1, 3 or 4 stones, and win by taking the last."""

from matrixgames import search


class Stones:
    """A state is the number of stones left and the player to move."""

    def initial_state(self):
        return 20, 0

    def player(self, state):
        return state[1]

    def moves(self, state):
        return [take for take in (1, 3, 4) if take <= state[0]]

    def outcomes(self, state, take):
        stones, player = state
        return [((stones - take, 1 - player), 1)]

    def payoffs(self, state):
        return (-1, 1) if state[1] == 0 else (1, -1)


print(search.best_move(Stones()), end="\n\n")
print(search.analyze(Stones()))
