"""What the proof assumes of Ur's sweeps, against the plain rules."""

import random

import numpy as np
import pytest

from matrixgames._tables.cost import entries_needed
from matrixgames._tables.layout import layout_of
from matrixgames._tables.stage import ROUNDING
from matrixgames.games import Ur

RULES = ["finkel", "blitz", "masters", "aseb"]


def after_each_roll(game, state):
    """Each roll's chance, and the states that its moves reach."""
    for rolled, chance in game.outcomes(state, "roll"):
        yield chance, [game.outcomes(rolled, move)[0][0] for move in game.moves(rolled)]


@pytest.mark.parametrize("rules", RULES)
def test_parts_cover_their_stage_and_lead_to_no_later_part(rules):
    game = Ur(rules, 2)
    layout = layout_of(game)
    parts = [part for stage in layout.stages for part in layout.parts(stage)]
    owners = np.zeros(layout.positions, int)
    for number, part in enumerate(parts, 1):
        for pair in np.concatenate([task._list()[0] for task in part.tasks]):
            for start in set(pair["starts"]):
                block = owners[start : start + pair["heads"].prod()]
                assert not block.any()
                block[:] = number
    first = layout.stages[0].start
    assert owners[first:].all() and not owners[:first].any()
    assert sum(part.share for part in parts) == pytest.approx(len(layout.stages))
    for place in random.Random(0).sample(range(first, layout.positions), 300):
        for _, reached in after_each_roll(game, game.position_at(place)):
            assert max(owners[game.index(state)] for state in reached) <= owners[place]


@pytest.mark.parametrize("rules", ["finkel", "blitz"])
def test_an_update_is_one_step_of_best_play_for_any_number_of_heads(rules):
    """On random values, for a pair of each shape."""
    game, rng = Ur(rules, 4 if rules == "finkel" else 3), np.random.default_rng(0)
    layout = layout_of(game)
    stage = layout.stages[-1]
    values = rng.uniform(-0.5, 0.5, entries_needed(layout))
    tasks = [task for part in layout.parts(stage) for task in part.tasks]
    shapes = {}
    for task in tasks:
        for place, heads in enumerate(task._list()[0]["heads"].tolist()):
            shapes[tuple(heads)] = task, place
    assert all(len(set(counts)) == game.pieces + 1 for counts in zip(*shapes, strict=True))
    for task, place in shapes.values():
        alone = type(task)(task._board, stage, task._tails[place : place + 1])
        for _ in range(60):  # a capture can lead to the same pair, with the sides swapped
            alone(values, (0, 0), 0.0, 0.0)
        (pair,) = alone._list()[0]
        for number in rng.choice(pair["starts"], 12) + rng.integers(pair["heads"].prod(), size=12):
            state = game.position_at(int(number))
            expected = sum(
                chance * max(values[game.index(s)] * (-1) ** s.turn for s in reached)
                for chance, reached in after_each_roll(game, state)
            )
            assert abs(values[number] - expected) <= ROUNDING
