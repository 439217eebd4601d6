"""The token game as a user would search it today: OpenSpiel's alpha-beta, QuantEcon's leaves."""

import numpy as np
import pyspiel
from open_spiel.python.algorithms.minimax import alpha_beta_search
from quantecon.optimize import minmax

from matrixgames.games import TokenState

_TYPE = pyspiel.GameType(
    short_name="tokens",
    long_name="The token game",
    dynamics=pyspiel.GameType.Dynamics.SEQUENTIAL,
    chance_mode=pyspiel.GameType.ChanceMode.DETERMINISTIC,
    information=pyspiel.GameType.Information.PERFECT_INFORMATION,
    utility=pyspiel.GameType.Utility.ZERO_SUM,
    reward_model=pyspiel.GameType.RewardModel.TERMINAL,
    max_num_players=2,
    min_num_players=2,
    provides_information_state_string=False,
    provides_information_state_tensor=False,
    provides_observation_string=False,
    provides_observation_tensor=False,
)
_INFO = pyspiel.GameInfo(
    num_distinct_actions=16 * 17,
    max_chance_outcomes=0,
    num_players=2,
    min_utility=-16.0,
    max_utility=16.0,
    utility_sum=0.0,
    max_game_length=16,
)


class Game(pyspiel.Game):
    def __init__(self):
        super().__init__(_TYPE, _INFO, {})

    def new_initial_state(self):
        return State(self, [0] * 16, [16, 16], 0)


class State(pyspiel.State):
    """An action is `16 * amount + square`."""

    def __init__(self, game, cells, hands, turn):
        super().__init__(game)
        self.cells, self.hands, self.turn = cells, hands, turn

    def current_player(self):
        return pyspiel.PlayerId.TERMINAL if self.is_terminal() else self.turn

    def is_terminal(self):
        return not any(self.hands) or all(self.cells)

    def _legal_actions(self, player):
        empty = [square for square, cell in enumerate(self.cells) if not cell]
        return [16 * n + square for n in range(1, self.hands[player] + 1) for square in empty]

    def _apply_action(self, action):
        amount, square = divmod(action, 16)
        self.cells[square] = -amount if self.turn else amount
        self.hands[self.turn] -= amount
        if self.hands[1 - self.turn]:
            self.turn = 1 - self.turn

    def returns(self):
        value, _, _ = minmax(np.array(self.cells, float).reshape(4, 4).T.copy())
        return [value, -value]


def value(state: TokenState) -> float:
    game = Game()
    start = State(game, [cell for line in state.grid for cell in line], [*state.hands], state.turn)
    return alpha_beta_search(game, start, maximizing_player_id=0)[0]
