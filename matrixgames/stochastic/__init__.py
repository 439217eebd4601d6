"""Best play in games with chance, choices, cycles and extra turns, with guaranteed bounds."""

from typing import TYPE_CHECKING

from matrixgames._imports import lazy_exports
from matrixgames.stochastic._solution import Solution
from matrixgames.stochastic._solve import load, solve

if TYPE_CHECKING:
    from matrixgames.stochastic._fair import (
        FairnessCheck,
        FairValue,
        UnfairMove,
        check_fairness,
        fair_value,
    )
    from matrixgames.stochastic._ludo_chain import LudoChances, ludo_chances
    from matrixgames.stochastic._ludo_playouts import LudoEstimate, simulate_ludo
    from matrixgames.stochastic._review import Review, ReviewedTurn, review
    from matrixgames.stochastic._tables._cost import TableCost, table_cost, table_path
    from matrixgames.stochastic._tables._table import TableSolution

__all__ = [
    "FairValue",
    "FairnessCheck",
    "LudoChances",
    "LudoEstimate",
    "Review",
    "ReviewedTurn",
    "Solution",
    "TableCost",
    "TableSolution",
    "UnfairMove",
    "check_fairness",
    "fair_value",
    "load",
    "ludo_chances",
    "review",
    "simulate_ludo",
    "solve",
    "table_cost",
    "table_path",
]

if not TYPE_CHECKING:
    __getattr__, __dir__ = lazy_exports(
        __name__,
        {
            "_fair": ["FairValue", "FairnessCheck", "UnfairMove", "check_fairness", "fair_value"],
            "_ludo_chain": ["LudoChances", "ludo_chances"],
            "_ludo_playouts": ["LudoEstimate", "simulate_ludo"],
            "_review": ["Review", "ReviewedTurn", "review"],
            "_tables._cost": ["TableCost", "table_cost", "table_path"],
            "_tables._table": ["TableSolution"],
        },
    )
