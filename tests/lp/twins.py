"""Plain statements of the definitions, independent of the library, and games to try them on."""

import json
from fractions import Fraction
from itertools import combinations, product
from pathlib import Path

import numpy as np
from hypothesis import strategies as st

HARD_GAMES = json.loads((Path(__file__).parents[1] / "data" / "matrices.json").read_text())
TEXTBOOK = [[5, -2, 1], [6, 4, 2], [0, 7, -1]]
SEVENTHS = [[3, -1], [-2, 1]]
MORRA = [[0, 2, -3, 0], [-2, 0, 0, 3], [3, 0, 0, -4], [0, -3, 4, 0]]
ROCK_PAPER_SCISSORS = [[0, -1, 1], [1, 0, -1], [-1, 1, 0]]


@st.composite
def games(draw, most=5):
    """Few distinct payoffs make most of these degenerate."""
    shape = draw(st.integers(1, most)), draw(st.integers(1, most))
    size = draw(st.sampled_from([1, 2, 3, 100]))
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    for _ in range(draw(st.sampled_from([20, 1]))):  # mostly without a saddle point
        game = random.integers(-size, size + 1, shape)
        if game.min(axis=1).max() < game.max(axis=0).min():
            break
    return game


def blotto(mine, theirs, fields):
    rows, columns = (
        np.array([way for way in product(range(troops + 1), repeat=fields) if sum(way) == troops])
        for troops in (mine, theirs)
    )
    return np.sign(rows[:, None] - columns[None]).sum(axis=2)


def fractions(table):
    return np.array([[Fraction(c) for c in row] for row in np.array(table, object)], dtype=object)


def bounds(game, x, y):
    """What x and y guarantee, in exact arithmetic."""
    x, y = fractions([x])[0], fractions([y])[0]
    assert min(x) >= 0 and min(y) >= 0
    assert abs(sum(x) - 1) < 1e-12 and abs(sum(y) - 1) < 1e-12
    cells = fractions(game)
    return min(x @ cells) / sum(x), max(cells @ y) / sum(y)


def assert_equilibrium(game, solution):
    lower, upper = bounds(game, solution.row_strategy, solution.column_strategy)
    if isinstance(solution.value, Fraction):
        assert lower == solution.value == upper and solution.gap == 0
        return
    cells = fractions(game)
    allowed = (cells.max() - cells.min()) / 10**9
    assert upper - lower <= min(allowed, solution.gap)
    assert solution.gap <= allowed + abs(lower) / 2**52
    assert abs(Fraction(solution.value) - lower) <= allowed + abs(lower) / 2**52


def _solve_linear(rows):
    """Gauss-Jordan on an augmented square system; None if it is singular."""
    rows = fractions(rows)
    for k in range(len(rows)):
        pivots = [i for i in range(k, len(rows)) if rows[i, k]]
        if not pivots:
            return None
        rows[[k, pivots[0]]] = rows[[pivots[0], k]]
        rows[k] /= rows[k, k]
        for i in set(range(len(rows))) - {k}:
            rows[i] -= rows[i, k] * rows[k]
    return rows[:, -1]


def optimal_vertices(game):
    """The value and the row player's extreme optimal strategies, by trying every basis."""
    cells = fractions(game)
    (m, n), points = cells.shape, {}
    for size in range(1, min(m, n) + 1):
        for rows, columns in product(combinations(range(m), size), combinations(range(n), size)):
            equations = [[*cells[list(rows), j], -1, 0] for j in columns] + [[1] * size + [0, 1]]
            found = _solve_linear(equations)
            if found is not None and min(found[:-1]) >= 0:
                x = np.full(m, Fraction(0))
                x[list(rows)] = found[:-1]
                if min(x @ cells) == found[-1]:
                    points[tuple(x)] = found[-1]
    value = max(points.values())
    return value, {x for x in points if points[x] == value}
