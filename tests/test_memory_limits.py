"""Work that cannot fit in memory is refused before it starts."""

import numpy as np
import pytest

from matrixgames import TooLargeError, formats, lp, markov, matchups

GAME = np.random.default_rng(0).random((300, 300))
COIN = markov.Chain.from_function(0, lambda n: [] if n else [(0, 0.5), (1, 0.5)])
JOBS = {
    "floats": lambda: lp.solve(GAME),
    "exact": lambda: lp.solve(GAME, exact=True),
    "dominance": lambda: lp.dominance(GAME),
    "entropy": lambda: lp.max_entropy(GAME),
    "constrained": lambda: lp.solve_constrained(GAME),
    "csv": lambda: formats.parse(("1," * 299 + "1\n") * 300),
    "json": lambda: formats.parse(str([[1] * 300] * 300)),
    "matrix": lambda: markov.Chain.from_matrix(GAME / GAME.sum(axis=1, keepdims=True)),
    "lengths": lambda: COIN.absorption().length_distribution(10**5),
    "redraws": lambda: matchups.rate([("ann", "bob")], redraws=10**5),
    "records": lambda: matchups.parse(f"""[{'{"winner": "a", "loser": "b"},' * 9999}{{}}]"""),
}


@pytest.mark.parametrize("job", JOBS)
def test_with_little_free(job, monkeypatch):
    monkeypatch.setattr("matrixgames._runtime.memory._NO_BURDEN", 0)
    monkeypatch.setattr("matrixgames._runtime.memory.available_memory", lambda: 400_000)
    with pytest.raises(TooLargeError, match="of memory, and 400 kB is free"):
        JOBS[job]()


def test_whole_floats_take_no_room_for_fractions(monkeypatch):
    monkeypatch.setattr("matrixgames._runtime.memory._NO_BURDEN", 0)
    monkeypatch.setattr("matrixgames._runtime.memory.available_memory", lambda: 2_000_000)
    first = {0: 1}
    assert lp.exploitability(GAME.round(), first, first, exact=True) == 1
