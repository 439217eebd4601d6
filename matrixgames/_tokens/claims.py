"""Proven claims about positions as JSON, the form in which books and checkpoints keep them."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any

from matrixgames._token_board.notation import as_move
from matrixgames._token_board.state import Grid, TokenState, is_finished
from matrixgames._token_board.variant import Variant, options_of
from matrixgames._tokens.bounds import Claim
from matrixgames._tokens.engine.scores import fraction
from matrixgames._tokens.states import state_of
from matrixgames.games import TokenGame


def describe_game(game: TokenGame) -> dict[str, Any]:
    return {"rows": game.rows, "columns": game.columns, "tokens": list(game.tokens)} | options_of(
        game
    )


def decode_game(fields: dict[str, Any]) -> TokenGame:
    options = {name: fields[name] for name in Variant._fields if name in fields}
    return TokenGame(fields["rows"], fields["columns"], fields["tokens"], **options)


def encode(claims: Iterable[tuple[Grid, Claim]]) -> list[list[Any]]:
    """A row for each claim: the grid, the lower bound, the upper bound, and the move or null."""
    return [
        [grid, str(fraction(lower)), str(fraction(upper)), move and str(move)]
        for grid, (lower, upper, move) in claims
    ]


def encode_variant(state: TokenState) -> list[Any]:
    """What a row has after its claim, in a game where the grid does not say everything."""
    return [state.turn, sorted(state.closed), state.passed, is_finished(state)]


def decode_state(game: TokenGame, row: list[Any]) -> TokenState:
    return state_of(game, row[0], *row[4:])


def decode_grid(row: list[Any]) -> Grid:
    return tuple(map(tuple, row[0]))


def decode_claim(row: list[Any]) -> Claim:
    _, lower, upper, move = row[:4]
    return Claim(_score(lower), _score(upper), move and as_move(move))


def _score(text: str) -> float:
    return float(Fraction(*map(int, text.split("/"))))
