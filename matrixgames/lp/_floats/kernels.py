"""The functions of `simplex`, compiled."""

from numba.extending import register_jitable

from matrixgames._runtime.arrays import Floats
from matrixgames._runtime.jit import kernel
from matrixgames.lp._floats import simplex

for _callee in (
    simplex.fill_tableau,
    simplex.pivot_to_optimum,
    simplex.read_strategies,
    simplex._nudge,
    simplex._pivot,
    simplex._certify,
    simplex._gap_beyond_rounding,
):
    register_jitable(error_model="numpy")(_callee)

solve_small = kernel(simplex.solve_small)
fill_tableau = kernel(simplex.fill_tableau)
pivot_to_optimum = kernel(simplex.pivot_to_optimum)
read_strategies = kernel(simplex.read_strategies)


@kernel
def solve_uncertified(games: Floats, values: Floats, x: Floats, y: Floats, gaps: Floats) -> None:
    """`solve_small` on each game whose gap is negative."""
    for g in range(len(games)):
        if gaps[g] < 0.0:
            values[g], gaps[g] = solve_small(games[g], x[g], y[g])
