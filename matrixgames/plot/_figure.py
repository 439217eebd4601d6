"""Making and saving figures, without touching pyplot's global state."""

import io
from functools import cache
from typing import TYPE_CHECKING

from matrixgames._runtime.display import cell_text
from matrixgames._runtime.figures import image_format
from matrixgames._runtime.files import PathLike, atomic_write
from matrixgames._runtime.imports import require

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Okabe and Ito's palette, which colour-blind readers can tell apart.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")


@cache
def _figure_class() -> "type[Figure]":
    require("matplotlib", extra="plot", purpose="Plotting")
    from matplotlib.figure import Figure

    class NotebookFigure(Figure):
        def _repr_png_(self) -> bytes:
            image = io.BytesIO()
            self.savefig(image, format="png")
            return image.getvalue()

    return NotebookFigure


def new_figure(width: float, height: float) -> "Figure":
    return _figure_class()(figsize=(width, height), dpi=120, layout="constrained")


def literal(label: object) -> str:
    """A user's label, safe from being read as mathematics."""
    return cell_text(label).replace("$", r"\$")


def finish(figure: "Figure", path: PathLike | None) -> "Figure":
    if path is not None:
        extension = image_format(path)
        with atomic_write(path) as file:
            figure.savefig(file, format=extension)
    return figure
