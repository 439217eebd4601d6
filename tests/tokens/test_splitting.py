import multiprocessing
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from fractions import Fraction

import psutil
import pytest

from matrixgames import SolverError, search
from matrixgames._tokens import splitting
from matrixgames.games import TokenGame
from matrixgames.search import _sweep
from tests.tokens.positions import MIDGAME, end_of_line, plain

GAME, VALUE = TokenGame(tokens=(9, 7)), Fraction(1, 7)


@pytest.fixture(autouse=True)
def small_tasks(monkeypatch):
    search.best_move(TokenGame(2, 2, 2))  # workers then find the kernels in the cache
    monkeypatch.setattr(splitting, "TASK_NODES", 10_000)
    monkeypatch.setattr(_sweep, "_NODES_BEFORE_SPLITTING", 10_000)


@pytest.mark.parametrize("task_nodes", [5, 300])
def test_every_move_has_the_same_value_when_split(task_nodes, monkeypatch):
    monkeypatch.setattr(splitting, "TASK_NODES", task_nodes)
    game = TokenGame()
    state = game.position(MIDGAME + " C-IV:1" * (task_nodes == 5))
    with ThreadPoolExecutor(3) as pool:
        split = search.analyze(game, state, executor=pool)
    assert {e.move: e.value for e in split} == {
        e.move: e.value for e in search.analyze(game, state)
    }
    assert all(end_of_line(game, state, e.line) == e.value for e in split)


def test_a_split_solve_resumes_from_its_checkpoint(tmp_path):
    with ThreadPoolExecutor(2) as pool:
        part = search.best_move(
            GAME, None, search.Limit(nodes=150_000), executor=pool, path=tmp_path / "c"
        )
        assert part.lower <= VALUE <= part.upper
        assert search.best_move(GAME, executor=pool, path=tmp_path / "c").value == VALUE


def test_a_sweep_on_spawned_processes():
    games = [GAME, TokenGame(3, 2, 4), TokenGame(2, 2, (5, 1))]
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        found = search.sweep(games, executor=pool).evaluations
    assert list(found) == games
    assert [e.value for e in found.values()] == [VALUE, Fraction(-2, 7), Fraction(5, 4)]


def test_a_broken_executor_is_an_error_and_no_answer():
    with ThreadPoolExecutor(1) as pool:
        pass
    with pytest.raises(SolverError, match="the executor failed"):
        search.best_move(GAME, executor=pool)


@pytest.mark.slow
def test_dask_with_a_worker_killed_mid_run(cli):
    distributed = pytest.importorskip("distributed")
    settings = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 60}
    settings["scheduler_kwargs"] = {"dashboard_address": "127.0.0.1:0", "dashboard": False}
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **settings) as cluster,
        distributed.Client(cluster) as client,
    ):
        victims = [next(iter(cluster.workers.values())).pid]

        def kill_once(report):
            if victims and report.partial.nodes > 30_000:
                psutil.Process(victims.pop()).kill()

        found = search.best_move(GAME, executor=client.get_executor(pure=False), progress=kill_once)
        assert found.value == VALUE and not victims
        small = "--grid", "3x2", "--tokens", 4, "--scheduler", cluster.scheduler_address, "--json"
        assert cli("tokens", "solve", *small).json["value"] == "-2/7"
        assert cli("tokens", "sweep", *small).json["games"][0]["value"] == "-2/7"


@pytest.mark.parametrize("solve", [search.best_move, lambda game, **o: search.sweep([game], **o)])
def test_an_executor_that_drops_its_tasks_is_an_error(solve):
    busy = threading.Event()
    with ThreadPoolExecutor(1) as pool:
        pool.submit(busy.wait)
        try:
            with pytest.raises(SolverError, match="dropped its tasks"):
                solve(
                    TokenGame(3, 3, 4),
                    executor=pool,
                    progress=lambda report: pool.shutdown(wait=False, cancel_futures=True),
                )
        finally:
            busy.set()


def test_a_variant_in_a_sweep_is_solved_whole(monkeypatch):
    monkeypatch.setattr(_sweep, "_NODES_BEFORE_SPLITTING", 5)
    games = [TokenGame(1, 2, 2), plain(TokenGame(1, 2, 2))]
    with ThreadPoolExecutor(1) as pool:
        found = search.sweep(games, executor=pool).evaluations
    assert [(each.value, each.proven) for each in found.values()] == [(2, True)] * 2
