"""A class's parameters, as they are typed on a command line."""

import ast
import inspect
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Any

from matrixgames._runtime.display import named
from matrixgames.errors import InputError

_WORDS = {"true": True, "yes": True, "false": False, "no": False, "none": None}


def split_parameters(words: Sequence[str]) -> dict[str, str]:
    """From `NAME=VALUE`, `--NAME=VALUE`, `--NAME VALUE`, and `--NAME` alone for true."""
    parameters: dict[str, str] = {}
    left = list(words)
    while left:
        word = left.pop(0)
        name, equals, value = word.removeprefix("--").partition("=")
        name = name.replace("-", "_")
        if word[:1] == "-" != word[1:2] or not name.isidentifier() or word == name:
            raise InputError(f"{named(word)} is no option, and no parameter such as goal=20")
        if not equals:
            has_value = left and not left[0].startswith("--") and "=" not in left[0]
            value = left.pop(0) if has_value else "true"
        if parameters.setdefault(name, value) != value:
            raise InputError(f"{name} is given twice, as {parameters[name]} and as {value}")
    return parameters


def arguments_for(make: Callable[..., Any], name: str, typed: Mapping[str, str]) -> dict[str, Any]:
    every = inspect.signature(make).parameters.values()
    known = {p.name: p for p in every if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)}
    takes_any = any(p.kind is p.VAR_KEYWORD for p in every)
    listed = (p.name if p.default is p.empty else f"{p.name}={p.default}" for p in known.values())
    offer = f"it takes {', '.join(listed) or 'none'}"
    for key in typed:
        if key not in known and not takes_any:
            raise InputError(f"{name} has no parameter {key}; {offer}")
    for key, parameter in known.items():
        if parameter.default is parameter.empty and key not in typed:
            raise InputError(f"{name} needs {key}: add {key}=VALUE to the command")
    return {key: _value(key, text, known.get(key)) for key, text in typed.items()}


def _value(name: str, text: str, parameter: inspect.Parameter | None) -> Any:
    """A Python literal, a fraction, or else the text; the default shows which kind is meant."""
    default = parameter.default if parameter else None
    if isinstance(default, str) or (parameter and parameter.annotation in (str, "str")):
        return text
    value = _literal(text.strip())
    if isinstance(default, bool):
        if value not in (True, False):
            raise InputError(f"{name} must be true or false, not {named(text)}")
        return bool(value)
    if isinstance(default, tuple | list) and value is not None:
        return value if isinstance(value, tuple | list) else (value,)
    if isinstance(default, int | float | Fraction):
        is_grouped = isinstance(value, tuple) and "," in text and len(text.split(",")[-1]) == 3
        if isinstance(value, str | bool) or is_grouped:
            raise InputError(f"{name} must be a number, such as {default}, not {named(text)}")
        if isinstance(value, float) and isinstance(default, Fraction):
            return Fraction(text)
    return value


def _literal(text: str) -> Any:
    if text.lower() in _WORDS:
        return _WORDS[text.lower()]
    for read in (int, ast.literal_eval, Fraction):
        with suppress(ValueError, SyntaxError, TypeError, ZeroDivisionError, RecursionError):
            return read(text)
    return tuple(_literal(part.strip()) for part in text.split(",")) if "," in text else text
