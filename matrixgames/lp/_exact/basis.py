"""From a guessed basis to an exact equilibrium, with FLINT."""

from collections.abc import Callable, Sequence
from typing import Any

from flint import fmpz_mat, nmod_mat

from matrixgames.lp._exact.tableau import Basis, Tableau, Weights

_PRIME = 2**61 - 1
_LEAST_ADDED = 8


def solve_from_basis(
    payoffs: list[list[int]], guess: Basis, positive_row: int, tick: Callable[[], object]
) -> tuple[Weights, Weights]:
    """Solve the basis; while it is not optimal, pivot among the actions that have mattered so far.

    All payoffs in `positive_row` are positive, which keeps every such smaller game's value so.
    """
    known_rows, known_columns = {positive_row, *guess[0]}, set(guess[1])
    rows, columns = nonsingular(payoffs, *guess)
    every_row, every_column = range(len(payoffs)), range(len(payoffs[0]))
    while True:
        tick()
        square = _part(payoffs, rows, columns)
        ones = fmpz_mat(len(rows), 1, [1] * len(rows))
        x, x_scale = square.transpose().solve(ones).numer_denom()
        y, y_scale = square.solve(ones).numer_denom()
        row_gains = (_part(payoffs, every_row, columns) * y).entries()
        column_gains = (-x.transpose() * _part(payoffs, rows, every_column)).entries()
        most = max(_LEAST_ADDED, len(rows) // 2)
        better_rows = _highest(row_gains, y_scale, most)
        better_columns = _highest(column_gains, -x_scale, most)
        if not better_rows and not better_columns and min(x.entries() + y.entries()) >= 0:
            return _weights(rows, x), _weights(columns, y)
        known_rows.update(better_rows)
        known_columns.update(better_columns)
        other_rows = sorted(known_rows.difference(rows))
        other_columns = sorted(known_columns.difference(columns))
        tableau = tableau_at(payoffs, (rows, columns), (other_rows, other_columns))
        tableau.on_pivot = tick
        tableau.optimise()
        rows, columns = map(list, tableau.weights())


def _part(payoffs: list[list[int]], rows: Sequence[int], columns: Sequence[int]) -> Any:
    return fmpz_mat(len(rows), len(columns), [payoffs[i][j] for i in rows for j in columns])


def _weights(actions: Sequence[int], vector: Any) -> Weights:
    return dict(zip(actions, map(int, vector.entries()), strict=True))


def _highest(gains: list[Any], above: Any, most: int) -> list[int]:
    better = [action for action, gain in enumerate(gains) if gain > above]
    return sorted(better, key=gains.__getitem__)[-most:]


def nonsingular(
    payoffs: list[list[int]], rows: Sequence[int], columns: Sequence[int]
) -> tuple[list[int], list[int]]:
    """A largest invertible square within the guess, earlier actions first."""
    modular = nmod_mat(_part(payoffs, rows, columns), _PRIME)
    if len(rows) == len(columns) == modular.rank():
        return list(rows), list(columns)
    return [rows[i] for i in _leading(modular.transpose())], [columns[j] for j in _leading(modular)]


def _leading(modular: Any) -> list[int]:
    echelon, rank = modular.rref()
    return [next(j for j, cell in enumerate(row) if cell != 0) for row in echelon.tolist()[:rank]]


def tableau_at(payoffs: list[list[int]], basis: Basis, others: Basis) -> Tableau:
    """The tableau of the game on `basis` and `others` after one block pivot on the basis."""
    rows, columns = [*basis[0], *others[0]], [*basis[1], *others[1]]
    start = Tableau.at_origin([[payoffs[i][j] for j in columns] for i in rows]).cells
    size = len(basis[0])
    inside, below, beside = range(size), range(size, len(rows) + 1), range(size, len(columns) + 1)
    square = _part(start, inside, inside)
    denominator = abs(square.det())
    inverse, _ = (square.inv() * denominator).numer_denom()
    right, left = inverse * _part(start, inside, beside), _part(start, below, inside)
    corner = _part(start, below, beside) * denominator - left * right
    cells = [
        first + second
        for blocks in ((inverse, right), (-left * inverse, corner))
        for first, second in zip(blocks[0].tolist(), blocks[1].tolist(), strict=True)
    ]
    basic = [*basis[1], *(~i for i in others[0])]
    return Tableau(cells, basic, [*(~i for i in basis[0]), *others[1]], denominator)
