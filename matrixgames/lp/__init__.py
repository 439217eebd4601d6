"""Two-player zero-sum games in matrix form. The row player maximises."""

from matrixgames.lp._dominance import Dominance, Removal, dominance
from matrixgames.lp._explain import Explanation, Step, explain
from matrixgames.lp._many import Solutions, solve_many
from matrixgames.lp._matrix import PayoffMatrix
from matrixgames.lp._pure import Guarantee, maximin, minimax, saddle_points
from matrixgames.lp._responses import BestResponses, best_responses, exploitability
from matrixgames.lp._solution import Solution
from matrixgames.lp._solve import solve

__all__ = [
    "BestResponses",
    "Dominance",
    "Explanation",
    "Guarantee",
    "PayoffMatrix",
    "Removal",
    "Solution",
    "Step",
    "best_responses",
    "dominance",
    "explain",
    "exploitability",
    "maximin",
    "minimax",
    "saddle_points",
    "solve",
]
