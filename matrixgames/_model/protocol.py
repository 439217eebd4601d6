"""What makes an object a game, and a value a state."""

import dataclasses
import difflib
import inspect
from pathlib import Path
from types import FunctionType, MethodType
from typing import Any

from matrixgames._runtime.display import named
from matrixgames.errors import InputError

METHODS = ("initial_state", "player", "moves", "outcomes", "payoffs")
_ARGUMENTS = {
    "initial_state": (),
    **dict.fromkeys(["player", "moves", "payoffs", "evaluate", "render"], ("state",)),
    **dict.fromkeys(["outcomes", "move_payoff"], ("state", "move")),
    "information_set": ("state", "player"),
}


def check_methods(game: object, title: str | None = None) -> None:
    """Of a game or its class."""
    if missing := [name for name in METHODS if not callable(getattr(game, name, None))]:
        others = [each for each in dir(game) if each in missing or each not in METHODS]
        near = difflib.get_close_matches(missing[0], others, 1, 0.7)
        fault = " is not a method" if near == missing[:1] else " may be meant"
        raise InputError(
            f"{title or named(game)} is not a game: it lacks {', '.join(missing)}"
            + "".join(f" (its {each}{fault})" for each in near)
        )


def check_arguments(game: object, *names: str) -> None:
    """Of those of these methods that the game has."""
    for name in names:
        method, wanted = getattr(game, name, None), _ARGUMENTS[name]
        if callable(method) and not _takes(method, len(wanted)):
            code = getattr(inspect.unwrap(method), "__code__", None)
            where = (
                f", line {code.co_firstlineno} of {Path(code.co_filename).name}," if code else ""
            )
            owner = type(getattr(method, "__self__", game)).__name__
            arguments = ", ".join(["self"] * isinstance(method, MethodType) + [*wanted])
            raise InputError(
                f"{owner}.{name}{where} has the wrong arguments: write def {name}({arguments})"
                + ", or rename it if it is a helper of your own" * (name not in METHODS)
            )


def _takes(method: Any, count: int) -> bool:
    if isinstance(method, MethodType):
        method, count = method.__func__, 1 + count
    code = method.__code__ if isinstance(method, FunctionType) else None
    if code and code.co_argcount == count and not code.co_kwonlyargcount:  # signatures are slow
        return True
    try:
        # A decorator other than a cache may supply arguments.
        inspect.signature(method, follow_wrapped=hasattr(method, "cache_info")).bind(*range(count))
    except (TypeError, ValueError) as error:
        return isinstance(error, ValueError)  # it has no signature
    return True


def is_hashable(thing: object) -> bool:
    try:
        hash(thing)
    except TypeError:
        return False
    return True


def unhashable(name: str, thing: object) -> InputError:
    while isinstance(thing, tuple):
        thing = next((part for part in thing if not is_hashable(part)), None)
    advice = "use tuples, frozensets or frozen dataclasses, not lists, sets or dicts"
    if dataclasses.is_dataclass(thing):
        advice = "write @dataclass(frozen=True), with no list, set or dict in a field"
    elif hasattr(thing, "flat"):
        advice = "keep an array as tuple(array.ravel().tolist())"
    return InputError(f"{name} is not hashable; {advice}")


def hashable_state(state: Any) -> Any:
    if not is_hashable(state):
        raise unhashable(f"the state {named(state)}", state)
    return state
