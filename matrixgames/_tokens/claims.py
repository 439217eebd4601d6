"""Proven claims about positions as JSON, the form in which books and checkpoints keep them."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any

from matrixgames._token_board.notation import as_move
from matrixgames._token_board.state import Grid
from matrixgames._tokens.bounds import Claim
from matrixgames._tokens.engine.scores import fraction
from matrixgames.games import TokenGame


def describe_game(game: TokenGame) -> dict[str, Any]:
    return {"rows": game.rows, "columns": game.columns, "tokens": list(game.tokens)}


def decode_game(fields: dict[str, Any]) -> TokenGame:
    return TokenGame(fields["rows"], fields["columns"], fields["tokens"])


def encode(claims: Iterable[tuple[Grid, Claim]]) -> list[list[Any]]:
    """A row for each claim: the grid, the lower bound, the upper bound, and the move or null."""
    return [
        [grid, str(fraction(lower)), str(fraction(upper)), move and str(move)]
        for grid, (lower, upper, move) in claims
    ]


def decode_grid(row: list[Any]) -> Grid:
    return tuple(map(tuple, row[0]))


def decode_claim(row: list[Any]) -> Claim:
    _, lower, upper, move = row
    return Claim(_score(lower), _score(upper), move and as_move(move))


def _score(text: str) -> float:
    return float(Fraction(*map(int, text.split("/"))))
