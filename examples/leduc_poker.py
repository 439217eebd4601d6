"""Poker with two rounds of betting and a card on the table: 936 information sets."""

from fractions import Fraction
from itertools import permutations
from typing import NamedTuple

from matrixgames import extensive

RANKS = "JQK"
DECK = [rank + suit for rank in RANKS for suit in "♠♥"]
RAISES = (2, 4)


class Hand(NamedTuple):
    cards: tuple[str, ...] = ()
    """The first player's, the second's, and later the one on the table."""
    earlier_bets: tuple[str, ...] = ()
    bets: tuple[str, ...] = ()
    stakes: tuple[int, int] = (1, 1)


class LeducPoker:
    """Each player antes 1 and gets one of six cards: two jacks, two queens and two kings.

    They bet, a card is turned up, and they bet again. A round has at most two raises, of 2 in
    the first and of 4 in the second. A pair with the table wins, or else the higher card.
    """

    def initial_state(self):
        return Hand()

    def player(self, hand):
        return len(hand.bets) % 2

    def moves(self, hand):
        if not hand.cards:
            return ["deal"]
        if hand.bets in ((), ("check",)):
            return ["check", "raise"]
        if hand.bets[-1] == "raise":
            return ["fold", "call", "raise"] if hand.bets.count("raise") < 2 else ["fold", "call"]
        return [] if hand.bets[-1] == "fold" or hand.earlier_bets else ["turn up"]

    def outcomes(self, hand, move):
        cards, earlier_bets, bets, stakes = hand
        if move == "deal":
            return [(Hand(dealt), Fraction(1, 30)) for dealt in permutations(DECK, 2)]
        if move == "turn up":
            left = [card for card in DECK if card not in cards]
            return [(Hand((*cards, card), bets, (), stakes), Fraction(1, 4)) for card in left]
        if move != "fold":
            stake = max(stakes) + (RAISES[len(cards) - 2] if move == "raise" else 0)
            stakes = (stakes[0], stake) if self.player(hand) else (stake, stakes[1])
        return [(Hand(cards, earlier_bets, (*bets, move), stakes), 1)]

    def payoffs(self, hand):
        if hand.bets[-1] == "fold":
            lead = -1 if self.player(hand) else 1
        else:
            first, second, table = (RANKS.index(card[0]) for card in hand.cards)
            lead = (first == table) - (second == table) or (first > second) - (first < second)
        return lead * min(hand.stakes), -lead * min(hand.stakes)

    def information_set(self, hand, player):
        return " ".join((hand.cards[player], *hand.earlier_bets, *hand.cards[2:], *hand.bets))


if __name__ == "__main__":
    print(extensive.solve(LeducPoker()))
