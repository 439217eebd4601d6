"""The token search on worker processes: `python -m benchmarks.token_workers`.

Each run proves a whole game without the book, from empty tables of at most 512 MB, on workers that
share no memory and no disk. Start-up is timed apart: it lasts until every worker has loaded the
compiled engine. The calling process makes the estimates that steer the proof, on two threads while
the workers wait, and its nodes are counted. It shares the machine with the workers and Dask's
scheduler, so with more workers than cores only the nodes mean anything. The killed worker gets
SIGKILL a third of the way through, Dask replaces it, and its last job's nodes are not counted. On
5×5 the workers are threads, each with a table of its own of at most 64 MB.
"""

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


def compare(game):
    alone, least = timed(partial(solve, game, threads=1))
    rows = [["1 thread", millions(alone.nodes), "1.00×", duration(least), "1.00×", ""]]
    runs = {
        "2 processes": (processes(2),),
        "8 processes": (processes(8),),
        "Dask, 2 workers": (dask(2),),
        "Dask, 8 workers, one killed": (dask(8), alone.nodes // 3),
    }
    for name, settings in runs.items():
        found, seconds, start_up = on_workers(game, *settings)
        assert found.value == alone.value
        work = millions(found.nodes), f"{found.nodes / alone.nodes:.2f}×"
        rows.append([name, *work, duration(seconds), f"{least / seconds:.2f}×", duration(start_up)])
    header = ["run", "nodes", "overhead", "time", "speed", "start-up"]
    print_table(f"{game}, worth {alone.value}", header, rows)


def many_workers(game):
    alone, seconds = timed(partial(solve, game, threads=1))
    rows = [["1 thread", millions(alone.nodes), "1.00×", duration(seconds)]]
    for count in (8, 32):
        with ThreadPoolExecutor(count) as pool:
            found = solve(game, executor=pool, memory=64 << 20)
        assert found.value == alone.value
        overhead = f"{found.nodes / alone.nodes:.2f}×"
        rows.append([f"{count} workers", millions(found.nodes), overhead, ""])
    print_table(f"{game}, worth {alone.value}", ["run", "nodes", "overhead", "time"], rows)


def main():
    with ThreadPoolExecutor(1) as pool:
        solve(TokenGame(2, 2, 2), executor=pool)
    compare(TokenGame(tokens=15))
    many_workers(TokenGame(5, 5, 10))


if __name__ == "__main__":
    main()
