"""Compiling in the background, so that the page opens at once."""

import gc
import threading
from functools import cache

from matrixgames import lp, markov, search, stochastic
from matrixgames.explorer._work import Channel
from matrixgames.games import MooseHunt, TokenGame, Ur

_SECONDS_BETWEEN_NOTICES = 0.25

_engine_ready = threading.Event()


@cache
def start_warming_up() -> threading.Thread:
    thread = threading.Thread(target=_warm_up, daemon=True)
    thread.start()
    return thread


def wait_for_engine(channel: Channel) -> None:
    start_warming_up()
    while not _engine_ready.wait(_SECONDS_BETWEEN_NOTICES):
        channel.send({"compiling": True})


def _warm_up() -> None:
    try:
        _run_small_jobs()
    except Exception:
        if threading.main_thread().is_alive():  # else Python is being taken down around the jobs
            raise


def _run_small_jobs() -> None:
    """A small job of each view, the first seen first."""
    try:
        search.analyze(TokenGame(2, 2, 2), threads=1, memory=1 << 20)
    finally:
        _engine_ready.set()
    lp.explain([[1, 0], [0, 1]])
    stochastic.solve(Ur(pieces=1), threads=1)
    markov.Chain.from_game(MooseHunt()).absorption().length_distribution()
    gc.freeze()  # else each full collection walks all of Numba and SciPy, for some 60 ms
