"""Refusing a job that does not fit in memory, before it starts."""

from matrixgames._runtime.machine import available_memory
from matrixgames.errors import TooLargeError

_NO_BURDEN = 50_000_000


def require_memory(needed: int, purpose: str) -> None:
    if needed > _NO_BURDEN and needed > (free := available_memory()):
        raise TooLargeError(
            f"{purpose} needs {size_text(needed)} of memory, and {size_text(free)} is free"
        )


def size_text(size: float) -> str:
    for unit, worth in (("TB", 1e12), ("GB", 1e9), ("MB", 1e6), ("kB", 1e3)):
        if size >= worth * 0.9995:
            return f"{float(f'{size / worth:.3g}'):,g} {unit}"
    return f"{size:.0f} bytes"
