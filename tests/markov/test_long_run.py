import random
import runpy
from fractions import Fraction as F
from pathlib import Path

import numpy as np
import pytest

from matrixgames.markov import Chain


def test_random_chains_against_powers_of_the_lazy_chain():
    """Staying put half the time changes no share, and takes the period away."""
    several = 0
    for seed in range(40):
        rng = random.Random(seed)
        matrix = np.full((7, 7), F(0))
        for row in matrix:
            targets = rng.choices(range(7), k=rng.choice([1, 1, 2, 3]))
            np.add.at(row, targets, F(1, len(targets)))
        limit = np.linalg.matrix_power((matrix.astype(float) + np.eye(7)) / 2, 4096)
        chain = Chain.from_matrix(matrix)
        for start in (0, 3):
            exact, floats = (chain.long_run(exact=e, start=start) for e in (True, False))
            shares = np.array(list(exact.shares.values()))
            assert all(type(share) is F for share in shares) and (shares @ matrix == shares).all()
            assert shares.astype(float) == pytest.approx(limit[start], abs=1e-9)
            assert floats.shares == pytest.approx(exact.shares, rel=1e-12)
            assert floats.classes == pytest.approx(exact.classes, rel=1e-12)
            for members, chance in exact.classes.items():
                assert chance == shares[list(members)].sum()
            several += sum(map(bool, exact.classes.values())) > 1
    assert several >= 3


def test_a_periodic_class_beside_an_ending(cli):
    text = "s a 1/4\ns end 3/4\na b 1\nb a 1"
    assert cli("chain", "-", "--exact", "--json", stdin=text).json["long_run"] == {
        "shares": {"s": "0", "a": "1/8", "b": "1/8", "end": "3/4"},
        "classes": [
            {"states": ["a", "b"], "probability": "1/4"},
            {"states": ["end"], "probability": "3/4"},
        ],
    }
    assert "chance of entering" in cli("chain", "-", "--states", stdin=text).out


@pytest.mark.parametrize("up", [0.25, 0.75])
def test_shares_that_span_more_than_floats_do(up):
    top = 2000
    chain = Chain.from_function(0, lambda n: [(min(n + 1, top), up), (max(n - 1, 0), 1 - up)])
    shares = chain.long_run().shares
    assert [shares[n if up < 0.5 else top - n] for n in (0, 100)] == pytest.approx(
        [2 / 3, 2 / 3**101], rel=1e-11, abs=0
    )


def test_a_large_tangled_class():
    rng, size = random.Random(0), 3000
    shuffles = [rng.sample(range(size), size) for _ in range(2)]
    chain = Chain.from_function(0, lambda n: [(each[n], 0.5) for each in shuffles])
    assert list(chain.long_run().shares.values()) == pytest.approx([1 / size] * size, rel=1e-10)


def test_monopoly():
    example = runpy.run_path(Path(__file__).parents[2] / "examples" / "monopoly.py")
    shares = example["shares_by_square"]()
    # Project Euler's problem 84 gives these digits.
    assert [int(10_000 * shares[square]) for square in (10, 24, 0)] == [624, 318, 309]
