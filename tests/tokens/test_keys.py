import random

import numpy as np

from matrixgames._runtime.budget import Budget
from matrixgames._tokens.engine.engine import Engine
from matrixgames._tokens.engine.keys import sort_lines
from matrixgames._tokens.engine.position import CLOSED, PILE
from matrixgames._tokens.engine.table import FACTS, KEY, MOVE_MASK
from matrixgames.games import TokenGame

MARK = 64  # the one pile of this size, by which a move is followed


def keyed(engine, grid):
    """The grid as its key has it, and where the key has the marked square."""
    keys = np.zeros((1, -(-grid.size // 8)), np.int64)
    ((row, column),) = np.argwhere(grid == MARK)
    moves = np.array([PILE + 8 * row + column])
    sort_lines(engine.workers[0], grid[None].astype(np.int8), keys, moves)
    cells = keys.view(np.int8)[0]
    assert not cells[grid.size :].any()
    return cells[: grid.size].reshape(grid.shape), divmod(moves[0] - PILE, 8)


def test_a_key_is_the_grid_with_its_lines_sorted():
    rng, engine, alike = np.random.default_rng(0), Engine(TokenGame(), memory=1 << 20), 0
    for _ in range(500):
        shape = rng.integers(1, 7, 2)
        grid = rng.choice([0, 0, 1, -1, 2, -2, 63, -64, CLOSED], shape)
        grid[tuple(rng.integers(shape))] = MARK
        key, marked = keyed(engine, grid)
        assert key[marked] == MARK
        frame = engine.workers[0]["frames"][0, 0]
        rows, columns = (frame["rank"][axis, : shape[axis]].astype(int) for axis in range(2))
        assert (sorted(rows), sorted(columns)) == tuple(list(range(side)) for side in shape)
        assert (key[np.ix_(rows, columns)] == grid).all()
        shuffled = grid[np.ix_(*map(rng.permutation, shape))]
        alike += (keyed(engine, np.ascontiguousarray(shuffled))[0] == key).all()
    assert alike >= 495


def test_stored_entries_serve_whatever_the_order_of_their_lines():
    game, rng = TokenGame(tokens=8), random.Random(0)
    engine, fresh, resumed = Engine(game), Budget(), Budget()
    verdict = engine.test(game.initial_state(), 0.01, fresh)
    entries = engine.table.proofs(0, 10**6)
    for entry in entries:
        rows, columns = rng.sample(range(4), 4), rng.sample(range(4), 4)
        grid = entry[KEY:].view(np.int8).reshape(4, 4)
        grid[np.ix_(rows, columns)] = grid.copy()
        if move := entry[FACTS] & MOVE_MASK:
            entry[FACTS] += 8 * rows[move >> 3 & 7] + columns[move & 7] - move % PILE
    other = Engine(game)
    other.restore_stored(entries)
    assert other.test(game.initial_state(), 0.01, resumed) == verdict
    assert resumed.nodes < 100 < fresh.nodes
