"""The plot of a sweep of token games."""

import itertools
from typing import TYPE_CHECKING

from matrixgames._runtime.files import PathLike
from matrixgames._token_board.state import PLAYER_NAMES
from matrixgames._token_board.variant import variant_name
from matrixgames.errors import InputError
from matrixgames.games import TokenGame
from matrixgames.plot._figure import COLOURS, add_legend, finish, new_axes
from matrixgames.search import Evaluation, Sweep

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_MARKERS = "osD^vP*X<>h"


def _varied_player(result: Sweep) -> int:
    """Whose tokens go along the axis: player one's, unless only player two's change."""
    firsts, seconds = (
        set(hands) for hands in zip(*(g.tokens for g in result.evaluations), strict=True)
    )
    return int(len(firsts) == 1 < len(seconds))


def _series(result: Sweep, player: int) -> dict[str, dict[int, Evaluation]]:
    """A line for each variant, each grid and, where hands differ, each of the other's hands."""
    equal = all(game.tokens[0] == game.tokens[1] for game in result.evaluations)
    series: dict[str, dict[int, Evaluation]] = {}
    for game, evaluation in result.evaluations.items():
        label = f"{game.rows}×{game.columns} {variant_name(game)}".strip()
        label += "" if equal else f", against {game.tokens[1 - player]}"
        while game.tokens[player] in series.setdefault(label, {}):  # variants that read alike
            label += "′"
        series[label][game.tokens[player]] = evaluation
    return series


def sweep(result: Sweep, *, ax: "Axes | None" = None, path: PathLike | None = None) -> "Figure":
    """Each game's value against the tokens in hand. Hollow markers are estimates."""
    if not isinstance(result, Sweep) or not result.evaluations:
        raise InputError("plot.sweep takes the result of search.sweep, with at least one game")
    if not all(isinstance(game, TokenGame) for game in result.evaluations):
        raise InputError("plot.sweep draws values against tokens, so each game must be a TokenGame")
    axes = new_axes(ax, 7, 4)
    axes.axhline(0, color="0.75", linewidth=1, zorder=0)
    styles = zip(itertools.cycle(COLOURS), itertools.cycle(_MARKERS))
    player = _varied_player(result)
    series = _series(result, player)
    for (label, points), (colour, marker) in zip(series.items(), styles, strict=False):
        tokens = sorted(points)
        values = [float(points[count].value) for count in tokens]
        axes.plot(tokens, values, color=colour, linewidth=1.2)
        faces = [colour if points[count].proven else "white" for count in tokens]
        axes.scatter(tokens, values, marker=marker, facecolors=faces, edgecolors=colour, zorder=3)
        axes.plot([], [], color=colour, marker=marker, label=label.replace("$", r"\$"))
    all_proven = all(evaluation.proven for evaluation in result.evaluations.values())
    axes.set_title("Proven values" if all_proven else "Values: filled are proven, hollow estimated")
    axes.set(xlabel=f"{PLAYER_NAMES[player]}'s tokens", ylabel="value to player one")
    axes.locator_params(axis="x", integer=True, min_n_ticks=1)
    axes.spines[["top", "right"]].set_visible(False)
    add_legend(axes, ax is None, "right upper", frameon=False)
    return finish(axes, path)
