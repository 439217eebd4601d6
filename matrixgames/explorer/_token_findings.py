"""What the token engine has found so far, so that a new move costs the graph one search."""

import math
import threading
from collections.abc import Hashable
from typing import Any

from matrixgames.search import Evaluation

ENGINE: dict[str, Any] = {"threads": 1, "memory": 128 << 20}  # for each search

_MOST_REMEMBERED = 5000


class Findings:
    """The best evaluation yet under each key."""

    def __init__(self) -> None:
        self._found: dict[Hashable, tuple[float, Evaluation]] = {}
        self._lock = threading.Lock()

    def get(self, key: Hashable, seconds: float = 0) -> Evaluation | None:
        """One that is proven, or had at least this long."""
        spent, found = self._found.get(key, (0, None))
        return found if found and (found.proven or spent >= seconds) else None

    def add(self, key: Hashable, seconds: float, found: Evaluation) -> None:
        with self._lock:
            if not self.get(key, math.inf if found.proven else seconds):
                self._found[key] = seconds, found
            if len(self._found) > _MOST_REMEMBERED:
                del self._found[next(iter(self._found))]


positions = Findings()
"""By game and state."""
rivals = Findings()
"""By game, state and the move played: the best other move, valued by a search of its own."""
