from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from matrixgames import InputError, TooLargeError, lp, markov, matchups
from tests.lp.twins import SEVENTHS


@pytest.mark.parametrize(
    "table",
    [
        tuple(map(tuple, SEVENTHS)),
        np.array(SEVENTHS, np.int8),
        np.array(SEVENTHS, np.float16),
        np.array(SEVENTHS, np.longdouble),
        np.array(SEVENTHS, ">f8"),
        np.asfortranarray(SEVENTHS, float),
        [["3", "−1"], [Decimal("-2"), Fraction(1)]],
        sparse.coo_matrix(SEVENTHS),
        pd.DataFrame(SEVENTHS).convert_dtypes(),
        pd.DataFrame({"a": [3, -2], "b": [-1.0, 1.0]}),
    ],
)
def test_anything_table_like(table):
    assert lp.solve(table).value == pytest.approx(1 / 7)
    assert lp.solve(table, exact=True).value == Fraction(1, 7)


@pytest.mark.parametrize("backend", ["native", "scipy"])
@pytest.mark.parametrize(
    ("table", "value"),
    [
        (np.array([[255, 0], [0, 255]], np.uint8), Fraction(255, 2)),
        (np.array([[127, -128], [-128, 127]], np.int8), Fraction(-1, 2)),
        (np.eye(3, dtype=bool), Fraction(1, 3)),
        (np.array([[5, 1], [0, 3]], np.uint64) + np.uint64(2**63), 2**63 + Fraction(15, 7)),
    ],
)
def test_unsigned_boolean_and_narrow_types(table, value, backend):
    exact, rounded = (lp.solve(table, exact=e, backend=backend) for e in (True, False))
    assert exact.value == value
    assert rounded.row_strategy == pytest.approx(np.array(exact.row_strategy, float))


def test_a_float_counts_as_its_shortest_spelling():
    for kind in (np.float64, np.float32):
        assert lp.solve(np.array([[0.1]], kind), exact=True).value == Fraction(1, 10)


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        (np.array([[1, 2], [np.nan, 4]]), "row 1, column 0 .* nan"),
        ([[1, float("-inf")]], "row 0, column 1 .* -inf"),
        ([[1, 2], [3]], "ragged"),
        ([], "empty"),
        (np.empty((3, 0)), "empty"),
        (np.array([[1, 2j]]), "complex"),
        ([[1, "two"]], "row 0, column 1 .*'two'"),
        ([[1, None]], "missing"),
        ([["1/0"]], "division by zero"),
        ([1, 2], "not a list of payoffs"),
        (np.zeros((2, 2, 2)), "solve_many"),
        ("game.csv", "formats.read"),
        (np.ma.masked_equal([[1, 2]], 2), "masked"),
        (sparse.eye_array(500) * np.nan, "row 0, column 0 .* nan"),
        ([["1e999999999"]], "exponent"),
    ],
)
def test_bad_payoffs_are_named(table, cause):
    for function in (lp.solve, lp.maximin, lp.saddle_points):
        with pytest.raises(InputError, match=cause):
            function(table)


def test_a_payoff_matrix_keeps_its_payoffs_when_the_array_changes():
    table = np.array(SEVENTHS, float)
    matrix = lp.PayoffMatrix(table)
    table[:] = np.nan
    assert matrix.to_fractions() == SEVENTHS


def test_labels_need_an_order():
    with pytest.raises(InputError, match="must be a list"):
        lp.PayoffMatrix(SEVENTHS, row_labels={"up", "down"})


def test_repeated_sparse_entries_add_up_without_overflow():
    table = sparse.coo_array((np.array([100, 100, 72], np.int8), ([0, 0, 1], [0, 0, 1])))
    assert lp.PayoffMatrix(table).to_fractions() == [[200, 0], [0, 72]]


def test_exact_work_is_not_bound_to_the_range_of_floats():
    """Over their common denominator, ordinary fractions are that large too."""
    small = np.random.default_rng(0).integers(1, 9, (17, 17))
    value, huge = lp.solve(small, exact=True).value, small.astype(object) * 10**400
    assert lp.solve(huge, exact=True).value == value * 10**400
    fractions = small.astype(object) + Fraction(1, 3**700)
    assert lp.optimal_strategies(fractions).value == pytest.approx(value)


def test_a_strategy_may_map_thousands_of_positions():
    uniform = dict.fromkeys(range(5000), 1 / 5000)
    assert lp.exploitability(sparse.eye_array(5000), uniform, {0: 1}) == pytest.approx(1 - 1 / 5000)


def test_a_huge_sparse_game_is_not_written_out():
    with pytest.raises(TooLargeError, match="written out in full"):
        lp.solve(sparse.eye_array(20_000), exact=True)


@pytest.mark.parametrize("backend", ["native", "scipy", "cvxpy", "pulp"])
def test_the_callers_array_is_untouched(backend):
    table = np.array(SEVENTHS, float)
    lp.solve(table, backend=backend)
    assert table.tolist() == SEVENTHS and table.flags.writeable
    table.flags.writeable = False
    assert lp.solve(table, backend=backend).value == pytest.approx(1 / 7)


@pytest.mark.parametrize(
    "function",
    [
        lp.solve,
        lp.maximin,
        lp.minimax,
        lp.dominance,
        lp.explain,
        lp.optimal_strategies,
        lp.max_entropy,
        lp.fewest_actions,
        lp.sensitivity,
        lp.solve_constrained,
    ],
)
def test_labels_stay_and_are_shown_as_text(function):
    frame = pd.DataFrame([[3, -1], [-2, 1], [-5, -5]], ["up", "<b>", "<b>x"], ["l", "<b>r"])
    result = function(frame)
    assert (result.row_labels, result.column_labels) == (("up", "<b>", "<b>x"), ("l", "<b>r"))
    assert "<table" in result._repr_html_() and "<b>" not in result._repr_html_()
    assert "up" in str(result) or "<b>" in str(result)


@pytest.mark.parametrize("form", ["csr", "csc", "coo"])
@pytest.mark.parametrize("size", [2, 300])
def test_sparse_entries_given_twice_add_up(form, size):
    def twice(number):
        cells = sparse.csr_array((np.array([number] * 2), [0, 0], [0] + [2] * size), (size, size))
        return cells.asformat(form)

    assert lp.PayoffMatrix(twice(np.int8(100))).entries[0, 0] == 200
    with pytest.raises(InputError, match="more than 64 bits"):
        lp.PayoffMatrix(twice(np.int64(2**62)))


def test_a_frame_with_its_labels_in_a_column_gets_advice():
    frame = pd.DataFrame({"move": ["up", "down"], "left": [3, -2], "right": [-1, 1]})
    for given in (frame, frame.iloc[:, ::-1]):
        with pytest.raises(InputError, match=r"set_index\('move'\)"):
            lp.solve(given)


@pytest.mark.parametrize(
    "call", [lp.solve, lp.value, lp.PayoffMatrix, markov.Chain.from_matrix, matchups.Table]
)
def test_an_absurd_shape_is_refused(call):
    dense = np.broadcast_to(1.0, (10**8, 10**8))
    for table in (dense, sparse.coo_array(([1.0], ([0], [0])), shape=(10**15, 10**15))):
        with pytest.raises(TooLargeError):
            call(table)
    with pytest.raises(TooLargeError, match="memory"):
        lp.solve_many(np.broadcast_to(1.0, (10**15, 2, 2)))
