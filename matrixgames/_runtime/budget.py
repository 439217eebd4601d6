"""How long a search may run, and its running account."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from matrixgames._runtime.checks import positive_number, whole_number
from matrixgames._runtime.ticks import Throttle

_NO_CEILING = 2**62


@dataclass(frozen=True, kw_only=True)
class Limit:
    """Stop at whichever comes first. `depth` counts single moves. With none set, prove."""

    seconds: float | None = None
    nodes: int | None = None
    depth: int | None = None

    def __post_init__(self) -> None:
        if self.seconds is not None:
            object.__setattr__(self, "seconds", positive_number("seconds", self.seconds))
        for name in ("nodes", "depth"):
            if getattr(self, name) is not None:
                object.__setattr__(self, name, whole_number(name, getattr(self, name), least=1))


NO_LIMIT = Limit()


class OutOfBudgetError(Exception):
    """Unwinds a search that has reached its limit."""


class Budget:
    """Counts nodes and time, and calls `report` now and then."""

    def __init__(self, limit: Limit | None = None) -> None:
        limit = limit or NO_LIMIT
        self.nodes = 0
        self.report: Callable[[], object] = lambda: None
        self._deadline = time.monotonic() + (limit.seconds or math.inf)
        self._ceiling = min(limit.nodes or _NO_CEILING, _NO_CEILING)
        self._throttle = Throttle()

    def seconds_left(self) -> float:
        return self._deadline - time.monotonic()

    @contextmanager
    def clock_stopped(self) -> Iterator[None]:
        start = time.monotonic()
        yield
        self._deadline += time.monotonic() - start

    def nodes_left(self) -> int:
        return self._ceiling - self.nodes

    def check(self) -> None:
        """Raise if the limit is reached; else report, if that is due."""
        if time.monotonic() >= self._deadline or self.nodes >= self._ceiling:
            raise OutOfBudgetError
        self._throttle(self.report)

    @contextmanager
    def at_most(self, nodes: int) -> Iterator[None]:
        """A block that is left quietly once it has used this many nodes."""
        outer = self._ceiling
        self._ceiling = min(outer, self.nodes + nodes)
        try:
            yield
        except OutOfBudgetError:
            if self.nodes >= outer or self.seconds_left() <= 0:
                raise
        finally:
            self._ceiling = outer
