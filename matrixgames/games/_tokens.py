"""The token game of Joost Ronkes Agerbeek."""

import reprlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING

from matrixgames._runtime.checks import whole_number
from matrixgames._runtime.display import column_name, row_name
from matrixgames._token_board.limits import MAX_SIDE, MAX_TOKENS
from matrixgames._token_board.notation import allowed_move, as_move, split_moves, variant_name
from matrixgames._token_board.state import PLAYER_NAMES, TokenMove, TokenState, is_finished
from matrixgames.errors import IllegalMoveError, InputError

if TYPE_CHECKING:
    from matrixgames import lp


@dataclass(frozen=True, init=False, eq=False)
class TokenGame:
    """Players take turns to put tokens on empty squares, then play the grid as a matrix game.

    `tokens` is each player's number, or a pair. Player one picks a column of the finished grid
    and player two a row; the owner of that square wins its tokens' number from the other.
    """

    rows: int
    columns: int
    tokens: tuple[int, int]

    def __init__(self, rows: int = 4, columns: int = 4, tokens: int | Sequence[int] = 16) -> None:
        hands = tuple(tokens) if isinstance(tokens, tuple | list) else (tokens, tokens)
        if len(hands) != 2:
            raise InputError(f"tokens must be a number or a pair, not {reprlib.repr(tokens)}")
        checked = {
            "rows": whole_number("rows", rows, least=1, most=MAX_SIDE),
            "columns": whole_number("columns", columns, least=1, most=MAX_SIDE),
            "tokens": tuple(whole_number("tokens", hand, most=MAX_TOKENS) for hand in hands),
        }
        for name, value in checked.items():
            object.__setattr__(self, name, value)

    def __eq__(self, other: object) -> bool:
        """A subclass's own attributes count too, since they may change the rules."""
        return self is other or (type(self) is type(other) and vars(self) == vars(other))

    def __hash__(self) -> int:
        return hash((self.rows, self.columns, self.tokens))

    def __str__(self) -> str:
        first, second = self.tokens
        hands = f"{first} a side" if first == second else f"{first} against {second}"
        return f"{variant_name(self)} {self.rows}x{self.columns}, {hands}".strip()

    def initial_state(self) -> TokenState:
        return TokenState(((0,) * self.columns,) * self.rows, self.tokens, int(not self.tokens[0]))

    def player(self, state: TokenState) -> int:
        return state.turn

    def moves(self, state: TokenState) -> list[TokenMove]:
        return [
            TokenMove(row, column, amount)
            for row, line in enumerate(state.grid)
            for column, cell in enumerate(line)
            if not cell
            for amount in range(1, state.hands[state.turn] + 1)
        ]

    def outcomes(self, state: TokenState, move: TokenMove) -> list[tuple[TokenState, int]]:
        return [(self.play(state, move), 1)]

    def payoffs(self, state: TokenState) -> tuple[Fraction, Fraction]:
        value = Fraction(self.equilibrium(state).value)
        return value, -value

    def equilibrium(self, state: TokenState) -> "lp.Solution":
        """The finished grid, solved exactly: player one mixes columns and player two rows."""
        from dataclasses import replace

        from matrixgames import lp

        if not is_finished(state) and list(self.moves(state)):  # a subclass may end sooner
            raise InputError("placing is not over, so the grid has no equilibrium yet")
        # `lp.solve` has the row player maximise, so it is given player two's winnings.
        solution = lp.solve([[-cell for cell in line] for line in state.grid], exact=True)
        return replace(solution, value=-solution.value)

    def position(self, moves: str | Iterable[TokenMove | str] = "") -> TokenState:
        """The state after these moves, such as "B-III:4 A-I:2"."""
        state = self.initial_state()
        for number, move in enumerate(split_moves(moves), start=1):
            try:
                state = self._after(state, move)
            except InputError as error:
                raise type(error)(f"move {number}: {error}") from None
        return state

    def play(self, state: TokenState, move: TokenMove | str) -> TokenState:
        """The state after one move. An illegal or malformed move raises, saying why."""
        move = as_move(move)
        if reason := self._objection(state, move):
            raise IllegalMoveError(reason)
        return _placed(state, move)

    def _after(self, state: TokenState, move: TokenMove | str) -> TokenState:
        """As `play`, but by the `moves` and `outcomes` that a subclass may have changed."""
        if type(self) is TokenGame:
            return self.play(state, move)
        following, _ = next(iter(self.outcomes(state, allowed_move(self, state, move))))
        return following

    def _objection(self, state: TokenState, move: TokenMove) -> str | None:
        row, column, amount = move
        hand = state.hands[state.turn]
        if is_finished(state):
            return "placing is over"
        if not 0 <= row < self.rows:
            name = row_name(row) if row >= 0 else row
            return f"no such row: {name} (the rows are A to {row_name(self.rows - 1)})"
        if not 0 <= column < self.columns:
            name = column_name(column) if column >= 0 else column
            return f"no such column: {name} (the columns are I to {column_name(self.columns - 1)})"
        if state.grid[row][column]:
            return f"square {row_name(row)}-{column_name(column)} is taken"
        if amount < 1:
            return f"a move places at least one token, not {amount}"
        if amount > hand:
            return f"too many tokens: {PLAYER_NAMES[state.turn]} has {hand}, not {amount}"
        return None


def _placed(state: TokenState, move: TokenMove) -> TokenState:
    """The state after a move that is known to be legal."""
    (row, column, amount), (grid, (first, second), mover) = move, state
    line = list(grid[row])
    line[column] = -amount if mover else amount
    first, second = (first, second - amount) if mover else (first - amount, second)
    turn = 1 - mover if first and second else int(first == 0)
    return TokenState((*grid[:row], tuple(line), *grid[row + 1 :]), (first, second), turn)
