"""The functions of `_simplex`, compiled."""

from numba.extending import register_jitable

from matrixgames._runtime.jit import kernel
from matrixgames.lp import _simplex
from matrixgames.lp._matrix import Floats

for _callee in (
    _simplex.fill_tableau,
    _simplex.pivot_to_optimum,
    _simplex.read_strategies,
    _simplex._nudge,
    _simplex._pivot,
    _simplex._certify,
    _simplex._gap_beyond_rounding,
):
    register_jitable(error_model="numpy")(_callee)

solve_small = kernel(_simplex.solve_small)
fill_tableau = kernel(_simplex.fill_tableau)
pivot_to_optimum = kernel(_simplex.pivot_to_optimum)
read_strategies = kernel(_simplex.read_strategies)


@kernel
def solve_uncertified(games: Floats, values: Floats, x: Floats, y: Floats, gaps: Floats) -> None:
    """`solve_small` on each game whose gap is negative."""
    for g in range(len(games)):
        if gaps[g] < 0.0:
            values[g], gaps[g] = solve_small(games[g], x[g], y[g])
