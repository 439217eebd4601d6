"""A game of OpenSpiel's as a `Game`, whose states are their texts."""

from itertools import product

from matrixgames import BOTH


class OpenSpielGame:
    def __init__(self, game):
        self._start, self._states = game.new_initial_state(), {}

    def _spread(self, state, chance=1.0):
        """The states in which chance has had its say."""
        if state.is_chance_node():
            for action, p in state.chance_outcomes():
                yield from self._spread(state.child(action), chance * p)
        else:
            self._states.setdefault(str(state), state)
            yield str(state), chance

    def initial_state(self):
        return "start"

    def player(self, text):
        return 0 if text == "start" else BOTH

    def moves(self, text):
        if text == "start":
            return ["begin"]
        state = self._states[text]
        return [] if state.is_terminal() else list(product(*map(state.legal_actions, (0, 1))))

    def outcomes(self, text, move):
        if text == "start":
            return list(self._spread(self._start))
        state = self._states[text].clone()
        state.apply_actions(list(move))
        return list(self._spread(state))

    def payoffs(self, text):
        return self._states[text].returns()
