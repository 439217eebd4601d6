"""Making and saving figures, without touching pyplot's global state."""

import io
from functools import cache
from typing import TYPE_CHECKING, Any, cast

from matrixgames._runtime.display import cell_text, named
from matrixgames._runtime.figures import image_format
from matrixgames._runtime.files import PathLike, atomic_write
from matrixgames._runtime.imports import require
from matrixgames.errors import InputError

if TYPE_CHECKING:
    from matplotlib.axes import Axes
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


def new_axes(ax: "Axes | None", width: float, height: float) -> "Axes":
    """The caller's axes, or else those of a new figure of this size."""
    if ax is None:
        return new_figure(width, height).add_subplot()
    _figure_class()
    from matplotlib.axes import Axes

    if not isinstance(ax, Axes):
        raise InputError(f"ax must be one Matplotlib Axes, not {named(ax)}")
    return ax


def add_legend(axes: "Axes", is_ours: bool, place: str, *entries: Any, **options: Any) -> None:
    """At this place outside the plot in a figure of ours, and inside it on the caller's axes."""
    holder: Any = axes.figure if is_ours else axes
    holder.legend(*entries, loc=f"outside {place}" if is_ours else "best", **options)


def literal(label: object) -> str:
    """A user's label, safe from being read as mathematics."""
    return cell_text(label).replace("$", r"\$")


def shortened(label: object, longest: int = 28) -> str:
    text = cell_text(str(label))
    return text if len(text) <= longest else text[: longest - 1] + "…"


def finish(drawn: "Axes | Figure", path: PathLike | None) -> "Figure":
    """The whole figure, saved if there is a path."""
    figure = cast("Figure", drawn.get_figure(root=True))
    if path is not None:
        extension = image_format(path)
        with atomic_write(path) as file:
            figure.savefig(file, format=extension)
    return figure
