from fractions import Fraction as F
from functools import cache

import pytest

from matrixgames import InputError, TooLargeError, markov, stochastic
from matrixgames._boards.home_row import arrangements, is_full, options
from matrixgames.games import HomeRowLudo
from tests.conformance import check_conformance

FOUR_COLOURS = (0.262988443193537, 0.254071420486335, 0.245546481250679, 0.237393655069448)


class Plain(HomeRowLudo):
    """A subclass is enumerated through its methods."""


def test_the_ten_state_game():
    game = HomeRowLudo(2, 1)
    chain = markov.Chain.from_game(game)
    red = chain.values(exact=True)
    assert len(red) == 10 and red[chain.start] == F(696, 1331)
    assert red[game.position("A", "A")] == F(6, 11)
    assert red[game.position(["A"], [])] == F(91, 121)
    assert red[game.position("1", "")] == 1


def test_the_1800_state_game():
    solution = stochastic.solve(HomeRowLudo(), exact=True)
    assert solution.state_count == 1800 + 2
    assert solution.value() == F(5786167424817147835189, 11300621995379112684288)


def test_four_colours():
    check_conformance(HomeRowLudo(4, 4), players=4)
    assert markov.home_row_odds(HomeRowLudo(4, 4)).payoffs == pytest.approx(FOUR_COLOURS, abs=1e-15)


@pytest.mark.slow
def test_four_colours_by_the_explicit_chain_and_exactly():
    game = HomeRowLudo(4, 4)
    chain = markov.Chain.from_game(game)
    explicit, exact = chain.absorption(), markov.home_row_odds(game, exact=True)
    assert len(chain.states) == 3_240_000 + 4 and sum(exact.payoffs) == 1
    assert explicit.payoffs == pytest.approx(exact.payoffs, abs=1e-14, rel=0)
    assert explicit.variance == pytest.approx(exact.variance, rel=1e-12)


@pytest.mark.parametrize(("players", "pegs"), [(2, 1), (2, 4), (3, 2), (4, 1), (4, 2)])
def test_three_ways_agree_exactly(players, pegs):
    game = HomeRowLudo(players, pegs)
    plain, fast = markov.Chain.from_game(Plain(players, pegs)), markov.Chain.from_game(game)
    assert len(plain.states) == len(fast.states)
    for state in plain.states:
        assert plain.transitions(state, exact=True) == fast.transitions(state, exact=True)
    for start in (fast.start, fast.states[len(fast.states) * 2 // 3]):
        listed = fast.absorption(exact=True, start=start)
        odds, floats = (markov.home_row_odds(game, start, exact=exact) for exact in (True, False))
        assert odds == listed
        assert odds.length_distribution_by_ending(25) == listed.length_distribution_by_ending(25)
        assert floats.variance == pytest.approx(listed.variance, rel=1e-15)
        assert floats.length_distribution(25) == pytest.approx(listed.length_distribution(25))
    assert odds.expected_visits[start] == listed.expected_visits[start]


@pytest.mark.parametrize("pegs", [2, 3, 4])
def test_every_choice_is_an_exact_tie(pegs):
    """Whichever peg moves, the chance of finishing within t turns is the same.

    Each such chance obeys a recurrence of order 30 at most, so 61 turns settle it for all t.
    """

    @cache
    def within(row, turns):
        if is_full(row, pegs) or not turns:
            return F(is_full(row, pegs))
        total = 0
        for face in range(1, 7):
            rows = options(row, pegs, face) or [row]
            (chance,) = {within(after, turns - (len(after) == len(row))) for after in rows}
            total += chance / 6
        return total

    rows = arrangements(pegs)
    assert all(within(row, turns) <= 1 for turns in range(62) for row in rows)
    assert pegs < 4 or any(len(options(row, pegs, face)) > 1 for row in rows for face in (1, 2))


def test_bad_input():
    game = HomeRowLudo(2, 2)
    for rows in (["A"], ["AA", ""], ["3", ""], ["A12", ""], ["12", "12"], [1, 2]):
        with pytest.raises(InputError):
            game.position(*rows)
    for state in ("red wins", (((1, 2), ()), 0), 5):
        with pytest.raises(InputError):
            markov.home_row_odds(game, state)
    with pytest.raises(InputError):
        markov.home_row_odds(Plain())
    with pytest.raises(InputError, match="not a state"):
        markov.Chain.from_game(game).absorption(start=(((), (), ()), 0))
    with pytest.raises(TooLargeError, match="3,240,004"):
        markov.Chain.from_game(HomeRowLudo(4, 4), max_states=10**6)
