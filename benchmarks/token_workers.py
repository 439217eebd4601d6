"""The token search on worker processes: `python -m benchmarks.token_workers`."""

import logging
import multiprocessing
import os
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial

import distributed
import psutil

from benchmarks.harness import duration, print_table, timed
from matrixgames import search
from matrixgames.games import TokenGame

solve = partial(search.best_move, book=False, threads=2, memory=512 << 20)


def load_engine():
    solve(TokenGame(2, 2, 2))
    time.sleep(0.05)  # so that the others get a task too
    return os.getpid()


@contextmanager
def processes(count):
    with ProcessPoolExecutor(count, multiprocessing.get_context("spawn")) as pool:
        ready = set()
        while len(ready) < count:
            ready |= {task.result() for task in [pool.submit(load_engine) for _ in range(count)]}
        yield pool, []


@contextmanager
def dask(count):
    settings = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": logging.CRITICAL}
    settings["memory_limit"] = 0
    settings["scheduler_kwargs"] = {"dashboard_address": "127.0.0.1:0", "dashboard": False}
    with (
        distributed.LocalCluster(n_workers=count, threads_per_worker=1, **settings) as local,
        distributed.Client(local) as client,
    ):
        process_ids = list(client.run(load_engine).values())
        assert len(process_ids) == count
        yield client.get_executor(pure=False), process_ids


def on_workers(game, workers, kill_after=None):
    """The evaluation, its seconds, and the seconds of start-up."""
    start = time.perf_counter()
    with workers as (executor, process_ids):
        victims = process_ids[: bool(kill_after)]

        def kill_one(report):
            if victims and report.partial.nodes > kill_after:
                psutil.Process(victims.pop()).kill()

        ready = time.perf_counter()
        found = solve(game, executor=executor, progress=kill_one if victims else None)
        assert not victims
        return found, time.perf_counter() - ready, ready - start


def millions(nodes):
    return f"{nodes / 1e6:.3g} M"


def on_one_thread(game):
    return *timed(partial(solve, game, threads=1)), None


def middle(runs):
    return sorted(runs, key=lambda run: run[1])[len(runs) // 2]


def compare(game):
    pairs = [(on_one_thread(game), on_workers(game, processes(2))) for _ in range(3)]
    one, two = zip(*pairs, strict=True)
    runs = {"1 thread": middle(one), "2 processes": middle(two)}
    (alone, least, _), rows = runs["1 thread"], []
    runs["8 processes"] = on_workers(game, processes(8))
    runs["Dask, 2 workers"] = on_workers(game, dask(2))
    runs["Dask, 8 workers, one killed"] = on_workers(game, dask(8), alone.nodes // 3)
    for name, (found, seconds, start_up) in runs.items():
        assert found.value == alone.value
        work = millions(found.nodes), f"{found.nodes / alone.nodes:.2f}×"
        speed = duration(seconds), f"{least / seconds:.2f}×"
        rows.append([name, *work, *speed, duration(start_up) if start_up else ""])
    header = ["run", "nodes", "overhead", "time", "speed", "start-up"]
    print_table(f"{game}, worth {alone.value}", header, rows)


class TimedPool(ThreadPoolExecutor):
    """Keeps the seconds that each task was out."""

    def __init__(self, workers):
        super().__init__(workers)
        self.seconds = []

    def submit(self, *task):
        start, future = time.perf_counter(), super().submit(*task)
        future.add_done_callback(lambda _: self.seconds.append(time.perf_counter() - start))
        return future


def many_workers(game):
    alone, seconds = timed(partial(solve, game, threads=1))
    rows = [["1 thread", millions(alone.nodes), "1.00×", duration(seconds), ""]]
    for count in (8, 32):
        with TimedPool(count) as pool:
            found, seconds = timed(partial(solve, game, executor=pool, memory=64 << 20))
        assert found.value == alone.value
        overhead, busy = found.nodes / alone.nodes, sum(pool.seconds) / seconds / count
        rows.append(
            [f"{count} workers", millions(found.nodes), f"{overhead:.2f}×", "", f"{busy:.0%}"]
        )
    header = ["run", "nodes", "overhead", "time", "workers with a job"]
    print_table(f"{game}, worth {alone.value}", header, rows)


def main():
    with ThreadPoolExecutor(1) as pool:
        solve(TokenGame(2, 2, 2), executor=pool)
    compare(TokenGame(tokens=15))
    many_workers(TokenGame(5, 5, 10))


if __name__ == "__main__":
    main()
