import multiprocessing
import subprocess
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from matrixgames import InputError, SolverError, lp
from matrixgames._simplex import compiled, method
from matrixgames.lp._backends import programs
from matrixgames.lp._floats import interior, rough, screening
from matrixgames.lp._floats.certificate import Candidate, centred, certify
from tests.lp.twins import (
    HARD_GAMES,
    SEVENTHS,
    TEXTBOOK,
    assert_equilibrium,
    blotto,
    fractions,
    games,
    optimal_vertices,
)

BACKENDS = ["auto", "native", "scipy", "cvxpy", "pulp"]


def assert_tight(game, solution):
    """For games too large for Fractions."""
    x, y = solution.row_strategy, solution.column_strategy
    assert x.min() >= 0 and y.min() >= 0
    assert (x.sum(), y.sum()) == pytest.approx((1, 1), abs=1e-12)
    assert ((game @ y).max(), (x @ game).min()) == pytest.approx((solution.value,) * 2, abs=1e-9)


def test_textbook_table():
    assert (lp.maximin(TEXTBOOK).value, lp.maximin(TEXTBOOK).indices) == (2, (1,))
    assert (lp.minimax(TEXTBOOK).value, lp.minimax(TEXTBOOK).indices) == (2, (2,))
    assert lp.saddle_points(TEXTBOOK) == ((1, 2),)
    assert lp.solve(TEXTBOOK).row_strategy.tolist() == [0, 1, 0]
    assert lp.maximin([[0.1, 0.3]], exact=True).value == Fraction(1, 10)


@given(games())
def test_saddle_points_are_all_found(game):
    cells = np.ndindex(game.shape)
    expected = [(i, j) for i, j in cells if game[i].min() == game[i, j] == game[:, j].max()]
    assert list(lp.saddle_points(game)) == expected


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize("case", HARD_GAMES, ids=lambda case: case["about"])
def test_hard_games(case, backend):
    value = Fraction(case["value"])
    exact = lp.solve(case["matrix"], exact=True, backend=backend)
    assert exact.value == value
    assert_equilibrium(case["matrix"], exact)
    for game in (case["matrix"], np.array(case["matrix"], dtype=float)):
        rounded = lp.solve(game, backend=backend)
        assert rounded.value == pytest.approx(value, rel=1e-10, abs=0)
        assert_equilibrium(game, rounded)


@given(games(most=4))
def test_value_matches_trying_every_basis(game):
    assert lp.solve(game, exact=True).value == optimal_vertices(game)[0]


@pytest.mark.parametrize("backend", BACKENDS[1:])
@settings(max_examples=30)
@given(games(most=7), st.integers(-200, 200), st.sampled_from([0, 7, -(10**12)]), st.randoms())
def test_units_offsets_order_and_sides_do_not_matter(backend, game, power, offset, random):
    value = lp.solve(game, exact=True).value
    rows, columns = (random.sample(range(count), count) for count in game.shape)
    changed = (fractions(game)[np.ix_(rows, columns)] + offset) * Fraction(10) ** power
    expected = (value + offset) * Fraction(10) ** power
    assert lp.solve(-changed.T, exact=True, backend=backend).value == -expected
    for table in (changed, changed.astype(float), -changed.T):
        assert_equilibrium(table, lp.solve(table, backend=backend))


@pytest.mark.parametrize("backend", BACKENDS[2:])
def test_each_back_end_finds_the_answer_itself(backend):
    game = centred(lp.PayoffMatrix(np.random.default_rng(0).normal(size=(12, 9))))
    (candidate,) = programs.candidates(game, backend, print)
    assert certify(game, candidate).value == pytest.approx(lp.solve(game.matrix).value)


@pytest.mark.parametrize("size", [3, 30])
@pytest.mark.parametrize("fault", ["none", "nan", "uniform", "rough"])
def test_a_wrong_answer_is_repaired(monkeypatch, size, fault):
    game = np.eye(size) * np.arange(1, size + 1)
    true = lp.solve(game)
    wrong = {
        "none": None,
        "nan": Candidate(np.full(size, np.nan), np.ones(size)),
        "uniform": Candidate(np.ones(size), np.ones(size)),
        "rough": Candidate(true.row_strategy.round(6), true.column_strategy.round(6)),
    }
    monkeypatch.setitem(programs._SOLVERS, "scipy", lambda payoffs: wrong[fault])
    for exact in (False, True):
        assert_equilibrium(game, lp.solve(game, backend="scipy", exact=exact))


@given(games(most=8))
def test_compiled_and_interpreted_simplex_agree_to_the_bit(game):
    answers = []
    for code in (method, compiled):
        x, y = np.empty(game.shape[0]), np.empty(game.shape[1])
        answers.append((*code.solve_small(game / 7, x, y), *x, *y))
    assert answers[0] == answers[1]
    assert answers[0][1] >= 0


def test_small_game_solves_the_corner_of_a_buffer():
    table, x, y = np.full((5, 5), np.nan), np.empty(5), np.empty(5)
    table[:2, :2] = [[1 - 1e-9, 1], [1, 0]]
    compiled.small_game(table, 2, 2, x, y, compiled.new_scratch(25, 10))
    assert [*x[:2], *y[:2]] == pytest.approx([1, 1e-9] * 2, rel=1e-6, abs=0)


def test_the_ratio_test_finds_a_row_beside_a_large_right_hand_side():
    game = [
        [7, -6, -4.1766290452187835, -0.9980158730158761],
        [6, 1, -4.823889960097475, -1.7234477124183023],
        [4.176629045218784, 5.383771929824556, 1, -4.144817742643831],
        [0.9980158730158752, 1.875, 4.73913043478261, 1],
    ]
    value, gap = method.solve_small(np.array(game), np.empty(4), np.empty(4))
    assert 0 <= gap < 1e-12 and value == pytest.approx(lp.solve(game, exact=True).value)


def large_games():
    random = np.random.default_rng(1)
    square = random.normal(size=(121, 121))
    penalties = np.where(random.random(square.shape) < 0.004, -1e9, square)
    return {
        "square": square,
        "wide": random.normal(size=(20, 3000)),
        "tall": random.normal(size=(3000, 20)),
        "symmetric": square - square.T,
        "zeros and ones": random.integers(0, 2, (200, 200)),
        "low rank": square[:, :4] @ square[:4],
        "penalties": penalties,
        "Blotto": blotto(9, 8, 4),
    }


@pytest.mark.parametrize("kind", large_games())
def test_large_games_by_both_methods(kind):
    game = large_games()[kind]
    assert_tight(game, lp.solve(game))
    centre = centred(lp.PayoffMatrix(game))
    solutions = (certify(centre, found) for found in interior.candidates(centre, len))
    assert_tight(game, next(filter(None, solutions)))


@pytest.mark.parametrize("penalties", [[-1e9], [1e9], [-1e9, 1e9], [-1e6], [-1e13], [-1e30]])
def test_scattered_penalties_need_few_steps(penalties):
    random = np.random.default_rng(0)
    for in_a_row in (0.3, 1, 3):
        game = random.uniform(-1, 1, (130, 120))
        forbidden = random.random(game.shape) < in_a_row / 120
        game[forbidden] = random.choice(penalties, forbidden.sum())
        centre, steps = centred(lp.PayoffMatrix(game)), []
        solutions = (certify(centre, found) for found in interior.candidates(centre, steps.append))
        found = next(filter(None, solutions))
        gap = (game @ found.column_strategy).max() - (found.row_strategy @ game).min()
        assert gap <= found.gap < (1e-5 if penalties[1:] else 1e-10) and len(steps) < 50


def test_screening_tries_again_when_it_has_ruled_out_too_much(monkeypatch):
    monkeypatch.setattr(screening, "_MARGINS", (1, 16))
    game = centred(lp.PayoffMatrix(np.random.default_rng(0).normal(size=(200, 220))))
    narrow, wide = (certify(game, candidate) for candidate in screening.candidates(game, len))
    assert narrow is None
    assert_tight(game.matrix.entries, wide)


@pytest.mark.parametrize("kind", ["single", "short", "sparse", "fractions"])
@pytest.mark.parametrize("tolerance", [1e-2, 1e-3])
def test_a_tolerance_gives_a_certified_rough_answer(kind, tolerance, monkeypatch):
    whole = np.random.default_rng(0).integers(-50, 51, (300, 210))
    whole = whole * (whole % 5 == 0) if kind == "sparse" else whole + 1000
    game = {"sparse": sparse.csr_array(whole), "fractions": whole * Fraction(1)}.get(kind, whole)
    monkeypatch.setattr(rough, "_MOST_SINGLE_CELLS", 0 if kind == "short" else 10**6)
    found = lp.solve(game, tolerance=tolerance)
    lower, upper = min(found.row_strategy @ whole), max(whole @ found.column_strategy)
    assert lower <= found.value <= upper
    assert 50 * tolerance < upper - lower <= found.gap <= 100 * tolerance


def test_a_tolerance_is_met_or_refused():
    game = np.random.default_rng(0).normal(size=(200, 200))
    assert lp.solve(game, tolerance=1e-6).gap <= 1e-6 * np.ptp(game)
    assert lp.solve(SEVENTHS, tolerance=1e-30, exact=True).value == Fraction(1, 7)
    with pytest.raises(SolverError, match="above the tolerance"):
        lp.solve(SEVENTHS, tolerance=1e-30)
    with pytest.raises(InputError, match="tolerance must be positive"):
        lp.solve(SEVENTHS, tolerance=0)


def test_a_large_game_reports_progress_and_can_be_stopped():
    game, reports = np.random.default_rng(2).normal(size=(420, 400)), []
    assert_tight(game, lp.solve(game, progress=reports.append))
    assert "interior-point" in reports[-1].message

    def stop(report):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        lp.solve(game, progress=stop)


@pytest.mark.parametrize("kind", ["positive", "negative", "mixed", "worth zero"])
def test_sparse_games_stay_sparse(kind, monkeypatch):
    size, random = 600, np.random.default_rng(3)
    bands = random.integers(1, 10, (3, size)).astype(float)
    bands[1] *= -1 if kind == "mixed" else 1
    game = sparse.csr_array(sparse.dia_array((bands, [0, 1, -7]), shape=(size, size)))
    game = {"negative": -game, "worth zero": game - game.T}.get(kind, game)
    monkeypatch.setattr(sparse.csr_array, "toarray", None)
    assert_tight(game, lp.solve(game))


@pytest.mark.parametrize("seed", range(4))
def test_sparse_games_with_almost_nothing_at_stake(seed, monkeypatch):
    bands = np.random.default_rng(seed).uniform(1, 9, (4, 700)) * [[1], [-1], [1], [-1]]
    game = sparse.csr_array(sparse.dia_array((bands, [0, 1, 2, 3]), shape=(700, 700)))
    monkeypatch.setattr(sparse.csr_array, "toarray", None)
    for table in (game, game - game.T):
        assert_tight(table, lp.solve(table))


def test_a_dense_game_whose_probabilities_span_many_orders():
    bands = np.random.default_rng(0).integers(1, 10, (5, 400)) * [[1], [-1], [1], [-1], [0.1]]
    game = sparse.dia_array((bands, range(5)), shape=(400, 400)).toarray()
    assert_tight(game, lp.solve(game))


@pytest.mark.parametrize("backend", ["native", "scipy"])
def test_a_small_game_among_thousands_of_penalties(backend):
    game = np.zeros((420, 420))
    game[:2], game[:, :2], game[:2, :2] = 1e12, -1e12, SEVENTHS
    assert lp.solve(game, backend=backend).value == pytest.approx(1 / 7, rel=1e-10)


def test_exact_pivoting_reports_progress(monkeypatch):
    monkeypatch.setattr("matrixgames._runtime.ticks.SECONDS_BETWEEN_REPORTS", 0)
    game = np.diag([1e-300] * 19 + [1e300])
    for solve in lp.solve, lp.solve_constrained:
        reports = []
        assert solve(game, progress=reports.append).value == pytest.approx(1e-300 / 19, abs=0)
        assert [report.message for report in reports].count("solving exactly") > 3


def test_a_very_long_exact_solution_prints():
    limit = sys.get_int_max_str_digits()
    game = [[10**5000 + 1, 0], [0, 1]]
    found = (
        lp.solve(game, exact=True),
        lp.solve_many([game], exact=True),
        lp.optimal_strategies(game, exact=True),
    )
    try:
        sys.set_int_max_str_digits(4300)
        texts = [show(result) for result in found for show in (repr, str)]
    finally:
        sys.set_int_max_str_digits(limit)
    assert all(f"1{'0' * 4999}2" in text for text in texts)


def test_a_sparse_game_exactly():
    game = sparse.eye_array(250, dtype=int) * 3
    assert lp.solve(game, exact=True).value == Fraction(3, 250)


def test_large_games_exactly():
    game = np.random.default_rng(4).integers(-100, 101, (60, 60))
    assert_equilibrium(game, lp.solve(game, exact=True))
    assert lp.solve(blotto(12, 10, 4), exact=True).value == Fraction(2, 3)


def test_differences_that_floats_cannot_see():
    random = np.random.default_rng(5)
    game = fractions(blotto(6, 5, 3)) + fractions(random.integers(-9, 9, (28, 21))) / 10**30
    assert_equilibrium(game, lp.solve(game, exact=True))


@pytest.mark.parametrize("scale", [5e-324, 1e-310, 5e307])
def test_the_ends_of_the_float_range(scale):
    assert lp.solve(np.array(SEVENTHS) * scale).row_strategy == pytest.approx([3 / 7, 4 / 7])


def test_an_unknown_back_end_is_refused():
    with pytest.raises(InputError, match="auto, native, scipy, cvxpy, pulp"):
        lp.solve(np.eye(2), backend="glpk")


def test_exploitability_and_best_responses():
    assert lp.exploitability(SEVENTHS, [0.5, 0.5], [1, 0]) == 3
    assert lp.exploitability(SEVENTHS, ["3/7", "4/7"], ["2/7", "5/7"], exact=True) == 0
    assert lp.best_responses(SEVENTHS, row_strategy=[3 / 7, 4 / 7]).indices == (0, 1)
    reply = lp.best_responses(SEVENTHS, column_strategy={"II": 1}, exact=True)
    assert (reply.indices, reply.value, reply.player) == ((1,), 1, 0)


@pytest.mark.parametrize(
    ("strategy", "cause"),
    [
        ([1], "1 entries for 2 rows"),
        ([0.5, 0.4], "sum to 1"),
        ([2, -1], "not a probability"),
        ([np.nan, 1], r"row_strategy\[0\] is nan"),
        ({"Z": 1}, "no row 'Z'"),
    ],
)
def test_bad_strategies_are_refused(strategy, cause):
    with pytest.raises(InputError, match=cause):
        lp.exploitability(SEVENTHS, strategy, [1, 0])


def test_small_games_load_nothing_heavy():
    script = (
        "import sys; from matrixgames import lp;"
        "lp.solve([[3, -1], [-2, 1]]); lp.solve([[3, -1], [-2, 1]], exact=True);"
        "print([name for name in ('numba', 'scipy', 'cvxpy', 'pulp') if name in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"


def test_threads():
    stack = np.random.default_rng(6).normal(size=(20, 6, 6))
    for backend in BACKENDS:  # an import may set filters
        lp.solve(stack[0], backend=backend)
    filters = warnings.filters.copy()
    with ThreadPoolExecutor(4) as pool:
        found = pool.map(lambda game, b: lp.solve(game, backend=b).value, stack, BACKENDS * 4)
    assert list(found) == pytest.approx([lp.solve(game).value for game in stack])
    assert warnings.filters == filters


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize(
    "method", sorted({*multiprocessing.get_all_start_methods()} - {"forkserver"})
)
def test_processes(method):
    assert lp.solve(SEVENTHS, backend="scipy").value == pytest.approx(1 / 7)
    with multiprocessing.get_context(method).Pool(1) as pool:
        answer = pool.apply_async(lp.solve, [SEVENTHS], {"backend": "scipy"}).get(60)
    assert answer.value == pytest.approx(1 / 7)


@pytest.mark.parametrize("sides", [(1, 0), (0, 1), (1, 1)])
def test_a_large_game_whose_lines_differ_widely_in_scale_is_balanced(sides):
    def insist_on_floats(progress):
        assert "step 50" not in progress.message and "exactly" not in progress.message

    generator = np.random.default_rng(0)
    rows, columns = (10 ** (side * generator.uniform(-4, 4, 400)) for side in sides)
    game = generator.normal(size=(400, 400))
    fair = lp.solve(game := game - lp.solve(game).value)
    found = lp.solve(game * rows[:, None] * columns, progress=insist_on_floats)
    unscaled = found.row_strategy * rows
    assert unscaled / unscaled.sum() == pytest.approx(fair.row_strategy, abs=1e-8)
