"""Pictures of a matrix game and its equilibrium."""

from typing import TYPE_CHECKING, Any

import numpy as np

from matrixgames import lp
from matrixgames._runtime.arrays import Floats, TableLike
from matrixgames._runtime.figures import two_action_player
from matrixgames._runtime.files import PathLike
from matrixgames._runtime.labels import COLUMN, MOST_SHOWN, ROW, SIDES
from matrixgames._runtime.numbers import brief
from matrixgames.errors import InputError
from matrixgames.lp import PayoffMatrix
from matrixgames.plot._figure import (
    COLOURS,
    add_legend,
    finish,
    literal,
    new_axes,
    new_figure,
    shortened,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_MOST_NUMBERED = 12
_MOST_PIXELS = 1000
_LONGEST_LABEL = 24
_COLOURS = COLOURS[1], COLOURS[0]
"""The row player's, who likes the red cells, and the column player's."""


def heat_map(
    payoffs: TableLike,
    *,
    solution: lp.Solution | None = None,
    ax: "Axes | None" = None,
    path: PathLike | None = None,
) -> "Figure":
    """The payoffs, coloured by their distance from the value, with both strategies alongside."""
    matrix = PayoffMatrix(payoffs)
    cells, solution = _drawable(matrix, solution)
    (m, n), value = cells.shape, float(solution.value)
    table, top, side, colour_bar = _heat_map_axes(ax, m, n)
    x, y = np.array(solution.row_strategy, float), np.array(solution.column_strategy, float)

    # A few huge penalties must not bleach everything else.
    distances = np.abs(cells - value)
    usual = max(x @ distances @ y, float(np.median(distances)))
    reach = distances[distances <= 100 * usual].max() if usual else distances.max()
    reach = reach or abs(value) or 1.0
    image = table.imshow(
        cells[:: -(-m // _MOST_PIXELS), :: -(-n // _MOST_PIXELS)],
        cmap="RdBu_r",
        vmin=value - reach,
        vmax=value + reach,
        aspect="auto",
        extent=(-0.5, n - 0.5, m - 0.5, -0.5),
    )
    ends = "both" if distances.max() > reach else "neither"
    table.figure.colorbar(
        image, **colour_bar, location="bottom", extend=ends, label="payoff to the row player"
    )
    if max(m, n) <= _MOST_NUMBERED:
        for i, row in enumerate(matrix.to_fractions()):
            for j, payoff in enumerate(row):
                colour = "white" if distances[i, j] > 0.6 * reach else "black"
                weight = "bold" if x[i] and y[j] else "normal"
                text = short_number(payoff, decimal=True)
                table.text(j, i, text, ha="center", va="center", color=colour, weight=weight)
    _label_axis(table.yaxis, matrix, ROW)
    _label_axis(table.xaxis, matrix, COLUMN)
    _draw_strategy(side, solution.row_strategy, ROW)
    _draw_strategy(top, solution.column_strategy, COLUMN)
    title = f"Value {short_number(solution.value, digits=6)}"
    (table.figure.suptitle if ax is None else top.set_title)(title)
    return finish(table, path)


def _heat_map_axes(ax: "Axes | None", m: int, n: int) -> tuple[Any, Any, Any, dict[str, Any]]:
    """For the table, the strategy above it and the one beside it; and where the colour bar goes."""
    if ax is None:
        figure = new_figure(min(4.2 + 0.6 * n, 10), min(3.2 + 0.45 * m, 8.5))
        grid = figure.add_gridspec(2, 2, width_ratios=(4, 1), height_ratios=(1, 4))
        table, top, side = (figure.add_subplot(grid[place]) for place in ((1, 0), (0, 0), (1, 1)))
        return table, top, side, {"ax": table}
    table = new_axes(ax, 0, 0)
    from mpl_toolkits.axes_grid1 import make_axes_locatable  # type: ignore[import-untyped]

    share = make_axes_locatable(table).append_axes
    top, side = share("top", "25%", pad=0.1), share("right", "25%", pad=0.1)
    return table, top, side, {"cax": share("bottom", "5%", pad=0.6)}


def envelope(
    payoffs: TableLike,
    *,
    solution: lp.Solution | None = None,
    ax: "Axes | None" = None,
    path: PathLike | None = None,
) -> "Figure":
    """For a player with two actions: a line for each opposing action, and the worst case."""
    matrix = PayoffMatrix(payoffs)
    player = two_action_player(matrix.shape)
    cells, solution = _drawable(matrix, solution)
    first, second = cells.T if player else cells
    best = (solution.column_strategy if player else solution.row_strategy)[0]
    axes = new_axes(ax, 7.5, 4.8)

    from matplotlib.collections import LineCollection

    sign = -1 if player else 1
    corners, heights, on_envelope = _lower_envelope(sign * second, sign * first)
    is_few = len(first) <= len(COLOURS) - 1
    if not is_few:
        segments = [[(0, start), (1, end)] for start, end in zip(second, first, strict=True)]
        axes.add_collection(LineCollection(segments, colors="0.8", linewidths=0.7))
    named = range(len(first)) if is_few else on_envelope[: len(COLOURS) - 1]
    lines = [
        axes.plot([0, 1], [second[k], first[k]], color=colour)[0]
        for k, colour in zip(named, COLOURS, strict=False)
    ]
    lines += axes.plot(corners, sign * heights, color="black", linewidth=5, alpha=0.3)
    lines += axes.plot(float(best), float(solution.value), "o", color="black", clip_on=False)
    labels = [_mention(matrix, 1 - player, k) for k in named]
    add_legend(axes, ax is None, "right center", lines, [*labels, "worst case", "equilibrium"])
    own = [_mention(matrix, player, k) for k in range(2)]
    axes.set(
        xlim=(0, 1),
        xlabel=f"probability of {own[0]} (otherwise {own[1]})",
        ylabel="expected payoff to the row player",
        title=f"Value {short_number(solution.value, digits=6)} at probability {short_number(best)}",
    )
    return finish(axes, path)


def _lower_envelope(starts: Floats, ends: Floats) -> tuple[Floats, Floats, list[int]]:
    """The corners and heights of the least of these lines on [0, 1], and the lines that form it."""
    slopes = ends - starts
    corners, lines = [0.0], [int(np.lexsort((slopes, starts))[0])]
    while len(flatter := np.flatnonzero(slopes < slopes[lines[-1]])):
        crossings = (starts[flatter] - starts[lines[-1]]) / (slopes[lines[-1]] - slopes[flatter])
        if crossings.min() >= 1:
            break
        corners.append(crossings.min())
        lines.append(int(flatter[np.lexsort((slopes[flatter], crossings))[0]]))
    places, under = np.array([*corners, 1.0]), [*lines, lines[-1]]
    return places, starts[under] + slopes[under] * places, lines


def _drawable(matrix: lp.PayoffMatrix, solution: lp.Solution | None) -> tuple[Floats, lp.Solution]:
    try:
        cells = np.asarray(matrix)
    except OverflowError:
        raise InputError("payoffs beyond the range of floats cannot be drawn") from None
    if solution is None:
        return cells, lp.solve(matrix, exact=max(matrix.shape) <= _MOST_NUMBERED)
    return cells, checked_solution(matrix, solution)


def checked_solution(matrix: lp.PayoffMatrix, solution: lp.Solution) -> lp.Solution:
    if (len(solution.row_strategy), len(solution.column_strategy)) != matrix.shape:
        raise InputError("the solution belongs to a game of another shape")
    return solution


def short_number(number: Any, *, digits: int = 3, decimal: bool = False) -> str:
    exact = brief(number, decimal=decimal)
    is_plain = len(exact) <= 7 and not isinstance(number, float)
    return exact if is_plain or abs(number) > 1e308 else f"{float(number):.{digits}g}"


def action_label(matrix: lp.PayoffMatrix, player: int, index: int) -> str:
    return literal(shortened(matrix._name(player, index), _LONGEST_LABEL))


def _mention(matrix: lp.PayoffMatrix, player: int, index: int) -> str:
    name = action_label(matrix, player, index)
    return f"“{name}”" if matrix._labels(player) else f"{SIDES[player]} {name}"


def _label_axis(axis: Any, matrix: lp.PayoffMatrix, player: int) -> None:
    count = matrix.shape[player]
    if count > MOST_SHOWN:
        axis.set_label_text(f"{SIDES[player]} (from 0)")
        return
    names = [action_label(matrix, player, index) for index in range(count)]
    is_crowded = player == COLUMN and count * max(map(len, names)) > 45
    slant = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"} if is_crowded else {}
    axis.set_ticks(range(count), names, **slant)


def _draw_strategy(axes: Any, strategy: Any, player: int) -> None:
    count, heights = len(strategy), np.array(strategy, float)
    used, tallest = np.flatnonzero(heights), heights.max() * 1.5
    if count > MOST_SHOWN:
        (axes.vlines if player else axes.hlines)(used, 0, heights[used], color=_COLOURS[player])
    else:
        bars = (axes.bar if player else axes.barh)(used, heights[used], color=_COLOURS[player])
        if count <= _MOST_NUMBERED:
            axes.bar_label(bars, [short_number(strategy[k]) for k in used], padding=2, fontsize=9)
    if player:
        axes.set(xlim=(-0.5, count - 0.5), ylim=(0, tallest), xticks=[], ylabel="probability")
    else:
        axes.set(ylim=(count - 0.5, -0.5), xlim=(0, tallest), yticks=[], xlabel="probability")
    axes.spines[["top", "right"]].set_visible(False)
