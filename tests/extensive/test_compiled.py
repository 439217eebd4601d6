import pickle
from fractions import Fraction

import pytest

import matrixgames
from examples.liars_dice import LiarsDice
from matrixgames import BOTH, InputError, TooLargeError, extensive
from tests.extensive.twins import choices, states


class Stages:
    """A draw, a turn each, a forced move and a joint one. `fault` breaks a rule in one place."""

    def __init__(self, fault=0, scale=1):
        self.fault, self.scale = fault, scale

    def initial_state(self):
        return 0, 0, 0, 0, 0

    def player(self, state):
        return (0, 0, 1, -1 if state[1] else 0, BOTH, 0)[state[0]]

    def moves(self, state):
        stage, card, first, second, _ = state
        if (self.fault, stage, card) in ((7, 2, 0), (8, 2, 2)):
            return [1]
        if (self.fault, stage, card, second) == (9, 4, 1, 1):
            return [(0, 0), (1, 0)]
        if stage == 4:
            return [(a, b) for b in range(1 + second) for a in range(1 + first % 2)]
        if stage == 2 and card == 2:
            return [[1, 0], [1, 2], [1, 1], [0, 1, 2]][self.fault if self.fault < 4 else 0]
        return [[9], [0, 1, 2], [0, 1], [9], [], []][stage]

    def outcomes(self, state, move):
        stage, card, first, second, luck = state
        if stage == 0:
            return [((1, 0, 0, 0, 0), 0.5), ((1, 1, 0, 0, 0), 1 / 6), ((1, 2, 0, 0, 0), 1 / 3)]
        if stage == 1:
            return [((2, card, move, 0, 0), 1)]
        if stage == 2:
            return [((3, card, first, move, luck), Fraction(1 + luck, 3)) for luck in range(2)]
        if stage == 3:
            return [((3 if self.fault == 4 else 4, card, first, second, luck), 1)]
        return [((5, card, first, second, luck + 2 * move[0] + 5 * move[1]), 1)]

    def move_payoff(self, state, move):
        return self.scale * (sum(state) % 3 + (move if 0 < state[0] < 3 else 0)) / 4

    def payoffs(self, state):
        _, card, first, second, luck = state
        won = self.scale * ((card + 1) * (first + 2) * (second + 3) * (luck + 1) % 7 - 3)
        return won, (2 if self.fault == 5 and card == 2 else 1) - won

    def information_set(self, state, player):
        stage, card, first, second, _ = state
        forgets = self.fault == 6 and stage == 4
        return stage, 0 if player or forgets else card, first, second


def test_the_same_answer_in_the_users_own_terms():
    game = Stages()
    exact, fast = extensive.solve(game, exact=True), extensive.solve(matrixgames.compiled(game))
    assert fast.lower <= exact.value <= fast.upper and fast.gap < 1e-12
    assert [set(own) for own in fast.strategies] == [set(own) for own in exact.strategies]
    assert extensive.exploitability(game, fast) < 1e-12
    for state in filter(game.moves, states(game)):
        for player in 0, 1:
            if len(own := choices(game, state, player)) > 1:
                assert set(fast.move_values(state, player)) == set(own)
    with pytest.raises(InputError, match="no play of the game"):
        fast.strategy((1, 7, 0, 0, 0), 0)


def test_a_solution_can_be_copied():
    solution = extensive.solve(matrixgames.compiled(Stages()))
    assert pickle.loads(pickle.dumps(solution)).strategies == solution.strategies


def test_max_states():
    with pytest.raises(TooLargeError, match="more than 50 nodes"):
        extensive.solve(matrixgames.compiled(Stages()), max_states=50)


def test_fractions_take_over():
    game = Stages(scale=10**12)
    fast = extensive.solve(matrixgames.compiled(game))
    assert fast.value == float(extensive.solve(game, exact=True).value)


@pytest.mark.parametrize("fault", range(1, 10))
def test_faults_are_worded_as_without_compiling(fault):
    with pytest.raises(InputError) as plain:
        extensive.solve(Stages(fault))
    with pytest.raises(InputError) as fast:
        extensive.solve(matrixgames.compiled(Stages(fault)))
    shared = 90 if fault == 5 else None  # it may meet another ending first
    assert str(fast.value)[:shared] == str(plain.value)[:shared]


@pytest.mark.slow
def test_liars_dice():
    game = matrixgames.compiled(LiarsDice(sides=4))
    solution = extensive.solve(game, tolerance=1e-4)
    assert solution.lower <= 1 / 16 <= solution.upper and solution.gap <= 1e-4
    assert "View(dice=1, bids=0)" in str(solution)


def test_a_line_of_play_that_fills_the_workspace(monkeypatch):
    class Raises(Stages):
        def initial_state(self):
            return 0

        def player(self, state):
            return 0

        def moves(self, state):
            return [0, 1]

        def outcomes(self, state, move):
            return [(state + 1, 1)]

        def move_payoff(self, state, move):
            return 0

        def payoffs(self, state):
            return 0, 0

        def information_set(self, state, player):
            return state

    monkeypatch.setattr("matrixgames._trees.compiled_listing._WORKSPACE_BYTES", 2**18)
    with pytest.raises(TooLargeError, match="more than compiled rules have room for"):
        extensive.solve(matrixgames.compiled(Raises()))
