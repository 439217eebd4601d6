"""Best play in games with chance, choices, cycles and extra turns, with guaranteed bounds."""

from typing import TYPE_CHECKING

from matrixgames._runtime.imports import lazy_exports
from matrixgames.stochastic._solution import Solution
from matrixgames.stochastic._solve import best_response, load, solve

if TYPE_CHECKING:
    from matrixgames._chess.fairness import (
        FairnessCheck,
        FairValue,
        UnfairMove,
        check_fairness,
        fair_value,
    )
    from matrixgames._ludo.chain import LudoChances, ludo_chances
    from matrixgames._ludo.playouts import LudoEstimate, simulate_ludo
    from matrixgames._tables.cost import TableCost, table_cost, table_path
    from matrixgames._tables.table import TableSolution
    from matrixgames._ur.review import Review, ReviewedTurn, review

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
    "best_response",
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
            "matrixgames._chess.fairness": [
                "FairValue",
                "FairnessCheck",
                "UnfairMove",
                "check_fairness",
                "fair_value",
            ],
            "matrixgames._ludo.chain": ["LudoChances", "ludo_chances"],
            "matrixgames._ludo.playouts": ["LudoEstimate", "simulate_ludo"],
            "matrixgames._ur.review": ["Review", "ReviewedTurn", "review"],
            "matrixgames._tables.cost": ["TableCost", "table_cost", "table_path"],
            "matrixgames._tables.table": ["TableSolution"],
        },
    )
