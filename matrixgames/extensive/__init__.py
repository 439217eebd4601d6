"""Games in which a player cannot see everything: poker, bluffing, and Gambit's game trees."""

from matrixgames.extensive._normal_form import payoff_matrix
from matrixgames.extensive._policies import best_response, exploitability
from matrixgames.extensive._read import parse, read
from matrixgames.extensive._solution import BestResponse, Solution
from matrixgames.extensive._solve import solve
from matrixgames.extensive._tree_game import TreeGame
from matrixgames.extensive._write import write

__all__ = [
    "BestResponse",
    "Solution",
    "TreeGame",
    "best_response",
    "exploitability",
    "parse",
    "payoff_matrix",
    "read",
    "solve",
    "write",
]
