"""The compiled solvers against known values, the plain rules and the generic solver."""

import json
import multiprocessing
import pickle
import random
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from matrixgames import InputError, SolverError, TooLargeError, stochastic
from matrixgames._runtime.memory import size_text
from matrixgames._tables import stage as _stage
from matrixgames._tables.layout import Part, Stage, layout_of
from matrixgames._tables.table import MemoryTable
from matrixgames.games import Ludo, Ur

RULES = ["finkel", "blitz", "masters", "aseb"]
slow = pytest.mark.slow


class PlainUr(Ur):
    pass


class PlainLudo(Ludo):
    pass


@cache
def solved(game, tolerance=1e-9):
    return stochastic.solve(game, tolerance=tolerance)


def states_in_play(game, games):
    rng = random.Random(0)
    for _ in range(games):
        state = game.initial_state()
        while game.moves(state):
            yield state
            state = rng.choice(game.outcomes(state, rng.choice(game.moves(state))))[0]
        yield state


def check_against_the_rules(solution, states):
    """A position's value is the mean, over the rolls, of that of the best move."""
    for state in states:
        if state.roll is None and solution.game.moves(state):
            outcomes = solution.game.outcomes(state, "roll")
            mean = sum(chance * solution.value(rolled) for rolled, chance in outcomes)
            assert mean == pytest.approx(solution.value(state), abs=2 * solution.error_bound)


@pytest.mark.parametrize(
    ("game", "value", "digits"),
    [
        (Ur(pieces=1), 0.5300498395249, 13),
        (Ur(pieces=2), 0.5185729074957, 13),
        (Ur(pieces=3), 0.5162011022383, 13),
        (Ur("blitz", 2), 0.5050273981632, 13),
        (Ur("masters", 2), 0.5103549155267, 13),
        (Ur("aseb", 2), 0.5128267411039, 13),
        (Ludo(pegs=1), 0.55165738033, 11),
        (Ludo(pegs=1, start_on_track=False), 0.52398491379, 11),
        (Ludo(pegs=2), 0.51324073193, 11),
        (Ludo(pegs=2, start_on_track=False), 0.51219896989, 11),
    ],
    ids=str,
)
def test_known_values(game, value, digits):
    solution = solved(game, 1e-12)
    assert solution.error_bound <= 1e-12
    assert abs(solution.value() - value) <= solution.error_bound + 0.5 * 10**-digits


@slow
@pytest.mark.parametrize(
    ("game", "value"),
    [
        (Ur("finkel"), 0.515404732509),  # these three are published
        (Ur("blitz"), 0.504052555093),
        (Ur("masters"), 0.504809002027),
        (Ur("aseb"), 0.506492153066),
        (Ludo(pegs=3), 0.509696702197),
    ],
    ids=str,
)
def test_full_games(game, value):
    try:
        solution = stochastic.solve(game)
    except TooLargeError as refusal:
        pytest.skip(str(refusal))
    assert solution.value() == pytest.approx(value, abs=1e-9)
    check_against_the_rules(solution, states_in_play(game, 200))


def test_known_positions():
    game = Ur(pieces=3)
    solution = solved(game, 1e-12)
    for known in json.loads((Path(__file__).parents[1] / "data/ur-positions.json").read_text()):
        steps, offs = (
            (known["mover"], known["opponent"]),
            (known["mover_off"], known["opponent_off"]),
        )
        swapped = game.position(*steps[::-1], *offs[::-1], turn=1)
        assert solution.value(game.position(*steps, *offs)) == pytest.approx(
            known["mover_win"], abs=2e-12
        )
        assert solution.value(swapped) == pytest.approx(1 - known["mover_win"], abs=2e-12)


@pytest.mark.parametrize(
    ("game", "plain"),
    [
        *((Ur(rules, 1), PlainUr(rules, 1)) for rules in RULES),
        *(pytest.param(Ur(rules, 2), PlainUr(rules, 2), marks=slow) for rules in RULES),
        (Ludo(pegs=1), PlainLudo(pegs=1)),
    ],
    ids=str,
)
def test_the_generic_solver_agrees(game, plain):
    table, generic = solved(game), stochastic.solve(plain)
    assert not isinstance(generic, stochastic.TableSolution)
    for state in states_in_play(game, 10):
        assert table.value(state) == pytest.approx(generic.value(state), abs=2e-9)
        assert table.move_values(state) == pytest.approx(generic.move_values(state), abs=2e-9)


@pytest.mark.parametrize("game", [*(Ur(rules, 3) for rules in RULES), Ludo(pegs=2)], ids=str)
def test_the_plain_rules_agree(game):
    check_against_the_rules(solved(game), states_in_play(game, 5))


@slow
def test_the_plain_rules_agree_when_the_first_four_steps_fill_up():
    game, rng = Ur(pieces=4), random.Random(0)
    solution = solved(game, 1e-5)
    numbers = rng.sample(range(1, solution.state_count), 300)
    check_against_the_rules(
        solution, [game.position([1, 2, 3, 4]), *map(game.position_at, numbers)]
    )


@pytest.mark.parametrize("game", [Ur(pieces=2), Ur("blitz", 2), Ludo(pegs=2)], ids=str)
@pytest.mark.parametrize("tolerance", [1e-2, 1e-5])
def test_the_bound_holds_for_every_entry(game, tolerance):
    rough, fine = solved(game, tolerance), solved(game, 1e-12)
    assert 0 < np.abs(rough._values - fine._values).max() <= rough.error_bound <= tolerance


def test_the_bound_holds_when_the_estimate_is_no_good(monkeypatch):
    """The proof must not lean on the sweeps before it."""
    game, sweep = Ur(pieces=2), _stage.StageSolver._sweep
    fine = solved(game, 1e-12)
    monkeypatch.setattr(
        _stage.StageSolver,
        "_sweep",
        lambda *arguments: sweep(*arguments) if arguments[-2] else (0.0, 0.0),  # by the margin
    )
    rough = stochastic.solve(game, tolerance=1e-4)
    assert np.abs(rough._values - fine._values).max() <= rough.error_bound <= 1e-4


@pytest.mark.parametrize("overshoot", [0.5, 2.0])
def test_too_much_overshoot_only_costs_time(overshoot, monkeypatch):
    game = Ur(pieces=2)
    fine = solved(game, 1e-12)
    monkeypatch.setattr("matrixgames._ur.sweep._OVERSHOOTS", {"finkel": overshoot})
    monkeypatch.setattr("matrixgames._ur.sweep._MOST_OVERSHOOT", overshoot)
    wild = stochastic.solve(game)
    assert np.abs(wild._values - fine._values).max() <= wild.error_bound <= 1e-9


def test_threads_agree_with_one(monkeypatch):
    monkeypatch.setattr(_stage, "_TASKS_PER_THREAD", 1)
    game = Ludo(pegs=2)
    threaded = stochastic.solve(game, threads=4)
    assert np.abs(threaded._values - solved(game, 1e-12)._values).max() <= threaded.error_bound


def test_moves_are_ranked_for_the_mover():
    game = Ur(pieces=2)
    solution, state = solved(game), game.position([11], [3, 9], turn=1, roll=2)
    chances, values = solution.move_chances(state), solution.move_values(state)
    assert list(chances) == [solution.best_move(state), (3, 5)] == [(9, 11), (3, 5)]
    assert chances[9, 11] == 1 - values[9, 11] == 1 - solution.value(state) > chances[3, 5]


def test_finished_games_and_strangers():
    ur, ludo = solved(Ur(pieces=2)), solved(Ludo(pegs=1))
    for turn in (0, 1):
        assert ur.bounds(ur.game.position(first_off=2, turn=turn)) == (1, 1)
        assert ludo.bounds(ludo.game.position([3], [42], turn=turn)) == (0, 0)
    collided = ludo.game.initial_state()._replace(steps=((21,), (1,)))
    for solution in (ur, ludo):
        for stranger in (Ur().initial_state(), Ludo(3, 1).initial_state(), collided, "start"):
            with pytest.raises(InputError, match="not a state"):
                solution.value(stranger)


def test_ludo_position_counts():
    counts = [layout_of(Ludo(pegs=pegs)).positions for pegs in (1, 2, 3, 4)]
    assert counts == [1_641, 893_565, 168_081_341, 16_052_754_015]


def test_what_cannot_be_done_is_refused():
    with pytest.raises(TooLargeError, match="GB of memory"):
        stochastic.solve(Ludo(pegs=4))
    with pytest.raises(InputError, match="exact=True"):
        stochastic.solve(Ur(pieces=1), tolerance=1e-16)
    with pytest.raises(SolverError, match="larger tolerance"):
        stochastic.solve(Ur(pieces=3), tolerance=1e-13)
    with pytest.raises(InputError, match="only Ur and two-player Ludo"):
        stochastic.table_cost(Ludo(players=3))


def test_threads_forks_and_pickles():
    game = Ur(pieces=2)
    expected = pytest.approx(solved(game).value(), abs=2e-9)
    assert pickle.loads(pickle.dumps(solved(game))).value() == expected
    with ThreadPoolExecutor(3) as pool:
        assert [each.value() for each in pool.map(stochastic.solve, [game] * 3)] == [expected] * 3
    method = "fork" if "fork" in multiprocessing.get_all_start_methods() else "spawn"
    with ProcessPoolExecutor(1, multiprocessing.get_context(method)) as pool:
        assert pool.submit(stochastic.solve, game).result().value() == expected


def test_the_manual_has_the_cost_of_four_pegs():
    layout, groups = layout_of(Ludo(pegs=4)), defaultdict(list)
    for stage, positions in zip(layout.stages, layout.stage_positions, strict=True):
        groups[tuple(len(layout.homes[home]) for home in stage.key)].append((positions, stage.size))
    page = (Path(__file__).parents[2] / "docs" / "ludo.md").read_text()
    for (first, second), stages in groups.items():
        positions, sizes = zip(*stages, strict=True)
        cells = [f"{first} and {second}", len(stages), f"{sum(positions):,}"]
        cells += [size_text(8 * sum(sizes)), size_text(8 * max(sizes))]
        assert " | ".join(map(str, cells)) in page


def test_among_equal_moves_the_leader_hurries_and_the_other_does_not():
    game, layout = Ur(pieces=2), layout_of(Ur(pieces=2))
    for turn, steps in enumerate([{"first": [1, 14]}, {"second": [1, 14]}]):
        state = game.position(**steps, turn=turn, roll=1)
        for opponents_advantage, move in (-0.25, (14, 15)), (0.25, (1, 2)):
            level = MemoryTable(game, np.full(layout.positions, opponents_advantage), 1e-9)
            assert level.best_move(state) == move


def test_a_small_part_that_never_settles_is_given_up_as_soon_as_a_large_one(monkeypatch):
    monkeypatch.setattr(_stage, "_MOST_SWEEPS", 10)
    changes = iter([(1.0, 1.0)] * 10)
    restless = Part([lambda *_: next(changes)], share=1e-6, overshoot=0.0)
    with pytest.raises(SolverError, match="did not settle in 10 sweeps"):
        _stage.StageSolver(np.zeros(2), 1, 1).solve(
            Stage("only", 0, 1, 1, (0, 0)), [restless], 1e-9, lambda _: None
        )
