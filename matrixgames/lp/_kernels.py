"""The functions of `_simplex`, compiled."""

from numba.extending import register_jitable

from matrixgames._jit import kernel
from matrixgames.lp import _simplex

for _callee in (
    _simplex.fill_tableau,
    _simplex.pivot_to_optimum,
    _simplex.read_strategies,
    _simplex._pivot,
    _simplex._certify,
):
    register_jitable(error_model="numpy")(_callee)

solve_small = kernel(_simplex.solve_small)
fill_tableau = kernel(_simplex.fill_tableau)
pivot_to_optimum = kernel(_simplex.pivot_to_optimum)
read_strategies = kernel(_simplex.read_strategies)
