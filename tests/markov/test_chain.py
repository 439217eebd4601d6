import math
import pickle
import random
from fractions import Fraction as F

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from matrixgames import (
    IllegalMoveError,
    InputError,
    SolverError,
    TooLargeError,
    formats,
    games,
    markov,
)
from matrixgames._model import linear as _linear
from matrixgames._model import listing as _explore
from matrixgames.markov import Chain
from tests.plain_chance import TableGame, chain_values, random_outcomes


def close(expected, rel=1e-12):
    return pytest.approx(expected, rel=rel, abs=0)


def random_steps(seed, size, rare):
    rng = random.Random(seed)
    steps = {n: random_outcomes(rng, [*range(size), "a", "b"], rare) for n in range(size)}
    steps["start"] = [("a", F(1, 4)), ("b", F(1, 4)), *((n, F(1, 2 * size)) for n in range(size))]
    return {s: out if any(to != s for to, _ in out) else [("a", 1)] for s, out in steps.items()}


@pytest.mark.parametrize("rare", [1, 10**20])
def test_random_chains_against_gaussian_elimination(rare):
    endless = 0
    for seed in range(40):
        steps = random_steps(seed, 7, rare)
        chain = Chain.from_function("start", steps.get)
        to_a, to_b = (chain_values(steps, {"a": n, "b": 1 - n}) for n in (1, 0))
        lengths = chain_values(steps, {"a": 0, "b": 0}, reward=1)
        assert chain.chances_of("a", exact=True) == to_a
        assert dict(chain.chances_of("a")) == close(to_a)
        for start in steps:
            exact, floats = (chain.absorption(exact=e, start=start) for e in (True, False))
            assert exact.probabilities == {"a": to_a[start], "b": to_b[start]}
            assert exact.never_ends == 1 - to_a[start] - to_b[start]
            assert exact.expected_steps == (math.inf if exact.never_ends else lengths[start])
            endless += exact.never_ends > 0
            for name in ("probabilities", "never_ends", "expected_steps"):
                assert getattr(floats, name) == close(getattr(exact, name))
            assert floats.variance == pytest.approx(exact.variance, rel=1e-9)
            assert dict(floats.expected_visits) == close(dict(exact.expected_visits))
            assert floats.length_distribution(6) == close(exact.length_distribution(6))
    assert endless > 10


def test_moments_and_visits_agree_with_the_distribution():
    for seed in range(15):
        steps = random_steps(seed, 6, 1)
        result = Chain.from_function("start", steps.get).absorption()
        lengths = np.array(result.length_distribution(4000))
        for ending, chances in result.length_distribution_by_ending(4000).items():
            assert sum(chances) == close(result.probabilities[ending], 1e-9)
        if not result.never_ends:
            mean = lengths @ np.arange(4001)
            assert mean == close(result.expected_steps, 1e-9)
            assert mean == close(sum(result.expected_visits[state] for state in steps), 1e-9)
            assert lengths @ (np.arange(4001) - mean) ** 2 == close(result.variance, 1e-9)


def ruin(goal, up):
    return lambda n: [(n + 1, up), (n - 1, 1 - up)] if 0 < n < goal else []


def test_gamblers_ruin():
    fair = Chain.from_function(5000, ruin(20_000, 0.5)).absorption()
    assert fair.probabilities == close({0: 0.75, 20_000: 0.25})
    assert fair.expected_steps == close(5000 * 15_000)
    assert fair.variance == close(5000 * 15_000 * (5000**2 + 15_000**2 - 2) / 3, 1e-10)
    unfair = Chain.from_function(1, ruin(500, 1 / 3))
    assert unfair.absorption(exact=True).probabilities[500] == F(1, 2**500 - 1)
    assert unfair.absorption().probabilities[500] == close(2.0**-500)


def test_heads_in_a_row_takes_longer_than_floats_can_subtract():
    def heads(goal):
        return Chain.from_function(0, lambda n: [(n + 1, 0.5), (0, 0.5)] if n < goal else [])

    assert heads(300).absorption().expected_steps == close(2.0**301)
    with pytest.raises(SolverError, match="exact=True"):
        heads(1100).absorption()
    assert heads(1100).absorption(exact=True).expected_steps == 2**1101 - 2


def tangle(size, leak):
    rng = random.Random(size)
    steps = {
        n: [(to, (1 - leak) / 3) for to in ((n + 1) % size, *rng.choices(range(size), k=2))]
        + [("ab"[n % 3 == 0], leak)]
        for n in range(size)
    }
    return Chain.from_function(0, steps.get)


def grid(side):
    def step(state):
        x, y = state
        inside = 0 < x < side and 0 < y < side
        return [((x + i, y + j), 0.25) for i, j in ((0, 1), (1, 0), (0, -1), (-1, 0)) if inside]

    return Chain.from_function((3, 5), step)


@pytest.mark.parametrize("factor_width", [0, 1000])
@pytest.mark.parametrize(
    "chain",
    [
        lambda: tangle(300, 1e-2),
        lambda: tangle(300, 1e-7),
        lambda: tangle(300, 1e-19),
        lambda: grid(30),
    ],
)
def test_wide_components_agree_with_elimination(chain, factor_width, monkeypatch):
    eliminated = chain().absorption()
    monkeypatch.setattr(_linear, "_CHEAP_BAND_WIDTH", 0)
    monkeypatch.setattr(_linear, "_CHEAP_BAND_WORK", 0)
    monkeypatch.setattr(_linear, "_CHEAP_FACTOR_WIDTH", factor_width)
    refined = chain().absorption()
    assert refined.probabilities == close(eliminated.probabilities, 1e-10)
    assert refined.expected_steps == close(eliminated.expected_steps, 1e-10)


def test_exact_mode_on_a_tangled_chain():
    chain = tangle(120, F(1, 10))
    exact = chain.absorption(exact=True)
    assert (exact.expected_steps, exact.variance) == (10, 90)
    assert chain.absorption().probabilities == close(exact.probabilities)


THIRDS = [[1 / 3, 1 / 6, 1 / 2], [0, 1, 0], [0, 0, 1]]


@pytest.mark.parametrize(
    "matrix",
    [
        THIRDS,
        np.array(THIRDS),
        sparse.csr_array(THIRDS),
        sparse.coo_matrix(THIRDS),
        sparse.coo_array(
            ([1 / 3, 1 / 6, 0.25, 0.25, 1, 1, 0], ([0, 0, 0, 0, 1, 2, 2], [0, 1, 2, 2, 1, 2, 0]))
        ),
        pd.DataFrame(THIRDS),
        pd.DataFrame(THIRDS)[[2, 0, 1]],
        [["1/3", F(1, 6), "0.5"], [0, 1, 0], [0, 0, 1]],
        formats.parse("0.333333333333333,0.166666666666667,0.5\n0,1,0\n0,0,1"),
    ],
)
def test_every_kind_of_matrix(matrix):
    chain = Chain.from_matrix(matrix)
    assert chain.absorption(exact=True).probabilities == {1: F(1, 4), 2: F(3, 4)}
    assert chain.absorption().expected_steps == close(1.5)
    assert chain.transitions(0, exact=True) == {0: F(1, 3), 1: F(1, 6), 2: F(1, 2)}
    assert chain.transitions(1) == {}


def test_labels_start_and_short_floats():
    chain = Chain.from_matrix(np.float32(THIRDS), "y", labels="xyz")
    assert chain.absorption().length_distribution() == [1]
    assert chain.absorption(start="x").probabilities == close({"y": 0.25, "z": 0.75}, 1e-6)
    assert Chain.from_matrix(THIRDS, 2, labels="xyz").start == "z"
    tenths = Chain.from_matrix(np.float32([[0.1, 0.9], [0, 1]]))
    assert tenths.absorption(exact=True).expected_steps == F(10, 9)
    with pytest.raises(InputError, match="start is 3"):
        Chain.from_matrix(THIRDS, 3)
    with pytest.raises(InputError, match="two states are labelled 'x'"):
        Chain.from_matrix(THIRDS, labels="xyx")


@pytest.mark.parametrize(
    ("matrix", "message"),
    [
        ([[1, 0, 0], [0, 1, 0]], "square.*2 × 3"),
        ([[1, 0], [-0.5, 1.5]], "from state 1 to state 0 is -0.5, which is negative"),
        (sparse.csr_array([[1, 0], [np.nan, 1]]), "state 1 to state 0 is .*nan"),
        ([[50, 50], [0, 100]], "per cent"),
        ([[0.33, 0.66], [0, 1]], "more digits"),
    ],
)
def test_bad_matrices(matrix, message):
    with pytest.raises(InputError, match=message):
        Chain.from_matrix(matrix)


@pytest.mark.parametrize("exact", [False, True])
def test_a_chain_without_an_ending(exact):
    result = Chain.from_matrix([[0, 1], [1, 0]]).absorption(exact=exact)
    assert (result.probabilities, result.never_ends, result.variance) == ({}, 1, math.inf)
    assert result.length_distribution(2) == [0, 0, 0] and result.length_distribution() == [0]
    assert result.length_distribution_by_ending(2) == {}
    assert "never ends" in str(result)


def test_step_functions_as_people_write_them():
    steps = {None: {"a": 1 - 0.7, "b": 0.7, "unreachable": 0}, "a": None, "b": [("b", 1)]}
    result = Chain.from_function(None, steps.__getitem__).absorption(exact=True)
    assert result.probabilities == {"a": F(3, 10), "b": F(7, 10)}


def test_limits():
    with pytest.raises(TooLargeError, match="the next is 100"):
        Chain.from_function(0, lambda n: [(n + 1, 1)], max_states=100)
    with pytest.raises(TooLargeError, match="__eq__"):
        Chain.from_function(0, lambda n: [(object(), 1)], max_states=100)
    with pytest.raises(InputError, match=r"state \[0\] is not hashable"):
        Chain.from_function([0], ruin(2, 0.5))
    slow = Chain.from_matrix([[1 - 1e-9, 1e-9], [0, 1]]).absorption()
    with pytest.raises(TooLargeError, match="how many"):
        slow.length_distribution()
    with pytest.raises(TooLargeError, match="at most"):
        slow.length_distribution(10**9)


CHOICE = TableGame(
    {0: (0, [[("w", 0.5), (1, 0.5)], [("l", 1)]]), 1: (1, [[("w", 1)], [("l", 1)], [(1, 1)]])},
    {"w": 3, "l": -1},
)


@pytest.mark.parametrize(
    ("policy", "payoff"),
    [
        (lambda state: 0, 3),
        ({0: 0, 1: 2}, F(3, 2)),
        ("random", F(1, 2)),
        ([lambda state: {0: 1 / 3, 1: 2 / 3}, lambda state: [0, 1]], 0),
    ],
)
def test_policies(policy, payoff):
    chain = Chain.from_game(CHOICE, policy)
    assert chain.absorption(exact=True).payoffs == (payoff, -payoff)
    assert chain.values(player=1, exact=True)[0] == -payoff
    assert chain.values()[0] == pytest.approx(payoff)


@pytest.mark.parametrize(
    ("policy", "error", "message"),
    [
        (None, InputError, "state 0 has 2 moves"),
        (lambda state: 5, IllegalMoveError, "chose 5 in state 0"),
        ({0: 0}, InputError, "no move for state 1"),
        (["random"], InputError, "player 1 is to choose"),
        (lambda state: {0: 0.5}, InputError, "of the policy in state 0 sum to 0.5"),
        ("best", InputError, "a policy is"),
    ],
)
def test_bad_policies(policy, error, message):
    with pytest.raises(error, match=message):
        Chain.from_game(CHOICE, policy)


@pytest.mark.parametrize("exact", [False, True])
def test_results_can_be_sent_to_another_process(exact):
    result = Chain.from_matrix(THIRDS).absorption(exact=exact)
    copy = pickle.loads(pickle.dumps(result))
    assert copy == result and copy.length_distribution(3) == result.length_distribution(3)
    assert copy.expected_visits[0] == pytest.approx(1.5)


def test_dot_keeps_labels_as_text(tmp_path):
    chain = Chain.from_matrix(THIRDS, labels=['"]; x [', "a\\N\n", "&lt;"])
    assert chain.to_dot(path=tmp_path / "c.dot") == (tmp_path / "c.dot").read_text()
    assert chain.to_dot().splitlines()[2:6] == [
        r'  0 [label="\"]; x [", style=bold];',
        r'  1 [label="a\\N\\n", peripheries=2];',
        '  2 [label="&amp;lt;", peripheries=2];',
        '  0 -> 0 [label="1/3"];',
    ]


@pytest.mark.parametrize("depth", [670, 700, 2000])
def test_chances_out_of_a_well_too_deep_for_floats_are_refused(depth):
    def step(n):
        inward = F(3, 4) if n > 0 else F(1, 4) if n < 0 else F(1, 2)
        return [(n - 1, inward), (n + 1, 1 - inward)] if abs(n) < depth else []

    chain = Chain.from_function(0, step)
    with pytest.raises(SolverError, match="exact=True"):
        chain.chances_of(depth)
    assert chain.chances_of(depth, exact=True)[0] == F(1, 2)


def test_exits_too_rare_for_floats_are_refused_even_after_another_start_was_solved():
    rare = F(1, 10**400)
    table = {0: (0, [[(0, 1 - 3 * rare), ("a", rare), ("b", 2 * rare)]])}
    chain = Chain.from_game(TableGame(table, {"a": 1, "b": 0}))
    with pytest.raises(SolverError):
        chain.values()
    assert chain.absorption(start="a").payoffs == (1, -1)
    with pytest.raises(SolverError):
        chain.values()
    assert chain.values(exact=True)[0] == F(1, 3)


def test_a_game_that_never_ends_pays_each_player_nothing():
    game = TableGame({0: (0, [[(0, 1)]])}, {})
    chain = Chain.from_game(game)
    assert chain.absorption().payoffs == chain.absorption(exact=True).payoffs == (0, 0)
    assert Chain.from_game(game, ["random"] * 3).absorption().payoffs == (0, 0, 0)
    for played in (chain.simulate(games=3), markov.simulate(game, games=3, max_steps=5)):
        assert [each.mean for each in played.payoffs] == [0, 0]


@pytest.mark.parametrize("names", [["a", "b"], ["1", "2"], [1, 2]])
@pytest.mark.parametrize("side", ["index", "columns"])
def test_a_frame_named_on_one_side(names, side):
    frame = pd.DataFrame([[0.5, 0.5], [0, 1]], **{side: names})
    assert Chain.from_matrix(frame).absorption().probabilities == {names[1]: 1}


def test_states_that_keep_growing_are_refused_before_memory_runs_out(monkeypatch):
    used = [0]

    def step(history):
        used[0] += 8 * history
        return [(history + 1, 1)]

    monkeypatch.setattr(_explore, "available_memory", lambda: 10**9 - used[0])
    with pytest.raises(TooLargeError, match="memory runs out"):
        Chain.from_function(0, step)
    assert used[0] < 10**9


def test_visits_are_worked_out_once():
    result = markov.home_row_odds(games.HomeRowLudo(2, 1))
    assert result.expected_visits is result.expected_visits
