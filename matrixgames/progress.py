"""What a long call tells its `progress` callback."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

__all__ = ["Progress"]


@dataclass(frozen=True, kw_only=True)
class Progress:
    """One report. The callback runs in the calling thread; raising from it stops the call."""

    message: str
    """What is being done, for people."""
    done: float = 0
    total: float | None = None
    """The work in all, in the unit of `done`, where it is known."""
    partial: Any = None
    """The call's result so far, where it has one."""


ProgressCallback: TypeAlias = Callable[[Progress], object]
