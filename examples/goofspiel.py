"""Simultaneous moves: Goofspiel, a matrix game at every round.

Run `python examples/goofspiel.py 8` for eight cards, which have 2.9 million rounds.
"""

import sys
from fractions import Fraction
from typing import NamedTuple

from matrixgames import BOTH


def cards_in(pile):
    """A pile is a whole number, with bit n set if it holds card n."""
    return [card for card in range(1, pile.bit_length()) if pile >> card & 1]


class Round(NamedTuple):
    first: int
    second: int
    deck: int
    prize: int
    """0 until it is turned up."""

    def __str__(self):
        first, second, deck = (" ".join(map(str, cards_in(pile))) or "none" for pile in self[:3])
        return f"prize {self.prize or '?'}, to come: {deck}; hands: {first} against {second}"


class Goofspiel:
    """Each player holds the cards 1 to n, and prizes 1 to n come up in random order.

    For each prize both bid a card at once. The higher card gains the prize's number from the other
    player, a tie gives nothing, and both cards are spent.
    """

    def __init__(self, cards=4):
        self.cards = cards

    def initial_state(self):
        pile = 2 ** (self.cards + 1) - 2
        return Round(pile, pile, pile, 0)

    def player(self, state):
        return BOTH if state.prize else 0

    def moves(self, state):
        if not state.prize:
            return ["turn up"] if state.deck else []
        replies = cards_in(state.second)
        return [(bid, reply) for bid in cards_in(state.first) for reply in replies]

    def outcomes(self, state, move):
        first, second, deck, prize = state
        if prize:
            return [(Round(first - (1 << move[0]), second - (1 << move[1]), deck, 0), 1)]
        prizes = cards_in(deck)
        chance = Fraction(1, len(prizes))
        return [(Round(first, second, deck - (1 << card), card), chance) for card in prizes]

    def move_payoff(self, state, move):
        if not state.prize or move[0] == move[1]:
            return 0
        return state.prize if move[0] > move[1] else -state.prize

    def payoffs(self, state):
        return 0, 0


if __name__ == "__main__":
    from matrixgames import compiled, markov, stochastic

    cards = int(sys.argv[1]) if len(sys.argv) > 1 else 4
    game = Goofspiel(cards)
    rules = compiled(game) if cards > 6 else game
    solution = stochastic.solve(rules, max_states=10**9)
    print(f"Goofspiel with {cards} cards\n{solution}\n\nOpening bids")
    for state, _ in game.outcomes(game.initial_state(), "turn up"):
        bids = solution.strategy(state, 0).items()
        print(f"for prize {state.prize}:", ", ".join(f"{bid} ({p:.2%})" for bid, p in bids))
    if cards <= 6:
        gain = markov.Chain.from_game(game, [solution, "random"]).absorption().payoffs[0]
        print(f"\nAgainst random bids, these gain {gain:.3f} a game.")
