"""A user's game, for the server to open."""


class Nim:
    """Take one or two. The last <b>match</b> wins."""

    def __init__(self, heap=9):
        self.heap = heap

    def initial_state(self):
        return self.heap, 0

    def player(self, state):
        return state[1]

    def moves(self, state):
        return [f"take {n}" for n in (1, 2) if n <= state[0]]

    def outcomes(self, state, move):
        return [((state[0] - int(move[-1]), 1 - state[1]), 1)]

    def payoffs(self, state):
        return (1, -1) if state[1] else (-1, 1)

    def _repr_html_(self, state):
        return f"<style>p {{ color: red }}</style><p>{'|' * state[0]}</p>"
