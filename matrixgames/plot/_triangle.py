"""A player's mixtures of three actions as the points of a triangle."""

from fractions import Fraction
from typing import TYPE_CHECKING, Any

import numpy as np

from matrixgames import lp
from matrixgames._runtime.arrays import Floats, TableLike
from matrixgames._runtime.figures import three_action_players
from matrixgames._runtime.files import PathLike
from matrixgames._runtime.labels import SIDES
from matrixgames.errors import TooLargeError
from matrixgames.plot._figure import COLOURS, finish, new_axes
from matrixgames.plot._matrices import action_label, checked_solution, short_number

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_CORNERS = np.array([[0.5, 0.75**0.5], [0, 0], [1, 0]])
_PITCH = 1.3
"""From one triangle to the next."""
_MOST_POINTS_LISTED = 6


def triangle(
    payoffs: TableLike,
    *,
    solution: lp.Solution | None = None,
    ax: "Axes | None" = None,
    path: PathLike | None = None,
) -> "Figure":
    """For each player with three actions: all optimal strategies, and the opponent's best replies.

    The optimal set is a point, a segment or a polygon. A `solution` is marked with a ring.
    """
    matrix = lp.PayoffMatrix(payoffs)
    players = three_action_players(matrix.shape)
    if solution is not None:
        checked_solution(matrix, solution)
    optimal, cells = lp.optimal_strategies(matrix, exact=True), np.array(matrix.to_fractions())
    axes = new_axes(ax, 4.4 * len(players), 4.8)
    for place, player in enumerate(players):
        corners = _CORNERS + np.array([_PITCH * place, 0])
        _draw_replies(axes, corners, matrix, player, -cells if player else cells.T)
        _draw_frame(axes, corners, matrix, player)
        _draw_optimal(axes, corners, optimal.column if player else optimal.row)
        if solution is not None:
            strategy = solution.column_strategy if player else solution.row_strategy
            axes.plot(*np.array(strategy, float) @ corners, "o", ms=13, mfc="none", mec="black")
    axes.set(xlim=(-0.15, _PITCH * len(players) - 0.15), ylim=(-0.42, 1.1), aspect="equal")
    axes.set_title(f"Value {short_number(optimal.value, digits=6)}")
    axes.set_axis_off()
    return finish(axes, path)


def _draw_frame(axes: Any, corners: Floats, matrix: lp.PayoffMatrix, player: int) -> None:
    axes.fill(*corners.T, fill=False, edgecolor="0.2")
    for k, (x, y) in enumerate(corners):
        name = action_label(matrix, player, k)
        align = "center" if not k or len(name) < 12 else ("left", "right")[k - 1]
        axes.text(x, y + (-0.06 if k else 0.05), name, ha=align, va="center")
    axes.text(
        corners[0, 0], 1.04, f"{SIDES[player]} player", ha="center", va="center", color="0.35"
    )


def _draw_replies(
    axes: Any, corners: Floats, matrix: lp.PayoffMatrix, player: int, gains: Any
) -> None:
    """`gains` has a line for each opposing action. Of equal ones, the first names the region."""
    regions = {}
    for line in dict.fromkeys(map(tuple, gains)):
        region = list(np.eye(3, dtype=int).astype(object))
        for other in gains:
            region = _clipped(region, other - line)
        if len({tuple(point) for point in region}) > 2:
            regions[gains.tolist().index(list(line))] = np.array(region, float) @ corners
    for count, (reply, outline) in enumerate(regions.items()):
        axes.fill(*outline.T, color=COLOURS[count % (len(COLOURS) - 1)], alpha=0.25, lw=0.5)
        if len(regions) < len(COLOURS):
            text = f"best reply\n{action_label(matrix, 1 - player, reply)}"
            axes.text(*outline.mean(axis=0), text, ha="center", va="center", size=7, color="0.25")


def _clipped(polygon: list[Any], normal: Any) -> list[Any]:
    """The part in which normal @ point ≥ 0, exactly."""
    kept, heights = [], [Fraction(normal @ point) for point in polygon]
    for k, (point, height) in enumerate(zip(polygon, heights, strict=True)):
        if height * heights[k - 1] < 0:
            kept.append(point + (polygon[k - 1] - point) * (height / (height - heights[k - 1])))
        if height >= 0:
            kept.append(point)
    return kept


def _draw_optimal(axes: Any, corners: Floats, optimal: lp.StrategySet) -> None:
    points = optimal.extreme_points
    if not points:
        raise TooLargeError("the optimal strategies have too many extreme points to draw")
    places = np.array(points, float) @ corners
    offsets = places - places.mean(axis=0)
    ring = places[np.argsort(np.arctan2(offsets[:, 1], offsets[:, 0]))]
    axes.fill(*ring.T, facecolor=(0, 0, 0, 0.35), edgecolor="black", lw=2.5, zorder=4)
    axes.plot(*ring.T, "o", color="black", ms=6 if optimal.unique else 4, zorder=5, gid="optimal")
    listed = [f"({', '.join(map(short_number, point))})" for point in points]
    if optimal.unique:
        text = f"optimal: {listed[0]}"
    elif len(points) <= _MOST_POINTS_LISTED:
        lines = (",  ".join(listed[k : k + 2]) for k in range(0, len(listed), 2))
        text = "\n".join(["optimal: the mixtures of", *lines])
    else:
        text = f"optimal: the mixtures of {len(points)} points"
    axes.text(corners[0, 0], -0.14, text, ha="center", va="top", size=9)
