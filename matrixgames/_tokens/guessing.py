"""Estimates, from searches that try few moves or stop early. Nothing here is a proof."""

import itertools
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from matrixgames._runtime.budget import Budget
from matrixgames._token_board.state import TokenMove, TokenState, empty_squares
from matrixgames._tokens.engine.terms import FULL_WIDTH, at_least, holding
from matrixgames._tokens.inquiry import Inquiry, simplest_score

if TYPE_CHECKING:
    from matrixgames._tokens.engine.engine import Engine

_WIDTHS = (1, 2, 3, 4, 6, 9, 14, 22, 35)
_PLAYED_OUT = 16  # with more empty squares, searches deepen as they widen
_FIRST_STEP = 0.03
_NARROW_PRECISION = 0.012
_FULL_PRECISION = 1e-6


class Effort(NamedTuple):
    """The moves tried in each position, and how many moves ahead."""

    width: int
    depth: int


class Guess(NamedTuple):
    value: float
    move: TokenMove | None


GLANCE = Effort(1, 1)


def rising_efforts(state: TokenState) -> Iterator[Effort]:
    empties = empty_squares(state)
    if empties <= _PLAYED_OUT:
        return (Effort(width, empties) for width in _WIDTHS)
    return (Effort(2 + step // 2, 6 + step + step % 2) for step in itertools.count())


def guess(engine: "Engine", known: Inquiry, near: float, effort: Effort, budget: Budget) -> Guess:
    """Step away from `near` until the value is passed, then bisect."""
    state, low, high = known.state, known.lower, known.upper
    horizon = max(0, empty_squares(state) - effort.depth)
    precision = _FULL_PRECISION if effort.width == FULL_WIDTH else _NARROW_PRECISION
    threshold, step, move = near, _FIRST_STEP, None
    while high - low > precision:
        if not low < threshold < high:
            threshold = (low + high) / 2
        winner, score, found = engine.test(
            state, at_least(threshold), budget, width=effort.width, horizon=horizon
        )
        if winner:
            high = max(low, score)
            threshold = high - step
        else:
            low = min(high, score)
            threshold = low + step
        move, step = found or move, 3 * step
    if move is None and effort.depth:
        threshold = holding(known.secured, state.turn)
        move = engine.test(state, threshold, budget, width=effort.width, horizon=horizon).move
    return Guess(simplest_score(low, high), move)
