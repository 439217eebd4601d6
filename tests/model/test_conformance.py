"""Every solver accepts and refuses the same rules, in the same words."""

import math
import random
import re
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, wraps

import numpy as np
import pytest

from matrixgames import BOTH, InputError, compiled, extensive, markov, search, stochastic
from matrixgames._model.slips import check_repeatable


class Choice:
    """One choice between two endings. Whatever a case changes, it stays worth 2."""

    def initial_state(self):
        return 0

    def player(self, state):
        return 0

    def moves(self, state):
        return [] if state else [1, 2]

    def outcomes(self, state, move):
        return [(move, 1)]

    def payoffs(self, state):
        return state, -state


def last(state):
    return 2


SOLVERS = {
    "search": lambda game: search.best_move(game).value,
    "stochastic": lambda game: stochastic.solve(game).value(),
    "stochastic, exact": lambda game: stochastic.solve(game, exact=True).value(),
    "extensive": lambda game: extensive.solve(game).value,
    "match": lambda game: search.match(game, last, last, games=2).payoff.mean,
    "chain": lambda game: markov.Chain.from_game(game, last).absorption().payoffs[0],
    "simulate": lambda game: markov.simulate(game, last, games=2).payoffs[0].mean,
}
TWO_PLAYER_SOLVERS = ["search", "stochastic", "stochastic, exact", "extensive"]

ACCEPTED = {
    "outcomes as a dict": {"outcomes": lambda _, state, move: {move: 1}},
    "outcomes from a generator": {"outcomes": lambda _, s, move: ((move, 1.0) for _ in "x")},
    "a sum of 1 - 1e-10": {"outcomes": lambda _, state, move: [(move, 1 - 1e-10)]},
    "an impossible outcome": {"outcomes": lambda _, state, move: [(7, 0), (move, Fraction(1))]},
    "one state twice": {"outcomes": lambda _, state, move: [[move, 0.5], [move, 0.5]]},
    "moves as a set": {"moves": lambda _, state: set() if state else {1, 2}},
    "moves as an array": {"moves": lambda _, state: np.arange(1, 1 if state else 3)},
    "totals 1e-10 apart": {"payoffs": lambda _, state: (state, -state + 1e-10 * state)},
    "one payoff": {"payoffs": lambda _, state: [state]},
    "payoffs by player": {"payoffs": lambda _, state: {0: state, 1: -state}},
    "more arguments with defaults": {
        "payoffs": cache(lambda _, state, sign=-1: (state, sign * state))
    },
    "a decorator that adds one": {"player": wraps(lambda _, s, extra: 0)(lambda _, state: 0)},
    "a bool as player": {"player": lambda _, state: False},
}
REFUSED = {
    "lacks payoffs": {"payoffs": None},
    r"Choice.moves, line \d+ of test_conformance.py, .* def moves\(self, state\)": {
        "moves": lambda _: []
    },
    r"write def player\(self, state\)": {"player": lambda state: 0},
    r"write def initial_state\(self\)": {"initial_state": lambda: 0},
    r"write def outcomes\(self, state, move\)": {"outcomes": cache(lambda _, move: [(move, 1)])},
    r"write def payoffs\(self, state\)": {"payoffs": lambda _, state, *, player: state},
    r"write def move_payoff\(state, move\), or rename": {
        "move_payoff": staticmethod(lambda move: 0)
    },
    r"state \[0\] is not hashable": {"initial_state": lambda _: [0]},
    r"which follows 0, is not hashable": {"outcomes": lambda _, state, move: [([2], 1)]},
    "must be a sequence": {
        "moves": lambda _, state: None if state == 2 else [] if state else [1, 2]
    },
    "must be .state, probability. pairs": {"outcomes": lambda _, s, m: 2 if m == 2 else [(m, 1)]},
    "not a .state, probability. pair": {"outcomes": lambda _, s, m: (m, 1) if m == 2 else [(m, 1)]},
    "sum to 0.9999999,": {"outcomes": lambda _, state, move: [(move, 1 - 1e-7 * (move - 1))]},
    "which is negative": {"outcomes": lambda _, state, move: [(1, 1 - move), (move, 1)]},
    "which is not a number": {"outcomes": lambda _, s, move: [(move, "1" if move == 2 else 1)]},
    "finite numbers": {"payoffs": lambda _, state: (math.nan if state == 2 else 1, -1)},
    "one finite number": {"move_payoff": lambda _, state, move: None if move == 2 else 0},
}
REFUSED_FOR_TWO = {
    "not constant-sum": {"payoffs": lambda _, state: (state, 0)},
    "3 payoffs": {"payoffs": lambda _, state: (0, 0, 0)},
    "not 0, 1 or BOTH": {"player": lambda _, state: 2},
    "more than two players": {"players": 3},
}


def game_with(methods):
    return type("Choice", (Choice,), {"__repr__": lambda _: "Choice()"} | methods)()


def messages(game, solvers, reason):
    found = set()
    for name in solvers:
        with pytest.raises(InputError, match=reason) as error:
            SOLVERS[name](game)
        found.add(str(error.value))
    return found


@pytest.mark.parametrize("case", ACCEPTED)
def test_all_accept(case):
    values = {name: solve(game_with(ACCEPTED[case])) for name, solve in SOLVERS.items()}
    assert values == pytest.approx(dict.fromkeys(SOLVERS, 2))


@pytest.mark.parametrize("reason", REFUSED)
def test_all_refuse_in_the_same_words(reason):
    assert len(messages(game_with(REFUSED[reason]), SOLVERS, reason)) == 1


@pytest.mark.parametrize("reason", REFUSED_FOR_TWO)
def test_solvers_for_two_refuse_in_the_same_words(reason):
    found = messages(game_with(REFUSED_FOR_TWO[reason]), TWO_PLAYER_SOLVERS, reason)
    # They may meet the two endings in either order.
    assert len({re.sub(r"\d", "", message) for message in found}) == 1


def test_a_mixture_of_many_moves_is_read_in_linear_time():
    class Counted(int):
        comparisons, __hash__ = 0, int.__hash__

        def __eq__(self, other):
            Counted.comparisons += 1
            return int(self) == other

    game = game_with({"moves": lambda _, state: [] if state else [*map(Counted, range(1, 401))]})
    chain = markov.Chain.from_game(game, dict.fromkeys(range(1, 401), 1 / 400))
    assert chain.absorption().payoffs[0] == pytest.approx(200.5) and Counted.comparisons < 8000


def test_a_solution_is_a_policy_where_moves_are_not_hashable():
    lists = {"moves": lambda _, state: [] if state else [[1], [2]]}
    game = game_with(lists | {"outcomes": lambda _, state, move: [(move[0], 1)]})
    assert markov.Chain.from_game(game, stochastic.solve(game)).absorption().payoffs[0] == 2


def test_a_chain_is_never_asked_for_its_player():
    game = game_with({"moves": lambda _, state: [] if state else [2], "player": lambda _: 0})
    assert markov.Chain.from_game(game).absorption().payoffs[0] == 2


def test_a_table_with_a_hole_is_refused_in_the_same_words():
    holed = {"player": lambda _, s: BOTH, "moves": lambda _, s: [] if s else [(1, 1), (2, 2)]}
    game = game_with(holed | {"outcomes": lambda _, state, move: [(1, 1)]})
    assert len(messages(game, set(SOLVERS) - {"search"}, r"pair \(1, 2\) is missing")) == 1


class Counting(Choice):
    turn = 0

    def outcomes(self, state, move):
        self.turn = 1 - self.turn
        return [(move, 1)]

    def player(self, state):
        return self.turn


@dataclass(unsafe_hash=True)
class Counter:
    count: int


def spend(_, state, move):
    state.count += 1
    return [(state, 1)]


SLIPS = {
    "0 and then 1 for the player": Counting(),
    "for the outcomes of move": game_with({"outcomes": lambda _, s, m: [(random.random(), 1)]}),
    r"change the state Counter\(count=0\)": game_with(
        {"initial_state": lambda _: Counter(0), "moves": lambda _, s: [1], "outcomes": spend}
    ),
    "without its probability": game_with(
        {
            "initial_state": lambda _: (3, 0),
            "moves": lambda _, state: range(state[0]),
            "outcomes": lambda _, state, move: [(move, 1 - state[1])],
        }
    ),
}


@pytest.mark.parametrize("reason", SLIPS)
def test_rules_that_would_void_a_proof_are_refused(reason):
    messages(SLIPS[reason], [*TWO_PLAYER_SOLVERS, "chain"], reason)


def test_shuffled_moves_and_states_without_equality_are_no_slip():
    node = type("Node", (), {"__init__": lambda self, worth: setattr(self, "worth", worth)})
    methods = {
        "initial_state": lambda _: node(0),
        "moves": lambda _, state: [] if state.worth else random.sample(range(1, 9), 8),
        "outcomes": lambda _, state, move: [((node(move)), 1)],
        "payoffs": lambda _, state: [state.worth],
    }
    assert search.best_move(game_with(methods)).move == 8


Wrapped = dataclass(frozen=True)(type("Wrapped", (), {"__annotations__": {"part": object}}))


@pytest.mark.parametrize(
    "fresh", [lambda: lambda: 0, lambda: float("nan"), object, lambda: Wrapped(lambda: 0)]
)
def test_moves_that_never_equal_their_like_are_no_slip(fresh):
    methods = {
        "moves": lambda _, state: [] if state else [(1, fresh()), (2, fresh())],
        "outcomes": lambda _, state, move: [(move[0], 1)],
    }
    assert search.best_move(game_with(methods)).value == 2


@pytest.mark.parametrize("is_shuffled", [False, True])
def test_the_check_compares_each_outcome_a_few_times(is_shuffled):
    comparisons = []

    class Deal(int):
        __hash__ = int.__hash__

        def __eq__(self, other):
            comparisons.append(other)
            return int(self) == int(other)

    def deals(_, state, move):
        order = random.sample(range(1, 201), 200) if is_shuffled else range(1, 201)
        return [(Deal(n), 1 / 200) for n in order]

    check_repeatable(game_with({"outcomes": deals}))
    assert 200 <= len(comparisons) < 2000


class LateFault(Choice):
    """A fault that sampled play does not reach, so that kernels must find it."""

    def __init__(self, fault):
        self.fault = fault

    def moves(self, state):
        return [] if state > 200 else [1, 2]

    def player(self, state):
        return 2 if state == 199 and self.fault == "player" else 0

    def outcomes(self, state, move):
        is_faulty = state == 199 and move == 2 and self.fault == "outcomes"
        return [(state + 1 if move == 2 else 999, 0.5 if is_faulty else 1)]

    def payoffs(self, state):
        return 0, int(state == 201 and self.fault == "payoffs")


@pytest.mark.parametrize(
    ("fault", "reason"),
    [("outcomes", "sum to 0.5"), ("player", "not 0, 1 or BOTH"), ("payoffs", "not constant-sum")],
)
def test_kernels_refuse_as_python_does(fault, reason):
    for name in ("search", "stochastic", "extensive"):
        plain = messages(LateFault(fault), [name], reason)
        assert messages(compiled(LateFault(fault)), [name], reason) == plain
