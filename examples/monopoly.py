"""Which squares of the Monopoly board does a player end a roll on most often?"""

from fractions import Fraction

from matrixgames import markov

GO, JAIL, GO_TO_JAIL = 0, 10, 30
COMMUNITY_CHEST, CHANCE = (2, 17, 33), (7, 22, 36)


class Monopoly:
    """One token, which leaves jail at once. A state is (square, doubles rolled in a row).

    The third double goes to jail. Each card is drawn from a freshly shuffled pack of 16.
    """

    def initial_state(self):
        return GO, 0

    def player(self, state):
        return 0

    def moves(self, state):
        return ["roll"]

    def outcomes(self, state, move):
        square, doubles = state
        for first in range(1, 7):
            for second in range(1, 7):
                run = doubles + 1 if first == second else 0
                if run == 3:
                    yield (JAIL, 0), Fraction(1, 36)
                    continue
                for end, chance in self.land((square + first + second) % 40):
                    yield (end, run), chance / 36

    def land(self, square):
        """Where the token comes to rest, with the chance of each place."""
        cards = []
        if square in COMMUNITY_CHEST:
            cards = [GO, JAIL]
        elif square in CHANCE:
            railway = (square + 5) // 10 * 10 % 40 + 5
            utility = 28 if square == 22 else 12
            cards = [GO, JAIL, 11, 24, 39, 5, railway, railway, utility, square - 3]
        yield JAIL if square == GO_TO_JAIL else square, Fraction(16 - len(cards), 16)
        for card in cards:
            for end, chance in self.land(card):
                yield end, chance / 16

    def payoffs(self, state):
        return (0,)


def shares_by_square():
    shares = [0.0] * 40
    for (square, _), share in markov.Chain.from_game(Monopoly()).long_run().shares.items():
        shares[square] += share
    return shares


if __name__ == "__main__":
    shares = shares_by_square()
    for square in sorted(range(40), key=shares.__getitem__, reverse=True)[:5]:
        print(f"square {square:2}: {shares[square]:.2%}")
