from fractions import Fraction

import pytest

from examples.kuhn_poker import KuhnPoker
from matrixgames import InputError, extensive, markov, search
from tests.extensive.twins import Secrets, choices, expected, plain_bounds


def honest(hand):
    has_king = hand.cards[len(hand.bets) % 2] == "king"
    return (("check", "bet"), ("fold", "call"))["bet" in hand.bets][has_king]


@pytest.mark.parametrize("seed", range(4, 12))
def test_against_every_pure_reply(seed):
    game = Secrets(seed, stages=3)

    def policy(state, player):
        known = game.information_set(state, player)
        weights = {c: 6 + game.number(known, c) for c in choices(game, state, player)}
        return {choice: Fraction(w, sum(weights.values())) for choice, w in weights.items()}

    lower, upper = plain_bounds(game, policy)
    assert extensive.exploitability(game, policy, exact=True) == upper - lower
    assert upper - lower <= extensive.exploitability(game, policy) <= upper - lower + 1e-11
    for player, value in (0, upper), (1, lower):
        reply = extensive.best_response(game, policy, player, exact=True)
        assert reply.value == value == expected(game, reply.strategy, reply.strategy)


def test_ways_to_give_a_policy():
    game = KuhnPoker()
    solution = extensive.solve(game, exact=True)
    assert extensive.exploitability(game, "random", exact=True) == Fraction(11, 12)
    for policy in solution, solution.strategies, [solution, solution.strategies[1]]:
        assert extensive.exploitability(game, policy, exact=True) == 0
    assert extensive.exploitability(KuhnPoker(), extensive.solve(game)) < 1e-12
    reply = extensive.best_response(game, honest, 0, exact=True)
    assert reply.value == Fraction(1, 6) and reply.moves["jack"] == "bet"
    assert "1/6" in str(reply)


def test_a_policy_may_not_peek():
    def peeking(hand):
        return KuhnPoker().moves(hand)["king" not in hand.cards]

    with pytest.raises(InputError, match="cannot tell"):
        extensive.exploitability(KuhnPoker(), peeking)


def test_a_solution_is_a_policy():
    game = Secrets(3, stages=4)
    solution = extensive.solve(game, exact=True)
    assert (
        markov.Chain.from_game(game, solution).absorption(exact=True).payoffs[0] == solution.value
    )


def test_a_solution_plays_in_matches():
    game = KuhnPoker()
    match = search.match(game, "random", extensive.solve(game), games=1000, seed=1)
    assert sum(match.payoffs) / 1000 == pytest.approx(-1 / 6, abs=0.12)
