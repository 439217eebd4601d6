import pytest

from matrixgames import InputError, markov, plot
from matrixgames.games import HomeRowLudo, MooseHunt


def test_bars_are_the_distribution():
    result = markov.Chain.from_game(MooseHunt()).absorption(exact=True)
    heights = [bar.get_height() for bar in plot.length_distribution(result).axes[0].patches]
    hunter, moose = result.length_distribution_by_ending().values()
    assert heights == pytest.approx(hunter + moose)


def test_graph_shows_every_state_and_edge():
    chain = markov.Chain.from_game(HomeRowLudo(2, 1))
    texts = [text.get_text().replace("\n", " ") for text in plot.state_graph(chain).axes[0].texts]
    assert set(map(str, chain.states)) <= set(texts)
    assert texts.count("1/6") == texts.count("5/6") == 8


@pytest.mark.parametrize(
    "matrix", [[[1]], [[0, 1], [1, 0]], [[0.9, 0.1], [0, 1]], [[1, 0], [0, 1]]]
)
def test_odd_chains_and_labels(matrix, tmp_path):
    chain = markov.Chain.from_matrix(matrix, labels=[r"$\bad{$", "_$x^$"][: len(matrix)])
    for draw in (plot.length_distribution, plot.state_graph):
        draw(chain, path=tmp_path / "figure.png")
        assert (tmp_path / "figure.png").read_bytes().startswith(b"\x89PNG")
        with pytest.raises(InputError):
            draw(matrix)


def test_a_label_with_a_leading_underscore_is_in_the_legend():
    chain = markov.Chain.from_matrix([[0.5, 0.5], [0, 1]], labels=["start", "_end"])
    legend = plot.length_distribution(chain).axes[0].get_legend()
    assert legend.get_texts()[0].get_text() == "_end: 100.00%"
