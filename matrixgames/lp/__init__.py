"""Two-player zero-sum games in matrix form. The row player maximises."""

from matrixgames.lp._constrained import Constraint, solve_constrained
from matrixgames.lp._dominance import Dominance, Removal, dominance
from matrixgames.lp._double_oracle import OracleSolution, double_oracle
from matrixgames.lp._entropy import max_entropy
from matrixgames.lp._explain import Explanation, explain
from matrixgames.lp._export import export
from matrixgames.lp._fewest import fewest_actions
from matrixgames.lp._many import Solutions, solve_many
from matrixgames.lp._matrix import PayoffMatrix
from matrixgames.lp._optimal import (
    OptimalStrategies,
    Sensitivity,
    StrategySet,
    optimal_strategies,
    sensitivity,
)
from matrixgames.lp._pure import Guarantee, maximin, minimax, saddle_points
from matrixgames.lp._responses import BestResponses, best_responses, exploitability
from matrixgames.lp._solution import Solution
from matrixgames.lp._solve import solve
from matrixgames.lp._value.function import value
from matrixgames.lp._working.step import Step

__all__ = [
    "BestResponses",
    "Constraint",
    "Dominance",
    "Explanation",
    "Guarantee",
    "OptimalStrategies",
    "OracleSolution",
    "PayoffMatrix",
    "Removal",
    "Sensitivity",
    "Solution",
    "Solutions",
    "Step",
    "StrategySet",
    "best_responses",
    "dominance",
    "double_oracle",
    "explain",
    "exploitability",
    "export",
    "fewest_actions",
    "max_entropy",
    "maximin",
    "minimax",
    "optimal_strategies",
    "saddle_points",
    "sensitivity",
    "solve",
    "solve_constrained",
    "solve_many",
    "value",
]
