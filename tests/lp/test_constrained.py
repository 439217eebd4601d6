import re
import shutil
import subprocess
from fractions import Fraction
from unittest.mock import patch

import highspy
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from matrixgames import InputError, lp
from matrixgames.lp import Constraint, _constrained
from tests.lp.twins import HARD_GAMES, ROCK_PAPER_SCISSORS, SEVENTHS, games


def capped_vertices(count, cap):
    """The extreme strategies that play action 0 at most `cap` of the time."""
    others = np.eye(count, dtype=int).astype(object)[1:]
    mixed = others * (1 - cap)
    mixed[:, 0] = cap
    return np.vstack([others, mixed])


@settings(max_examples=30)
@given(games().filter(lambda game: min(game.shape) > 1), st.integers(0, 10), st.integers(0, 10))
def test_matches_the_game_between_extreme_strategies(game, row_cap, column_cap):
    caps = Fraction(row_cap, 10), Fraction(column_cap, 10)
    rows, columns = map(capped_vertices, game.shape, caps)
    value = lp.solve(rows @ game @ columns.T, exact=True).value
    for exact, most_exact_cells in (True, 256), (False, 256), (False, 0):
        with patch.object(_constrained, "SMALL_CELLS", most_exact_cells):
            found = lp.solve_constrained(
                game,
                row_constraints=[Constraint("A", at_most=caps[0])],
                column_constraints=[Constraint(range(1, game.shape[1]), at_least=1 - caps[1])],
                exact=exact,
            )
        assert abs(Fraction(found.value) - value) <= found.gap
        x, y = np.array(found.row_strategy), np.array(found.column_strategy)
        noise = 0 if exact else 1e-9
        assert x[0] <= caps[0] + noise and y[0] <= caps[1] + noise
        for reached in (found.value, min(x @ game @ columns.T), max(rows @ game @ y)):
            assert abs(reached - value) <= noise


def test_bounds_in_floats_are_read_as_they_are_meant():
    thirds = [Constraint(k, at_most=1 / 3) for k in range(3)]
    found = lp.solve_constrained(np.diag([1, 2, 3]), row_constraints=thirds, exact=True)
    assert found.row_strategy == (Fraction(1, 3),) * 3
    for shares in np.random.default_rng(0).dirichlet([1] * 3, 10):
        for kind in "at_least", "at_most":
            pinned = [Constraint(k, **{kind: share}) for k, share in enumerate(shares)]
            assert lp.solve_constrained(
                np.eye(3), row_constraints=pinned
            ).row_strategy == pytest.approx(shares)


def test_a_weighted_sum_held_equal():
    twice = Constraint({"A": 1, "B": -2}, at_least=0, at_most=0)
    found = lp.solve_constrained(SEVENTHS, row_constraints=[twice], exact=True)
    assert (found.value, found.row_strategy[0]) == (Fraction(-1, 3), Fraction(2, 3))


@pytest.mark.parametrize("case", HARD_GAMES, ids=lambda case: case["about"])
def test_hard_games(case):
    found = lp.solve_constrained(case["matrix"], row_constraints=[Constraint(0, at_most=1)])
    assert found.value == pytest.approx(Fraction(case["value"]), rel=1e-9, abs=1e-30)


@pytest.mark.parametrize(
    ("constraints", "cause"),
    [
        ([Constraint(k, at_most=0.3) for k in range(3)], "no row strategy meets"),
        ([Constraint("A", at_most=30)], "30% is 0.3"),
        ([Constraint("A")], "needs at_least or at_most"),
        ([Constraint("Z", at_most=1)], "no row 'Z'"),
        ([Constraint(["A", 0], at_most=1)], "twice"),
        ({"A": 0.3}, "must be a list such as"),
    ],
)
def test_bad_constraints(constraints, cause):
    with pytest.raises(InputError, match=cause):
        lp.solve_constrained(ROCK_PAPER_SCISSORS, row_constraints=constraints)


def objective(program, path):
    if program == "highs":
        highs = highspy.Highs()
        highs.silent()
        highs.readModel(str(path))
        highs.run()
        return highs.getObjectiveValue()
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    answer, form = path.with_suffix(".txt"), "--lp" if path.suffix == ".lp" else "--freemps"
    arguments = [path, "solve", "solution"] if program == "cbc" else [form, path, "-o"]
    subprocess.run([program, *arguments, answer], check=True, capture_output=True)
    return float(re.search(r"(?:Optimal - objective value|OBJ =) (\S+)", answer.read_text())[1])


@pytest.mark.parametrize("program", ["highs", "cbc", "glpsol"])
@pytest.mark.parametrize(("name", "sign"), [("game.lp", 1), ("game.mps", -1)])
@pytest.mark.parametrize("labels", [None, ["a b", "a b", "é\n+x<=1" * 30]])
def test_an_exported_program_has_the_games_value(program, name, sign, labels, tmp_path):
    game = lp.PayoffMatrix([[-1, -5, 0], [-6, -3, 1e-7], [-9, 0, 0]], row_labels=labels)
    lp.export(game, tmp_path / name)
    assert sign * objective(program, tmp_path / name) == pytest.approx(lp.solve(game).value)
    assert ("row2_a_b" if labels else "row2") in (tmp_path / name).read_text()


def test_export_needs_a_known_ending(tmp_path):
    with pytest.raises(InputError, match=r"\.lp or \.mps"):
        lp.export(SEVENTHS, tmp_path / "game.txt")
