"""Estimates, from beam searches, which try few moves or stop early. Nothing here is a proof."""

import itertools
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from matrixgames._runtime.budget import Budget
from matrixgames._token_board.limits import MAX_TOKENS
from matrixgames._token_board.state import TokenMove, TokenState, empty_squares
from matrixgames._tokens.bounds import Bounds, simplest_score
from matrixgames._tokens.engine.scores import FULL_WIDTH, LEARNED_FROM, at_least, holding
from matrixgames.games import TokenGame

if TYPE_CHECKING:
    from matrixgames._tokens.engine.engine import Engine

_WIDTHS = (1, 2, 3, 4, 6, 9, 14, 22, 35)
_SMALL_GRID = 16  # with more empty squares, searches deepen as they widen
_LEARNED_ABOVE = 8  # empty squares
_FIRST_STEP = 0.03
_NARROW_PRECISION = 0.012
_FULL_PRECISION = 1e-6


class Beam(NamedTuple):
    """The moves tried in each position, and how many moves ahead."""

    width: int
    depth: int


class Estimate(NamedTuple):
    value: float
    move: TokenMove | None


ONE_PLY = Beam(1, 1)


def is_large(game: TokenGame, state: TokenState) -> bool:
    """Whether the learned estimate serves: the end is far, and the piles are as in its training."""
    is_usual = game.min_pile == 1 and (game.max_pile or MAX_TOKENS) >= max(state.hands)
    is_far = game.rows * game.columns > _SMALL_GRID and empty_squares(state) > _LEARNED_ABOVE
    return is_usual and is_far and all(state.hands)


def widening_beams(state: TokenState, is_learned: bool) -> Iterator[Beam]:
    empties = empty_squares(state)
    if is_learned:
        depths = (min(1 + step, empties - LEARNED_FROM) for step in itertools.count())
        return (Beam(16 + 2 * step, depth) for step, depth in enumerate(depths))
    if empties <= _SMALL_GRID:
        return (Beam(width, empties) for width in _WIDTHS)
    return (Beam(2 + step // 2, 6 + step + step % 2) for step in itertools.count())


def beam_search(
    engine: "Engine", known: Bounds, near: float, beam: Beam, budget: Budget
) -> Estimate:
    """Step away from `near` until the value is passed, then bisect."""
    state, low, high = known.state, known.lower, known.upper
    horizon = max(0, empty_squares(state) - beam.depth)
    precision = _FULL_PRECISION if beam.width == FULL_WIDTH else _NARROW_PRECISION
    threshold, step, move = near, _FIRST_STEP, None
    while high - low > precision:
        if not low < threshold < high:
            threshold = (low + high) / 2
        winner, score, found = engine.test(
            state, at_least(threshold), budget, width=beam.width, horizon=horizon
        )
        if winner:
            high = max(low, score)
            threshold = high - step
        else:
            low = min(high, score)
            threshold = low + step
        move, step = found or move, 3 * step
    if move is None and beam.depth:
        threshold = holding(known.secured, state.turn)
        move = engine.test(state, threshold, budget, width=beam.width, horizon=horizon).move
    return Estimate(simplest_score(low, high), move)
