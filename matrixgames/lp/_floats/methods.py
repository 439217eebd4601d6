"""Which float methods a game gets, and in what order. Each is imported when its turn comes."""

from collections.abc import Iterator
from dataclasses import replace

from matrixgames._runtime.arrays import MAX_DENSE_CELLS, dense, is_sparse
from matrixgames.lp._floats import pivoting
from matrixgames.lp._floats.certificate import Candidate, CentredGame
from matrixgames.lp._waiting import Report

OURS = ("auto", "native")

_QUICKLY_EXACT_CELLS = 400
"""Up to here a failed answer is best repaired by solving exactly."""
SLOWLY_EXACT_CELLS = 10_000
"""From here on that is the last resort."""


def candidates(game: CentredGame, backend: str, report: Report) -> Iterator[Candidate]:
    """The back end's answer, then ever more laborious repairs."""
    m, n = game.matrix.shape
    if backend not in OURS:
        from matrixgames.lp._backends import programs

        for candidate in programs.candidates(game, backend, report):
            yield from _and_refined(game, candidate)
        if m * n <= _QUICKLY_EXACT_CELLS:
            return
    if not is_sparse(game.payoffs):
        yield from _dense_candidates(game, report)
    if m * n > SLOWLY_EXACT_CELLS:  # as is every game that is kept sparse
        from matrixgames.lp._backends import sparse

        yield from sparse.candidates(game, report)
    if is_sparse(game.payoffs) and m * n <= MAX_DENSE_CELLS:
        yield from _dense_candidates(replace(game, payoffs=dense(game.payoffs)), report)


def _dense_candidates(game: CentredGame, report: Report) -> Iterator[Candidate]:
    m, n = game.matrix.shape
    simplex_first = min(m, n) < 400 and (min(m, n) < 100 or m * n < 500_000)
    if simplex_first:
        yield from _and_refined(game, pivoting.candidate(game, report))
    if m * n > _QUICKLY_EXACT_CELLS:
        from matrixgames.lp._floats import balancing, interior, screening

        yield from balancing.candidates(game, report)
        if not simplex_first:
            yield from screening.candidates(game, report)
        yield from interior.candidates(game, report)
    if not simplex_first:
        yield from _and_refined(game, pivoting.candidate(game, report))


def _and_refined(game: CentredGame, candidate: Candidate) -> Iterator[Candidate]:
    yield candidate
    if not is_sparse(game.payoffs) and game.payoffs.size > _QUICKLY_EXACT_CELLS:
        from matrixgames.lp._floats.support import refined

        yield refined(game, candidate)
