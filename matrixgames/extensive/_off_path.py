"""Sensible play where the equilibrium never goes.

An equilibrium may do anything there that invites no deviation, such as fold the best hand. So
those sets are solved again, between players who err now and then, with all else held fixed. The
new play is then taken back wherever the other player could gain by leading the game there.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from matrixgames._runtime.arrays import Floats
from matrixgames._runtime.jit import kernel
from matrixgames._trees.tree import Whole
from matrixgames.extensive._plans import (
    best_reply,
    each_action,
    likeliest,
    normalised,
    payoffs_against,
    plan_of,
    stakes,
    without_rare,
)
from matrixgames.extensive._regret import SelfPlay
from matrixgames.extensive._sequence_form import Places, SequenceForm, Side

_TREMBLE = 1e-6
_PARTS = 60
"""New play is rounded to whole parts, of which the likeliest action has this many."""
_WORK = 3e6
"""Rounds times the game's size, in each stage."""
_LEAST_ROUNDS, _MOST_ROUNDS = 12, 200
_MOST_RETREATS = 200
_NOISE = 1e-14


def off_path_play(
    form: SequenceForm,
    strategies: Sequence[Floats],
    rare: float,
    slack: float,
    tick: Callable[[], object],
) -> list[Whole]:
    """For each player, whole weights for the actions of the sets that change, and 0 elsewhere.

    Actions less likely than `rare` count as errors. Neither player's guarantee falls by more than
    about `slack`, which is in the form's scale.
    """
    sides = form.sides
    usual = [
        without_rare(side, strategy, rare) for side, strategy in zip(sides, strategies, strict=True)
    ]
    plans = [plan_of(side, strategy) for side, strategy in zip(sides, usual, strict=True)]
    free = [
        (plans[p][sides[p].parents] == 0) | (stakes(sides[p], plans[1 - p]) == 0) for p in (0, 1)
    ]
    if not any(each.any() for each in free):
        return [np.zeros(len(strategy), np.int32) for strategy in strategies]
    rounds = int(np.clip(_WORK / form.size, _LEAST_ROUNDS, _MOST_ROUNDS))
    proposals = _solve_again(SelfPlay(sides, usual, free, _TREMBLE), rounds, tick)
    changes = []
    for player, (side, proposal) in enumerate(zip(sides, proposals, strict=True)):
        parts = np.rint(_PARTS * proposal / likeliest(side, proposal)).astype(np.int32)
        old, new = strategies[player], normalised(side, parts.astype(float))
        kept = _safe_changes(side, sides[1 - player], old, new, free[player], slack, tick)
        changes.append(parts * np.append(False, each_action(side, kept)))
    return changes


def with_changes(side: Side, strategy: Any, parts: Whole) -> Any:
    """The strategy is in floats or in rationals, and stays so."""
    changed = np.append(False, each_action(side, np.add.reduceat(parts, side.starts[:-1]) > 0))
    weights = parts.astype(strategy.dtype) + 0 * strategy
    return np.where(changed, normalised(side, weights), strategy)


def _solve_again(play: SelfPlay, rounds: int, tick: Callable[[], object]) -> list[Floats]:
    """Better replies in turn settle all that needs no mixing; regrets then find the mixtures."""
    latest = play.latest()
    for _ in range(rounds):
        play.play_round(forget=True)
        earlier, latest = latest, play.latest()
        if all(map(np.array_equal, earlier, latest)):
            return latest
        tick()
    for _ in range(rounds):
        play.play_round()
        tick()
    return play.average()


def _safe_changes(
    side: Side,
    other: Side,
    old: Floats,
    new: Floats,
    free: Any,
    slack: float,
    tick: Callable[[], object],
) -> Any:
    """The sets that keep the new play. A change that is never for the worse is never undone."""
    old_plan, changed = plan_of(side, old), free.copy()
    allowed = best_reply(other, old_plan)[0][0] + slack + _NOISE
    strategy = np.where(np.append(False, each_action(side, changed)), new, old)
    for _ in range(_MOST_RETREATS):
        gains, reply = best_reply(other, plan_of(side, strategy))
        if gains[0] <= allowed:
            return changed
        values = payoffs_against(side, plan_of(other, reply))
        least_loss = (gains[0] - allowed) / len(changed)
        _retreat(side.starts, side.parents, old_plan, old, least_loss, values, changed, strategy)
        tick()
    return changed & (old_plan[side.parents] == 0)


@kernel
def _retreat(
    starts: Places,
    parents: Places,
    old_plan: Floats,
    old: Floats,
    least_loss: float,
    values: Floats,
    changed: Any,
    strategy: Floats,
) -> None:
    """Go back to the old play in each set where it does better, given these payoffs."""
    for number in range(len(parents) - 1, -1, -1):
        before = now = 0.0
        for sequence in range(starts[number], starts[number + 1]):
            before += old[sequence] * values[sequence]
            now += strategy[sequence] * values[sequence]
        if old_plan[parents[number]] * (before - now) > least_loss:
            changed[number], now = False, before
            for sequence in range(starts[number], starts[number + 1]):
                strategy[sequence] = old[sequence]
        values[parents[number]] += now
