import pytest

from matrixgames import InputError
from matrixgames.games import Ludo
from tests.conformance import check_conformance


def moves(*steps, roll, pegs=3):
    game = Ludo(pegs=pegs)
    return [str(move) for move in game.moves(game.position(*steps, roll=roll))]


def after(game, *steps, roll, turn=0):
    state = game.position(*steps, roll=roll, turn=turn)
    return game.outcomes(state, game.moves(state)[0])[0][0]


@pytest.mark.parametrize(("players", "pegs"), [(2, 1), (2, 4), (3, 2), (4, 4)])
def test_conformance(players, pegs):
    check_conformance(Ludo(players, pegs), players=players, playouts=2)


def test_entering_and_clearing_the_entry_come_first():
    assert moves([9], [], roll=6) == ["0-1"]
    assert moves([1, 9], [], roll=6) == ["1-7"]
    assert moves([1, 4], [], roll=3) == ["4-7"]
    assert moves([1, 9], [], roll=3, pegs=2) == ["1-4", "9-12"]
    assert moves([], [], roll=5) == ["pass"]


def test_home_needs_the_exact_roll_and_may_be_jumped():
    assert moves([40, 41], [], roll=3) == ["40-43", "41-44"]
    assert moves([40, 41], [], roll=5) == ["pass"]


def test_captures_go_by_the_seats():
    two, three = Ludo(2, 2), Ludo(3, 2)
    assert after(two, [], [21], roll=6) == two.position([1], [])
    assert after(two, [22], [5], roll=3) == two.position([25], [], turn=1)
    assert after(three, [25], [], [2], roll=3, turn=2) == three.position([], [], [5])
    assert after(two, [39], [21], roll=2) == two.position([41], [21], turn=1)


def test_an_unused_six_rolls_again():
    game = Ludo(pegs=1)
    assert after(game, [40], [], roll=6) == game.position([40], [])


def test_bad_input():
    with pytest.raises(InputError, match="same square"):
        Ludo().position([21], [1])
    with pytest.raises(InputError, match="players"):
        Ludo(players=5)
    with pytest.raises(InputError, match="start_on_track"):
        Ludo(start_on_track="no")
