import os
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import pytest

from matrixgames import SolverError, lp, search
from matrixgames._runtime.budget import Budget
from matrixgames._token_board.limits import MAX_SIDE, MAX_TOKENS
from matrixgames._token_board.state import empty_squares
from matrixgames._tokens.bounds import Bounds, Claim, Verdict
from matrixgames._tokens.engine import scores
from matrixgames.games import TokenGame, TokenState
from tests.tokens.positions import (
    KNOWN,
    MIDGAME,
    end_of_line,
    known_positions,
    plain,
    plain_value,
    random_position,
)


@pytest.mark.parametrize(
    "known", KNOWN["games"], ids=lambda g: "{rows}x{columns}{tokens}".format(**g)
)
def test_known_games(known):
    game = TokenGame(known["rows"], known["columns"], known["tokens"])
    found = search.best_move(game, book=False)
    assert found.proven and isinstance(found.value, Fraction)
    assert found.value == found.lower == found.upper == Fraction(known["value"])
    assert end_of_line(game, game.initial_state(), found.line) == found.value


def test_three_by_three_is_not_always_a_draw():
    assert search.best_move(TokenGame(3, 3, 33)).value == Fraction(1, 75)


def test_known_positions():
    for state, value in known_positions():
        assert search.best_move(TokenGame(), state, book=False).value == value


@pytest.mark.parametrize("seed", range(8))
def test_every_move_agrees_with_the_plain_search(seed):
    rng = random.Random(seed)
    for _ in range(8):
        rows, columns = rng.randint(1, 6), rng.randint(1, 6)
        tokens = [rng.randint(0, 3) + rows * columns // 2 for _ in range(2)]
        game = TokenGame(rows, columns, tokens)
        state = random_position(game, rng, rng.randint(1, 4))
        found = search.analyze(game, state, book=False)
        expected = search.analyze(plain(game), state)
        assert {e.move: e.value for e in found} == {e.move: e.value for e in expected}
        assert [e.value for e in found] == [e.value for e in expected]
        assert all(end_of_line(game, state, e.line) == e.value for e in found)


@pytest.mark.parametrize(
    "game",
    [
        TokenGame(2, 3, (1, 5)),
        TokenGame(3, 3, (4, 0)),
        TokenGame(3, 2, (0, 6)),
        TokenGame(2, 4, 3),
        TokenGame(2, 2, 0),
    ],
    ids=str,
)
def test_whole_games_agree_with_the_plain_search(game):
    assert search.best_move(game).value == plain_value(game, game.initial_state())


@pytest.mark.parametrize("seed", range(4))
def test_the_endgame_short_cut_agrees_with_the_full_search(seed):
    """A seed takes the long way. Large hands make the short cut give up and hand over."""
    rng = random.Random(seed)
    for _ in range(100):
        rows, columns = rng.randint(1, 6), rng.randint(1, 6)
        most = rng.choice([rows * columns, 64])
        game = TokenGame(rows, columns, [rng.randint(0, most) for _ in range(2)])
        state = random_position(game, rng, rng.randint(0, 6))
        found = search.best_move(game, state, book=False)
        assert found == search.best_move(game, state, book=False, threads=1) or found.nodes > 10_000
        assert found.value == search.best_move(game, state, book=False, seed=1).value
        for move in found.line:
            state = game.play(state, move)
            assert search.best_move(game, state, book=False, seed=1).value == found.value
        assert game.payoffs(state)[0] == found.value


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(20))
def test_deeper_positions_agree_with_the_plain_search(seed):
    rng = random.Random(seed)
    for _ in range(10):
        rows, columns = rng.randint(2, 5), rng.randint(3, 5)
        game = TokenGame(rows, columns, [rows * columns // 2 + rng.randint(0, 3) for _ in range(2)])
        state = random_position(game, rng, rng.randint(5, 6))
        assert search.best_move(game, state, book=False).value == plain_value(game, state)


def test_leaves_are_exact_at_the_limits():
    """Heavy diagonals on the largest grid give the largest minors."""
    rng = random.Random(1)
    for _ in range(150):
        grid = [[0] * 6 for _ in range(6)]
        heavy = rng.random() < 0.7
        for sign in (1, -1):
            squares = [(r, c) for r in range(6) for c in range(6) if not grid[r][c]]
            squares = rng.sample(squares, rng.randint(6, 18))
            if heavy and sign > 0:
                squares = [(i, i) for i in range(6)] + [s for s in squares[:3] if s[0] != s[1]]
            for row, column in squares + rng.choices(
                squares[:6] if heavy else squares, k=64 - len(squares)
            ):
                grid[row][column] += sign
        state = TokenState(tuple(map(tuple, grid)), (0, 0), 1)
        found = search.best_move(TokenGame(6, 6, 64), state)
        assert (found.move, found.line) == (None, ())
        assert found.value == lp.solve(list(zip(*grid, strict=True)), exact=True).value


def test_permuting_rows_and_columns_keeps_the_value():
    rng, game = random.Random(2), TokenGame()
    for state, value in known_positions():
        if empty_squares(state) <= 8:
            rows, columns = rng.sample(range(4), 4), rng.sample(range(4), 4)
            grid = tuple(tuple(state.grid[r][c] for c in columns) for r in rows)
            assert search.best_move(game, state._replace(grid=grid)).value == value


@pytest.mark.parametrize(
    "options", [{"memory": 1 << 20}, {"seed": 5}, {"threads": 4, "memory": 1 << 20}]
)
def test_no_setting_changes_the_value(options):
    assert search.best_move(TokenGame(tokens=(9, 7)), **options).value == Fraction(1, 7)


@pytest.mark.parametrize(
    ("game", "moves", "ceiling"),
    [
        (TokenGame(3, 3, 9), "", 25_000),
        (TokenGame(), MIDGAME, 30_000),
        (TokenGame(tokens=8), "", 90_000),
        (TokenGame(tokens=10), "", 2_200_000),
    ],
)
def test_node_counts_stay_low(game, moves, ceiling):
    assert search.best_move(game, game.position(moves), book=False, threads=1).nodes < ceiling


def test_calls_from_several_threads():
    cases = [case for case in known_positions() if empty_squares(case[0]) <= 9]
    with ThreadPoolExecutor(4) as pool:
        found = pool.map(lambda case: search.best_move(TokenGame(), case[0]).value, cases)
    assert list(found) == [value for _, value in cases]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_fresh_process_loads_the_cache_and_can_fork():
    search.best_move(TokenGame(2, 2, 3))
    script = """
import multiprocessing
from matrixgames import games, search
from matrixgames._tokens.engine.alphabeta import run_test
def value(): return search.best_move(games.TokenGame(tokens=(8, 6))).value
print(value(), len(run_test.stats.cache_misses))
print(multiprocessing.get_context("fork").Pool(1).apply(value))
"""
    run = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, timeout=120
    )
    assert run.stdout.split() == ["1/5", "0", "1/5"], run.stderr


@pytest.mark.slow
def test_the_standard_game_with_another_move_order_and_a_small_table():
    found = search.best_move(TokenGame(), book=False, seed=1, memory=256 << 20)
    assert found.value == Fraction(-7, 75)


def test_floats_are_exact_up_to_the_limits():
    """The premises of the argument in `scores.py`, and the room that a record has."""
    from matrixgames._tokens.engine import position, worker

    for size in range(1, MAX_SIDE + 1):
        share = Fraction(2 * MAX_TOKENS, size)
        assert share**size < scores.MAX_MINOR + 1
        assert size * share ** (size - 1) < scores.MAX_DENOMINATOR + 1
    assert scores.MAX_MINOR**2 < 2**53
    assert scores.MAX_MINOR * scores.MAX_DENOMINATOR < 2**52
    assert MAX_SIDE < worker.LANES and min(position.CLOSED, scores.UNBOUNDED) > MAX_TOKENS


@pytest.mark.parametrize("verdict", [Verdict(0, 0.75, None), Verdict(1, 0.25, None)])
def test_a_bound_beyond_the_other_is_an_error(verdict):
    known = Bounds(TokenGame().initial_state())
    known.accept(Claim(1 / 3, 0.5, None))
    with pytest.raises(SolverError, match="contradict each other: a position worth 1/3 to 1/2"):
        known.learn(verdict)


def test_the_table_refuses_the_contrary_of_a_proof():
    from matrixgames._tokens.engine import table
    from matrixgames._tokens.engine.engine import Engine

    engine = Engine(TokenGame(3, 3, 4))
    assert engine.test(engine.game.initial_state(), -0.5, Budget()).winner == 0
    entries = engine.table.proofs(0, 100)
    engine.restore(entries)
    entries.view(float)[:, [table.LOWER, table.UPPER]] = -100, -50
    with pytest.raises(SolverError, match="contradict each other"):
        engine.restore(entries)


@pytest.mark.parametrize("seed", [None, 1], ids=["endgame", "search"])
def test_a_leaf_that_is_not_solved_is_an_error(seed, monkeypatch):
    game = TokenGame(2, 2, 7)
    state = game.position("a1:3 a2:1 b2:4 b1:6")
    with monkeypatch.context() as patch, pytest.raises(SolverError, match="did not finish"):
        patch.setattr("matrixgames._tokens.engine.storage.MAX_PIVOTS", 1)
        search.best_move(game, state, seed=seed)
    assert search.best_move(game, state, seed=seed).value == Fraction(3, 7)


def test_with_the_compiler_off_the_engine_says_so():
    command = [sys.executable, "-m", "matrixgames", "tokens", "solve", "--grid", "2x2"]
    run = subprocess.run(command, capture_output=True, env=os.environ | {"NUMBA_DISABLE_JIT": "1"})
    assert b"NUMBA_DISABLE_JIT" in run.stderr and b"Traceback" not in run.stderr
