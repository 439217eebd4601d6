"""What makes an object a game, and a value a state."""

import dataclasses
import difflib
from typing import Any

from matrixgames._runtime.display import named
from matrixgames.errors import InputError

METHODS = ("initial_state", "player", "moves", "outcomes", "payoffs")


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
