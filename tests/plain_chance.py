"""Plain twins of the chain and game solvers, and seeded random games to try them on."""

import random
from fractions import Fraction
from itertools import product


class TableGame:
    """`table[state]` is (player, [each move's outcomes]); `endings[state]` pays player 0."""

    def __init__(self, table, endings, start=0):
        self.table, self.endings, self.start = table, endings, start

    def initial_state(self):
        return self.start

    def player(self, state):
        return self.table[state][0]

    def moves(self, state):
        return range(len(self.table[state][1])) if state in self.table else ()

    def outcomes(self, state, move):
        return self.table[state][1][move]

    def payoffs(self, state):
        return self.endings[state], -self.endings[state]


def random_outcomes(rng, targets, rare=1):
    chosen = rng.choices(targets, k=rng.choice([1, 1, 2, 2, 3]))
    weights = [rng.randint(1, 4) * rng.choice([1, rare]) for _ in chosen]
    return [
        (to, Fraction(weight, sum(weights))) for to, weight in zip(chosen, weights, strict=True)
    ]


def random_game(seed, size=5, rare=1, most_moves=3):
    """With stalling, cycles, extra turns and payoffs of both signs. The start leads everywhere."""
    rng = random.Random(seed)
    endings = {f"end{n}": Fraction(rng.randint(-6, 6), rng.choice([1, 3])) for n in range(3)}
    targets = [*range(size)] * rng.choice([1, 2, 4]) + [*endings] * (1 + size // 12)
    table = {
        state: (
            rng.randrange(2),
            [random_outcomes(rng, targets, rare) for _ in range(rng.randint(1, most_moves))],
        )
        for state in range(size)
    }
    table["start"] = 0, [[(state, Fraction(1, size)) for state in range(size)]]
    return TableGame(table, endings, "start")


def gauss(rows):
    """Solve an augmented matrix of Fractions."""
    for place in range(len(rows)):
        pivot = next(n for n in range(place, len(rows)) if rows[n][place])
        rows[place], rows[pivot] = rows[pivot], rows[place]
        lead = rows[place] = [cell / rows[place][place] for cell in rows[place]]
        for n, row in enumerate(rows):
            if n != place and row[place]:
                rows[n] = [cell - row[place] * other for cell, other in zip(row, lead, strict=True)]
    return [row[-1] for row in rows]


def chain_values(steps, endings, reward=0):
    """Each state's expected payoff plus `reward` a step. States that cannot end are worth 0."""
    live = set(endings)
    while more := {s for s in steps if s not in live and any(to in live for to, _ in steps[s])}:
        live |= more
    states = [state for state in steps if state in live]
    rows = []
    for state in states:
        row = [Fraction(state == other) for other in states] + [Fraction(reward)]
        for to, chance in steps[state]:
            if to in endings:
                row[-1] += chance * endings[to]
            elif to in live:
                row[states.index(to)] -= chance
        rows.append(row)
    return dict.fromkeys(steps, 0) | dict(zip(states, gauss(rows), strict=True)) | endings


def strategies(game, player):
    own = [state for state in game.table if game.player(state) == player]
    return [dict(zip(own, moves, strict=True)) for moves in product(*map(game.moves, own))]


def guarantee(game, player, strategy):
    """What a strategy is worth to the first player against the best of all replies."""
    results = [
        chain_values({s: game.outcomes(s, m) for s, m in (strategy | reply).items()}, game.endings)
        for reply in strategies(game, 1 - player)
    ]
    return {state: (max if player else min)(r[state] for r in results) for state in game.table}


def brute_force(game):
    results = [guarantee(game, 0, strategy) for strategy in strategies(game, 0)]
    return {state: max(result[state] for result in results) for state in game.table}


def strategy_of(solution, game, player):
    return {s: solution.best_move(s) for s in game.table if game.player(s) == player}
