"""The plot of a sweep of token games."""

import itertools
from typing import TYPE_CHECKING

from matrixgames._files import PathLike
from matrixgames.errors import InputError
from matrixgames.plot._figure import COLOURS, finish, new_figure
from matrixgames.search import Evaluation, Sweep

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MARKERS = "osD^vP*X<>h"


def _series(result: Sweep) -> dict[str, dict[int, Evaluation]]:
    """A line for each grid and, where hands differ, each hand of player two."""
    equal = all(game.tokens[0] == game.tokens[1] for game in result.evaluations)
    series: dict[str, dict[int, Evaluation]] = {}
    for game, evaluation in result.evaluations.items():
        label = f"{game.rows}×{game.columns}" + ("" if equal else f", against {game.tokens[1]}")
        series.setdefault(label, {})[game.tokens[0]] = evaluation
    return series


def sweep(result: Sweep, *, path: PathLike | None = None) -> "Figure":
    """Each game's value against player one's tokens. Hollow markers are estimates."""
    if not isinstance(result, Sweep) or not result.evaluations:
        raise InputError("plot.sweep takes the result of search.sweep, with at least one game")
    figure = new_figure(7, 4)
    axes = figure.subplots()
    axes.axhline(0, color="0.75", linewidth=1, zorder=0)
    styles = zip(itertools.cycle(COLOURS), itertools.cycle(_MARKERS))
    for (label, points), (colour, marker) in zip(_series(result).items(), styles, strict=False):
        tokens = sorted(points)
        values = [float(points[count].value) for count in tokens]
        axes.plot(tokens, values, color=colour, linewidth=1.2)
        faces = [colour if points[count].proven else "white" for count in tokens]
        axes.scatter(tokens, values, marker=marker, facecolors=faces, edgecolors=colour, zorder=3)
        axes.plot([], [], color=colour, marker=marker, label=label)
    all_proven = all(evaluation.proven for evaluation in result.evaluations.values())
    axes.set_title("Proven values" if all_proven else "Values: filled are proven, hollow estimated")
    axes.set(xlabel="player one's tokens", ylabel="value to player one")
    axes.locator_params(axis="x", integer=True, min_n_ticks=1)
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside right upper", frameon=False)
    return finish(figure, path)
