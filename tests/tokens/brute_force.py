"""The token game's variants by plain minimax, written from their statement alone."""

import itertools
from fractions import Fraction
from functools import cache

from matrixgames import lp
from matrixgames.games import TokenGame


@cache
def grid_value(cells, columns):
    rows = [[cell or 0 for cell in cells[i : i + columns]] for i in range(0, len(cells), columns)]
    by_columns = list(zip(*rows, strict=True))
    if (floor := max(map(min, by_columns))) == min(map(max, rows)):
        return Fraction(floor)
    return lp.solve(by_columns, exact=True).value


def brute_value(game, state):
    """A cell is None while it is empty, and 0 once it is closed."""

    def is_in(hand):
        return hand > 0 and hand >= game.min_pile

    @cache
    def value(cells, hands, mover, passed):
        if None not in cells or not any(map(is_in, hands)):
            return grid_value(cells, game.columns)
        if not is_in(hands[mover]):
            return value(cells, hands, 1 - mover, passed)
        options = []
        if game.passing:
            ends = passed or not is_in(hands[1 - mover])
            options.append(
                grid_value(cells, game.columns) if ends else value(cells, hands, 1 - mover, True)
            )
        for square in (square for square, cell in enumerate(cells) if cell is None):
            for amount in range(game.min_pile, min(hands[mover], game.max_pile or 99) + 1):
                placed = (*cells[:square], -amount if mover else amount, *cells[square + 1 :])
                left = tuple(hand - amount * (side == mover) for side, hand in enumerate(hands))
                options.append(value(placed, left, 1 - mover, False))
        return min(options) if mover else max(options)

    squares = itertools.product(range(game.rows), range(game.columns))
    cells = tuple(state.grid[r][c] or (0 if (r, c) in state.closed else None) for r, c in squares)
    if not game.moves(state):
        return grid_value(cells, game.columns)
    return value(cells, state.hands, state.turn, state.passed)


def random_variant(rng, empties, most_tokens, largest_side=3):
    """A game of mixed rules whose preset leaves so many squares empty."""
    while (rows := rng.randint(1, largest_side)) * (
        columns := rng.randint(2, largest_side)
    ) < empties:
        pass
    squares = list(itertools.product("ABCDEF"[:rows], range(1, columns + 1)))
    taken = rng.sample(squares, len(squares) - empties)
    min_pile = rng.choice([0, 1, 1, 2, 3])
    return TokenGame(
        rows,
        columns,
        [rng.randint(0, most_tokens) for _ in range(2)],
        min_pile=min_pile,
        max_pile=rng.choice([None, None, max(1, min_pile), min_pile + 1, min_pile + 2]),
        passing=rng.random() < 0.5,
        first=rng.randrange(2),
        preset=" ".join(f"{row}{column}:{rng.randint(-2, 2)}" for row, column in taken),
    )
