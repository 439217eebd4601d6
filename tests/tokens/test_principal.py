import random

import pytest

from matrixgames import search
from matrixgames._runtime.budget import Budget, OutOfBudgetError
from matrixgames._tokens import principal
from matrixgames._tokens.bounds import Bounds
from matrixgames._tokens.engine.engine import Engine
from matrixgames._tokens.estimates import Estimate
from matrixgames.games import TokenGame
from tests.tokens.positions import end_of_line

RULES = [{}, {"min_pile": 0}, {"passing": True}, {"max_pile": 3}, {"min_pile": 2}, {"first": 1}]


@pytest.mark.parametrize("misled", [False, True])
@pytest.mark.parametrize("rules", RULES, ids=str)
def test_estimates_never_change_the_value(rules, misled, monkeypatch):
    rng = random.Random(0)
    monkeypatch.setattr(principal, "_EASY", 10)
    monkeypatch.setattr(principal, "_SMALL", 5)

    def nonsense(positions, known, width):
        return Estimate(rng.uniform(-2, 2), rng.choice(positions.game.moves(known.state)))

    if misled:
        monkeypatch.setattr(principal, "_estimate", nonsense)
    for _ in range(3):
        game = TokenGame(3, 3, (rng.randint(4, 12), rng.randint(4, 12)), **rules)
        by_bisection = Bounds(game.initial_state())
        by_bisection.prove(Engine(game), Budget())
        found = search.best_move(game, threads=1)
        assert found.proven and float(found.value) == by_bisection.lower
        assert end_of_line(game, game.initial_state(), found.line) == found.value


def test_an_unfinished_proof_reports_the_estimate_that_steers_it(monkeypatch):
    def interrupt(*_):
        raise OutOfBudgetError

    monkeypatch.setattr(principal, "_suggest_replies", interrupt)
    found = search.best_move(TokenGame(tokens=10), book=False, threads=1)
    assert not found.proven
    assert found.value == pytest.approx(-1 / 31, abs=0.04)
