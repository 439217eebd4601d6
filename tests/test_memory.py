"""A result that is dropped frees its arrays at once, without waiting for the cycle collector."""

import gc
import tracemalloc
from contextlib import suppress

import numpy as np
import pytest

from matrixgames import lp, markov, search, stochastic
from matrixgames.games import HomeRowLudo, Ludo, TokenGame, Ur

PAYOFFS = np.random.default_rng(0).integers(-100, 101, (400, 400))


class PlainLudo(Ludo):
    """A subclass gets the generic solver."""


def interrupt(progress):
    if progress.done:
        raise KeyboardInterrupt


def interrupted_table(folder):
    with suppress(KeyboardInterrupt):
        stochastic.solve(Ur(pieces=3), progress=interrupt)


WORK = {
    "Ur": lambda folder: stochastic.solve(Ur(pieces=3), tolerance=1e-3),
    "stored Ur": lambda folder: stochastic.solve(Ur(pieces=3), tolerance=1e-3, path=folder / "t"),
    "interrupted Ur": interrupted_table,
    "generic": lambda folder: stochastic.solve(PlainLudo(pegs=1)),
    "chain": lambda folder: markov.Chain.from_game(HomeRowLudo(3, 4)).absorption().expected_steps,
    "matrix": lambda folder: lp.solve(PAYOFFS),
    "tokens": lambda folder: search.best_move(TokenGame(tokens=7), book=False),
    "tokens, limited": lambda folder: search.analyze(TokenGame(), limit=search.Limit(nodes=30_000)),
}


def array_bytes():
    only_arrays = tracemalloc.DomainFilter(True, np.lib.tracemalloc_domain)
    return sum(
        trace.size for trace in tracemalloc.take_snapshot().filter_traces([only_arrays]).traces
    )


@pytest.mark.parametrize("name", WORK)
def test_no_cycle_holds_large_arrays(name, tmp_path_factory):
    WORK[name](tmp_path_factory.mktemp("warm"))
    gc.disable()
    tracemalloc.start()
    try:
        WORK[name](tmp_path_factory.mktemp("measured"))
        held = array_bytes()
        gc.collect()
        assert held - array_bytes() < 20_000
    finally:
        tracemalloc.stop()
        gc.enable()
