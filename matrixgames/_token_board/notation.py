"""Reading moves as people type them."""

import re
import reprlib
import unicodedata
from collections.abc import Iterable
from typing import Any, cast

from matrixgames._runtime.display import column_name
from matrixgames._token_board.state import PASS, TokenMove, TokenState
from matrixgames.errors import IllegalMoveError, MalformedMoveError

_COLUMN_NUMERALS = {column_name(index): index for index in range(39)}
_MOVE = re.compile(r"([A-Z])\s*[-‐–—−]?\s*([IVX]{1,7}|[0-9]{1,9})\s*[:= ]\s*([-+−]?[0-9]{1,9})")
_SPACE_INSIDE_MOVE = re.compile(r" ?([-‐–—−:=]) ?")


def split_moves(moves: str | Iterable[TokenMove | str]) -> list[TokenMove | str]:
    """The moves of a record, which spaces, commas or semicolons separate."""
    if isinstance(moves, str):
        tidy = _SPACE_INSIDE_MOVE.sub(r"\1", " ".join(moves.replace("\ufeff", "").split()))
        return [move for move in re.split(r"[ ,;]+", tidy) if move]
    if not isinstance(moves, Iterable):
        raise MalformedMoveError(f"{reprlib.repr(moves)} is neither text nor a list of moves")
    return list(moves)


def as_move(move: object) -> TokenMove:
    """Read "B-III:4", "b3:4", "b3 4" and the like, "pass", or a (row, column, amount) triple."""
    if isinstance(move, tuple) and len(move) == 3 and all(hasattr(n, "__index__") for n in move):
        return TokenMove(*map(int, move))
    if isinstance(move, str) and move.strip().lower() == "pass":
        return PASS
    if isinstance(move, str) and (
        spelled := _MOVE.fullmatch(unicodedata.normalize("NFKC", " ".join(move.split())).upper())
    ):
        letter, numeral, amount = spelled.groups()
        column = int(numeral) - 1 if numeral.isdigit() else _COLUMN_NUMERALS.get(numeral, -1)
        if column < 0:
            raise MalformedMoveError(f"no such column: {numeral} (columns count from I or 1)")
        return TokenMove(ord(letter) - ord("A"), column, int(amount.replace("−", "-")))
    raise MalformedMoveError(
        f"{reprlib.repr(move)} is not a move: write row, column and amount, as in B-III:4 or b3:4"
    )


def allowed_move(game: Any, state: TokenState, move: TokenMove | str) -> TokenMove:
    """The one among `game.moves` that is meant. A subclass may have fewer moves, or more."""
    moves: list[TokenMove | str] = list(game.moves(state))
    if move not in moves and (move := as_move(move)) not in moves:
        game.play(state, move)  # says why, if the usual rules forbid it
        raise IllegalMoveError(f"the rules of {type(game).__name__} do not allow {move} here")
    return cast(TokenMove, moves[moves.index(move)])
