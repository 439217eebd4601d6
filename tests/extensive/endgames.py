"""A river bet, with the card in the open and hidden."""


class BasicEndgame:
    """The first player holds the winner one time in four, and may bet 2 on top of an ante of 1."""

    def initial_state(self):
        return ()

    def player(self, state):
        return len(state) - 1

    def moves(self, state):
        if not state:
            return ["deal"]
        return {(): ["bet", "check"], ("bet",): ["call", "fold"]}.get(state[1:], [])

    def outcomes(self, state, move):
        return [((1,), 0.25), ((-1,), 0.75)] if move == "deal" else [((*state, move), 1)]

    def payoffs(self, state):
        won = {"check": state[0], "call": 3 * state[0], "fold": 1}[state[-1]]
        return won, -won


class HiddenEndgame(BasicEndgame):
    def information_set(self, state, player):
        return state[player:]
