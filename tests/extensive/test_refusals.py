"""Games and options that `extensive.solve` must refuse."""

import pytest

from examples.kuhn_poker import KuhnPoker
from matrixgames import InputError, TooLargeError, extensive, search
from matrixgames._trees.tree import check_line_of_play
from tests.extensive.endgames import BasicEndgame, HiddenEndgame


class Forgetful(KuhnPoker):
    def information_set(self, hand, player):
        return hand.bets if len(hand.bets) == 2 else super().information_set(hand, player)


class Blind(KuhnPoker):
    def information_set(self, hand, player):
        return hand.cards[player]


class SometimesForced(HiddenEndgame):
    def moves(self, state):
        return ["fold"] if state == (1, "bet") else super().moves(state)


class Endless(HiddenEndgame):
    def outcomes(self, state, move):
        return [((), 1)] if move == "fold" else super().outcomes(state, move)


class Transposing(BasicEndgame):
    def outcomes(self, state, move):
        return [((1, "bet"), 1)] if state == (1,) else super().outcomes(state, move)

    def player(self, state):
        return 0


class Twice(HiddenEndgame):
    def moves(self, state):
        return (2 if state else 1) * super().moves(state)


class TwoRounds(HiddenEndgame):
    """The second round's state does not say how the first went."""

    def outcomes(self, state, move):
        return [((2,), 1)] if move == "check" and state != (2,) else super().outcomes(state, move)


class Unequal(HiddenEndgame):
    """Cards without `__eq__`, made anew at each deal."""

    class Card(int):
        __eq__, __hash__ = object.__eq__, object.__hash__

    def outcomes(self, state, move):
        given = super().outcomes(state, move)
        return given if state else [((self.Card(card),), chance) for (card,), chance in given]


@pytest.mark.parametrize(
    ("game", "message"),
    [
        (Forgetful(), r"imperfect recall: the first.*'jack', 'queen'.* and in .*'queen', 'jack'"),
        (TwoRounds(), r"two ways to state \(2,\).*'check' knowing \(1,\).*'check' knowing \(-1,\)"),
        (Unequal(), "compare by value"),
        (Blind(), r"different moves.*bets=\(\)\) and in .*'check', 'bet'\)\).*'fold', 'call'"),
        (SometimesForced(), r"different moves.*\(-1, 'bet'\) and in state \(1, 'bet'\)"),
        (Endless(), "play can return to state"),
        (Transposing(), "use stochastic.solve"),
        (Twice(), "all different"),
    ],
)
def test_faults_are_named(game, message):
    with pytest.raises(InputError, match=message):
        extensive.solve(game)


def test_raises_without_end_are_refused_early():
    class NoLimit(HiddenEndgame):
        def player(self, state):
            return len(state) % 2

        def moves(self, state):
            return ["raise" * 1000, "fold"] if state[-1:] != ("fold",) else []

    with pytest.raises(TooLargeError, match=r"goes on past \d{3} moves"):
        extensive.solve(NoLimit())


def test_a_history_too_nested_to_print_counts_as_long():
    history = ()
    for _ in range(100_000):
        history = [history]

    class State:
        def __repr__(self):
            return repr(history)

    with pytest.raises(TooLargeError, match="goes on past 9,000 moves"):
        check_line_of_play([State()], 9000)


def test_nodes_that_wait_count_towards_max_states():
    class Wide(HiddenEndgame):
        def player(self, state):
            return 0

        def moves(self, state):
            assert len(state) < 3
            return range(5000)

        def outcomes(self, state, move):
            return [((*state, move), 1)]

    with pytest.raises(TooLargeError, match="more than 9,000 nodes"):
        extensive.solve(Wide(), max_states=9000)


def test_max_states_counts_nodes():
    assert extensive.solve(KuhnPoker(), max_states=55).gap < 1e-9
    with pytest.raises(TooLargeError, match="more than 54 nodes"):
        extensive.solve(KuhnPoker(), max_states=54)


@pytest.mark.parametrize(
    "options",
    [
        {"tolerance": 0},
        {"method": "simplex"},
        {"limit": 5},
        {"limit": search.Limit(depth=2)},
        {"exact": True, "method": "cfr"},
        {"max_states": 0},
        {"progress": True},
    ],
)
def test_bad_options(options):
    with pytest.raises(InputError):
        extensive.solve(KuhnPoker(), **options)


def test_an_exact_answer_needs_exact_chances():
    class Rough(HiddenEndgame):
        def outcomes(self, state, move):
            return super().outcomes(state, move) if state else [((1,), 0.25), ((-1,), 0.75 - 1e-11)]

    assert extensive.solve(Rough()).value == pytest.approx(-0.25)
    with pytest.raises(InputError, match="exact fractions"):
        extensive.solve(Rough(), exact=True)
