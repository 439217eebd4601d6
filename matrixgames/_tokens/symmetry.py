"""Permuting rows or columns changes nothing in the token game."""

from itertools import permutations
from typing import NamedTuple

from matrixgames._token_board.state import Grid, TokenMove, TokenState, coded_grid
from matrixgames.games import TokenGame


class Arrangement(NamedTuple):
    """A grid in its canonical order, and where each of its rows and columns came from."""

    grid: Grid
    rows: tuple[int, ...]
    columns: tuple[int, ...]

    def to_original(self, move: TokenMove) -> TokenMove:
        return TokenMove(self.rows[move.row], self.columns[move.column], move.amount)

    def to_canonical(self, move: TokenMove) -> TokenMove:
        return TokenMove(self.rows.index(move.row), self.columns.index(move.column), move.amount)


def canonical(grid: Grid) -> Arrangement:
    """The least of a grid's permutations. It tries every column order, so it suits small grids."""

    def arranged(columns: tuple[int, ...]) -> Arrangement:
        lines = sorted((tuple(line[c] for c in columns), row) for row, line in enumerate(grid))
        permuted, rows = zip(*lines, strict=True)
        return Arrangement(permuted, rows, columns)

    return min(map(arranged, permutations(range(len(grid[0])))))


def representatives(game: TokenGame, state: TokenState) -> dict[TokenMove, TokenMove]:
    """For each move, the same move in the first row and the first column that equal its own."""
    rows = coded_grid(state, None)
    columns = list(zip(*rows, strict=True))
    first_row = [rows.index(line) for line in rows]
    first_column = [columns.index(line) for line in columns]
    return {
        move: move
        if move.is_pass
        else TokenMove(first_row[move.row], first_column[move.column], move.amount)
        for move in game.moves(state)
    }


def distinct_moves(game: TokenGame, state: TokenState) -> list[TokenMove]:
    return list(dict.fromkeys(representatives(game, state).values()))


def mirrored(move: TokenMove, one: TokenMove, other: TokenMove) -> TokenMove:
    """`move` once the rows, and the columns, of two other moves have changed places."""
    row = {one.row: other.row, other.row: one.row}.get(move.row, move.row)
    column = {one.column: other.column, other.column: one.column}.get(move.column, move.column)
    return TokenMove(row, column, move.amount)
