import numpy as np
import pytest
from hypothesis import given

from matrixgames import InputError, lp, plot
from matrixgames.plot._matrices import _lower_envelope
from tests.lp.twins import SEVENTHS, games


def test_the_heat_map_shows_payoffs_and_strategies(tmp_path):
    game = lp.PayoffMatrix(SEVENTHS, row_labels=[r"$\bad{$", "down"])
    table, top, side, _ = plot.heat_map(game, path=tmp_path / "map.png").axes
    assert [text.get_text() for text in table.texts] == ["3", "-1", "-2", "1"]
    assert [bar.get_height() for bar in top.patches] == [2 / 7, 5 / 7]
    assert [bar.get_width() for bar in side.patches] == [3 / 7, 4 / 7]
    assert (tmp_path / "map.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("game", [[[0]], np.eye(40), [[1e300, -1e300], [0, 1]]])
def test_unusual_games_are_drawn(game):
    assert plot.heat_map(game).get_suptitle().startswith("Value")


@pytest.mark.parametrize(
    ("game", "point"),
    [([[4, -1, 0], [-2, 3, 1]], [3 / 7, 4 / 7]), ([[3, -1], [-2, 1]] * 5, [2 / 7, 1 / 7])],
)
def test_the_envelope_marks_the_equilibrium(game, point):
    assert plot.envelope(game).axes[0].lines[-1].get_xydata()[0] == pytest.approx(point)


@given(games(most=8))
def test_the_envelope_is_the_least_line(game):
    starts, ends, places = game[0] * 1.0, game[-1] * 1.0, np.linspace(0, 1, 50)
    corners, heights, _ = _lower_envelope(starts, ends)
    least = (starts + np.outer(places, ends - starts)).min(axis=1)
    assert np.interp(places, corners, heights) == pytest.approx(least, abs=1e-9)


def test_refusals():
    with pytest.raises(InputError, match="two rows or two columns"):
        plot.envelope(np.eye(3))
    with pytest.raises(InputError, match="another shape"):
        plot.heat_map(np.eye(3), solution=lp.solve(SEVENTHS))
