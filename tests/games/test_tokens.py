from fractions import Fraction
from xml.etree import ElementTree

import pytest

from matrixgames import IllegalMoveError, InputError, MalformedMoveError, TooLargeError, search
from matrixgames.games import TokenGame, TokenMove
from tests.conformance import check_conformance


@pytest.mark.parametrize("game", [TokenGame(), TokenGame(2, 5, (9, 2)), TokenGame(1, 1, (0, 3))])
def test_conformance(game):
    check_conformance(game)


@pytest.mark.parametrize(
    "text", ["B-III:4", "b3:4", "b-3:4", "bIII:4", " B – iii : 4 ", "b3 4", "B3=4", "Ｂ３：４"]
)
def test_spellings_of_a_move(text):
    game = TokenGame()
    assert game.play(game.initial_state(), text) == game.position([TokenMove(1, 2, 4)])
    assert str(TokenMove(1, 2, 4)) == "B-III:4"


@pytest.mark.parametrize("text", ["b3:4, a1:2", "\ufeffB-III : 4;\r\nA-I:2\n", "b3:4\ta1:2"])
def test_spellings_of_a_record(text):
    assert TokenGame().position(text) == TokenGame().position("B-III:4 A-I:2")


@pytest.mark.parametrize(
    ("moves", "error", "reason"),
    [
        ("a1:1 a1:2", IllegalMoveError, "move 2: square A-I is taken"),
        ("a1:17", IllegalMoveError, "too many tokens: player one has 16"),
        ("a5:1", IllegalMoveError, "no such column: V"),
        ("e1:1", IllegalMoveError, "no such row: E"),
        ("a1:0", IllegalMoveError, "at least one token"),
        ("a1:16 a2:16 a3:1", IllegalMoveError, "placing is over"),
        ("a0:1", MalformedMoveError, "no such column"),
        ("a1", MalformedMoveError, "is not a move"),
    ],
)
def test_a_bad_move_says_why(moves, error, reason):
    with pytest.raises(error, match=reason):
        TokenGame().position(moves)


def test_a_player_without_tokens_is_passed_over():
    game = TokenGame(2, 2, 3)
    assert [game.player(game.position(m)) for m in ("a1:3", "a1:3 a2:1", "a1:1 a2:3 b1:1")] == [
        1,
        1,
        0,
    ]


def test_player_one_picks_the_column():
    game = TokenGame(1, 2, (3, 2))
    assert game.payoffs(game.position("a1:3 a2:2")) == (3, -3)
    game = TokenGame(2, 2, 3)
    solution = game.equilibrium(game.position("a1:1 a2:1 b2:2 b1:2"))
    assert (solution.value, solution.row_strategy) == (0, (Fraction(2, 3), Fraction(1, 3)))


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        ((7, 4), TooLargeError),
        ((4, 4, 10**9), TooLargeError),
        ((0, 4), InputError),
        ((4, 4, 2.5), InputError),
        ((4, 4, (1, 2, 3)), InputError),
    ],
)
def test_limits(arguments, error):
    with pytest.raises(error):
        TokenGame(*arguments)


@pytest.mark.parametrize(
    "state", [TokenGame(3, 3).initial_state(), TokenGame(tokens=9).position("a1:1"), "a1:1"]
)
def test_another_games_state_is_refused(state):
    with pytest.raises(InputError, match="state"):
        search.best_move(TokenGame(), state)


def test_a_state_draws_itself():
    drawing = ElementTree.fromstring(TokenGame().position("b3:4 a1:2")._repr_svg_())
    assert {"+4", "-2", "III"} <= {element.text for element in drawing.iter()}


class Capped(TokenGame):
    def __init__(self, cap):
        super().__init__(1, 2, 3)
        self.cap = cap

    def moves(self, state):
        return [move for move in super().moves(state) if move.amount <= self.cap]


def test_variants_that_differ_in_a_rule_are_different_games():
    found = search.sweep(map(Capped, (1, 2, 3, 3)))
    assert [each.value for each in found.evaluations.values()] == [1, 2, 3]
    assert found.evaluations[Capped(2)].value == 2
    assert "Capped(cap=2) 1x2, 3 a side" in str(found)


def test_a_variant_refuses_what_its_rules_forbid():
    with pytest.raises(IllegalMoveError, match="move 1: the rules of Capped do not allow A-I:3"):
        Capped(2).position("a1:3")
    with pytest.raises(IllegalMoveError, match="move 2: square A-I is taken"):
        search.review(Capped(2), "a1:1 a1:1")
    with pytest.raises(InputError, match="not a state"):
        search.best_move(Capped(2), "a1:1")


def test_a_variant_may_end_with_tokens_in_hand():
    class Blocked(TokenGame):
        def moves(self, state):
            return [move for move in super().moves(state) if move.column]

    assert search.best_move(Blocked(1, 2, 3)).value == 3
    with pytest.raises(InputError, match="not over"):
        Blocked(1, 2, 3).equilibrium(Blocked(1, 2, 3).initial_state())


def test_a_variant_may_add_a_move():
    class MayPass(TokenGame):
        def moves(self, state):
            moves = super().moves(state)
            return [*moves, "pass"] if moves and state == self.initial_state() else moves

        def outcomes(self, state, move):
            return (
                [(state._replace(turn=1), 1)] if move == "pass" else super().outcomes(state, move)
            )

    game = MayPass(1, 1, 2)
    assert game.position("pass a1:2").grid == ((-2,),)
    assert [step.loss for step in search.review(game, "pass a1:2").moves] == [4, 0]
