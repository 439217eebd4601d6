import pytest

from matrixgames import InputError, markov, stochastic
from matrixgames.games import Ludo


@pytest.mark.parametrize(("on_track", "red"), [(True, 0.55165738033), (False, 0.52398491379)])
@pytest.mark.parametrize("tolerance", [1e-2, 1e-11])
def test_two_players(on_track, red, tolerance):
    found = stochastic.ludo_chances(Ludo(2, 1, on_track), tolerance=tolerance)
    assert found.error_bound <= tolerance
    assert found.chances == pytest.approx((red, 1 - red), abs=found.error_bound + 5e-12)


@pytest.mark.parametrize("players", [3, pytest.param(4, marks=pytest.mark.slow)])
def test_play_outs_agree(players):
    game = Ludo(players, 1)
    estimate = stochastic.simulate_ludo(game, games=400_000, seed=0)
    means = [chance.mean for chance in estimate.chances]
    assert stochastic.ludo_chances(game).chances == pytest.approx(means, abs=0.003)


@pytest.mark.slow
def test_the_listed_chain_agrees():
    game = Ludo(3, 1)
    listed = markov.Chain.from_game(game).absorption().payoffs
    assert stochastic.ludo_chances(game).chances == pytest.approx(tuple(listed), abs=2e-9)


def test_more_pegs_mean_choices():
    with pytest.raises(InputError, match="one peg"):
        stochastic.ludo_chances(Ludo(3, 2))
