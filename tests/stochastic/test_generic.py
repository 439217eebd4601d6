import random
import runpy
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction as F
from pathlib import Path

import numpy as np
import pytest

from matrixgames import InputError, SolverError, StorageError, TooLargeError, markov, stochastic
from matrixgames._model import linear as _linear
from matrixgames._model.components import components
from matrixgames._model.listing import game_lister, list_states
from matrixgames._model.numbers import exact_chances
from matrixgames._model.rules import ConstantSumRules
from matrixgames._runtime.display import bound_text
from matrixgames._runtime.numbers import to_flint
from matrixgames.games import Gladiators, HomeRowLudo
from matrixgames.stochastic import _intervals, _listed
from matrixgames.stochastic._bounded import Stakes
from matrixgames.stochastic._exact import ExactAnswers
from matrixgames.stochastic._rational import ExactSolver
from tests.conformance import check_conformance
from tests.plain_chance import TableGame, brute_force, guarantee, random_game, strategy_of

Pig = runpy.run_path(str(Path(__file__).parents[2] / "examples" / "pig.py"))["Pig"]


@pytest.fixture
def floats_only(monkeypatch):
    monkeypatch.setattr(_listed, "_EXACT_RESCUE_STATES", 0)


@pytest.fixture
def no_sweeps(monkeypatch):
    """Leave all the work to strategy iteration."""

    def settle(bounded, parts, queue, *_):
        bounded.ceilings[np.diff(bounded.first_move) > 0] = 10
        return len(queue), 0, 0.0

    monkeypatch.setattr(_intervals, "settle", settle)


def assert_sound(game, solution, truth, tolerance):
    secured = [guarantee(game, player, strategy_of(solution, game, player)) for player in (0, 1)]
    for state, value in truth.items():
        lower, upper = solution.bounds(state)
        assert lower <= secured[0][state] <= value <= secured[1][state] <= upper
        assert upper - lower <= tolerance
        assert abs(F(solution.value(state)) - value) <= solution.error_bound <= tolerance


@pytest.mark.parametrize("rare", [1, 1000, 10**9, 10**30])
def test_random_games_against_brute_force(rare):
    for seed in range(rare % 97, rare % 97 + 10):
        game = random_game(seed, rare=rare)
        truth = brute_force(game)
        assert_sound(game, stochastic.solve(game), truth, 1e-9)
        assert_sound(game, stochastic.solve(game, tolerance=0.3), truth, 0.3)
        assert_sound(game, stochastic.solve(game, exact=True), truth, 0)


def test_strategy_iteration_alone_against_brute_force(no_sweeps, floats_only):
    for seed in range(100, 120):
        game = random_game(seed, rare=10**seed % 7 + 1)
        assert_sound(game, stochastic.solve(game), brute_force(game), 1e-9)


def exact_solver(game):
    graph = list_states(game_lister(ConstantSumRules(game), max_states=10**6), None)
    return graph, ExactSolver(graph, Stakes(graph, F(1)).bounded(graph), exact_chances(graph), F(1))


def test_exact_solver_needs_no_help_from_floats():
    for seed in range(200, 250):
        game = random_game(seed, size=12)
        graph, solver = exact_solver(game)
        ExactAnswers(solver, components(graph.edge_starts(), graph.targets), 0, None)
        floats = stochastic.solve(game)
        for state, value in zip(graph.states, solver.values, strict=True):
            assert floats.bounds(state)[0] <= F(str(value)) <= floats.bounds(state)[1]


def test_exact_check_rejects_a_false_fixed_point():
    game = TableGame({0: (0, [[("loss", 1)], [(0, 1)]])}, {"loss": -1})
    _, solver = exact_solver(game)
    solver.values[0] = to_flint(-1)  # satisfies the equations, but stalling is better
    with pytest.raises(SolverError, match="optimality check in state 0"):
        solver.check([0])


@pytest.mark.parametrize("rare", [1, 10**4])
def test_larger_random_games_need_only_floats(rare, floats_only):
    for seed in range(6):
        game = random_game(seed, size=80, rare=rare)
        floats, exact = stochastic.solve(game), stochastic.solve(game, exact=True)
        for state in game.table:
            lower, upper = floats.bounds(state)
            assert lower <= exact.value(state) <= upper <= lower + 1e-9
            moves = floats.move_values(state)
            assert moves == pytest.approx(exact.move_values(state), abs=1e-9)
            assert next(iter(moves)) == floats.best_move(state)
            assert [*moves.values()] == sorted(moves.values(), reverse=game.player(state) == 0)


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize(
    ("player", "payoff", "value", "move"),
    [(0, 1, 1, 1), (0, -1, 0, 0), (1, 1, 0, 0), (1, -1, -1, 1)],
)
def test_a_player_stalls_only_when_that_is_better(player, payoff, value, move, exact):
    table = {0: (player, [[(1, 1)], [("end", 1)]]), 1: (0, [[(0, 0.5), (1, 0.5)]])}
    solution = stochastic.solve(TableGame(table, {"end": payoff}), exact=exact)
    assert (solution.value(), solution.best_move()) == (value, move)


def walk(length, payoffs=(0, 1)):
    """A fair walk in which the players take turns to pass, or to pick the size of the step."""
    table = {
        n: (
            n % 2,
            [[(n, 1)]] * (n % 2 == 0)
            + [[(n - d, 0.5), (n + d, 0.5)] for d in (1, 2) if d <= n <= length - d],
        )
        for n in range(1, length)
    }
    return TableGame(table, dict(zip((0, length), payoffs, strict=True)), length // 4)


def test_slow_mixing_does_not_end_the_work_early(floats_only):
    solution = stochastic.solve(walk(4000))
    lower, upper = solution.bounds()
    assert lower <= 0.25 <= upper <= lower + 1e-9
    played = markov.Chain.from_game(solution.game, solution).absorption()
    assert played.never_ends == 0 and played.payoffs[0] == pytest.approx(0.25, abs=1e-9)


def test_a_large_component_that_is_rarely_left(floats_only, monkeypatch):
    """Payoffs of both signs cancel, which is hard on an iterative solver."""
    for limit in ("_CHEAP_BAND_WIDTH", "_CHEAP_BAND_WORK", "_MOST_BAND_WORK", "_MOST_FACTOR_WIDTH"):
        monkeypatch.setattr(_linear, limit, 0)
    monkeypatch.setattr(_linear, "_CHEAP_FACTOR_WIDTH", 0)
    rng, leak = random.Random(1), 1e-7

    def move():
        return [(rng.randrange(400), (1 - leak) / 3) for _ in range(3)] + [(rng.choice("ab"), leak)]

    game = TableGame({n: (n % 2, [move(), move()]) for n in range(400)}, {"a": 1, "b": -1})
    solution = stochastic.solve(game)
    played = markov.Chain.from_game(game, solution).values()[0]
    assert played == pytest.approx(solution.value(), abs=1e-9)


def test_chain_that_defeats_value_iteration():
    """Haddad and Monmege's: an ending takes 2**60 tries, so a sweep changes next to nothing."""
    table = {0: (0, [[(1, 0.7), (-1, 0.3)]])}
    for n in range(1, 60):
        table |= {s * n: (0, [[(s * n + s, 0.5), (0, 0.5)]]) for s in (1, -1)}
    lower, upper = stochastic.solve(TableGame(table, {60: 1, -60: 0})).bounds()
    assert lower <= F(7, 10) <= upper <= lower + 1e-9


def test_probabilities_too_small_for_a_float():
    tiny = F(1, 10**400)
    game = TableGame(
        {0: (0, [[(0, 1 - 4 * tiny), ("a", tiny), ("b", 3 * tiny)]])}, {"a": 1, "b": 0}
    )
    assert stochastic.solve(game).value() == pytest.approx(0.25, abs=1e-9)
    assert stochastic.solve(game, exact=True).value() == F(1, 4)


def test_large_payoffs():
    assert stochastic.solve(walk(40, (0, 10**6))).value() == pytest.approx(250_000, abs=1e-9)
    with pytest.raises(InputError, match="larger tolerance"):
        stochastic.solve(walk(40, (0, 10**12)))
    assert stochastic.solve(walk(40, (0, 10**400)), exact=True).value() == 10**400 // 4


def test_a_very_long_fraction_can_be_printed():
    solution = stochastic.solve(TableGame({}, {0: F(3**20_000 + 1, 3**20_001)}), exact=True)
    assert "0.3333333333 (a fraction of about 9,543 digits)" in str(solution)
    assert "0.3333333333" in repr(solution)


class Rerolls:
    """One player keeps a die's face or, twice at most, throws again."""

    def initial_state(self):
        return 3, None

    def player(self, state):
        return 0

    def moves(self, state):
        throws, face = state
        return [] if not throws else ["throw"] if face is None else ["keep", "throw"]

    def outcomes(self, state, move):
        throws, face = state
        return (
            [((0, face), 1)] if move == "keep" else [((throws - 1, n), 1 / 6) for n in range(1, 7)]
        )

    def payoffs(self, state):
        return [state[1]]


def test_one_player_with_float_probabilities():
    solution = stochastic.solve(Rerolls(), exact=True)
    assert solution.value() == F(14, 3)
    assert solution.move_values((2, 4)) == {"throw": F(17, 4), "keep": 4}
    assert solution.move_values((0, 4)) == {}
    lower, upper = stochastic.solve(Rerolls()).bounds()
    assert lower <= F(14, 3) <= upper


def test_games_that_are_over_or_never_are():
    assert stochastic.solve(TableGame({}, {0: 0.1}), exact=True).value() == F(1, 10)
    assert stochastic.solve(TableGame({}, {0: -2})).bounds() == (-2, -2)
    for exact in (False, True):
        circle = TableGame({0: (0, [[(1, 1)], [(0, 1)]]), 1: (1, [[(0, 1)]])}, {})
        assert stochastic.solve(circle, exact=exact).bounds() == (0, 0)


def test_pig():
    check_conformance(Pig(20))
    exact = stochastic.solve(Pig(10), exact=True).value()
    assert float(exact) == pytest.approx(0.70942432, abs=1e-8)
    with ThreadPoolExecutor(3) as pool:
        for solution in pool.map(stochastic.solve, [Pig(10)] * 3):
            assert solution.bounds()[0] <= exact <= solution.bounds()[1]


@pytest.mark.slow
def test_pig_to_100():
    solution = stochastic.solve(Pig(100), tolerance=1e-11)
    assert solution.value() == pytest.approx(0.5305927253, abs=6e-11)


def one_move(outcomes):
    return TableGame({0: (0, [[("odd", 1)]]), "odd": (0, [[("a", 1)], outcomes])}, {"a": 1, "b": 0})


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize(
    ("outcomes", "message"),
    [
        ([("a", -0.5), ("b", 1.5)], "of move 1 in state 'odd' is -0.5, which is negative"),
        ([("a", F(1, 2)), ("b", F(1, 3))], "of move 1 in state 'odd' sum to 0.8333"),
        ([("a", 0.5), ("b", 0.49999999)], "'odd' sum to 0.99999999"),
        ([], "'odd' sum to 0"),
        ([("a", float("nan"))], "'odd' is nan, which is not a number"),
        ([("a", "1")], "'odd' is '1', which is not a number"),
        ([([1, 2], 1)], r"\[1, 2\], which follows 'odd', is not hashable"),
        ([7], "'odd' is 7, not a .state, probability. pair"),
        (None, "'odd' are None"),
    ],
)
def test_bad_outcomes_name_the_state(outcomes, message, exact):
    with pytest.raises(InputError, match=message):
        stochastic.solve(one_move(outcomes), exact=exact)


def test_exact_mode_needs_probabilities_that_sum_to_exactly_one():
    game = one_move([("a", F(1, 2)), ("b", F(1, 2) - F(1, 10**20))])
    with pytest.raises(InputError, match="'odd' sum to 1 - 1e-20"):
        stochastic.solve(game, exact=True)


@pytest.mark.parametrize(
    ("payoffs", "message"),
    [
        ({"a": (1, 0), "b": (0, 0)}, "not constant-sum.*'a'.*'b'"),
        ({"a": (1, 0, 0), "b": (0, 1, 0)}, "3 payoffs"),
        ({"a": (1, 0), "b": (0,)}, "not constant-sum"),
        ({"a": 1, "b": 0}, "of state 'a' are 1"),
        ({"a": (float("inf"), 0), "b": (0, 1)}, "finite"),
    ],
)
def test_bad_payoffs(payoffs, message):
    game = one_move([("b", 1)])
    game.payoffs = payoffs.get
    with pytest.raises(InputError, match=message):
        stochastic.solve(game)


def test_other_refusals():
    with pytest.raises(TooLargeError, match=r"max_states=50 states \(the next is \("):
        stochastic.solve(Pig(), max_states=50)
    with pytest.raises(InputError, match="4 players"):
        stochastic.solve(HomeRowLudo(4))
    with pytest.raises(InputError, match="player in state 0 is -1"):
        stochastic.solve(TableGame({0: (-1, [[(0, 1)]] * 2)}, {}))
    with pytest.raises(InputError, match="lacks initial_state"):
        stochastic.solve(object())
    with pytest.raises(InputError, match=r"Pig\(\)"):
        stochastic.solve(Pig)
    with pytest.raises(InputError, match="not a state"):
        stochastic.solve(Pig(5)).value((0, 9, 9, 9))


def test_raising_from_progress_stops_the_work():
    def stop(report):
        if report.message == "solving":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        stochastic.solve(Pig(10), progress=stop)


@pytest.mark.parametrize("kind", [np.array, iter, set, dict.fromkeys])
def test_moves_of_any_collection(kind, tmp_path):
    class Other(TableGame):
        def moves(self, state):
            return kind(super().moves(state))

    game = Other({0: (0, [[("a", 1)], [("b", 1)]])}, {"a": 0, "b": 1})
    for path in (None, tmp_path / "kept", tmp_path / "kept"):
        solution = stochastic.solve(game, path=path)
        assert solution.best_move() == 1
        with pytest.raises(InputError, match="the game is over"):
            solution.best_move("a")


def test_a_set_of_moves_may_come_in_another_order_as_in_a_new_process():
    class Other(TableGame):
        order = (0, 8)  # these collide in a set's table

        def moves(self, state):
            return set(self.order if state == 0 else ())

        def outcomes(self, state, move):
            return [("b" if move else "a", 1)]

    game = Other({0: (0, [])}, {"a": 0, "b": 1})
    solution = stochastic.solve(game)
    game.order = (8, 0)
    assert solution.best_move() == 8
    game.order = (8,)
    with pytest.raises(InputError, match="have changed"):
        solution.best_move()


def test_a_plain_tuple_stands_for_an_equal_state(tmp_path):
    game = Gladiators(level_up=False)
    for path in (None, tmp_path / "kept", tmp_path / "kept"):
        solution = stochastic.solve(game, path=path)
        assert solution.best_move(tuple(game.initial_state())) == solution.best_move()


def test_a_path_that_cannot_be_written_is_refused_before_the_listing(tmp_path):
    reports = []
    with pytest.raises(StorageError, match="cannot write"):
        stochastic.solve(Gladiators(), path=tmp_path / "no" / "file", progress=reports.append)
    assert not reports


def test_a_printed_bound_is_rounded_up():
    shown = [bound_text(bound) for bound in (8.71e-10, 1e-9, 9.91e-10, F(0), 1.0)]
    assert shown == ["8.8e-10", "1e-09", "1e-09", "0", "1"]
