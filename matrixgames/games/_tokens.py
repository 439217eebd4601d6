"""The token game of Joost Ronkes Agerbeek."""

import operator
import re
import reprlib
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, NamedTuple, cast

from matrixgames._runtime.checks import whole_number
from matrixgames._runtime.display import Table, column_name, row_name
from matrixgames.errors import IllegalMoveError, InputError, MalformedMoveError

if TYPE_CHECKING:
    from matrixgames import lp

# Up to these limits the engine's arithmetic is exact; see search/_engine/simplex.py.
MAX_SIDE = 6
MAX_TOKENS = 64

PLAYER_NAMES = ("player one", "player two")
_COLUMN_NUMERALS = {column_name(index): index for index in range(39)}
_MOVE = re.compile(r"([A-Z])\s*[-‐–—−]?\s*([IVX]{1,7}|[0-9]{1,9})\s*[:= ]\s*(-?[0-9]{1,9})")
_SPACE_INSIDE_MOVE = re.compile(r" ?([-‐–—−:=]) ?")

Grid = tuple[tuple[int, ...], ...]


class TokenMove(NamedTuple):
    """`amount` tokens on a square; rows and columns count from 0."""

    row: int
    column: int
    amount: int

    def __str__(self) -> str:
        return f"{row_name(self.row)}-{column_name(self.column)}:{self.amount}"


class TokenState(NamedTuple):
    """Player one's tokens are positive in `grid` and player two's negative."""

    grid: Grid
    hands: tuple[int, int]
    turn: int

    def __str__(self) -> str:
        cells = [[f"{cell:+}" if cell else "." for cell in line] for line in self.grid]
        return f"{grid_table(cells)}\n{caption(self)}"

    def _repr_svg_(self) -> str:
        from matrixgames.games._tokens_drawing import draw

        return draw(self.grid, caption(self))


def grid_table(cells: Sequence[Sequence[object]], title: str = "") -> Table:
    """Anything laid out like the grid, with its row letters and column numerals."""
    header = ["", *(f"{column_name(column):>3}" for column in range(len(cells[0])))]
    return Table([[row_name(row), *line] for row, line in enumerate(cells)], header, title)


def empty_squares(state: TokenState) -> int:
    return sum([line.count(0) for line in state.grid])


def is_finished(state: TokenState) -> bool:
    return not any(state.hands) or all(map(all, state.grid))


def caption(state: TokenState) -> str:
    if is_finished(state):
        return "Placing is over."
    return f"In hand: {state.hands[0]} and {state.hands[1]}; {PLAYER_NAMES[state.turn]} to move."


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
        return after_move(state, move)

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


def variant_name(game: TokenGame) -> str:
    """A subclass's name, with the public attributes that it adds; "" for the usual game."""
    if type(game) is TokenGame:
        return ""
    added = [
        f"{name}={reprlib.repr(value)}"
        for name, value in vars(game).items()
        if name not in ("rows", "columns", "tokens") and not name.startswith("_")
    ]
    return type(game).__name__ + (f"({', '.join(added)})" if added else "")


def allowed_move(game: TokenGame, state: TokenState, move: TokenMove | str) -> TokenMove:
    """The one among `game.moves` that is meant. A subclass may have fewer moves, or more."""
    moves: list[TokenMove | str] = list(game.moves(state))
    if move not in moves and (move := as_move(move)) not in moves:
        game.play(state, move)  # says why, if the usual rules forbid it
        raise IllegalMoveError(f"the rules of {type(game).__name__} do not allow {move} here")
    return cast(TokenMove, moves[moves.index(move)])


def after_move(state: TokenState, move: TokenMove) -> TokenState:
    """The state after a move that is known to be legal."""
    (row, column, amount), (grid, (first, second), mover) = move, state
    line = list(grid[row])
    line[column] = -amount if mover else amount
    first, second = (first, second - amount) if mover else (first - amount, second)
    turn = 1 - mover if first and second else int(first == 0)
    return TokenState((*grid[:row], tuple(line), *grid[row + 1 :]), (first, second), turn)


def split_moves(moves: str | Iterable[TokenMove | str]) -> list[TokenMove | str]:
    """The moves of a record, which spaces, commas or semicolons separate."""
    if isinstance(moves, str):
        tidy = _SPACE_INSIDE_MOVE.sub(r"\1", " ".join(moves.replace("\ufeff", "").split()))
        return [move for move in re.split(r"[ ,;]+", tidy) if move]
    if not isinstance(moves, Iterable):
        raise MalformedMoveError(f"{reprlib.repr(moves)} is neither text nor a list of moves")
    return list(moves)


def as_move(move: object) -> TokenMove:
    """Read "B-III:4", "b3:4", "b3 4" and the like, or a (row, column, amount) triple."""
    if isinstance(move, tuple) and len(move) == 3 and all(hasattr(n, "__index__") for n in move):
        return TokenMove(*map(int, move))
    if isinstance(move, str) and (
        spelled := _MOVE.fullmatch(unicodedata.normalize("NFKC", " ".join(move.split())).upper())
    ):
        letter, numeral, amount = spelled.groups()
        column = int(numeral) - 1 if numeral.isdigit() else _COLUMN_NUMERALS.get(numeral, -1)
        if column < 0:
            raise MalformedMoveError(f"no such column: {numeral} (columns count from I or 1)")
        return TokenMove(ord(letter) - ord("A"), column, int(amount))
    raise MalformedMoveError(
        f"{reprlib.repr(move)} is not a move: write row, column and amount, as in B-III:4 or b3:4"
    )


def check_state(game: TokenGame, state: object) -> TokenState:
    """Refuse anything that play of this game cannot have led to."""
    if not isinstance(state, TokenState):
        raise InputError(f"{reprlib.repr(state)} is not a state: make one with game.position(...)")
    found = state_of(game, state.grid)
    if tuple(state.hands) != found.hands or (any(found.hands) and state.turn != found.turn):
        raise InputError(f"this state does not belong to the game {game}")
    return found


def state_of(game: TokenGame, rows: Sequence[Sequence[int]]) -> TokenState:
    """The state with this grid, from which the hands and the turn follow."""
    try:
        grid = tuple(tuple(map(operator.index, line)) for line in rows)
    except TypeError:
        raise InputError("a grid holds whole numbers of tokens") from None
    first = [cell for line in grid for cell in line if cell > 0]
    second = [-cell for line in grid for cell in line if cell < 0]
    hands = game.tokens[0] - sum(first), game.tokens[1] - sum(second)
    turn = len(first) - len(second) if all(hands) else int(hands[0] == 0)
    if list(map(len, grid)) != [game.columns] * game.rows or min(hands) < 0 or turn not in (0, 1):
        raise InputError(f"this state does not belong to the game {game}")
    return TokenState(grid, hands, turn)
