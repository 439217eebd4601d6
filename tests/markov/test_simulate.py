import pytest

from matrixgames import InputError, markov
from matrixgames.games import MooseHunt
from tests.plain_chance import TableGame

HUNT = markov.Chain.from_game(MooseHunt())


def holds(estimate, truth):
    return estimate.interval[0] <= truth <= estimate.interval[1]


@pytest.mark.parametrize("run", [HUNT.simulate, lambda **o: markov.simulate(MooseHunt(), **o)])
def test_intervals_hold_the_truth_about_95_times_in_100(run):
    runs = [run(games=150, seed=seed) for seed in range(200)]
    assert 180 <= sum(holds(each.payoffs[0], 3011 / 7776) for each in runs) <= 198
    assert 180 <= sum(holds(each.expected_steps, 6517 / 2592) for each in runs) <= 198
    assert run(games=150, seed=0) == runs[0] != runs[1]


def test_many_games_of_a_chain():
    result = HUNT.simulate(games=1_000_000, seed=1)
    assert result.probabilities["hunter wins"].mean == pytest.approx(3011 / 7776, abs=0.002)
    assert result.expected_steps.samples == 1_000_000


def test_a_step_function_with_endless_states():
    def step(n):
        return [(n + 1, 0.25), (n - 1, 0.75)] if n else [(0, 1)]

    result = markov.simulate(step, start=3, games=2000, seed=0)
    assert result.payoffs is None and result.probabilities[0].mean == 1
    assert result.expected_steps.mean == pytest.approx(6, abs=0.4)


def test_unfinished_games_are_counted_and_pay_nothing():
    game = TableGame({0: (0, [[(1, 1)], [("end", 1)]]), 1: (0, [[(1, 1)]])}, {"end": -4})
    for run in (
        lambda **o: markov.simulate(game, lambda _: {0: 0.25, 1: 0.75}, **o),
        markov.Chain.from_game(game, lambda _: {0: 0.25, 1: 0.75}).simulate,
    ):
        result = run(games=2000, seed=0, max_steps=1)
        assert result.unfinished.mean == pytest.approx(0.25, abs=0.04)
        assert result.payoffs[0].mean == pytest.approx(-4 * (1 - result.unfinished.mean))
        assert result.expected_steps.mean == 1 and "unfinished" in str(result)


@pytest.mark.parametrize(
    ("step", "options", "message"),
    [
        (lambda n: [(n, 0.5)], {"start": 7}, "state 7 sum to 0.5"),
        (lambda n: [(n, -1), (0, 2)], {"start": 7}, "state 7 is -1"),
        (lambda n: [([n], 1)], {"start": 7}, "not hashable"),
        (lambda n: [], {"start": [7]}, "not hashable"),
        (lambda n: [], {}, "start="),
        (MooseHunt(), {"games": 0}, "games"),
        (MooseHunt(), {"seed": -1}, "seed"),
    ],
)
def test_bad_input(step, options, message):
    with pytest.raises(InputError, match=message):
        markov.simulate(step, **options)
