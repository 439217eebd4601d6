from fractions import Fraction as F
from functools import cache

import pytest

from matrixgames import InputError, markov, stochastic
from matrixgames.games import MooseHunt
from tests.conformance import check_conformance


def test_known_values():
    check_conformance(MooseHunt())
    result = markov.Chain.from_game(MooseHunt()).absorption(exact=True)
    assert result.payoffs == (F(3011, 7776), F(4765, 7776))
    assert result.expected_steps == F(6517, 2592)
    lengths = [0, F(1, 6), F(1, 3), F(37, 108), F(175, 1296), F(55, 2592), F(1, 864)]
    assert result.length_distribution() == lengths
    assert result.length_distribution(8) == [*lengths, 0, 0]
    assert stochastic.solve(MooseHunt(), exact=True).value() == F(3011, 7776)


def test_another_board_and_die_against_recursion():
    @cache
    def caught(hunter, moose):
        if hunter >= moose or moose >= 30:
            return F(hunter >= moose)
        return (
            2 * caught(hunter, moose + 1) + caught(hunter, moose + 3) + caught(hunter + 7, moose)
        ) / 4

    game = MooseHunt(spaces=30, hunter=2, moose=11, moose_faces=[0, 1, 1, 3], hunter_faces=[7])
    assert markov.Chain.from_game(game).absorption(exact=True).payoffs[0] == caught(2, 11)


@pytest.mark.parametrize(
    "options",
    [
        {"moose": 12},
        {"hunter": 7},
        {"spaces": 10**9},
        {"spaces": 12.5},
        {"moose_faces": [-1]},
        {"moose_faces": 4},
        {"moose_faces": range(10**12)},
        {"moose_faces": [], "hunter_faces": []},
    ],
)
def test_bad_parameters(options):
    with pytest.raises(InputError):
        MooseHunt(**options)
