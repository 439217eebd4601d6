"""What the splitting of a test needs from the engine."""

import pytest

from matrixgames._runtime.budget import Budget
from matrixgames._tokens.bounds import Bounds
from matrixgames._tokens.engine.engine import unpack_move
from matrixgames._tokens.engine.scores import above, at_least
from matrixgames._tokens.engine.sharing import SharingEngine
from matrixgames.games import TokenGame

GAMES = [TokenGame(3, 3, (6, 5)), TokenGame(3, 3, (4, 3), passing=True, min_pile=0, first=1)]


def solved(game):
    engine, known = SharingEngine(game), Bounds(game.initial_state())
    engine.start_log(1)
    known.prove(engine, Budget())
    return engine, known.state, known.lower


@pytest.mark.parametrize("game", GAMES, ids=str)
def test_the_moves_to_try_decide_a_test_and_bound_the_value(game):
    _, state, value = solved(game)
    for threshold in (at_least(value), above(value), value - 0.3, value + 0.3):
        engine = SharingEngine(game)
        moves = engine.moves_to_try(state, threshold)
        attempt = engine.try_moves(state, threshold, moves, 10**9)
        assert threshold <= attempt.score <= value or value <= attempt.score < threshold
        mover_wins = (attempt.score < threshold) == state.turn
        assert mover_wins or attempt.finished == len(moves)


def test_a_move_that_needs_more_nodes_is_not_counted():
    _, state, value = solved(GAMES[0])
    engine = SharingEngine(GAMES[0])
    attempt = engine.try_moves(state, value, engine.moves_to_try(state, value), 3)
    assert (attempt.finished, attempt.is_stuck) == (0, True)


def test_logged_proofs_spare_another_engine_the_search():
    engine, state, value = solved(GAMES[0])
    other, budget = SharingEngine(GAMES[0]), Budget()
    other.restore(engine.end_log())
    assert other.test(state, above(value), budget).score == value
    assert budget.nodes < 20


def test_a_stored_move_is_tried_first_wherever_its_entry_goes():
    engine, other, state = SharingEngine(GAMES[0]), SharingEngine(GAMES[0]), GAMES[0].position("")
    last = engine.moves_to_try(state, 0.1)[-1]
    engine.start_log(1000)
    engine.store(state, -5.0, -5.0, last, 1000)
    other.restore(engine.end_log())
    assert unpack_move(other.moves_to_try(state, 0.1)[0]) == unpack_move(last)
