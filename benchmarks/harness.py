"""Timing and reporting, shared by the benchmarks."""

import resource
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any

from numba.core import event

Work = Callable[[], Any]
Clock = Callable[[], float]


def timed(work: Work, clock: Clock = time.perf_counter) -> tuple[Any, float]:
    """The result and the seconds. A run that had to compile a kernel is done once more."""
    for _ in range(2):
        with event.install_recorder("numba:compile") as compilations:
            start = clock()
            result = work()
            seconds = clock() - start
        if not compilations.buffer:
            break
    return result, seconds


def best_time(work: Work, *, repeats: int = 3, clock: Clock = time.perf_counter) -> float:
    """The shortest of several runs, in seconds."""
    return min(timed(work, clock)[1] for _ in range(repeats))


def cpu_time(work: Work, *, repeats: int = 3) -> float:
    return best_time(work, repeats=repeats, clock=time.process_time)


def capped_time(work: Work, cap: float) -> tuple[Any, float, str]:
    """For a slow peer, in a forked process: its result, its seconds, and "over " if stopped."""
    context = get_context("fork")
    answers, sender = context.Pipe(duplex=False)
    process = context.Process(target=lambda: sender.send(timed(work)))
    process.start()
    sender.close()  # so that a crash is an EOFError, and not a slow run
    try:
        return (*answers.recv(), "") if answers.poll(cap) else (None, cap, "over ")
    finally:
        process.kill()
        process.join()


def in_fresh_process(work: Callable[..., Any], *arguments: Any) -> Any:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def peak_megabytes() -> float:
    if sys.platform == "linux":  # where `ru_maxrss` starts from the parent's peak
        return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) * 1024 / 1e6
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6


def duration(seconds: float) -> str:
    for unit, size in (("s", 1), ("ms", 1e-3), ("µs", 1e-6)):
        if seconds >= size:
            return f"{float(f'{seconds / size:.3g}'):,g} {unit}"
    return f"{seconds * 1e9:.0f} ns"


def ratio(theirs: float, ours: float) -> str:
    return f"{theirs / ours:,.{0 if theirs >= 10 * ours else 1}f}×"


def print_table(title: str, header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """A Markdown table. `python -m benchmarks --write` puts it into docs/benchmarks.md."""
    print(f"\n### {title}\n")
    for line in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(map(str, line)) + " |", flush=True)
