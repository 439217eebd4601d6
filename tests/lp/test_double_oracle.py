from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given

from matrixgames import InputError, lp
from tests.lp.twins import SEVENTHS, blotto, bounds, fractions, games


def oracles(game):
    def gains(table, mixture):
        return table[:, list(mixture)] @ np.array(list(mixture.values()))

    return (
        lambda row, column: game[row, column],
        lambda y: int(gains(game, y).argmax()),
        lambda x: int(gains(game.T, x).argmin()),
    )


@given(games(most=7))
def test_matches_solving_the_whole_game(game):
    value = lp.solve(game, exact=True).value
    exact, rounded = (
        lp.double_oracle(*oracles(game), start=(0, 0), exact=e) for e in (True, False)
    )
    assert exact.lower == exact.value == exact.upper == value
    assert rounded.converged and rounded.lower <= value <= rounded.upper < rounded.lower + 1e-7


def test_the_bounds_hold_at_every_step_and_belong_to_the_strategies():
    game, reports = blotto(6, 5, 3), []
    last = lp.double_oracle(
        *oracles(game), start=(0, 0), exact=True, max_iterations=6, progress=reports.append
    )
    assert not last.converged and last.iterations == len(reports) == 6
    assert str(last).startswith("estimate")
    for result in (report.partial for report in reports):
        x = [result.row_strategy.get(i, 0) for i in range(28)]
        y = [result.column_strategy.get(j, 0) for j in range(21)]
        assert bounds(game, x, y) == (result.lower, result.upper)
        assert result.lower <= Fraction(4, 9) <= result.upper


def test_a_faulty_oracle_or_payoff_is_named():
    payoff, best_row, best_column = oracles(np.array(SEVENTHS))
    answers = iter([1, 0, 0, 0])
    with pytest.raises(InputError, match="best_column returned 0, but 1 is a better response"):
        lp.double_oracle(payoff, best_row, lambda x: next(answers), start=(0, 0))
    with pytest.raises(InputError, match=r"payoff\(0, 0\) is nan"):
        lp.double_oracle(lambda row, column: np.nan, best_row, best_column, start=(0, 0))
    with pytest.raises(InputError, match="not hashable"):
        lp.double_oracle(payoff, best_row, best_column, start=([0], 0))


@pytest.mark.parametrize("unit", [5e-324, 1e-320, 1e307])
def test_the_ends_of_the_float_range(unit):
    for whole in np.random.default_rng(0).integers(-9, 10, (10, 5, 5)):
        found = lp.double_oracle(
            lambda i, j, cells=whole * unit: cells[i, j], *oracles(whole)[1:], start=(0, 0)
        )
        assert found.converged
        assert found.lower <= lp.solve(fractions(whole * unit), exact=True).value <= found.upper
