"""Pruning by a mix: the kernel against a twin in fractions, and the twin against brute force."""

import math
import random
from fractions import Fraction

import numpy as np
import pytest

from matrixgames._runtime.budget import Budget
from matrixgames._runtime.jit import kernel
from matrixgames._tokens.engine.engine import Engine
from matrixgames._tokens.engine.guarantee import guarantee
from tests.tokens.brute_force import brute_value, random_variant


def plain_guarantee(game, state, side, mix, goal):
    """Whether `side` can keep every line up to `goal` with this mix, by one pile in each."""
    sign, most = 1 - 2 * side, game.max_pile or 64
    hand, threat = (h if h >= game.min_pile else 0 for h in state.hands[::sign])
    chances = [Fraction(weight, sum(mix)) for weight in mix]
    squares = [[(row, column) for column in range(game.columns)] for row in range(game.rows)]

    def pile(lack, chance):
        tokens = max(1, game.min_pile, math.ceil(lack / chance)) if chance else math.inf
        return tokens if tokens <= most else math.inf

    def loss(on_offer):
        return min(threat * max(on_offer), most * sum(on_offer))

    answers, openings = [], []
    for line in zip(*squares, strict=True) if side else squares:
        cells = [(state.grid[r][c], (r, c) in state.closed) for r, c in line]
        lack = goal - sum(sign * cell * p for (cell, _), p in zip(cells, chances, strict=True))
        empty = [p for cell, p in zip(cells, chances, strict=True) if not any(cell)]
        empty = sorted([*empty, 0, 0], reverse=True)
        if lack > 0 and state.passed and state.turn != side:
            return False
        exposed = lack + loss(empty)
        answers.append(pile(exposed, empty[1 if threat else 0]) if exposed > 0 else 0)
        openings.append(pile(lack + loss(empty[1:]), empty[0]))
    plans = [answers]
    if state.turn == side:
        plans += [[*answers[:i], first, *answers[i + 1 :]] for i, first in enumerate(openings)]
    return min(map(sum, plans)) <= hand


@kernel(_nrt=False)
def fast_guarantee(workers, side, mover, mixes):
    worker = workers[0]
    for choice in range(8):
        worker.mix[side, choice] = mixes[choice]
    return guarantee(worker, side, mover, worker.mix)


def cases(rng, games, empties, most_tokens, largest_side):
    for _ in range(games):
        game = random_variant(rng, rng.randint(1, empties), most_tokens, largest_side)
        state = game.initial_state()
        if game.passing and game.moves(state) and rng.random() < 0.5:
            state = game.play(state, "pass")
        if game.moves(state):
            yield game, state


def random_mix(rng, game, side):
    mix = rng.choices([0, 0, 1, 1, 2, 3, 7], k=game.rows if side else game.columns)
    return mix if any(mix) else [1] * len(mix)


@pytest.mark.parametrize("seed", range(2))
def test_the_twin_promises_no_more_than_brute_force_finds(seed):
    rng, tight = random.Random(seed), 0
    for game, state in cases(rng, 30, 4, 4, 3):
        for side, value in enumerate(sign * brute_value(game, state) for sign in (1, -1)):
            mixes = [random_mix(rng, game, side) for _ in range(12)]
            beyond = value + Fraction(1, 1000)
            assert not any(plain_guarantee(game, state, side, m, beyond) for m in mixes), game
            tight += any(plain_guarantee(game, state, side, m, value) for m in mixes)
    assert tight > 15


def test_the_kernel_agrees_with_the_twin():
    rng, pruned = random.Random(0), 0
    for game, state in cases(rng, 150, 20, 30, 6):
        engine = Engine(game, memory=1 << 14)
        engine.test(state, 0.5, Budget(), width=1, horizon=63)  # sets the position
        worker = engine.workers[0]
        for side in (0, 1) * 4:
            mix, goal = (
                random_mix(rng, game, side),
                Fraction(rng.randint(-40, 8), rng.randint(1, 9)),
            )
            worker["goal"][0, side] = float(goal)
            bound = fast_guarantee(worker, side, state.turn, np.array([*mix, *[0] * 8], float))
            assert (bound >= float(goal)) == plain_guarantee(game, state, side, mix, goal), game
            if bound >= float(goal):
                pruned += 1
                assert plain_guarantee(
                    game, state, side, mix, Fraction(bound).limit_denominator(50)
                )
    assert pruned > 200
