"""Figures (the `plot` extra).

Each function draws on `ax`, or on a new figure. It returns the figure, and saves it to `path`.
"""

from typing import TYPE_CHECKING

from matrixgames._runtime.imports import lazy_exports

if TYPE_CHECKING:
    from matrixgames.plot._chains import length_distribution, state_graph
    from matrixgames.plot._matchups import matchup_chart, ratings
    from matrixgames.plot._matrices import envelope, heat_map
    from matrixgames.plot._tokens import sweep
    from matrixgames.plot._trees import tree
    from matrixgames.plot._triangle import triangle

__all__ = [
    "envelope",
    "heat_map",
    "length_distribution",
    "matchup_chart",
    "ratings",
    "state_graph",
    "sweep",
    "tree",
    "triangle",
]

if not TYPE_CHECKING:
    __getattr__, __dir__ = lazy_exports(
        __name__,
        {
            "._chains": ["length_distribution", "state_graph"],
            "._matchups": ["matchup_chart", "ratings"],
            "._matrices": ["envelope", "heat_map"],
            "._tokens": ["sweep"],
            "._trees": ["tree"],
            "._triangle": ["triangle"],
        },
    )
