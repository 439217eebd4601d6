"""Random token positions, and their values by a search that shares nothing with the engine."""

import json
from fractions import Fraction
from pathlib import Path

from matrixgames import search
from matrixgames.games import TokenGame

KNOWN = json.loads((Path(__file__).parents[1] / "data" / "token-values.json").read_text())
MIDGAME = "A-I:2 B-II:3 C-III:2 A-II:1 D-IV:3 C-I:2 B-IV:2 D-III:3"


class PlainTokenGame(TokenGame):
    """A subclass, so it gets the generic search, with `lp.solve` at the leaves."""


def plain(game):
    return PlainTokenGame(game.rows, game.columns, game.tokens)


def plain_value(game, state):
    return search.best_move(plain(game), state).value


def known_positions():
    return [
        (TokenGame().position(p["moves"]), Fraction(p["value"]))
        for p in KNOWN["standard_positions"]
    ]


def random_position(game, rng, empties):
    """Play on, spending the tokens about evenly, until so few squares are empty."""
    state = game.initial_state()
    for left in range(game.rows * game.columns, empties, -1):
        if not (moves := game.moves(state)):
            break
        hand = state.hands[state.turn]
        amount = min(hand, rng.randint(1, max(1, 4 * hand // (left + 1))))
        state = game.play(state, rng.choice(moves)._replace(amount=amount))
    return state


def end_of_line(game, state, line):
    for move in line:
        state = game.play(state, move)
    return game.payoffs(state)[0]
