"""The smallest poker in which bluffing pays."""

from fractions import Fraction
from itertools import permutations
from typing import NamedTuple

from matrixgames import extensive

CARDS = ("jack", "queen", "king")


class Hand(NamedTuple):
    cards: tuple[str, ...] = ()
    bets: tuple[str, ...] = ()

    def __str__(self):
        return ", ".join([" against ".join(self.cards) or "before the deal", *self.bets])


class KuhnPoker:
    """Each player antes 1 and gets one of three cards: jack, queen or king.

    In turn they check or bet 1. A bet is called, or the other player folds and loses the ante.
    After a call or two checks, the higher card takes the pot.
    """

    def initial_state(self):
        return Hand()

    def player(self, hand):
        return len(hand.bets) % 2

    def moves(self, hand):
        if not hand.cards:
            return ["deal"]
        if hand.bets in ((), ("check",)):
            return ["check", "bet"]
        return ["fold", "call"] if hand.bets[-1] == "bet" else []

    def outcomes(self, hand, move):
        if move == "deal":
            return [(Hand(cards), Fraction(1, 6)) for cards in permutations(CARDS, 2)]
        return [(Hand(hand.cards, (*hand.bets, move)), 1)]

    def payoffs(self, hand):
        first, second = map(CARDS.index, hand.cards)
        first_wins = self.player(hand) == 0 if "fold" in hand.bets else first > second
        stake = 2 if "call" in hand.bets else 1
        return (stake, -stake) if first_wins else (-stake, stake)

    def information_set(self, hand, player):
        return ", ".join(hand.cards[player : player + 1] + hand.bets)


if __name__ == "__main__":
    print(extensive.solve(KuhnPoker(), exact=True))
