"""Backing values up a line, against the truth of small games."""

import random
from dataclasses import replace
from functools import partial

import pytest

from matrixgames import search
from matrixgames.explorer._token_review import backed_up
from matrixgames.games import TokenGame

solved = partial(search.best_move, threads=1, memory=1 << 20)


def blurred(truth, rng):
    """A search that did not finish: sound bounds, and any estimate and move within them."""
    lower, upper = truth.value - rng.randrange(3), truth.value + rng.randrange(3)
    if lower == upper:
        return truth
    return replace(truth, value=rng.uniform(lower, upper), lower=lower, upper=upper, proven=False)


@pytest.mark.parametrize("seed", range(12))
def test_values_stay_sound_and_no_move_gains(seed):
    rng, game = random.Random(seed), TokenGame(2, 3, (5, 5))
    states, moves, others = [game.initial_state()], [], []
    while legal := game.moves(states[-1]):
        moves.append(rng.choice(legal[::3]))
        other = rng.choice(legal)
        rival = blurred(solved(game, game.play(states[-1], other)), rng)
        others.append(replace(rival, move=other) if rng.random() < 0.5 else None)
        states.append(game.play(states[-1], moves[-1]))
    truths = [solved(game, state) for state in states]
    searched = [*(blurred(truth, rng) for truth in truths[:-1]), truths[-1]]
    values = backed_up([state.turn for state in states[:-1]], moves, searched, others)

    for state, found, truth in zip(states, values, truths, strict=True):
        assert found.lower <= truth.value <= found.upper
        assert found.proven == (found.lower == found.upper)
        if found.proven and found.move:
            assert solved(game, game.play(state, found.move)).value == truth.value
    for state, before, after in zip(states, values, values[1:], strict=False):
        assert (before.value - after.value) * (-1 if state.turn else 1) >= -1e-12


def test_a_hopeful_estimate_is_corrected_and_is_no_loss():
    truth = solved(TokenGame(2, 2, 2))
    hopeful = replace(truth, value=truth.value + 4.0, lower=-9, upper=9, proven=False)
    before, after = backed_up([0], ["played"], [hopeful, truth], [None])
    assert (before.value, before.move, before.proven) == (after.value, "played", False)
