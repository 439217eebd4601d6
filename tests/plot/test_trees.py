import pytest
from matplotlib.figure import Figure

from examples.kuhn_poker import KuhnPoker
from examples.leduc_poker import LeducPoker
from matrixgames import TooLargeError, extensive, plot
from tests.extensive.twins import efg


def test_sets_and_the_equilibrium_on_given_axes():
    game, axes = KuhnPoker(), Figure().add_subplot()
    assert plot.tree(game, extensive.solve(game), ax=axes) is axes.figure
    texts = [text.get_text() for text in axes.texts]
    assert texts.count("bet (1/3)") >= 2 and "jack against king (1/6)" in texts
    assert len(axes.patches) == 12


def test_labels_stay_text(tmp_path):
    game = efg('p "" 1 1 "" { "$\\frac{$" "b" } 0 t "" 1 "" { 1e400 } t "" 0', '"_$^$"')
    figure = plot.tree(game, path=tmp_path / "tree.svg")
    assert r"\$\frac{\$" in [text.get_text() for text in figure.axes[0].texts]


def test_a_large_tree_is_refused():
    with pytest.raises(TooLargeError, match="300 nodes, the most that a picture allows"):
        plot.tree(LeducPoker())
