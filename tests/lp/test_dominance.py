from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from scipy.optimize import linprog

from matrixgames import TooLargeError, lp
from tests.lp.twins import MORRA, SEVENTHS, TEXTBOOK, assert_equilibrium, games


def test_a_row_that_only_a_mixture_dominates():
    game = [[1, 1], [2.1, 0], [0, 2]]
    assert lp.dominance(game, mixed=False).removals == ()
    (removal,) = lp.dominance(game).removals
    assert (removal.player, removal.index, removal.strict, set(removal.by)) == (0, 0, True, {1, 2})
    assert removal.reason.startswith("Row A is strictly dominated by the mixture")


def test_weak_dominance_by_a_mixture():
    game = [[1, 1, 0], [2, 0, 1], [0, 2, 1], [-9, 9, 9]]
    assert 0 in lp.dominance(game).rows
    assert 0 not in lp.dominance(game, weak=True).rows


@pytest.mark.parametrize("weak", [False, True])
@given(games())
def test_every_removal_is_justified_and_none_is_missed(weak, game):
    found = lp.dominance(game, weak=weak)
    gains, alive = (game, -game.T), [list(range(count)) for count in game.shape]
    for removal in found.removals:
        own = gains[removal.player][:, alive[1 - removal.player]].astype(object)
        alive[removal.player].remove(removal.index)
        assert set(removal.by) <= set(alive[removal.player]) and sum(removal.by.values()) == 1
        advantage = sum(own[k] * weight for k, weight in removal.by.items()) - own[removal.index]
        assert (
            min(advantage) > 0 if removal.strict else weak and max(advantage) > 0 <= min(advantage)
        )
    assert (list(found.rows), list(found.columns)) == tuple(alive)
    assert lp.solve(found.reduced, exact=True).value == lp.solve(game, exact=True).value
    for player in (0, 1):
        own = gains[player][np.ix_(alive[player], alive[1 - player])]
        for advantage in (own - row for row in own):
            assert lp.solve(advantage, exact=True).value == 0
            best = linprog(
                -advantage.sum(axis=1), -advantage.T, np.zeros(own.shape[1]), [[1] * len(own)], [1]
            )
            assert not weak or best.fun > -1e-9


def test_explain_a_saddle_point():
    found = lp.explain(TEXTBOOK)
    assert (found.row_minima, found.column_maxima) == ((-2, 2, -1), (6, 7, 2))
    assert "there is a saddle point: B-III" in str(found)


def test_explain_a_mixed_game():
    found = lp.explain(SEVENTHS)
    assert found.row_payoffs == found.column_payoffs == (Fraction(1, 7),) * 2
    assert "I: 3 p(A) - 2 p(B) = v" in str(found)


@given(games())
def test_explained_equilibria_hold_in_the_whole_game(game):
    found = lp.explain(game)
    assert_equilibrium(game, found.solution)
    assert f"v = {found.solution.value}" in str(found)
    solved = lp.solve(game, exact=True)
    assert found.solution.row_strategy == solved.row_strategy
    assert found.solution.column_strategy == solved.column_strategy
    assert ("several equilibria" in str(found)) != lp.optimal_strategies(game).unique


def test_morra_can_be_derived_from_its_explanation():
    lines = [line.strip() for line in str(lp.explain(MORRA)).splitlines()]
    assert "I: -2 p(B) + 3 p(C) ≥ v" in lines and "IV: 3 p(B) - 4 p(C) ≥ v" in lines
    assert "p(B) = 4/7, p(C) = 3/7, which gives exactly v against IV" in lines
    assert "4/7 ≤ p(B) ≤ 3/5" in lines and "4/7 ≤ q(II) ≤ 3/5" in lines
    assert not any("0 p(" in line for line in lines)


def test_only_small_games_are_explained():
    with pytest.raises(TooLargeError, match="30 × 30"):
        lp.explain(np.eye(31))
