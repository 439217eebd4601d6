import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numba
import numpy as np
import pytest
from hypothesis import given

from matrixgames import InputError, lp
from tests.lp.test_rounding import BLURRED, awkward_games
from tests.lp.twins import SEVENTHS, games


@numba.njit(nogil=True)
def compiled_value(payoffs):
    return lp.value(payoffs)


@given(games(most=4).filter(lambda game: abs(game).max() < 10))
def test_a_simple_value_is_the_nearest_float(game):
    assert lp.value(game) == compiled_value(game) == float(lp.solve(game, exact=True).value)


def test_compiled_code_gives_the_same_bits_and_remembers_them_rightly():
    random = np.random.default_rng(0)
    tables = [*awkward_games(0, 60, (3, 4)), np.array(BLURRED, float), random.normal(size=(20, 20))]
    tables += [table.reshape(4, 3) for table in tables[:60]] + list(
        random.normal(size=(3000, 5, 6))
    )
    expected = list(map(lp.value, tables))
    with ThreadPoolExecutor(2) as pool:
        assert (
            list(pool.map(lambda _: list(map(compiled_value, tables)), range(3))) == [expected] * 3
        )


def test_tuples_and_lists_in_compiled_code():
    @numba.njit
    def values(a):
        return lp.value(((a, -1.0), (-2, True))), lp.value([[a, -1], [-2, 1]])

    assert values(3) == (1 / 7, 1 / 7)


@pytest.mark.parametrize(
    ("payoffs", "cause"),
    [
        (np.array([[1, 2, 3], [4, 5, np.nan]]), "finite"),
        (np.empty((0, 2)), "at least one"),
        (np.array([[2**53 + 1]]), r"below 2\*\*53"),
        (((1, 2), (3,)), "different lengths"),
    ],
)
def test_bad_payoffs_in_compiled_code(payoffs, cause):
    for _ in range(2):
        with pytest.raises(InputError, match=cause):
            compiled_value(payoffs)


def test_what_is_no_table_does_not_compile():
    with pytest.raises(numba.TypingError, match="rows of real numbers"):
        compiled_value(np.ones(3))


def test_it_pickles_as_a_function_does():
    assert pickle.loads(pickle.dumps(lp.value))(SEVENTHS) == 1 / 7


@pytest.mark.slow
def test_a_caller_can_be_cached(tmp_path):
    script = tmp_path / "caller.py"
    script.write_text(
        "from matrixgames.lp import value\n"
        "import numba\n"
        "@numba.njit(cache=True)\n"
        "def half(a): return value(((a, 0), (0, a)))\n"
        "print(half(3), len(half.stats.cache_hits))"
    )
    runs = [subprocess.check_output([sys.executable, "-W", "error", script]) for _ in range(2)]
    assert [run.split() for run in runs] == [[b"1.5", b"0"], [b"1.5", b"1"]]
