"""What a chain may ask of a solution that has listed the whole game."""

from abc import ABC, abstractmethod
from typing import Any

from matrixgames._model.graph import Floats, GameGraph


class ListedSolution(ABC):
    game: Any

    @abstractmethod
    def _move_weights(self, graph: GameGraph) -> Floats | None: ...


def move_weights(policy: object, graph: GameGraph) -> Floats | None:
    """Each player's weight for every move of the graph; None if it must be asked state by state."""
    return policy._move_weights(graph) if isinstance(policy, ListedSolution) else None
