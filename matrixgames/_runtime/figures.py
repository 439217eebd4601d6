"""What a figure needs. Commands check it before any long work."""

from pathlib import Path

from matrixgames._runtime.files import PathLike
from matrixgames._runtime.imports import require
from matrixgames.errors import InputError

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
