"""Positions of Monte Carlo chess, and their moves as python-chess generates them."""

import reprlib
from collections.abc import Mapping
from functools import cache, lru_cache
from typing import Any, NamedTuple

from matrixgames._runtime.imports import require
from matrixgames.errors import InputError
from matrixgames.games._fights import Power, checked_power

DEFAULT_POWERS = {"pawn": 1, "knight": 3, "bishop": 3, "rook": 5, "queen": 9, "king": 4}
LETTERS = dict(zip(DEFAULT_POWERS, "PNBRQK", strict=True))
SQUARES = {
    file + rank: 8 * int(rank) - 8 + i for rank in "12345678" for i, file in enumerate("abcdefgh")
}


class Castling(NamedTuple):
    king_move: str
    rook_move: str
    between: tuple[str, ...]


CASTLINGS = {
    "K": Castling("e1g1", "h1f1", ("f1", "g1")),
    "Q": Castling("e1c1", "a1d1", ("b1", "c1", "d1")),
    "k": Castling("e8g8", "h8f8", ("f8", "g8")),
    "q": Castling("e8c8", "a8d8", ("b8", "c8", "d8")),
}


class Piece(NamedTuple):
    square: str
    letter: str
    """As in FEN: capitals are White's."""
    power: Power


class ChessState(NamedTuple):
    """An unfinished game. A finished one is "white wins" or "black wins"."""

    pieces: tuple[Piece, ...]
    turn: int
    castling: str
    en_passant: str | None
    """Set only if a pawn can take there."""
    quiet: int
    """Turns since the last pawn move, castling or fight."""

    def fen(self) -> str:
        placement = _board(self.pieces, self.turn, None).board_fen()
        rights = f"{self.castling or '-'} {self.en_passant or '-'}"
        return f"{placement} {'wb'[self.turn]} {rights} {self.quiet} 1"

    def __str__(self) -> str:
        pieces = " ".join(f"{letter}{square}:{power}" for square, letter, power in self.pieces)
        return f"{pieces}, {('White', 'Black')[self.turn]} to move"


@cache
def python_chess() -> Any:
    return require("chess", extra="chess", purpose="Monte Carlo chess")


@cache
def _piece(letter: str) -> Any:
    return python_chess().Piece.from_symbol(letter)


def _board(pieces: tuple[Piece, ...], turn: int, en_passant: str | None) -> Any:
    board = python_chess().Board.empty()
    board.set_piece_map({SQUARES[piece.square]: _piece(piece.letter) for piece in pieces})
    board.turn, board.ep_square = turn == 0, SQUARES.get(en_passant or "")
    return board


@lru_cache(maxsize=1 << 14)
def board_moves(
    pieces: tuple[Piece, ...], turn: int, castling: str, en_passant: str | None
) -> tuple[str, ...]:
    """With no check, every pseudo-legal move is legal, and no attack hinders castling."""
    moves = [move.uci() for move in _board(pieces, turn, en_passant).generate_pseudo_legal_moves()]
    occupied = {piece.square for piece in pieces}
    for right in castling:
        if right.islower() == turn and occupied.isdisjoint(CASTLINGS[right].between):
            moves.append(CASTLINGS[right].king_move)
    return tuple(sorted(moves))


def takes_en_passant(pieces: tuple[Piece, ...], turn: int, square: str) -> bool:
    return any(_board(pieces, turn, square).generate_pseudo_legal_ep())


def checked_powers(given: Mapping[Any, Any] | None) -> dict[str, Power]:
    """The powers by FEN letter and by square. The more particular name wins."""
    if not isinstance(given, Mapping | None):
        raise InputError(f"powers must be like {{'queen': 12}}, not {reprlib.repr(given)}")
    given = given or {}
    both: dict[str, Power] = {LETTERS[name]: power for name, power in DEFAULT_POWERS.items()}
    single = {}
    for key, number in given.items():
        power = checked_power(f"the power of {key!r}", number)
        is_piece_type = type(key) is int and 1 <= key <= len(LETTERS)  # chess.PAWN to chess.KING
        name = list(LETTERS)[key - 1] if is_piece_type else str(key).strip()
        colour, _, kind = name.lower().replace("-", " ").replace("_", " ").rpartition(" ")
        letter = LETTERS.get(kind.removesuffix("s"), kind.upper())
        if name.lower() in SQUARES:
            single[name.lower()] = power
        elif letter not in both or colour not in ("", "white", "black"):
            raise InputError(
                f"{key!r} names no piece or square; use names such as 'queen', 'white pawn' or 'e1'"
            )
        elif colour:
            single[letter if colour == "white" else letter.lower()] = power
        elif len(name) == 1 and name.swapcase() in given:
            single[name] = power
        else:
            both[letter] = power
    return both | {letter.lower(): power for letter, power in both.items()} | single


def read_fen(fen: object, powers: Mapping[str, Power]) -> ChessState:
    if not isinstance(fen, str):
        raise InputError(f"fen must be text, not {reprlib.repr(fen)}")
    try:
        board = python_chess().Board(fen)
    except ValueError as error:
        raise InputError(f"cannot read the FEN: {str(error)[:300]}") from None
    letters = {python_chess().square_name(n): p.symbol() for n, p in board.piece_map().items()}
    if not letters:
        raise InputError("the FEN has no pieces")
    for square in powers:
        if square in SQUARES and square not in letters:
            raise InputError(f"powers names {square}, where the FEN has no piece")
    for square, letter in letters.items():
        if letter in "Pp" and square[1] in "18":
            raise InputError(f"the FEN has a pawn on {square}, the first or last rank")
    pieces = tuple(sorted(Piece(s, c, powers.get(s, powers[c])) for s, c in letters.items()))
    castling = "".join(
        right
        for right, (king, rook, _) in CASTLINGS.items()
        if board.castling_rights >> SQUARES[rook[:2]] & 1
        and letters.get(king[:2], "") + letters.get(rook[:2], "") == ("KR", "kr")[right.islower()]
    )
    turn, passed = int(not board.turn), None
    if board.ep_square is not None:
        passed = python_chess().square_name(board.ep_square)
        if passed[1] != "63"[turn] or letters.get(passed[0] + "54"[turn]) != "pP"[turn]:
            raise InputError(f"the FEN's en passant square is {passed}, which no pawn has passed")
        passed = passed if takes_en_passant(pieces, turn, passed) else None
    return ChessState(pieces, turn, castling, passed, board.halfmove_clock)
