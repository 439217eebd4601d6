"""A compiled game gives the chains of the plain one, and its simulations estimate them."""

import random
from fractions import Fraction as F
from typing import NamedTuple

import pytest

from matrixgames import BOTH, IllegalMoveError, InputError, compiled, markov, stochastic
from matrixgames.markov import Chain, _listing, _simulate


class Place(NamedTuple):
    square: int
    turn: int


class Race:
    """The players push one peg in turn. On square 2 they both choose, and a match sends it back."""

    def initial_state(self):
        return Place(0, 0)

    def player(self, state):
        return BOTH if state.square == 2 else state.turn

    def moves(self, state):
        if state.square == 2:
            return [(a, b) for a in (0, 1) for b in (0, 1, 2)]
        return ["step", "leap"] if state.square < 5 else []

    def outcomes(self, state, move):
        square, turn = state
        if square == 2:
            return [(Place(1 if move[0] == move[1] % 2 else 4, turn), F(1, 2)), (Place(5, 0), 0.5)]
        if move == "step":
            return [(Place(square + 1, 1 - turn), 1)]
        return [(Place(square + 3, 1 - turn), 1 / 3), (Place(square + 1, turn), 2 / 3)]

    def move_payoff(self, state, move):
        return (move[0] == move[1] % 2) * (2 + move[0]) if state.square == 2 else 0.1 * state.turn

    def payoffs(self, state):
        return (1, -1) if state.turn else (-1, 1)


RACE = Race()


@pytest.fixture(scope="module")
def fast():
    return compiled(RACE)


@pytest.fixture
def only_kernels(monkeypatch):
    def forbid():
        monkeypatch.setattr(_listing.PlainLister, "_block", None)
        monkeypatch.setattr(_listing, "_WORK_OF_COMPILING", 0)
        monkeypatch.setattr(_simulate, "_play", None)

    return forbid


def careful(state):
    if state.square == 2:
        return {0: F(1, 4), 1: F(3, 4)}
    return "step" if state.square < 3 else ["step", "leap"]


def same_chains(one, other, exact):
    assert set(one.states) == set(other.states) and type(one.states[-1]) is Place
    for state in other.states:
        expected = other.transitions(state, exact=exact)
        assert one.transitions(state, exact=exact) == (
            expected if exact else pytest.approx(expected)
        )
    expected = dict(other.values(exact=exact))
    assert dict(one.values(exact=exact)) == (expected if exact else pytest.approx(expected))


def estimates(simulation, result):
    pairs = [(simulation.payoffs[0], result.payoffs[0])]
    pairs += [(simulation.expected_steps, result.expected_steps)]
    pairs += [(simulation.probabilities[end], p) for end, p in result.probabilities.items()]
    return all(abs(e.mean - truth) <= 2 * (e.interval[1] - e.mean) + 1e-9 for e, truth in pairs)


@pytest.mark.parametrize(("policy", "games"), [("random", 270_000), ([careful, "random"], 5000)])
def test_policies_in_kernels(fast, only_kernels, policy, games):
    plain = Chain.from_game(RACE, policy)
    only_kernels()
    same_chains(Chain.from_game(fast, policy), plain, exact=True)
    one, three = (markov.simulate(fast, policy, games=games, seed=1, threads=n) for n in (1, 3))
    assert one == three and list(one.probabilities) == list(three.probabilities)
    assert estimates(one, plain.absorption()) and type(next(iter(one.probabilities))) is Place


def test_a_policy_is_compiled_only_for_a_large_chain(fast, monkeypatch):
    policy, tries = [careful, "random"], []
    plain = Chain.from_game(RACE, policy)
    monkeypatch.setattr(_listing, "_compiled_chain", lambda *given: tries.append(given))
    monkeypatch.setattr(_listing.PlainLister, "block_size", 2)
    for work, expected in ((_listing._WORK_OF_COMPILING, 0), (10, 1)):
        monkeypatch.setattr(_listing, "_WORK_OF_COMPILING", work)
        same_chains(Chain.from_game(fast, policy), plain, exact=True)
        assert len(tries) == expected


def test_solutions_in_kernels(fast, only_kernels):
    solution = stochastic.solve(fast)
    policies = [solution, [solution, "random"], [careful, solution]]
    plain = [Chain.from_game(RACE, policy) for policy in policies]
    assert plain[0].absorption().payoffs[0] == pytest.approx(solution.value())
    only_kernels()
    for policy, expected in zip(policies, plain, strict=True):
        same_chains(Chain.from_game(fast, policy), expected, exact=False)
        assert estimates(markov.simulate(fast, policy, seed=0), expected.absorption())


@pytest.mark.slow
def test_a_policy_that_cannot_be_compiled_is_played_in_python(fast):
    rng = random.Random(0)
    played = markov.simulate(fast, lambda s: rng.choice(RACE.moves(s)), games=2000, seed=0)
    assert estimates(played, Chain.from_game(RACE, "random").absorption())


@pytest.mark.slow
@pytest.mark.parametrize("run", [Chain.from_game, markov.simulate])
def test_faults_have_the_plain_words(fast, run):
    with pytest.raises(InputError, match="a policy must choose"):
        run(fast)
    with pytest.raises(IllegalMoveError, match="the policy chose 'fly'"):
        run(fast, lambda state: "fly")


def test_cut_off_games_and_another_start(fast):
    played = markov.simulate(fast, "random", start=Place(3, 1), games=4000, seed=0, max_steps=1)
    assert list(played.probabilities) == [Place(6, 0)]
    assert played.unfinished.mean == pytest.approx(5 / 6, abs=0.03)
    assert played.payoffs[0].mean == pytest.approx(0.1 - (1 - played.unfinished.mean))


class Drift:
    """It never ends, and its states outgrow any packing that sampled play suggests."""

    def initial_state(self):
        return 0

    def player(self, state):
        return 0

    def moves(self, state):
        return [0]

    def outcomes(self, state, move):
        return [(state + 1, 0.5), (state + 2, 0.5)]

    def payoffs(self, state):
        return [0]


def test_one_endless_game_can_be_stopped():
    reports = []

    def stop(report):
        reports.append(report)
        if len(reports) == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        markov.simulate(compiled(Drift()), games=1, max_steps=2**62, progress=stop)
    assert (reports[-1].done, reports[-1].total) == (0, 1)


def test_a_tuple_and_the_named_tuple_that_equals_it_are_one_state():
    class Loose(Race):
        def player(self, state):
            return 0

        def moves(self, state):
            return [] if state[0] else [(1, 1), Place(1, 1), (0, 0)]

        def outcomes(self, state, move):
            return [(move, 1)]

        def payoffs(self, state):
            return 1, -1

        move_payoff = None

    game = compiled(Loose())
    for policy in "random", [stochastic.solve(game), "random"]:
        chain = Chain.from_game(game, policy)
        assert len(chain.states) == 2 and chain.absorption().probabilities[1, 1] == 1
