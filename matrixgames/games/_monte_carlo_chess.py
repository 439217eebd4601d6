"""Monte Carlo chess: there is no check, every capture is a fight, and the last army wins."""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from fractions import Fraction
from typing import Any, TypeAlias

from matrixgames._runtime.checks import true_or_false, whole_number
from matrixgames.errors import IllegalMoveError, InputError
from matrixgames.games._chess_board import (
    CASTLINGS,
    ChessState,
    Piece,
    board_moves,
    checked_powers,
    read_fen,
    takes_en_passant,
)
from matrixgames.games._fights import Power, checked_power, odds

START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"
WHITE_WINS, BLACK_WINS = "white wins", "black wins"
LOTTERY = "lottery"
STRATEGIES = ("random", "aggressive", "cautious", "bully")

Position: TypeAlias = ChessState | str


@dataclass(frozen=True)
class MonteCarloChess:
    """An attacker of power a beats power b with probability a / (a + b), or else is removed.

    With `level_up` the winner takes on the loser's power. After `quiet_turns` turns with no pawn
    move, castling or fight, or when the mover has no move, the one move is "lottery", which each
    army wins in proportion to its power. Other moves are UCI text, such as "e2e4" or "a7a8q".
    """

    fen: str = START
    _: KW_ONLY
    powers: Mapping[Any, Power | float | str] | None = field(default=None, hash=False)
    """By piece ("queen"), by colour and piece ("white queen") or by square ("d1")."""
    level_up: bool = True
    attack_bonus: Power | float = 1
    """What an attacker's power is multiplied by, for the odds of the fight only."""
    quiet_turns: int = 50

    def __post_init__(self) -> None:
        vars(self).update(
            powers=checked_powers(self.powers),
            level_up=true_or_false("level_up", self.level_up),
            attack_bonus=checked_power("attack_bonus", self.attack_bonus),
            quiet_turns=whole_number("quiet_turns", self.quiet_turns, least=1, most=1_000_000),
        )
        vars(self)["_start"] = _or_result(read_fen(self.fen, vars(self)["powers"]))

    def position(self, fen: str, *, powers: Mapping[str, Power | float] | None = None) -> Position:
        """The state of a FEN, with this game's powers but for the squares in `powers`."""
        by_letter = {key: power for key, power in vars(self)["powers"].items() if len(key) == 1}
        by_square = {key: power for key, power in checked_powers(powers).items() if len(key) == 2}
        if len(by_square) < len(powers or ()):
            raise InputError("a position's powers are by square, such as {'e1': 7}")
        return _or_result(read_fen(fen, by_letter | by_square))

    def initial_state(self) -> Position:
        start: Position = vars(self)["_start"]
        return start

    def player(self, state: Position) -> int:
        return 0 if isinstance(state, str) else state.turn

    def moves(self, state: Position) -> tuple[str, ...]:
        if isinstance(state, str):
            return ()
        return (state.quiet < self.quiet_turns and board_moves(*state[:4])) or (LOTTERY,)

    def outcomes(self, state: Position, move: str) -> list[tuple[Position, Fraction | int]]:
        if isinstance(state, str) or move not in self.moves(state):
            raise IllegalMoveError(f"{move!r} cannot be played in {state}")
        if move == LOTTERY:
            return list(zip((WHITE_WINS, BLACK_WINS), odds(*self.total_powers(state)), strict=True))
        board = {piece.square: piece for piece in state.pieces}
        mover, target = _fighters(state, board, move)
        del board[mover.square]
        promoted = move[4:] if state.turn else move[4:].upper()
        moved = Piece(move[2:4], promoted or mover.letter, mover.power)
        if target is None:
            return [(_after_quiet_move(state, board, moved, move), 1)]
        del board[target.square]
        win, loss = odds(mover.power * vars(self)["attack_bonus"], target.power)
        if self.level_up:
            total = mover.power + target.power
            moved, holder = moved._replace(power=total), target._replace(power=total)
        else:
            holder = target
        return [
            (_or_result(_after(state, [*board.values(), moved], move[:2], move[2:4])), win),
            (_or_result(_after(state, [*board.values(), holder], move[:2])), loss),
        ]

    def payoffs(self, state: Position) -> tuple[int, int]:
        return int(state == WHITE_WINS), int(state == BLACK_WINS)

    def total_powers(self, state: Position) -> tuple[Power, Power]:
        """W and B, the armies' powers. A finished game counts as its payoffs."""
        if isinstance(state, str):
            return self.payoffs(state)
        totals: list[Power] = [0, 0]
        for _, letter, power in state.pieces:
            totals[letter.islower()] += power
        return totals[0], totals[1]

    def strategy(self, name: str) -> Callable[[ChessState], list[str]]:
        """A simple policy, which picks at random among the moves that it likes, if there are any.

        "random" likes all, "aggressive" fights, "cautious" the rest, "bully" weaker targets.
        """
        if name not in STRATEGIES:
            raise InputError(f"the strategies are {', '.join(STRATEGIES)}; not {name!r}")

        def likes(mover: Piece, target: Piece | None) -> bool:
            if target is None:
                return name == "cautious"
            return name == "aggressive" or (name == "bully" and mover.power > target.power)

        def choose(state: ChessState) -> list[str]:
            moves, board = self.moves(state), {piece.square: piece for piece in state.pieces}
            if name == "random" or len(moves) == 1:
                return list(moves)
            return [move for move in moves if likes(*_fighters(state, board, move))] or list(moves)

        return choose


def _fighters(
    state: ChessState, board: Mapping[str, Piece], move: str
) -> tuple[Piece, Piece | None]:
    mover, square = board[move[:2]], move[2:4]
    if square == state.en_passant and mover.letter in "Pp":
        square = move[2] + move[1]
    return mover, board.get(square)


def _after_quiet_move(
    state: ChessState, board: dict[str, Piece], moved: Piece, move: str
) -> ChessState:
    for right in state.castling:
        if move == CASTLINGS[right].king_move:
            rook_move = CASTLINGS[right].rook_move
            rook = board.pop(rook_move[:2])._replace(square=rook_move[2:])
            return _after(state, [*board.values(), moved, rook], move[:2])
    is_pawn = moved.letter in "Pp" or len(move) == 5
    quiet = 0 if is_pawn else state.quiet + 1
    after = _after(state, [*board.values(), moved], move[:2], quiet=quiet)
    if is_pawn and move[1] + move[3] in ("24", "75"):
        passed = move[0] + "36"[state.turn]
        if takes_en_passant(after.pieces, after.turn, passed):
            return after._replace(en_passant=passed)
    return after


def _after(state: ChessState, pieces: list[Piece], *vacated: str, quiet: int = 0) -> ChessState:
    """A right to castle goes when its king or rook leaves its square, or is removed from it."""
    castling = state.castling and "".join(
        right
        for right in state.castling
        if CASTLINGS[right].king_move[:2] not in vacated
        and CASTLINGS[right].rook_move[:2] not in vacated
    )
    return ChessState(tuple(sorted(pieces)), 1 - state.turn, castling, None, quiet)


def _or_result(state: ChessState) -> Position:
    colours = {piece.letter.islower() for piece in state.pieces}
    if len(colours) == 2:
        return state
    return BLACK_WINS if True in colours else WHITE_WINS
