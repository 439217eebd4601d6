"""A small game's tree, from left to right."""

import textwrap
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from matrixgames._model.policy import Policy
from matrixgames._model.rules import ConstantSumRules
from matrixgames._runtime.files import PathLike
from matrixgames._runtime.number_text import chance_label
from matrixgames._runtime.numbers import brief
from matrixgames._trees.behaviour import behaviour_of
from matrixgames._trees.tree import CHANCE, PLAYER_NAMES, Tree
from matrixgames._trees.unfold import unfold
from matrixgames.game import Game
from matrixgames.plot._figure import COLOURS, finish, literal, new_axes, shortened

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MAX_NODES = 300
_GREY = "#666666"
_LONGEST_LABEL = 28
_INCHES_A_ROW, _INCHES_A_LETTER = 0.3, 0.065
_FORK = 4
"""The room in which edges part. Distances from left to right are in letters."""


def tree(
    game: Game[Any, Any],
    policy: Policy = None,
    *,
    ax: "Axes | None" = None,
    path: PathLike | None = None,
) -> "Figure":
    """The moves, the information sets, and the first player's payoff at each ending.

    With a policy, such as a solution, each move has its probability, and likelier ones are thicker.
    """
    listed = unfold(ConstantSumRules(game), MAX_NODES, None, plainly=True, for_what="a picture")
    children = listed.children()
    shares = None if policy is None else behaviour_of(listed, policy, (0, 1), exact=False)
    labels = [""] * len(listed)
    for below in filter(None, children):
        for child, label in zip(below, listed.edge_labels(below), strict=True):
            labels[child] = _edge_text(listed, child, label, shares)
    longest = np.zeros(listed.height + 1)
    np.maximum.at(longest, listed.depths, list(map(len, labels)))
    columns = np.cumsum(longest + _FORK + 4)
    rows = _rows(children)
    width, height = columns[-1] - columns[0] + 14, rows.max() + 2
    axes = new_axes(ax, max(width * _INCHES_A_LETTER, 4.5), height * _INCHES_A_ROW + 0.6)
    axes.set(xlim=(columns[0] - 3, columns[-1] + 11), ylim=(height - 1.3, -1))
    axes.set_axis_off()
    places = np.column_stack([columns[listed.depths], rows])
    for node, paid in enumerate(listed.paid_so_far()):
        x, y = places[node]
        for child in children[node]:
            action, (right, row) = listed.actions[child], places[child]
            share = None if shares is None or action == CHANCE else shares[action]
            style: dict[str, Any] = {
                "color": _colour(listed, action),
                "alpha": 0.35 if share == 0 else 1,
            }
            axes.plot([x, x + _FORK, right], [y, row, row], lw=0.9 + 2 * (share or 0), **style)
            axes.annotate(
                literal(labels[child]),
                (x + _FORK + 0.5, row),
                (0, 3),
                textcoords="offset points",
                fontsize=8,
                color=style["color"],
                alpha=0.6 if share == 0 else 1,
            )
        if not children[node]:
            axes.text(
                x + 0.7, y, brief(paid, decimal=True).replace("-", "−"), va="center", fontsize=9
            )
        elif listed.actions[children[node][0]] == CHANCE:
            axes.plot(x, y, "s", color=_GREY, markersize=6)
    _draw_sets(axes, listed, places)
    _draw_legend(axes, listed)
    return finish(axes, path)


def _edge_text(listed: Tree, node: int, text: str, shares: Any) -> str:
    action, text = listed.actions[node], shortened(text, _LONGEST_LABEL)
    if action == CHANCE:
        return f"{text} ({chance_label(listed.chances[node])})"
    is_mixed = shares is not None and 0 < shares[action] < 1
    return f"{text} ({chance_label(shares[action])})" if is_mixed else text


def _rows(children: list[list[int]]) -> Any:
    """Each ending has a row, and any other node lies halfway between its first and last child."""
    rows = np.cumsum([not below for below in children]) - 1.0
    for node in reversed(range(len(children))):
        if below := children[node]:
            rows[node] = (rows[below[0]] + rows[below[-1]]) / 2
    return rows


def _colour(listed: Tree, action: int) -> str:
    return _GREY if action == CHANCE else COLOURS[listed.owners[listed.set_of_action[action]]]


def _draw_sets(axes: "Axes", listed: Tree, places: Any) -> None:
    """The nodes of one set have the same number, and a dashed line joins them."""
    from matplotlib.patches import FancyArrowPatch

    nodes, numbers = listed.decisions
    counts = [0, 0]
    for number, player in enumerate(listed.owners.tolist()):
        counts[player] += 1
        members, colour = places[nodes[numbers == number]], COLOURS[player]
        for x, y in members:
            disc = {"boxstyle": "circle,pad=0.25", "facecolor": colour, "edgecolor": "white"}
            text = str(counts[player])
            axes.text(x, y, text, color="white", ha="center", va="center", fontsize=7, bbox=disc)
        for one, other in pairwise(members):
            bend = min(0.3, 0.6 / abs(other[1] - one[1] or 1) ** 0.75)
            axes.add_patch(
                FancyArrowPatch(
                    tuple(one),
                    tuple(other),
                    arrowstyle="-",
                    connectionstyle=f"arc3,rad={bend}",
                    color=colour,
                    linestyle=(0, (3, 3)),
                    linewidth=0.8,
                )
            )


def _draw_legend(axes: "Axes", listed: Tree) -> None:
    from matplotlib.lines import Line2D

    given = getattr(listed.rules.game, "player_names", PLAYER_NAMES)
    names = [literal(textwrap.shorten(str(name), 2 * _LONGEST_LABEL)) for name in given]
    keys = {
        Line2D([], [], marker="o", color=COLOURS[player]): names[player]
        for player in np.unique(listed.owners)
    }
    if (listed.actions[1:] == CHANCE).any():
        keys[Line2D([], [], marker="s", color=_GREY)] = "chance"
    if len(listed.decisions[0]) > len(listed.owners):
        keys[Line2D([], [], linestyle=(0, (3, 3)), color=_GREY)] = "one information set"
    axes.legend(
        list(keys),
        list(keys.values()),
        title=f"payoffs go to {names[0] if given is not PLAYER_NAMES else 'the first player'}",
        loc="lower center",
        bbox_to_anchor=(0.5, 1),
        ncols=4,
        frameon=False,
        fontsize=8,
        title_fontsize=8,
        columnspacing=1,
    )
