import numpy as np
import pytest
from hypothesis import given
from matplotlib.figure import Figure

from matrixgames import InputError, lp, markov, plot, search
from matrixgames.games import TokenGame
from matrixgames.plot._matrices import _lower_envelope
from tests.lp.twins import SEVENTHS, games
from tests.tokens.positions import plain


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


def test_the_triangle_marks_every_optimal_strategy():
    (axes,) = plot.triangle([[0, 2, -1], [0, -1, 2], [0, -1, -1]]).axes
    rows, columns = (line.get_xydata() for line in axes.lines if line.get_gid() == "optimal")
    assert sorted(rows[:, 1] / 0.75**0.5) == pytest.approx([1 / 3, 1 / 3, 2 / 3])
    assert len(columns) == 1 and columns[0, 1] == pytest.approx(0.75**0.5)
    texts = [text.get_text() for text in axes.texts]
    assert "optimal: (1, 0, 0)" in texts
    assert [text.split()[-1] for text in texts if "reply" in text] == ["I", "II", "III", "A", "B"]


def test_every_plot_draws_on_the_callers_axes():
    chain = markov.Chain.from_matrix([[0.5, 0.5], [0, 1]])
    plots = [(plot.heat_map, SEVENTHS), (plot.envelope, SEVENTHS), (plot.triangle, np.eye(3))]
    plots += [(plot.state_graph, chain), (plot.length_distribution, chain)]
    plots += [(plot.sweep, search.sweep([plain(TokenGame(1, 1, 1))]))]
    figure = Figure()
    for ax, (draw, subject) in zip(figure.subfigures().subplots(6), plots, strict=True):
        assert draw(subject, ax=ax) is figure and ax.has_data()
    assert not figure.legends and not figure.get_suptitle()


def test_refusals():
    with pytest.raises(InputError, match="three actions on one side"):
        plot.triangle(SEVENTHS)
    with pytest.raises(InputError, match="one Matplotlib Axes"):
        plot.heat_map(SEVENTHS, ax=Figure().subplots(2))
    with pytest.raises(InputError, match="two rows or two columns"):
        plot.envelope(np.eye(3))
    with pytest.raises(InputError, match="another shape"):
        plot.heat_map(np.eye(3), solution=lp.solve(SEVENTHS))
