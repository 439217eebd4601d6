from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from matrixgames import lp
from matrixgames.lp import _entropy
from matrixgames.lp._exact import face
from tests.lp.twins import (
    HARD_GAMES,
    ROCK_PAPER_SCISSORS,
    assert_equilibrium,
    blotto,
    fractions,
    games,
    optimal_vertices,
)


@given(games(most=4))
def test_the_optimal_set_matches_trying_every_basis(game):
    found = lp.optimal_strategies(game, exact=True)
    for own, table in ((found.row, game), (found.column, -game.T)):
        vertices = optimal_vertices(table)[1]
        assert set(own.extreme_points) == vertices
        assert own.unique == (len(vertices) == 1)
        assert own.least == tuple(map(min, zip(*vertices, strict=True)))
        assert own.greatest == tuple(map(max, zip(*vertices, strict=True)))


def test_the_float_methods_for_large_sets_agree_with_the_exact_ones(monkeypatch):
    game = blotto(7, 5, 3)
    exact, spread = lp.optimal_strategies(game), lp.max_entropy(game)
    monkeypatch.setattr(face, "_LARGE_CELLS", 0)
    monkeypatch.setattr(_entropy, "_MOST_EXACT_CELLS", 10**6)
    rounded = lp.optimal_strategies(game)
    assert not rounded.unique and rounded.row.extreme_points is None
    for one, other in ((exact.row, rounded.row), (exact.column, rounded.column)):
        assert [*one.least, *one.greatest] == pytest.approx([*other.least, *other.greatest])
    assert lp.max_entropy(game).row_strategy == pytest.approx(spread.row_strategy, abs=1e-9)


@given(games(most=4))
def test_sensitivity_matches_small_changes(game):
    found, step = lp.sensitivity(game, exact=True), Fraction(1, 10**30)
    for cell in np.ndindex(game.shape):
        for change, slopes in ((step, found.rising), (-step, found.falling)):
            changed = fractions(game)
            changed[cell] += change
            slope = (lp.solve(changed, exact=True).value - found.value) / change
            assert abs(slope - slopes[cell]) < 1e-20


def test_max_entropy_shares_equal_actions_equally():
    game = np.array(ROCK_PAPER_SCISSORS)[[0, 0, 1, 2]]
    assert lp.max_entropy(game).row_strategy == pytest.approx([1 / 6, 1 / 6, 1 / 3, 1 / 3], 1e-12)


def test_max_entropy_stops_at_the_edge_of_the_optimal_set():
    assert lp.max_entropy([[0, 1], [0, -3]]).row_strategy == pytest.approx([3 / 4, 1 / 4], 1e-12)


@given(games(most=6))
def test_no_move_toward_another_optimal_strategy_raises_the_entropy(game):
    found, sets = lp.max_entropy(game), lp.optimal_strategies(game)
    assert_equilibrium(game, found)
    for strategy, own in ((found.row_strategy, sets.row), (found.column_strategy, sets.column)):
        used = strategy > 0
        assert np.array_equal(used, own.greatest > 0)
        for point in own.extreme_points:
            assert -np.log(strategy[used]) @ (point - strategy)[used] < 1e-7


@settings(max_examples=30)
@given(games(most=6), st.randoms())
def test_max_entropy_of_badly_scaled_games(game, random):
    game = game * [[10 ** random.choice([0, 6, 15])] for _ in game]
    assert_equilibrium(game, lp.max_entropy(game))


@pytest.mark.parametrize("tiny", [7e-9, 1e-12, 1e-20])
def test_max_entropy_keeps_an_action_that_can_be_used_very_little(tiny):
    for game in [[0, tiny - 1], [0, tiny]], [[1, 0, 0], [0, tiny, tiny]]:
        share = lp.max_entropy(game).row_strategy[0]
        assert share > 0 and share == pytest.approx(tiny, rel=1e-6, abs=1e-14)


@pytest.mark.parametrize("size", [8, 60])
def test_clones_share_the_probability_of_their_original(size):
    noise = np.random.default_rng(size).normal(size=(size, size))
    game, names = noise - noise.T, np.append(np.arange(size), [0, 0, 1, 2, 3, 4])
    expected = (lp.max_entropy(game).row_strategy / np.bincount(names))[names]
    assert lp.max_entropy(game[np.ix_(names, names)]).row_strategy == pytest.approx(
        expected, abs=1e-12
    )


def test_rounding_breaks_no_ties_in_a_chart_of_rates(capfd):
    for wins in np.triu(np.random.default_rng(0).binomial(10, 0.5, (40, 6, 6)) - 5, 1):
        rates, expected = (wins - wins.T + 5) / 10, lp.max_entropy(wins - wins.T).row_strategy
        assert lp.max_entropy(rates - 0.5).row_strategy == pytest.approx(expected, abs=1e-9)
    assert capfd.readouterr() == ("", "")


def test_the_repair_of_max_entropy_finds_the_same_point(monkeypatch):
    monkeypatch.setattr(_entropy, "_spread_out", lambda margins, inner, *_: inner * np.nan)
    assert lp.max_entropy([[0, 1], [0, -3]]).row_strategy == pytest.approx([3 / 4, 1 / 4], 1e-7)


@settings(max_examples=30)
@given(games(most=5))
def test_fewest_actions_matches_the_smallest_vertex(game):
    found, sets = lp.fewest_actions(game, exact=True), lp.optimal_strategies(game)
    assert_equilibrium(game, found)
    for strategy, own in ((found.row_strategy, sets.row), (found.column_strategy, sets.column)):
        assert np.count_nonzero(strategy) == min(map(np.count_nonzero, own.extreme_points))


def test_fewest_actions_is_not_fooled_by_a_nearly_optimal_action():
    game = [[1, -1, 1], [-1, 1, 1], [0, 0, "-1e-12"]]
    assert np.count_nonzero(lp.fewest_actions(game, exact=True).row_strategy) == 2


@pytest.mark.parametrize("case", HARD_GAMES, ids=lambda case: case["about"])
def test_hard_games(case):
    for function in (lp.max_entropy, lp.fewest_actions):
        assert_equilibrium(case["matrix"], function(case["matrix"]))
    assert lp.optimal_strategies(case["matrix"], exact=True).value == Fraction(case["value"])
