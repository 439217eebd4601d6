"""As machine code too, the examples give the published values."""

from collections import Counter

from examples.monopoly import Monopoly
from examples.shut_the_box import ShutTheBox
from examples.solitaire_pig import SolitairePig
from matrixgames import compiled, markov, stochastic


def test_solitaire_pig():
    assert round(stochastic.solve(compiled(SolitairePig())).value(), 8) == -12.54523235


def test_shut_the_box():
    assert f"{stochastic.solve(compiled(ShutTheBox())).value():.4%}" == "7.1432%"


def test_monopoly():
    shares = Counter()
    for (square, _), share in (
        markov.Chain.from_game(compiled(Monopoly())).long_run().shares.items()
    ):
        shares[square] += share
    cut_off = {square: int(10_000 * share) for square, share in shares.most_common(3)}
    assert cut_off == {10: 624, 24: 318, 0: 309}
