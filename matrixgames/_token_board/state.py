"""Moves and positions."""

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from matrixgames._runtime.display import Table, column_name, row_name
from matrixgames._token_board.drawing import draw

PLAYER_NAMES = ("player one", "player two")

Grid = tuple[tuple[int, ...], ...]
Square = tuple[int, int]
Cell = TypeVar("Cell")


class TokenMove(NamedTuple):
    """`amount` tokens on a square; rows and columns count from 0. A pass is (-1, -1, 0)."""

    row: int
    column: int
    amount: int

    @property
    def is_pass(self) -> bool:
        return self == PASS

    def __str__(self) -> str:
        return "pass" if self.is_pass else f"{square_name(self.row, self.column)}:{self.amount}"


PASS = TokenMove(-1, -1, 0)


class TokenState(NamedTuple):
    """Player one's tokens are positive in `grid` and player two's negative."""

    grid: Grid
    hands: tuple[int, int]
    turn: int

    @property
    def closed(self) -> frozenset[Square]:
        """The (row, column) of each square that is closed for good. `grid` has 0 there."""
        return frozenset()

    @property
    def passed(self) -> bool:
        """Whether the last move was a pass."""
        return False

    def __str__(self) -> str:
        return f"{grid_table(cell_texts(self))}\n{caption(self)}"

    def _repr_svg_(self) -> str:
        return draw(self.grid, self.closed, caption(self))


class _VariantFields(NamedTuple):
    grid: Grid
    hands: tuple[int, int]
    turn: int
    closed: frozenset[Square]
    passed: bool
    over: bool


class VariantState(_VariantFields, TokenState):  # type: ignore[misc]
    """A state of which the grid, the hands and the turn do not say everything."""

    __slots__ = ()


def new_state(
    grid: Grid,
    hands: tuple[int, int],
    turn: int,
    closed: frozenset[Square],
    passed: bool,
    over: bool,
) -> TokenState:
    """`over`: the players can make no more moves, even if there is room."""
    state = TokenState(grid, hands, turn)
    if closed or passed or (over and not is_finished(state)):
        over = over or empty_squares(state) == len(closed)
        return VariantState(grid, hands, turn, closed, passed, over)
    return state


def marks(state: TokenState) -> tuple[frozenset[Square], bool]:
    """`closed` and `passed`, also of the states that a subclass of the game makes itself."""
    return (state.closed, state.passed) if isinstance(state, VariantState) else (frozenset(), False)


def square_name(row: int, column: int) -> str:
    return f"{row_name(row)}-{column_name(column)}"


def coded_grid(state: TokenState, closed: Cell) -> list[list[int | Cell]]:
    """The grid with this on its closed squares."""
    cells: list[list[int | Cell]] = [list(line) for line in state.grid]
    for row, column in marks(state)[0]:
        cells[row][column] = closed
    return cells


def cell_texts(state: TokenState) -> list[list[str]]:
    return [
        [cell if isinstance(cell, str) else f"{cell:+}" if cell else "." for cell in line]
        for line in coded_grid(state, "x")
    ]


def grid_table(cells: Sequence[Sequence[object]], title: str = "") -> Table:
    """Anything laid out like the grid, with its row letters and column numerals."""
    header = ["", *(f"{column_name(column):>3}" for column in range(len(cells[0])))]
    return Table([[row_name(row), *line] for row, line in enumerate(cells)], header, title)


def empty_squares(state: TokenState) -> int:
    return sum([line.count(0) for line in state.grid]) - len(state.closed)


def is_finished(state: TokenState) -> bool:
    if isinstance(state, VariantState):
        return state.over
    return not any(state.hands) or all(map(all, state.grid))


def caption(state: TokenState) -> str:
    if is_finished(state):
        return "Placing is over."
    to_move = f"{PLAYER_NAMES[state.turn]} to move{', after a pass' if state.passed else ''}"
    return f"In hand: {state.hands[0]} and {state.hands[1]}; {to_move}."
