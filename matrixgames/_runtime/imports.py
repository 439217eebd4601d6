"""Importing on first use: a package's own names, and the optional extras."""

import sys
from collections.abc import Callable, Mapping, Sequence
from importlib import import_module
from types import ModuleType
from typing import Any

from matrixgames.errors import MissingExtraError


def lazy_exports(
    package: str,
    names: Mapping[str, Sequence[str]] | None = None,
    *,
    submodules: Sequence[str] = (),
) -> tuple[Callable[[str], Any], Callable[[], list[str]]]:
    """A package's `__getattr__` and `__dir__`; `names` lists the exports of each module."""
    homes = {name: module for module, exports in (names or {}).items() for name in exports}

    def load(name: str) -> Any:
        if name in submodules:
            return import_module(f"{package}.{name}")
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        found = getattr(import_module(homes[name], package), name)
        setattr(sys.modules[package], name, found)
        return found

    return load, lambda: sorted(sys.modules[package].__all__)


def require(module: str, *, extra: str, purpose: str) -> ModuleType:
    """Import an optional dependency, or say how to install it."""
    try:
        return import_module(module)
    except ImportError as error:
        raise MissingExtraError(
            f"{purpose} needs the '{extra}' extra ({error}). "
            f'In the matrixgames folder, run: pip install ".[{extra}]"'
        ) from error
