"""Two-player zero-sum games in matrix form. The row player maximises."""

from matrixgames.lp._matrix import PayoffMatrix
from matrixgames.lp._pure import Guarantee, maximin, minimax, saddle_points
from matrixgames.lp._responses import BestResponses, best_responses, exploitability
from matrixgames.lp._solution import Solution
from matrixgames.lp._solve import solve

__all__ = [
    "BestResponses",
    "Guarantee",
    "PayoffMatrix",
    "Solution",
    "best_responses",
    "exploitability",
    "maximin",
    "minimax",
    "saddle_points",
    "solve",
]
