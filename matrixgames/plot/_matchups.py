"""Pictures of match results and of the ratings that they give."""

from typing import TYPE_CHECKING

import numpy as np

from matrixgames import matchups
from matrixgames._runtime.files import PathLike
from matrixgames.errors import InputError
from matrixgames.plot._figure import COLOURS, finish, literal, new_axes, shortened

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis
    from matplotlib.figure import Figure

_MOST_NAMED, _MOST_NUMBERED = 40, 16


def matchup_chart(
    result: matchups.Ratings, *, ax: "Axes | None" = None, path: PathLike | None = None
) -> "Figure":
    """The pooled results in the order of the ranking. Pairs that never met are grey."""
    table, names = _checked(result).table, list(result.ratings)
    order, size = [table.names.index(name) for name in names], len(names)
    cells = table.results[np.ix_(order, order)]
    side = min(3.2 + 0.36 * size, 10)
    axes = new_axes(ax, side + 1.4, side)
    reach = np.nanmax(np.abs(cells - table.even)) or 0.5
    low, high = table.even - reach, table.even + reach
    image = axes.imshow(cells, cmap="RdBu_r", vmin=low, vmax=high, aspect="auto")
    axes.set_facecolor("0.7")
    bar = axes.figure.colorbar(image, ax=axes, shrink=0.8, label=f"the row's {_unit(table)}")
    _format_ticks(bar.ax.yaxis, table)
    for (i, j), cell in np.ndenumerate(cells) if size <= _MOST_NUMBERED else ():
        text = "?" if np.isnan(cell) else f"{100 * cell:.0f}" if table.even else f"{cell:.3g}"
        colour = "white" if abs(cell - table.even) > 0.6 * reach else "black"
        axes.text(j, i, text * (i != j), ha="center", va="center", color=colour, size="small")
    if size <= _MOST_NAMED:
        labels = list(map(_label, names))
        axes.set_yticks(range(size), labels)
        axes.set_xticks(range(size), labels, rotation=45, ha="right", rotation_mode="anchor")
    else:
        axes.set(xlabel="opponent's place in the ranking", ylabel="place in the ranking")
    return finish(axes, path)


def ratings(
    result: matchups.Ratings, *, ax: "Axes | None" = None, path: PathLike | None = None
) -> "Figure":
    """The best 40 ratings with their intervals, and each share beside its name."""
    table, names = _checked(result).table, list(result.ratings)[:_MOST_NAMED]
    axes = new_axes(ax, 7, 1.5 + 0.26 * len(names))
    places = range(len(names))
    colours = [COLOURS[1] if result.shares[name] else COLOURS[0] for name in names]
    axes.axvline(table.even, color="0.75", linewidth=1, zorder=0)
    if result.rating_intervals:
        low, high = zip(*(result.rating_intervals[name] for name in names), strict=True)
        axes.hlines(places, low, high, colors=colours, linewidth=2, alpha=0.5)
    axes.scatter([result.ratings[name] for name in names], places, c=colours)
    axes.set_yticks(places, list(map(_label, names)))
    axes.set_ylim(len(names) - 0.5, -0.5)
    _format_ticks(axes.xaxis, table)
    intervals = ", with 95% intervals" * bool(result.rating_intervals)
    axes.set_xlabel(f"{_unit(table)} against the equilibrium{intervals}")
    shares = axes.secondary_yaxis("right")
    shares.set_ticks(places, [f"{x:.1%}" if (x := result.shares[name]) else "" for name in names])
    shares.set_ylabel("share in the equilibrium")
    shares.tick_params(length=0, labelcolor=COLOURS[1])
    if len(names) < len(table.names):
        axes.set_title(f"The best {len(names)} of {len(table.names):,}")
    return finish(axes, path)


def _checked(result: object) -> matchups.Ratings:
    if not isinstance(result, matchups.Ratings):
        raise InputError(f"this draws a result of matchups.rate, not a {type(result).__name__}")
    return result


def _format_ticks(axis: "Axis", table: matchups.Table) -> None:
    axis.set_major_formatter(lambda x, _: f"{100 * x:.4g}%" if table.even else f"{x:g}")


def _unit(table: matchups.Table) -> str:
    return "win rate" if table.even else "winnings"


def _label(name: str) -> str:
    return literal(shortened(name))
