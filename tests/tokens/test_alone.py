"""Branch and bound for a player who is alone, against trying every way to share the tokens."""

import itertools
import random

import numpy as np
import pytest

from matrixgames import lp, search
from matrixgames.games import TokenGame
from tests.tokens.positions import end_of_line


def best_share(game, side):
    grid = np.array(game.initial_state().grid, float)
    squares = sorted({move[:2] for move in game.moves(game.initial_state()) if not move.is_pass})
    hand = game.tokens[side]
    piles = [0, *range(max(1, game.min_pile), min(hand, game.max_pile or hand) + 1)]
    shares = np.array(list(itertools.product(piles, repeat=len(squares))))
    shares = shares[shares.sum(axis=1) <= hand]
    grids = np.repeat(grid[None], len(shares), axis=0)
    grids[:, *zip(*squares, strict=True)] = shares * (1 - 2 * side)
    values = lp.solve_many(grids.transpose(0, 2, 1)).values
    return values.min() if side else values.max()


def lone_game(rng, side, empties, hand, **rules):
    rows, columns = rng.randint(3, 5), rng.randint(3, 5)
    squares = rng.sample(
        list(itertools.product("ABCDE"[:rows], range(1, columns + 1))), rows * columns - empties
    )
    preset = " ".join(f"{row}{column}:{rng.randint(-3, 3)}" for row, column in squares)
    tokens = (0, hand) if side else (hand, 0)
    return TokenGame(rows, columns, tokens, passing=rng.random() < 0.3, preset=preset, **rules)


def check(game, side):
    found = search.best_move(game, seed=1)
    assert float(found.value) == pytest.approx(best_share(game, side), abs=1e-9), game
    assert end_of_line(game, game.initial_state(), found.line) == found.value


@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(s, marks=pytest.mark.slow) for s in range(1, 6))]
)
def test_boxes_agree_with_every_share(seed):
    rng = random.Random(seed)
    for side in (0, 1) * 8:
        empties, hand, most = rng.choice(
            [(3, 40, None), (4, 25, None), (4, 26, 9), (5, 20, 6), (7, 15, 3)]
        )
        least = rng.choice([0, 1, 1, 3])
        check(lone_game(rng, side, empties, hand, min_pile=least, max_pile=most), side)


def test_a_smaller_share_may_beat_a_ragged_one():
    rng = random.Random(0)
    for side in (0, 1) * 50:
        empties, hand, most = rng.choice([(4, 25, 9), (4, 30, 12), (5, 23, 7), (6, 19, 4)])
        least = rng.randint(most // 2, most)
        check(lone_game(rng, side, empties, hand, min_pile=least, max_pile=most), side)


def test_both_limits_on_a_pile_are_quick_on_a_large_grid():
    preset = "C-II:+20 C-IV:+9 C-VI:+3 A-I:+6 C-III:-1 B-IV:-1 D-I:-1"
    game = TokenGame(6, 6, (0, 61), min_pile=2, max_pile=20, preset=preset)
    found = search.best_move(game, limit=search.Limit(nodes=3_000_000))
    assert (
        found.proven and found.value == end_of_line(game, game.initial_state(), found.line) == -10
    )
