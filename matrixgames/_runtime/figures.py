"""What a figure needs. Commands check it before any long work."""

from pathlib import Path

from matrixgames._runtime.files import PathLike
from matrixgames._runtime.imports import require
from matrixgames.errors import InputError

_MOST_REPLIES = 30
_FORMATS = ("png", "svg", "pdf", "eps", "jpg", "jpeg")


def image_format(path: PathLike) -> str:
    """The format that a file name asks for."""
    require("matplotlib", extra="plot", purpose="Plotting")
    extension = Path(path).suffix.lower().removeprefix(".")
    if extension not in _FORMATS:
        raise InputError(f"cannot save a figure as {path}: end the name in .png, .svg or .pdf")
    return extension


def two_action_player(shape: tuple[int, int]) -> int:
    if 2 not in shape:
        raise InputError(
            "the envelope picture needs two rows or two columns, "
            "and this game is {:,} × {:,}".format(*shape)
        )
    return shape.index(2)


def three_action_players(shape: tuple[int, int]) -> list[int]:
    if 3 not in shape or max(shape) > _MOST_REPLIES:
        raise InputError(
            f"the triangle picture needs three actions on one side and at most {_MOST_REPLIES} "
            "on the other, and this game is {:,} × {:,}".format(*shape)
        )
    return [player for player, count in enumerate(shape) if count == 3]
