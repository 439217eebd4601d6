"""Which of the library's functions and classes stand in for Python's own."""

from collections.abc import Callable
from types import CodeType
from typing import Any, TypeVar

Thing = TypeVar("Thing")

FUNCTIONS: dict[Any, Any] = {}
"""What is compiled in place of a call to each built-in function or type."""
CLASSES: dict[type, type] = {}
"""The class whose methods serve each built-in type."""
INLINED: set[CodeType] = set()
TAKE_NAMES: set[CodeType] = set()


def inlined(function: Thing) -> Thing:
    """For what is hot, and shrinks to little once the caller's types are known."""
    INLINED.add(function.__code__)  # type: ignore[attr-defined]
    return function


def stands_for(*originals: Any) -> Callable[[Thing], Thing]:
    def register(substitute: Any) -> Any:
        table = CLASSES if isinstance(substitute, type) else FUNCTIONS
        table.update(dict.fromkeys(originals, substitute))
        return substitute

    return register


def takes_names(function: Thing) -> Thing:
    """Its parameters have the names of Python's, which can be given by name."""
    TAKE_NAMES.add(function.__code__)  # type: ignore[attr-defined]
    return function
