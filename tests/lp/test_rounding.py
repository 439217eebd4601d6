"""The true value lies within `gap` of `value`, whichever method found it."""

from fractions import Fraction

import numpy as np
import pytest
from scipy import sparse

from matrixgames import lp
from matrixgames.lp._floats.certificate import Candidate, centred, certify
from tests.lp.twins import SEVENTHS, bounds, fractions

K = 2**51
BLURRED = [[K - 1, -K], [-K - 1, K - 1]]


def awkward_games(seed, count, shape):
    """Small games beside huge stakes, offsets, penalties and units."""
    random = np.random.default_rng(seed)
    for index in range(count):
        small, signs = random.integers(-5, 6, shape), random.integers(-1, 2, shape)
        large = 2.0 ** random.integers(20, 52)
        yield [
            small + large * signs,
            small / 7 + large,
            np.where(random.random(shape) < 0.2, large * signs, small / 3),
            small * 10.0 ** random.integers(-12, 12, shape),
            small * 10.0 ** random.choice([-320, -300, 0, 300], shape),
            small / 3 * 10.0 ** random.integers(-322, 300),
        ][index % 6]


def assert_within_gap(game, value, x, y, gap):
    """The game's value is between what the two strategies guarantee."""
    lower, upper = bounds(game, x, y)
    assert max(upper, Fraction(value)) - min(lower, Fraction(value)) <= gap


def assert_solution_within_gap(game, found):
    assert_within_gap(game, found.value, found.row_strategy, found.column_strategy, found.gap)


@pytest.mark.parametrize("shape", [(1, 3), (2, 2), (3, 4), (6, 5)])
def test_small_games(shape):
    stack = np.array(list(awkward_games(0, 60, shape)))
    many = lp.solve_many(stack)
    answers = zip(many.values, many.row_strategies, many.column_strategies, many.gaps, strict=True)
    for game, answer in zip(stack, answers, strict=True):
        assert_within_gap(game, *answer)
        for found in lp.solve(game), lp.solve(fractions(game)), lp.max_entropy(game):
            assert_solution_within_gap(game, found)


def test_the_other_ways_to_a_solution():
    for game in awkward_games(1, 12, (3, 3)):
        assert_solution_within_gap(game, lp.solve(game, backend="scipy"))
        assert_solution_within_gap(game, lp.fewest_actions(game))
        assert_solution_within_gap(game, lp.solve_constrained(game))
    for game in awkward_games(2, 3, (22, 21)):
        assert_solution_within_gap(game, lp.solve(game, backend="scipy"))


def test_a_value_that_rounding_would_hide():
    exact = lp.solve(BLURRED, exact=True).value
    assert lp.solve(BLURRED).value == lp.solve_many([BLURRED]).values[0] == float(exact)
    assert exact == pytest.approx(-0.75)
    rough = certify(centred(lp.PayoffMatrix(BLURRED)), Candidate(np.ones(2), np.ones(2)))
    assert abs(rough.value - exact) <= rough.gap


def test_a_game_that_underflows_beside_its_penalties():
    game = np.hstack([np.array(SEVENTHS) * 1e-300, [[1e300]] * 2])
    assert lp.solve(game).value == pytest.approx(1e-300 / 7, rel=1e-12, abs=0)
    assert lp.max_entropy(game).row_strategy == pytest.approx([3 / 7, 4 / 7])
    assert lp.exploitability(game, [1, 0], [1, 0, 0]) == pytest.approx(4e-300, rel=1e-12, abs=0)
    assert lp.best_responses(game, row_strategy=[1, 0]).indices == (1,)


def test_a_saddle_point_has_a_gap_only_if_no_float_holds_it():
    assert lp.solve([[0.1]]).gap == lp.solve_many(np.array([[[0.1, 5]]])).gaps[0] == 0
    for payoff in Fraction(1, 3), 2**60 + 1:
        found = lp.solve([[payoff]])
        assert 0 < abs(Fraction(found.value) - payoff) <= found.gap < payoff * 1e-15


@pytest.mark.parametrize(
    ("size", "least", "most"),
    [(300, 1e-4, 1e4), (6000, 1, 1e8), pytest.param(6000, -1e-15, -1e15, marks=pytest.mark.slow)],
)
def test_sparse_hide_and_seek(size, least, most):
    prizes = np.geomspace(least, most, size)
    found = lp.solve(sparse.diags_array(prizes))
    assert found.value == pytest.approx(1 / (1 / prizes).sum(), rel=1e-9, abs=0)
    assert found.gap < 1e-9 * abs(found.value)


@pytest.mark.parametrize("large", [10**10, 2**52, 10**17, 10**30])
def test_best_responses_see_one_unit(large):
    for strategy in [1, 0], [np.pi / 4, 1 - np.pi / 4]:
        assert lp.best_responses(
            [[large, 0], [large - 1, 0]], column_strategy=strategy
        ).indices == (0,)
        assert lp.best_responses([[large, large - 1], [0, 0]], row_strategy=strategy).indices == (
            1,
        )


def test_best_responses_tie_only_through_noise():
    game = [[10**10, -(10**10)], [-(10**10), 10**10 - 1]]
    assert lp.best_responses(game, column_strategy=[0.5, 0.5]).indices == (0,)
    assert lp.best_responses([[0.1, 0.2], [0.3, 0]], column_strategy=[0.5, 0.5]).indices == (0, 1)
    for game in np.random.default_rng(3).normal(size=(30, 30)), sparse.eye_array(300) * 0.3:
        found = lp.solve(game)
        replies = lp.best_responses(game, column_strategy=found.column_strategy)
        assert replies.indices == tuple(np.flatnonzero(found.row_strategy))
