from fractions import Fraction as F

import pytest

from examples.solitaire_pig import SolitairePig
from matrixgames import InputError, SolverError, StorageError, stochastic
from matrixgames.games import Ur
from matrixgames.stochastic import _listed
from tests.stochastic.plain import (
    HUGE,
    NEARLY_ONE,
    PaidGame,
    assert_secured,
    random_paid_game,
    turn_values,
)

both_modes = pytest.mark.parametrize("exact", [False, True])


@pytest.fixture
def floats_only(monkeypatch):
    monkeypatch.setattr(_listed, "_EXACT_RESCUE_STATES", 0)


@pytest.mark.parametrize("discount", [0, F(9, 10), F(9999, 10_000)])
def test_discounted_random_games(discount):
    for seed in range(5):
        game = random_paid_game(seed, (0, 1), (0, 1, F(-7, 3)))
        assert_secured(game, stochastic.solve(game, discount=float(discount)), 1e-9, discount)
        assert_secured(game, stochastic.solve(game, discount=discount, exact=True), 0, discount)


@both_modes
@pytest.mark.parametrize("players", [(0,), (0, 1)])
def test_random_totals_are_right_or_named_unbounded(players, exact):
    refused = 0
    for seed in range(14):
        game = random_paid_game(seed, players, (0, 0, 1, F(-7, 5)), sure=seed % 2)
        if max(map(abs, turn_values(game, NEARLY_ONE).values())) > HUGE:
            refused += 1
            with pytest.raises(InputError, match=r"is unbounded: .* cycle (\d) (-> \d )*-> \1;"):
                stochastic.solve(game, exact=exact)
        else:
            assert_secured(game, stochastic.solve(game, exact=exact), 0 if exact else 1e-9)
    assert 0 < refused < 14


def test_solitaire_pig(floats_only):
    assert stochastic.solve(SolitairePig()).value() == pytest.approx(-12.54523235, abs=1e-8)
    lower, upper = stochastic.solve(SolitairePig(25)).bounds()
    assert lower <= stochastic.solve(SolitairePig(25), exact=True).value() <= upper


def loop(there, back, way_out=None):
    table = {"a": (0, {"go": (there, "b")}), "b": (0, {"go": (back, "a")})}
    if way_out is not None:
        table["a"][1]["stop"] = way_out, "end"
    return PaidGame(table, {"end": 0}, "a")


@both_modes
@pytest.mark.parametrize(
    ("game", "message"),
    [
        (loop(2, -1, 5), "is unbounded: it grows without limit round the cycle 'a' -> 'b' -> 'a'"),
        (loop(0, -1), "is unbounded: it falls without limit round the cycle 'b' -> 'a' -> 'b'"),
        (loop(1, F(1, 10**12) - 1, 5), "is unbounded: it grows"),
        (loop(1, -1), "is undefined: .* 'a' -> 'b' -> 'a'"),
        (loop(1, -1, 0.7), "is undefined"),
        (PaidGame({0: (0, {"go": (1, 0)})}, {}), "is unbounded: .* 0 -> 0"),
    ],
)
def test_payoffs_that_go_on_for_ever(game, message, exact):
    with pytest.raises(InputError, match=message):
        stochastic.solve(game, exact=exact)
    assert stochastic.solve(game, exact=exact, discount=0.5).error_bound < 1e-9


@both_modes
def test_a_cycle_that_nobody_wants_is_no_fault(exact):
    for game, value in ((loop(1, -1, 5.3), 5.3), (loop(1, -1.001, -4), -4), (loop(0, 0, -4), 0)):
        assert stochastic.solve(game, exact=exact).value() == pytest.approx(value, abs=1e-9)


def test_too_large_to_tell_which_still_names_the_cycle(floats_only):
    with pytest.raises(SolverError, match=r"may be unbounded or undefined.* 'a' -> 'b' -> 'a'"):
        stochastic.solve(loop(1, -1))


def test_whole_payoffs_add_up_without_rounding():
    table = {n: (n % 2, {"low": (n, n + 1), "high": (2 * n, n + 1)}) for n in range(10)}
    assert stochastic.solve(PaidGame(table, {10: 1})).bounds() == (66, 66)


def test_a_long_walk_at_a_cost_for_each_step(floats_only):
    def steps(n):
        return {"rest": (-1, n), "walk": (-1, [(n - 1, 0.5), (n + 1, 0.5)])}

    game = PaidGame({n: (0, steps(n)) for n in range(1, 200)}, {0: 0, 200: 0}, 100)
    lower, upper = stochastic.solve(game, tolerance=1e-7).bounds()
    assert lower <= -10_000 <= upper <= lower + 1e-7


def test_a_total_too_large_for_the_tolerance_is_refused():
    game = PaidGame({0: (0, {"go": (F(1, 3), 0)})}, {})
    with pytest.raises(SolverError, match="larger tolerance"):
        stochastic.solve(game, discount=1 - F(1, 10**12))


def test_an_ending_is_discounted_too_even_in_a_game_with_its_own_solver():
    game = PaidGame({0: (0, {"go": (1, 1)}), 1: (1, {"go": (1, "end")})}, {"end": 9})
    assert stochastic.solve(game, discount=1 / 3, exact=True).move_values() == {"go": F(7, 3)}
    assert stochastic.solve(Ur(pieces=1), discount=0.9).value() < 0.2


@pytest.mark.parametrize("discount", [-0.1, 1.5, float("nan"), "0.9", None, True])
def test_bad_discounts(discount):
    with pytest.raises(InputError, match="discount must be a number from 0 to 1"):
        stochastic.solve(loop(0, 0), discount=discount)


def test_a_file_is_for_one_discount_and_one_set_of_payoffs(tmp_path):
    path = tmp_path / "loop"
    fresh = stochastic.solve(loop(1, 2, 3), discount=0.5, path=path)
    assert stochastic.load(path).move_values("a") == fresh.move_values("a")
    for game, discount in ((loop(1, 2, 3), 0.6), (loop(2, 1, 3), 0.5)):
        with pytest.raises(StorageError, match="other rules, or for another discount"):
            stochastic.solve(game, discount=discount, path=path)
