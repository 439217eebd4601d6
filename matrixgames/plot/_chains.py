"""Figures of Markov chains."""

import math
import textwrap
from itertools import islice
from numbers import Number
from typing import TYPE_CHECKING, Any

import numpy as np

from matrixgames._model.graph import Floats
from matrixgames._runtime.display import named
from matrixgames._runtime.files import PathLike
from matrixgames._runtime.number_text import chance_label
from matrixgames.errors import InputError, TooLargeError
from matrixgames.markov import Absorption, Chain
from matrixgames.plot._figure import COLOURS, finish, literal, new_axes, shortened

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MAX_GRAPH_STATES = 40

_TAIL_LEFT_OUT = 1e-3
_MOST_BARS = 60
_NODE_RADIUS = 0.42
_ARROW_LENGTH = 2.3
_BEND = 0.16
# Endings that are named after a colour are drawn in it.
_OWN_COLOURS = {
    "red wins": COLOURS[1],
    "black wins": "#333333",
    "yellow wins": "#F0C542",
    "green wins": COLOURS[2],
}


def length_distribution(
    result: Absorption | Chain,
    *,
    n: int | None = None,
    ax: "Axes | None" = None,
    path: PathLike | None = None,
) -> "Figure":
    """The chance of each length, stacked by ending: up to `n` steps, or to 99.9% of the endings."""
    if isinstance(result, Chain):
        result = result.absorption()
    if not isinstance(result, Absorption):
        raise InputError(
            f"length_distribution takes a chain or its absorption, not {named(result)}"
        )
    axes = new_axes(ax, 7, 4)
    is_split = 0 < len(result.probabilities) <= len(COLOURS)
    names = list(result.probabilities) if is_split else ["any ending"]
    rows = result._rows(n, len(names), _TAIL_LEFT_OUT)
    chances = np.array([row if is_split else [row.sum()] for row in rows], np.float64)

    steps, below, handles = np.arange(len(chances)), np.zeros(len(chances)), []
    has_own = all(name in _OWN_COLOURS for name in names)
    for name, colour, heights in zip(names, COLOURS, chances.T, strict=False):
        colour = _OWN_COLOURS[name] if has_own else colour
        drawn: Any
        if len(steps) <= _MOST_BARS:
            drawn = axes.bar(steps, heights, bottom=below, color=colour)
        else:
            drawn = axes.fill_between(steps, below, below + heights, step="mid", color=colour, lw=0)
        handles.append(drawn)
        below = below + heights
    shares = list(result.probabilities.values()) if is_split else [1 - result.never_ends]
    labels = [
        "ends in " * isinstance(name, Number)
        + f"{literal(shortened(name, 36))}: {float(share):.2%}"
        for name, share in zip(names, shares, strict=True)
    ]
    if result.expected_steps < len(steps):
        handles.append(axes.axvline(float(result.expected_steps), color="grey", linestyle="--"))
        labels.append(f"mean: {float(result.expected_steps):.4g} steps")
    never = f" (never ends: {float(result.never_ends):.2%})" if result.never_ends else ""
    axes.set(xlabel="steps", ylabel="chance", title=f"Length of play{never}")
    axes.set_ylim(0, 1.05 * below.max() or 1)
    axes.xaxis.get_major_locator().set_params(integer=True)  # type: ignore[call-arg]
    axes.spines[["top", "right"]].set_visible(False)
    beside: dict[str, Any] = {"loc": "upper left", "bbox_to_anchor": (1, 1)} if ax is None else {}
    axes.legend(handles, labels, frameon=False, **beside)
    return finish(axes, path)


def state_graph(
    chain: Chain, *, ax: "Axes | None" = None, path: PathLike | None = None
) -> "Figure":
    """The states and the chances between them. The start is blue, and the endings are orange."""
    if not isinstance(chain, Chain):
        raise InputError(f"state_graph takes a markov.Chain, not {named(chain)}")
    if len(chain.states) > MAX_GRAPH_STATES:
        raise TooLargeError(
            f"a picture holds at most {MAX_GRAPH_STATES} states, and this chain has "
            f"{len(chain.states):,}; export it as DOT (a .dot file, or Chain.to_dot)"
        )
    numbers = {state: number for number, state in enumerate(chain.states)}
    arrows = {
        (source, numbers[after]): chance_label(chance)
        for state, source in numbers.items()
        for after, chance in chain.transitions(state).items()
    }
    places = _layout(len(chain.states), list(arrows), numbers[chain.start])
    low, high = places.min(axis=0) - 1.1, places.max(axis=0) + 1.1
    axes = new_axes(ax, *(high - low))
    from matplotlib.patches import Circle

    axes.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), aspect="equal")
    axes.set_axis_off()
    endings = set(chain.endings)
    for state, (x, y) in zip(chain.states, places, strict=True):
        fill = "#FBDCC4" if state in endings else "#CFE6F5" if state == chain.start else "white"
        axes.add_patch(Circle((x, y), _NODE_RADIUS, facecolor=fill, edgecolor="#333333", zorder=3))
        lines = islice(textwrap.wrap(shortened(state, 36), 10), 4)
        text = "\n".join(map(literal, lines))
        axes.text(x, y, text, ha="center", va="center", fontsize=8, zorder=4)
    labelled: list[Floats] = []
    for (source, target), label in arrows.items():
        curve = _loop(places, source, arrows) if source == target else _arc(places, source, target)
        _draw_arrow(axes, curve, label, places, labelled)
    return finish(axes, path)


def _layout(size: int, arrows: list[tuple[int, int]], start: int) -> Floats:
    """Places whose distances match those along the arrows (stress majorisation), start at left."""
    from scipy.sparse.csgraph import shortest_path

    links = np.zeros((size, size))
    for arrow in arrows:
        links[arrow] = 1
    hops = shortest_path(links, directed=False)
    hops[np.isinf(hops)] = hops[np.isfinite(hops)].max() + 1
    wanted = hops * _ARROW_LENGTH
    weights = np.divide(1, wanted**2, out=np.zeros_like(wanted), where=hops > 0)
    inverse = np.linalg.pinv(np.diag(weights.sum(axis=1)) - weights)
    trials = np.random.default_rng(0).normal(size=(8, size, 2))
    for _ in range(150):
        apart = np.linalg.norm(trials[:, :, None] - trials[:, None], axis=-1) + 1e-9
        pull = weights * wanted / apart
        trials = inverse @ (pull.sum(axis=-1)[..., None] * trials - pull @ trials)
    best = (weights * (apart - wanted) ** 2).sum(axis=(1, 2)).argmin()
    nearest = apart[best][hops > 0].min(initial=np.inf)
    places = trials[best] * np.clip(4 * _NODE_RADIUS / nearest, 1, 2)
    places = places @ np.linalg.eigh(places.T @ places)[1][:, ::-1]
    return np.asarray(places * [-1 if places[start, 0] > 0 else 1, 1])


def _arc(places: Floats, source: int, target: int) -> Floats:
    """A curve from rim to rim, bent as little as keeps it clear of the other states."""
    begin, end = places[source], places[target]
    others = np.delete(places, [source, target], axis=0)
    along = np.linspace(0, 1, 120)[:, None]
    across = np.array([end[1] - begin[1], begin[0] - end[0]])
    curves = [
        begin + along * (end - begin) + 2 * along * (1 - along) * bend * across
        for bend in _BEND * np.array([1, 1.8, 2.6, 0.3])
    ]
    curve = max(curves, key=lambda each: min(_distances(each, others).min(), 1.3 * _NODE_RADIUS))
    return np.asarray(curve[_distances(curve, places[[source, target]]) > _NODE_RADIUS])


def _loop(places: Floats, state: int, arrows: dict[tuple[int, int], str]) -> Floats:
    """A ring on the side furthest from the state's other arrows."""
    neighbours = [other for arrow in arrows if state in arrow for other in arrow if other != state]
    towards = places[neighbours] - places[state]
    angles = np.linspace(0, 2 * math.pi, 120)
    ring = np.column_stack([np.cos(angles), np.sin(angles)])
    side = _distances(ring, towards / np.linalg.norm(towards, axis=1)[:, None]).argmax()
    curve = places[state] + 1.35 * _NODE_RADIUS * ring[side] - 0.24 * np.roll(ring, -side, axis=0)
    return np.asarray(curve[_distances(curve, places[[state]]) > _NODE_RADIUS])


def _distances(points: Floats, others: Floats) -> Floats:
    """From each point to the nearest of the others."""
    gaps = np.linalg.norm(points[:, None] - others[None], axis=-1)
    return np.asarray(gaps.min(axis=1, initial=np.inf))


def _draw_arrow(
    axes: Any, curve: Floats, label: str, places: Floats, labelled: list[Floats]
) -> None:
    if len(curve) < 5:  # the two states touch
        return
    axes.plot(*curve.T, color="#777777", linewidth=0.9)
    head = {"arrowstyle": "-|>", "color": "#555555", "shrinkA": 0, "shrinkB": 0, "linewidth": 0.9}
    axes.annotate("", curve[-1], curve[-4], arrowprops=head)
    spots = curve[(np.array([0.5, 0.4, 0.6, 0.3, 0.7, 0.2]) * len(curve)).astype(int)]
    room = np.minimum(
        _distances(spots, np.reshape(labelled, (-1, 2))), _distances(spots, places) - 0.2
    )
    labelled.append(spots[np.minimum(room, 0.35).argmax()])
    box = {"facecolor": "white", "edgecolor": "none", "pad": 0.6}
    axes.text(*labelled[-1], label, ha="center", va="center", fontsize=8, bbox=box)
