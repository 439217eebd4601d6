from matrixgames import plot, search
from matrixgames.games import TokenGame
from tests.tokens.positions import plain


def labels(games):
    figure = plot.sweep(search.sweep(games))
    return figure.axes[0].get_xlabel(), [text.get_text() for text in figure.legends[0].get_texts()]


def test_a_variant_has_a_line_of_its_own():
    game = TokenGame(1, 2, 2)
    assert labels([game, plain(game)]) == ("player one's tokens", ["1×2", "1×2 PlainTokenGame"])


def test_the_axis_is_the_hand_that_varies():
    games = [TokenGame(2, 2, (3, tokens)) for tokens in (2, 3, 4)]
    assert labels(games) == ("player two's tokens", ["2×2, against 3"])
