import math
import pickle
import random
from fractions import Fraction as F
from pathlib import Path

import numpy as np
import pytest

from examples.goofspiel import Goofspiel, Round
from examples.inspection_game import Inspection
from examples.markov_soccer import MarkovSoccer
from matrixgames import (
    BOTH,
    InputError,
    SolverError,
    TooLargeError,
    extensive,
    lp,
    markov,
    stochastic,
)
from matrixgames.stochastic import _exact, _matrices
from tests.stochastic.open_spiel import OpenSpielGame
from tests.stochastic.plain import (
    PaidGame,
    assert_secured,
    choices,
    matrix_state,
    random_paid_game,
    secured,
)

EVERYONE = (0, 1, BOTH, BOTH)
SAMPLES = Path(__file__).parents[1] / "data" / "formats"


def unpaid(rows):
    return matrix_state([[(0, cell) for cell in row] for row in rows])


def everett(detour=False, sign=1):
    rows = [["detour" if detour else 0, "won"], ["won", "lost"]]
    table = {0: unpaid(rows)} | ({"detour": (0, {"back": (0, 0)})} if detour else {})
    return PaidGame(table, {"won": sign, "lost": 0})


def test_random_games_without_cycles():
    for seed in range(10):
        game = random_paid_game(seed, EVERYONE, (0, 1, -2), cycles=False, widest=3)
        assert_secured(game, stochastic.solve(game), 1e-12)
        assert_secured(game, stochastic.solve(game, exact=True), 0)


@pytest.mark.parametrize("cycles", [False, pytest.param(True, marks=pytest.mark.slow)])
@pytest.mark.parametrize("noise", [1e-15, 1e-11, 1e-9])
def test_near_ties_that_mislead_floats(noise, cycles):
    rng, size = random.Random(1), 60

    def cell():
        after = [(rng.randrange(size), 0.01), ("end", 0.99)] if cycles else "end"
        return rng.randint(-1, 1) + noise * rng.gauss(0, 1), after

    table = {n: matrix_state([[cell() for _ in range(5)] for _ in range(5)]) for n in range(size)}
    table["start"] = 0, {n: (0, n) for n in range(size)}
    game = PaidGame(table, {"end": 0}, "start")
    assert stochastic.solve(game, tolerance=1e-11, discount=1e-9).error_bound <= 1e-11


def test_random_discounted_games():
    for seed in range(10):
        game = random_paid_game(seed, EVERYONE, (0, 1, -2))
        assert_secured(game, stochastic.solve(game, discount=0.9), 1e-9, F(9, 10))


@pytest.mark.parametrize("sure", [False, True])
def test_random_recursive_games(sure):
    fractions = 0
    for seed in range(16):
        game = random_paid_game(seed, EVERYONE, sure=sure)
        assert_secured(game, stochastic.solve(game, tolerance=1e-6), 1e-6)
        try:
            assert_secured(game, stochastic.solve(game, exact=True), 0)
            fractions += 1
        except SolverError:
            pass
    assert fractions >= 10


@pytest.mark.parametrize(("seed", "widest"), [(347, 3), (904, 2), (962, 3)])
def test_a_discount_near_1_piles_up_rounding(seed, widest):
    game = random_paid_game(seed, EVERYONE, (0, 0, 1, -1), size=5, widest=widest, sure=True)
    assert stochastic.solve(game, discount=0.999).error_bound <= 1e-9


def test_a_tug_of_war_in_which_ties_are_bid_again():
    def cell(rope, chips, bid, other_bid):
        pull, chips = (bid > other_bid) - (bid < other_bid), chips - bid + other_bid
        return [((rope + pull, chips), F(9, 10)), ((rope - pull, chips), F(1, 10))]

    table = {
        (rope, n): unpaid([[cell(rope, n, a, b) for b in range(13 - n)] for a in range(n + 1)])
        for rope in range(-2, 3)
        for n in range(13)
    }
    endings = {(3 * sign, n): sign for sign in (1, -1) for n in range(13)}
    lower, upper = stochastic.solve(PaidGame(table, endings, (0, 6))).bounds()
    assert -1e-9 < lower <= 0 <= upper < 1e-9


@pytest.mark.parametrize("seed", range(6))
def test_the_best_response_is_the_best_of_all_replies(seed):
    game, player = random_paid_game(seed, EVERYONE, (0, 1, -2), size=3, widest=3), seed % 2
    habit = {}
    for state in game.table:
        own = choices(game, state, 1 - player)
        habit[state] = {own[0]: F(1, 3), own[1]: F(2, 3)} if own[1:] else dict.fromkeys(own, 1)
    best = secured(game, 1 - player, habit, F(9, 10))["start"]
    reply = stochastic.best_response(game, habit, player, discount=0.9, exact=True)
    assert reply.value() == best
    lower, upper = stochastic.best_response(game, habit, player, discount=0.9).bounds()
    assert lower <= best <= upper


def test_a_best_response_is_a_policy():
    game = Inspection()
    reply = stochastic.best_response(game, "random", 1, exact=True)
    played = markov.Chain.from_game(game, ["random", reply]).absorption(exact=True)
    assert played.payoffs[0] == reply.value() < stochastic.solve(game).value()
    solution = stochastic.solve(game)
    assert stochastic.best_response(game, solution, 0).value() == pytest.approx(solution.value())
    with pytest.raises(InputError, match="player must be 0 or 1"):
        stochastic.best_response(game, "random", 2)


def test_random_games_with_costs_along_the_way():
    for seed in range(8):
        game = random_paid_game(seed + 10, EVERYONE, (0, 0, 1, -1))
        assert_secured(game, stochastic.solve(game, tolerance=1e-6), 1e-6)


@pytest.mark.parametrize("detour", [False, True])
@pytest.mark.parametrize("sign", [1, -1])
def test_everetts_game_is_worth_what_no_strategy_attains(detour, sign):
    game = everett(detour, sign)
    for tolerance in (1e-6, 1e-9)[: 2 - detour]:
        solution = stochastic.solve(game, tolerance=tolerance)
        assert_secured(game, solution, tolerance)
        assert solution.value() == pytest.approx(sign, abs=tolerance)
    with pytest.raises(SolverError, match="attained by no strategy"):
        stochastic.solve(game, exact=True)


def test_a_tolerance_out_of_reach_is_an_error_with_the_bounds():
    with pytest.raises(SolverError, match=r"put the start between 0\.99999\d+ and 1\.0"):
        stochastic.solve(everett(), tolerance=3e-16)


def test_an_irrational_value_is_bounded_and_never_a_fraction():
    game = PaidGame({0: matrix_state([[(1, 0), (0, "end")], [(0, "end"), (1, "end")]])}, {"end": 0})
    lower, upper = stochastic.solve(game, discount=0.5).bounds()
    assert lower <= (math.sqrt(17) - 3) / 2 <= upper
    with pytest.raises(SolverError, match=r"about 0\.56155281.*irrational"):
        stochastic.solve(game, discount=0.5, exact=True)


def test_the_refusal_names_the_state_that_has_no_best_strategy():
    game = everett()
    game.table[0] = unpaid([[0, "won", "start"], ["won", "lost", "start"]])
    game.table["start"], game.start = (1, {"leave": (0, "lost"), "play": (0, 0)}), "start"
    game.table[0][1][0, 2] = game.table[0][1][1, 2] = 0, [("start", 0.5), ("twice", 0.5)]
    game.endings["twice"] = 4
    with pytest.raises(SolverError, match=r"State 0 is worth about (0\.99|1).* stall there"):
        stochastic.solve(game, exact=True)


def test_a_lone_move_of_chance_need_not_be_a_pair(tmp_path):
    game = PaidGame({0: (BOTH, {"deal": (0, 1)}), 1: unpaid([["a", "b"], ["b", "a"]])}, {})
    game.endings = {"a": 1, "b": 0}
    for path in None, tmp_path / "game", tmp_path / "game":
        assert stochastic.solve(game, path=path).strategy(0, 0) == {"deal": 1}
    assert stochastic.best_response(game, "random", 1, exact=True).value() == F(1, 2)
    assert extensive.solve(game).strategy(0, 1) == {}


def test_a_tall_state_and_a_flat_one_take_no_room_for_a_square():
    room = _matrices.workspace(np.array([0, 6000, 12000]), np.array([2, 3000]))
    assert max(array.size for array in (*room[:-1], *room.simplex)) < 20_000


def test_choices_that_are_never_made_add_no_rounding():
    rows = [["a", "b"], ["b", "a"]] + [["b", "b"]] * 3000
    assert stochastic.solve(PaidGame({0: unpaid(rows)}, {"a": 3, "b": -4})).error_bound < 1e-12


def test_fractions_stop_before_memory_runs_out(monkeypatch):
    monkeypatch.setattr(_exact, "available_memory", lambda: 0)
    game = PaidGame({n: (0, {"on": (0, n + 1)}) for n in range(3000)}, {3000: 1})
    with pytest.raises(TooLargeError, match="2,048 of 3,001 states"):
        stochastic.solve(game, exact=True)


def test_a_replay_after_a_tie_has_an_exact_value():
    rows = [[0, "lost", "won"], ["won", 0, "lost"], ["lost", "won", 0]]
    solution = stochastic.solve(PaidGame({0: unpaid(rows)}, {"won": 1, "lost": 0}), exact=True)
    assert solution.value() == F(1, 2)
    assert solution.strategy(0, 1) == dict.fromkeys(range(3), F(1, 3))


def test_unbounded_and_undefined_totals():
    with pytest.raises(InputError, match=r"is unbounded: it grows .* 0 -> 0"):
        stochastic.solve(PaidGame({0: matrix_state([[(2, 0), (-1, 0)], [(-1, 0), (1, 0)]])}, {}))
    with pytest.raises(SolverError, match=r"unbounded or undefined.* 0 -> 0"):
        stochastic.solve(PaidGame({0: matrix_state([[(1, 0), (-1, 0)], [(-1, 0), (1, 0)]])}, {}))


def test_goofspiel_has_the_published_opening_bids():
    solution, opening = stochastic.solve(Goofspiel(5)), Round(62, 62, 62 - 16, 4)
    bids = dict(enumerate([0.1226, 0.0735, 0.1915, 0.2043, 0.4081], 1))
    assert solution.value() == 0
    assert solution.strategy(opening, 0) == pytest.approx(bids, abs=5e-5)
    assert solution.strategy(opening, 1) == pytest.approx(bids, abs=5e-5)


def test_the_questions_at_each_kind_of_state():
    solution = stochastic.solve(Goofspiel(3), exact=True)
    opening, last = Round(14, 14, 6, 3), Round(2, 4, 0, 3)
    matrix = solution.matrix(opening)
    assert (matrix.row_labels, matrix.column_labels) == (("1", "2", "3"),) * 2
    assert matrix.entries[2, 0] == solution.move_values(opening)[3, 1]
    assert lp.explain(matrix).solution.value == solution.value(opening)
    assert [solution.strategy(last, player) for player in (0, 1)] == [{1: 1}, {2: 1}]
    assert solution.matrix(last).entries.tolist() == [[-3]]
    assert [solution.strategy(None, player) for player in (0, 1)] == [{"turn up": 1}, {}]
    assert solution.strategy(Round(0, 0, 0, 0), 0) == {}
    with pytest.raises(InputError, match=r"call strategy\(state, player\)"):
        solution.best_move(opening)
    with pytest.raises(InputError, match="do not choose at once"):
        solution.matrix()
    with pytest.raises(InputError, match="player must be 0 or 1"):
        solution.strategy(opening, BOTH)


def test_a_missing_pair_is_named():
    game = everett()
    del game.table[0][1][1, 0]
    with pytest.raises(InputError, match=r"the pair \(1, 0\) is missing"):
        stochastic.solve(game)


def test_the_inspection_game_has_dreshers_value():
    for days, visits in ((5, 2), (9, 4)):
        paths = sum(math.comb(days, k) for k in range(visits + 1))
        value = stochastic.solve(Inspection(days, visits), exact=True).value()
        assert value == F(-math.comb(days - 1, visits), paths)


def test_every_kind_of_solution_can_be_pickled(tmp_path):
    game, path = Inspection(3, 1), tmp_path / "game"
    for solution in (
        stochastic.solve(game, path=path),
        stochastic.solve(game, path=path),
        stochastic.load(path),
        stochastic.best_response(game, "random", 0, exact=True),
    ):
        copy = pickle.loads(pickle.dumps(solution))
        for state in (2, 1), None:
            assert copy.strategy(state, 0) == solution.strategy(state, 0)


def test_a_solution_is_a_policy():
    game = Inspection()
    solution = stochastic.solve(game, exact=True)
    played = markov.Chain.from_game(game, solution).absorption(exact=True)
    assert played.payoffs[0] == solution.value()


@pytest.mark.parametrize("exact", [False, True])
def test_a_file_answers_as_the_solver_did(exact, tmp_path):
    game, path = random_paid_game(1, EVERYONE, (0, 1), size=8, cycles=False), tmp_path / "game"
    fresh = stochastic.solve(game, exact=exact, path=path)
    for stored in (stochastic.load(path), stochastic.solve(game, exact=exact, path=path)):
        for state in game.table:
            assert stored.move_values(state) == fresh.move_values(state)
            for player in (0, 1):
                assert stored.strategy(state, player) == fresh.strategy(state, player)


@pytest.mark.parametrize("name", ["states-v2.solution", "states-exact-v2.solution"])
def test_sample_files_of_version_2(name, tmp_path):
    """Made by solve(Inspection(3, 1), discount=0.5, exact=..., path=...)."""
    (tmp_path / name).write_bytes((SAMPLES / name).read_bytes())
    again = stochastic.solve(Inspection(3, 1), discount=0.5, path=tmp_path / name)
    for stored in (stochastic.load(SAMPLES / name), again):
        assert stored.value() == pytest.approx(-1 / 8)
        assert stored.strategy((3, 1), 0) == pytest.approx({"visit": 3 / 8, "rest": 5 / 8})
        assert stored.matrix().column_labels == ("cross", "wait")


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(
            "goofspiel(num_cards=3,points_order=random,returns_type=point_difference)",
            marks=pytest.mark.slow,
        ),
        "oshi_zumo(coins=4,size=1,min_bid=1)",
    ],
)
def test_against_open_spiel(name):
    pyspiel = pytest.importorskip("pyspiel")
    pytest.importorskip("ecos")
    from open_spiel.python.algorithms.value_iteration import value_iteration

    game = pyspiel.load_game(name)
    solution = stochastic.solve(OpenSpielGame(game))
    for state, value in value_iteration(game, -1, 1e-6).items():
        assert solution.value(state) == pytest.approx(value, abs=1e-5)


@pytest.mark.slow
@pytest.mark.parametrize("discount", [0.9, 1])
def test_soccer_is_open_spiels_soccer(discount):
    theirs = OpenSpielGame(pytest.importorskip("pyspiel").load_game("markov_soccer"))

    def values(game):
        solution = stochastic.solve(game, discount=discount)
        states = markov.Chain.from_game(game, "random").states
        return sorted(solution.value(state) for state in states if game.moves(state))

    assert values(MarkovSoccer()) == pytest.approx(values(theirs), abs=1e-9)
