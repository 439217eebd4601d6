import re
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from matrixgames import InputError, lp
from matrixgames._simplex.lanes import solve_in_lanes
from tests.lp.twins import HARD_GAMES, SEVENTHS


@pytest.mark.parametrize("shape", [(1, 1), (1, 5), (2, 2), (4, 4), (7, 3), (12, 12)])
@pytest.mark.parametrize("size", [1, 100])
def test_agrees_with_exact_solutions(shape, size):
    stack = np.random.default_rng(0).integers(-size, size + 1, (150, *shape))
    found = lp.solve_many(stack)
    x, y = found.row_strategies, found.column_strategies
    assert found.values == pytest.approx([lp.solve(game, exact=True).value for game in stack])
    assert min(x.min(), y.min()) >= 0
    assert np.allclose([x.sum(axis=1), y.sum(axis=1)], 1, rtol=0, atol=1e-12)
    gaps = np.einsum("gij,gj->gi", stack, y).max(1) - np.einsum("gij,gi->gj", stack, x).min(1)
    assert found.gaps == pytest.approx(gaps, abs=1e-12) and gaps.max() <= 1e-9 * size


def test_the_lanes_solve_ordinary_games_unaided():
    stack = np.random.default_rng(1).normal(size=(1000, 4, 5))
    gaps = np.empty(1000)
    solve_in_lanes(stack, np.empty(1000), np.empty((1000, 4)), np.empty((1000, 5)), gaps)
    assert gaps.min() >= 0


@pytest.mark.parametrize("case", HARD_GAMES, ids=lambda case: case["about"])
def test_hard_games(case):
    values = lp.solve_many(np.array([case["matrix"]] * 2, dtype=float)).values
    assert values == pytest.approx([Fraction(case["value"])] * 2, rel=1e-10, abs=0)


def test_threads_change_nothing_and_progress_is_reported():
    stack, reports = np.random.default_rng(2).normal(size=(70_000, 4, 4)), []
    before = stack.copy()
    one, two = (lp.solve_many(stack, threads=t, progress=reports.append) for t in (1, 2))
    assert np.array_equal(one.row_strategies, two.row_strategies)
    assert reports[-1].done == reports[-1].total == 70_000
    assert np.array_equal(stack, before) and "70,000" in str(one)


def test_lists_fractions_and_large_integers():
    stack = [SEVENTHS, [["1/2", 0], [0, "1/2"]]]
    assert lp.solve_many(stack, exact=True).values.tolist() == [Fraction(1, 7), Fraction(1, 4)]
    assert lp.solve_many(stack).values == pytest.approx([1 / 7, 1 / 4])
    assert lp.solve_many(np.array([SEVENTHS]) + 2**60).row_strategies[0, 0] == pytest.approx(3 / 7)
    assert lp.solve_many(np.empty((0, 2, 3))).column_strategies.shape == (0, 3)


def test_frames_of_mixed_types_lose_nothing():
    large = pd.DataFrame({"entries": [2**60 + 1], "b": [1e30]})
    single = pd.DataFrame({"a": np.float32([0.1]), "b": [1]})
    assert lp.solve_many([large, single], exact=True).values.tolist() == [
        2**60 + 1,
        Fraction(1, 10),
    ]


@pytest.mark.parametrize(
    ("stack", "cause"),
    [
        (np.array([np.eye(2), [[1, 2], [3, np.nan]]]), "game 1: .* row 1, column 1"),
        (np.array([[[0, np.inf]]]), "game 0: .* inf"),
        (np.eye(2), "shape"),
        ([SEVENTHS, [[1]]], "differ in shape"),
        ([SEVENTHS, [[1, "x"], [1, 1]]], "game 1: .*'x'"),
        (None, "list of payoff matrices"),
    ],
)
def test_bad_stacks(stack, cause):
    with pytest.raises(InputError, match=cause):
        lp.solve_many(stack)


def test_numba_is_entered_at_its_top():
    """Two threads that enter a package at different modules can each get it half imported."""
    package = Path(lp.__file__).parents[1]
    for path in [*package.glob("lp/**/*.py"), *package.glob("_simplex/*.py")]:
        modules = re.findall(r"^(?:from|import) (numba\S*)", path.read_text("utf-8"), re.MULTILINE)
        assert modules[:1] in ([], ["numba"]), path


def test_calls_from_several_threads():
    stacks = np.random.default_rng(0).normal(size=(8, 200, 5, 5))
    with ThreadPoolExecutor(4) as pool:
        found = [each.values for each in pool.map(lp.solve_many, stacks)]
    assert np.array_equal(found, [lp.solve_many(stack).values for stack in stacks])
