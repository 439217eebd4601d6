"""Best play in games with chance, choices, cycles and extra turns, with guaranteed bounds."""

from matrixgames.stochastic._solution import Solution
from matrixgames.stochastic._solve import load, solve

__all__ = ["Solution", "load", "solve"]
