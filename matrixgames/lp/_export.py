"""The row player's linear program as a file for other solvers."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from matrixgames._runtime.arrays import TableLike
from matrixgames._runtime.files import PathLike, write_text
from matrixgames._runtime.labels import COLUMN, ROW, SIDES
from matrixgames.errors import InputError
from matrixgames.lp._matrix import PayoffMatrix, as_matrix

_MPS_NOTE = "* The objective is minus the value of the game.\n"


def export(payoffs: TableLike, path: PathLike) -> None:
    """Save as .lp or .mps: maximise v subject to xᵀA ≥ v, sum(x) = 1 and x ≥ 0.

    An .mps file minimises −v, since solvers share no way to ask for a maximum there.
    PuLP writes each payoff to 12 significant digits.
    """
    extension = Path(path).suffix.lower()
    if extension not in (".lp", ".mps"):
        raise InputError(f"cannot save a linear program as {path}: end the name in .lp or .mps")
    matrix = as_matrix(payoffs)
    try:
        columns = matrix.entries.astype(np.float64).T
    except OverflowError:
        raise InputError("a payoff is beyond the range of floats, which these files hold") from None

    import pulp

    from matrixgames.lp._backends.pulp import add_variable, pulp_rows

    is_lp = extension == ".lp"
    problem = pulp.LpProblem("game", pulp.LpMaximize if is_lp else pulp.LpMinimize)
    x = [add_variable(problem, name, lowBound=0) for name in _names(matrix, ROW)]
    value = add_variable(problem, "value")
    problem.setObjective(pulp.lpSum([value if is_lp else -value]))
    for name, payoff in zip(_names(matrix, COLUMN), pulp_rows(columns, x), strict=True):
        problem += payoff - value >= 0, name
    problem += pulp.lpSum(x) == 1, "total"
    with TemporaryDirectory() as folder:
        draft = Path(folder, "game" + extension)
        (problem.writeLP if is_lp else problem.writeMPS)(str(draft))
        write_text(path, ("" if is_lp else _MPS_NOTE) + draft.read_text())


def _names(matrix: PayoffMatrix, player: int) -> list[str]:
    """row1_Rock, row2_Paper, ...: distinct, and in the characters that every solver takes."""
    labels = matrix._labels(player) or [""] * matrix.shape[player]
    return [
        f"{SIDES[player]}{number}_{re.sub('[^A-Za-z0-9]+', '_', label)[:40]}".rstrip("_")
        for number, label in enumerate(labels, 1)
    ]
