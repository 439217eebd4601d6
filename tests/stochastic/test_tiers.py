"""Games that are solved without their edges, or on threads, against the plain way."""

import pickle
import random

import pytest

from examples.goofspiel import Goofspiel
from examples.pig import Pig
from matrixgames import BOTH, InputError, stochastic
from matrixgames._model.listing import game_lister, list_states
from matrixgames._model.plain_lister import GameLister
from matrixgames._model.rules import ConstantSumRules
from matrixgames.stochastic import _blocks, _generic, _intervals, _tiers
from tests.stochastic.plain import PaidGame, assert_secured, matrix_state, random_paid_game


def without_edges(monkeypatch, game, **options):
    with monkeypatch.context() as patch:
        patch.setitem(_generic._MOST_KEPT_EDGES, "plain", 1)
        patch.setattr(GameLister, "block_size", 7)
        patch.setattr(_tiers, "_FEW_EDGES_A_STATE", 0)
        patch.setattr(_tiers, "_FEW_EDGES_A_TIER", 0)
        patch.setattr(_tiers, "_MOST_WAITING_EDGES", 60)
        patch.setattr(_blocks, "_STATES_IN_A_JOB", 4)
        return stochastic.solve(game, threads=2, **options)


def has_no_edges(solution):
    return isinstance(solution._answers, _blocks.BlockAnswers)


@pytest.mark.parametrize("discount", [1, 0.9])
def test_the_answers_are_those_of_the_whole_graph(discount, monkeypatch):
    for seed in range(6):
        game = random_paid_game(seed, (0, 1, BOTH), (0, 0, 1), size=30, cycles=False, sure=seed % 2)
        whole = stochastic.solve(game, discount=discount)
        lean = without_edges(monkeypatch, game, discount=discount)
        assert has_no_edges(lean) and not has_no_edges(whole)
        graph = list_states(game_lister(ConstantSumRules(game), max_states=99), None)
        assert lean._move_weights(graph) == pytest.approx(whole._move_weights(graph))
        for state in game.table:
            assert lean.bounds(state) == pytest.approx(whole.bounds(state), abs=1e-13)
            assert lean.move_values(state) == pytest.approx(whole.move_values(state))
            for player in (0, 1):
                assert lean.strategy(state, player) == pytest.approx(whole.strategy(state, player))


def test_a_game_of_rounds_takes_one_pass(monkeypatch):
    game, reports = Goofspiel(3), []
    lean, whole = without_edges(monkeypatch, game, progress=reports.append), stochastic.solve(game)
    assert has_no_edges(lean) and lean.state_count == whole.state_count
    assert all(lean.bounds(state) == whole.bounds(state) for state in whole._states)
    copy, opening = pickle.loads(pickle.dumps(lean)), whole._states[1]
    assert copy.strategy(opening, 0) == whole.strategy(opening, 0)
    assert not any(report.message.startswith("ordering") for report in reports)


def test_a_turn_that_shows_late_still_takes_the_quickest_end(monkeypatch):
    table = {"start": (0, {"deal": (0, [(n, 1 / 9) for n in range(9)])})}
    table |= {n: (0, {"on": (0, "long")}) for n in range(8)} | {"long": (0, {"on": (0, "end")})}
    table[8] = 0, {"slow": (0, "long"), "quick": (0, "end")}
    solution = without_edges(monkeypatch, PaidGame(table, {"end": 1}, "start"))
    assert has_no_edges(solution) and solution.best_move(8) == "quick"


def test_states_that_follow_themselves(monkeypatch):
    rng = random.Random(1)
    rows = [[[(0, rng.choice([n, n + 1, "lost"])) for _ in "ab"] for _ in "ab"] for n in range(4)]
    game = PaidGame(dict(enumerate(map(matrix_state, rows))), {4: 1, "lost": -1})
    game.table[0][1][0, 1] = 0, [(n, 0.25) for n in range(4)]
    solution = without_edges(monkeypatch, game)
    assert has_no_edges(solution)
    assert_secured(game, solution, 1e-9)


def test_a_cycle_that_shows_late_brings_the_edges_back(monkeypatch):
    table = {n: (0, {"on": (1, n + 1)}) for n in range(20)}
    table[20] = 0, {"back": (-99, 0), "on": (0, 21)}
    solution = without_edges(monkeypatch, PaidGame(table, {21: 0}))
    assert solution.value() == 20 and not has_no_edges(solution)
    table[20] = 0, {"again": (1, 20)}
    with pytest.raises(InputError, match="unbounded"):
        without_edges(monkeypatch, PaidGame(table, {}))


@pytest.mark.parametrize("game", [Pig(12), Goofspiel(3)])
def test_threads_change_nothing(game, monkeypatch):
    monkeypatch.setattr(_intervals, "_EDGES_FOR_THREADS", 0)
    monkeypatch.setattr(_intervals, "_STATES_IN_A_JOB", 3)
    one, three = (stochastic.solve(game, threads=n)._answers.bounded for n in (1, 3))
    assert (one.ceilings == three.ceilings).all() and (one.choices == three.choices).all()


@pytest.mark.parametrize("short_cut", [False, True])
def test_states_with_many_edges_come_in_smaller_blocks(short_cut, monkeypatch):
    rng, sizes, solve = random.Random(0), [], _blocks.BlockAnswers.solve
    table = {n: (1, {k: (rng.randrange(50), 9 + k) for k in range(9)}) for n in range(9)}
    table["start"] = 0, {n: (0, n) for n in range(9 + short_cut)}
    game = PaidGame(table, dict.fromkeys(range(9, 18), 0), "start")

    def noted(answers, numbers, block):
        sizes.append(len(block.targets))
        return solve(answers, numbers, block)

    monkeypatch.setattr(_tiers, "_EDGES_A_STATE_IN_A_FULL_BLOCK", 3)
    monkeypatch.setattr(_blocks.BlockAnswers, "solve", noted)
    lean = without_edges(monkeypatch, game)
    assert has_no_edges(lean) and max(sizes) <= 3 * 7
    assert lean.bounds() == stochastic.solve(game).bounds()
