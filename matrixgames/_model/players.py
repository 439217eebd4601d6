"""The check of a `player` argument."""

import reprlib

from matrixgames.errors import InputError


def checked_player(given: int) -> int:
    if isinstance(given, bool) or given not in (0, 1):
        raise InputError(f"player must be 0 or 1, not {reprlib.repr(given)}")
    return int(given)
