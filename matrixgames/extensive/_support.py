"""A short cut to the end of self-play: keep to the actions that it has found worth playing.

The best strategy within those, against any reply at all, is a far smaller linear program.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from matrixgames._runtime.arrays import Floats
from matrixgames.extensive._plans import each_action, likeliest, normalised, plan_of, stakes
from matrixgames.extensive._program import SequenceProgram
from matrixgames.extensive._sequence_form import SequenceForm, Side, size_of

_LEAST_REACH = 1e-4


def best_within_support(
    form: SequenceForm, strategies: Sequence[Floats], largest: float, tick: Callable[[], object]
) -> list[Floats] | None:
    """None if a program would have a size above `largest`, or fails."""
    programs = []
    for player in 0, 1:
        other = form.sides[1 - player]
        own = _support(form.sides[player], strategies[player])
        replies = np.append(True, each_action(other, stakes(other, own.astype(float)) > 0))
        rows, columns = (replies, own) if player else (own, replies)
        matrix = form.matrix[rows][:, columns]
        if size_of(matrix) > largest:
            return None
        sides = _part(form.sides[0], rows), _part(form.sides[1], columns)
        programs.append((own, SequenceProgram(sides, matrix)))
    improved = []
    for player, (own, program) in enumerate(programs):
        if (solved := program.solve(tick)) is None:
            return None
        side = form.sides[player]
        weights = strategies[player] * ~np.append(True, each_action(side, own[side.parents]))
        weights[own] = solved[player]
        improved.append(normalised(side, weights))
    return improved


def _support(side: Side, strategy: Floats) -> Any:
    """The sequences that are played often enough, and after each the likeliest way to go on."""
    is_usual = (plan_of(side, strategy) >= _LEAST_REACH) | (strategy == likeliest(side, strategy))
    return plan_of(side, is_usual.astype(float)) > 0


def _part(side: Side, kept: Any) -> Side:
    """The sets and sequences of these sequences alone. The payoffs are left as they were."""
    numbers = np.cumsum(kept) - 1
    widths = np.add.reduceat(kept.astype(np.int32), side.starts[:-1])
    starts = np.cumsum(np.append(1, widths[widths > 0]))
    return side._replace(starts=starts, parents=numbers[side.parents[widths > 0]])
