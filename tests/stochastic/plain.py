"""Random games with move payoffs and simultaneous moves, and brute force in fractions for them."""

import random
from fractions import Fraction as F
from itertools import product

from matrixgames import BOTH
from tests.plain_chance import gauss, random_outcomes

NEARLY_ONE = 1 - F(1, 10**40)
"""The discount that stands for none: totals tend to their limits, and unbounded ones are huge."""
HUGE, BLUR = 10**20, F(1, 10**20)


class PaidGame:
    """`table[state]` is (player, {move: (its payoff, its outcomes)})."""

    def __init__(self, table, endings, start=0):
        self.table, self.endings, self.start = table, endings, start

    def initial_state(self):
        return self.start

    def player(self, state):
        return self.table[state][0]

    def moves(self, state):
        return list(self.table[state][1]) if state in self.table else []

    def outcomes(self, state, move):
        after = self.table[state][1][move][1]
        return after if isinstance(after, list) else [(after, 1)]

    def move_payoff(self, state, move):
        return self.table[state][1][move][0]

    def payoffs(self, state):
        return self.endings[state], -self.endings[state]


def matrix_state(rows):
    return BOTH, {(i, j): cell for i, row in enumerate(rows) for j, cell in enumerate(row)}


def random_paid_game(seed, players, gains=(0,), size=4, cycles=True, widest=2, sure=False):
    rng = random.Random(seed)
    endings = {f"end{n}": F(rng.randint(-6, 6), rng.choice([1, 3])) for n in range(3)}
    table, stickiness = {}, rng.choice([1, 2])
    for state in range(size):
        targets = [*range(0 if cycles else state + 1, size)] * stickiness + [*endings]
        player, rows, columns = rng.choice(players), *(range(rng.randint(2, widest)) for _ in "rc")
        moves = list(product(rows, columns)) if player == BOTH else list(rows)
        rng.shuffle(moves)
        draw = (lambda rng, targets: [(rng.choice(targets), 1)]) if sure else random_outcomes
        table[state] = player, {move: (rng.choice(gains), draw(rng, targets)) for move in moves}
    table["start"] = 0, {"deal": (0, [(state, F(1, size)) for state in range(size)])}
    return PaidGame(table, endings, "start")


def choices(game, state, player):
    if game.player(state) == BOTH:
        return list({move[player] for move in game.moves(state)})
    return game.moves(state) if game.player(state) == player else []


def pure_strategies(game, player):
    options = [[{c: 1} for c in choices(game, s, player)] or [{}] for s in game.table]
    return [dict(zip(game.table, picks, strict=True)) for picks in product(*options)]


def play_values(game, first, second, discount):
    states, rows = list(game.table), []
    for state in states:
        weights = first[state] | second[state]
        if game.player(state) == BOTH:
            pairs = product(first[state].items(), second[state].items())
            weights = {(a, b): F(p) * F(q) for (a, p), (b, q) in pairs}
        row = [F(state == other) for other in states] + [F(0)]
        for move, weight in weights.items():
            weight = F(weight) / sum(map(F, weights.values()))
            row[-1] += weight * game.move_payoff(state, move)
            for after, chance in game.outcomes(state, move):
                if after in game.endings:
                    row[-1] += weight * discount * chance * game.endings[after]
                else:
                    row[states.index(after)] -= weight * discount * chance
        rows.append(row)
    return dict(zip(states, gauss(rows), strict=True))


def secured(game, player, strategy, discount):
    """What a strategy is worth to the first player against the best of all replies."""
    results = [
        play_values(game, *((reply, strategy) if player else (strategy, reply)), discount)
        for reply in pure_strategies(game, 1 - player)
    ]
    return {state: (max if player else min)(r[state] for r in results) for state in game.table}


def turn_values(game, discount):
    results = [secured(game, 0, strategy, discount) for strategy in pure_strategies(game, 0)]
    return {state: max(result[state] for result in results) for state in game.table}


def assert_secured(game, solution, tolerance, discount=1):
    """Each player's strategy gets that player's bound, which also proves the bounds."""
    discount, blur = (NEARLY_ONE, BLUR) if discount == 1 else (discount, 0)
    least, most = (
        secured(game, player, {s: solution.strategy(s, player) for s in game.table}, discount)
        for player in (0, 1)
    )
    for state in game.table:
        lower, upper = map(F, solution.bounds(state))
        assert lower - blur <= least[state] <= most[state] <= upper + blur
        assert upper - lower <= tolerance
        assert lower <= solution.value(state) <= upper
