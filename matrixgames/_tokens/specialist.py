"""The jobs that `search` hands over. All but `searcher` serve subclasses too."""

from typing import Any

from matrixgames._token_board.notation import allowed_move, split_moves
from matrixgames._token_board.variant import options_of
from matrixgames._tokens.claims import describe_game
from matrixgames._tokens.searcher import Searcher as searcher
from matrixgames._tokens.states import check_state
from matrixgames.games import TokenGame

__all__ = ["allowed_move", "describe_game", "game_columns", "read_state", "searcher", "split_moves"]


def read_state(game: TokenGame, state: object) -> object:
    """A subclass has states of its own, but the text of some moves is never one."""
    return check_state(game, state) if type(game) is TokenGame or isinstance(state, str) else state


def game_columns(game: TokenGame) -> dict[str, Any]:
    """The game in a row of a CSV file."""
    first, second = game.tokens
    return {
        "rows": game.rows,
        "columns": game.columns,
        "first_tokens": first,
        "second_tokens": second,
    } | options_of(game)
