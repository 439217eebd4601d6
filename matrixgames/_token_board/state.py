"""Moves and positions."""

from collections.abc import Sequence
from typing import NamedTuple

from matrixgames._runtime.display import Table, column_name, row_name
from matrixgames._token_board.drawing import draw

PLAYER_NAMES = ("player one", "player two")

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
