import random
from fractions import Fraction as F

import pytest

from matrixgames import InputError, markov, stochastic
from matrixgames._model import linear as _linear
from matrixgames._runtime import ticks as _ticks
from matrixgames.games import Gladiators, MooseHunt
from matrixgames.markov import Chain


class StopError(Exception):
    pass


@pytest.fixture(autouse=True)
def report_every_tick(monkeypatch):
    monkeypatch.setattr(_ticks, "SECONDS_BETWEEN_REPORTS", 0)


def walk(size):
    return Chain.from_function(
        1, lambda n: [(n - 1, F(1, 2)), (n + 1, F(1, 2))] if 0 < n < size else []
    )


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize(
    "solve",
    [
        lambda **options: walk(300).absorption(**options),
        lambda **options: dict(walk(300).chances_of(300, **options)),
        lambda **options: dict(Chain.from_game(MooseHunt()).values(**options)),
    ],
)
def test_reports_rise_to_the_total(solve, exact):
    reports = []
    assert solve(exact=exact, progress=reports.append) == solve(exact=exact)
    done = [report.done for report in reports]
    assert done == sorted(done)
    assert (done[0], done[-1]) == (0, reports[0].total)


@pytest.mark.parametrize("exact", [False, True])
def test_one_large_component_can_be_stopped_and_solved_again(monkeypatch, exact):
    monkeypatch.setattr(_linear, "_BAND_WORK_IN_A_TURN", 7)
    chain = walk(300)

    def stop(report):
        if 100 < report.done < 200:
            raise StopError

    with pytest.raises(StopError):
        chain.absorption(exact=exact, progress=stop)
    result = chain.absorption(exact=exact)
    assert (result.probabilities[300], result.expected_steps) == pytest.approx((1 / 300, 299))


def test_a_tangled_component_can_be_stopped_and_solved_again():
    rng, size = random.Random(1), 3000
    steps = [[(rng.randrange(size), 0.25) for _ in range(3)] + [(-1, 0.25)] for _ in range(size)]
    chain, reports = Chain.from_function(0, lambda n: steps[n] if n >= 0 else []), []

    def stop(report):
        reports.append(report)
        if len(reports) == 10:
            raise StopError

    with pytest.raises(StopError):
        chain.absorption(progress=stop)
    assert chain.absorption().expected_steps == pytest.approx(4)


@pytest.mark.parametrize(
    "call",
    [
        lambda **options: Chain.from_game(MooseHunt(), **options),
        lambda **options: walk(3).absorption(**options),
        lambda **options: walk(3).simulate(**options),
        lambda **options: markov.simulate(MooseHunt(), **options),
        lambda **options: stochastic.solve(MooseHunt(), **options),
        lambda **options: stochastic.check_fairness(Gladiators(), **options),
    ],
)
def test_progress_must_be_a_function(call):
    with pytest.raises(InputError, match="progress must be a function"):
        call(progress=True)
