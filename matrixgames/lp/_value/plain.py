"""`lp.value` as Python sees it."""

from matrixgames._runtime.arrays import TableLike
from matrixgames._simplex.simplest import simplest
from matrixgames.lp._solve import solve


def value(payoffs: TableLike) -> float:
    """The game's value to the row player. It also works in compiled games and in `numba.njit`.

    It is certified as in `solve`. Where a simple fraction is within the gap, it is that
    fraction's float, so that games of equal value compare equal.
    """
    solution = solve(payoffs)
    return simplest(float(solution.value), float(solution.gap))
