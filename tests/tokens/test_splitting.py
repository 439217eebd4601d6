import multiprocessing
import pickle
import random
import subprocess
import sys
import threading
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from fractions import Fraction
from functools import partial
from itertools import chain, repeat
from types import SimpleNamespace
from unittest.mock import Mock

import psutil
import pytest

from matrixgames import SolverError, __version__, search
from matrixgames._runtime.budget import Budget
from matrixgames._search import executors
from matrixgames._tokens.bounds import Bounds
from matrixgames._tokens.engine.scores import above
from matrixgames._tokens.engine.sharing import SharingEngine
from matrixgames._tokens.searcher import Searcher
from matrixgames._tokens.splitting import crew, splitter, task
from matrixgames.cli._tokens_text import run_showing_part
from matrixgames.games import TokenGame
from matrixgames.progress import Progress
from matrixgames.search import _sweep
from tests.tokens.positions import MIDGAME, end_of_line, plain

GAME, VALUE = TokenGame(tokens=(9, 7)), Fraction(1, 7)


@pytest.fixture(autouse=True)
def small_trials(monkeypatch):
    search.best_move(TokenGame(2, 2, 2))  # workers then find the kernels in the cache
    monkeypatch.setattr(_sweep, "_NODES_BEFORE_SPLITTING", 10_000)


class Pretend(Executor):
    """Workers that take turns. Each runs a task at once, and answers when its nodes have passed."""

    def __init__(self, workers, monkeypatch):
        self.free = [task._Seat() for _ in range(workers)]
        self.queue, self.busy, self.nodes, self.patch = [], [], 0, monkeypatch.setattr
        self.patch(crew, "finished_soon", self.wait)
        self.patch(crew.Crew, "delay", 500)
        self.patch(crew, "time", SimpleNamespace(monotonic=lambda: self.nodes / 1e6))

    def submit(self, function, *arguments):
        self.queue.append((Future(), partial(function, *arguments)))
        return self.queue[-1][0]

    def wait(self, _):
        while self.queue and self.free:
            (future, work), seat = self.queue.pop(0), self.free.pop(0)
            self.patch(task, "_seat", seat)
            report = work()
            end = self.nodes + 1 + (report.outcome.attempt.nodes if report.outcome else 0)
            self.busy.append((end, future, report, seat))
        self.busy.sort(key=lambda run: run[0])
        self.nodes, future, report, seat = self.busy.pop(0)
        future.set_result(report)
        self.free.append(seat)
        return [future]


@pytest.mark.parametrize("seed", range(12))
def test_a_split_search_agrees_with_one_thread(seed, monkeypatch):
    rng = random.Random(seed)
    monkeypatch.setattr(splitter, "LOCAL_NODES", 1)
    monkeypatch.setattr(splitter, "MOST_JOB_NODES", rng.choice([3, 30, 300]))
    options = [{}, {"passing": True}, {"min_pile": 0}, {"min_pile": 2, "max_pile": 3, "first": 1}]
    game = TokenGame(3, 3, (rng.randint(3, 7), rng.randint(3, 7)), **options[seed % 4])
    state = game.play(game.initial_state(), rng.choice(game.moves(game.initial_state())))
    found = search.best_move(game, state, executor=Pretend(rng.randint(1, 6), monkeypatch))
    assert found.value == search.best_move(game, state).value
    assert end_of_line(game, state, found.line) == found.value


def test_every_move_has_the_same_value_when_split(monkeypatch):
    monkeypatch.setattr(splitter, "LOCAL_NODES", 100)
    game = TokenGame()
    state = game.position(MIDGAME)
    with ThreadPoolExecutor(3) as pool:
        split = search.analyze(game, state, executor=pool)
    assert {e.move: e.value for e in split} == {
        e.move: e.value for e in search.analyze(game, state)
    }
    assert all(end_of_line(game, state, e.line) == e.value for e in split)


def test_no_job_grows_long_on_a_move_that_cannot_be_split(monkeypatch):
    """Ctrl-C cannot reach a worker, and a player who is alone leaves nothing to share out."""
    game, sent, send = TokenGame(4, 4, (1, 30)), [], crew.Crew.send
    monkeypatch.setattr(splitter, "LOCAL_NODES", 1)
    monkeypatch.setattr(splitter, "MOST_JOB_NODES", 10)
    monkeypatch.setattr(crew.Crew, "send", lambda *call: (sent.append(call[-1]), send(*call)))
    prover = splitter.Splitter(Pretend(2, monkeypatch), SharingEngine(game), {})
    root = Bounds(game.initial_state())
    root.prove(prover, Budget())
    assert root.lower == float(search.best_move(game).value)
    assert max(job.nodes for job in sent) == 10


def test_eight_workers_all_help_and_repeat_little(monkeypatch):
    alone, pool = search.best_move(GAME, threads=1), Pretend(8, monkeypatch)
    found = search.best_move(GAME, executor=pool)
    assert found.value == VALUE
    assert found.nodes < 1.6 * alone.nodes
    assert pool.nodes < 0.5 * alone.nodes


def test_workers_that_come_late_are_given_the_costly_proofs(monkeypatch):
    pool = Pretend(1, monkeypatch)
    game, budget = TokenGame(3, 3, 9), Budget()
    monkeypatch.setattr(splitter, "LOCAL_NODES", 1)
    prover, root = splitter.Splitter(pool, SharingEngine(game), {}), Bounds(game.initial_state())
    root.prove(prover, budget)
    first, pool.free = budget.nodes, [task._Seat()]
    assert prover.test(root.state, above(root.lower), budget).score == root.lower
    assert budget.nodes - first < first / 10


def test_a_checkpoint_holds_the_workers_proofs(tmp_path):
    whole, path = search.best_move(GAME, threads=1).nodes, tmp_path / "c"
    with ThreadPoolExecutor(2) as pool:
        part = search.best_move(GAME, None, search.Limit(nodes=50_000), executor=pool, path=path)
        assert part.lower <= VALUE <= part.upper
        assert search.best_move(GAME, executor=pool, path=path).value == VALUE
    stored = Searcher(GAME, search.Limit(), path=path).engine
    stored.test(GAME.initial_state(), above(float(VALUE)), budget := Budget())
    assert budget.nodes < whole / 100


@pytest.mark.parametrize("solve", [search.best_move, lambda game, **o: search.sweep([game], **o)])
def test_a_worker_on_another_version_is_refused_by_name(solve, tmp_path, monkeypatch):
    """Its library has nothing but a number, like one whose modules have all been renamed."""
    (tmp_path / "matrixgames.py").write_text("__version__ = '0.0.7'")

    class Elsewhere(Executor):
        def submit(self, function, source, names):
            program = f"eval({source!r}, {names | {'given': ()}!r})"
            run = subprocess.run(
                [sys.executable, "-Sc", program], cwd=tmp_path, capture_output=True
            )
            future = Future()
            future.set_exception(RuntimeError(run.stderr.decode().split("RuntimeError: ")[-1]))
            return future

    monkeypatch.setattr(crew, "_FIRST_ROLL_CALL", 1)
    wanted = rf"^every worker needs .* {__version__} .* process \d+ on .* has 0.0.7"
    with pytest.raises(executors.ExecutorError, match=wanted):
        solve(TokenGame(2, 2, 2), executor=Elsewhere())


def test_other_source_under_the_same_number_is_refused(monkeypatch):
    versions = chain(["1.0 (source a)"], repeat("1.0 (source b)"))
    monkeypatch.setattr(executors, "version", lambda: next(versions))
    with ThreadPoolExecutor(1) as pool, pytest.raises(SolverError, match=r"source a.*source b"):
        executors.result_of(executors.submit(pool, task.run_task, b""))


@pytest.mark.parametrize(
    ("error", "known", "said"),
    [
        (KeyboardInterrupt, None, "Interrupted."),
        (KeyboardInterrupt, "bounds", "Interrupted. This is known so far:"),
        (executors.ExecutorError, None, ""),
        (executors.ExecutorError, "bounds", "The workers cannot go on. This is known so far:"),
        (SolverError, "bounds", ""),  # such as proofs that contradict each other
    ],
)
def test_a_command_shows_its_part_only_while_that_stands(error, known, said, capsys):
    def work(progress):
        progress(Progress(message="", partial=known))
        raise error

    shown = []
    with pytest.raises(error):
        run_showing_part(work, shown.append)
    assert capsys.readouterr().err.strip() == said
    assert shown == ([known] if "known" in said else [])


@pytest.mark.parametrize("own", [{}, {"workers": ["a", "b"]}, {"resources": {"memory": 1}}])
def test_a_preferred_worker_never_lifts_the_users_restriction(own):
    dask = pytest.importorskip("distributed.cfexecutor")
    client = Mock()
    executors.submit(dask.ClientExecutor(client, **own), task.run_task, b"", prefer="a")
    assert client.submit.call_args.kwargs == (
        own or {"workers": ["a"], "allow_other_workers": True}
    )


def test_an_interrupt_leaves_the_executor_free_and_fit_for_use():
    def interrupt(report):
        if report.partial.nodes > 50_000:
            raise KeyboardInterrupt

    with ThreadPoolExecutor(2) as pool:
        with pytest.raises(KeyboardInterrupt):
            search.best_move(TokenGame(5, 5, 20), executor=pool, progress=interrupt)
        assert search.best_move(TokenGame(3, 3, (10, 8)), executor=pool).value == Fraction(1, 5)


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

        class Local(TokenGame):
            """Only cloudpickle can send it."""

        (local,) = search.sweep(
            [Local(1, 2, 2)], executor=client.get_executor()
        ).evaluations.values()
        assert local.value == 2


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


def test_a_task_stays_small_however_far_a_worker_lags(monkeypatch):
    pool, sizes = Pretend(3, monkeypatch), []

    def submit(executor, function, pickled, prefer):
        sizes.append(sum(len(batch.entries) for batch in pickle.loads(pickled).batches))
        if len(sizes) == 30 and pool.free:
            pool.free.pop()  # lost, but still known
        return executors.submit(executor, function, pickled)

    monkeypatch.setattr(crew, "submit", submit)
    monkeypatch.setattr(crew, "_MOST_ENTRIES", 100)
    monkeypatch.setattr(splitter, "LOCAL_NODES", 100)
    assert search.best_move(GAME, executor=pool).value == VALUE
    assert 0 < max(sizes) <= 100
