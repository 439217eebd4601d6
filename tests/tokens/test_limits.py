import random
import threading
from fractions import Fraction

import pytest

from matrixgames import InputError, search
from matrixgames._token_board.state import empty_squares
from matrixgames.games import TokenGame
from matrixgames.search import Limit
from tests.tokens.positions import MIDGAME, known_positions, random_position

LIMITS = [Limit(nodes=1), Limit(nodes=300), Limit(nodes=5000), Limit(depth=1), Limit(depth=3)]


@pytest.mark.parametrize("limit", [*LIMITS, Limit(seconds=0.002)], ids=repr)
def test_bounds_hold_and_the_move_secures_its_own(limit):
    game = TokenGame()
    for state, value in known_positions():
        found = search.best_move(game, state, limit, book=False)
        assert found.lower <= value <= found.upper
        assert float(found.lower) <= float(found.value) <= float(found.upper)
        assert found.proven == (found.lower == found.upper) == isinstance(found.value, Fraction)
        assert found.nodes <= (limit.nodes or found.nodes)
        if empty_squares(state) <= 9:
            after = search.best_move(game, game.play(state, found.move)).value
            assert after <= found.upper if state.turn else after >= found.lower


@pytest.mark.parametrize("limit", LIMITS, ids=repr)
def test_an_analysis_cut_short_has_true_bounds_for_every_move(limit):
    game = TokenGame()
    state = game.position(MIDGAME)
    exact = {found.move: found.value for found in search.analyze(game, state)}
    analysis = search.analyze(game, state, limit)
    assert sorted(found.move for found in analysis) == sorted(exact)
    assert all(found.lower <= exact[found.move] <= found.upper for found in analysis)
    values = [float(found.value) for found in analysis]
    assert values == sorted(values, reverse=True)


@pytest.mark.parametrize("limit", [Limit(seconds=60), Limit(nodes=10**7), Limit(depth=8)], ids=repr)
def test_a_generous_limit_ends_in_a_proof(limit):
    found = search.best_move(TokenGame(), TokenGame().position(MIDGAME), limit)
    assert (found.proven, found.value, str(found.move)) == (True, Fraction(3, 17), "C-IV:1")


@pytest.mark.parametrize(
    "shape", [(6, 6, 64), (6, 2, (64, 5)), (1, 6, 20), (5, 6, (0, 64)), (5, 5, 25)]
)
def test_any_game_plays_to_its_end(shape):
    game = TokenGame(*shape)
    state = random_position(game, random.Random(0), game.rows * game.columns - 1)
    while game.moves(state):
        state = game.play(state, search.best_move(game, state, Limit(nodes=2000)).move)
    assert search.best_move(game, state, Limit(nodes=1)).value == game.payoffs(state)[0]


def test_a_limit_on_nodes_is_repeatable():
    runs = [search.best_move(TokenGame(5, 5, 20), limit=Limit(nodes=100_000)) for _ in range(2)]
    assert runs[0] == runs[1]


def test_raising_from_progress_stops_the_threads():
    def stop(report):
        assert report.partial.lower <= Fraction(-7, 75) <= report.partial.upper
        raise KeyboardInterrupt

    before = threading.active_count()
    with pytest.raises(KeyboardInterrupt):
        search.best_move(TokenGame(), book=False, progress=stop)
    assert threading.active_count() <= before


@pytest.mark.parametrize(
    "limit", [{"seconds": 0}, {"seconds": float("nan")}, {"nodes": 0}, {"depth": 1.5}]
)
def test_bad_limits(limit):
    with pytest.raises(InputError, match=next(iter(limit))):
        Limit(**limit)


@pytest.mark.parametrize(
    "option", [{"limit": 2}, {"threads": 0}, {"memory": 8}, {"seed": -1}, {"executor": 4}]
)
def test_bad_options(option):
    with pytest.raises(InputError, match=next(iter(option))):
        search.best_move(TokenGame(2, 2, 2), **option)


def refuse_threads(monkeypatch, after):
    start = threading.Thread.start
    allowed = threading.active_count() + after

    def limited(thread):
        if threading.active_count() >= allowed:
            raise RuntimeError("can't start new thread")
        start(thread)

    monkeypatch.setattr(threading.Thread, "start", limited)


def test_a_search_makes_do_with_the_threads_it_can_start(monkeypatch):
    refuse_threads(monkeypatch, after=1)
    assert search.best_move(TokenGame(3, 3, (10, 8)), threads=4).value == Fraction(1, 5)
    assert search.best_move(TokenGame(5, 5, 20), None, Limit(nodes=200_000), threads=4).move


def test_no_thread_at_all_is_an_error(monkeypatch):
    refuse_threads(monkeypatch, after=0)
    with pytest.raises(InputError, match="cannot start a thread"):
        search.best_move(TokenGame(), book=False)


def test_a_table_that_cannot_grow_still_proves(monkeypatch):
    from matrixgames._tokens.engine.storage import Table

    allocate = Table._allocate

    def first_size_only(table, steps_left):
        if hasattr(table, "buckets"):
            raise MemoryError
        return allocate(table, steps_left)

    monkeypatch.setattr(Table, "_allocate", first_size_only)
    assert search.best_move(TokenGame(3, 3, (10, 8))).value == Fraction(1, 5)


def test_a_sweep_reports_the_bounds_of_the_game_in_hand():
    small, large = TokenGame(2, 2, 2), TokenGame(5, 5, 20)

    def stop(report):
        if report.partial and large in report.partial.evaluations:
            raise StopIteration(report.partial.evaluations)

    with pytest.raises(StopIteration) as stopped:
        search.sweep([small, large], progress=stop)
    assert [found.proven for found in stopped.value.value.values()] == [True, False]


@pytest.mark.parametrize("find", [search.best_move, lambda *given: search.analyze(*given)[-1]])
@pytest.mark.parametrize("nodes", [777, 54_321])
def test_unfinished_work_is_counted(find, nodes):
    assert find(TokenGame(5, 5, 20), None, Limit(nodes=nodes)).nodes == nodes


ALONE = "C-II:52 C-III:1 C-IV:9 B-IV:1 C-VI:3 D-I:1"


@pytest.mark.parametrize("limit", [None, Limit(depth=1), Limit(nodes=1), Limit(nodes=20_000)])
def test_a_player_who_is_alone_fills_a_row(limit):
    game = TokenGame(6, 6, 64)
    found = search.best_move(game, game.position(ALONE), limit)
    assert found.value == found.upper == -10 and found.nodes < 20_000
    assert found.proven or limit.nodes == 1
    assert search.best_move(game, game.position(f"{ALONE} {found.move}")).value == -10


def test_a_review_finds_no_fault_with_filling_that_row():
    moves = ALONE + "".join(f" e{column}:10" for column in range(1, 7))
    steps = search.review(TokenGame(6, 6, 64), moves, Limit(nodes=5000)).moves
    assert [step.loss for step in steps[6:]] == [0] * 6


def test_an_estimate_is_no_worse_than_a_plan_against_a_last_token():
    game = TokenGame(6, 6, (60, 1))
    for limit in (Limit(nodes=1), Limit(depth=1), Limit(nodes=3000)):
        found = search.best_move(game, None, limit)
        assert found.value >= 4 and found.lower <= found.value <= found.upper


def test_the_learned_estimate_beats_the_plain_one():
    """The check of the shipped weights: a few nodes with them against one move ahead without."""
    game, players = TokenGame(5, 5, 25), {"learned": Limit(nodes=300), "plain": "greedy"}
    standing = search.tournament(game, players, games=2, seed=0).standings["learned"]
    assert standing.mean > 0.1
