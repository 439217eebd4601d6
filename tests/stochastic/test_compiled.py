"""Compiled rules against the same rules in Python."""

import pytest

from examples.goofspiel import Goofspiel, Round
from examples.inspection_game import Inspection
from examples.markov_soccer import MarkovSoccer
from examples.secret_pick import SecretPick
from examples.solitaire_pig import SolitairePig
from matrixgames import compiled, markov, stochastic
from matrixgames.stochastic import _blocks, _generic, _tiers


def assert_same(fast, plain):
    assert fast.state_count == plain.state_count
    for state in plain._states[:: 1 + plain.state_count // 50]:
        assert fast.bounds(state) == pytest.approx(plain.bounds(state), abs=1e-13)
        assert fast.move_values(state) == pytest.approx(plain.move_values(state), abs=1e-13)
        assert [fast.strategy(state, n) for n in (0, 1)] == [
            plain.strategy(state, n) for n in (0, 1)
        ]


@pytest.mark.parametrize("exact", [False, True])
def test_one_file_serves_both(exact, tmp_path):
    game, path = Goofspiel(3), tmp_path / "solution"
    plain = stochastic.solve(game, exact=exact)
    assert_same(stochastic.solve(compiled(game), exact=exact, path=path), plain)
    written = path.stat().st_mtime_ns
    assert_same(stochastic.solve(game, exact=exact, path=path), plain)
    assert path.stat().st_mtime_ns == written


def test_without_edges(monkeypatch):
    monkeypatch.setitem(_generic._MOST_KEPT_EDGES, "compiled", 1)
    monkeypatch.setattr(_tiers, "_FEW_EDGES_A_TIER", 0)
    game = compiled(Goofspiel(4))
    fast, plain = stochastic.solve(game), stochastic.solve(Goofspiel(4))
    assert isinstance(fast._answers, _blocks.BlockAnswers)
    assert_same(fast, plain)
    gains = [
        markov.Chain.from_game(each.game, [each, "random"]).absorption().payoffs[0]
        for each in (fast, plain)
    ]
    assert gains[0] == pytest.approx(gains[1]) and gains[0] > 1


@pytest.mark.slow
@pytest.mark.parametrize("game", [SolitairePig(), Inspection(), MarkovSoccer(), SecretPick()])
def test_the_examples_compile(game):
    options = {"discount": 0.9}
    assert_same(stochastic.solve(compiled(game), **options), stochastic.solve(game, **options))


@pytest.mark.slow
def test_goofspiel_with_six_and_seven_cards():
    bids = stochastic.solve(compiled(Goofspiel(6))).strategy(Round(126, 126, 124, 1), 0)
    assert bids == pytest.approx({1: 0.1650, 2: 0.5774, 3: 0.2576}, abs=5e-5)
    assert stochastic.solve(compiled(Goofspiel(7))).value() == 0
