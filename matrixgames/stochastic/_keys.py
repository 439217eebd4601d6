"""States and moves as plain data, so that a file can hold them without pickle."""

import dataclasses
import enum
import hashlib
import json
import numbers
from fractions import Fraction
from typing import Any

from matrixgames._runtime.display import named
from matrixgames._runtime.numbers import plain_number
from matrixgames.errors import InputError

KEY_BYTES = 16

_encode = json.JSONEncoder(separators=(",", ":")).encode


def state_key(state: object) -> bytes:
    """The same for equal states, in every process."""
    return hashlib.blake2b(_encode(_plain(state)).encode(), digest_size=KEY_BYTES).digest()


def _plain(part: Any) -> Any:
    if type(part) is int or part is None:
        return part
    if isinstance(part, tuple):
        return [each if type(each) is int else _plain(each) for each in part]
    if isinstance(part, str):
        return part
    if (number := plain_number(part)) is not None:
        exact = Fraction(number)
        return exact.numerator if exact.denominator == 1 else {"number": str(exact)}
    if isinstance(part, bytes):
        return {"bytes": part.hex()}
    if isinstance(part, frozenset | set):
        return {"set": sorted(_encode(_plain(each)) for each in part)}
    kind: Any = type(part)
    if isinstance(part, enum.Enum):
        return {kind.__name__: part.name}
    if dataclasses.is_dataclass(part):
        fields = [field.name for field in dataclasses.fields(part) if field.compare]
        return {kind.__name__: [_plain(getattr(part, name)) for name in fields]}
    if kind.__repr__ is not object.__repr__:
        return {kind.__name__: repr(part)}
    raise InputError(
        f"{named(part)} cannot be part of a stored state: use tuples, frozensets, enums or "
        f"dataclasses, or give {kind.__name__} a __repr__ that tells states apart"
    )


def move_text(move: object) -> str:
    """JSON for a move made of numbers, text and tuples; for any other, JSON for its name."""
    return _encode(move if _is_data(move) else _name(move))


def pair_text(move: Any) -> str:
    return f"[{move_text(move[0])},{move_text(move[1])}]"


def _is_data(move: object) -> bool:
    if isinstance(move, tuple):
        return all(map(_is_data, move))
    return move is None or isinstance(move, str | int | float)


def _name(move: Any) -> Any:
    if isinstance(move, numbers.Integral):
        return int(move)
    kind: Any = type(move)
    is_nameless = kind.__str__ is object.__str__ and kind.__repr__ is object.__repr__
    return kind.__name__ if is_nameless else str(move)


def read_move(text: str) -> Any:
    return _with_tuples(json.loads(text))


def _with_tuples(data: Any) -> Any:
    return tuple(map(_with_tuples, data)) if isinstance(data, list) else data
