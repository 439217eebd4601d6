"""Which of the library's functions and classes stand in for Python's own."""

from collections.abc import Callable
from typing import Any, TypeVar

Thing = TypeVar("Thing")

FUNCTIONS: dict[Any, Any] = {}
"""What is compiled in place of a call to each built-in function or type."""
CLASSES: dict[type, type] = {}
"""The class whose methods serve each built-in type."""


def stands_for(*originals: Any) -> Callable[[Thing], Thing]:
    def register(substitute: Any) -> Any:
        table = CLASSES if isinstance(substitute, type) else FUNCTIONS
        table.update(dict.fromkeys(originals, substitute))
        return substitute

    return register
