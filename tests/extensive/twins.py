"""Random games with secrets, and a plain way to solve them: list every pure strategy."""

import random
from fractions import Fraction
from functools import cache
from itertools import product

from matrixgames import BOTH, extensive, lp

CHANCE = "chance"


class Secrets:
    """A fixed row of stages. Each choice or draw is shown to some of the players only."""

    def __init__(self, seed, stages=4, kinds=(0, 1, 0, 1, BOTH, CHANCE), shown=0.5, size=5):
        rng = random.Random(seed)
        self.seed, self.size = seed, size
        self.kinds = [rng.choice(kinds) for _ in range(stages)]
        self.widths = [rng.choice((1, 2, 2, 2, 3)) for _ in range(stages)]
        self.shown = [[rng.random() < shown for _ in range(2)] for _ in range(stages)]

    def number(self, *about):
        return noise(self.seed, self.size, about)

    def initial_state(self):
        return ()

    def player(self, state):
        kind = self.kinds[len(state)]
        return 0 if kind == CHANCE else kind

    def moves(self, state):
        if len(state) == len(self.kinds) or (len(state) > 1 and self.number("end", state) > 3):
            return []
        kind, choices = self.kinds[len(state)], range(self.widths[len(state)])
        moves = list(product(choices, "ab")) if kind == BOTH else list(choices)
        return (
            ["draw"] if kind == CHANCE else moves[:: 1 if self.number("order", state) > 0 else -1]
        )

    def outcomes(self, state, move):
        if move == "draw":
            return [((*state, 0), Fraction(1, 3)), ((*state, 1), Fraction(2, 3))]
        return [((*state, move), 1)]

    def move_payoff(self, state, move):
        return self.number(state, move) if len(state) % 2 else 0

    def payoffs(self, state):
        return self.number(state), 7 - self.number(state)

    def information_set(self, state, player):
        return tuple(
            step if kind == player or shown[player] else step[player] if kind == BOTH else "?"
            for step, kind, shown in zip(state, self.kinds, self.shown, strict=False)
        )


@cache
def noise(seed, size, about):
    return random.Random(repr((seed, about))).randint(-size, size)


def choices(game, state, player):
    moves, mover = game.moves(state), game.player(state)
    if mover == BOTH:
        return sorted({move[player] for move in moves})
    return sorted(moves) if mover == player and len(moves) > 1 else []


def states(game):
    found = [game.initial_state()]
    for state in found:
        found += [after for move in game.moves(state) for after, _ in game.outcomes(state, move)]
    return found


def pure_policies(game, player):
    sets = {
        game.information_set(state, player): choices(game, state, player)
        for state in states(game)
        if game.moves(state) and choices(game, state, player)
    }
    for picks in product(*sets.values()):
        table = dict(zip(sets, picks, strict=True))
        yield lambda state, player, table=table: {table[game.information_set(state, player)]: 1}


def expected(game, first, second, state=None):
    """The first player's payoff. A policy gives {choice: probability} for a state and a player."""
    state = game.initial_state() if state is None else state
    moves = game.moves(state)
    if not moves:
        return game.payoffs(state)[0]
    if len(moves) == 1:
        mixture = {moves[0]: 1}
    elif game.player(state) == BOTH:
        pairs = product(first(state, 0).items(), second(state, 1).items())
        mixture = {(row, column): p * q for (row, p), (column, q) in pairs}
    else:
        mixture = (first, second)[game.player(state)](state, game.player(state))
    paid = getattr(game, "move_payoff", lambda *_: 0)
    return sum(
        p * chance * (paid(state, move) + expected(game, first, second, after))
        for move, p in mixture.items()
        for after, chance in game.outcomes(state, move)
    )


def plain_bounds(game, policy):
    return (
        min(expected(game, policy, reply) for reply in pure_policies(game, 1)),
        max(expected(game, reply, policy) for reply in pure_policies(game, 0)),
    )


def plain_value(game):
    columns = list(pure_policies(game, 1))
    table = [[expected(game, row, column) for column in columns] for row in pure_policies(game, 0)]
    return lp.solve(table, exact=True).value


def efg(nodes, players='"A" "B"'):
    return extensive.parse(f'EFG 2 R "" {{ {players} }}\n{nodes}')
