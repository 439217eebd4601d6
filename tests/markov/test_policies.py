"""Move payoffs, simultaneous moves and hidden information."""

import random
import runpy
from fractions import Fraction as F
from itertools import product
from pathlib import Path

import pytest

from matrixgames import BOTH, IllegalMoveError, InputError, extensive, markov, stochastic
from matrixgames.markov import Chain
from tests.plain_chance import TableGame, chain_values, random_outcomes


class Paying(TableGame):
    def __init__(self, table, payoffs, move_payoffs):
        super().__init__(table, payoffs)
        self.move_payoffs = move_payoffs

    def move_payoff(self, state, move):
        return self.move_payoffs[state][move]


def holds(estimate, truth):
    return abs(estimate.mean - truth) <= 2 * (estimate.interval[1] - estimate.mean)


@pytest.mark.parametrize("seed", range(6))
def test_move_payoffs_against_a_chain_that_pays_them_as_endings(seed):
    rng = random.Random(seed)

    def outcomes():
        return [("end", F(1, 4)), *((s, p * F(3, 4)) for s, p in random_outcomes(rng, range(4), 1))]

    table = {state: (state % 2, [outcomes(), outcomes()]) for state in range(4)}
    paid = {state: [rng.randint(-9, 9) / 10, F(rng.randint(-9, 9), 3)] for state in table}
    # A step to a state of its own, which ends at once, adds that state's payoff to the total.
    steps = {
        s: [(("paid", s), 1), *((to, p / 2) for move in moves for to, p in move)]
        for s, (_, moves) in table.items()
    }
    worth = {("paid", s): (F(str(a)) + b) / 2 for s, (a, b) in paid.items()}
    truth = chain_values(steps, worth | {"end": 5})
    game = Paying(table, {"end": 5}, paid)
    chain = Chain.from_game(game, "random")
    assert chain.absorption(exact=True).payoffs == (truth[0], -truth[0])
    assert chain.absorption().payoffs == pytest.approx((truth[0], -truth[0]))
    assert chain.values(player=1, exact=True) == {state: -truth[state] for state in chain.states}
    assert chain.values()[0] == pytest.approx(truth[0])
    for played in (chain.simulate(seed=0), markov.simulate(game, "random", games=500, seed=0)):
        assert holds(played.payoffs[0], truth[0]) and holds(played.payoffs[1], -truth[0])


def test_the_interval_is_that_of_each_games_total():
    """The ending takes back what the move paid, so no game differs from another."""
    table = {0: (0, [[("a", 1)], [("b", 1)]])}
    game = Paying(table, {"a": -(10**9), "b": -(10**9) - 7}, {0: [10**9 + 1, 10**9 + 8]})
    for estimate, total in zip(
        markov.simulate(game, "random", games=5000, seed=0).payoffs, (1, -1), strict=True
    ):
        assert estimate.interval == pytest.approx((total, total), abs=1e-4)


@pytest.mark.parametrize(("back", "words"), [(0, "unbounded: "), (-1, "unbounded or undefined")])
def test_a_total_without_end_is_refused_with_its_cycle(back, words):
    table = {0: (0, [[("end", 0.5), (1, 0.5)]]), 1: (0, [[(2, 1)]]), 2: (0, [[(1, 1)]])}
    chain = Chain.from_game(Paying(table, {"end": 0}, {0: [5], 1: [3], 2: [back]}))
    for call in (chain.absorption, chain.values, chain.simulate):
        with pytest.raises(InputError, match=f"{words}.* 1 -> 2 -> 1 pays 3"):
            call()
    assert chain.long_run(exact=True).payoff_per_step == F(3 + back, 4)
    assert chain.chances_of("end")[0] == 0.5


def test_endless_play_keeps_what_it_gained_before():
    game = Paying({0: (0, [[(1, 1)]]), 1: (0, [[(1, 1)]])}, {}, {0: [5], 1: [0]})
    chain = Chain.from_game(game)
    assert chain.absorption().payoffs == chain.absorption(exact=True).payoffs == (5, -5)
    for played in (chain.simulate(games=3), markov.simulate(game, games=3, max_steps=4)):
        assert [each.mean for each in played.payoffs] == [5, -5]


class Penalty:
    """The kicker scores unless the keeper picks the same side. A shot to the left pays 2."""

    def initial_state(self):
        return "kick"

    def player(self, state):
        return BOTH

    def moves(self, state):
        return list(product("LR", "LR")) if state == "kick" else []

    def outcomes(self, state, move):
        return [("saved" if move[0] == move[1] else "goal", 1)]

    def move_payoff(self, state, move):
        return 0 if move[0] == move[1] else 2 if move[0] == "L" else 1

    def payoffs(self, state):
        return 0, 0


class BestPlay:
    def strategy(self, state, player):
        return {"L": F(1 + player, 3), "R": F(2 - player, 3)}


@pytest.mark.parametrize(
    ("policy", "value"),
    [
        (BestPlay(), F(2, 3)),
        (BestPlay().strategy, F(2, 3)),
        ([BestPlay(), lambda state: "L"], F(2, 3)),
        ([{"L": 0.9, "R": 0.1}, BestPlay()], F(2, 3)),
        ([{"kick": "L"}, "random"], 1),
        ([lambda state: ["L", "R"], {"L": 0.25, "R": 0.75}], F(7, 8)),
        ("random", F(3, 4)),
        (lambda state: ("L", "R"), 2),
        (lambda state, player: "RL"[player], 1),
    ],
)
def test_both_choose_at_once(policy, value):
    assert Chain.from_game(Penalty(), policy).absorption(exact=True).payoffs == (value, -value)
    assert holds(markov.simulate(Penalty(), policy, games=300, seed=0).payoffs[0], value)


def test_one_players_choice_is_no_policy_for_both():
    with pytest.raises(IllegalMoveError, match="list of two policies"):
        Chain.from_game(Penalty(), lambda state: "L")


class HiddenCoin(TableGame):
    """The first player guesses a coin."""

    def __init__(self):
        guesses = [[("right", 1)], [("wrong", 1)]]
        table = {0: (0, [[(1, 0.5), (2, 0.5)]]), 1: (0, guesses), 2: (0, guesses[::-1])}
        super().__init__(table, {"right": 1, "wrong": -1})

    def information_set(self, state, player):
        return "guess"


@pytest.mark.parametrize("run", [Chain.from_game, markov.simulate])
def test_no_policy_sees_what_is_hidden(run):
    for peeking in (lambda state: state - 1, {1: 0, 2: 1}, lambda s: [0, 1] if s == 1 else 0):
        with pytest.raises(InputError, match=r"player 0 cannot tell state . from state ."):
            run(HiddenCoin(), peeking)
    with pytest.raises(InputError, match=r"extensive\.solve"):
        run(HiddenCoin())


def test_a_policy_by_information_set():
    for policy in ({"guess": 1}, {"guess": {0: 0.3, 1: 0.7}}, "random", lambda state: 0):
        assert Chain.from_game(HiddenCoin(), policy).absorption(exact=True).payoffs == (0, 0)


def example(name):
    return runpy.run_path(Path(__file__).parents[2] / "examples" / f"{name}.py")


def test_a_solution_with_simultaneous_moves_collects_its_value():
    game = example("goofspiel")["Goofspiel"](cards=3)
    solution = stochastic.solve(game, exact=True)
    assert Chain.from_game(game, solution).absorption(exact=True).payoffs[0] == solution.value()
    naive = Chain.from_game(game, [solution, "random"]).absorption(exact=True)
    assert naive.payoffs[0] > solution.value()


def test_a_solution_with_hidden_information_collects_its_value():
    game = example("kuhn_poker")["KuhnPoker"]()
    solution = extensive.solve(game, exact=True)
    assert Chain.from_game(game, solution).absorption(exact=True).payoffs[0] == F(-1, 18)
    assert holds(markov.simulate(game, solution, games=1000, seed=0).payoffs[0], -1 / 18)
