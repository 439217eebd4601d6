"""The games that have tables."""

import reprlib
from functools import lru_cache
from typing import Any

from matrixgames._ludo.layout import LudoLayout
from matrixgames._tables.layout import Layout
from matrixgames._ur.layout import UrLayout
from matrixgames.errors import InputError
from matrixgames.games._ludo import Ludo
from matrixgames.games._ur import Ur


def layout_of(game: object) -> Layout:
    if type(game) is Ur or (type(game) is Ludo and game.players == 2):
        return _layout(game)
    raise InputError(f"only Ur and two-player Ludo have tables, not {reprlib.repr(game)}")


@lru_cache(maxsize=16)
def _layout(game: Ur | Ludo) -> Layout:
    return UrLayout(game) if isinstance(game, Ur) else LudoLayout(game)


def layout_named(identity: dict[str, Any]) -> Layout:
    """The layout that a file's header names."""
    options = dict(identity)
    return layout_of({"ur": Ur, "ludo": Ludo}[options.pop("name")](**options))
